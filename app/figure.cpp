#include "app/figure.hpp"

#include <set>

#include "app/panels/heart/quantities.hpp"
#include "support/decimal.hpp"
#include "support/error.hpp"

namespace rotor::app {

std::vector<double> parse_times(std::string_view text) {
  constexpr double latest = 1e9;
  std::set<double> times;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find_first_of(", \t"));
    text.remove_prefix(std::min(word.size() + 1, text.size()));
    if (word.empty()) continue;
    const double time = parse_number(word);
    if (time < 0 || time > latest) refuse("a time goes from 0 to {:g}, not {}", latest, word);
    times.insert(time + 0.0);
  }
  if (times.empty() || times.size() > render::PictureStrip::max_pictures)
    refuse("a strip takes 1 to {} times, with commas between them", render::PictureStrip::max_pictures);
  return {times.begin(), times.end()};
}

render::ColourBar potential_bar(const cardiac::Scenario& scenario) {
  const heart::ShownPotential potential(scenario);
  return {&render::colour_maps().front(), potential.symbol(), heart::ticks_of(potential.span)};
}

std::string time_label(double time, const cardiac::Scenario& scenario) {
  return heart::with_unit(fmt::format("t = {:g}", time), scenario.scales().time_unit);
}

}  // namespace rotor::app
