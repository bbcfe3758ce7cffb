#include <csignal>

#include "sim/improve/evaluation/compilers.hpp"
#include "sim/improve/evaluation/program.hpp"
#include "sim/improve/genetics/breeder.hpp"
#include "sim/improve/saved_kernel.hpp"
#include "tests/sim/improve/fixtures.hpp"

namespace rotor::improve {
namespace {
using cardiac::Precision;

class Compiling : public testing::Test {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_NVRTC();
    test::use_rotor_as_worker();
    compilers.emplace(2, Target{}.capability, control);
  }

  Compiled compile(const std::string& program) { return compilers->compile(std::array{program}).front(); }
  static std::string text_of(const Genome& genome, Precision precision = Precision::f32, Form form = {}) {
    return program_text(Subject(Target{precision}).source(genome), form);
  }

  Control control;
  std::optional<Compilers> compilers;
};

TEST_F(Compiling, NearlyAllMutantsCompile) {
  Breeder breeder({}, 11, true);
  std::vector<std::string> programs;
  while (programs.size() < 40) {
    Genome genome;
    while (genome.patches.size() < 3) genome = breeder.mutate(genome);
    programs.push_back(text_of(genome, Precision::f32, {.checked = programs.size() % 2 == 0}));
  }
  const std::vector<Compiled> results = compilers->compile(programs);
  EXPECT_GE(std::ranges::count(results, "", &Compiled::error), 38);
}

TEST_F(Compiling, EveryFormOfAnySwitchesCompiles) {
  std::vector<std::string> programs;
  for (const Precision precision : {Precision::f32, Precision::f64}) {
    Breeder breeder(Target{precision}, 5, false);
    for (int form = 0; form < 4; ++form)
      programs.push_back(text_of(breeder.draw(), precision, {form % 2 == 1, form > 1}));
  }
  for (const Compiled& result : compilers->compile(programs)) EXPECT_FALSE(result.code.empty()) << result.error;
}

TEST_F(Compiling, AnEditOfDeadCodeGivesTheSameMachineCode) {
  const gpu::MachineCode original = compile(text_of({})).code;
  EXPECT_EQ(compile(text_of(genome_with({}, {erasing(RuleType::statement, "load_vector")}))).code, original);
  EXPECT_NE(compile(text_of(genome_with({}, {erasing(RuleType::statement, "recover")}))).code, original);
}

TEST_F(Compiling, ReportsTheCompilersComplaint) {
  EXPECT_THAT(compile("__global__ void f() { nonsense(); }").error, testing::HasSubstr("\"nonsense\" is undefined"));
}

TEST_F(Compiling, GoesOnAfterACompilerIsKilled) {
  Compilers one(1, Target{}.capability, control);
  kill(one.worker(0).process(), SIGKILL);
  const std::vector<Compiled> results = one.compile(std::array{text_of({}), text_of({})});
  EXPECT_THAT((std::array{results[0].error, results[1].error}),
              testing::UnorderedElementsAre("the compiler crashed", ""));
}

TEST_F(Compiling, AKernelSavedInVersion1StillCompiles) {
  const SavedKernel saved = read_kernel("tests/data/improve/version-1.kernel");
  for (const bool scars : {false, true}) {
    EXPECT_EQ(compile(program_text(source_of(saved.switches, saved.body, saved.precision), {scars})).error, "");
  }
}

}  // namespace
}  // namespace rotor::improve
