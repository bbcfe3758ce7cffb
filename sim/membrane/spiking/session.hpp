#pragma once

#include "sim/membrane/spiking/layout.hpp"
#include "sim/membrane/spiking/simulation.hpp"
#include "support/synchronized.hpp"
#include "support/worker.hpp"

namespace rotor::membrane::spiking {

// A running system as a panel shows it: small however large the system is.
struct Snapshot {
  static constexpr std::size_t max_outputs = 3;
  static constexpr std::int64_t max_digits = 24;

  struct Output {
    std::string digits;  // of the latest steps
    std::optional<std::int64_t> interval;
  };

  std::shared_ptr<const System> system;
  std::shared_ptr<const Layout> layout;
  Processor processor = Processor::Cpu;
  std::int64_t step = 0;
  bool halted = false;
  std::string stopped;  // the limit that the next step meets, if it has been tried
  double seconds = 0;   // that the engine took to reach this step
  std::size_t bytes = 0;
  std::vector<NeuronState> neurons;  // those of the layout
  std::vector<NeuronState> before;   // the same one step ago; empty if that is not known
  std::vector<Output> outputs;

  // These three are about the last step.
  bool was_closed(NodeId node) const { return !before.empty() && before[node].wait > 0; }
  std::uint32_t rule_in_use(NodeId node) const { return before.empty() ? none : before[node].rule; }
  Count emitted(NodeId node) const;
};

// What an input sends in a step.
Count input_at(const System& system, NodeId input, std::int64_t step);

// A system that runs on its own thread. Every method returns at once.
class Session {
 public:
  struct Request {
    std::shared_ptr<const System> system;
    std::optional<Processor> processor;  // unset for the one that suits it
    std::uint64_t seed = 1;
    std::int64_t step = 0;
  };

  // Replaces any earlier request. Going back is running again from the start.
  void go_to(const Request& request);
  // Stays at the step that it has reached.
  void stop();

  bool busy() const { return worker_.unfinished() > 0; }
  // Null until a system has started.
  std::shared_ptr<const Snapshot> snapshot() const { return snapshot_.get(); }
  // Empty unless something has failed since the last call.
  std::string take_failure() { return failure_.exchange({}); }

 private:
  void prepare(const Request& request, Processor processor);
  void run_to(std::int64_t target, const std::stop_token& cancelled);
  std::vector<NeuronState> shown_neurons() const;
  void publish();

  // The worker's own.
  std::optional<Simulation> simulation_;
  std::uint64_t seed_ = 0;
  Snapshot draft_;

  Synchronized<std::shared_ptr<const Snapshot>> snapshot_;
  Synchronized<std::string> failure_;
  Worker worker_{[this](const std::string& failure) {
    simulation_.reset();
    failure_.exchange(failure);
  }};
};

}  // namespace rotor::membrane::spiking
