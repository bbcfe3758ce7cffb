#include "sim/cardiac/simulation/model_stepper.hpp"

#include "sim/cardiac/kernels/cpu_options.hpp"
#include "sim/cardiac/model/cell_model.hpp"
#include "sim/cardiac/simulation/voxel_map.hpp"
#include "sim/cell/stepper.hpp"

namespace rotor::cardiac {
namespace {

static_assert(scar_flag == cell::scar_flag);

bool runs_on_gpu(const Setup& setup) {
  return find_kernel(setup.kernel).backend == &gpu_backend() && cell::gpu_unavailable_reason().empty();
}

template <class Real>
cell::Sheet<Real> sheet_of(const Tissue& tissue) {
  const Grid<Real> grid = tissue.grid<Real>();
  cell::Sheet<Real> sheet{.scar = grid.scar, .n = grid.n, .pitch = grid.pitch};
  for (int field = 0; field < tissue.fields().size(); ++field) {
    sheet.states.push_back(tissue.origin<Real>(tissue.field(field)));
    sheet.next.push_back(tissue.origin<Real>(tissue.next_field(field)));
  }
  return sheet;
}

cell::Step step_of(const Scenario& scenario, double time, double dt) {
  const Dynamics& dynamics = scenario.model.value();
  return {dynamics.constants, dt, dynamics.diffusion * dt / (scenario.dx() * scenario.dx()), 1, time};
}

}  // namespace

const KernelInfo& generated_kernel() {
  static const KernelInfo kernel{
      .name = "generated",
      .title = "From the equations",
      .idea = "Rotor writes a CUDA kernel from the model's text, and NVRTC compiles it while the old one runs on.",
      .backend = &gpu_backend(),
      .missing_requirement = [](Precision) { return cell::gpu_unavailable_reason(); }};
  return kernel;
}

const KernelInfo& interpreted_kernel() {
  static const KernelInfo kernel{
      .name = "interpreted",
      .title = "No compiler",
      .idea = "Every core takes blocks of cells through the model's operations, a vector of cells at a time.",
      .backend = &host_backend(),
      .options = {&threads_option}};
  return kernel;
}

const KernelInfo& kernel_for(const Scenario& scenario, const Setup& setup) {
  if (!scenario.model) return find_kernel(setup.kernel);
  return runs_on_gpu(setup) ? generated_kernel() : interpreted_kernel();
}

std::string setup_name_of(const std::string& kernel) {
  return kernel == generated_kernel().name ? "v5" : kernel == interpreted_kernel().name ? "cpu" : kernel;
}

std::string only_for_aliev_panfilov(std::string_view what, const Scenario& scenario) {
  return fmt::format("{} is for Aliev-Panfilov's hand-written kernels, and {} runs from its equations", what,
                     scenario.model_title());
}

void compile_ahead(const Dynamics& dynamics, const Setup& setup, bool as_voxels) {
  if (runs_on_gpu(setup)) cell::compile_gpu_kernels(*dynamics.cell->equations, bytes_of(setup.precision), as_voxels);
}

ModelStepper::ModelStepper(const Scenario& scenario, const Setup& setup) {
  const cell::ModelPtr& equations = scenario.model.value().cell->equations;
  Setup on_cpu = setup;
  if (setup.kernel != "serial") on_cpu.kernel = "cpu";
  stepper_ =
      runs_on_gpu(setup) ? cell::make_gpu_stepper(equations) : cell::make_cpu_stepper(equations, threads_used(on_cpu));
  source_ = std::make_shared<std::string>(cell::generated_source(*equations, bytes_of(setup.precision)));
  voxel_source_ = std::make_shared<std::string>(cell::generated_source(*equations, bytes_of(setup.precision), true));
  voxels_ = std::make_unique<VoxelMap>();
}

ModelStepper::~ModelStepper() = default;

void ModelStepper::advance(Tissue& tissue, const Scenario& scenario, double time, double dt, int steps) {
  tissue.prepare_to_step();
  with_real(tissue.precision(), [&]<class Real>(Real) {
    const auto step = [&](auto view) {
      stepper_->advance(view, step_of(scenario, time, dt), steps);
      for (int field = 0; field < tissue.fields().size(); ++field) {
        if (view.states[field] != tissue.origin<Real>(tissue.field(field))) tissue.swap_with_next(field);
      }
    };
    scenario.is_stepped_as_voxels() ? step(voxels_->volume_of<Real>(tissue, scenario, time))
                                    : step(sheet_of<Real>(tissue));
  });
}

bool ModelStepper::evaluate(const Tissue& tissue, const Scenario& scenario, double time, const std::string& variable,
                            Memory& out) {
  const cell::Variable* const found = scenario.model.value().cell->equations->find(variable);
  if (found == nullptr) return false;
  with_real(tissue.precision(), [&]<class Real>(Real) {
    out.reserve<Real>(tissue.backend(), tissue.padded_cells());
    const auto evaluate = [&](const auto& view) {
      stepper_->evaluate(view, step_of(scenario, time, 0), *found, tissue.origin<Real>(out));
    };
    scenario.anatomy ? evaluate(voxels_->volume_of<Real>(tissue, scenario, time)) : evaluate(sheet_of<Real>(tissue));
  });
  return true;
}

KernelLayout ModelStepper::layout(const Tissue& tissue, const Scenario& scenario) const {
  const bool as_voxels = scenario.is_stepped_as_voxels();
  const double fibre_values = as_voxels ? static_cast<double>(sizeof(cell::Voxel)) / bytes_of(tissue.precision()) : 0;
  const int steps = as_voxels ? 1 : stepper_->steps_per_pass(tissue.n(), bytes_of(tissue.precision()));
  return {.sources = {"generated.cu"},
          .unit = scenario.anatomy ? "volume" : "sheet",
          .width = tissue.n(),
          .height = tissue.extent().y,
          .steps_per_pass = steps,
          .values_moved = 2.0 * tissue.fields().size() / steps + fibre_values,
          .main_text = as_voxels ? voxel_source_ : source_};
}

}  // namespace rotor::cardiac
