#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "sim/membrane/session/run.hpp"

namespace rotor::membrane {

// The engine a user has asked for. What is unset, or cannot run the problem, is chosen to suit it.
struct EngineWish {
  std::optional<EngineKind> kind;
  std::optional<Processor> processor;
  std::optional<std::uint64_t> seed;
};

// A system that runs on its own thread. Every method returns at once; a later command of a kind replaces an earlier
// one that has not finished.
class Session {
 public:
  enum class Activity { Idle, Loading, Running, Comparing };
  struct Status {
    Activity activity = Activity::Idle;
    double fraction = 0;
    double seconds = 0;
  };
  // What came of a command, in order. After an error the system that was running is as it was.
  struct Event {
    enum class Kind { Loaded, LoadFailed, Failed };
    Kind kind = Kind::Loaded;
    int load = 0;  // as `load` returned it
    std::string message;
  };

  Session();

  // `source` runs on the session's thread, and throws to refuse.
  int load(std::function<SharedProblem()> source, const EngineWish& wish);
  // The same system at the same step, on another engine.
  void switch_engine(const EngineWish& wish);
  void go_to(std::int64_t step);
  // From the step being made for, if there is one, so that quick presses add up.
  void go_by(std::int64_t steps);
  void run_to_end();
  // Measures every engine on the system.
  void compare();
  void cancel();
  // What snapshots look at.
  void look_at(std::size_t membrane, const MapRequest& map);

  // Null until a system has loaded, as is the next until a comparison has begun.
  std::shared_ptr<const Snapshot> snapshot() const;
  std::shared_ptr<const Comparison> comparison() const;
  Status status() const;
  // Nothing is asked for that snapshots do not show yet.
  bool settled() const;
  std::vector<Event> take_events();

 private:
  struct Load {
    int number = 0;
    std::function<SharedProblem()> source;  // empty to keep the system
    EngineWish wish;
  };

  // Shared between the threads, under mutex_.
  struct Desk {
    int loads = 0;
    std::optional<Load> load;
    std::optional<std::int64_t> target;
    bool comparing = false;
    bool stale = false;  // the snapshot
    bool working = false;
    std::size_t inspected = 0;
    MapRequest map;
    Status status;
    std::shared_ptr<const Snapshot> snapshot;
    std::shared_ptr<const Comparison> comparison;
    std::vector<Event> events;

    bool has_work() const { return load || target || comparing || stale; }
  };

  template <class Change>
  auto at_desk(const Change& change);

  void serve(const std::stop_token& stop);
  void work(const std::stop_token& stop);
  void perform_load(const Load& load);
  void travel(const std::stop_token& stop);
  void perform_comparison(const std::stop_token& stop);
  void recover(const std::string& failure);
  void publish();

  mutable std::mutex mutex_;
  std::condition_variable_any wake_;
  Desk desk_;
  std::optional<Run> run_;  // the thread's own
  std::jthread thread_;
};

}  // namespace rotor::membrane
