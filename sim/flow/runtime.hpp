#pragma once

#include <functional>
#include <memory>
#include <source_location>
#include <span>

#include "sim/flow/trace.hpp"
#include "sim/gpu/device.hpp"

struct CUstream_st;

// The little that programs know of CUDASTF and OpenMP, which lie behind this in modules/.
namespace rotor::flow {

struct Machine {
  std::vector<std::string> memories;  // the host's, then the first GPU's, then any others
  std::vector<Place> places;          // the CPU, then those on GPUs, with parts of one GPU side by side
  std::vector<gpu::Device> cards;     // for each place, the part of a card that it has

  int gpu_places() const { return static_cast<int>(places.size()) - 1; }
  // Otherwise every place is a thread of the CPU, and the runtime chooses among them.
  bool has_gpu() const { return memories.size() > 1; }
};

// How to divide the GPUs. Several GPUs are a place each, and a single one is cut into green contexts.
struct GpuPartition {
  int places = 1;      // at most; 0 takes every GPU, or the usual parts of a single one
  bool apart = false;  // every second part of a single GPU counts as another memory

  static constexpr int usual_parts = 4;
};

// Something that tasks read and write as a whole.
struct Data {
  int id = -1;
};

using Marks = std::vector<Access>;

inline Marks mark(std::span<const Data> group, Mode mode) {
  Marks marks;
  for (const Data data : group) marks.push_back({data.id, mode});
  return marks;
}

inline Marks in(Data data) { return {{data.id, Mode::in}}; }
inline Marks out(Data data) { return {{data.id, Mode::out}}; }
inline Marks inout(Data data) { return {{data.id, Mode::inout}}; }
inline Marks in(std::span<const Data> group) { return mark(group, Mode::in); }
inline Marks out(std::span<const Data> group) { return mark(group, Mode::out); }

// The bytes that make up a datum in one memory. Programs choose them, so that a halo arrives beside its strip.
using Extents = std::vector<std::span<std::byte>>;

// Where a task finds itself. On a GPU it queues its work on the stream; on the host it does it.
struct TaskContext {
  int place;
  int memory;
  CUstream_st* stream;
};
using Work = std::function<void(const TaskContext&)>;

// Use it from one thread at a time. A failure throws, after which only forget() may be called.
class Runtime {
 public:
  using Line = std::source_location;

  virtual ~Runtime() = default;
  virtual const Machine& machine() const = 0;

  // Zeroed, and on the host pinned.
  virtual std::shared_ptr<std::byte> allocate(int memory, std::size_t bytes) = 0;
  // Valid at home. It needs extents in every memory where a task will use it.
  virtual Data share(std::string name, int home, std::vector<Extents> by_memory) = 0;
  // Waits for all tasks and drops all data, copying nothing.
  virtual void forget() noexcept = 0;

  // Returns at once. The task runs when those before it that touch its data have.
  void task(std::string name, int place, std::initializer_list<Marks> marks, Work work, Line line = Line::current()) {
    Step step{.name = std::move(name), .place = place, .line = static_cast<int>(line.line())};
    for (const Marks& group : marks) step.accesses.insert(step.accesses.end(), group.begin(), group.end());
    submit(std::move(step), std::move(work));
  }
  // Waits for all tasks, and brings this data home.
  void taskwait_on(std::span<const Data> flush, Line line = Line::current()) {
    wait({.name = flush.empty() ? "taskwait noflush" : "taskwait",
          .line = static_cast<int>(line.line()),
          .accesses = in(flush)});
  }
  void taskwait(Line line = Line::current()) { taskwait_on(all_data(), line); }
  void taskwait_noflush(Line line = Line::current()) { taskwait_on({}, line); }

  // Call it with no data shared. With an observer, each step finishes before it is shown to them, and the next begins.
  virtual void start_recording(std::function<void(Step&)> observer = nullptr) = 0;
  // Call it after a taskwait. The program's name, source and figures are left to the caller.
  virtual Trace stop_recording() = 0;

 private:
  virtual void submit(Step task, Work work) = 0;
  virtual void wait(Step taskwait) = 0;
  virtual std::vector<Data> all_data() const = 0;
};

// Keeps tasks from outliving the memory that they work on, when an exception leaves a program.
class ScopedTasks {
 public:
  explicit ScopedTasks(Runtime& runtime) : runtime_(runtime) {}
  ScopedTasks(const ScopedTasks&) = delete;
  ScopedTasks& operator=(const ScopedTasks&) = delete;
  ~ScopedTasks() { runtime_.forget(); }

 private:
  Runtime& runtime_;
};

}  // namespace rotor::flow
