#include "sim/check/faults/suspects.hpp"

namespace rotor::check {
namespace {
using Kind = Suspect::Kind;

bool is_a_field(const Suspect& suspect) {
  return !suspect.shared && (suspect.array == "E" || suspect.array == "E_prev" || suspect.array == "R");
}

std::string place_of(const Suspect& suspect, int n) {
  if (!is_a_field(suspect))
    return suspect.length == 0 ? suspect.array : fmt::format("value {} of {}", suspect.index, suspect.array);
  const Cell cell = cell_at(suspect.index, n);
  const bool ghost = suspect.index >= 0 && suspect.index < suspect.length && !is_tissue(cell, n);
  return (ghost ? "the ghost cell " : "") + describe(suspect.array, cell);
}

std::string cure_for_race(const Suspect& suspect) {
  if (suspect.site.block == suspect.other.block)
    return "No __syncthreads() lies between them, so either may come first.";
  return "Blocks run in any order, and __syncthreads() does not hold between them.";
}

std::string what_happens(const Suspect& suspect, int n) {
  std::string who = describe(suspect.site);
  who[0] = 'T';
  const std::string place = place_of(suspect, n);
  const std::string other = fmt::format("{} on line {}", describe(suspect.other), suspect.other.line);
  switch (suspect.kind) {
    case Kind::unwritten_read:
      return fmt::format("{} reads {} in shared memory, which no thread has written.", who, place);
    case Kind::racing_read:
      return fmt::format("{} reads {}, which is written by {}. {}", who, place, other, cure_for_race(suspect));
    case Kind::racing_writes:
      return fmt::format("{} writes {}, and {} writes another value there. {}", who, place, other,
                         cure_for_race(suspect));
    case Kind::equal_writes:
      return fmt::format("Several threads write the same value to {}. That is harmless, but wasted work.", place);
    case Kind::stray_read:
    case Kind::stray_write: {
      const std::string extent = is_a_field(suspect)  ? fmt::format(", but its rows are 0 to {}", n + 1)
                                 : suspect.length > 0 ? fmt::format(", which has {} values", suspect.length)
                                                      : "";
      return fmt::format("{} {} {}{}. This line goes out of bounds {} in a step.", who,
                         suspect.kind == Kind::stray_read ? "reads" : "writes", place, extent,
                         suspect.count == 1 ? "once" : fmt::format("{} times", suspect.count));
    }
    case Kind::partial_barrier:
      return "Some threads of a block never reach this __syncthreads(). Present cards do not wait for threads that "
             "have "
             "left, so it works, but CUDA does not promise that.";
    case Kind::split_barrier:
      return fmt::format(
          "Some threads of a block wait here while others wait on line {}. Present cards count these as "
          "one barrier, but CUDA does not promise that.",
          suspect.other.line);
  }
  return {};
}

}  // namespace

bool may_be_harmless(const Suspect& suspect) { return suspect.kind <= Kind::racing_writes; }

Finding finding_of(const Suspect& suspect, const Version& version, BlockShape block, int n, std::vector<Cell> spoiled) {
  Finding finding{Finding::Kind::note, version.launches[suspect.site.launch].kernel->code.file, suspect.site.line,
                  what_happens(suspect, n), Witness{n, block, suspect.site, suspect.array}};
  if (suspect.kind < Kind::partial_barrier) finding.witness->address = suspect.address;
  if (is_a_field(suspect)) finding.witness->cell = cell_at(suspect.index, n);
  if (suspect.kind == Kind::stray_read || suspect.kind == Kind::stray_write)
    finding.kind = Finding::Kind::out_of_bounds;
  if (!may_be_harmless(suspect)) return finding;
  if (spoiled.empty()) {
    finding.message += " No result depends on it.";
    return finding;
  }
  finding.kind = suspect.kind == Kind::unwritten_read ? Finding::Kind::uninitialised : Finding::Kind::race;
  finding.message += spoiled.size() == 1 ? fmt::format(" {} depends on it.", describe("E", spoiled[0]))
                                         : fmt::format(" {} cells depend on it, from {} on.", spoiled.size(),
                                                       describe("E", spoiled[0]));
  if (!finding.witness->cell) finding.witness->array = "E", finding.witness->cell = spoiled[0];
  finding.witness->spoiled = std::move(spoiled);
  return finding;
}

Finding finding_of(const emulator::Fault& fault, const Version& version, int launch, BlockShape block, int n) {
  using enum Finding::Kind;
  // In the order of emulator::Fault::Kind.
  constexpr std::array kinds{out_of_bounds, misaligned, out_of_bounds, deadlock, assertion, timeout};
  const std::string_view whole = fault.what();
  return {kinds.at(static_cast<int>(fault.kind)), version.launches[launch].kernel->code.file, fault.line,
          fmt::format("T{}.", whole.substr(whole.rfind(": thread (") + 3)),
          Witness{n, block, {launch, fault.line, fault.block, fault.thread}}};
}

}  // namespace rotor::check
