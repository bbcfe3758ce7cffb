#pragma once

#include "app/panels/heart/user/users_file.hpp"
#include "sim/cardiac/measure/accesses.hpp"
#include "sim/cardiac/model/shape.hpp"

// What the warp view asks of the emulator, for Rotor's versions and a user's alike.
namespace rotor::app::heart {

// What to emulate.
struct WarpRequest {
  cardiac::Setup setup;
  int n = 0;
  cardiac::Point cell;
  bool table = false;                              // of every version's counts, in place of a trace
  std::shared_ptr<const UsersFile::Checked> file;  // for the table
  std::shared_ptr<const check::Result> version;    // if it is a user's
  const check::Finding* finding = nullptr;         // of that version, whose run is then the one to show
  bool operator==(const WarpRequest&) const = default;
};

struct WarpResult {
  WarpRequest request;
  std::vector<cardiac::LaunchTrace> launches;
  std::vector<std::pair<std::string, cardiac::AccessCounts>> counts;
  std::string error;
};

// Those of a file that can run, with their names in the table of kernels. The file may be null.
std::vector<std::pair<std::string, std::shared_ptr<const check::Result>>> users_versions(
    const std::shared_ptr<const UsersFile::Checked>& file);
// What goes wrong is in the result.
WarpResult emulate(const WarpRequest& request, const std::stop_token& stop);

}  // namespace rotor::app::heart
