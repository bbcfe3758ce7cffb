#include "app/panels/membrane/membrane_panel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/panels/membrane/cues.hpp"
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
FilePanel::Show MembranePanel::read(const std::filesystem::path& file) {
  return [this, document = read_document(file)](const Loading& loading) {
    controller_.load_document(document, loading);
    if (const auto error = ImGui::GetFrameCount() == 0 ? controller_.await_load() : std::nullopt)
      throw InputError(*error);
    started_ = true;
  };
}

void MembranePanel::set_visible(bool visible) {
  if (!visible && view_ != nullptr) view_->suspend();
  if (!visible) return controller_.stop();
  if (std::exchange(started_, true)) return;
  controls_.load_first_example();
  if (ImGui::GetFrameCount() == 0) controller_.await_load();
}

void MembranePanel::update_view() {
  if (!controller_.snapshot()) return;
  const SharedProblem& problem = controller_.snapshot()->problem;
  SystemView* next = nullptr;
  if (problem->spiking_system) next = &spiking_;
  if (problem->population_system) next = &populations_;
  if (view_ != nullptr && view_ != next) view_->suspend();
  view_ = next;
  if (view_ == nullptr) return;
  controller_.view = View::membranes;
  sliders_.update();
  view_->update(problem);
  if (controller_.take_play_request()) view_->play();
}

void MembranePanel::draw(ui::Rect area) {
  controller_.update();
  update_view();
  editor_.update();
  controller_.map = {};
  if (!services_.presenting) {
    ui::card("controls", ui::cut_controls(area), [&] {
      controls_.draw_input();
      if (!controller_.snapshot()) return;
      view_ != nullptr ? view_->draw_controls() : controls_.draw_engine_and_views();
      ui::heading("Save");
      wants_picture_ |= ui::button("Save PNG", "The picture and what stands beside it (P)", {ui::whole_row});
    });
  }
  draw_loading(area);
  draw_error(area);
  if (!controller_.snapshot()) {
    if (editing_) draw_side(area, true);
    return;
  }
  draw_bottom(area);
  const bool saving = std::exchange(wants_picture_, false);
  if (saving) save_picture(area);
  // A saved picture is for a slide, which has no use for buttons.
  const bool with_controls = !services_.presenting && !saving;
  if (!is_about_engines(controller_.view)) draw_side(area, with_controls);
  ui::card("stage", area, [&] {
    const ImVec2 padding = ImGui::GetStyle().WindowPadding;
    draw_stage({area.min + padding, area.max - padding - ImVec2(1, 1)}, with_controls);
  });
}

void MembranePanel::draw_bottom(ui::Rect& area) {
  if (view_ != nullptr) {
    if (services_.presenting) return;
    return ui::card("transport", ui::cut_bottom(area, ui::card_height(ImGui::GetFrameHeight())), [&] {
      view_->transport().draw_buttons();
      view_->draw_pace();
    });
  }
  const float transport = services_.presenting ? 0 : ImGui::GetFrameHeightWithSpacing() + ui::px(4);
  ui::card("timeline", ui::cut_bottom(area, ui::card_height(ui::px(42) + transport)), [&] {
    draw_timeline(controller_);
    if (services_.presenting) return;
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() + ui::px(4));
    draw_transport(controller_);
  });
}

void MembranePanel::draw_side_tabs() {
  const ui::Choice edit{"Edit", "Change the model's text (E)"};
  if (view_ != nullptr) {
    ui::choose_one({{view_->side_name(), "Leave the editor (E)"}, edit}, editing_);
    return;
  }
  constexpr int editor_tab = 2;
  int tab = editing_ ? editor_tab : static_cast<int>(controller_.side());
  const ui::Choice tabs[] = {{"Rules", "Which can apply, and which just did (Tab)"},
                             {"Membrane", "The one that was clicked, and the counts over time (Tab)"},
                             edit};
  if (!ui::choose(tabs, tab)) return;
  editing_ = tab == editor_tab;
  if (!editing_) controller_.side() = static_cast<Side>(tab);
}

void MembranePanel::draw_side(ui::Rect& area, bool with_controls) {
  ui::Rect side = ui::cut_right(area, std::min(ui::px(editing_           ? 800
                                                      : view_ != nullptr ? 440
                                                                         : 500),
                                               0.56F * area.size().x));
  if (!editing_ && view_ == nullptr && controller_.side() == Side::membrane)
    ui::card("counts", ui::cut_bottom(side, side.size().y * 0.38F), [&] { draw_counts(*controller_.snapshot()); });
  ui::card("side", side, [&] {
    if (with_controls) draw_side_tabs();
    if (editing_) return editor_.draw();
    if (!controller_.snapshot()) return;
    if (view_ != nullptr) {
      sliders_.draw();
      return view_->draw_side();
    }
    if (controller_.side() == Side::membrane) return draw_inspector(controller_);
    controller_.selecting() ? draw_selection(controller_) : rules_.draw(*controller_.snapshot());
  });
}

void MembranePanel::toggle_editor() {
  editing_ = !editing_ || is_about_engines(controller_.view);
  if (is_about_engines(controller_.view)) controller_.view = View::membranes;
}

void MembranePanel::draw_stage(ui::Rect area, bool with_controls) {
  const Snapshot& snapshot = *controller_.snapshot();
  const ui::Rect title = ui::cut_top(area, ui::px(ui::title_text));
  const std::string name =
      controller_.view == View::density ? "Object density decides what the GPU gains" : snapshot.problem->title;
  const bool long_title = ui::text_width(name, title.size().y, ui::Face::bold) > title.size().x;
  const float size = ui::px(long_title ? ui::large_text : ui::title_text);
  ui::draw_label(*ImGui::GetWindowDrawList(), ui::fitted(name, size, title.size().x, ui::Face::bold),
                 {title.min.x, title.centre().y}, {0, 0.5F}, size, ui::palette().text);
  if (view_ != nullptr) return view_->draw_stage(area);
  if (!is_about_engines(controller_.view)) draw_summary(ui::cut_top(area, ui::px(48)));
  if (area.size().x < ui::px(100) || area.size().y < ui::px(100)) return;
  if (controller_.view == View::comparison) return draw_comparison(controller_, area);
  if (controller_.view == View::simulator) return simulator_.draw(controller_, area);
  if (controller_.view == View::density) return draw_density(controller_, area);
  if (controller_.view == View::tree) return tree_.draw(controller_, area, with_controls);
  if (controller_.view == View::map || !snapshot.shows_all()) return map_.draw(controller_, area, with_controls);
  draw_structure(controller_, area);
  // So that the map is ready in the step that makes the membranes too many.
  controller_.map = map_.request(snapshot, area);
}

// The answer, the limit that stopped the run, or what is going on.
void MembranePanel::draw_summary(ui::Rect area) const {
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
  } else if (controller_.selecting()) {
    headline = "Selection";
    detail = fmt::format("for step {}: each object shows the rule that takes it, and the rest stay", snapshot.step + 1);
    colour = colours.series[1];
  } else if (controller_.view == View::tree) {
    detail = "each branch is a choice that the rules allow; click a configuration to go there";
  } else if (controller_.in_halves && snapshot.step > 0 && snapshot.shows_all()) {
    headline = "Execution";
    detail = fmt::format("of step {}: the selected rules were applied, all at once", snapshot.step);
  } else if (snapshot.rules_competed && snapshot.step >= limits::open_ended_steps) {
    detail = "It has not halted. " + seed_hint;
  } else if (const Stage* stage = stage_of(snapshot)) {
    headline = capitalised(stage->name);
    detail = stage->meaning;
  } else {
    detail = snapshot.step == 0 ? "the initial configuration; click a membrane to look inside"
                                : "what the last step changed is highlighted";
  }
  draw_headline(headline, colour, detail, area, snapshot.answer.has_value());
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
  const bool editor_is_shown = editing_ && !is_about_engines(controller_.view);
  if (controller_.error.empty() || (controller_.document_is_refused() && editor_is_shown)) return;
  const int buttons = controller_.document_is_refused() ? 2 : 1;
  const float button_width = ui::px(110), size = ui::px(ui::body_text + 4);
  const ImVec2 padding = ImGui::GetStyle().WindowPadding;
  const float wrap =
      std::max(area.size().x - static_cast<float>(buttons) * (button_width + padding.x) - 2 * padding.x, ui::px(100));
  const ImVec2 extent = ui::font(ui::Face::mono)->CalcTextSizeA(size, FLT_MAX, wrap, controller_.error.c_str());
  const float height = ui::card_height(std::max(extent.y, ImGui::GetFrameHeight()));
  ui::card("error", ui::cut_top(area, std::min(height, area.size().y / 3)), [&] {
    ImGui::GetWindowDrawList()->AddText(ui::font(ui::Face::mono), size, ImGui::GetCursorScreenPos(),
                                        ui::palette().danger, controller_.error.c_str(), nullptr, wrap);
    ImGui::SetCursorPosX(wrap + 2 * padding.x);
    if (buttons == 2) {
      if (ui::button("Mend it", "Open the text at this line (E)", {button_width})) toggle_editor();
      ImGui::SameLine();
    }
    if (ui::button("Dismiss", "The system below is the last one that loaded", {button_width}))
      controller_.error.clear();
  });
}

void MembranePanel::save_picture(ui::Rect area) {
  const std::string name = file_name_from(controller_.snapshot()->problem->title.substr(0, 40));
  services_.screen_exports.push_back(
      {area, view_ != nullptr ? "membranes-" + name
                              : fmt::format("membranes-{}-step-{}", name, controller_.snapshot()->step)});
}

std::vector<Shortcut> MembranePanel::shortcuts() {
  std::vector<Shortcut> keys = view_ != nullptr ? view_shortcuts() : membrane_shortcuts();
  keys.insert(
      keys.end(),
      {{ImGuiKey_I, "I  Shift+I", "Next or previous example", [this] { controls_.load_next_example(false); }},
       {ImGuiMod_Shift | ImGuiKey_I, "", "", [this] { controls_.load_next_example(true); }},
       {ImGuiKey_F, "F  X", "A random formula; the experiment's formula", [this] { controls_.load_random_formula(); }},
       {ImGuiKey_X, "", "", [this] { controller_.load_experiments_formula(); }},
       {ImGuiKey_E, "E", "Edit the model's text", [this] { toggle_editor(); }},
       {ImGuiKey_P, "P", "Save the picture as a PNG", [this] { wants_picture_ = true; }}});
  return (view_ != nullptr ? view_->transport() : transport_of(controller_)).shortcuts_and(keys);
}

std::vector<Shortcut> MembranePanel::view_shortcuts() {
  std::vector<Shortcut> keys = view_->shortcuts();
  keys.insert(keys.end(), {{ImGuiKey_V, "V", "Choose the next variable", [this] { sliders_.choose_next(); }},
                           {ImGuiKey_LeftBracket, "[  ]", "Lower or raise it", [this] { sliders_.nudge(-1); }},
                           {ImGuiKey_RightBracket, "", "", [this] { sliders_.nudge(1); }},
                           {ImGuiKey_0, "0", "Back to the file's values", [this] { controller_.set_settings({}); }}});
  return keys;
}

std::vector<Shortcut> MembranePanel::membrane_shortcuts() {
  const auto change_speed = [this](double factor) {
    controller_.steps_per_second = std::clamp(controller_.steps_per_second * factor, 0.5, 200.0);
  };
  const auto show = [this](View view) { return [this, view] { controller_.view = view; }; };
  const auto resize = [this](int change) {
    if (controller_.view != View::tree) return controls_.load_random_formula(change);
    controller_.tree_depth = std::clamp(controller_.tree_depth + change, 1, ComputationTree::max_depth);
  };
  const auto other_side = [this] {
    if (!std::exchange(editing_, false))
      controller_.side() = controller_.side() == Side::rules ? Side::membrane : Side::rules;
  };
  const auto recolour = [this] {
    if (controller_.snapshot()) map_.show_next_quantity(*controller_.snapshot());
  };
  return {
      {ImGuiKey_UpArrow, "↑  ↓", "Play faster or slower", [=] { change_speed(2); }},
      {ImGuiKey_DownArrow, "", "", [=] { change_speed(0.5); }},
      {ImGuiKey_H, "H", "Step in halves: selection, then execution", [this] { controller_.toggle_halves(); }},
      {ImGuiKey_C, "C  Shift+C", "Choose another way; forget the choices", [this] { controller_.choose_next_way(); }},
      {ImGuiMod_Shift | ImGuiKey_C, "", "", [this] { controller_.forget_choices(); }},
      {ImGuiKey_LeftBracket, "[  ]", "A formula of fewer or more variables; the tree's depth", [=] { resize(-1); }},
      {ImGuiKey_RightBracket, "", "", [=] { resize(1); }},
      {ImGuiKey_V, "V  K  S", "Other family; other engine; random choice", [this] { controls_.next_family(); }},
      {ImGuiKey_K, "", "", [this] { controls_.next_engine_kind(); }},
      {ImGuiKey_S, "", "", [this] { controls_.toggle_random_choice(); }},
      {ImGuiKey_1, "1 to 6", "Diagram, map, compare, tree, simulator, density", show(View::membranes)},
      {ImGuiKey_2, "", "", show(View::map)},
      {ImGuiKey_3, "", "", show(View::comparison)},
      {ImGuiKey_4, "", "", show(View::tree)},
      {ImGuiKey_5, "", "", show(View::simulator)},
      {ImGuiKey_6, "", "", show(View::density)},
      {ImGuiKey_Tab, "Tab", "The rules or the membrane", other_side},
      {ImGuiKey_M, "M  Shift+M", "Look into the next or previous membrane", [this] { controller_.inspect_next(false); },
       true},
      {ImGuiMod_Shift | ImGuiKey_M, "", "", [this] { controller_.inspect_next(true); }, true},
      {ImGuiKey_None, "Wheel, drag", "Zoom and move the map"},
      {ImGuiKey_0, "0  G", "Show the whole map; colour it by something else", [this] { map_.show_all(); }},
      {ImGuiKey_G, "", "", recolour},
  };
}

lecture::Controls MembranePanel::cue_controls() {
  return membrane_cues({controller_, spiking_, populations_, view_, editing_});
}

std::string MembranePanel::status() const {
  if (!controller_.snapshot()) return controller_.busy() ? "Loading" : "No system is loaded";
  const Snapshot& snapshot = *controller_.snapshot();
  const std::string reloads = controller_.file().empty()
                                  ? ""
                                  : fmt::format("  ·  reloads when {} changes", controller_.file().filename().string());
  if (view_ != nullptr) return view_->status() + reloads;
  return fmt::format("Step {}  ·  {} membrane{}  ·  {} engine on the {}{}{}", snapshot.step,
                     with_commas(snapshot.membranes), snapshot.membranes == 1 ? "" : "s",
                     name_of(snapshot.options.kind), snapshot.options.processor == Processor::Gpu ? "GPU" : "CPU",
                     snapshot.batches > 1 ? fmt::format(", in {} batches", with_commas(snapshot.batches)) : "",
                     reloads);
}

render::ImageNotes MembranePanel::image_notes() const {
  if (!controller_.snapshot()) return {};
  return {{"Title", controller_.snapshot()->problem->title}, {"Description", status()}};
}

}  // namespace rotor::app
