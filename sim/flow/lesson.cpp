#include "sim/flow/lesson.hpp"

#include <algorithm>

#include "rotor_build.hpp"
#include "sim/cardiac/tissue/backend.hpp"
#include "sim/flow/cuda/kernels.hpp"
#include "sim/flow/listing.hpp"
#include "sim/flow/mirrored.hpp"
#include "support/error.hpp"

namespace rotor::flow {
namespace {

// Enough that a copy takes longer than deciding on it.
constexpr std::size_t length = std::size_t{1} << 19;
constexpr int arrays = 3;

using Placement = std::array<int, 4>;

struct Array : Data {
  const Mirrored<double>* room;

  double* in(int memory) const { return room->in(memory) + id * length; }
};

// to = factor * from
Work scale(Array to, double factor, Array from) {
  return [=](const TaskContext& context) {
    double* const result = to.in(context.memory);
    const double* const values = from.in(context.memory);
    if (context.stream == nullptr) {
      std::transform(values, values + length, result, [&](double value) { return factor * value; });
    } else if constexpr (ROTOR_HAS_CUDA) {
      scale_on_gpu(result, factor, values, length, context.stream);
    }
  };
}

#include "sim/flow/programs/lesson.inl"

// One run of the lesson, from A = 1 and B = C = 0.
class LessonRun {
 public:
  explicit LessonRun(Runtime& runtime) : runtime_(runtime), buffers_(runtime, arrays * length), shared_(runtime) {
    std::fill_n(buffers_.in(host_memory), length, 1.0);
  }

  Trace record(Placement on, std::function<void(Step&)> observer) {
    runtime_.start_recording(std::move(observer));
    const Array a = share("A", 0), b = share("B", 1), c = share("C", 2);
    lesson(runtime_, on, a, b, c);
    check(a, 0.01 * 10);
    check(b, 3 * 2 * 10);
    check(c, 2 * 10);
    return runtime_.stop_recording();
  }

  // Behind the runtime's back, so stale copies show too.
  std::vector<double> first_elements(int array) const {
    std::vector<double> values(runtime_.machine().memories.size());
    const cardiac::Backend& reader =
        runtime_.machine().cards.back().multiprocessors > 0 ? cardiac::gpu_backend() : cardiac::host_backend();
    for (int memory = 0; memory < std::ssize(values); ++memory) {
      reader.copy(&values[memory], buffers_.in(memory) + array * length, sizeof(double));
    }
    return values;
  }

 private:
  Array share(const char* name, int index) {
    return {buffers_.share(runtime_, name, index * length, length), &buffers_};
  }

  static void check(Array array, double expected) {
    if (std::count(array.in(host_memory), array.in(host_memory) + length, expected) != length) {
      throw std::runtime_error("the lesson's arrays did not end as the sequential program leaves them");
    }
  }

  Runtime& runtime_;
  Mirrored<double> buffers_;
  ScopedTasks shared_;
};

}  // namespace

std::string name_of(const LessonSettings& settings) {
  std::string letters;
  for (const bool gpu : settings.on_gpu) letters += gpu ? 'g' : 'h';
  return letters;
}

LessonSettings parse_placement(std::string_view letters) {
  LessonSettings settings;
  if (letters.size() != settings.on_gpu.size() || letters.find_first_not_of("ghGH") != std::string_view::npos) {
    refuse("a placement is four letters, g for the GPU or h for the host, such as gghg, not '{}'", letters);
  }
  std::ranges::transform(letters, settings.on_gpu.begin(), [](char letter) { return letter == 'g' || letter == 'G'; });
  return settings;
}

// Reading the arrays after every step would spoil the timeline, so the lesson runs twice: for its values, then for its
// times.
Trace run_lesson(Runtime& runtime, const LessonSettings& settings) {
  Placement on{};
  std::ranges::transform(settings.on_gpu, on.begin(), [](bool gpu) { return gpu ? host_place + 1 : host_place; });

  std::array<std::vector<double>, arrays> first_values;
  Trace watched;
  {
    LessonRun run(runtime);
    for (int array = 0; array < arrays; ++array) first_values[array] = run.first_elements(array);
    watched = run.record(on, [&](Step& step) {
      for (DataState& state : step.states) state.values = run.first_elements(state.data);
    });
  }
  Trace trace = LessonRun(runtime).record(on, nullptr);
  for (int array = 0; array < arrays; ++array) trace.data[array].first_values = first_values[array];
  for (std::size_t step = 0; step < trace.steps.size(); ++step) trace.steps[step].states = watched.steps[step].states;
  label(trace, "lesson", "The coherence lesson");
  return trace;
}

}  // namespace rotor::flow
