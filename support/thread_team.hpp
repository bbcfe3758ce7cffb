#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <thread>
#include <vector>

#include "support/synchronized.hpp"

namespace rotor {

// Threads that stay alive between short parallel loops. The caller is member 0.
class ThreadTeam {
 public:
  // Throws if the system will not make that many.
  explicit ThreadTeam(int size);
  ThreadTeam(const ThreadTeam&) = delete;
  ThreadTeam& operator=(const ThreadTeam&) = delete;
  ~ThreadTeam() { close(); }

  int size() const { return static_cast<int>(threads_.size()) + 1; }

  // Calls work(index, member) for every index below count, and returns when all are done. Members take indices as they
  // come free, so one that the system has put to sleep holds nobody up. If any throws, so does this.
  void for_each(int count, const std::function<void(int index, int member)>& work);

 private:
  void close();
  void serve(int member);
  void take_work(int member);

  const std::function<void(int, int)>* work_ = nullptr;
  std::atomic<int> unclaimed_ = 0;
  std::atomic<int> unfinished_ = 0;
  std::atomic<std::uint32_t> round_ = 0;
  std::atomic<bool> closing_ = false;
  Synchronized<std::exception_ptr> failure_;
  std::vector<std::jthread> threads_;
};

}  // namespace rotor
