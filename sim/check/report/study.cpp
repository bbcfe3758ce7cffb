#include "sim/check/report/study.hpp"

#include "sim/cardiac/measure/benchmark.hpp"
#include "sim/check/faults/trials.hpp"
#include "sim/check/gpu/gpu_timer.hpp"
#include "sim/check/limits.hpp"
#include "sim/check/live/accesses.hpp"
#include "sim/check/live/user_kernels.hpp"
#include "sim/check/run/emulation.hpp"
#include "support/deadline.hpp"
#include "support/host.hpp"

namespace rotor::check {
namespace {
using namespace cardiac;

class StudyMaker {
 public:
  StudyMaker(Study& study, const std::function<void(const std::string&)>& progress)
      : study_(study), progress_(progress) {}

  void add_users(const Result& result) {
    const Version& version = *result.version;
    const BlockShape block = result.right() ? block_to_time(version) : version.block();
    Study::Row& row =
        study_.rows.emplace_back(Study::Row{version.main_kernel().name, true, version.precision(), name_of(block)});
    row.bytes_per_update = version.layout(block).values_moved * bytes_of(row.precision);
    progress_("Counting " + row.name);
    attempt(row.name, [&] {
      const Deadline deadline(max_emulation_seconds);
      row.counts = count_accesses(version, block, Study::counted_size, deadline.token());
      if (result.right()) row.shapes = shapes_of(version, deadline.token());
    });
    if (!result.cells_per_second) return;
    const std::vector<std::uint8_t> code = machine_code(*version.program);
    for (std::size_t i = 0; i < Study::sizes.size(); ++i) {
      const std::string what = fmt::format("{} at n = {}", row.name, Study::sizes[i]);
      progress_("Timing " + what);
      attempt(what, [&] { row.rates[i] = rate_of(candidate_for(version, code, block, Study::sizes[i])); });
    }
    for (Study::Shape& shape : row.shapes) {
      const std::string what = fmt::format("{} with blocks of {}", row.name, name_of(shape.block));
      progress_("Timing " + what);
      attempt(what,
              [&] { shape.rate = rate_of(candidate_for(version, code, shape.block, Study::swept_size), {3, 0.01}); });
    }
  }

  void add_rotors(const std::string& kernel, Precision precision) {
    const Setup setup{kernel, precision};
    const KernelInfo& info = find_kernel(kernel);
    Study::Row row{kernel == "serial" ? kernel : "Rotor's " + kernel, false, precision,
                   info.shape != nullptr ? info.shape->name_in(setup) : ""};
    if (can_run({kernel + "-emulated", precision})) row.counts = cardiac::count_accesses(setup, Study::counted_size);
    for (std::size_t i = 0; i < Study::sizes.size() && !study_.card.empty(); ++i) {
      const std::string what = fmt::format("{} at n = {}", row.name, Study::sizes[i]);
      progress_("Timing " + what);
      attempt(what, [&] {
        const BenchResult result = run_benchmark({setup, Study::sizes[i]}, {.samples = 5, .sample_seconds = 0.02});
        row.rates[i] = result.cells_per_second();
        row.bytes_per_update = result.bytes_per_update;
      });
    }
    if (row.counts || !study_.card.empty()) study_.rows.push_back(std::move(row));
  }

  void attempt(const std::string& what, const std::function<void()>& measure) {
    try {
      measure();
    } catch (const Stopped&) {
      study_.omissions.push_back(fmt::format("{}: the emulator took over {} s", what, max_emulation_seconds));
    } catch (const std::exception& error) {
      study_.omissions.push_back(fmt::format("{}: {}", what, rotor::describe(error)));
    }
  }

 private:
  double rate_of(const GpuCandidate& candidate, TimingEffort effort = {}) {
    const GpuTiming timing = timer_.time({candidate}, effort).front();
    if (!timing.failure.empty()) throw std::runtime_error(timing.failure);
    return timing.cells_per_second;
  }

  static std::vector<Study::Shape> shapes_of(const Version& version, const std::stop_token& stop) {
    std::vector<Study::Shape> shapes;
    for (const int height : Study::heights) {
      for (const int width : Study::widths) {
        if (width * height > BlockShape::max_threads || !allows(version, {width, height}, stop)) continue;
        const AccessCounts counts = count_accesses(version, {width, height}, Study::widths.back(), stop);
        shapes.push_back({{width, height},
                          0,
                          counts.per_update(counts.total.global_loads.sectors + counts.total.global_stores.sectors)});
      }
    }
    return shapes;
  }

  Study& study_;
  const std::function<void(const std::string&)>& progress_;
  GpuTimer timer_;
};

}  // namespace

Study make_study(FileResults file, bool on_gpu, const std::function<void(const std::string&)>& progress) {
  Study study{std::move(file), on_gpu ? gpu_backend().hardware() : "", processor_name()};
  const auto first = std::ranges::find_if(study.file.results, can_drive);
  if (first == study.file.results.end()) return study;
  const Precision precision = first->version->precision();
  StudyMaker maker(study, progress);
  maker.add_rotors("serial", precision);
  for (const Result& result : study.file.results) {
    if (can_drive(result)) maker.add_users(result);
  }
  for (const char* kernel : {"v1", "v2", "v3", "v4", "v5"}) maker.add_rotors(kernel, precision);
  if (on_gpu)
    maker.attempt("The roofline",
                  [&] { study.ceilings = measure_ceilings(gpu_backend(), precision, Study::sizes.back()); });
  return study;
}

}  // namespace rotor::check
