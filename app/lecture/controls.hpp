#pragma once

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "support/error.hpp"

// What a panel lets the cues of a lecture set. docs/lecture-files.md lists the keys.
namespace rotor::app::lecture {

using Numbers = std::vector<double>;
using Texts = std::vector<std::string>;
using Table = std::map<std::string, double>;
using Value = std::variant<bool, double, std::string, Numbers, Texts, Table>;

// In the order in which a cue applies them. The first, the second and the fourth build on the cues before.
enum class Role {
  start,   // begins a run
  setup,   // changes it
  view,    // chooses what is shown
  event,   // happens at the cue's time
  detail,  // chooses within what is shown
};

struct Key {
  std::string name;
  Role role;
  Value type;
  std::function<void(const Value&)> apply;
  std::function<std::optional<Value>()> current;  // for a new cue; nothing leaves the key out
  std::function<void(const Value&)> check;        // throws InputError, and may not touch the panel
  std::optional<Value> usual;                     // applied where a cue leaves it out
};

template <class Type>
struct KeyOf {
  const char* name;
  Role role;
  std::function<void(const Type&)> apply;
  std::function<std::optional<Type>()> current = [] { return std::nullopt; };
  std::function<void(const Type&)> check = [](const Type&) {};
  std::optional<Type> usual;

  operator Key() const {
    const auto typed = [](const auto& function) {
      return [function](const Value& value) { function(std::get<Type>(value)); };
    };
    return {name, role, Type{}, typed(apply), current, typed(check), usual};
  }
};

// A run's place is a time, a step or a generation, and infinity is its end.
struct Playback {
  std::function<double()> position;
  std::function<bool()> playing;
  std::function<void(double)> go_to;  // at once, and pauses
  std::function<void()> play;
  std::function<void(double)> play_until;  // for a run that can stop more exactly than it can be watched
  std::function<void()> hold_at_start;     // for a run that plays as soon as it is started
};

// A run that no key can name.
struct SavedRun {
  std::string file_name;
  std::function<std::string()> bytes;  // for the export thread
  bool holds_position = false;
};

struct Controls {
  std::vector<Key> keys;
  Playback playback;
  // Whether all that was applied has taken effect.
  std::function<bool()> settled = [] { return true; };
  // Changes when the lecturer starts something else by hand.
  std::function<std::string()> run_title = [] { return ""; };
  std::function<std::optional<SavedRun>()> save_run = [] { return std::nullopt; };
};

// A panel, as a lecture uses it.
struct CuedPanel {
  std::string name;
  std::vector<std::string> extensions;
  Controls controls;
  std::function<void()> bring_to_front;
  std::function<void(const std::filesystem::path&)> open;
};

inline auto one_of(Texts names) {
  return [names = std::move(names)](const std::string& name) {
    if (std::ranges::count(names, name) == 0) refuse("choose from {}", fmt::join(names, ", "));
  };
}

inline auto between(double low, double high) {
  return [=](double value) {
    if (value < low || value > high) refuse("it goes from {} to {}", low, high);
  };
}

inline auto whole_between(double low, double high) {
  return [=](double value) {
    if (value < low || value > high || value != std::floor(value))
      refuse("it is a whole number from {} to {}", low, high);
  };
}

// For text that is replaced: what is there, and what comes in its place.
inline void check_replacement(const Texts& texts) {
  if (texts.size() != 2 || texts[0].empty()) refuse(R"(write it as ["old text", "new text"])");
}

inline std::string with_replacement(std::string text, const Texts& texts) {
  const std::size_t at = text.find(texts[0]);
  if (at == std::string::npos) refuse("the cue cannot replace '{}', which is not in the model's text", texts[0]);
  return text.replace(at, texts[0].size(), texts[1]);
}

// Off unless a cue says so.
inline Key flag_key(const char* name, bool& flag, Role role = Role::view) {
  return KeyOf<bool>{name, role, [&flag](bool on) { flag = on; }, [&flag] { return flag; }, [](bool) {}, false};
}

// A key that does something when it is true.
inline Key action_key(const char* name, Role role, std::function<void()> action) {
  return KeyOf<bool>{name, role, [action = std::move(action)](bool wanted) {
                       if (wanted) action();
                     }};
}

inline int index_of(const Texts& names, const std::string& name) {
  return static_cast<int>(std::ranges::find(names, name) - names.begin());
}

// The names are in the enumeration's order, and the first is the usual one.
template <class Enum>
Key choice_key(const char* name, Enum& chosen, const Texts& names) {
  return KeyOf<std::string>{
      name,
      Role::view,
      [&chosen, names](const std::string& text) { chosen = static_cast<Enum>(index_of(names, text)); },
      [&chosen, names] { return names.at(static_cast<std::size_t>(chosen)); },
      one_of(names),
      names.front()};
}

}  // namespace rotor::app::lecture
