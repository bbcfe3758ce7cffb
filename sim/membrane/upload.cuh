#pragma once

#include <algorithm>
#include <vector>

#include "sim/gpu/buffer.hpp"

namespace rotor::membrane {

// A copy in device memory, which has an address even if it is empty.
template <class T>
gpu::Buffer<T> uploaded(const std::vector<T>& values, cudaStream_t stream) {
  gpu::Buffer<T> buffer(std::max<std::size_t>(values.size(), 1));
  if (!values.empty()) buffer.upload(values, stream);
  return buffer;
}

}  // namespace rotor::membrane
