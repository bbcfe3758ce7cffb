#include "sim/flow/modules/stf/devices.hpp"

#include <algorithm>
#include <map>
#include <mutex>

namespace rotor::flow {
namespace {

struct Part {
  CUgreenCtx context;
  int multiprocessors;
};

gpu::Device describe(int gpu) {
  const auto attribute = [&](cudaDeviceAttr which) {
    int value = 0;
    ROTOR_CUDA(cudaDeviceGetAttribute(&value, which, gpu));
    return value;
  };
  return {
      .capability = 10 * attribute(cudaDevAttrComputeCapabilityMajor) + attribute(cudaDevAttrComputeCapabilityMinor),
      .multiprocessors = attribute(cudaDevAttrMultiProcessorCount),
      .single_to_double_ratio = attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio),
      .shared_memory_per_block = static_cast<std::size_t>(attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin))};
}

// CUDASTF's own helper makes equal parts, in steps of 8 multiprocessors on Hopper, and leaves the rest idle. This deals
// out the smallest groups that the card has. It returns no parts if the driver cannot divide the card.
std::vector<Part> cut_first_gpu(int wanted) {
  if (&cuGreenCtxCreate == nullptr) return {};
  constexpr unsigned finest = CU_DEV_SM_RESOURCE_SPLIT_IGNORE_SM_COSCHEDULING;
  CUdevice device = 0;
  CUdevResource whole{};
  if (cuDeviceGet(&device, 0) != CUDA_SUCCESS) return {};
  if (cuDeviceGetDevResource(device, &whole, CU_DEV_RESOURCE_TYPE_SM) != CUDA_SUCCESS) return {};
  unsigned count = whole.sm.smCount;
  std::vector<CUdevResource> groups(count);
  if (cuDevSmResourceSplitByCount(groups.data(), &count, &whole, nullptr, finest, 2) != CUDA_SUCCESS) return {};

  std::vector<Part> parts(std::min<unsigned>(wanted, count));
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::size_t first = i * count / parts.size(), last = (i + 1) * count / parts.size();
    CUdevResourceDesc description = nullptr;
    if (cuDevResourceGenerateDesc(&description, &groups[first], last - first) != CUDA_SUCCESS) return {};
    if (cuGreenCtxCreate(&parts[i].context, description, device, CU_GREEN_CTX_DEFAULT_STREAM) != CUDA_SUCCESS)
      return {};
    for (std::size_t group = first; group < last; ++group) parts[i].multiprocessors += groups[group].sm.smCount;
  }
  return parts;
}

// Green contexts are slow to make, so they stay for the life of the program.
const std::vector<Part>& parts_of_first_gpu(int wanted) {
  static std::mutex mutex;
  static std::map<int, std::vector<Part>> made;
  const std::scoped_lock lock(mutex);
  if (!made.contains(wanted)) made[wanted] = cut_first_gpu(wanted);
  return made[wanted];
}

}  // namespace

Devices::Devices(GpuPartition partition) {
  const auto add_memory = [&](std::string name, int gpu) {
    machine.memories.push_back(std::move(name));
    gpu_of_memory.push_back(gpu);
  };
  const auto add_place = [&](std::string name, int memory, const gpu::Device& card, CUgreenCtx context = nullptr) {
    machine.places.push_back({std::move(name), memory, card.multiprocessors});
    machine.cards.push_back(card);
    green_contexts.push_back(context);
  };
  add_memory("Host", 0);
  add_place("CPU", host_memory, {});

  ROTOR_CUDA(cudaGetDeviceCount(&gpus));
  if (gpus > 1) {
    if (partition.places > 0) gpus = std::min(gpus, partition.places);
    for (int gpu = 0; gpu < gpus; ++gpu) {
      add_memory("GPU " + std::to_string(gpu), gpu);
      add_place(machine.memories.back(), first_gpu_memory + gpu, describe(gpu));
    }
    return;
  }

  add_memory("GPU", 0);
  gpu::Device card = describe(0);
  const int wanted = partition.places > 0 ? partition.places : GpuPartition::usual_parts;
  if (wanted == 1 || parts_of_first_gpu(wanted).size() < 2) {
    add_place("GPU", first_gpu_memory, card);
    return;
  }
  if (partition.apart) add_memory(second_gpu_memory, 0);
  for (const Part& part : parts_of_first_gpu(wanted)) {
    const int index = machine.gpu_places();
    card.multiprocessors = part.multiprocessors;
    add_place("GPU part " + std::to_string(index), first_gpu_memory + (partition.apart ? index % 2 : 0), card,
              part.context);
  }
}

}  // namespace rotor::flow
