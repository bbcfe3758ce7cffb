#include <cmath>

#include "sim/flow/analysis.hpp"
#include "sim/flow/listing.hpp"
#include "sim/flow/mirrored.hpp"
#include "sim/flow/program.hpp"
#include "tests/sim/flow/fixtures.hpp"
#include "tests/sim/flow/host_runtime.hpp"

namespace rotor::flow {
namespace {
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> copies_of(const Trace& trace) {
  std::vector<std::string> copies;
  copies.reserve(trace.steps.size());
  for (const Step& step : trace.steps) copies.push_back(describe_copies(trace, step));
  return copies;
}

void expect_the_lesson(const Trace& trace) {
  EXPECT_THAT(copies_of(trace),
              ElementsAre("A to GPU", "none", "B to Host", "none", "C to GPU", "A to Host, B to Host"));
  const DataState a_at_first_wait = states_after(trace, 4)[0];
  EXPECT_THAT(a_at_first_wait.valid, ElementsAre(first_gpu_memory));
  EXPECT_THAT(a_at_first_wait.values, ElementsAre(1, 0.1));
  EXPECT_THAT(states_after(trace, 6)[1].values, ElementsAre(60, 60));
  EXPECT_THAT(trace.steps[1].after, ElementsAre(0));
  EXPECT_THAT(trace.steps[2].after, ElementsAre(0));
  EXPECT_THAT(trace.steps[4].after, ElementsAre(1, 2));
}

// A task starts after those it waits for, and after its copies.
void expect_times_in_order(const Trace& trace) {
  constexpr double resolution = 2e-6;
  for (const Step& step : trace.steps) {
    if (step.is_wait()) continue;
    for (const int earlier : step.after) EXPECT_LE(trace.steps[earlier].end, step.start + resolution) << step.name;
    for (const Copy& copy : step.copies) EXPECT_LE(copy.end, step.start + resolution) << step.name;
  }
}

std::vector<LessonSettings> all_placements() {
  std::vector<LessonSettings> all;
  for (const Program& program : recorded_programs()) {
    if (const auto* lesson = std::get_if<LessonSettings>(&program)) all.push_back(*lesson);
  }
  EXPECT_EQ(all.size(), 16);
  return all;
}

TEST(Lesson, CudastfMakesTheCopiesOfTheLecture) {
  SKIP_WITHOUT_RUNTIME();
  const Trace trace = run(LessonSettings{});
  expect_the_lesson(trace);
  expect_times_in_order(trace);
}

TEST(Lesson, TheRecordingHasTheCopiesOfTheLecture) { expect_the_lesson(recording("lesson-gghg")); }

TEST(Lesson, CudastfCopiesWhatTheMarksCallForWhereverTheTasksRun) {
  SKIP_WITHOUT_RUNTIME();
  for (const LessonSettings& placement : all_placements()) {
    HostRuntime reference(1);
    EXPECT_EQ(copies_of(run(placement)), copies_of(run_lesson(reference, placement))) << name_of(placement);
  }
}

TEST(Lesson, EveryPlacementIsRecordedWithTheCopiesThatItsMarksCallFor) {
  for (const LessonSettings& placement : all_placements()) {
    HostRuntime reference(1);
    EXPECT_EQ(copies_of(recording(recording_of(placement).value())), copies_of(run_lesson(reference, placement)))
        << name_of(placement);
  }
}

TEST(Lesson, APlacementIsFourLetters) {
  EXPECT_EQ(name_of(parse_placement("HgGh")), "hggh");
  for (const char* bad : {"", "ggg", "ggggg", "ggcg"})
    EXPECT_THAT(test::refusal([&] { parse_placement(bad); }), HasSubstr("four letters"));
}

TEST(Recordings, AreOfTodaysProgramsAndInOrder) {
  EXPECT_EQ(recording_names().size(), recorded_programs().size());
  for (const Program& program : recorded_programs()) {
    const std::string name = recording_of(program).value();
    SCOPED_TRACE(name);
    const Trace trace = recording(name);
    EXPECT_TRUE(name.starts_with(trace.program));
    EXPECT_EQ(trace.source, listing_of(trace.program));
    EXPECT_THAT(trace.card, HasSubstr("NVIDIA"));
    expect_times_in_order(trace);
  }
}

// The textbook's loops.
class HostAlgebra : public Algebra {
 public:
  void potrf(const TaskContext& /*context*/, int size, double* a) override {
    for (int j = 0; j < size; ++j) {
      for (int i = j; i < size; ++i) {
        const double rest = a[i + j * size] - dot(a + i, a + j, size, j);
        a[i + j * size] = i == j ? std::sqrt(rest) : rest / a[j + j * size];
      }
    }
  }
  void trsm(const TaskContext& /*context*/, int size, const double* l, double* b) override {
    for (int j = 0; j < size; ++j) {
      for (int i = 0; i < size; ++i) b[i + j * size] = (b[i + j * size] - dot(b + i, l + j, size, j)) / l[j + j * size];
    }
  }
  void syrk(const TaskContext& context, int size, const double* a, double* c) override {
    HostAlgebra::gemm(context, size, a, a, c);
  }
  void gemm(const TaskContext& /*context*/, int size, const double* a, const double* b, double* c) override {
    for (int j = 0; j < size; ++j) {
      for (int i = 0; i < size; ++i) c[i + j * size] -= dot(a + i, b + j, size, size);
    }
  }

 private:
  static double dot(const double* one_row, const double* other_row, std::ptrdiff_t size, int length) {
    double sum = 0;
    for (int k = 0; k < length; ++k) sum += one_row[k * size] * other_row[k * size];
    return sum;
  }
};

TEST(Cholesky, TheLoopNestAndItsMarksFactorTheMatrix) {
  for (const int tiles : {1, 2, 5}) {
    HostRuntime runtime(3);
    HostAlgebra algebra;
    const Trace trace = run_cholesky(runtime, algebra, {.tiles = tiles, .size = 7});
    EXPECT_LT(trace.figures.at("residual"), 1e-15);
    EXPECT_EQ(trace.steps.size(), tiles * (tiles + 1) * (tiles + 2) / 6 + 1);
  }
}

TEST(Cholesky, TheResidualCatchesAKernelThatDoesNothing) {
  struct Lazy final : HostAlgebra {
    void gemm(const TaskContext&, int, const double*, const double*, double*) override {}
  } algebra;
  HostRuntime runtime(1);
  EXPECT_THAT([&] { run_cholesky(runtime, algebra, {.tiles = 3, .size = 7}); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("residual")));
}

TEST(Cholesky, RunsOnTheLibraries) {
  SKIP_GPU_TEST_IF(algebra_unavailable_reason(), "cuSOLVER on a GPU");
  for (const int places : {1, 4}) {
    const Trace trace = run(CholeskySettings{.tiles = 4, .size = 300, .places = places});
    EXPECT_LT(trace.figures.at("residual"), 1e-14);
    EXPECT_EQ(std::ranges::max(levels_of(trace)), 3 * 3 + 1);  // potrf, trsm and syrk thrice, a potrf, then the wait
    expect_times_in_order(trace);
  }
}

TEST(Cholesky, RefusesAMatrixThatIsTooLarge) {
  EXPECT_THAT(test::refusal([] { run(CholeskySettings{.tiles = 17}); }), HasSubstr("from 1 to 16 tiles"));
  EXPECT_THAT(test::refusal([] { run(CholeskySettings{.size = 0}); }), HasSubstr("from 1 to 8192"));
}

TEST(Runtime, ATaskThatThrowsLeavesNothingBehindThatStopsTheNextRun) {
  SKIP_WITHOUT_RUNTIME();
  for (const int place : {host_place, host_place + 1}) {
    const std::unique_ptr<Runtime> runtime = make_runtime({.places = 2});
    const Mirrored<double> room(*runtime, 8);
    const ScopedTasks shared(*runtime);
    const auto program = [&] {
      runtime->task("bad", place, {inout(room.share(*runtime, "x", 0, 8))},
                    [](const TaskContext&) { throw std::runtime_error("on purpose"); });
      runtime->taskwait();
    };
    EXPECT_THAT(program, testing::ThrowsMessage<std::runtime_error>("on purpose"));
  }
  EXPECT_THROW(make_runtime({})->allocate(first_gpu_memory, std::size_t{1} << 50), std::runtime_error);
  expect_the_lesson(run(LessonSettings{}));
}

}  // namespace
}  // namespace rotor::flow
