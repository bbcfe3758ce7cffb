#include <cmath>

#include "tests/sim/cell/models.hpp"

namespace rotor::cell {
namespace {

using testing::AllOf;
using testing::DoubleEq;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view demo = R"demo([[model]]
name: demo  # a comment
desc: """
    Prose with [1], a # and x = (
    """
link:of:keys: first \
    second
sq(a) = a * a
sq(a, b) = sq(a) + sq(b)
cell.V = -80 [mV]
gate.n = 0.3 - 2 * cell.tenth
"""
cell.V = 5
"""
[env]
t = 0 in [ms] bind time
p = 0 bind pace
unknown = 7 bind temperature

[cell]
dot(V) = 40 * pulse - leak * sq(n) + i_diff : potential (free text
    label membrane_potential
    leak = g * (V + 90 [mV]  # a comment in parentheses
  )
        in [A/F]
        g = 0.3 [1/ms]
            desc: conductance
use gate.n, env.p as pulse
tenth = 0.1
i_diff = 3 bind diffusion_current

[gate]
use cell.V as U
dot(n) = (if(U < -40, 0.2, 1) - n) / 5 \
    + 0 * cell.V
	rate = dot(U) * env.unknown + sq(3, 4)

[[protocol]]
2 50 2 0 0
-1 next 1 0 0
1 100 0.5 1e3 3

[[script]]
import os; os.remove("everything") $ (
)demo";

std::vector<std::string> names_of(const std::vector<Variable>& variables) {
  std::vector<std::string> names;
  names.reserve(variables.size());
  for (const Variable& variable : variables) names.push_back(variable.name);
  return names;
}

double value(std::string_view formula) { return derivatives_at(*two_states("0", formula), {-80, 0.5})[1]; }

std::string refusal(const std::string& text) {
  return test::refusal([&] { parse_model(text, "test.mmt"); });
}

std::string repeated(std::string_view text, int count) {
  std::string result;
  for (int i = 0; i < count; ++i) result += fmt::format(fmt::runtime(text), i, i + 1);
  return result;
}

TEST(Parser, ReadsEveryPartOfAFile) {
  const ModelPtr model = parse_model(demo, "file.mmt");
  EXPECT_EQ(model->name, "demo");
  EXPECT_EQ(model->meta.at("desc"), "Prose with [1], a # and x = (");
  EXPECT_EQ(model->meta.at("link:of:keys"), "first second");
  EXPECT_THAT(names_of(model->states), ElementsAre("cell.V", "gate.n"));
  EXPECT_THAT(names_of(model->constants), ElementsAre("cell.V.leak.g", "cell.tenth"));
  EXPECT_THAT(names_of(model->intermediates), ElementsAre("cell.V.leak", "gate.n.rate"));
  EXPECT_THAT(model->initial_state(), ElementsAre(-80, DoubleEq(0.1)));
  EXPECT_EQ(model->potential, 0);
  EXPECT_TRUE(model->has_stimulus);
  EXPECT_EQ(model->time_unit, "ms");
  EXPECT_EQ(model->states[0].unit, "mV");
  EXPECT_EQ(model->states[0].description, "potential (free text");
  EXPECT_EQ(model->constants[0].unit, "1/ms");
  EXPECT_EQ(model->constants[0].description, "conductance");
  EXPECT_EQ(model->find("cell.V.leak")->unit, "A/F");
  EXPECT_EQ(model->find("cell.V.leak")->line, 23);
  EXPECT_NEAR(model->find("gate.n.rate")->value, 25 - 7 * 0.03, 1e-12);
  EXPECT_THAT(derivatives_of(*model, {std::array{-70.0, 0.5}, model->default_constants(), 2}),
              ElementsAre(DoubleEq(80 - 1.5), DoubleEq(-0.06)));
  ASSERT_EQ(model->protocol.size(), 3);
  EXPECT_EQ(model->protocol[1].pulse.level, -1);
  EXPECT_EQ(model->protocol[1].start, 52);
  EXPECT_EQ(model->protocol[2].period, 1000);
}

TEST(Parser, ReadsAFileAsEditorsSaveIt) {
  const ModelPtr clean = parse_model(demo, "file.mmt");
  for (const std::string_view line_end : {"\r\n", "\r", " \t\n"}) {
    std::string text = "\xEF\xBB\xBF\n";
    for (const char letter : demo) text += letter == '\n' ? line_end : std::string_view(&letter, 1);
    const ModelPtr model = parse_model(text, "file.mmt");
    EXPECT_EQ(derivatives_at(*model, {-70, 0.5}), derivatives_at(*clean, {-70, 0.5}));
    EXPECT_EQ(model->find("cell.V.leak")->line, 24);
  }
  EXPECT_THAT(refusal(std::string("\xFF\xFE[\0[\0", 6)), HasSubstr("not UTF-8"));
}

TEST(Parser, TakesAnAliasTwiceIfItMeansTheSame) {
  const ModelPtr model = two_states("0", "g", "use other.g, other.g\nuse other.g as g\n[other]\ng = 7");
  EXPECT_EQ(derivatives_at(*model, {-80, 0})[1], 7);
  EXPECT_THAT(refusal(model_text("dot(V) = 0\ndot(x) = g\nuse other.g, other.h as g\n[other]\ng = 7\nh = 8")),
              HasSubstr("'g' is defined twice"));
}

TEST(Parser, ContinuesALinePastComments) {
  EXPECT_EQ(value("1 \\\n  # + 2 \\\n# + 4\n  + 8"), 9);
  EXPECT_EQ(value("(1\n\"\"\"\n  + 2\n\"\"\"\n  + 4)"), 5);
  EXPECT_EQ(value("a \\\n\na = 3"), 3);
  EXPECT_EQ(two_states("0", "0 : slow \\\n  # or fast\n  gate")->states[1].description, "slow gate");
}

TEST(Parser, ReadsWhatFollowsABlockComment) { EXPECT_EQ(value("a\n\"\"\"a = 1\n\"\"\"a = 2"), 2); }

TEST(Parser, TakesAFunctionsNameForAVariableOrAComponent) {
  const ModelPtr model = two_states("0", "if(if < 3, if.exp * if, 0)", "if = 2\n[if]\nexp = 5");
  EXPECT_EQ(derivatives_at(*model, {-80, 0})[1], 10);
}

TEST(Parser, FollowsMyokitsArithmetic) {
  const std::pair<const char*, double> cases[] = {
      {"2^3^2", 64},
      {"-2^2", -4},
      {"2^-1*4", 2},
      {"2^-3^2", 1.0 / 512},
      {"-7//2", -4},
      {"-7%3", 2},
      {"7%-3", -2},
      {"5.5%2", 1.5},
      {"7/2 + 1e-999", 3.5},
      {"+ 1.e2 + .5 - 1E-1", 100.4},
      {"2 [mV]^2", 4},
      {"1 [m] + 1 [cm (2.54)]", 2},
      {"if(1 < 2 or 1 < 2 and 2 < 1, 1, 0)", 0},
      {"if(not (1 >= 2) and 1 != 2, 1, 0)", 1},
      {"piecewise(V > 0, 1, V <= -80, 2, V == -80, 3, 4)", 2},
      {"log(8, 2) + log10(100) + log(exp(1))", 6},
      {"floor(-1.5) + 10 * ceil(1.2) + abs(V)", 98},
      {"10 / (1 + 9.1 / 0) + 1 / (1 + exp(2080)) + 1 / infinity", 0},
      {"if(V < 0, 1, sqrt(V))", 1},
      {"(V + 78)^3", -8},
  };
  for (const auto& [formula, expected] : cases) EXPECT_NEAR(value(formula), expected, 1e-13) << formula;
}

TEST(Parser, AnErrorQuotesItsLine) {
  try {
    parse_model(model_text("dot(V) = 0\ndot(x) = (1 +\n  2 * gNa)"), "heart.mmt");
    FAIL();
  } catch (const ModelError& error) {
    EXPECT_STREQ(error.what(), "heart.mmt:9: 'gNa' is not defined\n    2 * gNa)");
    EXPECT_EQ(error.line, 9);
  }
}

TEST(Parser, SaysWhatIsWrongWithAnEquation) {
  const std::pair<const char*, const char*> cases[] = {
      {"a = 1 +", "expected a number, a name or '('"},
      {"a = (1 + 2\nb = 3", "'(' on this line is never closed"},
      {"a = 1 + 2)", "found ')'"},
      {"a = (1 + 2) [mV]", "found '[mV]'"},
      {"a = 1 [mV", "'[' is never closed"},
      {"a = V ** 2", "written with ^"},
      {"a = 1 \xE2\x88\x92 V", "ASCII"},
      {"a = 1e999", "out of range"},
      {"a = tanh(V)", "no function 'tanh' of 1 argument"},
      {"a = exp(1, 2)", "takes 1 argument, not 2"},
      {"a = piecewise(V < 0, 1)", "odd number"},
      {"a = 1 < 2", "not a condition"},
      {"a = (1 < 2) * 3", "'*' needs a number"},
      {"a = if(1 < 2 < 3, 1, 0)", "'<' needs a number"},
      {"a = if(1, 2, 3)", "'if' needs a condition"},
      {"a = b\nb = a + 1", "c.a -> c.b -> c.a"},
      {"a = dot(pace)", "dot() needs a state"},
      {"a = g\n[other]\ng = 1", "did you mean other.g"},
      {"a = 1\n  x = 2", "hides c.x"},
      {"a = 1\n    b = 2\n  d = 3", "indentation"},
      {"a = 1\n  dot(b) = 2", "cannot be nested"},
      {"x = 1", "defined twice"},
      {"dot(y) = 1", "add \"c.y = ...\" under [[model]]"},
      {"a = 0 bind pace", "already marks c.pace"},
      {"as = 1", "reserved"},
      {"in [mV]", "indent 'in'"},
      {"use other.g", "'other.g' is not defined"},
      {"[c]", "opened twice"},
      {"desc: \"\"\" open", "never closed"},
      {"[[protocol]]\n1 0 2 1000", "five numbers"},
      {"[[protocol]]\n1 0 20 10 0", "longer than its period"},
      {"[[protocol]]\n1 5 1 0 0\n1 5 2 0 0", "two rows start at 5"},
      {"[[plot]]", "a section starts with"},
  };
  for (const auto& [lines, message] : cases) {
    EXPECT_THAT(refusal(model_text(fmt::format("dot(V) = 0\ndot(x) = 0\n{}", lines))),
                AllOf(HasSubstr(message), testing::ContainsRegex("test.mmt:(9|10|11): ")));
  }
}

TEST(Parser, SaysWhatIsWrongWithAHeader) {
  const std::pair<const char*, const char*> cases[] = {
      {"c.x = 1", "two initial values"},
      {"c.pace = 1", "must be dot(pace)"},
      {"g = 1", "equations belong under a [component]"},
      {"f(a) = a + b", "sees only its arguments"},
      {"f(a) = f(a)", "no function 'f'"},
      {"exp(a) = a", "built-in function"},
  };
  for (const auto& [line, message] : cases)
    EXPECT_THAT(refusal(model_text("dot(V) = 0\ndot(x) = 0", line)),
                AllOf(HasSubstr(message), HasSubstr("test.mmt:4")));
  EXPECT_THAT(refusal(""), HasSubstr("starts with the line [[model]]"));
  EXPECT_THAT(refusal("[[model]]\n[c]\na = 1"), HasSubstr("no state"));
  EXPECT_THAT(refusal("[[model]]\nc.a = c.a\n[c]\ndot(a) = 1"), HasSubstr("only constants"));
  EXPECT_THAT(refusal("[[model]]\nc.a = 1 / 0\n[c]\ndot(a) = 1"), HasSubstr("initial value is inf"));
}

TEST(Parser, RefusesWhatIsTooLargeOrTooDeep) {
  const auto with = [](const std::string& lines, const std::string& header = "") {
    return refusal(model_text("dot(V) = 0\ndot(x) = 0\n" + lines, header));
  };
  EXPECT_THAT(refusal(std::string(max_model_bytes + 1, '#')), HasSubstr("a model may have 1048576"));
  EXPECT_THAT(with("a = " + repeated("(", 5000) + "1" + repeated(")", 5000)), HasSubstr("100 deep"));
  EXPECT_THAT(with("a = " + repeated("-", 5000) + "1"), HasSubstr("100 deep"));
  EXPECT_THAT(with("a = 1" + repeated("+V", max_operations)), HasSubstr("100000 operations"));
  EXPECT_THAT(with(repeated("a{} = 1\n", max_variables)), HasSubstr("10000 variables"));
  EXPECT_THAT(with("", repeated("c.s{} = 0\n", max_states)), HasSubstr("256 states"));
  EXPECT_THAT(with(repeated("a", 300) + " = 1"), HasSubstr("200 characters"));
  EXPECT_THAT(with("a = f60(V)", "f0(a) = a\n" + repeated("f{1}(a) = f{0}(a) + f{0}(a)\n", 60)),
              HasSubstr("operations"));
  EXPECT_THAT(with("a = f200(V)", "f0(a) = a\n" + repeated("f{1}(a) = f{0}(a)\n", 200)), HasSubstr("100 deep"));
  std::string nested;
  for (int depth = 0; depth < 20; ++depth) nested += fmt::format("{:{}}a{} = 1\n", "", depth, depth);
  EXPECT_THAT(with(nested), HasSubstr("16 deep"));
}

TEST(Parser, TakesLongChainsOfVariables) {
  EXPECT_EQ(derivatives_at(*two_states("0", "a0", repeated("a{} = a{} + 1\n", 9000) + "a9000 = V"), {-80, 0})[1], 8920);
}

TEST(Model, FindsAnUnlabelledPotentialByItsName) {
  EXPECT_EQ(
      parse_model("[[model]]\nmembrane.n = 0\nmembrane.V = 0\n[membrane]\ndot(n) = 1\ndot(V) = 1", "a")->potential, 1);
  EXPECT_EQ(parse_model("[[model]]\nmembrane.v = 0\n[membrane]\ndot(v) = 1", "a")->potential, 0);
}

TEST(Model, SaysHowToAddAPotentialOrAStimulus) {
  const ModelPtr model = parse_model("[[model]]\nc.prey = 1\n[c]\ndot(prey) = prey", "folder/rabbits.mmt");
  EXPECT_THAT(test::refusal([&] { model->require_potential(); }),
              AllOf(HasSubstr("rabbits has no"), HasSubstr("c.prey on line 4"), HasSubstr("label membrane_potential")));
  EXPECT_THAT(test::refusal([&] { model->require_stimulus(); }), HasSubstr("bind pace"));
}

TEST(Model, WritesChangedConstantsIntoItsSource) {
  const ModelPtr model = two_states("a", "b + d", "a = -2 [mV] : first\nb = 1.0\nd = 3  # third");
  EXPECT_THAT(source_with_constants(*model, std::array{0.25, 1.0, -1e-9}),
              HasSubstr("a = 0.25 [mV] : first\nb = 1.0\nd = -1e-09  # third"));
}

}  // namespace
}  // namespace rotor::cell
