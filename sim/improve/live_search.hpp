#pragma once

#include <filesystem>
#include <memory>
#include <thread>

#include "sim/improve/search.hpp"

namespace rotor::improve {

// A search on a thread of its own, which shelves its winner. Destroying it abandons the search.
class LiveSearch {
 public:
  using Engine = std::function<Record(const Plan&, Control&, const Observer&)>;

  struct Snapshot {
    std::shared_ptr<const Record> record;
    Phase phase = Phase::starting;
    std::filesystem::path shelved_as;
    std::string failure;
  };

  LiveSearch(const Plan& plan, Engine engine);
  LiveSearch(const LiveSearch&) = delete;
  LiveSearch& operator=(const LiveSearch&) = delete;
  ~LiveSearch() { control_.abandon(); }

  Control& control() { return control_; }
  Snapshot snapshot() const;

 private:
  void run(const Plan& plan, const Engine& engine);
  void publish(Snapshot snapshot);

  Control control_;
  mutable std::mutex mutex_;
  Snapshot snapshot_;
  std::jthread thread_;
};

}  // namespace rotor::improve
