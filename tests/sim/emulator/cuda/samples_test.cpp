#include "tests/sim/emulator/cuda/samples.hpp"

#include <random>

#include "sim/gpu/buffer.hpp"
#include "sim/gpu/check.hpp"
#include "support/files.hpp"
#include "tests/sim/emulator/fixtures.hpp"

namespace rotor::emulator {
namespace {

constexpr std::size_t all_threads = std::size_t{sample_blocks} * sample_threads;

std::vector<double> random_inputs() {
  std::mt19937 random(1);
  std::vector<double> in(all_threads);
  for (double& value : in) value = std::uniform_real_distribution(-4.0, 4.0)(random);
  return in;
}

std::vector<double> emulate(const Sample& sample, std::vector<double> in) {
  static const Module module(read_file(ROTOR_SAMPLES_PTX, max_ptx_bytes));
  Device device(module, 2);
  std::vector<double> out(all_threads * sample_outputs);
  device.launch(module.compile(sample.name), {{sample_blocks}, {sample_threads}, sample_shared_bytes},
                {device.memory().map("in", in), device.memory().map("out", out)});
  return out;
}

void expect_close(const Sample& sample, const std::vector<double>& emulated, const std::vector<double>& expected) {
  for (std::size_t i = 0; i < expected.size(); ++i) {
    ASSERT_NEAR(emulated[i], expected[i], sample.tolerance * std::max(1.0, std::abs(expected[i])))
        << sample.name << ", thread " << i / sample_outputs << ", value " << i % sample_outputs;
  }
}

TEST(CompiledKernels, GiveWhatTheProcessorWorksOut) {
  const std::vector<double> in = random_inputs();
  for (const Sample& sample : samples()) {
    std::vector<double> expected(all_threads * sample_outputs);
    for (std::size_t i = 0; i < all_threads; ++i) sample.expect(in.data(), int(i), &expected[i * sample_outputs]);
    expect_close(sample, emulate(sample, in), expected);
  }
}

TEST(CompiledKernels, GiveWhatTheCardGives) {
  SKIP_WITHOUT_GPU();
  const std::vector<double> in = random_inputs();
  for (const Sample& sample : samples()) {
    std::vector<double> expected(all_threads * sample_outputs);
    gpu::Buffer<double> card_in(in.size()), card_out(expected.size());
    ROTOR_CUDA(cudaMemcpy(card_in.data(), in.data(), in.size() * sizeof(double), cudaMemcpyDefault));
    ROTOR_CUDA(cudaMemset(card_out.data(), 0, expected.size() * sizeof(double)));
    double *from = card_in.data(), *to = card_out.data();
    void* arguments[] = {static_cast<void*>(&from), static_cast<void*>(&to)};
    ROTOR_CUDA(cudaLaunchKernel(reinterpret_cast<const void*>(sample.kernel), sample_blocks, sample_threads, arguments,
                                sample_shared_bytes, nullptr));
    ROTOR_CUDA(cudaMemcpy(expected.data(), to, expected.size() * sizeof(double), cudaMemcpyDefault));
    expect_close(sample, emulate(sample, in), expected);
  }
}

}  // namespace
}  // namespace rotor::emulator
