#include <fmt/format.h>

#include "tests/sim/membrane/systems.hpp"

namespace rotor::membrane {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string error_in(std::string_view text) {
  return test::refusal([&] { plingua_problem("m.pli", text); });
}

std::string error_in(std::string_view model, std::string_view main, bool version5 = false) {
  return test::refusal([&] { program(model, main, version5); });
}

std::string repeated(std::string_view text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST(PLingua, ErrorsGiveFileLineColumnAndACaret) {
  EXPECT_EQ(error_in("@model<transition>\r\ndef main() {\r\n\t/* é */ [a --> b'1;\r\n}"),
            "m.pli:3:18: expected ']', found '''\n"
            "   /* ? */ [a --> b'1;\n"
            "                   ^");
  EXPECT_THAT(error_in("transition", "@mu = []'1;\n@ms(1) = a{k};"),
              HasSubstr("test.pli:4:12: the variable 'k' has no"));
}

TEST(PLingua, ReadsFilesAsPeopleSaveThem) {
  const std::string text =
      "\xEF\xBB\xBF/* Mart\xEDnez \x01 */\r\n@VARIANT < Membrane_Division >\r\n\r\nlet n = 2;\r\n"
      "DEF Main()\r{ CALL rules(n);\xC2\xA0@MU = [[]'2]'1; @ms(2) = a{1}; ; };\r\n"
      "def Rules(k) { [a{i} --> a{i+1}]'2 @debug \"x\" : 1 =< i =< k; }\x1A";
  const SharedProblem problem = plingua_problem("m.pli", text);
  EXPECT_EQ(outcome(problem), "2 steps env() []1 [a{3}]2");
  EXPECT_THAT(problem->model.warnings, ElementsAre());
}

TEST(PLingua, ReadsVersion4sRarerForms) {
  EXPECT_EQ(outcome(program("transition", R"(
      let $s = "in" + 1; let k{1,2} = .5e1; let x = 2--1;
      @mu = [[]'in1]'skin;
      @ms({$s}) = <a.b{x}>*k{1,2}, if, call, z*(2^-1*4);
      { [<a.b{3}> --> c{i}]'in1; } : 1 <= i <= 3/2;)")),
            "1 steps env() []skin [c{1}*5,call,if,z*2]in1");
  EXPECT_EQ(outcome(program("membrane_division", "@mu = [[a]'2]'1; [a]'2 --> b -[]'2; b -[]'2 --> +[];")),
            "2 steps env() +[]2 []1");
}

TEST(PLingua, RunsVersion5sControlFlow) {
  const char* text = R"(
      @model<transition>
      total = 0;
      def factorial(n) { if (n <= 1) return 1; else return n * factorial(n - 1); }
      def main() {
        @mu = []'1;
        for (i = 0; i < 3; i++) total += i;
        while (total % 5 != 0 && !0) ++total;
        do { total--; } while (0);
        @ms(1) = a{factorial(4), total, (int_t) pow(2, 3.1), 1 << 3 | 1, 7 / 2.0 > 3 ? 1 : 0, 1 + 2 ^ 1}, x;
        [x -> y]'1 @ priority = 2, colour = "red";
        [x -> z]'1 @ priority = 1;
      }
      @include "../models/transition_model.pli")";
  EXPECT_EQ(outcome(plingua_problem("m.pli", text)), "1 steps env() [a{24,4,8,9,1,2},z]1");
}

TEST(PLingua, WarnsOfWhatItPassesOver) {
  EXPECT_THAT(
      program("transition", "@mu = []'1;; @ms(9) = a; [a --> b]'1 : 1 <= i <= 3;")->model.warnings,
      ElementsAre(HasSubstr("3:12: stray ';'"), HasSubstr("2 repeated"), HasSubstr("no membrane is labelled 9")));
}

TEST(PLingua, RoundingErrorLosesNoCopyIndexOrTurnOfARange) {
  EXPECT_EQ(outcome(input_file("fractions.pli")), "0 steps env() [b*29,c]1");
  EXPECT_EQ(outcome(program("transition",
                            "@mu = []'1; @ms(1) = a{100*0.29}, b*2.999; @ms(1) += c : 100*0.07 <= i <= 100*0.29;")),
            "0 steps env() [a{29},b*2,c*23]1");
}

TEST(PLingua, NamesACommaInANumber) {
  for (const char* main : {"let x = 0,5;", "@ms(1) = a*1,000;", "@ms(1) = a*(2,5);"}) {
    EXPECT_THAT(error_in("transition", main), HasSubstr("cannot hold a comma"));
  }
}

TEST(PLingua, WarnsOfRulesThatNeverApply) {
  EXPECT_THAT(input_file("typos.pli")->model.warnings,
              ElementsAre(HasSubstr("typos.pli:5:3: no membrane is labelled 3"),
                          HasSubstr("typos.pli:6:3: nothing produces plnat")));
  EXPECT_THAT(program("transition",
                      "@mu = [a{1}]'1; [a{i} --> b]'1 : 1 <= i <= 9; [a{10} --> b]'1; [b []'4 --> [b]'4]'1;"
                      "[z{i} --> b]'1 : 1 <= i <= 9;")
                  ->model.warnings,
              ElementsAre(HasSubstr("produces a{10}"), HasSubstr("labelled 4"), HasSubstr("produces z{1}")));
  EXPECT_THAT(program("tissue_psystems", "@mu = [[a]'1]'0; [a]'1 <--> [b]'0;")->model.warnings,
              ElementsAre(HasSubstr("produces b")));
}

TEST(PLingua, RefusesOtherModelsByName) {
  for (const char* model : {"TSCS", "tissue_separation"}) {
    EXPECT_THAT(error_in(model, "@marcs = (1,2); [a]'1 --> [b]'1 :: 0.5;"),
                HasSubstr(fmt::format("model '{}' is not", model)));
  }
  EXPECT_THAT(error_in("@include \"mine.pli\" @model<transition>"), HasSubstr("cannot include 'mine.pli'"));
  EXPECT_THAT(error_in("def main() {}"), HasSubstr("names no model"));
  EXPECT_THAT(error_in(""), HasSubstr("names no model"));
  EXPECT_THAT(error_in("@model<transition>"), HasSubstr("no module called main"));
  EXPECT_THAT(error_in("\xFF\xFE@"), HasSubstr("UTF-16"));
}

TEST(PLingua, RefusesRulesThatDoNotFitTheModel) {
  const char* const cases[][3] = {{"membrane_division", "[a*2 --> b]'1;", "one object on the left"},
                                  {"membrane_division", "(1) [a --> b]'1;", "no priorities"},
                                  {"membrane_division", "[a]'1 --> +[b]'1;", "neither changes the charge"},
                                  {"membrane_division", "[a]'1 --> [b]'2;", "cannot change a membrane's label"},
                                  {"membrane_division", "[a]'1 --> [] b, c;", "more than one object"},
                                  {"membrane_division", "[# --> a]'1;", "needs an object"},
                                  {"membrane_division", "[a]'1 <--> [b]'2;", "tissue models"},
                                  {"minimal_cooperation", "[a, b, c --> d]'1;", "at most two"},
                                  {"transition", "[a]'1 --> [b] [c];", "no division"},
                                  {"transition", "+[a --> b]'1;", "no charges"},
                                  {"transition", "[a --> [b]'2]'1;", "same inner membranes"},
                                  {"transition", "[a --> b]'1 :: 0.5;", "no probabilities"},
                                  {"tissue_psystems", "[a --> b]'1;", "a tissue rule is"},
                                  {"tissue_psystems", "[a]'1 <--> [b]'1;", "must differ"},
                                  {"tissue_psystems", "@ms(0) = a; [a]'0 <--> [#]'1;", "endlessly"}};
  for (const auto& [model, rule, message] : cases) {
    EXPECT_THAT(error_in(model, std::string("@mu = [[]'1]'0;\n") + rule),
                testing::AllOf(HasSubstr("test.pli:4:"), HasSubstr(message)));
  }
}

TEST(PLingua, RefusesErrorsInRunning) {
  const char* const cases[][2] = {
      {"@ms(1) = a;", "never sets the membrane structure"}, {"call other();", "no module called 'other'"},
      {"call main(1);", "takes 0 argument(s), not 1"},      {"let x = 1/0;", "division by zero"},
      {"let x = @log(0);", "not a finite number"},          {"@ms(1) = a*(-1);", "cannot have -1 copies"},
      {"@ms(1) = a{0.5};", "whole number, not 0.5"},        {"/* open", "never closed"}};
  for (const auto& [main, message] : cases) EXPECT_THAT(error_in("transition", main), HasSubstr(message));
}

TEST(PLingua, RefusesWhatIsPastALimit) {
  const std::pair<std::string, const char*> cases[] = {
      {"[a{i} --> b]'1 : 1 <= i <= 10^10;", "rules that fit in the free memory"},
      {"[a{i,j} --> b]'1 : 1 <= i <= 10^5, 1 <= j <= 10^5;", "rules that fit in the free memory"},
      {"{ [a{i} --> b]'1; [b{i} --> a]'1; } : 1 <= i <= 2*10^9;", "rules that fit in the free memory"},
      {"[a{i,j} --> b]'1 : i <> j, 1 <= i <= 10^5, 1 <= j <= 10^5;", "rules that fit in the free memory"},
      {"let x = 1 : 1 <= i <= 10^12;", "limit of 30000000 operations"},
      {"call main();", "limit of 200"},
      {"@ms(1) = a*(10^16);", "limit of 10^15"},
      {"@mu = []'1; @ms(1) += a*(10^15) : 1 <= i <= 10000;", "2^63"},
      {"@mu = []'1; @mu(1) += []'1 : 1 <= i <= 40;", "limit of 1000000 initial membranes"},
      {"let x = " + repeated("(", 100000), "limit of 200 levels"},
      {"let x = " + repeated("-", 100000), "limit of 200 levels"},
      {"let x = 1" + repeated("+1", 100000), "limit of 200 levels"},
      {"@mu = " + repeated("[", 100000), "limit of 200 levels"},
      {repeated("{", 100000), "limit of 200 levels"},
      {repeated("{", 150) + "call main();" + repeated("};", 150), "nested too deeply"},
      {"let x = 1 : 1 <= i <= 1" + repeated(", 1 <= i <= 1", 5000) + ";", "nested too deeply"},
      {"let $s = \"x\"; let $s = $s + $s : 1 <= i <= 99;", "limit of 256 characters"},
      {repeated("a", 1000), "limit of 256 characters"}};
  for (const auto& [main, message] : cases) EXPECT_THAT(error_in("transition", main), HasSubstr(message));
  EXPECT_THAT(error_in("transition", "for (;;) {}", true), HasSubstr("operations"));
}

}  // namespace
}  // namespace rotor::membrane
