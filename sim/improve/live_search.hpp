#pragma once

#include <filesystem>

#include "sim/improve/search.hpp"
#include "support/synchronized.hpp"
#include "support/worker.hpp"

namespace rotor::improve {

// A search in the background, which saves its winner. Destroying it cancels the search.
class LiveSearch {
 public:
  using Engine = std::function<Record(const Plan&, Control&, const Observer&)>;

  struct Snapshot {
    std::shared_ptr<const Record> record;
    Phase phase = Phase::starting;
    std::filesystem::path saved_as;
    std::string failure;
  };

  LiveSearch(const Plan& plan, Engine engine);

  Control& control() { return control_; }
  Snapshot snapshot() const { return snapshot_.get(); }

 private:
  Control control_;
  Synchronized<Snapshot> snapshot_;
  Worker worker_{[this](const std::string& error) { snapshot_.exchange({snapshot().record, Phase::over, {}, error}); }};
};

}  // namespace rotor::improve
