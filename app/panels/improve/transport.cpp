#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <cmath>

#include "app/panels/improve/views.hpp"
#include "app/ui/widgets.hpp"

namespace rotor::app::evolution {

Transport transport_of(Evolution& evolution) {
  const std::string no_replay = evolution.searching()           ? "A search is on"
                                : evolution.record() == nullptr ? "There is no search yet"
                                                                : "";
  std::string at_start = no_replay, at_end = no_replay;
  if (no_replay.empty() && evolution.generation() == 0) at_start = "This is the kernel as it was written";
  if (no_replay.empty() && evolution.generation() == evolution.last_generation()) at_end = "The search is over";
  const auto go_by = [&](int by) { return [&evolution, by] { evolution.scrub_to(evolution.generation() + by); }; };
  return {evolution.moving(),
          {[&evolution] { evolution.scrub_to(0); }, "Before the first mutant (R)", at_start},
          {go_by(-1), "One generation back (←)", at_start},
          {[&evolution] { evolution.toggle(); }, "The search or its replay (Space)"},
          {go_by(1), "One generation on (→)", at_end},
          {[&evolution] { evolution.scrub_to(INT_MAX); }, "Show the winner (End)", at_end}};
}

void draw_transport(Evolution& evolution) {
  transport_of(evolution).draw_buttons();
  if (evolution.searching()) {
    const double seconds = evolution.seconds(), planned = evolution.plan.seconds;
    return ui::progress_bar(seconds / planned, evolution.phase() == improve::Phase::finals
                                                   ? "Finals"
                                                   : fmt::format("{:.0f} of {:.0f} s", seconds, planned));
  }
  if (evolution.record() == nullptr) return ui::progress_bar(0, "No search yet");
  double generation = evolution.generation();
  if (ui::slider("Generation", generation, 0, std::max(evolution.last_generation(), 1),
                 fmt::format("{} of {}", evolution.generation(), evolution.last_generation()), "← and →")) {
    evolution.scrub_to(static_cast<int>(std::lround(generation)));
  }
}

}  // namespace rotor::app::evolution
