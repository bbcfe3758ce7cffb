#pragma once

#include <map>

#include "sim/check/faults/access_history.hpp"
#include "sim/check/run/emulation.hpp"

namespace rotor::check {

// Lanes of a step's loads and stores, by their number.
using AccessSet = std::map<std::uint32_t, emulator::LaneMask>;

// All that one line does of one doubtful kind, with the first thread that did it.
struct Suspect {
  enum class Kind {
    unwritten_read,
    racing_read,
    racing_writes,
    equal_writes,
    stray_read,
    stray_write,
    partial_barrier,  // some threads of the block had left
    split_barrier     // the others wait on another line
  };

  Kind kind;
  Site site;
  Site other;
  bool shared = false;
  std::string array;
  std::int64_t index = 0;   // of the value in it
  std::int64_t length = 0;  // of the array
  emulator::Address address = 0;
  std::int64_t count = 0;
  AccessSet accesses;
};

// Watches one step for races, reads of unwritten shared memory, accesses out of bounds and odd barriers.
class Detector final : public emulator::Observer {
 public:
  Detector(Emulation& emulation, int value_bytes, std::stop_token stop)
      : emulation_(emulation), value_bytes_(value_bytes), stop_(std::move(stop)) {}

  // After the step.
  std::vector<Suspect> finish();
  // Whether a launch had too many accesses to keep, so that its races were not sought.
  bool overflowed() const { return overflowed_; }

  void begin_launch(const emulator::Kernel& kernel, const emulator::LaunchShape& shape) override;
  void begin_block(emulator::Index3 block) override;
  void instruction(const emulator::WarpEvent& event) override;
  void barrier_opens() override;

 private:
  void end_block();
  void end_launch();
  void record(const emulator::WarpEvent& event);
  void report(AccessHistory& history, const emulator::Buffer* buffer);
  Site site_of(const Touch& touch) const;
  // A null buffer is shared memory.
  Suspect& suspect(Suspect::Kind kind, const Touch& touch, const Touch& other, const emulator::Buffer* buffer = nullptr,
                   std::int64_t offset = 0);

  Emulation& emulation_;
  int value_bytes_;
  std::stop_token stop_;
  std::vector<Suspect> suspects_;
  bool overflowed_ = false;

  const emulator::Kernel* kernel_ = nullptr;
  int launch_ = 0;
  emulator::LaunchShape shape_;
  std::vector<emulator::Buffer> buffers_;
  std::vector<AccessHistory> global_;  // for each of them
  AccessHistory shared_;
  int word_bytes_ = 0;
  std::size_t logged_ = 0;

  Touch now_;  // the block, and how far it has got
  std::vector<std::uint32_t> warp_syncs_;
  std::vector<Touch> arrivals_;  // at the barrier, one for each line
  int arrived_ = 0;
};

// Runs the same step again with some accesses made NaN.
class Poisoner final : public emulator::Observer {
 public:
  explicit Poisoner(const AccessSet& accesses) : accesses_(accesses) {}

  void instruction(const emulator::WarpEvent& event) override;
  emulator::LaneMask lanes_to_poison() override { return std::exchange(lanes_, 0); }

 private:
  const AccessSet& accesses_;
  std::uint32_t access_ = 0;
  emulator::LaneMask lanes_ = 0;
};

}  // namespace rotor::check
