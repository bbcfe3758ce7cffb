#pragma once

#include <algorithm>
#include <cstring>

#include "sim/flow/runtime.hpp"

namespace rotor::flow {

// Stands in for CUDASTF where there is no GPU, to test the programs' marks. It runs tasks in order on the host, but
// gives each place a memory of its own, copies only what is marked, and fills every stale copy with NaN.
class HostRuntime final : public Runtime {
 public:
  explicit HostRuntime(int gpu_places) {
    for (int place = 0; place <= gpu_places; ++place) {
      machine_.memories.push_back(place == host_place ? "Host" : "GPU");
      machine_.places.push_back({machine_.memories.back(), place, place == host_place ? 0 : 10 + place});
      machine_.cards.emplace_back();
    }
  }

  const Machine& machine() const override { return machine_; }

  std::shared_ptr<std::byte> allocate(int /*memory*/, std::size_t bytes) override {
    return {static_cast<std::byte*>(std::calloc(bytes, 1)), std::free};
  }

  Data share(std::string name, int home, std::vector<Extents> by_memory) override {
    std::size_t bytes = 0;
    for (const auto extent : by_memory[home]) bytes += extent.size();
    trace_.data.push_back({std::move(name), bytes, home});
    data_.push_back({std::move(by_memory), {home}});
    return {static_cast<int>(data_.size()) - 1};
  }

  void forget() noexcept override {
    data_.clear();
    trace_ = {};
    observer_ = nullptr;
  }

  void start_recording(std::function<void(Step&)> observer) override { observer_ = std::move(observer); }

  Trace stop_recording() override {
    trace_.memories = machine_.memories;
    trace_.places = machine_.places;
    return trace_;
  }

 private:
  struct Instances {
    std::vector<Extents> by_memory;
    std::vector<int> valid;
  };

  void submit(Step task, Work work) override {
    const int memory = machine_.places.at(task.place).memory;
    for (const auto [data, mode] : task.accesses) {
      if (mode != Mode::out) fetch(data, memory, task);
    }
    work({task.place, memory, nullptr});
    for (const auto [data, mode] : task.accesses) {
      if (mode != Mode::in) spoil_all_but(data, memory);
    }
    finish(std::move(task));
  }

  void wait(Step taskwait) override {
    for (const Access& access : taskwait.accesses) fetch(access.data, trace_.data[access.data].home, taskwait);
    finish(std::move(taskwait));
  }

  std::vector<Data> all_data() const override {
    std::vector<Data> all(data_.size());
    for (int id = 0; id < std::ssize(all); ++id) all[id] = {id};
    return all;
  }

  void fetch(int data, int memory, Step& step) {
    auto& [by_memory, valid] = data_.at(data);
    if (std::ranges::count(valid, memory) != 0) return;
    const Extents& from = by_memory[valid.front()];
    for (std::size_t i = 0; i < from.size(); ++i) std::ranges::copy(from[i], by_memory[memory].at(i).begin());
    step.copies.push_back({data, valid.front(), memory});
    valid.insert(std::ranges::upper_bound(valid, memory), memory);
  }

  void spoil_all_but(int data, int memory) {
    auto& [by_memory, valid] = data_.at(data);
    valid = {memory};
    for (int other = 0; other < std::ssize(by_memory); ++other) {
      for (const auto extent : by_memory[other]) {
        if (other != memory) std::ranges::fill(extent, std::byte{0xff});
      }
    }
  }

  void finish(Step step) {
    for (const Access& access : step.accesses) step.states.push_back({access.data, data_[access.data].valid});
    step.start = static_cast<double>(trace_.steps.size());
    step.end = step.start + 1;
    if (observer_) observer_(step);
    trace_.steps.push_back(std::move(step));
  }

  Machine machine_;
  std::vector<Instances> data_;
  Trace trace_;
  std::function<void(Step&)> observer_;
};

}  // namespace rotor::flow
