#include "support/thread_team.hpp"

#include <fmt/format.h>

#include "support/stopwatch.hpp"

namespace rotor {
namespace {

// Waking a sleeping thread takes longer than a small loop does, so look for a moment before sleeping.
template <class T>
void await_change(const std::atomic<T>& value, T old) {
  constexpr double patience_seconds = 200e-6;
  for (const Stopwatch waited; value.load() == old && waited.seconds() < patience_seconds;) std::this_thread::yield();
  value.wait(old);
}

}  // namespace

ThreadTeam::ThreadTeam(int size) {
  try {
    for (int member = 1; member < size; ++member) threads_.emplace_back([this, member] { serve(member); });
  } catch (const std::exception&) {
    const int made = this->size();
    close();
    throw std::runtime_error(
        fmt::format("the system allows only {} of {} threads; ask for fewer, or raise the limits on processes and "
                    "memory (ulimit -u and -v)",
                    made, size));
  }
}

void ThreadTeam::close() {
  closing_ = true;
  ++round_;
  round_.notify_all();
  threads_.clear();
}

void ThreadTeam::for_each(int count, const std::function<void(int, int)>& work) {
  work_ = &work;
  unfinished_ = count;
  unclaimed_ = count;
  if (count > 1) {
    ++round_;
    round_.notify_all();
  }
  take_work(0);
  for (int left = unfinished_; left != 0; left = unfinished_) await_change(unfinished_, left);
  if (const std::exception_ptr failure = failure_.exchange(nullptr)) std::rethrow_exception(failure);
}

void ThreadTeam::take_work(int member) {
  for (int left = unclaimed_; left > 0;) {
    if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
    try {
      (*work_)(left - 1, member);
    } catch (...) {
      failure_.exchange(std::current_exception());
    }
    if (--unfinished_ == 0) unfinished_.notify_all();
    left = unclaimed_;
  }
}

void ThreadTeam::serve(int member) {
  for (std::uint32_t seen = round_; !closing_; seen = round_) {
    take_work(member);
    await_change(round_, seen);
  }
}

}  // namespace rotor
