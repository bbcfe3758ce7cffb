#include <hwy/targets.h>

#include "tests/sim/membrane/systems.hpp"

namespace rotor::membrane {
namespace {

TEST(SpecificEngine, MatchesTheGenericOneWithVectorsOfEveryWidth) {
  for (const std::int64_t target : {HWY_AVX3, HWY_AVX2, HWY_SSE2}) {
    if ((hwy::SupportedTargets() & target) == 0) continue;
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    for (const char* family : {"active", "tissue"}) {
      for (const int clauses : {3, 25})
        expect_same_run(sat_problem(random_3sat(6, clauses, clauses), family), generic_cpu, specific_cpu);
    }
    for (const std::uint64_t number : {36, 59}) expect_same_run(factor_problem(number), generic_cpu, specific_cpu);
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(SpecificEngine, MatchesTheGenericOneBeyondTheFirstByteOfAnAssignment) {
  expect_same_run(sat_problem(random_3sat(9, 5, 1), "tissue"), generic_cpu, specific_cpu);
}

TEST(GenericEngine, GivesTheSameRunOnAnyNumberOfThreads) {
  expect_same_run(sat_problem(random_3sat(10, 12, 1)), {.threads = 1}, {.threads = 3}, 40);
  Random random(7);
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    const std::optional<std::uint64_t> choice = seed % 2 == 0 ? std::nullopt : std::optional(seed);
    expect_same_run(random_active_system(random, 12'000), {.seed = choice, .threads = 1},
                    {.seed = choice, .threads = 3}, 3);
  }
}

}  // namespace
}  // namespace rotor::membrane
