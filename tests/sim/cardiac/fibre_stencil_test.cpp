#include <numbers>
#include <numeric>

#include "sim/cardiac/simulation/voxel_map.hpp"
#include "sim/cardiac/tissue/activation_map.hpp"
#include "sim/cell/gpu/generator.hpp"
#include "sim/emulator/device.hpp"
#include "sim/emulator/module.hpp"
#include "tests/helpers/workers.hpp"
#include "tests/sim/cardiac/volume_fixtures.hpp"

namespace rotor::cardiac {
namespace {

using FibreStencil = EveryPlace;
FOR_EVERY_PLACE(FibreStencil);

Scenario without_currents(Scenario scenario) {
  Dynamics& dynamics = scenario.model.value();
  for (std::size_t i = 0; i < dynamics.constants.size(); ++i) {
    for (const char* const name : {".tau_d", ".tau_0", ".tau_r", ".tau_si"}) {
      if (dynamics.cell->equations->constants[i].name.ends_with(name)) dynamics.constants[i] = 1e30;
    }
  }
  return scenario;
}

// The fluxes through faces as a textbook writes them, sharing no code with the kernels.
class PlainDiffusion {
 public:
  using Cell = std::array<int, 3>;

  explicit PlainDiffusion(const Simulation& simulation)
      : scenario_(simulation.scenario()), tissue_(simulation.tissue().copy_to(host_backend())) {}

  double after_step(Cell cell, double dt) const {
    double divergence = 0;
    for (int axis = 0; axis < 3; ++axis) divergence += flux(cell, axis) - flux(moved(cell, axis, -1), axis);
    return potential(cell) + dt * scenario_.model->diffusion * divergence / (scenario_.dx() * scenario_.dx());
  }

 private:
  static Cell moved(Cell cell, int axis, int by) {
    cell[axis] += by;
    return cell;
  }
  bool is_open(Cell cell, int axis) const {
    const Cell next = moved(cell, axis, 1);
    return grid_.is_healthy(cell[0], cell[1], cell[2]) && grid_.is_healthy(next[0], next[1], next[2]);
  }
  double potential(Cell cell) const { return grid_.e[grid_.voxel(cell[0], cell[1], cell[2])]; }
  double rise(Cell cell, int axis) const {
    return is_open(cell, axis) ? potential(moved(cell, axis, 1)) - potential(cell) : 0;
  }
  double tensor(Cell cell, int a, int b) const {
    const double n = scenario_.n, across = scenario_.fibres.across;
    const PackedFibre fibre =
        scenario_.anatomy->fibre_at({(cell[0] + 0.5) / n, (cell[1] + 0.5) / n, (cell[2] + 0.5) / n}, scenario_.fibres);
    return (a == b ? across : 0) + (1 - across) * fibre[a] * fibre[b] / (127.0 * 127.0);
  }
  double flux(Cell cell, int a) const {
    if (!is_open(cell, a)) return 0;
    double sum = 0;
    for (const Cell side : {cell, moved(cell, a, 1)}) {
      for (int b = 0; b < 3; ++b)
        sum += tensor(side, a, b) * (a == b ? rise(cell, a) : (rise(side, b) + rise(moved(side, b, -1), b)) / 2);
    }
    return sum / 2;
  }

  Scenario scenario_;
  Tissue tissue_;
  VolumeGrid<double> grid_ = tissue_.volume_grid<double>();
};

TEST_P(FibreStencil, IsTheSumOfTheFluxesThroughOpenFaces) {
  Simulation simulation = noisy_volume(without_currents(porous_volume()), setup(Precision::f64));
  simulation.paint_scar({Shape::disc({0.5, 0.3, 0.2}, 0.12)});
  const PlainDiffusion plain(simulation);
  simulation.advance(1);
  const Tissue after = simulation.tissue().copy_to(host_backend());
  const VolumeGrid<double> grid = after.volume_grid<double>();
  int compared = 0;
  for_each_centre(after.extent(), [&](int x, int y, int z, Point) {
    if (!grid.is_healthy(x, y, z)) return;
    EXPECT_NEAR(grid.e[grid.voxel(x, y, z)], plain.after_step({x, y, z}, simulation.time()), 1e-13);
    ++compared;
  });
  EXPECT_GT(compared, 900);
}

TEST_P(FibreStencil, LetsNoCurrentThroughAnySurface) {
  for (const Scenario& scenario : {porous_volume(), resting_volume("shape = 'ventricle'", 28)}) {
    Simulation simulation = noisy_volume(without_currents(scenario), setup(Precision::f64));
    const auto potentials = [&] {
      std::vector<double> values = values_of(simulation.tissue());
      values.resize(simulation.tissue().cells());
      return values;
    };
    const std::vector<double> before = potentials();
    simulation.advance(1000);
    const std::vector<double> after = potentials();
    EXPECT_NEAR(std::reduce(after.begin(), after.end()) / std::reduce(before.begin(), before.end()), 1, 1e-12);
    EXPECT_LT(std::inner_product(after.begin(), after.end(), after.begin(), 0.0),
              0.85 * std::inner_product(before.begin(), before.end(), before.begin(), 0.0));
  }
}

// Of a plane wave that heads `heading` degrees from x, between two points far from where it starts or meets an edge.
double velocity_of_plane_wave(const Scenario& scenario, const Setup& setup, double heading) {
  const double along_x = std::cos(heading * std::numbers::pi / 180),
               along_y = std::sin(heading * std::numbers::pi / 180);
  const Point middle{0.5, scenario.size().y / 2, scenario.size().z / 2};
  constexpr double start = -0.2, gap = 0.05;
  Simulation simulation = with_potential(scenario, setup, [&](Point at) {
    const double cells = ((at.x - middle.x) * along_x + (at.y - middle.y) * along_y - start) * scenario.n;
    return std::clamp(0.5 - cells / 4, 0.0, 1.0);
  });
  const std::array points{middle, Point{middle.x + gap * along_x, middle.y + gap * along_y, middle.z}};
  ActivationMap map(0.5, ActivationMap::Keeps::first);
  while (simulation.time() < 200) {
    for (int look = 0; look < 50; ++look) {
      map.observe(simulation.tissue(), simulation.time());
      simulation.advance(2);
    }
    const auto times = map.at(simulation.tissue(), points);
    if (times[1] && simulation.time() > *times[1] + 2) return gap * scenario.length / (*times[1] - times[0].value());
  }
  return 0;
}

TEST_P(FibreStencil, GivesAPlaneWaveTheCablesVelocityAtAnyAngleToTheGrid) {
  const auto slab = [](double height, double diffusion, double across, double angle) {
    Scenario scenario =
        resting_volume(fmt::format("shape = 'slab', size = [20, {}, 0.125]", height), 160, "dt = 0.025");
    scenario.model->diffusion = diffusion;
    scenario.fibres = {across, angle};
    return scenario;
  };
  const double along = velocity_of_plane_wave(slab(0.125, 0.1, 1, 0), setup(), 0);
  const double across = velocity_of_plane_wave(slab(0.125, 0.025, 1, 0), setup(), 0);
  EXPECT_NEAR(along, 0.45, 0.01);
  for (const double angle : {0, 30, 45}) {
    const Scenario scenario = slab(20, 0.1, 0.25, angle);
    const double found_along = velocity_of_plane_wave(scenario, setup(), angle) / along;
    const double found_across = velocity_of_plane_wave(scenario, setup(), angle + 90) / across;
    RecordProperty(fmt::format("at_{}", angle), fmt::format("{:.4f} along, {:.4f} across", found_along, found_across));
    EXPECT_NEAR(found_along, 1, 0.02) << angle;
    // The grid slows this steep front by 5% on the cable, and less where the front lies obliquely.
    EXPECT_NEAR(found_across, angle == 0 ? 1 : 1.05, 0.025) << angle;
  }
}

TEST_P(FibreStencil, ActsOnASheetAsOnASlabOfOneLayer) {
  Scenario slab = resting_volume("shape = 'slab', size = [10, 10, 0.25]", 40, "fibres.angle = 30");
  Scenario sheet = slab;
  sheet.anatomy.reset();
  const auto after_a_stimulus = [&](const Scenario& scenario) {
    Simulation simulation(scenario, setup());
    simulation.stimulate(Shape::box({0.3, 0.3}, {0.6, 0.6, scenario.size().z}));
    simulation.advance(80);
    return values_of(simulation.tissue());
  };
  const std::vector<double> values = after_a_stimulus(sheet);
  EXPECT_EQ(values, after_a_stimulus(slab));
  EXPECT_GT(values[26 * 40 + 28], values[9 * 40 + 28] + 0.1);
}

Scenario paced_porous_volume(std::string_view model) {
  Scenario scenario = porous_volume(model);
  scenario.stimuli.push_back({.shape = Shape::disc({0.3, 0.2, 0.2}, 0.2), .duration = 100});
  return scenario;
}

// Of each state, as a share of its largest value.
double largest_share_apart(const Tissue& one, const Tissue& other) {
  const std::vector<double> a = values_of(one), b = values_of(other);
  double largest = 0;
  for (std::size_t first = 0; first < a.size(); first += one.cells()) {
    double size = 1e-30, difference = 0;
    for (std::size_t i = first; i < first + one.cells(); ++i) {
      size = std::max(size, std::abs(b[i]));
      difference = std::isnan(a[i] - b[i]) ? HUGE_VAL : std::max(difference, std::abs(a[i] - b[i]));
    }
    largest = std::max(largest, difference / size);
  }
  return largest;
}

// One step of the generated kernel in the emulator, which also stops at any access outside the arrays.
template <class Real>
Tissue emulated_step(const Simulation& simulation) {
  const Scenario& scenario = simulation.scenario();
  Tissue tissue = simulation.tissue().copy_to(host_backend());
  tissue.prepare_to_step();
  VoxelMap voxels;
  cell::Volume<Real> volume = voxels.volume_of<Real>(tissue, scenario, 0);
  const cell::GeneratedKernel generated = generate_volume_kernel(*scenario.model->cell->equations, sizeof(Real));
  const emulator::Module module(cell::compile_to_ptx(generated.source, 75));
  emulator::Device device(module, 2);
  const auto mapped = [&]<class T>(T* origin, std::size_t count, int offset) {
    const auto bytes = std::as_writable_bytes(std::span(const_cast<std::remove_const_t<T>*>(origin) - offset, count));
    return std::bit_cast<T*>(device.memory().map("an array", bytes)) + offset;
  };
  const auto field = [&](auto* origin) { return mapped(origin, tissue.padded_cells(), tissue.origin_offset()); };
  const auto by_value = [](const auto& values) {
    emulator::Argument argument(0);
    const auto bytes = std::as_bytes(std::span(values));
    argument.bytes.assign(bytes.begin(), bytes.end());
    return argument;
  };
  for (Real*& state : volume.states) state = field(state);
  const double dt = simulation.run_state().dt();
  const cell::Step step{scenario.model->constants, dt, scenario.model->diffusion * dt / (scenario.dx() * scenario.dx()),
                        1};
  cell::VolumePass<Real> pass = volume.pass(step);
  pass.voxels = field(pass.voxels);
  pass.segments = mapped(pass.segments, pass.segment_count, 0);
  device.launch(module.compile("advance"),
                {{static_cast<int>(generated.volume_shape.grid(pass.segment_count))}, {generated.volume_shape.threads}},
                {by_value(volume.states), std::bit_cast<emulator::Address>(field(volume.next_potential)),
                 by_value(generated.uniforms<Real>(step.constants, dt)), pass});
  tissue.swap_with_next(tissue.fields().potential);
  return tissue;
}

TEST(EmulatedVolumeKernel, AgreesWithTheCpu) {
  SKIP_WITHOUT_NVRTC();
  for (const auto& [model, precision] : {std::pair{"fenton-karma-1", Precision::f32},
                                         {"bueno-orovio", Precision::f64},
                                         {"ten-tusscher", Precision::f32}}) {
    Simulation simulation = noisy_volume(paced_porous_volume(model), {"cpu", precision});
    const Tissue found =
        precision == Precision::f32 ? emulated_step<float>(simulation) : emulated_step<double>(simulation);
    simulation.advance(1);
    EXPECT_LT(largest_share_apart(found, simulation.tissue()), precision == Precision::f32 ? 1e-4 : 1e-12) << model;
  }
}

TEST(GpuVolumeKernel, AgreesWithTheCpu) {
  SKIP_GPU_TEST_IF(generated_kernel().unavailable_reason(), "a GPU and NVRTC");
  for (const char* const model : {"fenton-karma-1", "bueno-orovio", "ten-tusscher"}) {
    for (const Precision precision : {Precision::f32, Precision::f64}) {
      Simulation on_cpu = noisy_volume(paced_porous_volume(model), {"cpu", precision});
      Simulation on_gpu(on_cpu.checkpoint(host_backend()), {setup_name_of("generated"), precision});
      on_cpu.advance(50);
      on_gpu.advance(50);
      EXPECT_LT(largest_share_apart(on_gpu.tissue(), on_cpu.tissue()), precision == Precision::f32 ? 2e-3 : 1e-9)
          << model;
    }
  }
}

}  // namespace
}  // namespace rotor::cardiac
