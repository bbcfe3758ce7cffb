#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "support/error.hpp"
#include "support/files.hpp"
#include "tests/sim/membrane/systems.hpp"

// Runs of pLinguaCore 4 and P-Lingua 5, repeated here.
namespace rotor::membrane {
namespace {

using nlohmann::json;

std::string data(const std::string& name) { return read_file("tests/data/membrane/" + name, 1'000'000); }

json to_json(const Model& model, const Multiset& objects) {
  json counts = json::object();
  for (const Item& item : objects) counts[model.alphabet[item.symbol]] = item.count;
  return counts;
}

SharedProblem problem_of(const json& reference) {
  const Formula formula{reference["n"], reference["clauses"]};
  std::string dimacs = fmt::format("p cnf {} {}\n", formula.variables, formula.clauses.size()), input;
  for (std::size_t j = 0; j < formula.clauses.size(); ++j) {
    for (const int literal : formula.clauses[j]) {
      dimacs += fmt::format("{} ", literal);
      input += fmt::format("@ms(2) += {}{{{},{}}};", literal > 0 ? "s" : "sp", std::abs(literal), j + 1);
    }
    dimacs += "0\n";
  }
  if (reference["family"] == "B1") {
    return plingua_problem("b1.pli", fmt::format("{} def main() {{ sat({}, {}); {} }}", data("sat_tissue_b1.pli"),
                                                 formula.variables, formula.clauses.size(), input));
  }
  return sat_problem(read_dimacs(Source("", dimacs)), reference["family"] == "A" ? "active" : "tissue");
}

void expect_trace(const std::string& name, const EngineOptions& options) {
  const json reference = json::parse(data("traces/" + name + ".json"));
  const SharedProblem problem = problem_of(reference);
  const Model& model = problem->model;
  const auto engine = make_engine(problem, options);
  for (const int step : reference["choice_independent_steps"]) {
    while (engine->steps() < step) ASSERT_TRUE(engine->step());
    std::multiset<std::string> found, expected;
    for (const json& membrane : reference["trace"][step]["membranes"]) expected.insert(membrane.dump());
    for (std::size_t index = 0; index < engine->membranes(); ++index) {
      const Membrane m = engine->membrane(index);
      const int charge = (m.charge == Charge::Positive) - (m.charge == Charge::Negative);
      found.insert(json::array({model.labels[m.label], charge, to_json(model, m.objects)}).dump());
    }
    ASSERT_EQ(found, expected) << "step " << step;
    ASSERT_EQ(to_json(model, engine->environment()), reference["trace"][step]["env"]) << "step " << step;
  }
  while (engine->step()) {
  }
  EXPECT_EQ(engine->steps(), reference["steps"]);
  EXPECT_EQ(to_json(model, engine->environment()), reference["trace"].back()["env"]);
}

class ReferenceTrace : public testing::TestWithParam<std::string> {};

TEST_P(ReferenceTrace, MatchesOnTheCpu) {
  expect_trace(GetParam(), generic_cpu);
  for (const std::uint64_t seed : {1, 2, 3}) expect_trace(GetParam(), {.seed = seed});
  if (!GetParam().starts_with("B1")) expect_trace(GetParam(), specific_cpu);
}

TEST(ReferenceTraces, MatchOnTheGpu) {
  SKIP_WITHOUT_GPU();
  for (const std::string formula : {"_sat_n2", "_sat_n4", "_unsat_n2"}) {
    expect_trace("A" + formula, generic_gpu);
    expect_trace("A" + formula, specific_gpu);
    expect_trace("B2" + formula, specific_gpu);
  }
}

INSTANTIATE_TEST_SUITE_P(Nine, ReferenceTrace,
                         testing::Values("A_sat_n2", "A_sat_n4", "A_unsat_n2", "B1_sat_n2", "B1_sat_n4", "B1_unsat_n2",
                                         "B2_sat_n2", "B2_sat_n4", "B2_unsat_n2"),
                         [](const auto& test) { return test.param; });

struct Probe {
  std::string name, model, main, v4, v5;
};

// The simulators also list a tissue's environment as a membrane labelled 0.
std::string without_environment(const std::string& result) {
  std::istringstream words(result);
  std::string kept;
  for (std::string word; words >> word;) {
    if (!word.ends_with("]0")) kept.append(kept.empty() ? "" : " ").append(word);
  }
  return kept;
}

std::vector<Probe> probes() {
  std::istringstream lines(data("probes.txt"));
  std::vector<Probe> all;
  for (std::string line, v4, v5; std::getline(lines, line);) {
    if (!line.starts_with("## ")) continue;
    std::getline(std::getline(lines, v4), v5);
    const std::size_t close = line.find(">  \""), open = line.rfind(" <", close);
    std::string main = line.substr(close + 4, line.size() - close - 5);
    if (const std::size_t escape = main.find("\\n"); escape != std::string::npos) main.replace(escape, 2, "\n");
    all.push_back({line.substr(3, open - 3), line.substr(open + 2, close - open - 2), main,
                   without_environment(v4.substr(6)), without_environment(v5.substr(6))});
  }
  return all;
}

std::string result_of(const Probe& probe, bool version5) {
  try {
    return outcome(program(probe.model, probe.main, version5));
  } catch (const InputError&) {
    return "ERROR";
  }
}

// Where the two disagree on more than arithmetic and scope, Rotor gives one result for both dialects.
std::string expected_of(const Probe& probe, bool version5) {
  const std::set<std::string> by_dialect = {"7/2, -7%3", "2^3, 2^3^2, -2^2", "range variable shadows a let"};
  const std::map<std::string, std::string> settled = {
      {"division of a non-elementary membrane", "0 steps env() []1 [a]2 [x]3"},
      {"transition: competing rules", "1 steps env() [c*4]1"},
      {"@d", probe.v5},
      {"tissue: division vs communication", "2 steps env(x*2) []1 [b,y]2 [c,y]2"},
      {"statements after a stray semicolon", "0 steps env() [a,b]1"},
      {"@round", "0 steps env() [a{" + std::string(version5 ? "3" : "4") + "}]1"}};
  if (settled.contains(probe.name)) return settled.at(probe.name);
  if (by_dialect.contains(probe.name)) return version5 ? probe.v5 : probe.v4;
  return probe.v4 == "ERROR" ? probe.v5 : probe.v4;
}

TEST(Probes, EndAsTheReferenceSimulatorsDoWhereTheSemanticsAgree) {
  const std::vector<Probe> all = probes();
  ASSERT_EQ(all.size(), 51);
  for (const Probe& probe : all) {
    for (const bool version5 : {false, true}) {
      EXPECT_EQ(result_of(probe, version5), expected_of(probe, version5)) << probe.name << (version5 ? " (v5)" : "");
    }
  }
}

}  // namespace
}  // namespace rotor::membrane
