#pragma once

#include "sim/flow/trace.hpp"

// What can be read off a trace.
namespace rotor::flow {

double duration_of(const Trace& trace);

struct Traffic {
  int copies = 0;
  std::size_t loaded = 0;     // bytes copied for a task, as they were before the first one
  std::size_t passed_on = 0;  // copied for a task, after another wrote them
  std::size_t flushed = 0;    // copied for a taskwait
  // Bytes that a task read after a task at another place wrote them. Where the two share a memory no copy is needed.
  std::size_t crossed = 0;

  std::size_t copied() const { return loaded + passed_on + flushed; }
};

Traffic traffic_of(const Trace& trace);

// The state of every datum when so many steps are done.
std::vector<DataState> states_after(const Trace& trace, int steps);

// For each step, the longest chain of steps that must come before it. Nothing passes a taskwait.
std::vector<int> levels_of(const Trace& trace);

// The tasks' time, summed, over the time of the longest chain of them: how many places the graph could keep busy.
double parallelism_of(const Trace& trace);

// That chain, from its last task to its first.
std::vector<int> critical_path_of(const Trace& trace);

// The share of the run in which a place ran no task.
double idle_share_of(const Trace& trace, int place);
inline bool ran_on_threads(const Trace& trace) { return trace.figures.contains("threads"); }

// "A to GPU, B to Host", or "none".
std::string describe_copies(const Trace& trace, const Step& step);

}  // namespace rotor::flow
