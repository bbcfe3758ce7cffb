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

Paragraph::Paragraph(const membrane::ShownObjects& contents, float size, ImVec2 room)
    : size_(size), width_(room.x), left_out_(contents.objects.size() + contents.left_out) {
  const int max_lines = static_cast<int>(std::min(room.y / (size * line_spacing), 1e6F));
  if (contents.objects.empty()) place(nothing, false, 0, max_lines);
  for (const auto& [term, changed] : contents.objects) {
    if (!place(term, changed, object_gap * size, max_lines)) break;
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

bool Paragraph::place(const Term& term, bool highlighted, float gap, int max_lines) {
  const float width = width_of(term);
  if (width > width_ && max_lines < 1000) return false;
  if (line_widths_.empty() || line_widths_.back() + gap + width > width_) {
    if (std::ssize(line_widths_) >= max_lines) return false;
    line_widths_.push_back(-gap);
  }
  placed_.push_back({&term, highlighted, line_widths_.back() + gap, width, static_cast<int>(line_widths_.size()) - 1});
  line_widths_.back() += gap + width;
  return true;
}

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
    if (placed.highlighted) {
      ImGui::GetWindowDrawList()->AddRectFilled(at - margin, end + margin, ui::with_alpha(colours.accent, 0.14F),
                                                0.2F * size_);
    }
    draw_term(*placed.term, at, placed.highlighted ? colours.accent : placed.term == &nothing ? colours.muted : colour);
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
