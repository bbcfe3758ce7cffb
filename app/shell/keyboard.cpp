#include "app/shell/keyboard.hpp"

#include <imgui_internal.h>

namespace rotor::app {
namespace {
constexpr double character_delay_seconds = 0.05;  // an input method sends it a little after the key
}  // namespace

void Keyboard::press(KeyPress press) {
  // Repeats must not pile up behind a slow frame.
  if (press.repeated && !queue_.empty() && queue_.back().press.repeated) queue_.pop_back();
  queue_.push_back({std::move(press), GImGui->InputEventsNextEventId});
}

void Keyboard::type(char32_t character) {
  if (!queue_.empty() && queue_.back().press.typed == 0) queue_.back().press.typed = character;
}

std::vector<KeyPress> Keyboard::take() {
  const ImVector<ImGuiInputEvent>& later = GImGui->InputEventsQueue;
  std::vector<KeyPress> presses;
  for (; !queue_.empty(); queue_.pop_front()) {
    const auto& [press, imgui_event, age] = queue_.front();
    const bool incomplete = queue_.size() == 1 && press.typed == 0 && press.needs_character();
    if (incomplete && age.seconds() < character_delay_seconds) break;
    if (!later.empty() && later.front().EventId <= imgui_event) break;
    presses.push_back(press);
  }
  return presses;
}

}  // namespace rotor::app
