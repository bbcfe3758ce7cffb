#include "sim/flow/threads.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "sim/flow/analysis.hpp"
#include "sim/flow/listing.hpp"
#include "support/error.hpp"
#include "support/host.hpp"
#include "support/sampler.hpp"

namespace rotor::flow {

void check(const Threads& threads, std::span<const char* const> clauses) {
  if (threads.count < 0 || threads.count > Threads::max_count)
    refuse("the number of threads must be from 1 to {}, not {}", Threads::max_count, threads.count);
  if (threads.count == 0 && threads != Threads{}) refuse("barriers and missing clauses are for a run on threads");
  if (!threads.without.empty() && std::ranges::count(clauses, threads.without) == 0)
    refuse("this program has no clause '{}'; choose from {}", threads.without, fmt::join(clauses, ", "));
}

Trace time_both_forms(const Threads& threads, const std::function<Trace(bool barriers)>& run) {
  Trace trace = run(threads.barriers);
  // A wrong program's speed says nothing.
  if (!threads.without.empty()) return run(threads.barriers);
  const auto form = [&](bool barriers) { return [&, barriers] { return duration_of(trace = run(barriers)); }; };
  const std::vector<Timing> timings = sample_in_turns({form(!threads.barriers), form(threads.barriers)}, {5, 0.5});
  trace.figures["seconds_with_tasks"] = timings[threads.barriers ? 0 : 1].median;
  trace.figures["seconds_with_barriers"] = timings[threads.barriers ? 1 : 0].median;
  return trace;
}

void label(Trace& trace, const std::string& program, const std::string& title, const Threads& threads) {
  label(trace, program,
        title + (threads.barriers ? ", with barriers" : "") +
            (threads.without.empty() ? "" : ", without " + threads.without));
  if (threads.count == 0) return;
  trace.card = processor_name();
  if (threads.barriers) trace.source = listing_of(program + "_barriers");
  trace.figures["threads"] = threads.count;
  if (!threads.without.empty() && !threads.barriers) trace.figures["is_racy"] = 1;
}

}  // namespace rotor::flow
