#pragma once

#include <span>

#include "app/ui/widgets.hpp"
#include "sim/membrane/session/snapshot.hpp"

// Objects and rules with real subscripts and powers. Sizes are real pixels.
namespace rotor::app::psys {

// "16,777,217"
std::string with_commas(std::uint64_t number);
// Exact while that is short enough to read.
std::string as_count(double count);
std::string capitalised(std::string words);
// "+", "−" or "0"
const char* sign_of(membrane::Charge charge);
ImU32 colour_of(membrane::Charge charge);
ImU32 colour_of(membrane::EngineKind kind);

// A rule of the listing has a colour and a number, on its row and on the objects that it takes.
ImU32 colour_of_rule(std::uint32_t schema);
float rule_badge_width(std::uint32_t schema, float size);
void draw_rule_badge(std::uint32_t schema, ImVec2 centre, float size, bool filled = true);

// Terms broken into lines of a given width.
class Paragraph {
 public:
  // Changed objects are highlighted, taken ones carry their rule's badge, and no objects at all read "λ". What does not
  // fit in `room` is counted at the end.
  Paragraph(const membrane::ShownObjects& contents, float size, ImVec2 room);
  Paragraph(std::span<const membrane::Term> rule, float size, float width);

  static float line_height(float size);
  float height() const;
  float widest_line() const;
  float last_line_width() const { return line_widths_.empty() ? 0 : line_widths_.back(); }
  bool whole() const { return left_out_ == 0; }

  // `alignment` runs from 0, at the left, to 1.
  void draw(ImVec2 corner, ImU32 colour, float alignment = 0) const;
  // As the next item of the current window.
  void add(ImU32 colour) const;

 private:
  struct Placed {
    const membrane::Term* term;
    bool highlighted;
    float x;
    float width;
    int line;
    std::uint32_t taken_by;
  };

  float width_of(const membrane::Term& term) const;
  // False if there is no line left for it.
  bool place(const membrane::Term& term, bool highlighted, float gap, int max_lines,
             std::uint32_t taken_by = membrane::none);
  float badge_size() const;
  void draw_term(const membrane::Term& term, ImVec2 at, ImU32 colour) const;

  float size_;
  float width_;
  std::vector<Placed> placed_;
  std::vector<float> line_widths_;
  std::size_t left_out_ = 0;
};

}  // namespace rotor::app::psys
