#include "app/panels/membrane/editor.hpp"

#include <fmt/ranges.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <charconv>

#include "app/ui/widgets.hpp"
#include "support/files.hpp"
#include "support/home_folder.hpp"
#include "support/text.hpp"

namespace rotor::app::psys {
namespace {

constexpr double pause_seconds = 0.5;

std::string plain_text(std::string_view text) {
  std::string plain(without_bom(text));
  if (plain.find('\n') == std::string::npos) std::ranges::replace(plain, '\r', '\n');
  std::erase(plain, '\r');
  return plain;
}

// With the BOM and the line ends that the original has.
std::string saved_like(std::string_view original, std::string_view plain) {
  std::string text(original.substr(0, original.size() - without_bom(original).size()));
  const bool has_crlf = original.find("\r\n") != std::string_view::npos;
  for (const char letter : plain) {
    if (letter == '\n' && has_crlf) text += '\r';
    text += letter;
  }
  return text;
}

std::string short_name(const Document& document) { return std::filesystem::path(document.name).filename(); }

}  // namespace

void Editor::follow(const SharedDocument& document) {
  const std::string text = plain_text(document->text);
  if (draft_ != saved_ && draft_ != text) set_aside_ = edited();
  followed_ = document;
  draft_ = saved_ = text;
  ++texts_shown_;
  since_typed_.reset();
  scroll_to_error_ = true;
}

void Editor::update() {
  if (controller_.document() != followed_) follow(controller_.document());
  if (since_typed_ && since_typed_->seconds() > pause_seconds) load(edited());
}

Document Editor::edited() const {
  return {followed_->name, followed_->file, saved_like(followed_->text, draft_), true};
}

void Editor::load(Document document) {
  since_typed_.reset();
  followed_ = std::make_shared<Document>(std::move(document));
  controller_.load_document(followed_);
}

// A text with no file of its own gets a new one in the export folder.
void Editor::save() {
  Document document = edited();
  if (document.file.empty()) {
    const std::filesystem::path folder = absolute(expand_home(services_.settings.export_folder));
    create_directories(folder);
    document.name = document.file = write_new_file(folder / short_name(document), document.text);
  } else {
    replace_file(document.file, document.text);
  }
  saved_ = draft_;
  services_.notices.info("Saved " + document.file.string());
  load(std::move(document));
}

// From "name:line:column: cause", or 0.
int Editor::error_line() const {
  const std::string prefix = followed_->name + ':';
  int line = 0;
  if (const std::string_view error = controller_.error; controller_.document_is_refused() && error.starts_with(prefix))
    std::from_chars(error.begin() + prefix.size(), error.end(), line);
  return line;
}

void Editor::draw_buttons() {
  const float width = ui::px(96), spacing = ImGui::GetStyle().ItemSpacing.x;
  const float room = ImGui::GetContentRegionAvail().x - 2 * (width + spacing), left = ImGui::GetCursorPosX();
  const std::string state = draft_ != saved_ ? ", not saved" : "";
  ImGui::AlignTextToFramePadding();
  ui::text(
      ui::fitted(short_name(*followed_), ImGui::GetFontSize(), room - ui::text_width(state, ImGui::GetFontSize())) +
      state);
  ImGui::SameLine();
  ImGui::SetCursorPosX(left + room + spacing);
  if (ui::button("Run", "Play this text from its start (Ctrl+Enter). It also loads whenever you stop typing.",
                 {width}) ||
      ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_Enter)) {
    load(edited());
    controller_.play_when_loaded();
    scroll_to_error_ = true;
  }
  ImGui::SameLine();
  const char* where = followed_->file.empty() ? "As a new file in the export folder (Ctrl+S)" : "To its file (Ctrl+S)";
  if (ui::button("Save", where, {width}) || ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_S)) save();
  if (!set_aside_) return;
  const std::string label = "Bring back my changes";
  if (!ui::button(label, "To " + short_name(*set_aside_) + ", which were not saved", {ui::whole_row})) return;
  const SharedDocument restored = std::make_shared<Document>(*std::exchange(set_aside_, std::nullopt));
  follow(restored);
  saved_.clear();
  load(*restored);
}

// Under the text, in room that is always kept for one message, so that the text does not move as it is typed.
void Editor::draw_messages(ui::Rect& area) {
  const bool refused = controller_.document_is_refused();
  std::string words = refused ? controller_.error.substr(0, controller_.error.find('\n'))
                              : fmt::format("{}", fmt::join(controller_.warnings(), "\n"));
  const std::string prefix = followed_->name + ':';
  for (std::size_t at = 0; (at = words.find(prefix, at)) != std::string::npos; ++at)
    words.replace(at, prefix.size(), "Line ");
  ui::area("messages", ui::cut_bottom(area, ui::px(3 * ui::body_text)), [&] {
    if (words.empty()) return ui::note("The system starts again from this text whenever you stop typing.");
    ui::text(words, refused ? ui::palette().danger : ui::palette().warning);
    if (refused) ui::name_widget("Problem");
  });
}

void Editor::draw_field(ui::Rect area) {
  const ui::FontScope mono(ui::Face::mono);
  const float height = ImGui::GetFontSize();
  const int lines = static_cast<int>(std::ranges::count(draft_, '\n')) + 1;
  const ui::Rect margin =
      ui::cut_left(area, ui::text_width(std::to_string(std::max(lines, 10)), height, ui::Face::mono));
  ImGui::SetCursorScreenPos(area.min);
  // A field that has the keyboard keeps its own copy of the text, so each new text gets a new field.
  ImGui::PushID(texts_shown_);
  // Esc only leaves the field: ImGui would also undo all that was typed in it.
  const std::optional<std::string> kept = ImGui::IsKeyPressed(ImGuiKey_Escape) ? std::optional(draft_) : std::nullopt;
  const int children = ImGui::GetCurrentWindow()->DC.ChildWindows.size();
  if (ImGui::InputTextMultiline("##model", &draft_, area.size()) && !kept) since_typed_.emplace();
  if (kept) draft_ = *kept;
  ui::name_widget("Model text");
  ImGui::PopID();
  if (ImGui::GetCurrentWindow()->DC.ChildWindows.size() == children) return;

  ImGuiWindow& field = *ImGui::GetCurrentWindow()->DC.ChildWindows.back();
  const int bad_line = error_line();
  if (bad_line != 0 && field.ContentSize.y > 0 && std::exchange(scroll_to_error_, false))
    ImGui::SetScrollY(&field, std::max(static_cast<float>(bad_line) * height - area.size().y / 2, 0.0F));
  if (since_typed_) scroll_to_error_ = false;
  const float top = area.min.y + ImGui::GetStyle().FramePadding.y - field.Scroll.y;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.PushClipRect(margin.min, margin.max, true);
  for (int line = std::max(static_cast<int>(field.Scroll.y / height), 1); line <= lines; ++line) {
    const float y = top + static_cast<float>(line - 1) * height;
    if (y > area.max.y) break;
    ui::draw_label(list, std::to_string(line), {margin.max.x, y}, {1, 0}, height,
                   line == bad_line ? ui::palette().danger : ui::palette().muted, 0, ui::Face::mono);
    if (line != bad_line) continue;
    field.DrawList->PushClipRect(area.min, area.max);
    field.DrawList->AddRectFilled({area.min.x, y}, {area.max.x, y + height},
                                  ui::with_alpha(ui::palette().danger, 0.25F));
    field.DrawList->PopClipRect();
  }
  list.PopClipRect();
}

void Editor::draw() {
  if (!followed_) return ui::note("No model is loaded.");
  draw_buttons();
  ui::Rect area{ImGui::GetCursorScreenPos(),
                ImGui::GetCursorScreenPos() + ImGui::GetContentRegionAvail() - ImVec2(0, 1)};
  if (area.size().x < ui::px(120) || area.size().y < ui::px(140)) return;
  draw_messages(area);
  draw_field(area);
}

}  // namespace rotor::app::psys
