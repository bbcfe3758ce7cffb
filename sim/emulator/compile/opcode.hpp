#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/emulator/ptx/type.hpp"

namespace rotor::emulator {

// An opcode taken apart at its dots. Whoever translates it takes the modifiers that it knows; any left over refuse it.
class Opcode {
 public:
  explicit Opcode(std::string_view text) : name_(text.substr(0, text.find('.'))) {
    for (text.remove_prefix(name_.size()); !text.empty(); text.remove_prefix(modifiers_.back().size() + 1)) {
      modifiers_.push_back(text.substr(1, text.find('.', 1) - 1));
    }
  }

  std::string_view name() const { return name_; }
  bool exhausted() const { return modifiers_.empty(); }

  bool take(std::string_view modifier) { return std::erase(modifiers_, modifier) != 0; }
  void ignore(std::initializer_list<std::string_view> modifiers) {
    for (const std::string_view modifier : modifiers) take(modifier);
  }
  void ignore_starting(std::string_view prefix) {
    std::erase_if(modifiers_, [&](std::string_view modifier) { return modifier.starts_with(prefix); });
  }
  // The first of these that it has, or nothing.
  std::string_view take_one(std::initializer_list<std::string_view> choices) {
    const auto* found = std::ranges::find_if(choices, [&](std::string_view choice) { return take(choice); });
    return found == choices.end() ? "" : *found;
  }
  std::optional<ptx::Type> take_last_type() {
    const auto type = modifiers_.empty() ? std::nullopt : ptx::type_named(modifiers_.back());
    if (type) modifiers_.pop_back();
    return type;
  }
  // With their dots.
  std::string take_rest() {
    std::string rest;
    for (const std::string_view modifier : modifiers_) rest.append(".").append(modifier);
    modifiers_.clear();
    return rest;
  }

 private:
  std::string_view name_;
  std::vector<std::string_view> modifiers_;
};

}  // namespace rotor::emulator
