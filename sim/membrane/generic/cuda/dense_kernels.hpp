#pragma once

#include <cuda_runtime_api.h>

#include "sim/membrane/generic/dense_engine.hpp"
#include "sim/membrane/map.hpp"

// The kernels of the generic GPU engine. Every pointer is to device memory, and every call is asynchronous.
namespace rotor::membrane::dense {

// The membranes inside the skin: a row of counts for each.
struct Rows {
  std::uint32_t* counts = nullptr;
  DenseMembrane* membranes = nullptr;
  std::uint32_t length = 0;
  std::uint32_t size = 0;
};

struct Tables {
  const DenseEntry* entries = nullptr;
  const DenseRule* rules = nullptr;
  const Item* products = nullptr;
};

// Room for a prefix sum over the rows. `offsets[size]` ends up with the total.
struct Scan {
  std::uint64_t* offsets = nullptr;
  void* scratch = nullptr;
  std::size_t scratch_bytes = 0;
};
std::size_t scan_scratch_bytes(std::size_t rows);

// Selection: each membrane's best rule other than evolution, among those that need nothing from the skin.
void choose_locally(Rows rows, Tables tables, Rank* choices, std::uint64_t* report, cudaStream_t stream);
// Selection: gives a send-in rule to the first `supply` membranes of its kind that have no better one.
// The total is how many wanted it.
void assign_send_in(Rows rows, std::uint32_t kind, Rank rank, Count supply, Rank* choices, Scan scan,
                    cudaStream_t stream);
// Numbers the survivors in the low half of `offsets`, and the second daughters in the high half.
void place_daughters(Rows rows, Tables tables, const Rank* choices, Scan scan, cudaStream_t stream);
void execute(Rows now, Tables tables, const Rank* choices, const std::uint64_t* offsets, Rows next,
             std::uint64_t* report, cudaStream_t stream);

// `marks` may be null.
void draw_map(Rows rows, MapWindow window, const std::uint32_t* marks, std::uint32_t unmarked, MapValue* values,
              cudaStream_t stream);

}  // namespace rotor::membrane::dense
