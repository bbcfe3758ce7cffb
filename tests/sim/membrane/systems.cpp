#include "tests/sim/membrane/systems.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "sim/membrane/notation.hpp"

namespace rotor::membrane {
namespace {

std::string compact(const Model& model, const Multiset& objects) {
  std::string text = objects.empty() ? "" : to_text(model, objects);
  std::erase(text, ' ');
  return text;
}

void expect_same_membrane(const Model& model, const Membrane& a, const Membrane& b) {
  if (a == b) return;
  FAIL() << to_text(a.charge) << '[' << to_text(model, a.objects) << "] in " << a.parent << " differs from\n"
         << to_text(b.charge) << '[' << to_text(model, b.objects) << "] in " << b.parent;
}

void expect_same_state(const Problem& problem, Engine& a, Engine& b, Random& random) {
  ASSERT_EQ(a.membranes(), b.membranes());
  ASSERT_EQ(a.objects(), b.objects());
  ASSERT_EQ(a.environment(), b.environment());
  ASSERT_EQ(a.halted(), b.halted());
  for (std::size_t index = 0; index < a.membranes(); ++index) {
    ASSERT_NO_FATAL_FAILURE(expect_same_membrane(problem.model, a.membrane(index), b.membrane(index))) << index;
  }
  for (const std::size_t index : {std::size_t{0}, random.below(a.membranes())}) {
    const auto first = a.last_step(index), second = b.last_step(index);
    ASSERT_EQ(first.has_value(), a.steps() > 0);
    ASSERT_EQ(second.has_value(), a.steps() > 0);
    if (!first) continue;
    ASSERT_NO_FATAL_FAILURE(expect_same_membrane(problem.model, first->before, second->before)) << "before " << index;
    ASSERT_EQ(first->firings, second->firings) << index;
  }
  const MapPoint size = map_size(a.membranes());
  const MapWindow window{
      static_cast<MapQuantity>(random.below(3)), static_cast<int>(random.below(2)), 0, 0, size.x, size.y};
  ASSERT_EQ(a.map(window), b.map(window)) << "quantity " << static_cast<int>(window.quantity);
}

}  // namespace

SharedProblem program(std::string_view model, std::string_view main, bool version5) {
  return plingua_problem("test.pli", fmt::format("@model<{}>{}\ndef main() {{\n{}\n}}", model,
                                                 version5 ? " @include <transition_model.pli>" : "", main));
}

SharedProblem input_file(const std::string& name, std::string_view family) {
  return open_problem("tests/data/membrane/inputs/" + name, family_named(family));
}

SharedProblem sat_problem(const Formula& formula, std::string_view family) {
  return family_problem(family_named(family), formula);
}

SharedProblem factor_problem(std::uint64_t number) { return family_problem(family_named("factor"), number); }

std::unique_ptr<Engine> run_to_end(const SharedProblem& problem, const EngineOptions& options) {
  std::unique_ptr<Engine> engine = make_engine(problem, options);
  while (engine->step()) {
  }
  return engine;
}

std::string outcome(const Model& model, const Engine& engine) {
  std::vector<std::string> membranes;
  for (std::size_t index = 0; index < engine.membranes(); ++index) {
    const Membrane membrane = engine.membrane(index);
    membranes.push_back(fmt::format("{}[{}]{}", membrane.charge == Charge::Neutral ? "" : to_text(membrane.charge),
                                    compact(model, membrane.objects), model.labels[membrane.label]));
  }
  std::ranges::sort(membranes);
  return fmt::format("{} steps env({}) {}", engine.steps(), compact(model, engine.environment()),
                     fmt::join(membranes, " "));
}

std::string outcome(const SharedProblem& problem, const EngineOptions& options) {
  return outcome(problem->model, *run_to_end(problem, options));
}

void expect_same_run(const SharedProblem& problem, const EngineOptions& first, const EngineOptions& second,
                     std::int64_t max_steps) {
  const auto a = make_engine(problem, first), b = make_engine(problem, second);
  Random random(1);
  for (bool going = true; going && a->steps() <= max_steps;) {
    ASSERT_NO_FATAL_FAILURE(expect_same_state(*problem, *a, *b, random)) << problem->title << ", step " << a->steps();
    going = a->step();
    ASSERT_EQ(b->step(), going) << problem->title << ", step " << a->steps();
  }
}

Formula random_formula(Random& random, int max_variables, int max_clauses) {
  const std::uint64_t variables = 1 + random.below(max_variables), clauses = 1 + random.below(max_clauses);
  std::string text = fmt::format("p cnf {} {}\n", variables, clauses);
  for (std::uint64_t clause = 0; clause < clauses; ++clause) {
    for (std::uint64_t left = random.below(40) == 0 ? 0 : 1 + random.below(5); left > 0; --left) {
      text += fmt::format("{}{} ", random.below(2) == 0 ? "" : "-", 1 + random.below(variables));
    }
    text += "0\n";
  }
  return read_dimacs(Source("random.cnf", text));
}

bool satisfies(const Formula& formula, const Numbers& assignment) {
  return std::ranges::all_of(formula.clauses, [&](const Clause& clause) {
    return std::ranges::any_of(clause, [&](int literal) { return assignment.at(std::abs(literal) - 1) == literal; });
  });
}

int count_models(const Formula& formula) {
  int models = 0;
  for (int bits = 0; bits < 1 << formula.variables; ++bits) {
    Numbers assignment;
    for (int v = 1; v <= formula.variables; ++v) assignment.push_back((bits >> (v - 1) & 1) != 0 ? v : -v);
    models += satisfies(formula, assignment);
  }
  return models;
}

SharedProblem random_active_system(Random& random, int children) {
  const auto pick = [&](std::initializer_list<const char*> choices) {
    return choices.begin()[random.below(choices.size())];
  };
  const auto object = [&] { return pick({"a", "b", "c", "d"}); };
  const auto charge = [&] { return pick({"", "", "+", "-"}); };
  std::string main = "@mu = [";
  for (int child = 0; child < children; ++child) {
    main += fmt::format("{}[{}, {}*2]'{} ", charge(), object(), object(), pick({"2", "3"}));
  }
  main += "]'1; @ms(1) = a*2, b, c*3;";
  // Each form takes a charge, an object, a label, and then pairs of a charge and an object.
  for (int rule = 0; rule < 24; ++rule) {
    const char* form = pick({"{0}[{1} --> {4}, {6}*2]'{2};", "{0}[{1} --> #]'{2};", "{1} {0}[]'{2} --> {3}[{4}];",
                             "{1} {0}[]'{2} --> {3}[{4}];", "{0}[{1}]'{2} --> {3}[] {4};", "{0}[{1}]'{2} --> {4};",
                             "{0}[{1}]'{2} --> {3}[{4}] {5}[{6}];"});
    main += fmt::format(fmt::runtime(form), charge(), object(), pick({"1", "2", "2", "3"}), charge(), object(),
                        charge(), object());
  }
  Problem problem = *program("membrane_division", main);
  problem.title = main;
  return std::make_shared<Problem>(std::move(problem));
}

}  // namespace rotor::membrane
