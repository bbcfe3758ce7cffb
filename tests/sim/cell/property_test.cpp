#include "sim/cell/single_cell.hpp"
#include "tests/sim/cell/emulated.hpp"

namespace rotor::cell {
namespace {

// An expression's text, with only the parentheses that it needs, and its value worked out here.
struct Formula {
  std::string text;
  double value;
  int level = 7;  // how tightly it binds

  std::string above(int least) const { return level > least ? text : fmt::format("({})", text); }
};

// Writes models whose values stay moderate, and whose choices are not close.
class RandomModel {
 public:
  RandomModel(unsigned seed, int states) : random_(seed) {
    std::string header, body = "pace = 0 bind pace\n";
    const auto define = [&](const std::string& name, double value) { names_.push_back({name, value}); };
    for (int i = 0; i < states; ++i) {
      define(fmt::format("s{}", i), number());
      header += fmt::format("c.s{} = {}\n", i, names_.back().value);
    }
    for (int i = 0; i < 3; ++i) {
      define(fmt::format("k{}", i), number());
      body += fmt::format("k{} = {} [mV]\n", i, names_.back().value);
    }
    define("pace", 0);
    for (int i = 0; i < 5; ++i) {
      const Formula formula = expression(3);
      define(fmt::format("v{}", i), formula.value);
      body.insert(0, fmt::format("v{} = {}  # used above its definition\n", i, formula.text));
    }
    for (int i = 0; i < states; ++i) {
      const Formula formula = i % 2 == 0 ? expression(pick(4)) : gate(names_[i]);
      derivatives.push_back(formula.value);
      body += fmt::format("dot(s{}) = {}{}\n", i, formula.text, i == 0 ? " label membrane_potential" : "");
    }
    text = fmt::format("[[model]]\n{}[c]\n{}", header, body);
  }

  std::string text;
  std::vector<double> derivatives;

 private:
  int pick(std::size_t count) { return static_cast<int>(random_() % count); }
  double number() { return (pick(4000) - 2000 + 0.5) / 1000; }

  Formula gate(const Formula& state) {
    const Formula a = expression(pick(3)), b = expression(pick(3));
    return {fmt::format("{} * (1 - {}) - {} * {}", a.above(3), state.text, b.above(3), state.text),
            a.value * (1 - state.value) - b.value * state.value};
  }

  Formula condition(int depth) {
    if (depth > 1 && pick(3) == 0) {
      const Formula a = condition(depth - 1), b = condition(depth - 1);
      if (pick(3) == 0) return {fmt::format("not ({})", a.text), 1 - a.value, 5};
      const bool both = pick(2) == 0;
      return {fmt::format("{} {} {}", a.text, both ? "and" : "or", b.above(1)),
              both ? a.value * b.value : std::max(a.value, b.value), 1};
    }
    const Formula a = expression(depth - 1), b = expression(depth - 1);
    if (std::abs(a.value - b.value) < 0.01) return condition(depth);
    const int kind = pick(6);
    const bool holds = kind < 2 ? a.value < b.value : kind < 4 ? a.value > b.value : kind == 5;
    return {fmt::format("{} {} {}", a.text, std::array{"<", "<=", ">", ">=", "==", "!="}[kind], b.text),
            holds ? 1.0 : 0.0, 2};
  }

  Formula expression(int depth) {
    if (depth <= 0) {
      if (pick(4) != 0) return names_[pick(names_.size())];
      const double value = pick(3) == 0 ? pick(3) : std::abs(number());
      return {fmt::format("{}", value), value};
    }
    const Formula formula = operation(depth);
    return std::abs(formula.value) < 10 ? formula : expression(depth);
  }

  // NaN if it would be badly conditioned.
  Formula operation(int depth) {
    const Formula a = expression(depth - 1), b = expression(pick(depth));
    const double x = a.value, y = b.value;
    const auto when = [](bool safe, double value) { return safe ? value : NAN; };
    const auto infix = [&](const char* symbol, int level, double value) {
      return Formula{fmt::format("{} {} {}", a.above(level - 1), symbol, b.above(level)), value, level};
    };
    const auto call = [&](const char* name, double value) {
      return Formula{fmt::format("{}({})", name, a.text), value};
    };
    const auto far_from_whole = [](double value) { return std::abs(value - std::round(value)) > 0.01; };
    const bool divides = std::abs(y) > 0.2;
    // clang-format off
    switch (pick(28)) {
      case 0: case 1: case 2: return infix("+", 3, x + y);
      case 3: case 4: case 5: return infix("-", 3, x - y);
      case 6: case 7: case 8: return infix("*", 4, x * y);
      case 9: case 10: return infix("/", 4, when(divides, x / y));
      case 11: return infix("//", 4, when(divides && far_from_whole(x / y), std::floor(x / y)));
      case 12: return infix("%", 4, when(divides && far_from_whole(x / y), x - y * std::floor(x / y)));
      case 13: return infix("^", 6, when(x > 0.2, std::pow(x, y)));
      case 14: return {a.above(5) + "^3", x * x * x, 6};
      case 15: return {"-" + a.above(4), -x, 5};
      case 16: return call("exp", std::exp(x));
      case 17: return call("log", when(x > 0.1, std::log(x)));
      case 18: return call("sqrt", when(x > 0.1, std::sqrt(x)));
      case 19: return call("abs", std::abs(x));
      case 20: return call("ceil", when(far_from_whole(x), std::ceil(x)));
      case 21: return pick(2) == 0 ? call("sin", std::sin(x)) : call("atan", std::atan(x));
      case 22: return pick(2) == 0 ? call("cos", std::cos(x)) : call("acos", when(std::abs(x) < 0.9, std::acos(x)));
      case 23: return {fmt::format("{0} / (exp({0} / 2) - 1)", a.above(3)), when(std::abs(x) > 0.1, x / std::expm1(x / 2)), 4};
      default: break;
    }
    // clang-format on
    const Formula chooser = condition(depth);
    return {fmt::format("if({}, {}, {})", chooser.text, a.text, b.text), chooser.value != 0 ? x : y};
  }

  std::mt19937 random_;
  std::vector<Formula> names_;
};

template <class Real>
HostSheet<Real> resting_sheet(const ModelPtr& model) {
  HostSheet<Real> sheet(model, 2);
  sheet.dt = 0.1;
  return sheet;
}

template <class Real>
void expect_one_step(const HostSheet<Real>& found, double tolerance) {
  const std::vector<double> expected = stepped_plainly(resting_sheet<double>(found.model), 1).cell(0);
  EXPECT_THAT(found.cell(0), testing::Pointwise(testing::DoubleNear(tolerance), expected));
}

TEST(RandomModels, AreReadAndSteppedAsWritten) {
  for (unsigned seed = 0; seed < 1000 && !HasFailure(); ++seed) {
    const RandomModel written(seed, 4);
    SCOPED_TRACE(written.text);
    const ModelPtr model = parse_model(written.text, "random");
    EXPECT_THAT(derivatives_at(*model, model->initial_state()),
                testing::Pointwise(testing::DoubleNear(1e-10), written.derivatives));
    const HostSheet<double> stepped = resting_sheet<double>(model).on_cpu({1}, 1);
    expect_one_step(stepped, 1e-10);
    expect_one_step(resting_sheet<float>(model).on_cpu({1}, 1), 1e-3);
    SingleCell cell(*model, stepped.constants, stepped.dt);
    cell.step();
    EXPECT_THAT(stepped.cell(0), testing::Pointwise(testing::DoubleNear(1e-10), cell.states()));
  }
}

TEST(RandomModels, GenerateKernelsThatAgree) {
  SKIP_WITHOUT_NVRTC();
  for (unsigned seed = 0; seed < 3; ++seed) {
    const RandomModel written(seed, 60);
    SCOPED_TRACE(written.text);
    const ModelPtr model = parse_model(written.text, "random");
    if (seed == 0) expect_one_step(emulated(resting_sheet<double>(model), {1}), 1e-10);
    expect_one_step(emulated(resting_sheet<float>(model), {1}), 1e-3);
  }
}

TEST(DamagedModels, AreReadOrRefusedWithALine) {
  constexpr std::string_view letters = "()[]=:#\\\"\n\t ,.-^<e0V";
  std::mt19937 random(1);
  int refused = 0;
  constexpr int trials = 3000;
  for (int trial = 0; trial < trials; ++trial) {
    std::string text = built_in_models()[trial % built_in_models().size()].model()->source;
    for (int change = 0; change <= trial % 3; ++change)
      text.replace(random() % text.size(), random() % 3, random() % 2, letters[random() % letters.size()]);
    try {
      EXPECT_THAT(generated_source(*parse_model(text, "damaged"), 4), testing::HasSubstr("update"));
    } catch (const ModelError& error) {
      ++refused;
      ASSERT_THAT(error.what(), testing::StartsWith(fmt::format("damaged:{}: ", error.line)));
    }
  }
  EXPECT_GT(refused, trials / 4);
  EXPECT_LT(refused, trials * 9 / 10);
}

}  // namespace
}  // namespace rotor::cell
