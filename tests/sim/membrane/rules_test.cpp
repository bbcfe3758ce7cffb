#include <fmt/format.h>

#include "sim/membrane/session/run.hpp"
#include "support/embedded.hpp"
#include "tests/sim/membrane/systems.hpp"

// The rules as a class sees them: as written, as selected, and all that could have been selected.
namespace rotor::membrane {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

SharedProblem example(const std::string& name) {
  return plingua_problem(name, embedded("assets/membrane/examples/" + name + ".pli"));
}

std::string text_of(std::span<const Term> terms) {
  std::string text;
  for (const Term& term : terms) {
    text += (text.empty() ? "" : " ") + term.base;
    if (!term.subscript.empty()) text += "_" + term.subscript;
    if (!term.superscript.empty()) text += "^" + term.superscript;
  }
  return text;
}

std::string text_of(const ShownObjects& shown) {
  std::string text;
  for (const auto& object : shown.objects)
    text += text_of({&object.term, 1}) + (object.taken_by == none ? " " : fmt::format("({}) ", object.taken_by + 1));
  return text;
}

Snapshot at(Run& run, std::int64_t step, const ViewRequest& view = {.selection = true}) {
  while (run.step_toward(step)) continue;
  return run.snapshot(view);
}

Choices choices_in(const SharedProblem& problem) {
  return find_choices(problem->model, RuleIndex(problem->model), Configuration(problem->model.membranes, {}));
}

TEST(RuleListing, KeepsTheVariablesRangesAndCommentsOfTheSource) {
  const RuleListing listing(*sat_problem(random_3sat(3, 2, 1)));
  EXPECT_EQ(text_of(listing.schemas[0].rule), "[ d_k ]_2^0 → [ d_k ]_2^+ [ d_k ]_2^−");
  EXPECT_THAT(listing.schemas[0].heading, testing::StartsWith("Generation"));
  EXPECT_EQ(text_of(listing.schemas[5].rule), "[ x_j,i → x_j,i−1 ]_2^+");
  EXPECT_EQ(listing.schemas[5].ranges, "1 ≤ j ≤ m,  2 ≤ i ≤ n");
  EXPECT_EQ(listing.schemas[5].rules, 4);
  EXPECT_EQ(listing.schemas[13].ranges, "n ≤ k ≤ 3n+2m+2,  k ≠ 3n−2");
  EXPECT_EQ(text_of(RuleListing(*example("tissue_ring")).schemas[1].rule), "(i mod n+1, ticket_i / stamp^i , 0)");

  const RuleListing types(*example("rule_types"));
  EXPECT_EQ(types.schemas[0].heading, "");
  EXPECT_EQ(types.schemas[3].remark, "division");
  const std::string windows =
      "\xEF\xBB\xBF@model<transition>\r\ndef main() {\r\n@mu=[a]'1;\r\n/* Only\r\n one */\r\n[a-->b]'1;\r\n}";
  EXPECT_EQ(RuleListing(*plingua_problem("windows.pli", windows)).schemas[0].heading, "Only one");
}

TEST(Choices, AreTheMaximalSelections) {
  using Ways = std::vector<std::vector<Count>>;
  const auto ways = [](const char* model, const char* main) {
    return choices_in(program(model, main)).contests.at(0).ways;
  };
  EXPECT_EQ(ways("transition", "@mu = [a*5]'1; [a*2 --> b]'1; [a*3 --> c]'1;"), (Ways{{2, 0}, {1, 1}}));
  EXPECT_EQ(ways("transition", "@mu = [a*5]'1; (2) [a --> b]'1; (1) [a*2 --> c]'1;"), (Ways{{2, 1}}));
  EXPECT_EQ(ways("membrane_division", "@mu = [[a,b]'2]'1; [a]'2 --> c; [b]'2 --> []'2 d;"), (Ways{{1, 0}, {0, 1}}));
  EXPECT_EQ(ways("tissue_psystems", "@mu = [[a,b]'1 []'2]'0; [a]'1 --> [c]'1 [c]'1; [b]'1 <--> [#]'2;"),
            (Ways{{1, 0}, {0, 1}}));
  EXPECT_THAT(choices_in(program("membrane_division", "@mu = [a*2 []'2 []'2]'1; a []'2 --> [a];")).contests, IsEmpty());
  const Contest huge =
      choices_in(program("transition", "@mu = [a*(10^15)]'1; [a --> b]'1; [a --> c]'1;")).contests.at(0);
  EXPECT_EQ(huge.ways.size(), Choices::max_ways);
  EXPECT_FALSE(huge.all_ways);
}

// Whatever the engine does with any seed is a branch of the tree, and source order is the first.
void expect_tree_holds_every_run(const SharedProblem& problem) {
  const Model& model = problem->model;
  const ComputationTree tree(model, RuleIndex(model), Configuration(model.membranes, {}), 0, 2);
  if (std::ranges::any_of(tree.nodes, &ComputationTree::Node::cut_short)) return;
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    const auto engine = make_engine(problem, {.seed = seed == 0 ? std::nullopt : std::optional(seed)});
    for (const ComputationTree::Node* node = tree.nodes.data(); node->depth < 2;) {
      ASSERT_EQ(engine->step(), !node->halted);
      if (node->halted) break;
      std::vector<Membrane> membranes(engine->membranes());
      for (std::size_t i = 0; i < membranes.size(); ++i) membranes[i] = engine->membrane(i);
      const ConfigurationKey key = key_of(Configuration(membranes, engine->environment()));
      const auto child = std::ranges::find(node->children, key, [&](std::size_t one) { return tree.nodes[one].key; });
      ASSERT_NE(child, node->children.end());
      ASSERT_TRUE(seed != 0 || node->depth > 0 || child == node->children.begin());
      node = &tree.nodes[*child];
    }
  }
}

TEST(ComputationTree, HoldsEveryRunOfTheEngine) {
  Random random(3);
  for (int trial = 0; trial < 80; ++trial)
    ASSERT_NO_FATAL_FAILURE(expect_tree_holds_every_run(random_active_system(random, trial % 3)));
  expect_tree_holds_every_run(sat_problem(random_3sat(3, 2, 1), "tissue"));
  expect_tree_holds_every_run(
      program("transition", "@mu = [a*3 [x]'2 []'2]'1; [a []'2 --> [b]'2]'1; [a [x]'2 --> []'2]'1; [x --> @d]'2;"));
}

TEST(ComputationTree, JoinsBranchesThatDifferOnlyInTheOrderOfMembranes) {
  membrane::Run run(example("choice"), {});
  const auto tree = run.snapshot({.tree_depth = 2}).tree;
  EXPECT_EQ(tree->nodes[0].children.size(), 13 * 12 * 11 / 6) << "three numbers of heads from 0 to 10, in any order";
  EXPECT_TRUE(std::ranges::none_of(tree->nodes, &ComputationTree::Node::cut_short));
}

TEST(Run, KeepsAChoiceMadeByHandThroughGoingBack) {
  membrane::Run run(example("evens"), {});
  EXPECT_EQ(text_of(at(run, 1).selection->regions[1]), "a^2(1) b^4 ");
  run.choose(0, *at(run, 1).selection->contests[0].rivals[1].way_with_more);
  EXPECT_EQ(text_of(at(run, 1).selection->regions[1]), "a(1) a(2) b^4 ");
  EXPECT_THAT(at(run, 2).activity.applied, ElementsAre(Pair(0, 1), Pair(1, 1)));
  run.choose(0, 1);
  EXPECT_TRUE(at(run, 9).answer);
  at(run, 0);
  EXPECT_EQ(text_of(at(run, 9).shown[0].contents), "b^6 ");
  run.forget_choices();
  EXPECT_EQ(text_of(at(run, 9).shown[0].contents), "a^2 b^36 ");
}

TEST(Run, GoesToAnyNodeOfTheTree) {
  membrane::Run run(example("evens"), {.seed = 4});
  const auto tree = run.snapshot({.tree_depth = 3}).tree;
  EXPECT_EQ(text_of(tree->nodes[2].configuration), "[ a b^2 ]_1");
  for (std::size_t node = 0; node < tree->nodes.size(); ++node)
    EXPECT_THAT(at(run, run.follow(*tree, node), {.tree_depth = 3}).tree_nodes_now, testing::Contains(node));
}

TEST(Run, FollowsAMembraneThroughDissolution) {
  membrane::Run run(example("rule_types"), {});
  const Snapshot dissolved = at(run, 4, {.inspected = 1});
  EXPECT_EQ(dissolved.inspection.dissolved, 1);
  EXPECT_EQ(dissolved.inspection.membrane.index, 0);
  EXPECT_EQ(text_of(dissolved.inspection.applied.firings.at(0).rule), "[ e ]_2^− → g");
  EXPECT_THAT(dissolved.activity.applicable, ElementsAre(5));
  EXPECT_EQ(at(run, 5, {.inspected = 1}).inspection.applied.firings.size(), 1);
  for (const int step : {5, 3})
    EXPECT_EQ(text_of(at(run, step, {.inspected = 2}).inspection.membrane.contents), "c^6 f ");
}

// What is shown as selected must be what the engine then does.
void expect_shows_what_it_applies(const SharedProblem& problem, const EngineOptions& options) {
  membrane::Run run(problem, options);
  const auto reference = make_engine(problem, options);
  const Model& model = problem->model;
  while (reference->steps() < 5 && reference->membranes() < 30 && reference->step()) {
    for (std::size_t index = 0; index < reference->membranes(); ++index) {
      const Snapshot snapshot =
          at(run, reference->steps(), {.inspected = at(run, reference->steps()).numbering.number_of(index)});
      ASSERT_EQ(snapshot.inspection.membrane.index, index);
      const std::optional<LastStep> last = reference->last_step(index);
      for (const Firing& own : last->firings) {
        ASSERT_TRUE(std::ranges::any_of(snapshot.inspection.applied.firings, [&](const ShownFiring& shown) {
          return shown.rule == typeset(model, model.rules[own.rule]) && shown.times >= own.times;
        }));
      }
    }
  }
}

TEST(Run, ShowsWhatTheEngineApplies) {
  Random random(8);
  for (std::uint64_t trial = 0; trial < 30; ++trial)
    ASSERT_NO_FATAL_FAILURE(expect_shows_what_it_applies(random_active_system(random, 3), {.seed = trial}));
  expect_shows_what_it_applies(sat_problem(random_3sat(3, 2, 1), "tissue"), specific_cpu);
}

TEST(Run, ShowsWhatTheGenericGpuEngineAppliesAndDissolves) {
  SKIP_WITHOUT_GPU();
  Random random(8);
  for (std::uint64_t trial = 0; trial < 20; ++trial) {
    const SharedProblem problem = random_active_system(random, 3);
    const EngineOptions on_gpu{.processor = Processor::Gpu, .memory = 1'000'000};
    EngineOptions seeded = on_gpu;
    seeded.seed = trial;
    ASSERT_NO_FATAL_FAILURE(expect_shows_what_it_applies(problem, seeded));
    const auto cpu = make_engine(problem, {}), gpu = make_engine(problem, on_gpu);
    while (cpu->steps() < 5 && cpu->step() && gpu->step()) ASSERT_EQ(gpu->dissolved(), cpu->dissolved());
  }
}

TEST(Run, MarksEverySolutionOfAFormula) {
  const Formula formula = read_typed_formula(Source("", "(a|b)&(b|c)"));
  for (const char* family : {"active", "tissue"}) {
    for (const EngineOptions& options : {generic_cpu, specific_cpu}) {
      membrane::Run run(sat_problem(formula, family), options);
      const Snapshot end = at(run, run.end());
      for (const ShownMembrane& membrane : std::span(end.shown).subspan(1))
        EXPECT_EQ(membrane.is_solution, satisfies(formula, membrane.candidate.numbers)) << family;
    }
  }
}

}  // namespace
}  // namespace rotor::membrane
