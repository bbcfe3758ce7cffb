#include "app/panels/heart/warp/request.hpp"

#include "sim/cardiac/kernels/assignment/version.hpp"
#include "sim/check/live/accesses.hpp"
#include "sim/check/live/user_kernels.hpp"

namespace rotor::app::heart {
namespace {
using namespace cardiac;

constexpr int counted_grid = 384;  // a whole number of the usual blocks, and of v4t's tiles

std::vector<LaunchTrace> trace(const WarpRequest& request, const std::stop_token& stop) {
  const auto cell = [&](double share) { return std::min(static_cast<int>(share * request.n), request.n - 1); };
  if (!request.version) return trace_block(request.setup, request.n, cell(request.cell.x), cell(request.cell.y));
  const check::Version& version = *request.version->version;
  if (request.finding == nullptr) {
    return check::trace_block(version, block_for(*request.version, request.setup), request.n,
                              {cell(request.cell.y) + 1, cell(request.cell.x) + 1}, std::nullopt, stop);
  }
  const check::Witness& witness = *request.finding->witness;
  return check::trace_block(version, witness.block, witness.n, {1, 1}, witness.site, stop);
}

}  // namespace

std::vector<std::pair<std::string, std::shared_ptr<const check::Result>>> users_versions(
    const std::shared_ptr<const UsersFile::Checked>& file) {
  std::vector<std::pair<std::string, std::shared_ptr<const check::Result>>> versions;
  for (std::size_t i = 0; file && i < file->file.results.size(); ++i) {
    const std::shared_ptr<const check::Result> version(file, &file->file.results[i]);
    if (can_drive(*version)) versions.emplace_back(check::table_name(i), version);
  }
  return versions;
}

WarpResult emulate(const WarpRequest& request, const std::stop_token& stop) try {
  if (!request.table) return {request, trace(request, stop)};
  WarpResult result{request};
  for (const char* version : version_names) {
    if (const auto counts =
            count_accesses({version, request.setup.precision, request.setup.options}, counted_grid, stop))
      result.counts.emplace_back(version, *counts);
  }
  for (const auto& [name, users] : users_versions(request.file)) {
    result.counts.emplace_back(
        name, check::count_accesses(*users->version, block_for(*users, request.setup), counted_grid, stop));
  }
  return result;
} catch (const std::exception& error) {
  return {.request = request, .error = describe(error)};
}

}  // namespace rotor::app::heart
