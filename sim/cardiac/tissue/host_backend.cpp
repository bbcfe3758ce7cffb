#include <algorithm>
#include <atomic>
#include <cstring>

#include "rotor_build.hpp"
#include "sim/cardiac/tissue/backend.hpp"
#include "sim/cardiac/tissue/multiply_add.hpp"
#include "sim/gpu/device.hpp"
#include "support/host.hpp"
#include "support/stopwatch.hpp"
#include "support/thread_team.hpp"

namespace rotor::cardiac {
namespace {

class ClockTimer final : public Timer {
 public:
  void start() override { clock_.restart(); }
  void stop() override { seconds_ = clock_.seconds(); }
  double seconds() const override { return seconds_; }

 private:
  Stopwatch clock_;
  double seconds_ = 0;
};

class HostBackend : public Backend {
 public:
  using Backend::Backend;

  std::string hardware() const override { return processor_name(); }
  std::string unavailable_reason() const override { return {}; }
  std::size_t free_memory() const override { return available_host_memory(); }

  Allocation allocate(std::size_t bytes) const override {
    static constexpr std::align_val_t alignment{128};
    return {std::memset(operator new(bytes, alignment), 0, bytes),
            [](void* memory) { operator delete(memory, alignment); }};
  }

  void copy(void* to, const void* from, std::size_t bytes) const override { std::memcpy(to, from, bytes); }

  void run(const CellJob& any, Area area) const override {
    std::visit([&](const auto& job) { for_each_cell(area, job); }, any);
  }

  Reduction reduce(const ReductionJob& any, Area area, Memory& /*scratch*/) const override {
    Reduction total;
    std::visit([&](const auto& job) { for_each_cell(area, [&](int x, int y) { total.add(job(x, y)); }); }, any);
    return total;
  }

  void wait() const override {}
  std::unique_ptr<Timer> make_timer() const override { return std::make_unique<ClockTimer>(); }

  Workload arithmetic_workload(Precision precision) const override {
    return [precision, team = std::make_shared<ThreadTeam>(available_threads())] {
      std::atomic<double> flops = 0;
      team->for_each(team->size(), [&](int, int) { flops += run_multiply_adds(precision, 4'000'000); });
      return flops.load();
    };
  }

  Workload copy_workload(std::size_t working_set) const override {
    const auto team = std::make_shared<ThreadTeam>(available_threads());
    const std::size_t share = std::max<std::size_t>(working_set / 2 / team->size() / 128, 1) * 128;
    const std::size_t half = share * team->size(), repeats = std::clamp<std::size_t>(200'000'000 / half, 1, 10'000);
    return [=, from = std::make_shared<Memory>(*this, half), to = std::make_shared<Memory>(*this, half)] {
      team->for_each(team->size(), [&](int part, int) {
        for (std::size_t i = 0; i < repeats; ++i) {
          std::memcpy(to->as<char>() + part * share, from->as<char>() + part * share, share);
          std::atomic_signal_fence(std::memory_order_seq_cst);  // or the compiler would copy once
        }
      });
      return 2.0 * static_cast<double>(half * repeats);
    };
  }
};

}  // namespace

const Backend& host_backend() {
  static const HostBackend backend({"CPU", "main", true, 512'000'000});
  return backend;
}

#if !ROTOR_HAS_CUDA
// The GPU's kernels are still listed, with the reason why they cannot run.
const Backend& gpu_backend() {
  struct Missing final : HostBackend {
    using HostBackend::HostBackend;
    std::string unavailable_reason() const override { return gpu::device().unavailable_reason; }
  };
  static const Missing backend({"GPU", "GPU", false, 0});
  return backend;
}
#endif

}  // namespace rotor::cardiac
