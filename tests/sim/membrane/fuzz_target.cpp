// A libFuzzer target for the P-Lingua and WebSnapse readers, and a few steps of what they read. bench/fuzz_plingua
// builds and runs it.
#include <future>

#include "sim/membrane/population/ensemble.hpp"
#include "sim/membrane/session/run.hpp"
#include "sim/membrane/source.hpp"
#include "sim/membrane/spiking/session.hpp"
#include "support/error.hpp"

namespace rotor::membrane {
namespace {

void take_a_few_steps(const SharedProblem& problem) {
  constexpr std::int64_t steps = 3;
  if (const auto& system = problem->spiking_system) {
    lay_out(*system);
    spiking::Simulation simulation(system, Processor::Cpu, 1);
    while (simulation.steps() < steps && simulation.step()) continue;
  } else if (const auto& ecosystem = problem->population_system) {
    run_ensemble(*ecosystem, each_object(*ecosystem), {.steps = steps, .threads = 1});
  } else {
    Run run(problem, {.memory = 10'000'000});
    while (run.step_toward(steps)) continue;
    run.snapshot({.selection = true});
  }
}

}  // namespace
}  // namespace rotor::membrane

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rotor::membrane;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  // A short text may rightly ask for millions of rules. Those are cancelled, as a user would.
  const std::stop_source stop;
  auto done = std::async(std::launch::async, [&] {
    try {
      take_a_few_steps(plingua_problem(text.starts_with('{') ? "fuzz.json" : "fuzz.pli", text, stop.get_token()));
    } catch (const rotor::InputError&) {
      return;
    } catch (const LimitReached&) {
      return;
    } catch (const Cancelled&) {
      return;
    }
  });
  done.wait_for(std::chrono::milliseconds(100));
  stop.request_stop();
  done.get();
  return 0;
}
