#pragma once

#include "app/panels/heart/heart.hpp"
#include "sim/check/faults/mismatch.hpp"

namespace rotor::app::heart {

// Twice a second, takes one step from the live tissue with a user's version and with `serial`, and compares them.
class LiveDifference {
 public:
  static constexpr int max_grid = 1024;

  struct Result {
    std::shared_ptr<const check::Result> version;
    int n = 0;
    cardiac::BlockShape block;
    check::Difference difference;
  };

  // While it is shown.
  void update(Heart& heart);
  // Null until there is one for the chosen version.
  const Result* result() const { return shown_.get(); }
  bool busy() const { return asked_.use_count() > 1; }

 private:
  std::shared_ptr<const Result> shown_;
  std::shared_ptr<const int> asked_ = std::make_shared<int>();  // the commands under way hold a copy
  Stopwatch since_asked_;
  std::shared_ptr<Synchronized<std::shared_ptr<const Result>>> finished_ =
      std::make_shared<Synchronized<std::shared_ptr<const Result>>>();
  // The session's thread posts to it, and may outlive this.
  std::shared_ptr<Worker> worker_ = std::make_shared<Worker>([](const std::string& /*it has no picture then*/) {});
};

}  // namespace rotor::app::heart
