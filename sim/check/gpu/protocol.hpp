#pragma once

#include "sim/check/gpu/requests.hpp"
#include "support/worker_process.hpp"

// A request has "candidates", and either the "effort" to time them with or the "steps" of a whole run.
namespace rotor::emulator {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Dim3, x, y, z)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LaunchShape, grid, block, shared_bytes)

}  // namespace rotor::emulator

namespace rotor::check {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Argument, array, bytes, variable)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Call, launch, symbol, shape, arguments)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StepPlan, n, precision, mirrors_once, mirrors_always, calls)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimingEffort, samples, sample_seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GpuTiming, cells_per_second, failure, differs)

inline void to_json(Message& message, const GpuCandidate& candidate) {
  message = {{"code", Message::binary(candidate.code)}, {"plan", candidate.plan}, {"tolerance", candidate.tolerance}};
}
inline void from_json(const Message& message, GpuCandidate& candidate) {
  candidate = {message.at("code").get_binary(), message.at("plan"), message.at("tolerance")};
}

}  // namespace rotor::check
