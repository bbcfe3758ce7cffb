#include <cmath>

#include "sim/cell/lowering/computation.hpp"
#include "sim/cell/schemes.hpp"
#include "sim/cell/single_cell.hpp"
#include "sim/cell/stepper.hpp"
#include "tests/sim/cell/models.hpp"

namespace rotor::cell {
namespace {

using testing::ElementsAre;

double x_after_a_step(const Model& model, double dt) {
  SingleCell cell(model, model.default_constants(), dt);
  cell.step();
  return cell.states()[1];
}

TEST(Gates, AreFoundHoweverTheyAreWritten) {
  // Each goes from 0.5 towards 0.25 at the rate 8.
  for (const char* formula :
       {"(0.25 - x) / 0.125", "2 * (1 - x) - 6 * x", "-(x - 0.25) * V / -10", "if(V < 0, 2 - 8 * x, -x)",
        "piecewise(V < -90, 1, V < 0, (0.25 - x) / if(V < -70, 0.125, 3), -x)", "(1 - 4 * x) * exp(V + 80) * 2"}) {
    const ModelPtr model = two_states("-V", formula);
    EXPECT_THAT(find_gates(*model), ElementsAre(false, true)) << formula;
    EXPECT_NEAR(x_after_a_step(*model, 0.5), 0.25 + 0.25 * std::exp(-4), 1e-14) << formula;
  }
}

TEST(Gates, AreNotStatesThatAreOtherThanLinear) {
  for (const char* formula : {"x * (1 - x)", "1 / x", "if(x < 1, 1 - x, 0)", "exp(x)", "V"}) {
    const ModelPtr model = two_states("-V", formula);
    EXPECT_THAT(find_gates(*model), ElementsAre(false, false)) << formula;
    EXPECT_NEAR(x_after_a_step(*model, 0.5), 0.5 + 0.5 * derivatives_at(*model, {-80, 0.5})[1], 1e-13) << formula;
  }
}

TEST(Gates, TakeARateOfZero) { EXPECT_EQ(x_after_a_step(*two_states("0", "3 - (V + 80) * x"), 0.5), 2); }

TEST(MarkovChains, KeepTheirSumAndAreStableAtAnyRate) {
  const ModelPtr model = parse_model(model_text("dot(V) = 0 label membrane_potential\nk = -1e4 * V\n"
                                                "dot(x) = k * (y - 2 * x)\ndot(y) = k * (2 * x - y) + z - 3 * y\n"
                                                "dot(z) = 3 * y - z",
                                                "c.y = 0.5\nc.z = 0"),
                                     "chain");
  EXPECT_THAT(find_schemes(*model).chains, ElementsAre(ElementsAre(1, 2, 3)));
  SingleCell cell(*model, {}, 0.1);
  for (int i = 0; i < 200; ++i) cell.step();
  EXPECT_THAT(cell.states().subspan(1), testing::Pointwise(testing::DoubleNear(1e-9), {1.0 / 9, 2.0 / 9, 6.0 / 9}));
}

TEST(Singularities, TakeTheirLimit) {
  const std::pair<const char*, double> cases[] = {
      {"(V + 47) / (1 - exp(-0.1 * (V + 47)))", 10},
      {"0.1 * (-V - 47) / (exp((-47 - V) / 15) - 1)", 1.5},
      {"(exp(0.04 * (V + 47)) - 1) / ((V + 47) * x)", 0.08},
      {"(V - half) * x * ((3 * exp(z) - 1) / (-1 + exp(z)))\nhalf = -47\nz = 2 * (V - half) / k\nk = 26", 13},
      {"(V - E) / (1 - exp((E - V) / 25))\nE = -94 * x", 25},
      {"if(V < 0, 2 * x, V) / (exp(if(V < 0, 2 * x, V)) - 1) * (exp(1) - 1)", 1},
      {"(V + 47)^1 / (exp(V + 47) - 1)", 1},
  };
  for (const auto& [formula, limit] : cases) {
    const ModelPtr model = two_states("0", formula);
    EXPECT_NEAR(derivatives_at(*model, {-47, 0.5})[1], limit, 1e-13) << formula;
    EXPECT_NEAR(derivatives_at(*model, {-47 + 1e-12, 0.5})[1], limit, 1e-11) << formula;
  }
}

TEST(Singularities, AreNotTakenForRemovableWhenASliderCouldPartTheRoots) {
  const ModelPtr model = two_states("0", "(V - a) / (exp(V - b) - 1)", "a = 15\nb = 15");
  EXPECT_NEAR(derivatives_of(*model, {std::array{17.0, 0.0}, std::array{14.0, 15.0}})[1], 3 / std::expm1(2), 1e-15);
  EXPECT_TRUE(std::isfinite(derivatives_at(*model, {15, 0})[1]));
}

TEST(Simplify, LeavesConstantsToTheHost) {
  const ModelPtr model =
      two_states("-(g * (V - E) / C + pace * 50)", "if(V < E, (1 - x) / g, -x / sqrt(C))", "g = 2\nE = -70\nC = 3");
  const Computation update = cell_update(*model, false);
  std::vector<Op> operations;
  operations.reserve(update.order.size());
  for (const NodeId id : update.order) operations.push_back(update.graph[id].op);
  EXPECT_THAT(operations, ElementsAre(Op::multiply_add, Op::add, Op::less, Op::select, Op::select, Op::multiply_add));
}

}  // namespace
}  // namespace rotor::cell
