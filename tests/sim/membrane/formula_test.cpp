#include "support/files.hpp"
#include "tests/sim/membrane/systems.hpp"

namespace rotor::membrane {
namespace {

using testing::HasSubstr;
using Clauses = std::vector<Clause>;

Formula dimacs(std::string_view text) { return read_dimacs(Source("f.cnf", text)); }
Formula typed(std::string_view text) { return read_typed_formula(Source("formula", text)); }

TEST(Dimacs, ReadsBenchmarksAsTheyAreWritten) {
  const SharedProblem problem = open_problem("tests/data/membrane/satlib_style.cnf", family_named("active"));
  EXPECT_EQ(problem->formula().clauses, (Clauses{{1, 2}, {-2}, {-1, 3, 4}, {-1, -4}, {-3, 5}, {2, -2}, {1, 3, -5}}));
  EXPECT_THAT(problem->model.warnings, testing::IsEmpty());
  EXPECT_EQ(read_answer(*problem, *run_to_end(problem)).detail, "x1, x3, x5 true; x2, x4 false");
}

TEST(Dimacs, ReadsFilesAsPeopleSaveThem) {
  for (const char* text : {"\xEF\xBB\xBF\x63 caf\xE9\r\np cnf 3 2\r\n\r\n1\t-2 0\r\n+3 0\r\n",
                           "c\rp  cnf 3 2\r1 -2 0\r3", "1 -2 0 c no header\n3 0", "p cnf 3 2\n1 -2 0\n3 0\n0\n"}) {
    EXPECT_EQ(dimacs(text).clauses, (Clauses{{1, -2}, {3}})) << text;
    EXPECT_EQ(dimacs(text).variables, 3);
  }
}

TEST(Dimacs, KeepsEmptyClausesAndUnusedVariables) {
  const Formula formula = dimacs("p cnf 4 3\n0\n1 0\n0\n");
  EXPECT_EQ(formula.clauses, (Clauses{{}, {1}, {}}));
  EXPECT_EQ(formula.variables, 4);
}

TEST(Dimacs, UsesClausesBeyondTheCountWithAWarning) {
  const Formula formula = dimacs("p cnf 1 1\n1 0\n-1 0");
  EXPECT_EQ(formula.clauses, (Clauses{{1}, {-1}}));
  EXPECT_THAT(formula.warnings, testing::ElementsAre(HasSubstr("promises 1 clause(s), but the file holds 2")));
}

TEST(Dimacs, RefusesWhatItWouldHaveToGuess) {
  EXPECT_THAT(test::refusal([] { input_file("no-counts.cnf"); }),
              HasSubstr("2:6: expected the number of variables in the header"));
  EXPECT_THAT(test::refusal([] { input_file("no-zeros.cnf"); }), HasSubstr("3:2: this clause has no closing 0"));
  const char* const cases[][2] = {{"p cnf 2\n1 0\n-1 0", "1:8: expected the number of clauses"},
                                  {"1\n-1\n", "no closing 0"},
                                  {"p cnf 1 2\n1 0", "cut short"},
                                  {"p cnf 1 2\n1 -1 0", "a closing 0 is missing"},
                                  {"p cnf 2 2\n1 0 0\n2 0", "2:5: this 0 closes an empty clause"},
                                  {"1 0\n0\n", "empty clause"},
                                  {"p cnf 2 1\n1,2 0", "a comma"}};
  for (const auto& row : cases) EXPECT_THAT(test::refusal([&] { dimacs(row[0]); }), HasSubstr(row[1]));
  EXPECT_EQ(dimacs("p cnf 10 1\n1\n-010\n0").clauses, (Clauses{{1, -10}}));
}

TEST(Dimacs, NoClausesAreSatisfiableInEveryFamilyAndEngine) {
  for (const Family* family : families_taking(formula_input)) {
    const SharedProblem problem = input_file("no-clauses.cnf", family->name);
    for (const EngineOptions& options : {generic_cpu, specific_cpu, generic_gpu, specific_gpu}) {
      if (unavailable_reason(*problem, options.kind, options.processor)) continue;
      EXPECT_EQ(read_answer(*problem, *run_to_end(problem, options)).detail, "x1, x2 true");
    }
  }
}

TEST(Dimacs, ReadsGzipWithinTheLimit) {
  EXPECT_EQ(input_file("packed.cnf.gz")->formula().clauses, input_file("../satlib_style.cnf")->formula().clauses);
  EXPECT_THAT(test::refusal([] { input_file("unpacks-to-9MB.cnf.gz"); }), HasSubstr("more than the limit of 8.00 MB"));
  const test::ScratchFolder folder;
  const std::string packed = read_file("tests/data/membrane/inputs/packed.cnf.gz", 1000);
  const std::filesystem::path cut = folder.write("cut.CNF.GZ", packed.substr(0, packed.size() - 12));
  EXPECT_THAT(test::refusal([&] { open_problem(cut, family_named("active")); }), HasSubstr("cut short"));
}

TEST(Dimacs, NamesThePlaceOfAnError) {
  const char* const cases[][2] = {{"p cnf 2 1\n1 x 0", "f.cnf:2:3: expected a literal"},
                                  {"p cnf 2 1\n1 -3 0", "f.cnf:2:3: the header declares only 2"},
                                  {"p wcnf 2 1", "f.cnf:1:3: expected a header"},
                                  {"p cnf 2", "expected the number of clauses"},
                                  {"p cnf -2 1", "cannot be negative"},
                                  {"1 0\np cnf 1 1", "once, first"},
                                  {"p cnf 250 1065", "limit is 64 variables"},
                                  {"p cnf 3 9999", "limit is 2000 clauses"},
                                  {"-2147483648 0", "limit is 64 variables"},
                                  {"99999999999 0", "too large"},
                                  {"c nothing", "no clauses"}};
  for (const auto& row : cases) EXPECT_THAT(test::refusal([&] { dimacs(row[0]); }), HasSubstr(row[1]));
}

TEST(TypedFormula, ReadsTheUsualSpellings) {
  for (const char* text : {"(rain | !sun) & (sun)", " (rain||~sun)&&sun ", "(rain or not sun) and sun",
                           "(rain+-sun)(sun)", "(rain ∨ ¬sun) ∧ (sun)"}) {
    EXPECT_EQ(to_text(typed(text)), "(rain | !sun) & (sun)") << text;
  }
  EXPECT_EQ(typed("order | note | !!android").clauses, (Clauses{{1, 2, 3}}));
}

TEST(TypedFormula, RefusesWhatIsNotInClauses) {
  const char* const cases[][2] = {{"a | b & c", "formula:1:1: put this clause in parentheses"},
                                  {"(a & b) | c", "formula:1:4: expected '|' or ')'"},
                                  {"(a) | (b)", "expected '&'"},
                                  {"(a |", "expected a variable"},
                                  {" ", "no clauses"}};
  for (const auto& row : cases) EXPECT_THAT(test::refusal([&] { typed(row[0]); }), HasSubstr(row[1]));
}

TEST(RandomFormula, HasThreeVariablesAClauseAndFollowsItsSeed) {
  const Formula formula = random_3sat(4, 50, 9);
  for (const Clause& clause : formula.clauses) {
    ASSERT_EQ(clause.size(), 3);
    EXPECT_TRUE(std::abs(clause[0]) < std::abs(clause[1]) && std::abs(clause[1]) < std::abs(clause[2]));
  }
  EXPECT_EQ(formula.clauses, random_3sat(4, 50, 9).clauses);
  EXPECT_NE(formula.clauses, random_3sat(4, 50, 10).clauses);
}

}  // namespace
}  // namespace rotor::membrane
