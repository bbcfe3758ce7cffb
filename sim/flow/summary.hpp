#pragma once

#include "sim/flow/trace.hpp"

namespace rotor::flow {

struct SummaryRow {
  std::string name;
  std::string value;
  bool is_wrong = false;
};

// What a run came to, in words, for the panel and the command line alike.
std::vector<SummaryRow> summary_of(const Trace& trace);

// What the runtime did for a step, in a sentence or two.
std::string explain(const Trace& trace, int step);

}  // namespace rotor::flow
