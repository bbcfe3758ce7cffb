#include "sim/membrane/families/tissue_sat/rules.hpp"
#include "sim/membrane/specific/gpu_cells.cuh"

namespace rotor::membrane {
template std::unique_ptr<Cells> make_gpu_cells(const TissueSatRules&, std::span<const Word>, std::size_t);
}  // namespace rotor::membrane
