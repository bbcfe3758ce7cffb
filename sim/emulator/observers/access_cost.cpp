#include "sim/emulator/observers/access_cost.hpp"

#include <algorithm>
#include <span>

namespace rotor::emulator {
namespace {

// The different pieces of this size that the lanes' addresses start in.
std::span<const Address> distinct_pieces(const Access& access, LaneMask lanes, Address size,
                                         std::array<Address, warp_size>& pieces) {
  auto* end = pieces.data();
  for_each_lane(lanes, [&](int lane) { *end++ = access.addresses[lane] / size; });
  std::sort(pieces.data(), end);
  return {pieces.data(), std::unique(pieces.data(), end)};
}

// Whether every lane asks for the same as its partner, where both take part.
bool partners_agree(const Access& access, int distance) {
  bool agree = true;
  for_each_lane(access.lanes, [&](int lane) {
    agree &= !has_lane(access.lanes, lane ^ distance) || access.addresses[lane] == access.addresses[lane ^ distance];
  });
  return agree;
}

}  // namespace

int count_sectors(const Access& access) {
  std::array<Address, warp_size> sectors{};
  return int(distinct_pieces(access, access.lanes, sector_bytes, sectors).size());
}

// A pass moves 128 bytes, so a warp's 8-byte accesses go by halves and its 16-byte ones by quarters. A load in which
// neighbouring lanes pair up serves twice as many lanes. Within a part, each bank gives one word a pass, to all lanes
// that want it.
SharedCost shared_cost(const Access& access) {
  int part_lanes = warp_size * bank_bytes / std::max(access.bytes, bank_bytes);
  if (part_lanes < warp_size && access.kind == Access::Kind::load &&
      (partners_agree(access, 1) || partners_agree(access, 2))) {
    part_lanes *= 2;
  }
  SharedCost cost;
  for (int first = 0; first < warp_size; first += part_lanes) {
    const LaneMask part = access.lanes & all_lanes >> (warp_size - part_lanes) << first;
    if (part == 0) continue;
    // Wide accesses are aligned, so two of them meet in all their banks or in none.
    std::array<Address, warp_size> words{};
    std::array<int, bank_count> wanted{};
    for (const Address word : distinct_pieces(access, part, bank_bytes, words)) ++wanted[word % bank_count];
    const int passes = std::ranges::max(wanted);
    cost.wavefronts += passes;
    cost.bank_conflicts += passes - 1;
  }
  return cost;
}

}  // namespace rotor::emulator
