#pragma once

#include <span>
#include <string>
#include <string_view>

#include <optional>
#include "app/ui/layout.hpp"
#include "app/ui/lettering.hpp"

// The parts that every panel is built from. None treats its text as a format string. As in ImGui, what follows "##" in
// a label is not shown.
namespace rotor::app::ui {

// Wraps at the right edge. A colour of 0 is the usual one.
void text(std::string_view words, ImU32 colour = 0);
// Small and muted, unless a colour is given.
void note(std::string_view words, ImU32 colour = 0);
void title(std::string_view words);
// Starts a group of controls, with an optional value at the right.
void heading(std::string_view words, std::string_view value = {}, ImU32 value_colour = 0);
// A large figure above what it measures.
void figure(std::string_view value, std::string_view meaning, float width);
// For the item just drawn, even a disabled one.
void tooltip(std::string_view words);

// The width of one of `count` items that share a row.
float share_of_row(int count);
inline constexpr float whole_row = -1;
float resolve_width(float width);
// Of a label in the present font.
float width_of(std::string_view words);

struct ButtonStyle {
  float width = 0;  // 0 fits the label
  bool selected = false;
  std::string disabled_because;  // greys it out, and becomes its tooltip
};
bool button(const std::string& label, std::string_view tip, const ButtonStyle& style = {});

struct Choice {
  std::string label;
  std::string tip;
  std::string disabled_because;
};
// Buttons of which one is chosen, `columns` to a row (0: all). Returns whether one was clicked.
bool choose(std::span<const Choice> choices, int& chosen, int columns = 0);
template <class Enum>
bool choose_one(std::initializer_list<Choice> choices, Enum& chosen, int columns = 0) {
  int index = static_cast<int>(chosen);
  const bool clicked = choose(choices, index, columns);
  chosen = static_cast<Enum>(index);
  return clicked;
}

bool checkbox(const std::string& label, bool& value, std::string_view tip);

struct SliderTyping {
  double unit = 1;  // what is shown and typed for a value of 1
  bool may_leave_range = false;
};
struct SliderChange {
  bool changed;
  bool typed;  // and so is not to be rounded

  explicit operator bool() const { return changed; }
};
// A full-width bar with its label at the left and `shown` at the right. A right, double or Ctrl click makes it a field.
SliderChange slider(const std::string& label, double& value, double low, double high, std::string_view shown,
                    std::string_view tip, bool logarithmic = false, float width = whole_row,
                    const SliderTyping& typing = {});

// Return true when the user has finished typing.
bool number_field(const std::string& name, int& value, std::string_view tip, float width = whole_row,
                  std::string_view instead_of_zero = {});
// Emptying it takes the value away.
bool number_field(const std::string& name, std::optional<double>& value, std::string_view tip, float width,
                  std::string_view instead_of_none);
bool text_field(const std::string& name, std::string& value, std::string_view tip, float width = whole_row);

void progress_bar(double fraction, std::string_view words, float width = whole_row);

}  // namespace rotor::app::ui
