#include "app/panels/heart/comparison_view.hpp"

#include <fmt/ranges.h>

#include "app/panels/heart/paging_keys.hpp"
#include "app/ui/charts.hpp"
#include "app/ui/widgets.hpp"
#include "support/csv.hpp"
#include "support/units.hpp"

namespace rotor::app::heart {
namespace {
using namespace cardiac;

constexpr std::size_t max_bars = 10;

// The options that set it apart from the version as it comes.
std::string options_of(const KernelInfo& kernel, const Setup& setup) {
  std::vector<std::string> changes;
  if (kernel.shape != nullptr && kernel.shape->name_in(setup) != kernel.shape->name_in({}))
    changes.push_back(kernel.shape->name_in(setup));
  for (const KernelOption* option : kernel.options) {
    if (setup.get<double>(*option) == option->initial) continue;
    changes.push_back(option->control == KernelOption::Control::checkbox
                          ? option->label
                          : fmt::format("{} is {}", option->name, setup.get(*option)));
  }
  return fmt::format("{}", fmt::join(changes, ", "));
}

std::string times(double ratio) { return fmt::format("{:.{}f}×", ratio, ratio < 0.995 ? 2 : ratio < 100 ? 1 : 0); }

}  // namespace

void ComparisonView::start(Heart& heart) {
  *this = {};
  active_ = true;
  interrupted_ = std::make_shared<std::optional<Session>>();
  heart.view.camera = {};
  heart.client.post([interrupted = interrupted_](Session& session) {
    session.end_race();
    session.swap_with(interrupted->emplace(start_comparison()));
  });
}

void ComparisonView::finish(Heart& heart) {
  active_ = false;
  if (heart.view.stage == Stage::comparison) heart.view.stage = Stage::tissue;
  heart.client.post([interrupted = std::move(interrupted_)](Session& session) {
    if (*interrupted && session.simulation().scenario().title == comparison_title)
      return session.swap_with(**interrupted);
    if (*interrupted) session.pacer().set_full_speed((*interrupted)->pacer().full_speed());
  });
}

void ComparisonView::update(Heart& heart) {
  if (!active_) {
    if (about_to_switch(heart)) start(heart);
    return;
  }
  // Opening a file ends it too, and so does a failure to start.
  const bool shown = heart.main().scenario().title == comparison_title;
  if (about_to_switch(heart) || (!shown && (begun_ || heart.client.settled()))) return finish(heart);
  begun_ |= shown;
  if (shown && !heart.snapshot().racing()) record_rate(heart.main());
}

void ComparisonView::record_rate(const Snapshot::Lane& lane) {
  const KernelInfo& kernel = lane.kernel();
  const std::string conditions =
      fmt::format("{0} × {0} cells in {1}{2}", lane.scenario().n, name_of(lane.setup.precision),
                  lane.scenario().scars.empty() ? "" : " with scars");
  if (std::exchange(conditions_, conditions) != conditions) {
    bars_.clear();
    for (const ComparedVersion& version : versions_to_compare()) bars_.push_back({version});
  }
  const std::string options = options_of(kernel, lane.setup);
  const auto same = [&](const Bar& bar) {
    return bar.version.setup.kernel == kernel.name && options_of(kernel, bar.version.setup) == options;
  };
  current_ = static_cast<int>(std::ranges::find_if(bars_, same) - bars_.begin());
  if (current_ == std::ssize(bars_)) {
    if (lane.seconds_per_step == 0) return;
    if (bars_.size() == max_bars) bars_.pop_back();
    bars_.push_back({{0, kernel.name, options.empty() ? kernel.title : options, lane.setup}});
    current_ = static_cast<int>(bars_.size()) - 1;
  }
  if (lane.seconds_per_step > 0) bars_[current_].cells_per_second = lane.cells_per_second();
}

void ComparisonView::choose(Heart& heart, int bar) {
  if (bar < 0 || bar >= std::ssize(bars_)) return;
  heart.client.change_setup(
      [chosen = bars_[bar].version.setup](Setup& setup) { setup = {chosen.kernel, setup.precision, chosen.options}; });
}

std::vector<Shortcut> ComparisonView::shortcuts(Heart& heart) {
  std::vector<Shortcut> keys = paging_keys("←  →", "Previous, next version; also Page Up and Down",
                                           [this, &heart](int by) { choose(heart, current_ + by); });
  keys.insert(keys.begin(), {ImGuiKey_None, "1 to 5", "Kernel versions; a digit again for its next"});
  for (int digit = 1; digit <= 9; ++digit) {
    keys.push_back(
        {ImGuiKey_0 + digit, "", "", [this, &heart, digit] {
           const auto has_digit = [&](int bar) { return bar < std::ssize(bars_) && bars_[bar].version.key == digit; };
           const auto first =
               std::ranges::find(bars_, digit, [](const Bar& bar) { return bar.version.key; }) - bars_.begin();
           choose(heart, has_digit(current_) && has_digit(current_ + 1) ? current_ + 1 : static_cast<int>(first));
         }});
  }
  return keys;
}

void ComparisonView::draw(Heart& heart, ui::Rect where, TissueWidget& tissue) {
  tissue.draw(heart, ui::cut_left(where, std::min(where.size().y, 0.5F * where.size().x)), false);
  ui::card("comparison", where, [&] {
    if (bars_.empty()) return ui::title("Finding a grid that suits this computer");
    draw_headline(heart);
    ui::offer_chart("comparison", ui::window_contents(), [&] {
      std::string csv = csv_line("version", "idea", "cells_per_second", "conditions");
      for (const auto& [version, rate] : bars_)
        csv += csv_line(version.name, version.title, rate > 0 ? rate : NAN, conditions_);
      return csv;
    });
    const std::string footer = fmt::format("{}, on {}. A digit or a click chooses a version; F2 goes back.",
                                           conditions_, heart.main().kernel().backend->hardware());
    const float footer_height = 2 * ui::px(ui::small_text) + ImGui::GetStyle().ItemSpacing.y;
    draw_bars(heart, ImGui::GetContentRegionAvail().y - footer_height - ui::px(4));
    ui::note(footer);
  });
}

void ComparisonView::draw_headline(const Heart& heart) const {
  const Snapshot::Lane& lane = heart.main();
  const ComparedVersion version = current_ < std::ssize(bars_)
                                      ? bars_[current_].version
                                      : ComparedVersion{0, lane.kernel().name, lane.kernel().title};
  ui::title(ui::fitted(fmt::format("{}: {}", version.name, version.title), ui::px(ui::title_text),
                       ImGui::GetContentRegionAvail().x, ui::Face::bold));
  const auto baseline = std::ranges::find_if(bars_, [](const Bar& bar) { return bar.cells_per_second > 0; });
  const double rate = lane.cells_per_second();
  const bool known = rate > 0 && baseline != bars_.end();
  const float width = ui::share_of_row(2), size = std::min(ui::px(120), width / 3.1F);
  const auto figure = [&](const std::string& value, const std::string& meaning, ImU32 colour) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    ui::draw_label(list, known ? value : "–", at, {0, 0}, size, colour);
    ui::draw_label(list, meaning, at + ImVec2(0, size), {0, 0}, ui::px(ui::large_text - 2), ui::palette().muted, 0,
                   ui::Face::regular);
    ImGui::Dummy({width, size + ui::px(ui::large_text + 10)});
  };
  figure(format_count(rate), "cell updates a second", ui::palette().text);
  ImGui::SameLine();
  figure(known ? times(rate / baseline->cells_per_second) : "",
         "as fast as " + (known ? *baseline : bars_.front()).version.name, ui::palette().accent);
}

void ComparisonView::draw_bars(Heart& heart, float height) {
  const ui::Palette& colours = ui::palette();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float spacing = ImGui::GetStyle().ItemSpacing.y, pitch = std::floor(height / static_cast<float>(bars_.size()));
  const float row = std::max(pitch - spacing, 1.0F), bar_height = std::min(0.8F * row, ui::px(84));
  const float large = std::min(0.55F * bar_height, ui::px(40)), small = std::min(0.4F * bar_height, ui::px(24));
  const double fastest = std::ranges::max(bars_, {}, &Bar::cells_per_second).cells_per_second;
  for (int i = 0; i < std::ssize(bars_); ++i) {
    const auto& [version, rate] = bars_[i];
    const std::string name = fmt::format("{}##bar{}", version.name, i);
    if (ImGui::InvisibleButton(name.c_str(), {std::max(ImGui::GetContentRegionAvail().x, 1.0F), row})) choose(heart, i);
    ui::name_widget(name);
    const ui::Rect item{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
    const float middle = item.centre().y, margin = ui::px(14);
    const ui::Rect track{{item.min.x + 1.4F * large, middle - bar_height / 2}, {item.max.x, middle + bar_height / 2}};
    list.AddRectFilled(track.min, track.max, ImGui::IsItemHovered() ? colours.control_hovered : colours.control,
                       ui::px(8));
    if (rate > 0) {
      const float end = std::lerp(track.min.x, track.max.x, static_cast<float>(rate / fastest));
      list.AddRectFilled(track.min, {end, track.max.y},
                         ui::with_alpha(i == current_ ? colours.accent : colours.series[1], 0.5F), ui::px(8));
    }
    if (i == current_) list.AddRect(track.min, track.max, colours.accent, ui::px(8), 0, ui::px(3));
    if (version.key > 0)
      ui::draw_label(list, std::to_string(version.key), {item.min.x, middle}, {0, 0.5F}, 0.8F * large, colours.muted,
                     colours.page);
    const std::string figure = rate > 0 ? format_count(rate) : "";
    const float title_left = track.min.x + 2 * margin + ui::text_width(version.name, large, ui::Face::bold);
    const float title_room = track.max.x - title_left - 2 * margin - ui::text_width(figure, large, ui::Face::bold);
    ui::draw_label(list, version.name, {track.min.x + margin, middle}, {0, 0.5F}, large, colours.text);
    ui::draw_label(list, ui::fitted(version.title, small, title_room), {title_left, middle}, {0, 0.45F}, small,
                   colours.text, 0, ui::Face::regular);
    ui::draw_label(list, figure, {track.max.x - margin, middle}, {1, 0.5F}, large, colours.text);
  }
}

}  // namespace rotor::app::heart
