#include <numbers>

#include "sim/gpu/buffer.hpp"
#include "tests/sim/cell/host_sheet.hpp"

#define SKIP_WITHOUT_GPU_KERNELS() SKIP_GPU_TEST_IF(gpu_unavailable_reason(), "an NVIDIA GPU and NVRTC")

namespace rotor::cell {
namespace {

// Keeps what it has uploaded.
class Uploads {
 public:
  template <class T>
  T* add(const std::vector<T>& values) {
    gpu::Buffer<std::byte>& buffer = buffers_.emplace_back(values.size() * sizeof(T));
    buffer.upload(std::as_bytes(std::span(values)), cudaStreamPerThread);
    return reinterpret_cast<T*>(buffer.data());
  }

 private:
  std::vector<gpu::Buffer<std::byte>> buffers_;
};

template <class Real>
void download(const Real* from, std::vector<Real>& to) {
  ROTOR_CUDA(cudaMemcpyAsync(to.data(), from, to.size() * sizeof(Real), cudaMemcpyDefault, cudaStreamPerThread));
  ROTOR_CUDA(cudaStreamSynchronize(cudaStreamPerThread));
}

template <class Real, class Action>
void use_on_gpu(HostSheet<Real>& host, Action action) {
  Uploads uploads;
  const std::unique_ptr<Stepper> stepper = make_gpu_stepper(host.model);
  host.use([&](const auto& values) { return uploads.add(values); }, download<Real>,
           [&](Sheet<Real>& sheet) { action(*stepper, sheet); });
}

template <class Real>
HostSheet<Real> on_gpu(HostSheet<Real> host, std::initializer_list<int> calls) {
  use_on_gpu(host, [&](Stepper& stepper, Sheet<Real>& sheet) { host.advance(stepper, sheet, calls); });
  return host;
}

TEST(GpuStepper, AgreesWithTheCpuOnEveryModel) {
  SKIP_WITHOUT_GPU_KERNELS();
  for (const BuiltInModel& entry : built_in_models()) {
    compile_gpu_kernels(*entry.model(), 4);
    compile_gpu_kernels(*entry.model(), 8);
    for (const bool masks : {false, true}) {
      SCOPED_TRACE(fmt::format("{}, masks {}", entry.name, masks));
      const HostSheet<double> wide(entry, 261, masks);
      EXPECT_LT(largest_difference(on_gpu(wide, {200}), wide.on_cpu({200})), 1e-9);
      // For longer, a cell that rounds to the other side of a threshold would take another branch for a step.
      const HostSheet<float> narrow(entry, 261, masks);
      EXPECT_LT(largest_difference(on_gpu(narrow, {3}), narrow.on_cpu({3})), 1e-4);
    }
  }
}

TEST(GpuStepper, GivesTheSameBitsHoweverTheStepsAreSplit) {
  SKIP_WITHOUT_GPU_KERNELS();
  for (const char* name : {"aliev-panfilov", "bueno-orovio", "ten-tusscher"}) {
    for (const int n : {2, 7, 1001}) {
      const HostSheet<float> start(built_in(name), n, n == 7);
      EXPECT_EQ(largest_difference(on_gpu(start, {300}), on_gpu(start, {1, 0, 5, 13, 281})), 0) << name << ' ' << n;
    }
  }
}

TEST(GpuStepper, EvaluatesAVariableAsTheCpuDoes) {
  SKIP_WITHOUT_GPU_KERNELS();
  HostSheet<double> host(built_in("ten-tusscher"), 150, true);
  for (const char* name : {"ical.ICaL", "stimulus.current", "ina.m", "ina.gNa"}) {
    const Variable& variable = *host.model->find(name);
    std::vector<double> expected(host.states[0].size()), found = expected;
    host.use_on_host([&](Sheet<double>& sheet) {
      make_cpu_stepper(host.model, 2)->evaluate(sheet, host.step(), variable, expected.data());
    });
    use_on_gpu(host, [&](Stepper& stepper, Sheet<double>& sheet) {
      Uploads uploads;
      double* const out = uploads.add(found);
      stepper.evaluate(sheet, host.step(), variable, out);
      download(out, found);
    });
    EXPECT_THAT(found, testing::Pointwise(testing::DoubleNear(1e-10), expected)) << name;
  }
}

// Squares of four cells around which the phase turns once.
int count_tips(const std::vector<float>& now, const std::vector<float>& before, int n, int pitch) {
  const auto phase = [&](int i) { return std::atan2(before[i] + 35.0, now[i] + 35.0); };
  int tips = 0;
  for (int y = 0; y + 1 < n; ++y) {
    for (int i = y * pitch; i + 1 < y * pitch + n; ++i) {
      const double corners[] = {phase(i), phase(i + 1), phase(i + pitch + 1), phase(i + pitch), phase(i)};
      double turn = 0;
      for (int side = 0; side < 4; ++side)
        turn += std::remainder(corners[side + 1] - corners[side], 2 * std::numbers::pi);
      if (std::abs(turn) > std::numbers::pi) ++tips;
    }
  }
  return tips;
}

TEST(GpuStepper, KeepsTenTusscherFiniteThroughTenSecondsOfFibrillation) {
  SKIP_WITHOUT_GPU_KERNELS();
  HostSheet<float> host(built_in("ten-tusscher"), 1024, false);
  const Model& model = *host.model;
  host.dt = 0.05;
  host.alpha = 0.154 * host.dt / (0.45 * 0.45);
  // One spiral may die before it has broken up, so there are nine.
  const HostSheet<float> spiral(built_in("ten-tusscher"), 342, false);
  for (std::size_t state = 0; state < host.states.size(); ++state) {
    for (int y = 0; y < host.n; ++y) {
      for (int x = 0; x < host.n; ++x)
        host.states[state][host.at(x, y)] = spiral.states[state][spiral.at(x % spiral.n, y % spiral.n)];
    }
  }
  // A steep restitution, with which spirals break up.
  for (const auto& [name, value] : {std::pair{"ikr.gKr", 0.172},
                                    {"iks.gKs", 0.441},
                                    {"pumps.gpCa", 0.8666},
                                    {"leaks.gpK", 0.00219},
                                    {"ical.f_slowing", 2}})
    host.constants[model.find(name) - model.constants.data()] = value;
  std::vector<int> tips;  // at each second
  const auto seconds_of_fibrillation = [&] {
    return std::ranges::count_if(tips, [](int count) { return count >= 10; });
  };
  use_on_gpu(host, [&](Stepper& stepper, Sheet<float>& sheet) {
    std::vector<float> before = host.states[0], now = before;
    while (seconds_of_fibrillation() <= 10 && tips.size() < 25) {
      stepper.advance(sheet, host.step(), 19'800);
      download(sheet.states[0], before);
      stepper.advance(sheet, host.step(), 200);
      download(sheet.states[0], now);
      tips.push_back(count_tips(now, before, host.n, host.pitch));
    }
  });
  RecordProperty("tips", testing::PrintToString(tips));
  EXPECT_GT(seconds_of_fibrillation(), 10) << testing::PrintToString(tips);
  // A NaN never goes away.
  for (const std::vector<float>& state : host.states)
    EXPECT_TRUE(std::ranges::all_of(state, [](float value) { return std::isfinite(value); }));
}

}  // namespace
}  // namespace rotor::cell
