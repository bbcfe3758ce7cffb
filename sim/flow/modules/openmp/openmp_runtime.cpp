#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <set>

#include "sim/flow/loader.hpp"
#include "support/stopwatch.hpp"
#include "support/synchronized.hpp"

namespace rotor::flow {
namespace {

// Hands the tasks since the last taskwait to OpenMP, which chooses their order and their threads.
class OpenMpRuntime final : public Runtime {
 public:
  explicit OpenMpRuntime(const Threads& threads) : without_(threads.without) {
    machine_.memories = {"Host"};
    for (int thread = 0; thread < threads.count; ++thread)
      machine_.places.push_back({"Thread " + std::to_string(thread)});
    machine_.cards.resize(threads.count);
  }

  const Machine& machine() const override { return machine_; }

  std::shared_ptr<std::byte> allocate(int /*memory*/, std::size_t bytes) override {
    void* const memory = std::calloc(bytes, 1);
    if (memory == nullptr) throw std::bad_alloc();
    return {static_cast<std::byte*>(memory), std::free};
  }

  Data share(std::string name, int home, std::vector<Extents> by_memory) override {
    std::size_t bytes = 0;
    for (const auto extent : by_memory[home]) bytes += extent.size();
    trace_.data.push_back({std::move(name), bytes, home});
    users_.emplace_back();
    return {static_cast<int>(users_.size()) - 1};
  }

  void forget() noexcept override {
    trace_ = {};
    users_.clear();
    pending_.clear();
  }

  void start_recording(std::function<void(Step&)> /*observer*/) override {}

  Trace stop_recording() override {
    trace_.runtime = "OpenMP tasks";
    trace_.memories = machine_.memories;
    trace_.places = machine_.places;
    return trace_;
  }

 private:
  // Of one datum. Its address is what the depend clauses name.
  struct Users {
    int last_writer = -1;
    std::vector<int> readers_since;
  };

  struct Pending {
    int step;
    Work work;
    std::vector<Users*> reads, writes;
  };

  void submit(Step task, Work work) override {
    std::erase_if(task.accesses, [&](const Access& access) { return clause_name(task.name, access.mode) == without_; });
    task.after = note_dependencies(task.accesses, static_cast<int>(trace_.steps.size()));
    pending_.push_back({static_cast<int>(trace_.steps.size()), std::move(work)});
    add(std::move(task));
  }

  // OpenMP does not tell which tasks it made wait for which, but its rule is this one.
  std::vector<int> note_dependencies(const std::vector<Access>& accesses, int step) {
    std::set<int> after;
    for (const auto [data, mode] : accesses) {
      Users& users = users_[data];
      if (mode == Mode::in) {
        after.insert(users.last_writer);
        users.readers_since.push_back(step);
        continue;
      }
      after.insert(users.readers_since.begin(), users.readers_since.end());
      if (users.readers_since.empty()) after.insert(users.last_writer);
      users = {step};
    }
    after.erase(-1);
    after.erase(step);
    return {after.begin(), after.end()};
  }

  void wait(Step taskwait) override {
    for (Pending& task : pending_) {
      for (const auto [data, mode] : trace_.steps[task.step].accesses)
        (mode == Mode::in ? task.reads : task.writes).push_back(&users_[data]);
    }
    if (pending_.size() == trace_.steps.size()) clock_.restart();
    run_pending();
    pending_.clear();
    taskwait.name = "taskwait";
    taskwait.start = taskwait.end = clock_.seconds();
    add(std::move(taskwait));
    if (const std::exception_ptr failure = failure_.exchange(nullptr)) std::rethrow_exception(failure);
  }

  void run_pending() {
    static thread_local int place = 0;
    std::atomic<int> places_taken = 0;
    const int count = static_cast<int>(pending_.size());
#pragma omp parallel num_threads(static_cast<int>(machine_.places.size()))
    {
      place = places_taken++;
      // Not `single`: libgomp can leak a worker's table of dependencies when the next region follows at once.
#pragma omp master
      for (int index = 0; index < count; ++index) {
        const Pending* const task = &pending_[index];
        // clang-format off
#pragma omp task firstprivate(task) \
    depend(iterator(std::size_t i = 0 : task->reads.size()), in : task->reads[i][0]) \
    depend(iterator(std::size_t i = 0 : task->writes.size()), inout : task->writes[i][0])
        // clang-format on
        run(*task, place);
      }
    }
  }

  void run(const Pending& task, int place) {
    Step& step = trace_.steps[task.step];
    step.place = place;
    step.start = clock_.seconds();
    try {
      task.work({place, host_memory, nullptr});
    } catch (...) {
      failure_.exchange(std::current_exception());
    }
    step.end = clock_.seconds();
  }

  void add(Step step) {
    for (const Access& access : step.accesses) step.states.push_back({access.data, {host_memory}});
    trace_.steps.push_back(std::move(step));
  }

  // With one memory, a taskwait has nothing to bring home.
  std::vector<Data> all_data() const override { return {}; }

  Machine machine_;
  std::string without_;
  Trace trace_;
  std::vector<Users> users_;
  std::vector<Pending> pending_;
  Stopwatch clock_;
  Synchronized<std::exception_ptr> failure_;
};

}  // namespace
}  // namespace rotor::flow

rotor::flow::Runtime* rotor_new_thread_runtime(const rotor::flow::Threads* threads) {
  return new rotor::flow::OpenMpRuntime(*threads);
}
