#include "app/panels/heart/user/check_view.hpp"

#include "app/panels/heart/paging_keys.hpp"
#include "app/panels/heart/user/cell_map.hpp"
#include "app/panels/heart/user/invitation.hpp"
#include "app/panels/heart/user/version_buttons.hpp"
#include "app/ui/code.hpp"
#include "app/ui/widgets.hpp"
#include "sim/check/live/user_kernels.hpp"
#include "support/units.hpp"

namespace rotor::app::heart {
namespace {
using namespace check;

void draw_caption(std::string_view words, ui::Rect& where, ImU32 colour) {
  const float size = ui::px(ui::body_text);
  ui::draw_label(*ImGui::GetWindowDrawList(), ui::fitted(std::string(words), size, where.size().x), where.min, {0, 0},
                 size, colour, 0, ui::Face::regular);
  where.min.y += 1.3F * size;
}

ui::Rect largest_square_in(ui::Rect room) {
  const float side = std::max(std::min(room.size().x, room.size().y), 1.0F), left = room.centre().x - side / 2;
  return {{left, room.min.y}, {left + side, room.min.y + side}};
}

}  // namespace

void CheckView::follow_chosen_version(const Heart& heart) {
  if (std::exchange(version_, heart.services.users_version) != version_) finding_ = 0;
}

void CheckView::show_guilty_thread(Heart& heart) {
  if (!version_ || finding_ >= std::ssize(version_->findings) || !version_->findings[finding_].witness) return;
  warp_.show_finding(version_, finding_, table_name(heart.users.chosen()));
  heart.view.stage = Stage::warp;
}

std::vector<Shortcut> CheckView::shortcuts(Heart& heart) {
  follow_chosen_version(heart);
  if (!version_) return {{ImGuiKey_Enter, "Enter", "Open the planted bugs", [&heart] { open_planted_bugs(heart); }}};
  const auto next_version = [&heart](int by) {
    heart.users.choose(heart, std::clamp(heart.users.chosen() + by, 0,
                                         static_cast<int>(heart.users.latest()->file.results.size()) - 1));
  };
  const auto next_finding = [this](int by) {
    return [this, by] {
      finding_ = std::max(std::min(finding_ + by, static_cast<int>(version_->findings.size()) - 1), 0);
    };
  };
  std::vector<Shortcut> keys = paging_keys("←  →", "Previous, next version; also Page Up and Down", next_version);
  keys.insert(keys.end(), {{ImGuiKey_UpArrow, "↑  ↓  Enter", "Previous, next finding; its thread", next_finding(-1)},
                           {ImGuiKey_DownArrow, "", "", next_finding(1)},
                           {ImGuiKey_Enter, "", "", [this, &heart] { show_guilty_thread(heart); }}});
  return keys;
}

void CheckView::draw_headline(const Heart& heart) const {
  const std::string subject = version_->entry.empty() ? heart.users.latest()->source.name() : title_of(*version_);
  const std::string verdict = verdict_in_words(*version_);
  const float size = ui::px(ui::title_text), room = ImGui::GetContentRegionAvail().x;
  ui::title(
      ui::fitted(subject, size, room - ui::text_width(verdict, size, ui::Face::bold) - ui::px(24), ui::Face::bold));
  ui::draw_label(*ImGui::GetWindowDrawList(), verdict,
                 {ImGui::GetItemRectMax().x + ui::px(10), ImGui::GetItemRectMin().y}, {0, 0}, size,
                 colour_of(*version_));
  ui::name_widget("Verdict: " + std::string(check::name_of(version_->verdict())));
  if (heart.users.busy()) return ui::note("Checking it again…", ui::palette().accent);
  if (heart.users.running() && heart.users.running() != heart.users.latest())
    return ui::note("The wave goes on with the last version that could run.", ui::palette().warning);
  const std::filesystem::path& path = heart.users.latest()->source.path;
  ui::note(ui::fitted(path.is_absolute() ? fmt::format("{}: save it, and it is checked again", path.filename().string())
                                         : path.string() + ", built in",
                      ui::px(ui::small_text), room));
}

void CheckView::draw_source(Heart& heart) {
  const std::vector<Finding>& findings = version_->findings;
  const Finding* const chosen = finding_ < std::ssize(findings) ? &findings[finding_] : nullptr;
  const SourceFile& source = heart.users.latest()->source;
  const std::string file = !version_->version  ? source.name()
                           : chosen != nullptr ? chosen->file
                                               : version_->version->main_kernel().code.file;
  std::vector<ui::Remark> remarks;
  remarks.reserve(findings.size());
  for (const Finding& finding : findings) {
    const bool here = finding.file == file;
    remarks.push_back({here ? finding.line : 0,
                       (here ? "" : fmt::format("{}:{}: ", finding.file, finding.line)) + finding.message,
                       finding.is_fault()});
  }
  const bool at_fault = chosen != nullptr && (chosen->is_fault() || finding_ > 0);
  const int line = at_fault ? remarks[finding_].line : version_->version->main_kernel().line + 8;
  // A new name makes it scroll to the line.
  const std::string id = fmt::format("{} {} {}", fmt::ptr(version_.get()), finding_, ImGui::GetContentRegionAvail().x);
  const int clicked = ui::code_with_remarks(
      id.c_str(), version_->version ? version_->version->program->text_of(file) : source.text, remarks, line);
  if (clicked < 0) return;
  finding_ = clicked;
  show_guilty_thread(heart);
}

void CheckView::draw_evidence(Heart& heart) {
  const Finding* const finding = finding_ < std::ssize(version_->findings) ? &version_->findings[finding_] : nullptr;
  if (finding == nullptr || !finding->is_fault() || !finding->witness) {
    if (version_->cells_per_second)
      ui::figure(format_count(*version_->cells_per_second), "cell updates a second at n = 1000", ui::share_of_row(1));
    ui::heading("What Rotor assumed");
    for (const std::string& assumption : version_->version->assumptions) ui::text(assumption);
    ui::heading("What it cannot do");
    return ui::text("Scars: it is given no map of them.");
  }
  const Witness& witness = *finding->witness;
  const bool with_button = !heart.services.presenting;
  ui::Rect room{ImGui::GetCursorScreenPos(), ImGui::GetCursorScreenPos() + ImGui::GetContentRegionAvail()};
  const ui::Rect button = with_button ? ui::cut_bottom(room, ImGui::GetFrameHeight()) : ui::Rect{};
  draw_caption(fmt::format("Line {} on random fields, n = {}, blocks of {}", finding->line, witness.n,
                           cardiac::name_of(witness.block)),
               room, ui::palette().text);
  draw_caption(witness.spoiled.empty() ? "The ring is the nearest cell to what it touches"
                                       : fmt::format("{} cells are spoiled", witness.spoiled.size()),
               room, ui::palette().muted);
  draw_witness(largest_square_in(room), witness);
  if (!with_button) return;
  ImGui::SetCursorScreenPos(button.min);
  if (ui::button("Show the guilty thread", "In the warp view (Enter, or click a finding)", {ui::whole_row}))
    show_guilty_thread(heart);
}

void CheckView::draw_pictures(Heart& heart, ui::Rect where, TissueWidget& tissue) {
  difference_.update(heart);
  const bool has_evidence = version_->version && !version_->version->main_kernel().is_empty();
  const float side = std::floor(std::min((where.size().x - ui::px(12)) / 2, 0.36F * where.size().y));
  ui::Rect live = ui::cut_top(where, side + 2.6F * ui::px(ui::body_text));
  ui::Rect wave = ui::cut_left(live, (live.size().x - ui::px(12)) / 2);
  ui::area("captions", {wave.min, live.max}, [&] {
    draw_caption("The live wave", wave, ui::palette().text);
    draw_caption(fmt::format("{}, n = {}", heart.main().setup.kernel, heart.main().scenario().n), wave,
                 ui::palette().muted);
    const LiveDifference::Result* const found = difference_.result();
    const bool too_large = heart.main().scenario().n > LiveDifference::max_grid;
    draw_caption("Its next step against serial", live, ui::palette().text);
    draw_caption(found == nullptr    ? (too_large ? fmt::format("Only up to n = {}", LiveDifference::max_grid) : "")
                 : found->difference ? fmt::format("{} cells, by up to {:.2g}", found->difference.cells.size(),
                                                   found->difference.largest)
                                     : "No cell differs",
                 live, found != nullptr && found->difference ? ui::palette().danger : ui::palette().muted);
    draw_cell_map(largest_square_in(live), found != nullptr ? found->n : heart.main().scenario().n,
                  found != nullptr ? found->block : BlockShape{1, 1},
                  found != nullptr ? std::span(found->difference.cells) : std::span<const Cell>());
  });
  tissue.draw(heart, largest_square_in(wave), false);
  if (has_evidence) ui::card("evidence", where, [&] { draw_evidence(heart); });
}

void CheckView::draw(Heart& heart, ui::Rect where, TissueWidget& tissue) {
  follow_chosen_version(heart);
  if (!version_) {
    const float side = std::min(0.5F * where.size().y, where.size().x);
    tissue.draw(heart, ui::cut_bottom(where, side), false);
    return ui::card("invitation", where, [&] { draw_invitation(heart); });
  }
  if (!heart.services.presenting)
    ui::area("files", ui::cut_bottom(where, ImGui::GetFrameHeight()), [&] { draw_file_buttons(heart); });
  if (!version_->entry.empty())
    ui::area("versions", ui::cut_top(where, ImGui::GetFrameHeight()), [&] { draw_version_row(heart); });
  if (where.size().x > ui::px(900))
    draw_pictures(heart, ui::cut_right(where, std::floor(0.38F * where.size().x)), tissue);
  ui::card("source", where, [&] {
    draw_headline(heart);
    draw_source(heart);
  });
}

}  // namespace rotor::app::heart
