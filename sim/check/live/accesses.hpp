#pragma once

#include "sim/cardiac/measure/accesses.hpp"
#include "sim/check/run/version.hpp"

// What sim/cardiac/measure/accesses.hpp gives for Rotor's versions, for a user's. Both throw as Emulation does.
namespace rotor::check {

cardiac::AccessCounts count_accesses(const Version& version, BlockShape block, int n, const std::stop_token& stop = {});
// Each launch with the block that has this cell, or with the site's block.
std::vector<cardiac::LaunchTrace> trace_block(const Version& version, BlockShape block, int n, Cell cell,
                                              const std::optional<Site>& site, const std::stop_token& stop = {});

}  // namespace rotor::check
