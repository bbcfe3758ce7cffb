#include "app/panels/membrane/variable_sliders.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/ui/widgets.hpp"

namespace rotor::app::psys {
namespace {

constexpr std::size_t max_sliders = 100;

VariableRange guessed_range(const Variable& variable) {
  const bool is_share = !variable.whole && variable.value <= 1;
  return {variable.name, 0, is_share ? 1 : std::clamp(2 * variable.value, 10.0, 1e15)};
}

// A size, such as 2 to 1024, has most of its interest at the low end.
bool is_logarithmic(const VariableRange& range) { return range.low > 0 && range.high >= 100 * range.low; }

}  // namespace

// A file that states ranges has chosen what may be changed.
void VariableSliders::update() {
  const SharedProblem& problem = controller_.snapshot()->problem;
  if (problem == followed_ || !controller_.settings().values.empty()) return;
  followed_ = problem;
  const bool any_stated =
      std::ranges::any_of(problem->variables, [](const Variable& one) { return !!stated_range(one); });
  sliders_.clear();
  for (const Variable& variable : problem->variables) {
    const std::optional<VariableRange> stated = stated_range(variable);
    const bool is_length = variable.name == "cycles" || variable.name == "steps_per_cycle";
    if (variable.text || (!stated && (any_stated || is_length)) || sliders_.size() == max_sliders) continue;
    sliders_.push_back({variable, stated.value_or(guessed_range(variable))});
  }
  if (chosen_ >= sliders_.size()) chosen_ = 0;
}

double VariableSliders::value_of(const Slider& slider) const {
  const auto& values = controller_.settings().values;
  const auto given = values.find(slider.variable.name);
  return given != values.end() ? given->second : slider.variable.value;
}

void VariableSliders::set(const Slider& slider, double value, bool exactly) {
  const auto& [label, low, high] = slider.range;
  const double steps_in_one = std::pow(10, -std::floor(std::log10((high - low) / 30)));
  const double scale = slider.variable.whole && (steps_in_one > 1 || is_logarithmic(slider.range)) ? 1 : steps_in_one;
  if (!exactly) value = std::round(value * scale) / scale;
  value = std::clamp(slider.variable.whole ? std::round(value) : value, low, high);
  if (value == value_of(slider)) return;
  ModelSettings settings = controller_.settings();
  settings.values[slider.variable.name] = value;
  controller_.set_settings(settings);
}

void VariableSliders::nudge(int direction) {
  if (sliders_.empty()) return;
  const Slider& slider = sliders_[chosen_];
  const double value = value_of(slider), tenth = (slider.range.high - slider.range.low) / 10;
  if (is_logarithmic(slider.range)) return set(slider, direction > 0 ? 2 * value : value / 2);
  set(slider, value + direction * (slider.variable.whole ? std::max(tenth, 1.0) : tenth));
}

void VariableSliders::draw() {
  if (sliders_.empty()) return;
  ui::heading("Variables of the model");
  for (std::size_t at = 0; at < sliders_.size(); ++at) {
    const Slider& slider = sliders_[at];
    const auto& [label, low, high] = slider.range;
    double value = std::clamp(value_of(slider), low, high);
    ImGui::PushID(static_cast<int>(at));
    const ui::SliderChange moved =
        ui::slider(ui::fitted(label, ImGui::GetFontSize(), 0.7F * ImGui::GetContentRegionAvail().x), value, low, high,
                   fmt::format("{:g}", value_of(slider)),
                   fmt::format("{}, which the file sets to {:g}", slider.variable.name, slider.variable.value),
                   is_logarithmic(slider.range));
    ImGui::PopID();
    if (at == chosen_ && sliders_.size() > 1) {
      ImGui::GetWindowDrawList()->AddRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), ui::palette().muted,
                                          ImGui::GetStyle().FrameRounding, 0, ui::px(1.5F));
    }
    if (!moved) continue;
    chosen_ = at;
    set(slider, value, moved.typed);
  }
  if (!controller_.settings().values.empty() &&
      ui::button("The file's values", "Put every slider back (0)", {ui::whole_row}))
    controller_.set_settings({});
}

}  // namespace rotor::app::psys
