#include "app/panels/heart/quantities.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/ui/lettering.hpp"
#include "app/ui/plots.hpp"
#include "support/units.hpp"

namespace rotor::app::heart {

std::string short_name(std::string_view full_name) { return std::string(full_name.substr(full_name.rfind('.') + 1)); }

std::string with_unit(std::string_view number, std::string_view unit) {
  return unit.empty() ? std::string(number) : fmt::format("{} {}", number, unit);
}

std::string time_text(double time, const cardiac::Scales& scales, bool fine) {
  const int decimals = std::max(static_cast<int>(std::lround(-std::log10(scales.time))) + (fine ? 2 : 0), 0);
  const bool in_seconds = scales.time_unit == "s";
  return with_unit(fmt::format("{:.{}f}", time, in_seconds ? decimals + 1 : decimals), scales.time_unit);
}

std::string velocity_text(double velocity, const cardiac::Scales& scales) {
  if (scales.time_unit.empty()) return format_number(velocity);
  return fmt::format("{:.0f} cm/s", velocity * (scales.time_unit == "s" ? 0.1 : 100));
}

double distance_between(cardiac::Point a, cardiac::Point b) { return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z); }

double round_step_below(double value) {
  const double power = std::pow(10.0, std::floor(std::log10(value)));
  return power * (value >= 5 * power ? 5 : value >= 2 * power ? 2 : 1);
}

std::array<std::string, 3> ticks_of(cardiac::Span span) {
  const auto tick = [&](double share) {
    const double value = span.at(share), width = std::abs(span.width());
    const int decimals = std::clamp(2 - static_cast<int>(std::floor(std::log10(width / 0.5))), 0, 12);
    return fmt::format("{:g}", std::stod(fmt::format("{:.{}f}", value, decimals)) + 0.0);
  };
  return {tick(0), tick(0.5), tick(1)};
}

ShownPotential::ShownPotential(const cardiac::Scenario& scenario) : own_span(scenario.fields().potential_span) {
  const std::optional<cardiac::Span>& millivolts = scenario.scales().millivolts;
  name = millivolts ? "V" : short_name(scenario.fields().names[scenario.fields().potential]);
  unit = millivolts ? "mV" : "";
  span = millivolts.value_or(own_span);
}

void set_up_axis(int axis, cardiac::Span span, const std::string& unit) {
  const auto [low, high] = std::minmax(span.from, span.to);
  ImPlot::SetupAxisLimits(axis, low, high, ImPlotCond_Always);
  if (unit.empty() || !(high > low)) return;
  const double step = round_step_below((high - low) / (axis == ImAxis_X1 ? 2.4 : 2)), margin = 0.07 * (high - low);
  std::vector<double> ticks;
  std::vector<std::string> labels;
  for (int i = 0; i < 10; ++i) {
    const double multiple = std::ceil(low / step) + i;
    if (multiple * step >= high - margin) break;
    ticks.push_back(multiple * step + 0.0);
    labels.push_back(multiple == 0 && axis == ImAxis_X1 ? "0" : with_unit(fmt::format("{:g}", ticks.back()), unit));
  }
  std::vector<const char*> texts(labels.size());
  std::ranges::transform(labels, texts.begin(), &std::string::c_str);
  ImPlot::SetupAxisTicks(axis, ticks.data(), static_cast<int>(ticks.size()), texts.data());
}

void say_in_plot(std::string_view words) {
  ui::draw_label(*ImPlot::GetPlotDrawList(), words, ImPlot::GetPlotPos() + ImPlot::GetPlotSize() / 2, {0.5F, 0.5F},
                 ui::px(ui::small_text), ui::palette().muted, 0, ui::Face::regular);
}

}  // namespace rotor::app::heart
