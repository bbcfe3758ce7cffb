#pragma once

#include <array>
#include <string_view>

#include "sim/flow/runtime.hpp"

// Four small tasks on three arrays, to show which copies a runtime makes and which it spares.
namespace rotor::flow {

struct LessonSettings {
  std::array<bool, 4> on_gpu{true, true, false, true};

  bool operator==(const LessonSettings&) const = default;
};

// A letter a task, g for the GPU and h for the host: "gghg".
std::string name_of(const LessonSettings& settings);
LessonSettings parse_placement(std::string_view letters);

// Throws if the arrays do not end as the sequential program would leave them.
Trace run_lesson(Runtime& runtime, const LessonSettings& settings);

}  // namespace rotor::flow
