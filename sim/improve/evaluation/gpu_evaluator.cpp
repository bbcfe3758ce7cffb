#include "sim/improve/evaluation/gpu_evaluator.hpp"

#include <fmt/format.h>

#include "sim/improve/evaluation/serve.hpp"

namespace rotor::improve {
namespace {

// Neither is a multiple of a tile or a launch, so edges and leftover steps are exercised.
constexpr int odd_size = 38, odd_steps = 17;
constexpr std::size_t max_builds_kept = 1000;
constexpr double cost_of_checking = 20;

std::size_t hash_of(const Binary& binary) {
  const Geometry& launch = binary.launch;
  return std::hash<std::string>()(fmt::format("{} {} {} {} {} {} ", launch.block_width, launch.block_height,
                                              launch.kept_width(), launch.kept_height(), launch.steps,
                                              launch.shared_bytes) +
                                  std::string(binary.code.begin(), binary.code.end()));
}

}  // namespace

GpuEvaluator::GpuEvaluator(const Options& options, Control& control)
    : options_(options),
      compilers_(options.compilers, options.capability, control),
      runner_(worker_command(Role::run), options.lock_folder, control),
      field_seeds_(options.seed) {}

// A kernel a hundred times slower than v4 is as good as hung. The driver may take seconds over another's crash.
double GpuEvaluator::deadline_for(double cell_updates) const {
  return 5 + std::min(100 * cell_updates / v4_rate_, 120.0);
}

void GpuEvaluator::build_form(std::span<const KernelSource> sources, Form form) {
  std::vector<std::string> programs;
  programs.reserve(sources.size());
  for (const KernelSource& source : sources) programs.push_back(program_text(source, form));
  std::vector<Compiled> compiled = compilers_.compile(programs);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    Build& build = builds_[sources[i].text];
    build.binary = {std::move(compiled[i].code), sources[i].launch, form.checked};
    if (build.binary.code.empty()) {
      build.verdict = {Outcome::uncompiled, compiled[i].error};
    } else if (form.checked) {
      build.verdict = check(build.binary, {{odd_size, odd_steps}, {options_.n, build.binary.launch.steps}});
    }
  }
}

// A real fault makes the driver reset the GPU's engine, which can stall the window's OpenGL too. So an edited source
// first runs in its checked form, which is also the quicker to compile.
void GpuEvaluator::build(std::span<const KernelSource> sources) {
  if (builds_.size() > max_builds_kept) builds_.clear();
  std::vector<KernelSource> fresh, unsafe;
  for (const KernelSource& source : sources) {
    if (!builds_.try_emplace(source.text).second) continue;
    fresh.push_back(source);
    if (!source.known_safe) unsafe.push_back(source);
  }
  build_form(unsafe, {.checked = true});
  std::erase_if(fresh, [&](const KernelSource& source) { return !builds_[source.text].verdict.right(); });
  build_form(fresh, {});
}

Verdict GpuEvaluator::check(const Binary& binary, std::vector<TestCase> tests) {
  double updates = 0;
  for (const TestCase& test : tests) updates += 1.0 * test.n * test.n * test.steps;
  return runner_.check({binary, options_.precision, std::move(tests), field_seeds_()},
                       deadline_for(binary.checked ? cost_of_checking * updates : updates));
}

Verdict GpuEvaluator::time(std::vector<Binary> binaries, Effort effort, Rates& rates) {
  const bool careful = effort == Effort::careful;
  const double cells = 1.0 * options_.n * options_.n;
  const int steps = static_cast<int>(std::clamp(1e8 / cells, 8.0, 200.0)) * (careful ? 8 : 1), rounds = careful ? 5 : 3;
  const double updates = cells * steps * rounds * static_cast<double>(binaries.size() + 2);
  Verdict verdict = runner_.time({std::move(binaries), options_.precision, options_.n, steps, rounds, careful},
                                 deadline_for(updates), rates);
  if (verdict.right() && careful) v4_rate_ = rates.v4;
  return verdict;
}

Evaluation GpuEvaluator::evaluate(std::span<const KernelSource> sources, Effort effort) {
  build(sources);
  Evaluation evaluation{std::vector<Fitness>(sources.size())};
  std::vector<Binary> candidates;
  std::vector<std::size_t> codes;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    Fitness& fitness = evaluation.results[i];
    const auto& [verdict, binary] = builds_[sources[i].text];
    fitness.verdict = verdict;
    if (!verdict.right()) continue;
    fitness.code = hash_of(binary);
    fitness.repeat = verdicts_by_code_.contains(fitness.code);
    if (!fitness.repeat) {
      verdicts_by_code_[fitness.code] = check(binary, {{odd_size, odd_steps}, {options_.n, odd_steps}});
    }
    if (!verdicts_by_code_[fitness.code].right() || std::ranges::count(codes, fitness.code) != 0) continue;
    candidates.push_back(binary);
    codes.push_back(fitness.code);
  }

  Rates rates;
  if (!time(candidates, effort, rates).right()) {
    // One of them fails only now and then. Alone, it can spoil no other's timing.
    if (const Verdict verdict = time({}, effort, rates); !verdict.right()) {
      throw std::runtime_error("the GPU fails even without a mutant: " + verdict.detail);
    }
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      Rates alone{{0}};
      verdicts_by_code_[codes[i]] = time({candidates[i]}, effort, alone);
      rates.kernels.push_back(alone.kernels.front());
    }
  }
  for (Fitness& fitness : evaluation.results) {
    if (fitness.verdict.right()) fitness.verdict = verdicts_by_code_[fitness.code];
    if (fitness.verdict.right()) fitness.rate = rates.kernels[std::ranges::find(codes, fitness.code) - codes.begin()];
  }
  evaluation.v4 = rates.v4;
  evaluation.v5 = rates.v5;
  return evaluation;
}

Verdict GpuEvaluator::validate(const KernelSource& source) {
  constexpr std::array<Form, 4> forms{{{.checked = true}, {.scars = true, .checked = true}, {}, {.scars = true}}};
  std::vector<std::string> programs;
  programs.reserve(forms.size());
  for (const Form form : forms) programs.push_back(program_text(source, form));
  const std::vector<Compiled> compiled = compilers_.compile(programs);
  const Geometry& launch = source.launch;
  for (std::size_t i = 0; i < forms.size(); ++i) {
    if (compiled[i].code.empty()) return {Outcome::uncompiled, compiled[i].error};
    std::vector<TestCase> tests;
    for (const int n : {3, 4, 17, 64, 101, 255, 640, 1001, 1531}) {
      if (n == options_.n) continue;
      // A launch of every length that the window can ask for.
      for (int steps = 1; steps <= launch.steps; ++steps) {
        if (n < 300 || steps == launch.steps) tests.push_back({n, launch.steps + steps, forms[i].scars});
      }
    }
    Verdict verdict = check({compiled[i].code, launch, forms[i].checked}, tests);
    if (!verdict.right()) return verdict;
  }
  return {};
}

}  // namespace rotor::improve
