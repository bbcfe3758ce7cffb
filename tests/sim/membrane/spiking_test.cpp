#include <fmt/format.h>

#include <regex>

#include "sim/membrane/spiking/pattern.hpp"
#include "sim/membrane/spiking/session.hpp"
#include "support/embedded.hpp"
#include "tests/sim/membrane/systems.hpp"

namespace rotor::membrane {
namespace {

using spiking::Simulation;
using testing::ElementsAre;
using testing::HasSubstr;

SharedProblem network(std::string_view main) { return program("spiking_psystems", main); }
SharedProblem websnapse(std::string_view text) { return plingua_problem("test.json", text); }

SharedProblem spiking_example(const std::string& name, const ModelSettings& settings = {}) {
  return plingua_problem(name, embedded("assets/membrane/spiking/" + name), {}, settings);
}

Simulation fired(const SharedProblem& problem, std::uint64_t seed = 1, std::int64_t steps = 1000) {
  Simulation simulation(problem->spiking_system, Processor::Cpu, seed);
  while (simulation.steps() < steps && simulation.step()) continue;
  return simulation;
}

std::vector<Count> spikes_in(const Simulation& simulation) {
  std::vector<Count> counts;
  for (const spiking::NeuronState& neuron : simulation.neurons()) counts.push_back(neuron.spikes);
  return counts;
}

std::string train_of(const Simulation& simulation) { return simulation.trains().at(0).digits(1, simulation.steps()); }

TEST(Spiking, AClosedNeuronLosesWhatItIsSent) {
  Simulation simulation(input_file("closed-neuron.pli")->spiking_system, Processor::Cpu, 1);
  const std::vector<Count> expected[] = {{2, 1, 0}, {1, 1, 0}, {0, 1, 1}, {0, 1, 1}, {0, 1, 1}, {0, 0, 2}};
  for (const std::vector<Count>& counts : expected) {
    ASSERT_TRUE(simulation.step());
    std::vector<Count> found = spikes_in(simulation);
    found.pop_back();  // the environment
    EXPECT_EQ(found, counts) << "step " << simulation.steps();
  }
  EXPECT_FALSE(simulation.step());
  EXPECT_EQ(train_of(simulation), "001001");
}

TEST(Spiking, AnOutputOfWebSnapseCountsWeights) {
  const Simulation simulation = fired(input_file("weighted.json"));
  EXPECT_EQ(train_of(simulation), "00633");
  EXPECT_EQ(spikes_in(simulation)[1], 0);
}

TEST(Spiking, TheSortersSort) {
  const std::pair<SharedProblem, Count> sorters[] = {{input_file("sorter.pli"), 128},
                                                     {spiking_example("sorter.pli"), 5},
                                                     {spiking_example("sorter.pli", {{{"n", 12}}}), 12}};
  for (const auto& [problem, n] : sorters) {
    const spiking::System& system = *problem->spiking_system;
    const Simulation simulation = fired(problem);
    const std::vector<Count> counts = spikes_in(simulation);
    EXPECT_EQ(system.rules.size(), n * n + n);
    EXPECT_EQ(simulation.steps(), n + 1);
    for (Count k = 1; k <= n; ++k)
      ASSERT_EQ(counts.at(std::ranges::find(system.names, fmt::format("o{{{}}}", k)) - system.names.begin()),
                n + 1 - k);
  }
}

TEST(Spiking, TheAdderAddsAnyTwoNumbers) {
  EXPECT_EQ(train_of(fired(spiking_example("adder.json"))), "011001");
  const auto lowest_first = [](int number) {
    const std::string bits = fmt::format("{:04b}", number);
    return std::string(bits.rbegin(), bits.rend());
  };
  for (int pair = 0; pair < 256; ++pair) {
    std::string text(embedded("assets/membrane/spiking/adder.json"));
    const std::size_t x = text.find("\"1011\""), y = text.find("\"0110\"");
    text.replace(x + 1, 4, lowest_first(pair / 16)).replace(y + 1, 4, lowest_first(pair % 16));
    const std::string train = train_of(fired(websnapse(text)));
    ASSERT_EQ(std::stoi(std::string(train.rbegin(), train.rend()), nullptr, 2), 2 * (pair / 16 + pair % 16));
  }
}

TEST(Spiking, TheGeneratorGivesEachNumberHalfAsOftenAsTheOneBefore) {
  const SharedProblem generator = spiking_example("generator.pli");
  std::map<std::int64_t, double> times;
  for (std::uint64_t seed = 0; seed < 4000; ++seed) ++times[fired(generator, seed).trains()[0].interval().value()];
  EXPECT_EQ(times.begin()->first, 2);
  for (int number = 2; number < 6; ++number) EXPECT_NEAR(times[number] / 4000, std::pow(0.5, number - 1), 0.025);
}

TEST(Spiking, ChoosesEvenlyAmongRulesWithAndWithoutAPattern) {
  const SharedProblem problem = network(
      R"(@mu = 1,2; @marcs = (1,2); @ms(1) = a*3; [a*3 --> a]'1; [a*3 --> #]'1; [a*2 --> a]'1; [a*3 --> a*2]'1 "a+";)");
  std::array<double, 3> times{};
  for (std::uint64_t seed = 0; seed < 3000; ++seed) ++times.at(spikes_in(fired(problem, seed))[1]);
  EXPECT_THAT(times, testing::Each(testing::DoubleNear(1000, 90)));
}

TEST(Spiking, PatternsMatchWhatARegexLibraryMatches) {
  Random random(5);
  const std::function<std::string(int)> draw = [&](int depth) -> std::string {
    constexpr const char* quantifiers[] = {"", "", "*", "+", "?", "{3}", "{2,}", "{1,3}"};
    if (depth == 0) return fmt::format("(a{{{}}}){}", 2 + random.below(5), quantifiers[random.below(8)]);
    return fmt::format("({}{}{}){}", draw(depth - 1), random.below(2) == 0 ? "|" : "", draw(0),
                       quantifiers[random.below(8)]);
  };
  for (int trial = 0; trial < 150; ++trial) {
    const std::string pattern = draw(trial % 2);
    const std::regex reference(pattern);
    const std::vector<spiking::Progression> lengths = spiking::compile_pattern(pattern);
    for (Count k = 0; k < 22; ++k) {
      const bool matches = std::ranges::any_of(lengths, [&](const spiking::Progression& one) {
        return one.first <= k && k <= one.last && (k - one.first) % one.step == 0;
      });
      ASSERT_EQ(matches, std::regex_match(std::string(k, 'a'), reference)) << pattern << " on " << k;
    }
  }
  EXPECT_EQ(fired(network(R"(@mu = 1; @ms(1) = a*(10^15); [a --> a]'1 "(a|aa)+";)"), 1, 3).steps(), 3);
}

TEST(Spiking, ReadsTheFormsOfPublishedPLinguaFiles) {
  const Simulation fed =
      fired(network("@mu = 1; @min = 1; @mout = 1; @minst = (1,1),(2,0),(5,3); @masynch = 0; @moutres_binary; [a*3 --> "
                    "a*2]'1; [a --> a]'1;"));
  EXPECT_EQ(train_of(fed), "010001") << "it waits for its input, and a digit is 1 however many spikes came";
  EXPECT_THAT(spikes_in(fired(network("@mu = 1,2; @marcs = (1,2),(1,2),(1,1); @ms(1) = a; [a --> a]'1;"), 1, 4)),
              ElementsAre(1, 4));
  EXPECT_THAT(spikes_in(fired(network("@mu = 1; @mu = 1; @ms(1) = a*9; @ms(1) = a; @ms(1) += a; @ms(7) = a;"))),
              ElementsAre(2, 2));
  EXPECT_THAT(network(R"(@mu = 1; [a --> a]'1 "a^2"; } def unused() { [a --> ;)")->model.warnings,
              ElementsAre(HasSubstr("'unused' is left out"), HasSubstr("matches no number")));
}

TEST(Spiking, ReadsTheSpellingsOfWebSnapse) {
  const SharedProblem older = websnapse(R"({"expected": [], "nodes": [
      {"id": "in", "type": "input", "spiketrain": "200"},
      {"id": "n_{0,1}", "type": "regular", "content": "0",
       "rules": ["\\left(a^2\\right)^\\ast / a \\rightarrow a^{12}", "a \\to 0", "a(aa)^{+}/a^{2}\\to \\lambda"]},
      {"id": "o", "type": "output", "spiketrain": ""}],
    "edges": [{"source": "in", "target": "n_{0,1}", "label": 1}, {"source": "n_{0,1}", "target": "o", "label": 3},
              {"source": "lost", "target": "o", "label": 1}]})");
  EXPECT_THAT(fired(older).trains()[0].arrivals, ElementsAre(spiking::Train::Arrival{2, 36}));
  EXPECT_THAT(older->model.warnings, ElementsAre(HasSubstr("\"lost\"")));
}

TEST(Spiking, RefusesWhatItCannotRunAndSaysWhere) {
  const std::pair<const char*, const char*> texts[] = {{"@mu = 1; @marcs = (1,2);", "3:10: no neuron is labelled 2"},
                                                       {"@mu = 1; [a --> a*2]'1;", "more spikes than it consumes"},
                                                       {"@mu = 1; [a --> #]'1 :: 1;", "cannot have a delay"},
                                                       {"@mu = 1; [a --> a]'1 \"(a\";", "lacks a ')'"},
                                                       {"@mu = 1; @ms(1) = b;", "only spikes"},
                                                       {"@mu = 1; @mseq = 1;", "not supported"},
                                                       {"@mu = n{i} : 1 <= i <= 10^9;", "past the limit"}};
  for (const auto& text : texts) EXPECT_THAT(test::refusal([&] { network(text.first); }), HasSubstr(text.second));
  const std::pair<const char*, const char*> files[] = {
      {"[]", "not a WebSnapse file"},
      {R"({"neurons": []})", "no neurons"},
      {R"({"neurons": [{"id": "a"}, {"id": "a"}]})", "neurons[1]: another neuron"},
      {R"({"neurons": [{"id": "a", "rules": ["a"]}]})", "neurons[0]: rules[0]"},
      {R"({"neurons": [{"id": "a"}], "synapses": [{"from": "a", "to": "a", "weight": 1.5}]})", "the weight must be"}};
  for (const auto& file : files) EXPECT_THAT(test::refusal([&] { websnapse(file.first); }), HasSubstr(file.second));
}

TEST(Spiking, StopsBeforeACountOverflows) {
  const SharedProblem growing =
      websnapse(R"({"neurons": [{"id": "n", "content": 1, "rules": ["a^+/a\\to a^{1000000000};0"]}],
      "synapses": [{"from": "n", "to": "n", "weight": 1000000000}]})");
  EXPECT_THROW(fired(growing), LimitReached);
}

// The GPU's kernels are these two loops, so this checks their logic where there is no GPU.
TEST(Spiking, FollowingTheSpikesIsTheSameAsVisitingEveryNeuron) {
  const auto chain = network(
      R"(@mu = {i} : 1<=i<=300; @marcs = ({i},{i+1}),({i},{i+2}) : 1<=i<=298; @ms(1) = a;
         { [a --> a]'{i} "a+" :: i%3; [a --> #]'{i} "aaa*"; } : 1<=i<=300;)");
  for (const auto& system :
       {std::make_shared<const spiking::System>(spiking::random_network(300, 2)), chain->spiking_system}) {
    Simulation simulation(system, Processor::Cpu, 7);
    const spiking::Tables tables = tables_of(*system);
    for (std::vector<spiking::NeuronState> neurons = simulation.neurons();
         simulation.steps() < 60 && simulation.step();) {
      std::vector<Count> received(neurons.size());
      for (spiking::NodeId node = 0; node < neurons.size(); ++node)
        fire(tables, node, neurons[node], [&](spiking::NodeId target, Count spikes) { received[target] += spikes; });
      for (spiking::NodeId node = 0; node < neurons.size(); ++node)
        neurons[node] = settle(tables, node, neurons[node], received[node], SplitMix(7, simulation.steps()).next());
      ASSERT_EQ(simulation.neurons(), neurons);
    }
    EXPECT_EQ(simulation.steps(), 60);
  }
}

TEST(Spiking, TheGpuMakesTheSameRun) {
  SKIP_WITHOUT_GPU();
  for (const auto& system :
       {input_file("closed-neuron.pli")->spiking_system, input_file("weighted.json")->spiking_system,
        input_file("sorter.pli")->spiking_system, spiking_example("generator.pli")->spiking_system,
        std::make_shared<const spiking::System>(spiking::random_network(20'000, 2))}) {
    Simulation cpu(system, Processor::Cpu, 3), gpu(system, Processor::Gpu, 0);
    gpu.reset(3);
    for (bool going = true; going && cpu.steps() < 140;) {
      ASSERT_TRUE(gpu.neurons() == cpu.neurons()) << "step " << cpu.steps();
      going = cpu.step();
      ASSERT_EQ(gpu.step(), going);
    }
    EXPECT_EQ(gpu.trains(), cpu.trains());
  }
}

TEST(SpikingLayout, UsesTheFilesPositionsUnlessTheyCoincide) {
  using Place = std::array<float, 2>;
  const auto places = [](int x) {
    return lay_out(*websnapse(fmt::format(R"({{"neurons": [{{"id": "a", "position": {{"x": {0}, "y": 0}}}},
        {{"id": "b", "position": {{"x": 0, "y": {0}}}}}], "synapses": [{{"from": "a", "to": "b"}}]}})",
                                          x))
                        ->spiking_system)
        .places;
  };
  EXPECT_THAT(places(50), ElementsAre(Place{1, 0}, Place{0, 1}));
  EXPECT_THAT(places(0), ElementsAre(Place{0, 0.5}, Place{1, 0.5}));
  const spiking::Layout large = lay_out(spiking::random_network(20'000, 1));
  EXPECT_EQ(large.order.size(), spiking::Layout::max_nodes);
  EXPECT_THAT(large.places, testing::IsEmpty());
}

TEST(SpikingSession, GoesToAnyStepAndTellsWhatItDid) {
  spiking::Session session;
  const auto system = input_file("closed-neuron.pli")->spiking_system;
  const auto at_step = [&](std::int64_t step) {
    session.go_to({.system = system, .step = step});
    while (session.busy()) std::this_thread::yield();
    return *session.snapshot();
  };
  EXPECT_EQ(at_step(100).step, 6);
  EXPECT_EQ(at_step(100).outputs.at(0).interval, 3);
  EXPECT_EQ(at_step(100).emitted(1), 1);
  EXPECT_TRUE(at_step(2).was_closed(1));
  EXPECT_FALSE(at_step(3).was_closed(1));
  EXPECT_EQ(at_step(3).outputs.at(0).digits, "001");
}

}  // namespace
}  // namespace rotor::membrane
