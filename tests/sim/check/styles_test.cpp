// Right kernels, written in many ways. None may be failed.
#include "sim/check/gpu/gpu_timer.hpp"
#include "support/files.hpp"
#include "tests/sim/check/fixtures.hpp"

namespace rotor::check {
namespace {
using testing::ElementsAre;
using testing::HasSubstr;

FileResults checked_file(const std::string& name) {
  return check_source(read_source("tests/data/check/" + name), {}, 2);
}

const FileResults& styles() {
  static const FileResults file = checked_file("styles.cu");
  return file;
}

const Result& style(const std::string& name) {
  const auto found =
      std::ranges::find(styles().results, name, [](const Result& result) { return result.entry.back(); });
  if (found == styles().results.end()) throw std::runtime_error("no version ends with " + name);
  return *found;
}

TEST(Styles, AreAllRight) {
  SKIP_WITHOUT_NVCC();
  EXPECT_EQ(styles().results.size(), 19);
  for (const Result& result : styles().results)
    EXPECT_EQ(result.verdict(), Verdict::right) << result.entry.back() << '\n'
                                                << messages_of(result) << assumptions_of(result);
}

TEST(Styles, AllAgreeWithSerialOnTheGpu) {
  SKIP_WITHOUT_GPU();
  SKIP_WITHOUT_NVCC();
  test::use_rotor_as_worker();
  FileResults file = styles();
  GpuTimer().time(file, 333);
  for (const Result& result : file.results)
    EXPECT_GT(result.cells_per_second, 0) << result.entry.back() << '\n' << messages_of(result);
}

TEST(Styles, HarmlessHabitsAreNotes) {
  SKIP_WITHOUT_NVCC();
  EXPECT_THAT(messages_of(style("every_block_mirrors")), HasSubstr("write the same value"));
  EXPECT_THAT(messages_of(style("tile_of_twenty")), HasSubstr("never reach this __syncthreads()"));
  EXPECT_THAT(messages_of(style("clamped")), HasSubstr("No result depends on it"));
  EXPECT_THAT(messages_of(style("float_temporaries")), HasSubstr("a float's precision"));
}

TEST(Styles, SayWhatWasAssumed) {
  SKIP_WITHOUT_NVCC();
  EXPECT_THAT(assumptions_of(style("tile_of_twenty")), HasSubstr("Its tile fits blocks of 20x20"));
  EXPECT_THAT(assumptions_of(style("wide_tile")), HasSubstr("Its tile fits blocks of 32x8"));
  EXPECT_THAT(assumptions_of(style("halo_threads")), HasSubstr("overlapping blocks"));
  EXPECT_THAT(assumptions_of(style("two_tiles")), HasSubstr("2(bx + 2)(by + 2)"));
  EXPECT_THAT(assumptions_of(style("built_in_constants")), HasSubstr("It reads no kk, a, b, epsilon, M1 or M2"));
  EXPECT_EQ(style("mirrors_ahead").version->ghosts, Ghosts::ahead);
  EXPECT_EQ(style("every_block_mirrors").version->ghosts, Ghosts::inside);
  EXPECT_EQ(style("single").version->precision(), cardiac::Precision::f32);
}

TEST(Submission, IsTakenAsTheStudentHasIt) {
  SKIP_WITHOUT_NVCC();
  const FileResults file = checked_file("submission/cardiacsim.cu");
  ASSERT_EQ(file.results.size(), 4);
  EXPECT_THAT(file.results[0].entry, ElementsAre("copyColumns", "copyRows", "solvePDE", "solveE", "solveR"));
  EXPECT_THAT(file.results[1].entry, ElementsAre("mirror", "fused"));
  EXPECT_THAT(file.results[2].entry, ElementsAre("mirror", "inHeader"));
  EXPECT_THAT(file.results[3].entry, ElementsAre("mirror", "tiled"));
  for (int i = 0; i < 3; ++i) EXPECT_EQ(file.results[i].verdict(), Verdict::right) << messages_of(file.results[i]);
  // Its tile is too small for the blocks that the host code launches, though smaller ones would fit.
  EXPECT_EQ(file.results[3].verdict(), Verdict::unsafe);
  EXPECT_THAT(assumptions_of(file.results[3]), HasSubstr("The host code launches blocks of 16x16"));
  std::vector<std::string> skipped(file.skipped.size());
  std::ranges::transform(file.skipped, skipped.begin(), &SkippedKernel::name);
  EXPECT_THAT(skipped, testing::UnorderedElementsAre("initialise", "sumOfSquares", "allSteps"));
}

TEST(Submission, ReadsTheSameWithABomAndCarriageReturns) {
  SKIP_WITHOUT_NVCC();
  const std::string plain = prelude + replaced(plain_kernel, "j > m", "j >= m");
  std::string windows = "\xEF\xBB\xBF";
  for (const char letter : plain) windows += letter == '\n' ? "\r\n" : std::string(1, letter);
  const test::ScratchFolder folder;
  EXPECT_EQ(messages_of(check_source(read_source(folder.write("a.cu", windows)), {}).results.at(0)),
            messages_of(check_source({"a.cu", plain}, {}).results.at(0)));
}

}  // namespace
}  // namespace rotor::check
