#include "sim/emulator/device.hpp"

#include <algorithm>
#include <cfenv>
#include <exception>

#include "sim/emulator/run/block_runner.hpp"
#include "support/error.hpp"

namespace rotor::emulator {
namespace {

void check_shape(const Kernel& kernel, const LaunchShape& shape) {
  const auto& [grid, block, shared_bytes] = shape;
  if (std::min({block.x, block.y, block.z}) < 1 || std::max(block.x, block.y) > max_block_threads ||
      block.z > max_block_depth || block.count() > kernel.max_threads) {
    refuse("{} cannot have blocks of {} x {} x {}: it takes 1 to {} threads, at most {} deep", kernel.name, block.x,
           block.y, block.z, kernel.max_threads, max_block_depth);
  }
  if (std::min({grid.x, grid.y, grid.z}) < 1 || std::max(grid.y, grid.z) > max_grid_height) {
    refuse("{} cannot have a grid of {} x {} x {} blocks: y and z go from 1 to {}", kernel.name, grid.x, grid.y, grid.z,
           max_grid_height);
  }
  if (shared_bytes < 0 || kernel.static_shared_bytes + shared_bytes > max_shared_bytes) {
    refuse("{} cannot have {} bytes of dynamic shared memory: a block has {} KiB in all", kernel.name, shared_bytes,
           max_shared_bytes >> 10);
  }
}

std::vector<std::byte> pack(const Kernel& kernel, const std::vector<Argument>& arguments) {
  if (arguments.size() != kernel.parameters.size()) {
    refuse("{} takes {} arguments, not {}", kernel.name, kernel.parameters.size(), arguments.size());
  }
  // With room to read any parameter as 8 bytes.
  std::vector<std::byte> packed(kernel.parameter_bytes + 8);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Placement& parameter = kernel.parameters[i];
    if (arguments[i].bytes.size() != parameter.bytes) {
      refuse("argument {} of {} takes {} bytes, not {}", i + 1, kernel.name, parameter.bytes,
             arguments[i].bytes.size());
    }
    std::ranges::copy(arguments[i].bytes, packed.data() + parameter.offset);
  }
  return packed;
}

// The calling thread may be flushing denormals, which a card does only where the code says so.
class DefaultArithmetic {
 public:
  DefaultArithmetic() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultArithmetic(const DefaultArithmetic&) = delete;
  DefaultArithmetic& operator=(const DefaultArithmetic&) = delete;
  ~DefaultArithmetic() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
};

}  // namespace

Device::Device(const Module& module, int threads) : memory_(module), team_(threads) {
  for (int i = 0; i < team_.size(); ++i) runners_.push_back(std::make_unique<BlockRunner>());
}

Device::~Device() = default;

bool Device::launch(const Kernel& kernel, const LaunchShape& shape, const std::vector<Argument>& arguments,
                    const LaunchOptions& options) {
  check_shape(kernel, shape);
  if (options.only_block && !shape.grid.holds(*options.only_block)) refuse("the grid has no such block");
  Launch launch{
      .kernel = kernel, .shape = shape, .options = options, .memory = memory_, .arguments = pack(kernel, arguments)};
  if (options.observer != nullptr) options.observer->begin_launch(kernel, shape);

  const std::int64_t first = options.only_block ? shape.grid.number_of(*options.only_block) : 0;
  const std::int64_t count = options.only_block ? 1 : shape.grid.count();
  std::atomic<std::int64_t> taken = 0;
  std::exception_ptr failure;
  const int members = options.observer != nullptr ? 1 : int(std::min<std::int64_t>(count, team_.size()));
  const std::int64_t batch = std::clamp<std::int64_t>(count / members / 8, 1, 64);

  const auto work = [&](int /*index*/, int member) {
    const DefaultArithmetic arithmetic;
    std::int64_t block = first;
    try {
      runners_[member]->prepare(launch);
      for (std::int64_t start = taken.fetch_add(batch); start < count; start = taken.fetch_add(batch)) {
        for (block = first + start; block < first + std::min(start + batch, count); ++block) {
          if (launch.abandons(block)) return;
          runners_[member]->run(block);
        }
      }
    } catch (...) {
      const std::scoped_lock lock(launch.mutex);
      if (block >= launch.first_failed_block) return;
      launch.first_failed_block = block;
      failure = std::current_exception();
    }
  };
  members == 1 ? work(0, 0) : team_.for_each(members, work);
  if (failure) std::rethrow_exception(failure);
  return !options.stop.stop_requested();
}

}  // namespace rotor::emulator
