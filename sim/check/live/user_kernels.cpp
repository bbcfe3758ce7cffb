#include "sim/check/live/user_kernels.hpp"

#include "rotor_build.hpp"
#include "sim/cardiac/kernels/cpu_options.hpp"
#include "sim/cardiac/kernels/kernel_table.hpp"
#include "sim/check/faults/trials.hpp"
#include "sim/check/gpu/cuda/gpu_steps.hpp"
#include "sim/check/gpu/gpu_timer.hpp"
#include "sim/check/run/emulation.hpp"

namespace rotor::check {
namespace {
using namespace cardiac;

void refuse_scars(const Tissue& tissue, const Version& version) {
  if (tissue.has_scar())
    refuse("{} is given no map of scars, so it cannot step a tissue that has any", version.main_kernel().name);
}

// The kernel expects rows of n + 2 values, and a tissue's are longer, so each burst copies the fields in and out.
class EmulatedStepper final : public Stepper {
 public:
  EmulatedStepper(Version version, BlockShape block, int threads)
      : version_(std::move(version)),
        block_(block),
        layout_(version_.layout(block)),
        emulation_(version_, {}, threads) {}

  void advance(Tissue& tissue, const Scheme& scheme, int steps, Surface /*surface*/) override {
    refuse_scars(tissue, version_);
    const StepPlan plan = plan_step(version_, block_, tissue.n(), scheme);
    Arrays arrays = Arrays::of(tissue, plan.precision);
    if (plan.mirrors_once) arrays.mirror_edges();
    for (; steps > 0; --steps) emulation_.step(plan, arrays);
    arrays.store_in(tissue);
  }
  KernelLayout layout(const Tissue& /*tissue*/) const override { return layout_; }

 private:
  Version version_;
  BlockShape block_;
  KernelLayout layout_;
  Emulation emulation_;
};

#if ROTOR_HAS_CUDA
class GpuStepper final : public Stepper {
 public:
  GpuStepper(Version version, BlockShape block, const std::vector<std::uint8_t>& code)
      : version_(std::move(version)), block_(block), layout_(version_.layout(block)), program_(code) {
    if (!allows(version_, block))
      refuse("{} does not work with blocks of {}", version_.main_kernel().name, name_of(block));
    const StepPlan plan = plan_step(version_, block, default_timed_size, Scheme({}, 1));
    layout_.resources =
        program_.resources(*std::ranges::find(plan.calls, version_.main_kernel().symbol, &Call::symbol));
  }

  void advance(Tissue& tissue, const Scheme& scheme, int steps, Surface /*surface*/) override {
    refuse_scars(tissue, version_);
    if (!arrays_ || arrays_->n() != tissue.n()) {
      require_safe(version_, block_, tissue.n());
      arrays_.emplace(tissue.n(), version_.precision());
    }
    arrays_->load(tissue);
    program_.take_steps(plan_step(version_, block_, tissue.n(), scheme), *arrays_, steps);
    arrays_->store_in(tissue);
  }
  KernelLayout layout(const Tissue& /*tissue*/) const override { return layout_; }

 private:
  Version version_;
  BlockShape block_;
  KernelLayout layout_;
  LoadedProgram program_;
  std::optional<GpuArrays> arrays_;
};
#endif

std::string precision_needed(Precision own, Precision asked) {
  return own == asked ? "" : fmt::format("its arrays are {}, so choose that", name_of(own));
}

KernelInfo row_for(const FileResults& file, std::size_t index) {
  const Result& result = file.results[index];
  const Version& version = *result.version;
  KernelInfo row{.name = table_name(index),
                 .title = version.main_kernel().name,
                 .idea = fmt::format("From {}: {}.", file.path.filename().string(), listed(result.entry)),
                 .backend = &gpu_backend(),
                 .shape = result.right() && version.any_block ? &block_options : nullptr,
                 .benchmarked_by_default = false,
                 .source = version.main_kernel().code.file,
                 .builds_on = index > 0 && can_drive(file.results[index - 1]) ? table_name(index - 1) : "v1",
                 .users_text = std::make_shared<const std::string>(version.text())};
  row.missing_requirement = [own = version.precision(), timed = result.cells_per_second.has_value()](Precision asked) {
    return timed ? precision_needed(own, asked) : "only a kernel that has passed the check runs on the GPU";
  };
  return row;
}

KernelInfo emulated_row(KernelInfo row, const Result& result) {
  row.emulates = row.name;
  row.name += "-emulated";
  row.backend = &host_backend();
  row.options.push_back(&threads_option);
  row.missing_requirement = [own = result.version->precision()](Precision asked) {
    return precision_needed(own, asked);
  };
  row.make = [result](const Setup& setup) {
    return std::make_unique<EmulatedStepper>(*result.version, block_for(result, setup), threads_used(setup));
  };
  return row;
}

}  // namespace

std::string table_name(std::size_t result) { return fmt::format("my{}", result + 1); }

bool can_drive(const Result& result) {
  const auto ends_a_launch = [](const Finding& finding) {
    return finding.is_fault() && finding.kind >= Finding::Kind::misaligned;
  };
  return result.version && result.version->uses(Quantity::e) && std::ranges::none_of(result.findings, ends_a_launch);
}

BlockShape block_for(const Result& result, const Setup& setup) {
  if (result.right()) return result.version->any_block ? BlockShape::of(setup) : result.version->block();
  const std::optional<Witness>& witness = result.findings.front().witness;
  return witness ? witness->block : result.version->block();
}

void register_versions(const FileResults& file) {
  for (const KernelInfo& kernel : kernel_table()) {
    if (kernel.is_a_users()) withdraw_kernel(kernel.name);
  }
  std::shared_ptr<const std::vector<std::uint8_t>> code;
  for (std::size_t i = 0; i < file.results.size(); ++i) {
    const Result& result = file.results[i];
    if (!can_drive(result)) continue;
    KernelInfo row = row_for(file, i);
#if ROTOR_HAS_CUDA
    if (result.cells_per_second && !code)
      code = std::make_shared<std::vector<std::uint8_t>>(machine_code(*result.version->program));
    row.make = [result, code](const Setup& setup) {
      return std::make_unique<GpuStepper>(*result.version, block_for(result, setup), *code);
    };
#endif
    register_kernel(row);
    register_kernel(emulated_row(row, result));
  }
}

Setup setup_for(const FileResults& file, std::size_t result, Setup setup) {
  setup.precision = file.results.at(result).version->precision();
  setup.kernel = table_name(result);
  if (!can_run(setup)) setup.kernel = emulated_name(setup.kernel);
  return setup;
}

}  // namespace rotor::check
