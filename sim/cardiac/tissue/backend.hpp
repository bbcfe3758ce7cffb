#pragma once

#include <functional>
#include <memory>
#include <string>
#include <variant>

#include "sim/cardiac/tissue/cell_jobs.hpp"
#include "sim/cardiac/tissue/diagnostic_jobs.hpp"
#include "sim/cardiac/tissue/precision.hpp"
#include "sim/cardiac/tissue/volume_jobs.hpp"

namespace rotor::cardiac {

template <template <class> class... Jobs>
using InBothPrecisions = std::variant<Jobs<float>..., Jobs<double>...>;
template <class From>
using ResampleToFloat = ResampleJob<From, float>;
template <class From>
using ResampleToDouble = ResampleJob<From, double>;
template <class From>
using VolumeResampleToFloat = VolumeResampleJob<From, float>;
template <class From>
using VolumeResampleToDouble = VolumeResampleJob<From, double>;

using CellJob = InBothPrecisions<PaintJob, CountSidesJob, ResampleToFloat, ResampleToDouble, DrawJob, ProbeJob, LineJob,
                                 ActivationJob, TipJob, VolumePaintJob, OpenFacesJob, PaceJob, VolumeResampleToFloat,
                                 VolumeResampleToDouble, VolumeDrawJob, VolumeLineJob, FilamentJob>;
using ReductionJob = InBothPrecisions<NormJob, ExtremeJob, ScarAreaJob, EcgJob, VolumeEcgJob>;

// Times this thread's work on a back end. Starting and stopping never wait.
class Timer {
 public:
  virtual ~Timer() = default;
  virtual void start() = 0;
  virtual void stop() = 0;
  // Waits only if the work has not finished.
  virtual double seconds() const = 0;
};

class Memory;

// Where a field lives and is worked on: the CPU or the GPU. Work may be queued, and is in order within a thread.
class Backend {
 public:
  using Allocation = std::unique_ptr<void, void (*)(void*)>;
  // Does or queues some work, and returns how much.
  using Workload = std::function<double()>;

  struct Traits {
    const char* name;
    const char* memory_name;
    bool shares_host_memory;  // otherwise its work is queued, and it can write the window's textures
    std::size_t history_budget;
  };

  explicit Backend(Traits given) : traits(given) {}
  virtual ~Backend() = default;

  const Traits traits;

  virtual std::string hardware() const = 0;
  // Empty if this computer has it.
  virtual std::string unavailable_reason() const = 0;

  virtual std::size_t free_memory() const = 0;
  // Zeroed and aligned.
  virtual Allocation allocate(std::size_t bytes) const = 0;
  // Within its memory, or between that and the host's. Done on return.
  virtual void copy(void* to, const void* from, std::size_t bytes) const = 0;

  // Both call job(x, y) for every cell of the area, which must not be empty.
  virtual void run(const CellJob& job, Area area) const = 0;
  virtual Reduction reduce(const ReductionJob& job, Area area, Memory& scratch) const = 0;
  virtual void wait() const = 0;

  virtual std::unique_ptr<Timer> make_timer() const = 0;
  double seconds_of(const std::function<void()>& work) const;

  // For a roofline: flops of multiply-adds, and bytes read and written in copying one half of a working set to the
  // other.
  virtual Workload arithmetic_workload(Precision precision) const = 0;
  virtual Workload copy_workload(std::size_t working_set) const = 0;
};

const Backend& host_backend();
const Backend& gpu_backend();

// Bytes that belong to a back end.
class Memory {
 public:
  Memory() = default;
  Memory(const Backend& backend, std::size_t bytes)
      : bytes_(backend.allocate(bytes)), size_(bytes), backend_(&backend) {}

  template <class T>
  T* as() const {
    return static_cast<T*>(bytes_.get());
  }
  std::size_t size() const { return bytes_ ? size_ : 0; }
  Memory copy_to(const Backend& backend) const;

  // For scratch memory, whose contents may be lost.
  template <class T>
  T* reserve(const Backend& backend, std::size_t count) {
    if (backend_ != &backend || size() < count * sizeof(T)) *this = Memory(backend, count * sizeof(T));
    return as<T>();
  }

 private:
  Backend::Allocation bytes_{nullptr, nullptr};
  std::size_t size_ = 0;
  const Backend* backend_ = nullptr;
};

}  // namespace rotor::cardiac
