#include "sim/improve/cuda/proving_ground.hpp"

#include <fmt/format.h>

#include <functional>
#include <list>
#include <random>

#include "sim/cardiac/kernels/kernel_table.hpp"
#include "sim/gpu/stream.hpp"
#include "sim/improve/cuda/rig.hpp"

namespace rotor::improve {
namespace {
using namespace cardiac;

// A search goes to and fro between two sizes, so the last two rigs are kept.
template <class Real>
Rig<Real>& rig_for(int n, bool scars) {
  static std::list<Rig<Real>> rigs;
  const auto found =
      std::ranges::find_if(rigs, [&](Rig<Real>& rig) { return rig.n() == n && rig.trusted().has_scar() == scars; });
  if (found != rigs.end()) {
    rigs.splice(rigs.begin(), rigs, found);
    return rigs.front();
  }
  if (rigs.size() == 2) rigs.pop_back();
  return rigs.emplace_front(n, scars);
}

Scheme random_scheme(std::mt19937_64& random) {
  Parameters parameters;
  for (const ParameterInfo& info : parameter_table) {
    parameters.*info.member = std::uniform_real_distribution(info.low, info.high)(random);
  }
  return {parameters, 1.0 / 512};
}

template <class Real>
Finding fault_in(const Exercise& exercise, const LoadedKernel& kernel, std::mt19937_64& random) {
  Rig<Real>& rig = rig_for<Real>(exercise.n, exercise.scars);
  const Scheme scheme = random_scheme(random);
  rig.randomise(random());
  find_kernel("v3").make({})->advance(rig.trusted(), scheme, exercise.steps, 0);
  for (int left = exercise.steps; left > 0;) {
    rig.poison_outputs();
    left -= kernel.advance_once(rig.mutant(), fold<Real>(scheme), left);
  }
  const auto [wrong, stray] = rig.compare();
  const std::string where = fmt::format("at n = {}{}", exercise.n, exercise.scars ? " with scars" : "");
  if (kernel.has_strayed()) return {Outcome::crashed, "an access out of bounds " + where};
  if (wrong + stray == 0) return {};
  return {Outcome::wrong, fmt::format("{} wrong cells and {} stray writes {}", wrong, stray, where)};
}

struct Entrant {
  std::function<void(int steps)> advance;
  int steps_a_launch;
  std::vector<double> rates;

  double median() {
    std::ranges::sort(rates);
    return rates[rates.size() / 2];
  }
};

template <class Real>
Rates rates_of(const TimeRequest& request) {
  Rig<Real>& rig = rig_for<Real>(request.n, false);
  const Scheme scheme({}, 1.0 / request.n);
  std::vector<Entrant> entrants;
  for (const Binary& binary : request.kernels) {
    const auto kernel = std::make_shared<LoadedKernel>(binary);
    entrants.push_back({[&, kernel](int steps) { kernel->advance(rig.mutant(), scheme, steps); }, binary.launch.steps});
  }
  for (const char* name : {"v4", "v5"}) {
    if (!request.with_yardsticks) break;
    const std::shared_ptr<Stepper> stepper = find_kernel(name).make({});
    entrants.push_back({[&, stepper](int steps) { stepper->advance(rig.trusted(), scheme, steps, 0); },
                        stepper->layout(rig.trusted()).steps_per_pass});
  }

  gpu::Event start, end;
  for (int round = 0; round < request.rounds; ++round) {
    rig.randomise(round);
    for (Entrant& entrant : entrants) {
      const int steps = round_up(request.steps, entrant.steps_a_launch);
      entrant.advance(entrant.steps_a_launch);  // fills the caches, and the queue while the CPU goes on
      start.record(cudaStreamPerThread);
      entrant.advance(steps);
      end.record(cudaStreamPerThread);
      end.wait();
      entrant.rates.push_back(1.0 * request.n * request.n * steps / end.seconds_since(start));
    }
  }
  Rates rates;
  for (std::size_t i = 0; i < request.kernels.size(); ++i) rates.kernels.push_back(entrants[i].median());
  if (request.with_yardsticks) {
    rates.v4 = entrants[request.kernels.size()].median();
    rates.v5 = entrants.back().median();
  }
  return rates;
}

}  // namespace

Finding first_fault(const CheckRequest& request) {
  const LoadedKernel kernel(request.kernel);
  std::mt19937_64 random(request.seed);
  for (const Exercise& exercise : request.exercises) {
    Finding finding =
        with_real(request.precision, [&]<class Real>(Real) { return fault_in<Real>(exercise, kernel, random); });
    if (!finding.right()) return finding;
  }
  return {};
}

Rates measure_rates(const TimeRequest& request) {
  return with_real(request.precision, [&]<class Real>(Real) { return rates_of<Real>(request); });
}

}  // namespace rotor::improve
