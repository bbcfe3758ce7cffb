#include "sim/check/faults/access_history.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "sim/emulator/lanes.hpp"

namespace rotor::check {
namespace {

using Touches = std::span<const Touch* const>;

// Whether every schedule runs the two in the order that they were seen in.
bool ordered(const Touch& a, const Touch& b) {
  if (a.block != b.block) return false;
  if (a.thread == b.thread || a.barriers != b.barriers) return true;
  return a.thread / emulator::warp_size == b.thread / emulator::warp_size && a.warp_syncs != b.warp_syncs;
}

bool conflict(const Touch& a, const Touch& b) { return !ordered(a, b) && !(a.atomic && b.atomic); }

void judge_read(const Touch& read, Touches writes, bool starts_unwritten, std::size_t word,
                const AccessHistory::Report& report) {
  // Touches lie in memory in the order that they came.
  const Touch* certain = nullptr;
  for (const Touch* write : writes) {
    if (write < &read && ordered(*write, read)) certain = write;
  }
  const bool unwritten = certain == nullptr && starts_unwritten;
  for (const Touch* write : writes) {
    const std::uint64_t otherwise = certain != nullptr ? certain->value : writes.front()->before;
    if (conflict(*write, read) && (unwritten || write->atomic || write->value != otherwise))
      return report(Hazard::racing_read, word, read, *write);
  }
  if (unwritten) report(Hazard::unwritten_read, word, read, read);
}

void judge_writes(Touches writes, std::size_t word, const AccessHistory::Report& report, const std::stop_token& stop) {
  const bool all_equal =
      std::ranges::all_of(writes, [&](const Touch* write) { return write->value == writes[0]->value; });
  for (const Touch* write : all_equal ? writes.first(1) : writes) {
    const auto rival = std::ranges::find_if(writes, [&](const Touch* other) {
      return conflict(*write, *other) && (all_equal || write->value != other->value);
    });
    if (rival != writes.end()) report(all_equal ? Hazard::equal_writes : Hazard::racing_writes, word, *write, **rival);
    if (stop.stop_requested()) return;
  }
}

}  // namespace

void AccessHistory::add(std::size_t word, const Touch& touch) {
  if (word >= latest_.size()) latest_.resize(2 * word + 1, none);
  if (latest_[word] == none) words_.push_back(word);
  earlier_.push_back(latest_[word]);
  latest_[word] = static_cast<int>(touches_.size());
  touches_.push_back(touch);
  written_ |= touch.writes;
}

void AccessHistory::report(bool starts_unwritten, const Report& report, const std::stop_token& stop) {
  std::vector<const Touch*> reads, writes;
  for (const std::size_t word : words_) {
    const int latest = std::exchange(latest_[word], none);
    if (!written_ && !starts_unwritten) continue;
    reads.clear(), writes.clear();
    for (int i = latest; i != none; i = earlier_[i]) (touches_[i].writes ? writes : reads).push_back(&touches_[i]);
    std::ranges::reverse(writes);
    for (auto read = reads.rbegin(); read != reads.rend() && !stop.stop_requested(); ++read)
      judge_read(**read, writes, starts_unwritten, word, report);
    if (writes.size() > 1) judge_writes(writes, word, report, stop);
  }
  touches_.clear(), earlier_.clear(), words_.clear();
  written_ = false;
}

}  // namespace rotor::check
