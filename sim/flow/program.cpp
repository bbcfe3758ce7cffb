#include "sim/flow/program.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <filesystem>

#include "sim/flow/loader.hpp"
#include "sim/flow/trace_file.hpp"
#include "support/embedded.hpp"
#include "support/error.hpp"
#include "support/host.hpp"

namespace rotor::flow {
namespace {

Trace run_one(const LessonSettings& settings) { return run_lesson(*make_runtime({}), settings); }

Trace run_one(const HeartSettings& settings) {
  check(settings);
  return settings.threads.count > 0 ? run_heart_on_threads(settings) : run_heart(settings);
}

Trace run_one(const CholeskySettings& settings) {
  check(settings);
  if (settings.threads.count > 0)
    return run_cholesky(*make_thread_runtime(settings.threads), *make_blas_algebra(), settings);
  const std::unique_ptr<Runtime> runtime = make_runtime({settings.places});
  return run_cholesky(*runtime, *make_algebra(runtime->machine()), settings);
}

// A recording's name gives the settings that the panel can change. Empty if any other is not at its default.
std::string name_for(const LessonSettings& settings) { return "lesson-" + name_of(settings); }

std::string name_for(const HeartSettings& settings) {
  const Split& split = settings.split;
  const bool cpu = split.cpu_share > 0;
  if (settings != HeartSettings{.split = {split.strips, 0, cpu ? HeartSettings::usual_cpu_share : 0, split.apart}})
    return "";
  const int strips = split.strips > 0 ? split.strips : GpuPartition::usual_parts;
  return fmt::format("heart-{}{}{}", strips, split.apart && strips > 1 ? "-apart" : "", cpu ? "-cpu" : "");
}

std::string name_for(const CholeskySettings& settings) {
  if (settings.size != CholeskySettings{}.size || settings.threads.count > 0) return "";
  return fmt::format("cholesky-{}-on-{}", settings.tiles,
                     settings.places > 0 ? settings.places : GpuPartition::usual_parts);
}

}  // namespace

Threads* threads_of(Program& program) {
  if (auto* const heart = std::get_if<HeartSettings>(&program)) return &heart->threads;
  auto* const cholesky = std::get_if<CholeskySettings>(&program);
  return cholesky != nullptr ? &cholesky->threads : nullptr;
}

bool is_on_threads(Program program) {
  const Threads* const threads = threads_of(program);
  return threads != nullptr && threads->count > 0;
}

Program moved_to_threads(Program program, int count) {
  if (is_on_threads(program) == (count > 0)) {
    if (count > 0) threads_of(program)->count = count;
    return program;
  }
  if (const auto* const heart = std::get_if<HeartSettings>(&program)) {
    return HeartSettings{.n = count > 0 ? HeartSettings::usual_n_on_threads : HeartSettings{}.n,
                         .split = {.strips = heart->split.strips},
                         .threads = {count}};
  }
  if (const auto* const cholesky = std::get_if<CholeskySettings>(&program)) {
    if (count == 0) return CholeskySettings{.tiles = cholesky->tiles, .places = GpuPartition::usual_parts};
    return CholeskySettings{
        .tiles = cholesky->tiles, .size = CholeskySettings::usual_size_on_threads, .threads = {count}};
  }
  refuse("the coherence lesson needs two memories, so it does not run on threads");
}

int usual_threads() { return static_cast<int>(std::bit_floor(std::min<unsigned>(available_threads(), 4))); }

std::string unavailable_reason(const Program& program) {
  if (is_on_threads(program)) return threads_unavailable_reason();
  return std::holds_alternative<CholeskySettings>(program) ? algebra_unavailable_reason()
                                                           : runtime_unavailable_reason();
}

Trace run(const Program& program) {
  return std::visit([](const auto& settings) { return run_one(settings); }, program);
}

std::vector<std::string> recording_names() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded_under("assets/flow"))
    names.push_back(std::filesystem::path(file.path).stem());
  return names;
}

std::vector<Program> recorded_programs() {
  std::vector<Program> programs(16);
  for (int bits = 0; bits < std::ssize(programs); ++bits) {
    programs[bits] = LessonSettings{{(bits & 8) == 0, (bits & 4) == 0, (bits & 2) == 0, (bits & 1) == 0}};
  }
  for (const int strips : {1, 2, 4, 8}) {
    for (const double cpu_share : {0.0, HeartSettings::usual_cpu_share}) {
      programs.emplace_back(HeartSettings{.split = {.strips = strips, .cpu_share = cpu_share}});
      if (strips > 1)
        programs.emplace_back(HeartSettings{.split = {.strips = strips, .cpu_share = cpu_share, .apart = true}});
    }
  }
  for (const int tiles : {3, 5, 8}) {
    for (const int places : {1, 2, 4}) programs.emplace_back(CholeskySettings{.tiles = tiles, .places = places});
  }
  return programs;
}

std::optional<std::string> recording_of(const Program& program) {
  const auto name_of_program = [](const Program& any) {
    return std::visit([](const auto& settings) { return name_for(settings); }, any);
  };
  std::string name = name_of_program(program);
  if (std::ranges::count(recorded_programs(), name, name_of_program) == 0) return {};
  return name;
}

Trace recording(std::string_view name) {
  const std::vector<std::string> names = recording_names();
  if (std::ranges::count(names, name) == 0)
    refuse("there is no recording '{}'; choose from {}", name, fmt::join(names, ", "));
  return parse_trace(embedded(fmt::format("assets/flow/{}{}", name, trace_extension)), name);
}

}  // namespace rotor::flow
