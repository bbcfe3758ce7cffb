#pragma once

#include <optional>

#include "sim/flow/trace.hpp"

// A trace's program in several notations, with the lines that belong to each of its steps.
namespace rotor::flow {

struct Notation {
  struct Lines {
    int first, last;  // counted from 0; none if last is less than first
  };
  struct Clause {
    std::string name;  // as Threads::without has it
    int line;
    std::size_t begin, end;
    bool taken_away;
  };

  std::vector<std::string> lines;
  std::vector<Lines> of_step;
  std::vector<Clause> clauses;
};

// The text that was compiled.
Notation compiled_notation(const Trace& trace);
// Whether the trace is of one of Rotor's programs, which the next two need.
bool has_ompss_notation(const Trace& trace);
// With the device that each task ran on, where there was a choice.
Notation ompss_notation(const Trace& trace);
// The same without its pragmas.
Notation sequential_notation(const Trace& trace);

}  // namespace rotor::flow
