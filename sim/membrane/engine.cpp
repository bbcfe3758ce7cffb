#include "sim/membrane/engine.hpp"

#include <algorithm>
#include <cmath>

#include "rotor_build.hpp"
#include "sim/gpu/device.hpp"
#include "sim/membrane/family.hpp"
#include "sim/membrane/generic/dense_engine.hpp"
#include "sim/membrane/generic/sparse_engine.hpp"
#include "sim/membrane/limits.hpp"
#include "sim/membrane/specific/specific_engine.hpp"
#include "support/error.hpp"
#include "support/host.hpp"
#include "support/units.hpp"

namespace rotor::membrane {
namespace {

std::size_t memory_for(const Problem& problem, const EngineOptions& options) {
  const std::size_t free = options.processor == Processor::Gpu ? gpu::free_memory() : available_host_memory();
  if (options.memory != 0) return std::min(options.memory, free);
  // The GPU takes all it may need at once, and a model from a file does not say how much that is.
  return options.processor == Processor::Gpu && problem.divisions == 0 ? free / 4 : free / 5 * 4;
}

double min_bytes_per_membrane(const Problem& problem, const EngineOptions& options) {
  if (options.kind == EngineKind::Specific) return static_cast<double>(specific_bytes_per_membrane(problem));
  if (options.processor == Processor::Gpu) return static_cast<double>(dense_bytes_per_membrane(problem.model));
  return static_cast<double>(SparseEngine::min_bytes_per_membrane());
}

// How many membranes a family will have, or 0 if that is not known.
std::size_t planned_membranes(const Problem& problem, const EngineOptions& options) {
  if (problem.divisions == 0) return 0;
  const int steps_per_division = problem.family != nullptr ? problem.family->steps_per_division : 1;
  const double rounds = std::ceil(static_cast<double>(options.max_steps) / steps_per_division);
  const double membranes = 1 + std::exp2(std::min<double>(problem.divisions, rounds));
  const bool may_batch = options.kind == EngineKind::Specific && problem.family->independent_membranes;
  const double bytes =
      (may_batch ? std::min<double>(membranes, min_batch_size) : membranes) * min_bytes_per_membrane(problem, options);
  if (bytes > static_cast<double>(options.memory) || membranes > limits::membranes + 1) {
    const auto [needed, allowed] = format_bytes_apart(static_cast<std::size_t>(std::min(bytes, 1e19)), options.memory);
    refuse("this needs {:.0f} membranes and at least {} on the {} {} engine; the limits are 2^31 membranes and {}",
           membranes, needed, name_of(options.kind), options.processor == Processor::Gpu ? "GPU" : "CPU", allowed);
  }
  return static_cast<std::size_t>(membranes);
}

}  // namespace

const char* name_of(EngineKind kind) { return kind == EngineKind::Generic ? "generic" : "specific"; }
const char* name_of(Processor processor) { return processor == Processor::Cpu ? "cpu" : "gpu"; }

std::optional<std::string> unavailable_reason(const Problem& problem, EngineKind kind, Processor processor) {
  if (kind == EngineKind::Specific && best_kind(problem) != kind) {
    return "the specific engines run a formula or a number; a .pli file needs the generic engine";
  }
  if (kind == EngineKind::Specific && problem.divisions > limits::divisions) {
    return fmt::format("{} variables need 2^{} membranes, and the limit is 2^{}", problem.divisions, problem.divisions,
                       limits::divisions);
  }
  if (processor == Processor::Cpu) return std::nullopt;
  if (const auto reason = kind == EngineKind::Generic ? dense_unavailable_reason(problem.model) : std::nullopt) {
    return fmt::format("the generic GPU engine takes active membranes directly inside a skin, and {}", *reason);
  }
  if (!gpu::device().available()) return "this needs an NVIDIA GPU: " + gpu::device().unavailable_reason;
  return std::nullopt;
}

EngineKind best_kind(const Problem& problem) {
  const bool has_specific = problem.family != nullptr && problem.family->specific_model != nullptr;
  return has_specific ? EngineKind::Specific : EngineKind::Generic;
}

Processor best_processor(const Problem& problem, EngineKind kind) {
  const int worthwhile_divisions = kind == EngineKind::Generic ? 12 : 16;
  const bool gains = problem.divisions >= worthwhile_divisions && !unavailable_reason(problem, kind, Processor::Gpu);
  return gains ? Processor::Gpu : Processor::Cpu;
}

std::unique_ptr<Engine> make_engine(const SharedProblem& problem, const EngineOptions& options) {
  if (const auto reason = unavailable_reason(*problem, options.kind, options.processor)) refuse("{}", *reason);
  EngineOptions resolved = options;
  resolved.memory = memory_for(*problem, options);
  if (resolved.threads == 0) resolved.threads = available_threads();
  const std::size_t membranes = planned_membranes(*problem, resolved);
  if (options.kind == EngineKind::Specific) return make_specific_engine(problem, resolved, membranes - 1);
#if ROTOR_HAS_CUDA
  if (options.processor == Processor::Gpu) return make_dense_engine(problem, resolved, membranes);
#endif
  return std::make_unique<SparseEngine>(problem, resolved);
}

}  // namespace rotor::membrane
