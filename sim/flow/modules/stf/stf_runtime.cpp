#include <optional>

#include "sim/flow/loader.hpp"
#include "sim/flow/modules/stf/cudastf.hpp"
#include "sim/flow/modules/stf/recorder.hpp"

// The one file that uses CUDASTF. Which task waits for which, and what is copied when, are its decisions alone; a trace
// holds its graph, the copies it asked for and the states of its instances.
namespace rotor::flow {
namespace {

// CUDASTF keeps a list of all contexts, with no lock around it.
stf::stream_ctx new_context() {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  return {};
}

// For destructors: if CUDASTF cannot wait for its tasks, they must still be over before their memory goes.
template <class Wait>
void finish_somehow(const Wait& wait) noexcept {
  try {
    wait();
  } catch (...) {
    cudaDeviceSynchronize();
  }
}

class StfRuntime final : public Runtime {
 public:
  explicit StfRuntime(GpuPartition partition) : context_(new_context()), devices_(partition) {
    for (int place = 0; place < std::ssize(machine().places); ++place) add_site(place);
    data_places_.push_back(stf::data_place::host());
    for (int gpu = 0; gpu < devices_.gpus; ++gpu) data_places_.push_back(stf::data_place::device(gpu));
    // To CUDASTF all green contexts of a card are one memory, and the card itself is another.
    if (data_places_.size() < machine().memories.size())
      data_places_.push_back(sites_.back().place.affine_data_place());
    add_links();
    throw_if_failed();
  }

  ~StfRuntime() override {
    forget();
    finish_somehow([&] { context_.finalize(); });
    first_failure.clear();
  }

  const Machine& machine() const override { return devices_.machine; }

  std::shared_ptr<std::byte> allocate(int memory, std::size_t bytes) override {
    void* address = nullptr;
    if (memory == host_memory) {
      ROTOR_CUDA(cudaHostAlloc(&address, bytes, cudaHostAllocPortable));
      return {static_cast<std::byte*>(std::memset(address, 0, bytes)), cudaFreeHost};
    }
    const OnGpu on(devices_.gpu_of_memory[memory]);
    ROTOR_CUDA(cudaMalloc(&address, bytes));
    std::shared_ptr<std::byte> owner(static_cast<std::byte*>(address), cudaFree);
    ROTOR_CUDA(cudaMemsetAsync(address, 0, bytes, cudaStreamPerThread));
    ROTOR_CUDA(cudaStreamSynchronize(cudaStreamPerThread));
    return owner;
  }

  Data share(std::string name, int home, std::vector<Extents> by_memory) override {
    std::size_t bytes = 0;
    for (const std::span<std::byte> extent : by_memory.at(home)) bytes += extent.size();
    const int id = static_cast<int>(shared_.size());
    const auto layout = std::make_shared<Layout>(*this, id, bytes, std::move(by_memory));
    stf::logical_data_untyped logical(context_, layout, data_places_[home]);
    logical.set_write_back(false);
    shared_.push_back({std::move(logical), layout, home});
    if (recorder_) recorder_->trace.data.push_back({std::move(name), bytes, home});
    return {id};
  }

  void forget() noexcept override {
    shared_.clear();
    finish_somehow([&] { cudaStreamSynchronize(context_.fence()); });
    end_recording();
  }

  void start_recording(std::function<void(Step&)> observer) override {
    recorder_.emplace(devices_);
    observer_ = std::move(observer);
    // The graph that CUDASTF_DOT_FILE would print at exit, for this context alone.
    context_.get_dot()->_is_tracing = true;
  }

  Trace stop_recording() override {
    Trace trace = recorder_.value().finish();
    for (const auto& [before, after] : context_.get_dot()->existing_edges) {
      if (step_of_task_.contains(before) && step_of_task_.contains(after)) {
        trace.steps[step_of_task_[after]].after.push_back(step_of_task_[before]);
      }
    }
    for (Step& step : trace.steps) {
      std::ranges::sort(step.after);
      step.after.erase(std::ranges::unique(step.after).begin(), step.after.end());
    }
    trace.runtime = "CUDASTF " + std::to_string(CCCL_MAJOR_VERSION) + "." + std::to_string(CCCL_MINOR_VERSION) + "." +
                    std::to_string(CCCL_PATCH_VERSION);
    end_recording();
    return trace;
  }

 private:
  // Tells CUDASTF how to copy a datum. Its instances are where the program put them, so there is nothing to allocate.
  class Layout final : public stf::data_impl_base<stf::slice<char>> {
   public:
    Layout(StfRuntime& runtime, int id, std::size_t bytes, std::vector<Extents> by_memory)
        : data_impl_base(shape_t(bytes)), runtime_(runtime), id_(id), by_memory_(std::move(by_memory)) {}

    bool lies_in(int memory) const { return memory < std::ssize(by_memory_) && !by_memory_[memory].empty(); }

    void data_allocate(stf::backend_ctx_untyped&, stf::block_allocator_untyped&, const stf::data_place&,
                       stf::instance_id_t, std::ptrdiff_t& bytes, void**, stf::event_list&) override {
      bytes = static_cast<std::ptrdiff_t>(shape.size());
    }
    void data_deallocate(stf::backend_ctx_untyped&, stf::block_allocator_untyped&, const stf::data_place&,
                         stf::instance_id_t, void*, stf::event_list&) override {}

    void data_copy(stf::backend_ctx_untyped& context, const stf::data_place& target, stf::instance_id_t,
                   const stf::data_place& source, stf::instance_id_t, stf::event_list& prerequisites) override {
      const int from = runtime_.memory_of(source), to = runtime_.memory_of(target);
      const int gpu = runtime_.gpu_of_link(from, to);
      const stf::decorated_stream stream(runtime_.links_.at({from, to}), -1, gpu);
      stf::stream_async_op copy(context, stream, prerequisites);
      if (runtime_.recorder_) runtime_.recorder_->begin_copy(id_, from, to, gpu, stream.stream);
      for (std::size_t i = 0; i < by_memory_[from].size(); ++i) {
        stf::cuda_safe_call(cudaMemcpyAsync(by_memory_[to][i].data(), by_memory_[from][i].data(),
                                            by_memory_[from][i].size(), cudaMemcpyDefault, stream.stream));
      }
      if (runtime_.recorder_) runtime_.recorder_->end(stream.stream);
      prerequisites = copy.end(context);
    }

   private:
    StfRuntime& runtime_;
    int id_;
    std::vector<Extents> by_memory_;
  };

  struct Shared {
    stf::logical_data_untyped logical;
    std::shared_ptr<const Layout> layout;
    int home;
    long long last_writer = 0;
  };

  // A place has one stream, so that it runs one task at a time.
  struct PlaceContext {
    stf::exec_place place;
    std::shared_ptr<CUstream_st> green_stream;  // CUDASTF takes it from the place, but never destroys it
    std::optional<gpu::Stream> stream;
  };

  struct HostJob {
    Work work;
    std::exception_ptr failure;
  };

  void submit(Step step, Work work) override {
    const int place = step.place, memory = machine().places.at(place).memory;
    stf::stream_task<> task = new_task(place);
    ++tasks_;
    for (const Access& access : step.accesses) {
      task.add_deps(dependency(access, memory));
      if (access.mode != Mode::in) shared_[access.data].last_writer = tasks_;
    }
    begin_step(std::move(step));
    run(task, [&](cudaStream_t stream) {
      if (recorder_) recorder_->begin_task(devices_.gpu_of_place(place), stream);
      if (place == host_place) {
        queue_on_host(std::move(work), stream);
      } else {
        work({place, memory, stream});
      }
      if (recorder_) recorder_->end(stream);
    });
    end_step();
  }

  // A flush is an empty task that reads a datum at home. What was written first goes first, while other tasks still
  // run.
  void wait(Step step) override {
    Marks flushes = step.accesses;
    std::ranges::sort(flushes, {},
                      [&](Access access) { return std::pair(shared_.at(access.data).last_writer, access.data); });
    begin_step(std::move(step));
    for (const Access& access : flushes) {
      stf::stream_task<> task = new_task(host_place);
      task.add_deps(dependency(access, shared_.at(access.data).home));
      run(task, [](cudaStream_t) {});
    }
    fence();
    end_step();
  }

  std::vector<Data> all_data() const override {
    std::vector<Data> all(shared_.size());
    for (int id = 0; id < std::ssize(all); ++id) all[id] = {id};
    return all;
  }

  void add_site(int place) {
    const int gpu = devices_.gpu_of_place(place);
    PlaceContext& site = sites_.emplace_back();
    if (CUgreenCtx green = devices_.green_contexts[place]) {
      CUcontext context = nullptr;
      stf::cuda_safe_call(cuCtxFromGreenCtx(&context, green));
      const auto pool = std::make_shared<stf::stream_pool>(1, gpu, context);
      site.green_stream = {pool->next().stream, cudaStreamDestroy};
      site.place = stf::exec_place::green_ctx(stf::green_ctx_view(green, pool, gpu));
      return;
    }
    const OnGpu on(gpu);
    site.place = place == host_place ? stf::exec_place::host() : stf::exec_place::device(gpu);
    site.stream.emplace();
  }

  int gpu_of_link(int from, int to) const { return devices_.gpu_of_memory[to == host_memory ? from : to]; }

  // Copies that share a link would only slow each other down, so each link has one stream.
  void add_links() {
    for (int from = 0; from < std::ssize(data_places_); ++from) {
      for (int to = 0; to < std::ssize(data_places_); ++to) {
        const OnGpu on(gpu_of_link(from, to));
        if (from != to) links_.try_emplace({from, to});
      }
    }
  }

  int memory_of(const stf::data_place& place) const {
    return static_cast<int>(std::ranges::find(data_places_, place) - data_places_.begin());
  }

  stf::stream_task<> new_task(int place) {
    stf::stream_task<> task(context_, sites_[place].place);
    if (sites_[place].stream) task.set_stream(*sites_[place].stream);
    return task;
  }

  stf::task_dep_untyped dependency(const Access& access, int memory) {
    Shared& datum = shared_.at(access.data);
    if (!datum.layout->lies_in(memory)) throw std::logic_error("a task's data has no room in its place's memory");
    const stf::data_place& place = data_places_[memory];
    if (access.mode == Mode::in) return datum.logical.read(place);
    return access.mode == Mode::out ? datum.logical.write(place) : datum.logical.rw(place);
  }

  // A task that has started holds locks, so it must end whatever its body does.
  template <class Body>
  void run(stf::stream_task<>& task, const Body& body) {
    if (recorder_) step_of_task_[task.get_unique_id()] = static_cast<int>(recorder_->trace.steps.size()) - 1;
    task.start();
    try {
      throw_if_failed();
      body(task.get_stream());
    } catch (...) {
      task.end();
      throw;
    }
    task.end();
    throw_if_failed();
  }

  void queue_on_host(Work work, cudaStream_t stream) {
    const auto call = [](void* argument) {
      HostJob& job = *static_cast<HostJob*>(argument);
      try {
        job.work({host_place, host_memory, nullptr});
      } catch (...) {
        job.failure = std::current_exception();
      }
    };
    host_jobs_.push_back({std::move(work)});
    ROTOR_CUDA(cudaLaunchHostFunc(stream, call, &host_jobs_.back()));
  }

  void fence() {
    ROTOR_CUDA(cudaStreamSynchronize(context_.fence()));
    throw_if_failed();
    for (const HostJob& job : std::exchange(host_jobs_, {})) {
      if (job.failure) std::rethrow_exception(job.failure);
    }
  }

  void begin_step(Step step) {
    if (recorder_) recorder_->trace.steps.push_back(std::move(step));
  }

  void end_step() {
    if (!recorder_) return;
    Step& step = recorder_->trace.steps.back();
    for (const Access& access : step.accesses) step.states.push_back({access.data, valid_memories(access.data)});
    if (!observer_) return;
    fence();
    observer_(step);
  }

  std::vector<int> valid_memories(int data) const {
    const stf::logical_data_untyped& logical = shared_[data].logical;
    std::vector<int> valid;
    for (std::size_t i = 0; i < logical.get_data_instance_count(); ++i) {
      const stf::data_instance& instance = logical.get_data_instance(static_cast<stf::instance_id_t>(i));
      if (instance.get_msir() != stf::reserved::msir_state_id::invalid)
        valid.push_back(memory_of(instance.get_dplace()));
    }
    std::ranges::sort(valid);
    return valid;
  }

  void end_recording() {
    if (!recorder_) return;
    auto& graph = *context_.get_dot();
    graph._is_tracing = false;
    graph.existing_edges = {};
    graph.metadata = {};
    step_of_task_.clear();
    recorder_.reset();
    observer_ = nullptr;
  }

  stf::stream_ctx context_;
  Devices devices_;
  std::vector<PlaceContext> sites_;
  std::vector<stf::data_place> data_places_;          // by memory
  std::map<std::pair<int, int>, gpu::Stream> links_;  // by the memories that copies go from and to
  std::vector<Shared> shared_;
  long long tasks_ = 0;
  std::deque<HostJob> host_jobs_;

  std::optional<Recorder> recorder_;
  std::function<void(Step&)> observer_;
  std::map<int, int> step_of_task_;
};

}  // namespace
}  // namespace rotor::flow

rotor::flow::Runtime* rotor_new_runtime(rotor::flow::GpuPartition partition) {
  return new rotor::flow::StfRuntime(partition);
}
