#pragma once

#include "app/commands/commands.hpp"
#include "sim/check/options.hpp"
#include "sim/improve/live_search.hpp"

// What the two kinds of `rotor improve` share.
namespace rotor::app {

struct ImproveOptions {
  improve::Plan plan{.compilers = improve::default_compilers()};
  std::string precision = "f32";
  std::string method = "genetic";
  std::string record;
  std::string replay;
  std::string file;
  check::Options guesses;
  bool emulate = false;
  bool no_save = false;
  bool json = false;
};

improve::Record search_with_progress(const improve::Plan& plan, const improve::LiveSearch::Engine& engine,
                                     const Console& console);
// What became of the mutants and the finalists.
std::string tally_of(const improve::Record& record);
void improve_users_kernel(const ImproveOptions& options, const Console& console);

}  // namespace rotor::app
