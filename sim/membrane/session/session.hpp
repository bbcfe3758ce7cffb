#pragma once

#include "sim/membrane/experiment.hpp"
#include "sim/membrane/session/run.hpp"
#include "support/stopwatch.hpp"
#include "support/synchronized.hpp"
#include "support/worker.hpp"

namespace rotor::membrane {

// The engine a user has asked for. What is unset, or cannot run the problem, is chosen to suit it.
struct EnginePreference {
  std::optional<EngineKind> kind;
  std::optional<Processor> processor;
  std::optional<std::uint64_t> seed;
};

// A system that runs on its own thread. Every method returns at once; a later load or target replaces an earlier one.
class Session {
 public:
  using Loader = std::function<SharedProblem(const std::stop_token& cancelled)>;
  enum class Activity { Idle, Loading, Running, RunningBatches, Comparing };
  struct Status {
    Activity activity = Activity::Idle;
    double fraction = 0;
    double seconds = 0;
  };
  // What came of a command, in order. After an error the system that was running is as it was.
  struct Event {
    enum class Kind { Loaded, LoadFailed, LoadCancelled, Failed };
    Kind kind = Kind::Loaded;
    int load = 0;  // as `load` returned it
    std::string message;
  };

  // `source` runs on the session's thread, and throws to refuse.
  int load(Loader source, const EnginePreference& preference);
  // The same system at the same step, on another engine.
  void switch_engine(const EnginePreference& preference);
  void go_to(std::int64_t step) { seek(Origin::Start, step); }
  // From the target step, if there is one, so that quick presses add up.
  void go_by(std::int64_t steps) { seek(Origin::Current, steps); }
  void run_to_end() { seek(Origin::End, 0); }
  // Measures every engine on the system.
  void compare();
  // Runs the density experiment, which has its own systems.
  void experiment(int variables = Experiment::usual_variables);
  // As Run's do. A choice is dropped if the system has left the snapshot's step.
  void choose(const Snapshot& seen, std::size_t contest, std::size_t way);
  void follow(std::shared_ptr<const ComputationTree> tree, std::size_t node);
  void forget_choices();
  // Stops running or comparing.
  void cancel();
  void cancel_load() { worker_.cancel(); }
  void set_view(const ViewRequest& view);

  // Null until a system has loaded, as is the next until a comparison has begun.
  std::shared_ptr<const Snapshot> snapshot() const { return read(&Results::snapshot); }
  std::shared_ptr<const Comparison> comparison() const { return read(&Results::comparison); }
  std::shared_ptr<const Experiment> experiment_results() const { return read(&Results::experiment); }
  Status status() const { return read(&Results::status); }
  // Nothing is asked for that snapshots do not show yet.
  bool idle() const { return worker_.unfinished() == 0 && !read(&Results::working); }
  std::vector<Event> take_events();

 private:
  enum class Origin { Start, Current, End };
  // What the worker hands back.
  struct Results {
    Status status;
    bool working = false;
    std::shared_ptr<const Snapshot> snapshot;
    std::shared_ptr<const Comparison> comparison;
    std::shared_ptr<const Experiment> experiment;
    std::vector<Event> events;
  };

  template <class T>
  T read(T Results::* member) const {
    return results_.with([&](const Results& results) { return results.*member; });
  }
  template <class T>
  void write(T Results::* member, std::type_identity_t<T> value) {
    results_.with([&](Results& results) { std::swap(results.*member, value); });
  }
  void post(Worker::Command command);
  // One that `cancel` and any move through the run also stop.
  void post_measuring(std::function<void(const std::function<bool()>& cancelled)> work);
  void seek(Origin origin, std::int64_t offset);

  // On the worker's thread.
  bool start_run(int load, const Loader& source, const EnginePreference& preference,
                 const std::stop_token& cancelled = {});
  bool advance();
  void measure_engines(const std::function<bool()>& cancelled);
  void recover(const std::string& failure);
  void publish();
  void report(Event event);

  // The caller's own.
  int loads_ = 0;
  ViewRequest requested_view_;
  std::stop_source comparison_stop_;

  // The worker's own.
  std::optional<Run> run_;
  std::optional<std::int64_t> target_;
  ViewRequest view_;
  std::int64_t published_step_ = 0;
  bool stale_ = false;  // the snapshot
  Stopwatch run_clock_;
  double next_snapshot_ = 0;

  Synchronized<Results> results_;
  Worker worker_{[this](const std::string& failure) { recover(failure); },
                 [this](const std::stop_token&) { return advance(); }};
};

}  // namespace rotor::membrane
