#include "app/panels/heart/model/equations_view.hpp"

#include <fmt/format.h>
#include <imgui_stdlib.h>

#include "app/panels/heart/caption.hpp"
#include "app/panels/heart/quantities.hpp"
#include "app/ui/code.hpp"
#include "app/ui/widgets.hpp"
#include "sim/cardiac/model/cell_model.hpp"
#include "support/text.hpp"

namespace rotor::app::heart {
namespace {
using namespace cardiac;

// That of the potential's component, where a class has most to see; or else the first.
int opening_line(const Scenario& scenario, std::string_view text) {
  const std::string& potential = scenario.fields().names[scenario.fields().potential];
  const std::string header =
      fmt::format("[{}]", scenario.model ? potential.substr(0, potential.find('.')) : "membrane");
  const auto lines = lines_of(text);
  const auto found = std::ranges::find_if(lines, [&](std::string_view line) { return line.starts_with(header); });
  return found == lines.end() ? 1 : static_cast<int>(found - lines.begin()) + 1;
}

std::string numerics_of(const RunState& run_state) {
  const Scenario& scenario = *run_state.scenario;
  const Scales& scales = scenario.scales();
  return fmt::format("{} states, in steps of {} on cells of {}.", scenario.fields().size(),
                     with_unit(fmt::format("{:.3g}", run_state.dt()), scales.time_unit),
                     with_unit(fmt::format("{:.3g}", scenario.dx()), scales.length_unit));
}

}  // namespace

void EquationsView::follow(const Heart& heart) {
  const std::shared_ptr<const Scenario>& scenario = heart.main().run_state.scenario;
  if (scenario == scenario_) return;
  const bool is_another = !scenario_ || scenario_->title != scenario->title;
  scenario_ = scenario;
  running_text_ = equations_of(*scenario);
  if (!is_another) return;
  draft_.reset();
  first_line_ = opening_line(*scenario, running_text_);
}

void EquationsView::start_editing(const std::string& text, int line) {
  draft_ = text;
  std::erase(*draft_, '\r');
  const auto lines = lines_of(*draft_);
  if (lines.empty()) return;
  const std::string_view chosen = lines[std::clamp<std::ptrdiff_t>(line - 1, 0, std::ssize(lines) - 1)];
  wanted_cursor_ = static_cast<int>(std::to_address(chosen.end()) - draft_->data());
}

void EquationsView::draw_field(ModelEditor& editor) {
  const auto place_cursor = [](ImGuiInputTextCallbackData* field) {
    auto& wanted = *static_cast<std::optional<int>*>(field->UserData);
    if (wanted) field->CursorPos = field->SelectionStart = field->SelectionEnd = std::min(*wanted, field->BufTextLen);
    wanted.reset();
    return 0;
  };
  const ui::FontScope mono(ui::Face::mono);
  if (wanted_cursor_ && !ImGui::IsMouseDown(ImGuiMouseButton_Left)) ImGui::SetKeyboardFocusHere();
  constexpr ImGuiInputTextFlags flags =
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CallbackAlways | ImGuiInputTextFlags_WordWrap;
  std::string& draft = draft_.value();
  const bool entered = ImGui::InputTextMultiline("##draft", &draft, ImGui::GetContentRegionAvail(), flags, place_cursor,
                                                 &wanted_cursor_);
  ui::name_widget("Equations##draft");
  if (entered) editor.apply(draft);
  if (entered || (ImGui::IsItemDeactivated() && ImGui::IsKeyPressed(ImGuiKey_Escape))) draft_.reset();
}

void EquationsView::draw_buttons(ModelEditor& editor, const std::string& shown) {
  const float width = ui::share_of_row(2);
  if (draft_) {
    const bool applied = ui::button("Apply (Ctrl+Enter)", "The wave goes on under these equations", {width, true});
    if (applied) editor.apply(*draft_);
    ImGui::SameLine();
    if (ui::button("Cancel (Esc)", "Forget what was typed", {width}) || applied) draft_.reset();
    return;
  }
  const std::optional<ModelEditor::Problem>& problem = editor.problem();
  if (!problem) return;
  if (ui::button("Mend it", "Edit the text that was refused", {width, true})) start_editing(shown, problem->line);
  ImGui::SameLine();
  if (ui::button("Show the running model", "Forget the text that was refused", {width})) editor.dismiss_problem();
}

void EquationsView::draw(Heart& heart, ModelEditor& editor, ui::Rect where) {
  follow(heart);
  ui::card("equations", where, [&] {
    const Scenario& scenario = heart.main().scenario();
    const std::string shown = editor.problem() ? editor.problem()->text : running_text_;
    draw_title(scenario.model_title());
    const bool has_file = scenario.model && !scenario.model->cell->file.empty();
    ui::note(numerics_of(heart.main().run_state) +
             (editor.busy() ? " Reading and compiling…"
              : has_file    ? " Click a line to edit, or save " + scenario.model->cell->file.filename().string() + "."
                            : " Click a line to edit."));
    if (const std::optional<ModelEditor::Problem>& problem = editor.problem()) {
      constexpr std::size_t max_message_bytes = 400;
      ui::text(std::string_view(problem->message).substr(0, max_message_bytes), ui::palette().danger);
      ui::name_widget("Problem");
    }
    draw_buttons(editor, shown);
    if (draft_) return draw_field(editor);
    const int lit = editor.problem() ? editor.problem()->line : 0;
    if (const int line = ui::equations(("text of " + scenario.title).c_str(), shown, first_line_, lit); line != 0)
      start_editing(shown, line);
  });
}

}  // namespace rotor::app::heart
