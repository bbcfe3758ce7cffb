#include <regex>

#include "tests/sim/improve/fixtures.hpp"

namespace rotor::improve {
namespace {
using testing::ElementsAre;
using testing::HasSubstr;
using enum RuleType;
using enum Patch::Kind;

const Grammar small(R"(void f(Tissue t) {
  int total = 0;
  // total = 1;
#pragma unroll
  for (int i = 0; i < 4; i += 2) {
    const int n = i;
    total += n;
  }
  for (int j = 1; j <= t.n; ++j) {
    if (j > 2) {
      total -= t.n;
    } else {
      __syncthreads();
    }
  }
}
)");

std::string after(const std::vector<Patch>& patches) { return edited(small.source(), small.edits(patches)); }
bool offered(const Patch& patch) { return std::ranges::count(small.patches(patch.kind), patch) == 1; }

TEST(Grammar, TypesEveryLineThatIsNotFixed) {
  std::vector<RuleType> types;
  for (const Rule& rule : small.rules()) types.push_back(rule.type);
  EXPECT_THAT(types, ElementsAre(pragma, loop_start, loop_test, loop_step, statement, loop_start, loop_test, loop_step,
                                 condition, statement, otherwise, barrier));
  EXPECT_EQ(after({}), small.source());
}

TEST(Grammar, CopiesALineOnlyWhereItsVariablesAreInScope) {
  const int adds = rule_at(small, statement, "total += n"), subtracts = rule_at(small, statement, "total -=");
  EXPECT_THAT(small.rules()[subtracts].uses, ElementsAre("total")) << "t.n is a member, and not the local n";
  EXPECT_TRUE(offered({replace, adds, subtracts}));
  EXPECT_FALSE(offered({replace, subtracts, adds}));
  EXPECT_FALSE(offered({insert, subtracts, adds}));
  EXPECT_FALSE(offered({replace, adds, rule_at(small, barrier, "__sync")})) << "their types differ";
}

TEST(Grammar, ErasesReplacesAndInserts) {
  const int adds = rule_at(small, statement, "total += n"), subtracts = rule_at(small, statement, "total -=");
  EXPECT_THAT(after({{erase, adds}}), HasSubstr("n = i;\n  }"));
  EXPECT_THAT(after({{erase, adds}, {replace, adds, subtracts}}), HasSubstr("n = i;\n    total -= t.n;\n  }"));
  EXPECT_THAT(after({{insert, adds, subtracts}}), HasSubstr("    total -= t.n;\n    total += n;"));
  EXPECT_THAT(after({{erase, rule_at(small, condition, "if")}}), HasSubstr("    if (true) {"));
  EXPECT_THAT(after({{erase, rule_at(small, otherwise, "else")}}), HasSubstr("    } {\n"));
}

TEST(Grammar, GuardsAnEditedLoopAndKeepsItsCounter) {
  EXPECT_THAT(after({{replace, rule_at(small, loop_step, "int j"), rule_at(small, loop_step, "int i")},
                     {erase, rule_at(small, loop_test, "int j")}}),
              HasSubstr("  for (int j = 1, fuel = 17; fuel-- && (true); j += 2) {"));
}

TEST(Subject, OffersNoPatchThatCouldKeepSomeThreadsFromABarrier) {
  const Grammar& grammar = Grammar::of_subject();
  const auto offers = [&](const Patch& patch) { return std::ranges::count(grammar.patches(patch.kind), patch) == 1; };
  const int sync = rule_at(grammar, barrier, "__sync"), rim = rule_at(grammar, condition, "threadIdx.x == 0"),
            guard = rule_at(grammar, condition, "!TWO_TILES");
  EXPECT_TRUE(offers({insert, rule_at(grammar, statement, "recover"), sync}));
  EXPECT_FALSE(offers({insert, rule_at(grammar, statement, "tile(0, -1, j)"), sync}));
  EXPECT_FALSE(offers({insert, rule_at(grammar, statement, "r[j][i] = load("), sync})) << "in an else";
  EXPECT_TRUE(offers({replace, rule_at(grammar, condition, "rim_x ||"), rim}));
  EXPECT_FALSE(offers({replace, guard, rim}));
  EXPECT_TRUE(offers({erase, guard}));
}

// Which is why a loop that is not edited needs no guard.
TEST(Subject, HasNoStatementThatCouldMoveALoopsCounterOrBound) {
  const std::regex allowed(R"((e|r|sides|diffused)\[j\]\[i\] = .*|tile\(.*\) = .*|(load|store)_vector\(.*)");
  int statements = 0;
  for (const Rule& rule : Grammar::of_subject().rules()) {
    if (rule.type != statement) continue;
    ++statements;
    EXPECT_TRUE(std::regex_match(rule.text, allowed)) << rule.text;
  }
  EXPECT_GT(statements, 10);
  for (const char* name : {"CELLS_ACROSS", "CELLS_DOWN", "STEPS"}) {
    EXPECT_LT(std::ranges::find(switch_table(), std::string(name), &Switch::name)->values.back(), Grammar::max_rounds);
  }
}

}  // namespace
}  // namespace rotor::improve
