#pragma once

#include <string>

#include <array>
#include "sim/cardiac/model/scenario.hpp"

// How the panel writes a model's names and numbers.
namespace rotor::app::heart {

// "V" of "membrane.V".
std::string short_name(std::string_view full_name);
std::string with_unit(std::string_view number, std::string_view unit);
// With its unit, and with `fine` to two more places.
std::string time_text(double time, const cardiac::Scales& scales, bool fine = false);
std::string velocity_text(double velocity, const cardiac::Scales& scales);
double distance_between(cardiac::Point a, cardiac::Point b);
// The largest of 1, 2 and 5 times a power of ten that is not above the value.
double round_step_below(double value);
// For a colour bar: the ends and the middle.
std::array<std::string, 3> ticks_of(cardiac::Span span);

// The potential as it is shown: in mV where the model says how.
struct ShownPotential {
  explicit ShownPotential(const cardiac::Scenario& scenario);

  double operator()(double value) const { return span.at(own_span.share_of(value)); }
  const std::string& symbol() const { return unit.empty() ? name : unit; }

  std::string name;
  std::string unit;
  cardiac::Span span;
  cardiac::Span own_span;
};

// Sets a plot's axis to a span. With a unit, it gets a few ticks that carry it, and none so near an end as to be cut.
void set_up_axis(int axis, cardiac::Span span, const std::string& unit);
void say_in_plot(std::string_view words);

}  // namespace rotor::app::heart
