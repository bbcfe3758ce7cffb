#include "sim/check/discovery/footprint.hpp"

#include <algorithm>
#include <numeric>

#include "sim/emulator/limits.hpp"

namespace rotor::check {
namespace {
using emulator::Access;

class FootprintRecorder final : public emulator::Observer {
 public:
  FootprintRecorder(Emulation& emulation, Footprint& footprint, int value_bytes)
      : emulation_(emulation), footprint_(footprint), value_bytes_(value_bytes) {
    writers_.fill(std::vector<std::int64_t>(static_cast<std::size_t>(footprint.n + 2) * (footprint.n + 2), nobody));
  }

  void begin_launch(const emulator::Kernel& kernel, const emulator::LaunchShape& shape) override {
    shared_written_.assign(kernel.static_shared_bytes + shape.shared_bytes, false);
  }
  void begin_block(emulator::Index3 /*block*/) override {
    first_thread_ += emulator::max_block_threads;
    written_by_block_ = {};
  }
  void instruction(const emulator::WarpEvent& event) override {
    if (event.access == nullptr) return;
    emulator::for_each_lane(event.access->lanes, [&](int lane) {
      if (event.access->space == emulator::Space::shared) touch_shared(*event.access, event.access->addresses[lane]);
      if (event.access->space == emulator::Space::global)
        touch_global(*event.access, event.access->addresses[lane],
                     first_thread_ + std::int64_t{event.warp} * emulator::warp_size + lane);
    });
  }

  void finish() {
    for (std::size_t array = 0; array < writers_.size(); ++array) {
      for (int side = 0; side < 4; ++side) {
        int written = 0;
        for (int place = 1; place <= footprint_.n; ++place) {
          const Cell ghost = along_side(side, place, 0, footprint_.n);
          written += writers_[array][ghost.row * (footprint_.n + 2) + ghost.column] != nobody ? 1 : 0;
        }
        footprint_.arrays[array].ghost_sides[side] = written > 0;
        footprint_.arrays[array].ghosts_written += written;
      }
    }
  }

 private:
  static constexpr std::int64_t nobody = 0;

  void touch_shared(const Access& access, emulator::Address address) {
    if (address >= shared_written_.size()) {
      footprint_.leaves_shared = true;
    } else if (access.kind != Access::Kind::load) {
      shared_written_[address] = true;
    } else if (shared_written_[address]) {
      footprint_.shared_bytes_needed =
          std::max(footprint_.shared_bytes_needed, static_cast<int>(address) + access.bytes);
    }
  }

  void touch_global(const Access& access, emulator::Address address, std::int64_t thread) {
    const emulator::Buffer* const buffer = emulation_.memory().buffer_near(address);
    const bool outside = buffer == nullptr || address - buffer->start >= buffer->bytes.size();
    footprint_.leaves_arrays |= outside;
    const std::optional<Quantity> array = array_of(emulation_.memory(), buffer);
    if (!array) return;
    const int number = static_cast<int>(*array);
    ArrayUse& use = footprint_.arrays.at(number);
    use.read |= access.kind != Access::Kind::store;
    if (outside) return;
    const std::size_t first = (address - buffer->start) / value_bytes_;
    if (access.kind == Access::Kind::load) {
      use.loaded |= writers_.at(number)[first] == nobody;
      return;
    }
    const std::size_t end = std::min(first + cardiac::divide_up(access.bytes, value_bytes_), writers_[0].size());
    for (std::size_t index = first; index < end; ++index) {
      const std::int64_t earlier = std::exchange(writers_.at(number)[index], thread);
      if (!is_tissue(cell_at(static_cast<std::int64_t>(index), footprint_.n), footprint_.n)) continue;
      use.written_twice |= earlier != nobody && earlier != thread;
      if (earlier != nobody) continue;
      ++use.cells_written;
      use.most_by_a_block = std::max(use.most_by_a_block, ++written_by_block_.at(number));
    }
  }

  Emulation& emulation_;
  Footprint& footprint_;
  int value_bytes_;
  std::array<std::vector<std::int64_t>, 3> writers_;
  std::array<int, 3> written_by_block_{};
  std::vector<bool> shared_written_;
  std::int64_t first_thread_ = 0;
};

}  // namespace

const ArrayUse& Footprint::output() const { return *std::ranges::max_element(arrays, {}, &ArrayUse::cells_written); }

int probing_size(BlockShape block) {
  constexpr int least = 16, most = 128;
  const int common = std::lcm(block.width, block.height), side = std::max(block.width, block.height);
  if (side > most) return block.height == 1 ? most / 2 : side;
  return common > most ? 2 * side : cardiac::round_up(std::max(least, 2 * side), common);
}

Footprint footprint_of(const std::shared_ptr<const Program>& program, const Launch& launch, BlockShape block,
                       const std::stop_token& stop) {
  const Version alone{program, {launch}};
  Footprint footprint{probing_size(block)};
  const int n = footprint.n;
  const StepPlan plan = plan_step(alone, block, n, random_scheme(alone, n, 1));
  const Arrays arrays = Arrays::random(n, plan.precision, 1);
  Emulation emulation(alone, stop);
  FootprintRecorder recorder(emulation, footprint, bytes_of(plan.precision));
  try {
    emulation.launch(plan.calls.at(0), arrays,
                     [&](const Call&, emulator::LaunchOptions& options) { options.observer = &recorder; });
  } catch (const emulator::Fault& fault) {
    (fault.kind == emulator::Fault::Kind::step_limit ? footprint.hangs : footprint.fails) = true;
  } catch (const InputError&) {
    footprint.fails = true;
  }
  recorder.finish();
  footprint.only_copies = arrays.at(Quantity::e, {n / 2, n / 2}) == arrays.at(Quantity::e_prev, {n / 2, n / 2}) &&
                          footprint[Quantity::r].cells_written == 0;
  for (int side = 0; side < 4; ++side) {
    footprint.mirrors_e |=
        arrays.at(Quantity::e, along_side(side, n / 2, 0, n)) == arrays.at(Quantity::e, along_side(side, n / 2, 2, n));
  }
  return footprint;
}

}  // namespace rotor::check
