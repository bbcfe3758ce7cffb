#include "app/serve/remote_input.hpp"

#include <simdutf.h>

#include <cmath>
#include <map>

#include "app/serve/limits.hpp"
#include "support/json_file.hpp"

namespace rotor::app::serve {
namespace {

// From KeyboardEvent.code, which names positions as ImGui does.
ImGuiKey key_at(const std::string& code) {
  static const std::map<std::string, ImGuiKey> keys = [] {
    std::map<std::string, ImGuiKey> all{{"ArrowLeft", ImGuiKey_LeftArrow},     {"ArrowRight", ImGuiKey_RightArrow},
                                        {"ArrowUp", ImGuiKey_UpArrow},         {"ArrowDown", ImGuiKey_DownArrow},
                                        {"BracketLeft", ImGuiKey_LeftBracket}, {"BracketRight", ImGuiKey_RightBracket},
                                        {"Quote", ImGuiKey_Apostrophe}};
    for (int number = ImGuiKey_NamedKey_BEGIN; number <= ImGuiKey_KeypadEqual; ++number) {
      const auto key = static_cast<ImGuiKey>(number);
      std::string name = ImGui::GetKeyName(key);
      if (name.size() == 1) name.insert(0, key <= ImGuiKey_9 ? "Digit" : "Key");
      if (name.starts_with("Keypad")) name.replace(0, 3, "Num");
      all[name] = key;
    }
    return all;
  }();
  const auto found = keys.find(code);
  return found != keys.end() ? found->second : ImGuiKey_None;
}

ImGuiKeyChord set_modifiers(const JsonNode& event) {
  ImGuiKeyChord held = 0;
  for (const auto& [name, modifier] :
       {std::pair{"ctrl", ImGuiMod_Ctrl}, {"shift", ImGuiMod_Shift}, {"alt", ImGuiMod_Alt}}) {
    const bool down = event.has(name) && event[name].boolean();
    ImGui::GetIO().AddKeyEvent(modifier, down);
    if (down) held |= modifier;
  }
  return held;
}

// 0 for a key with a name, such as "Enter".
char32_t character_of(const std::string& key) {
  char32_t character = 0;
  if (simdutf::utf32_length_from_utf8(key.data(), key.size()) != 1) return 0;
  return simdutf::convert_utf8_to_utf32(key.data(), key.size(), &character) == 1 ? character : 0;
}

void apply_key(const JsonNode& event, Keyboard& keyboard) {
  const std::string text = event["key"].text();
  const char32_t typed = character_of(text);
  const bool is_latin = typed < 128 && std::isalpha(static_cast<int>(typed)) != 0;
  const char letter = is_latin ? static_cast<char>(std::tolower(static_cast<int>(typed))) : '\0';
  // Ctrl+A is where the layout has its A.
  const ImGuiKey key = is_latin ? static_cast<ImGuiKey>(ImGuiKey_A + (letter - 'a')) : key_at(event["code"].text());
  const ImGuiKeyChord modifiers = set_modifiers(event);
  const bool down = event["down"].boolean();
  if (down && (key != ImGuiKey_None || typed != 0)) {
    // A browser tells what a key typed, and not what it would have typed without Shift.
    const std::string label = is_latin ? std::string(1, letter) : typed > ' ' && modifiers == 0 ? text : "";
    keyboard.press({key, modifiers, label, typed, event["repeat"].boolean()});
  }
  if (key != ImGuiKey_None) ImGui::GetIO().AddKeyEvent(key, down);
  if (down && typed != 0 && (modifiers & ImGuiMod_Ctrl) == 0) ImGui::GetIO().AddInputCharacter(typed);
}

void apply_pointer(const JsonNode& event, ImVec2 size) {
  ImGuiIO& io = ImGui::GetIO();
  set_modifiers(event);
  io.AddMouseSourceEvent(event["touch"].boolean() ? ImGuiMouseSource_TouchScreen : ImGuiMouseSource_Mouse);
  const auto share = [&](const char* axis) { return static_cast<float>(std::clamp(event[axis].number(), -1.0, 2.0)); };
  io.AddMousePosEvent(share("x") * size.x, share("y") * size.y);
  const auto buttons = static_cast<unsigned>(event["buttons"].whole(0, 255));
  for (const ImGuiMouseButton button : {ImGuiMouseButton_Left, ImGuiMouseButton_Right, ImGuiMouseButton_Middle})
    io.AddMouseButtonEvent(button, (buttons >> button & 1U) != 0);
  if (event.has("wheel"))
    io.AddMouseWheelEvent(0, static_cast<float>(std::clamp(event["wheel"].number(), -10.0, 10.0)));
}

// Uploads lie side by side under their own names, so that one can refer to another.
std::filesystem::path name_upload(const JsonNode& event, const std::filesystem::path& folder) {
  const std::string name = std::filesystem::path(event["name"].text(255)).filename();
  if (name.find_first_not_of('.') == std::string::npos || name.find('\0') != std::string::npos)
    event["name"].fail("is not a file's name");
  const std::filesystem::path named = folder / "files" / name;
  create_directories(named.parent_path());
  rename(folder / std::to_string(event["upload"].unsigned_whole()), named);
  return named;
}

}  // namespace

WindowSize size_for_page(double width, double height) {
  constexpr double most_pixels = 1920 * 1200, least_width = 1280, least_height = 720;
  const double shape = std::clamp(width / height, 1.0, 3.0);
  const double rows = std::clamp(std::min(height, width / shape), std::max(least_height, least_width / shape),
                                 std::sqrt(most_pixels / shape));
  return {static_cast<int>(std::lround(rows * shape)), static_cast<int>(std::lround(rows))};
}

void release_input() {
  ImGuiIO& io = ImGui::GetIO();
  for (const ImGuiMouseButton button : {ImGuiMouseButton_Left, ImGuiMouseButton_Right, ImGuiMouseButton_Middle})
    io.AddMouseButtonEvent(button, false);
  io.AddMousePosEvent(-FLT_MAX, -FLT_MAX);
  for (const ImGuiKey modifier : {ImGuiMod_Ctrl, ImGuiMod_Shift, ImGuiMod_Alt}) io.AddKeyEvent(modifier, false);
  for (int key = ImGuiKey_NamedKey_BEGIN; key <= ImGuiKey_KeypadEqual; ++key)
    io.AddKeyEvent(static_cast<ImGuiKey>(key), false);
}

void apply_input(std::string_view message, Window& window, const std::filesystem::path& upload_folder) {
  const nlohmann::json json = parse_json(message, {.nesting = 2});
  const JsonNode event(json, "the browser's message");
  const std::string type = event["type"].text();
  if (type == "pointer") return apply_pointer(event, window.size());
  if (type == "key") return apply_key(event, window.keyboard());
  if (type == "text") return ImGui::GetIO().AddInputCharactersUTF8(event["text"].text(max_input_bytes).c_str());
  if (type == "release") return release_input();
  if (type == "open") return window.drop(name_upload(event, upload_folder));
  if (type != "size") event["type"].fail("is not known");
  if (window.headless()) window.resize(size_for_page(event["width"].number(1, 1e6), event["height"].number(1, 1e6)));
}

}  // namespace rotor::app::serve
