#pragma once

#include "sim/improve/evaluation/requests.hpp"
#include "sim/improve/evaluation/verdict.hpp"
#include "support/worker_process.hpp"

// A request has one key: compile, wake, check or time.
namespace rotor::improve {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Geometry, block_width, block_height, width, height, halo_x, halo_y, vector, steps,
                                   shared_bytes)

inline void to_json(Message& message, const Binary& binary) {
  message = {{"code", Message::binary(binary.code)}, {"launch", binary.launch}, {"checked", binary.checked}};
}
inline void from_json(const Message& message, Binary& binary) {
  binary = {message.at("code").get_binary(), message.at("launch"), message.at("checked")};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TestCase, n, steps, scars)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CheckRequest, kernel, precision, tests, seed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimeRequest, kernels, precision, n, steps, rounds, with_baselines)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Verdict, outcome, detail)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Rates, kernels, v4, v5)

}  // namespace rotor::improve
