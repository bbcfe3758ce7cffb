#pragma once

#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "sim/membrane/specific/active_sat_rules.hpp"
#include "sim/membrane/specific/factorization_rules.hpp"
#include "sim/membrane/specific/tissue_sat_rules.hpp"

namespace rotor::membrane {

using AnyRules = std::variant<ActiveSatRules, TissueSatRules, FactorizationRules>;

// Room for `capacity` cells on one processor, and the loop that advances them.
class Cells {
 public:
  Cells() = default;
  Cells(const Cells&) = delete;
  Cells& operator=(const Cells&) = delete;
  virtual ~Cells() = default;

  virtual void write_first(std::span<const Word> words) = 0;
  virtual std::vector<Word> read(std::uint32_t index) const = 0;
  // Advances the first `count` cells or, without `commit`, only finds whether any is active.
  virtual Tally step(std::uint32_t count, const Offer& offer, bool commit) = 0;
  virtual std::vector<Shade> map(const MapWindow& window, std::uint32_t count, std::uint32_t unmarked) const = 0;
};

// Planes a power of two apart would all fall in the same cache sets. This keeps them on whole 128-byte lines.
inline std::size_t plane_stride(std::size_t capacity) { return (capacity + 31) / 32 * 32 + 96; }

// The tables that the rules point to must outlive the CPU's cells. The GPU's take a copy.
std::unique_ptr<Cells> make_cpu_cells(const AnyRules& rules, std::size_t capacity, int threads);
std::unique_ptr<Cells> make_gpu_cells(const AnyRules& rules, std::span<const Word> tables, std::size_t capacity);

}  // namespace rotor::membrane
