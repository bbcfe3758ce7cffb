#include "sim/improve/evaluation/cuda/harness.hpp"

#include <fmt/format.h>

#include <functional>
#include <list>
#include <random>

#include "sim/cardiac/kernels/kernel_table.hpp"
#include "sim/improve/evaluation/cuda/test_fields.hpp"
#include "support/sampler.hpp"

namespace rotor::improve {
namespace {
using namespace cardiac;

// A search goes to and fro between two sizes, so the last two are kept.
template <class Real>
TestFields<Real>& test_fields_for(int n, bool scars) {
  static std::list<TestFields<Real>> kept;
  const auto found = std::ranges::find_if(
      kept, [&](TestFields<Real>& fields) { return fields.n() == n && fields.trusted().has_scar() == scars; });
  if (found != kept.end()) {
    kept.splice(kept.begin(), kept, found);
    return kept.front();
  }
  if (kept.size() == 2) kept.pop_back();
  return kept.emplace_front(n, scars);
}

Scheme random_scheme(std::mt19937_64& random) {
  Parameters parameters;
  for (const ParameterInfo& info : parameter_table) {
    parameters.*info.member = std::uniform_real_distribution(info.low, info.high)(random);
  }
  return {parameters, 1.0 / 512};
}

template <class Real>
Verdict fault_in(const TestCase& test, const LoadedKernel& kernel, std::mt19937_64& random) {
  TestFields<Real>& fields = test_fields_for<Real>(test.n, test.scars);
  const Scheme scheme = random_scheme(random);
  fields.randomise(random());
  find_kernel("v5").make({})->advance(fields.trusted(), scheme, test.steps, 0);
  for (int left = test.steps; left > 0;) {
    fields.poison_outputs();
    left -= kernel.advance_once(fields.mutant(), fold<Real>(scheme), left);
  }
  const auto [wrong, stray] = fields.compare();
  const std::string where = fmt::format("at n = {}{}", test.n, test.scars ? " with scars" : "");
  if (kernel.went_out_of_bounds()) return {Outcome::crashed, "an access out of bounds " + where};
  if (wrong + stray == 0) return {};
  return {Outcome::wrong, fmt::format("{} wrong cells and {} stray writes {}", wrong, stray, where)};
}

template <class Real>
Rates rates_of(const TimeRequest& request) {
  TestFields<Real>& fields = test_fields_for<Real>(request.n, false);
  const Scheme scheme({}, 1.0 / request.n);
  std::vector<std::function<double()>> candidates;
  const auto add = [&](int steps_per_launch, const std::function<void(int steps)>& advance) {
    candidates.emplace_back([=, &fields, steps = round_up(request.steps, steps_per_launch)] {
      fields.randomise(steps);
      advance(steps_per_launch);  // fills the caches, and the queue while the CPU goes on
      return gpu_backend().seconds_of([&] { advance(steps); }) / steps;
    });
  };
  for (const Binary& binary : request.kernels) {
    const auto kernel = std::make_shared<LoadedKernel>(binary);
    add(binary.launch.steps, [&, kernel](int steps) { kernel->advance(fields.mutant(), scheme, steps); });
  }
  for (const char* name : {"v4", "v5"}) {
    if (!request.with_baselines) break;
    const std::shared_ptr<Stepper> stepper = find_kernel(name).make({});
    // Loading the whole grid onto the chip pays only over a long launch.
    constexpr int long_launch = 2000;
    const cardiac::KernelLayout layout = stepper->layout(fields.trusted());
    add(layout.stays_on_chip ? long_launch : layout.steps_per_pass,
        [&, stepper](int steps) { stepper->advance(fields.trusted(), scheme, steps, 0); });
  }

  Rates rates;
  for (const Timing& timing : sample_in_turns(candidates, {request.rounds}))
    rates.kernels.push_back(1.0 * request.n * request.n / timing.median);
  if (request.with_baselines) {
    rates.v4 = rates.kernels[request.kernels.size()];
    rates.v5 = rates.kernels.back();
    rates.kernels.resize(request.kernels.size());
  }
  return rates;
}

}  // namespace

Verdict check_kernel(const CheckRequest& request) {
  const LoadedKernel kernel(request.kernel);
  std::mt19937_64 random(request.seed);
  for (const TestCase& test : request.tests) {
    Verdict verdict =
        with_real(request.precision, [&]<class Real>(Real) { return fault_in<Real>(test, kernel, random); });
    if (!verdict.right()) return verdict;
  }
  return {};
}

Rates measure_rates(const TimeRequest& request) {
  return with_real(request.precision, [&]<class Real>(Real) { return rates_of<Real>(request); });
}

}  // namespace rotor::improve
