#include "sim/improve/trial/gpu_judge.hpp"

#include <fmt/format.h>

#include "sim/improve/trial/serve.hpp"

namespace rotor::improve {
namespace {

// Neither is a multiple of a tile or a launch, so edges and leftover steps are exercised.
constexpr int awkward_size = 38, awkward_steps = 17;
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

GpuJudge::GpuJudge(const Options& options, Control& control)
    : options_(options),
      compilers_(options.compilers, options.target.capability, control),
      runner_(worker_command(Duty::run), options.lock_folder, control),
      field_seeds_(options.seed) {}

// A kernel a hundred times slower than v4 is as good as hung. The driver may take seconds over another's crash.
double GpuJudge::deadline_for(double cell_updates) const { return 5 + std::min(100 * cell_updates / v4_rate_, 120.0); }

std::string GpuJudge::program_of(const Genome& genome, Form form) const {
  return program_text(genome.switches, genome.body(), options_.target.precision, form);
}

Binary GpuJudge::binary_of(const Genome& genome, gpu::MachineCode code, Form form) const {
  return {std::move(code), Geometry(genome.switches, options_.target.precision), form.checked};
}

void GpuJudge::build_form(std::span<const Genome> genomes, Form form) {
  std::vector<std::string> programs;
  programs.reserve(genomes.size());
  for (const Genome& genome : genomes) programs.push_back(program_of(genome, form));
  std::vector<Compiled> compiled = compilers_.compile(programs);
  for (std::size_t i = 0; i < genomes.size(); ++i) {
    Build& build = builds_[program_of(genomes[i])];
    build.binary = binary_of(genomes[i], std::move(compiled[i].code), form);
    if (build.binary.code.empty()) {
      build.finding = {Outcome::uncompiled, compiled[i].error};
    } else if (form.checked) {
      build.finding = check(build.binary, {{awkward_size, awkward_steps}, {options_.n, build.binary.launch.steps}});
    }
  }
}

// A real fault makes the driver reset the GPU's engine, which can stall the window's OpenGL too. So an edited source
// first runs in its checked form, which is also the quicker to compile.
void GpuJudge::build(std::span<const Genome> genomes) {
  if (builds_.size() > max_builds_kept) builds_.clear();
  std::vector<Genome> fresh, edited;
  for (const Genome& genome : genomes) {
    if (!builds_.try_emplace(program_of(genome)).second) continue;
    fresh.push_back(genome);
    if (!genome.patches.empty()) edited.push_back(genome);
  }
  build_form(edited, {.checked = true});
  std::erase_if(fresh, [&](const Genome& genome) { return !builds_[program_of(genome)].finding.right(); });
  build_form(fresh, {});
}

Finding GpuJudge::check(const Binary& binary, std::vector<Exercise> exercises) {
  double updates = 0;
  for (const Exercise& exercise : exercises) updates += 1.0 * exercise.n * exercise.n * exercise.steps;
  return runner_.check({binary, options_.target.precision, std::move(exercises), field_seeds_()},
                       deadline_for(binary.checked ? cost_of_checking * updates : updates));
}

Finding GpuJudge::time(std::vector<Binary> binaries, Care care, Rates& rates) {
  const bool careful = care == Care::careful;
  const double cells = 1.0 * options_.n * options_.n;
  const int steps = static_cast<int>(std::clamp(1e8 / cells, 8.0, 200.0)) * (careful ? 8 : 1), rounds = careful ? 5 : 3;
  const double updates = cells * steps * rounds * static_cast<double>(binaries.size() + 2);
  Finding finding = runner_.time({std::move(binaries), options_.target.precision, options_.n, steps, rounds, careful},
                                 deadline_for(updates), rates);
  if (finding.right() && careful) v4_rate_ = rates.v4;
  return finding;
}

Weighing GpuJudge::weigh(std::span<const Genome> genomes, Care care) {
  build(genomes);
  Weighing weighing{std::vector<Trial>(genomes.size())};
  std::vector<Binary> entrants;
  std::vector<std::size_t> codes;
  for (std::size_t i = 0; i < genomes.size(); ++i) {
    Trial& trial = weighing.trials[i];
    const auto& [finding, binary] = builds_[program_of(genomes[i])];
    trial.finding = finding;
    if (!finding.right()) continue;
    trial.code = hash_of(binary);
    trial.repeat = findings_by_code_.contains(trial.code);
    if (!trial.repeat) {
      findings_by_code_[trial.code] = check(binary, {{awkward_size, awkward_steps}, {options_.n, awkward_steps}});
    }
    if (!findings_by_code_[trial.code].right() || std::ranges::count(codes, trial.code) != 0) continue;
    entrants.push_back(binary);
    codes.push_back(trial.code);
  }

  Rates rates;
  if (!time(entrants, care, rates).right()) {
    // One of them fails only now and then. Alone, it can spoil no other's timing.
    if (const Finding finding = time({}, care, rates); !finding.right()) {
      throw std::runtime_error("the GPU fails even without a mutant: " + finding.detail);
    }
    for (std::size_t i = 0; i < entrants.size(); ++i) {
      Rates alone{{0}};
      findings_by_code_[codes[i]] = time({entrants[i]}, care, alone);
      rates.kernels.push_back(alone.kernels.front());
    }
  }
  for (Trial& trial : weighing.trials) {
    if (trial.finding.right()) trial.finding = findings_by_code_[trial.code];
    if (trial.finding.right()) trial.rate = rates.kernels[std::ranges::find(codes, trial.code) - codes.begin()];
  }
  weighing.v4 = rates.v4;
  weighing.v5 = rates.v5;
  return weighing;
}

std::vector<int> GpuJudge::validation_sizes(int n) {
  std::vector<int> sizes{3, 4, 17, 64, 101, 255, 640, 1001, 1531};
  std::erase(sizes, n);
  return sizes;
}

Finding GpuJudge::validate(const Genome& genome) {
  constexpr std::array<Form, 4> forms{{{.checked = true}, {.scars = true, .checked = true}, {}, {.scars = true}}};
  std::vector<std::string> programs;
  programs.reserve(forms.size());
  for (const Form form : forms) programs.push_back(program_of(genome, form));
  const std::vector<Compiled> compiled = compilers_.compile(programs);
  const Geometry launch(genome.switches, options_.target.precision);
  for (std::size_t i = 0; i < forms.size(); ++i) {
    if (compiled[i].code.empty()) return {Outcome::uncompiled, compiled[i].error};
    std::vector<Exercise> exercises;
    for (const int n : validation_sizes(options_.n)) {
      // A launch of every length that the window can ask for.
      for (int steps = 1; steps <= launch.steps; ++steps) {
        if (n < 300 || steps == launch.steps) exercises.push_back({n, launch.steps + steps, forms[i].scars});
      }
    }
    Finding finding = check(binary_of(genome, compiled[i].code, forms[i]), exercises);
    if (!finding.right()) return finding;
  }
  return {};
}

}  // namespace rotor::improve
