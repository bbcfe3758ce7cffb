#include "app/panels/membrane/membrane_panel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/panels/membrane/typesetting.hpp"
#include "app/panels/membrane/views.hpp"
#include "sim/membrane/limits.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace rotor::app {

using namespace psys;

std::vector<std::string> MembranePanel::extensions() const {
  std::vector<std::string> all{".pli"};
  all.insert(all.end(), std::begin(formula_extensions), std::end(formula_extensions));
  return all;
}

// A bad file named on the command line ends the program. Once frames are drawn, none waits, and an error gets a card.
void MembranePanel::open(const std::filesystem::path& file) {
  controller_.load_file(file);
  if (const auto error = ImGui::GetFrameCount() == 0 ? controller_.await_load() : std::nullopt)
    throw InputError(*error);
  started_ = true;
}

void MembranePanel::set_visible(bool visible) {
  if (!visible) return controller_.stop();
  if (std::exchange(started_, true)) return;
  controls_.load_first_example();
  if (ImGui::GetFrameCount() == 0) controller_.await_load();
}

void MembranePanel::draw(ui::Rect area) {
  controller_.update();
  controller_.map = {};
  if (!services_.presenting) {
    ui::card("controls", ui::cut_controls(area), [&] {
      controls_.draw();
      if (!controller_.snapshot()) return;
      ui::heading("Save");
      wants_picture_ |= ui::button("Save PNG", "The picture, the membrane and the plots (P)", {ui::whole_row});
    });
  }
  draw_loading(area);
  draw_error(area);
  if (!controller_.snapshot()) return;
  const float transport = services_.presenting ? 0 : ImGui::GetFrameHeightWithSpacing() + ui::px(4);
  const ui::Rect timeline = ui::cut_bottom(area, ui::card_height(ui::px(42) + transport));
  const bool saving = std::exchange(wants_picture_, false);
  if (saving) save_picture(area);
  if (controller_.view != View::comparison) {
    ui::Rect side = ui::cut_right(area, ui::px(440));
    ui::card("counts", ui::cut_bottom(side, side.size().y * 0.38F), [&] { draw_counts(*controller_.snapshot()); });
    ui::card("inspector", side, [&] { draw_inspector(controller_); });
  }
  ui::card("stage", area, [&] {
    const ImVec2 padding = ImGui::GetStyle().WindowPadding;
    // A saved picture is for a slide, which has no use for buttons.
    draw_stage({area.min + padding, area.max - padding - ImVec2(1, 1)}, !services_.presenting && !saving);
  });
  ui::card("timeline", timeline, [&] {
    draw_timeline(controller_);
    if (services_.presenting) return;
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() + ui::px(4));
    draw_transport(controller_);
  });
}

void MembranePanel::draw_stage(ui::Rect area, bool with_controls) {
  const Snapshot& snapshot = *controller_.snapshot();
  const ui::Rect title = ui::cut_top(area, ui::px(ui::title_text));
  const bool long_title = ui::text_width(snapshot.problem->title, title.size().y, ui::Face::bold) > title.size().x;
  const float size = ui::px(long_title ? ui::large_text : ui::title_text);
  ui::draw_label(*ImGui::GetWindowDrawList(), ui::fitted(snapshot.problem->title, size, title.size().x, ui::Face::bold),
                 {title.min.x, title.centre().y}, {0, 0.5F}, size, ui::palette().text);
  if (controller_.view != View::comparison) draw_headline(ui::cut_top(area, ui::px(48)));
  if (area.size().x < ui::px(100) || area.size().y < ui::px(100)) return;
  if (controller_.view == View::comparison) return draw_comparison(controller_, area);
  if (controller_.view == View::map || !snapshot.shows_all()) return map_.draw(controller_, area, with_controls);
  draw_structure(controller_, area);
  // So that the map is ready in the step that makes the membranes too many.
  controller_.map = map_.request(snapshot, area);
}

// The answer, the limit that stopped the run, or what is going on.
void MembranePanel::draw_headline(ui::Rect area) const {
  const Snapshot& snapshot = *controller_.snapshot();
  const ui::Palette& colours = ui::palette();
  std::string headline = snapshot.step == 0 ? "Start" : fmt::format("Step {}", snapshot.step), detail;
  const std::string seed_hint = "Rules competed: Random choice chooses otherwise.";
  ImU32 colour = colours.accent;
  if (controller_.status().activity == Session::Activity::Loading) {
    headline = "Loading…";
  } else if (snapshot.answer) {
    headline = snapshot.answer->headline;
    detail = snapshot.answer->detail;
    colour = snapshot.answer->negative ? colours.warning : colours.good;
  } else if (!snapshot.stopped.empty()) {
    headline = "Stopped";
    detail = snapshot.stopped + (snapshot.rules_competed ? ". " + seed_hint : "");
    colour = colours.danger;
  } else if (snapshot.rules_competed && snapshot.step >= limits::open_ended_steps) {
    detail = "It has not halted. " + seed_hint;
  } else if (const Stage* stage = stage_of(snapshot)) {
    headline = capitalised(stage->name);
    detail = stage->meaning;
  } else {
    detail = snapshot.step == 0 ? "the initial configuration; click a membrane to look inside"
                                : "what the last step changed is highlighted";
  }
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float large = ui::px(snapshot.answer ? ui::title_text + 4 : ui::large_text);
  ui::draw_label(list, headline, {area.min.x, area.centre().y}, {0, 0.5F}, large, colour);
  area.min.x += ui::text_width(headline, large, ui::Face::bold) + ui::px(18);
  float size = ui::px(snapshot.answer ? ui::large_text : ui::body_text);
  if (ui::text_width(detail, size) > area.size().x) size = ui::px(ui::body_text);
  detail = ui::fitted(detail, size, 1.9F * area.size().x);
  const ImVec2 extent = ImGui::GetFont()->CalcTextSizeA(size, FLT_MAX, area.size().x, detail.c_str());
  list.AddText(nullptr, size, {area.min.x, area.centre().y - extent.y / 2 + ui::px(1)},
               snapshot.answer ? colours.text : colours.muted, detail.c_str(), nullptr, area.size().x);
}

void MembranePanel::draw_loading(ui::Rect& area) {
  const std::optional<double> seconds = controller_.loading_seconds();
  if (!seconds) return;
  ui::card("loading", ui::cut_top(area, ui::card_height(ImGui::GetFrameHeight())), [&] {
    if (ui::button("Cancel loading", "Keep the system that was running (Space)")) controller_.cancel_load();
    ImGui::SameLine();
    ImGui::AlignTextToFramePadding();
    ui::text(fmt::format("Reading the input and building its rules, {:.0f} s", *seconds));
  });
}

// In a fixed-width font, so that the caret stands under the error.
void MembranePanel::draw_error(ui::Rect& area) {
  if (controller_.error.empty()) return;
  const float button_width = ui::px(110), size = ui::px(ui::body_text + 4);
  const ImVec2 padding = ImGui::GetStyle().WindowPadding;
  const float wrap = std::max(area.size().x - button_width - 3 * padding.x, ui::px(100));
  const ImVec2 extent = ui::font(ui::Face::mono)->CalcTextSizeA(size, FLT_MAX, wrap, controller_.error.c_str());
  const float height = ui::card_height(std::max(extent.y, ImGui::GetFrameHeight()));
  ui::card("error", ui::cut_top(area, std::min(height, area.size().y / 3)), [&] {
    ImGui::GetWindowDrawList()->AddText(ui::font(ui::Face::mono), size, ImGui::GetCursorScreenPos(),
                                        ui::palette().danger, controller_.error.c_str(), nullptr, wrap);
    ImGui::SetCursorPosX(wrap + 2 * padding.x);
    if (ui::button("Dismiss", "The system below is the last one that loaded", {button_width}))
      controller_.error.clear();
  });
}

void MembranePanel::save_picture(ui::Rect area) {
  const std::string name = file_name_from(controller_.snapshot()->problem->title.substr(0, 40));
  services_.screen_exports.push_back({area, fmt::format("membranes-{}-step-{}", name, controller_.snapshot()->step)});
}

std::vector<Shortcut> MembranePanel::shortcuts() {
  const auto change_speed = [this](double factor) {
    controller_.steps_per_second = std::clamp(controller_.steps_per_second * factor, 0.5, 200.0);
  };
  const auto next_membrane = [this](bool back) {
    const std::size_t count = controller_.snapshot() ? controller_.snapshot()->membranes : 1;
    controller_.inspected = (std::min(controller_.inspected, count - 1) + (back ? count - 1 : 1)) % count;
  };
  return transport_of(controller_)
      .shortcuts_and({
          {ImGuiKey_UpArrow, "↑  ↓", "Play faster or slower", [=] { change_speed(2); }},
          {ImGuiKey_DownArrow, "", "", [=] { change_speed(0.5); }},
          {ImGuiKey_M, "M  Shift+M", "Look into the next or previous membrane", [=] { next_membrane(false); }, true},
          {ImGuiMod_Shift | ImGuiKey_M, "", "", [=] { next_membrane(true); }, true},
          {ImGuiKey_1, "1  2  3", "Diagram, map, or comparison of the engines",
           [this] { controller_.view = View::membranes; }},
          {ImGuiKey_2, "", "", [this] { controller_.view = View::map; }},
          {ImGuiKey_3, "", "", [this] { controller_.view = View::comparison; }},
          {ImGuiKey_None, "Wheel, drag", "Zoom and move the map"},
          {ImGuiKey_0, "0", "Show the whole map", [this] { map_.show_all(); }},
          {ImGuiKey_P, "P", "Save the picture as a PNG", [this] { wants_picture_ = true; }},
      });
}

std::string MembranePanel::status() const {
  if (!controller_.snapshot()) return controller_.busy() ? "Loading" : "No system is loaded";
  const Snapshot& snapshot = *controller_.snapshot();
  return fmt::format("Step {}  ·  {} membrane{}  ·  {} engine on the {}{}", snapshot.step,
                     with_commas(snapshot.membranes), snapshot.membranes == 1 ? "" : "s",
                     name_of(snapshot.options.kind), snapshot.options.processor == Processor::Gpu ? "GPU" : "CPU",
                     controller_.file().empty()
                         ? ""
                         : fmt::format("  ·  reloads when {} changes", controller_.file().filename().string()));
}

render::ImageNotes MembranePanel::image_notes() const {
  if (!controller_.snapshot()) return {};
  return {{"Title", controller_.snapshot()->problem->title}, {"Description", status()}};
}

}  // namespace rotor::app
