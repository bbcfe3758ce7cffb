#pragma once

#include <optional>
#include <variant>

#include "sim/flow/cholesky.hpp"
#include "sim/flow/heart/heart_run.hpp"
#include "sim/flow/lesson.hpp"

namespace rotor::flow {

// One of the three programs, and how to run it.
using Program = std::variant<LessonSettings, HeartSettings, CholeskySettings>;

// Null for the lesson, which needs two memories.
Threads* threads_of(Program& program);
bool is_on_threads(Program program);
// The same program with sizes that suit a CPU, on so many threads; or for 0, with those that suit a GPU.
Program moved_to_threads(Program program, int count);
// Enough to show, and no more than this computer has.
int usual_threads();

// Why it cannot run on this computer, or nothing.
std::string unavailable_reason(const Program& program);
// Throws InputError for bad settings, and if it cannot run here.
Trace run(const Program& program);

// Real runs that come with Rotor, for computers that cannot make their own: "lesson-gghg", "heart-4" ...
std::vector<std::string> recording_names();
Trace recording(std::string_view name);
// The programs that they are of.
std::vector<Program> recorded_programs();
// The name of the one with these very settings.
std::optional<std::string> recording_of(const Program& program);

}  // namespace rotor::flow
