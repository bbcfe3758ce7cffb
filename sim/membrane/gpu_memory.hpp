#pragma once

#include "sim/membrane/engine.hpp"

namespace rotor::membrane {

// What a GPU engine keeps where, and what it copies. It follows from the problem, so it needs no GPU.
struct GpuMemory {
  struct Block {
    std::string name;
    std::size_t bytes = 0;
  };
  struct Copy {
    std::string name;
    std::size_t bytes = 0;
    bool to_device = false;
    std::string per;  // "a rule", if it is made more than once
  };

  std::vector<Block> host;
  std::vector<Block> device;  // the membranes come first
  std::vector<Copy> at_start;
  std::vector<Copy> with_selection;
  std::vector<Copy> with_execution;
  std::size_t membranes = 0;  // besides the first, which stays on the host
  std::size_t bytes_per_membrane = 0;

  std::size_t device_bytes() const;
};

// Of a family's whole run, on an engine that takes it.
GpuMemory gpu_memory(const Problem& problem, EngineKind kind);

}  // namespace rotor::membrane
