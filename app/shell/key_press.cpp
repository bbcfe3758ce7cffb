#include "app/shell/key_press.hpp"

#include <array>

namespace rotor::app {
namespace {

bool is_letter(char32_t character) { return (character | 0x20) >= 'a' && (character | 0x20) <= 'z'; }
bool is_on_keypad(ImGuiKey key) { return key >= ImGuiKey_Keypad0 && key <= ImGuiKey_KeypadEqual; }

// How shortcuts name a character, or 0.
ImGuiKeyChord chord_of(char32_t character) {
  if (is_letter(character)) return ImGuiKey_A + static_cast<int>((character | 0x20) - 'a');
  if (character >= '0' && character <= '9') return ImGuiKey_0 + static_cast<int>(character - '0');
  constexpr std::array<std::pair<char32_t, ImGuiKeyChord>, 12> signs{{{'+', ImGuiKey_Equal},
                                                                      {'=', ImGuiKey_Equal},
                                                                      {'-', ImGuiKey_Minus},
                                                                      {'[', ImGuiKey_LeftBracket},
                                                                      {']', ImGuiKey_RightBracket},
                                                                      {'/', ImGuiKey_Slash},
                                                                      {'?', ImGuiMod_Shift | ImGuiKey_Slash},
                                                                      {',', ImGuiKey_Comma},
                                                                      {'.', ImGuiKey_Period},
                                                                      {';', ImGuiKey_Semicolon},
                                                                      {'\'', ImGuiKey_Apostrophe},
                                                                      {'\\', ImGuiKey_Backslash}}};
  for (const auto& [sign, chord] : signs) {
    if (sign == character) return chord;
  }
  return 0;
}

// For a key of the keypad that typed nothing, as with Num Lock off.
ImGuiKey twin_on_main_keyboard(ImGuiKey key) {
  constexpr std::array digits{ImGuiKey_Insert,    ImGuiKey_End,   ImGuiKey_DownArrow,  ImGuiKey_PageDown,
                              ImGuiKey_LeftArrow, ImGuiKey_5,     ImGuiKey_RightArrow, ImGuiKey_Home,
                              ImGuiKey_UpArrow,   ImGuiKey_PageUp};
  if (key <= ImGuiKey_Keypad9) return digits.at(key - ImGuiKey_Keypad0);
  if (key == ImGuiKey_KeypadAdd) return ImGuiKey_Equal;
  if (key == ImGuiKey_KeypadSubtract) return ImGuiKey_Minus;
  return key == ImGuiKey_KeypadEnter ? ImGuiKey_Enter : key;
}

}  // namespace

bool KeyPress::needs_character() const {
  return is_on_keypad(position) ? position != ImGuiKey_KeypadEnter : !label.empty() && !is_letter(label.front());
}

std::vector<ImGuiKeyChord> KeyPress::chords() const {
  // A Shift that was needed to type a digit or a sign is no part of the shortcut.
  const ImGuiKeyChord without_shift = modifiers & ~ImGuiMod_Shift;
  const bool typed_a_sign = typed > ' ' && typed <= '~' && !is_letter(typed);
  std::vector<ImGuiKeyChord> chords;
  if (typed_a_sign && chord_of(typed) != 0) chords.push_back(chord_of(typed) | without_shift);
  if (is_on_keypad(position)) {
    if (typed == 0) chords.push_back(twin_on_main_keyboard(position) | modifiers);
    return chords;
  }

  const char32_t ascii_label = label.size() == 1 ? label.front() : 0;
  const bool with_alt_gr = typed_a_sign && modifiers == without_shift && !label.empty() && typed != ascii_label;
  if (with_alt_gr) return chords;
  if (chord_of(ascii_label) != 0) chords.push_back(chord_of(ascii_label) | modifiers);
  const bool in_digit_row = position >= ImGuiKey_0 && position <= ImGuiKey_9;
  if (in_digit_row || ascii_label == 0) chords.push_back(position | modifiers);
  // X11 types no digit while Ctrl is held.
  if (in_digit_row && (modifiers & ImGuiMod_Ctrl) != 0) chords.push_back(position | without_shift);
  return chords;
}

}  // namespace rotor::app
