#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>
#include <vector>

namespace rotor::check {

// One thread's load or store of one word.
struct Touch {
  std::uint64_t value = 0;   // that it stores
  std::uint64_t before = 0;  // what the word held then
  std::uint32_t access = 0;  // which of the step's loads and stores of a warp it is part of
  std::uint32_t block = 0;
  std::uint32_t barriers = 0;    // that its block has passed
  std::uint32_t warp_syncs = 0;  // and its warp
  int line = 0;
  std::uint16_t thread = 0;
  bool writes = false;
  bool atomic = false;
};

// Something whose outcome depends on the order in which threads run, or on what memory happened to hold.
enum class Hazard {
  unwritten_read,
  racing_read,    // it may see either of two values
  racing_writes,  // of different values
  equal_writes    // in no order, but it makes no difference
};

// Who touched each word of a buffer, during one launch or one block. It judges by which accesses are ordered, and not
// by the order that they came in, so it finds the races of every schedule.
class AccessHistory {
 public:
  // `other` is the write that `touch` races with, or itself.
  using Report = std::function<void(Hazard, std::size_t word, const Touch& touch, const Touch& other)>;

  void add(std::size_t word, const Touch& touch);
  std::size_t size() const { return touches_.size(); }
  // Also forgets everything.
  void report(bool starts_unwritten, const Report& report, const std::stop_token& stop);

 private:
  static constexpr int none = -1;

  std::vector<Touch> touches_;
  std::vector<int> earlier_;  // for each of them, the one before it of the same word
  std::vector<int> latest_;   // by word
  std::vector<std::size_t> words_;
  bool written_ = false;
};

}  // namespace rotor::check
