#include <random>

#include "sim/check/source/samples.hpp"
#include "sim/improve/users/search.hpp"
#include "tests/sim/check/fixtures.hpp"
#include "tests/sim/improve/fixtures.hpp"

namespace rotor::improve {
namespace {
using testing::HasSubstr;
using enum RuleType;
using enum Patch::Kind;

const std::string untidy = R"(void host() { x = 1; }
__global__ void k(double* E, int n)
{
	int i = threadIdx.x, j = 0;  double e = E[i];
	if (i < n &&   /* inside */
	    j == 0) E[i] = e +
	                   E[i + 1];
	if (i > 0) j++; else
		j--;
	j = 2;
	do { group.sync(); } while (j < 0);
}
)";
const Grammar grammar(untidy, {untidy.find("\n{") + 1});

std::string untidy_after(const std::vector<Patch>& patches) { return edited(untidy, grammar.edits(patches)); }

int rule_with(RuleType type, std::string_view text) {
  const auto found =
      std::ranges::find_if(grammar.rules(), [&](const Rule& rule) { return rule.type == type && rule.text == text; });
  if (found == grammar.rules().end()) throw std::logic_error("no rule is " + std::string(text));
  return static_cast<int>(found - grammar.rules().begin());
}

TEST(UsersGrammar, IsDrawnFromSourceHoweverItIsLaidOut) {
  EXPECT_THROW(rule_with(statement, "x = 1;"), std::logic_error) << "host code is fixed";
  EXPECT_THAT(untidy_after({{erase, rule_with(statement, "E[i] = e + E[i + 1];")}}), HasSubstr("E[i];\n\tif (i > 0)"));
  EXPECT_THAT(untidy_after({{erase, rule_with(clause, "j == 0")}}), HasSubstr("\tif (i < n) E[i] = e +\n"));
  EXPECT_THAT(untidy_after({{erase, rule_with(statement, "j++;")}}), HasSubstr("if (i > 0) {} else"));
  EXPECT_THAT(untidy_after({{replace, rule_with(operand, "E[i + 1]"), rule_with(operand, "e")}}),
              HasSubstr("e +\n\t                   e;"));
  EXPECT_THAT(untidy_after({{insert, rule_with(barrier, "group.sync();"), rule_with(statement, "j--;")}}),
              HasSubstr("do { j--; group.sync(); }"));
  EXPECT_THAT(untidy_after({{guard, rule_with(statement, "j = 2;"), 2}}), HasSubstr("\tif (blockIdx.y == 0) j = 2;\n"));
  EXPECT_EQ(
      std::ranges::count(grammar.patches(replace), Patch{replace, rule_with(operand, "E[i]"), rule_with(operand, "e")}),
      0)
      << "e is not declared yet";
}

TEST(UsersGrammar, KeepsBracketsBalancedUnderAnyPatches) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::vector<Patch> patches;
    for (int count = 0; count < 4; ++count) {
      const auto choices = grammar.patches(static_cast<Patch::Kind>(random() % 4));
      patches.push_back(choices[random() % choices.size()]);
    }
    const std::string text = untidy_after(patches);
    for (const char* pair : {"()", "[]", "{}"})
      ASSERT_EQ(std::ranges::count(text, pair[0]), std::ranges::count(text, pair[1])) << text;
  }
}

TEST(UnifiedDiff, NumbersItsHunksAsPatchDoes) {
  const std::string original = "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n12\n";
  EXPECT_EQ(unified_diff(original, std::array{Edit{1, true, ""}, Edit{11, true, "x\ny"}}, "a.cu"),
            "--- a.cu\n+++ a.cu\n@@ -1,4 +1,3 @@\n-1\n 2\n 3\n 4\n@@ -8,5 +7,6 @@\n 8\n 9\n 10\n-11\n+x\n+y\n 12\n");
}

TEST(UsersEvaluator, HoldsAMutantToWhatWasAssumedOfTheOriginal) {
  SKIP_WITHOUT_NVCC();
  const std::string text(check::first_attempt().text);
  const UsersVersion users{*check::check_source({"a.cu", text}, {}).results.at(0).version};
  const auto source = [](const std::string& changed) { return KernelSource{changed, {64, 4}}; };
  const std::size_t ghosts = text.find("  // Mirror"), tile = text.find("  // Load the tile");
  const std::array mutants{
      source(check::replaced(text, "  }\n  __syncthreads();\n\n  // Solve the ODEs", "  }\n  // Solve the ODEs")),
      source(text.substr(0, ghosts) + text.substr(tile)), source(check::replaced(text, "if (inside)", "if (true)")),
      source(check::replaced(text, "bool", "boolean"))};
  Control control;
  UsersEvaluator evaluator(users, source(text), {.compilers = 2}, false, control);
  const Evaluation evaluation = evaluator.evaluate(mutants, Effort::quick);
  EXPECT_GT(evaluation.results[0].rate, evaluation.v4);
  EXPECT_EQ(evaluation.results[1].verdict.outcome, Outcome::wrong)
      << "alone, it would be taken to leave ghost cells to the host";
  EXPECT_EQ(evaluation.results[2].verdict.outcome, Outcome::crashed);
  EXPECT_EQ(evaluation.results[3].verdict.outcome, Outcome::uncompiled);
  EXPECT_TRUE(evaluator.validate(mutants[0]).right());
  EXPECT_FALSE(evaluator.validate(mutants[1]).right());
}

}  // namespace
}  // namespace rotor::improve
