#include "app/panels/membrane/typesetting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <climits>
#include <cmath>

#include "support/units.hpp"

namespace rotor::app::psys {
namespace {

using membrane::Term;

constexpr float script_scale = 0.7F, line_spacing = 1.36F, object_gap = 0.36F;

const Term nothing{"λ"};

std::string more(std::size_t count) { return fmt::format("+{}", count); }

}  // namespace

std::string with_commas(std::uint64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string as_count(double count) {
  if (count < 1e9) return with_commas(static_cast<std::uint64_t>(count));
  return count < 1e15 ? format_count(count) : fmt::format("{:.2e}", count);
}

std::string capitalised(std::string words) {
  if (!words.empty()) words[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(words[0])));
  return words;
}

const char* sign_of(membrane::Charge charge) { return charge == membrane::Charge::Negative ? "−" : to_text(charge); }

ImU32 colour_of(membrane::Charge charge) {
  const ui::Palette& colours = ui::palette();
  return charge == membrane::Charge::Neutral ? colours.muted
                                             : colours.series[charge == membrane::Charge::Positive ? 3 : 1];
}

ImU32 colour_of(membrane::EngineKind kind) {
  return ui::palette().series[kind == membrane::EngineKind::Generic ? 1 : 0];
}

ImU32 colour_of_rule(std::uint32_t schema) { return ui::palette().series[(schema + 1) % 5]; }

float rule_badge_width(std::uint32_t schema, float size) {
  return std::max(ui::text_width(std::to_string(schema + 1), size, ui::Face::bold) + 0.45F * size, 1.25F * size);
}

void draw_rule_badge(std::uint32_t schema, ImVec2 centre, float size, bool filled) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 half = ImVec2(rule_badge_width(schema, size), 1.25F * size) / 2;
  if (filled) list.AddRectFilled(centre - half, centre + half, colour_of_rule(schema), half.y);
  ui::draw_label(list, std::to_string(schema + 1), centre, {0.5F, 0.5F}, size,
                 filled ? ui::palette().card : ui::palette().muted, 0, filled ? ui::Face::bold : ui::Face::regular);
}

Paragraph::Paragraph(const membrane::ShownObjects& contents, float size, ImVec2 room)
    : size_(size), width_(room.x), left_out_(contents.objects.size() + contents.left_out) {
  const int max_lines = static_cast<int>(std::min(room.y / (size * line_spacing), 1e6F));
  if (contents.objects.empty()) place(nothing, false, 0, max_lines);
  for (const auto& [term, changed, taken_by] : contents.objects) {
    if (!place(term, changed, object_gap * size, max_lines, taken_by)) break;
    --left_out_;
  }
  // Make room on the last line for the count of the rest.
  while (left_out_ > 0 && !placed_.empty() && placed_.back().line + 1 == std::ssize(line_widths_) &&
         line_widths_.back() + size * object_gap + ui::text_width(more(left_out_), size * script_scale) > width_) {
    line_widths_.back() = std::max(placed_.back().x - size * object_gap, 0.0F);
    placed_.pop_back();
    ++left_out_;
  }
  if (left_out_ == 0 || max_lines < 1) return;
  if (line_widths_.empty()) line_widths_.push_back(0);
  line_widths_.back() += size * object_gap + ui::text_width(more(left_out_), size * script_scale);
}

Paragraph::Paragraph(std::span<const Term> rule, float size, float width) : size_(size), width_(width) {
  for (std::size_t i = 0; i < rule.size(); ++i) {
    const bool hugs = i > 0 && ((rule[i - 1].base == "[") != (rule[i].base == "]") || rule[i].base.starts_with(','));
    place(rule[i], false, (hugs ? 0.08F : 0.28F) * size, INT_MAX);
  }
}

float Paragraph::width_of(const Term& term) const {
  const float script = size_ * script_scale;
  return ui::text_width(term.base, size_) +
         std::max(ui::text_width(term.subscript, script), ui::text_width(term.superscript, script));
}

bool Paragraph::place(const Term& term, bool highlighted, float gap, int max_lines, std::uint32_t taken_by) {
  const float width =
      width_of(term) + (taken_by == membrane::none ? 0 : rule_badge_width(taken_by, badge_size()) + 0.1F * size_);
  if (width > width_ && max_lines < 1000) return false;
  if (line_widths_.empty() || line_widths_.back() + gap + width > width_) {
    if (std::ssize(line_widths_) >= max_lines) return false;
    line_widths_.push_back(-gap);
  }
  placed_.push_back(
      {&term, highlighted, line_widths_.back() + gap, width, static_cast<int>(line_widths_.size()) - 1, taken_by});
  line_widths_.back() += gap + width;
  return true;
}

float Paragraph::badge_size() const { return std::max(0.42F * size_, ui::px(15)); }
float Paragraph::line_height(float size) { return size * line_spacing; }
float Paragraph::widest_line() const { return line_widths_.empty() ? 0 : std::ranges::max(line_widths_); }
float Paragraph::height() const { return static_cast<float>(line_widths_.size()) * size_ * line_spacing; }

void Paragraph::draw_term(const Term& term, ImVec2 at, ImU32 colour) const {
  const auto write = [&](std::string_view words, ImVec2 offset, float size) {
    ui::draw_label(*ImGui::GetWindowDrawList(), words, at + offset, {0, 0}, size, colour, 0, ui::Face::regular);
  };
  const float after = ui::text_width(term.base, size_);
  write(term.base, {0, 0.14F * size_}, size_);
  write(term.subscript, {after, 0.6F * size_}, size_ * script_scale);
  write(term.superscript, {after, 0.02F * size_}, size_ * script_scale);
}

void Paragraph::draw(ImVec2 corner, ImU32 colour, float alignment) const {
  const ui::Palette& colours = ui::palette();
  const auto start_of = [&](std::size_t line) {
    return corner + ImVec2((width_ - line_widths_[line]) * alignment, static_cast<float>(line) * size_ * line_spacing);
  };
  for (const Placed& placed : placed_) {
    const ImVec2 at = start_of(placed.line) + ImVec2(placed.x, 0), margin{0.12F * size_, -0.04F * size_};
    const ImVec2 end = at + ImVec2(placed.width, size_ * line_spacing);
    if (!ImGui::IsRectVisible(at, end)) continue;
    const bool taken = placed.taken_by != membrane::none;
    const ImU32 tint = taken ? colour_of_rule(placed.taken_by) : placed.highlighted ? colours.accent : 0;
    if (tint != 0)
      ImGui::GetWindowDrawList()->AddRectFilled(at - margin, end + margin, ui::with_alpha(tint, 0.14F), 0.2F * size_);
    draw_term(*placed.term, at, tint != 0 ? tint : placed.term == &nothing ? colours.muted : colour);
    if (!taken) continue;
    const float half_badge = rule_badge_width(placed.taken_by, badge_size()) / 2;
    draw_rule_badge(placed.taken_by, {end.x - half_badge, (at.y + end.y) / 2}, badge_size());
  }
  if (left_out_ == 0 || line_widths_.empty()) return;
  const ImVec2 end = start_of(line_widths_.size() - 1) + ImVec2(line_widths_.back(), 0.7F * size_);
  ui::draw_label(*ImGui::GetWindowDrawList(), more(left_out_), end, {1, 0.5F}, size_ * script_scale, colours.muted, 0,
                 ui::Face::regular);
}

void Paragraph::add(ImU32 colour) const {
  draw(ImGui::GetCursorScreenPos(), colour);
  ImGui::Dummy({width_, height()});
}

}  // namespace rotor::app::psys
