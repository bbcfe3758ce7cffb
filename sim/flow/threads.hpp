#pragma once

#include <functional>
#include <span>

#include "sim/flow/trace.hpp"

namespace rotor::flow {

// How a program runs as OpenMP tasks on the CPU.
struct Threads {
  static constexpr int max_count = 32;

  int count = 0;          // 0 runs it on the GPU
  bool barriers = false;  // after every loop
  std::string without;    // a clause that is taken away, such as "trsm.in"

  bool operator==(const Threads&) const = default;
};

// "trsm.in", for a task named "trsm 2,1".
inline std::string clause_name(const std::string& task, Mode mode) {
  return task.substr(0, task.find(' ')) + (mode == Mode::in ? ".in" : mode == Mode::out ? ".out" : ".inout");
}

// Refuses too many threads, and a clause that is not one of the program's.
void check(const Threads& threads, std::span<const char* const> clauses);

// Runs a program with and without barriers in turns. Returns its last run in the form asked for, which is also the
// last of all, with the median seconds of both among its figures.
Trace time_both_forms(const Threads& threads, const std::function<Trace(bool barriers)>& run);

// Says what a trace of threads is of.
void label(Trace& trace, const std::string& program, const std::string& title, const Threads& threads);

}  // namespace rotor::flow
