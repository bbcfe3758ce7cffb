#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>

#include "app/commands/sim_options.hpp"
#include "sim/cardiac/simulation/simulation.hpp"

namespace rotor::app {

// What `rotor sim` drives: a simulation in this process, or one that ranks share. Every rank makes every call.
class SimRun {
 public:
  struct Batch {
    long long steps;
    double seconds;  // the same on every rank
  };
  struct Sharing {
    int px, py;
    std::vector<double> communication_seconds;  // by rank
  };

  virtual ~SimRun() = default;
  virtual const cardiac::RunState& run_state() const = 0;
  virtual const cardiac::Setup& setup() const = 0;
  virtual long long cells() const = 0;
  virtual int steps_per_pass() const = 0;

  virtual Batch advance(long long max_steps, double until) = 0;
  virtual cardiac::Norms norms() = 0;
  virtual cardiac::TipScan tip_scan() = 0;
  // Whether this process is the one that prints and writes files.
  virtual bool reports() const { return true; }
  // Calls `use` in that process alone.
  virtual void with_whole(const std::function<void(cardiac::Simulation&)>& use) = 0;
  virtual std::optional<Sharing> sharing() { return std::nullopt; }
};

// These are in sim_start.cpp. All throw InputError.
bool resumes(const SimOptions& options);
void check_start(const SimOptions& options);
// Of a saved state.
void check_resumes(const SimOptions& options, const cardiac::RunState& saved);
cardiac::Setup with_flags(cardiac::Setup setup, SimOptions options, const cardiac::Scenario& scenario,
                          const Console& console);
// Gives it the flags' step and end, and checks that the flags' outputs can be made.
cardiac::RunState with_flags(cardiac::RunState run_state, const SimOptions& options, const Console& console);
void check_output_files(const SimOptions& options);
cardiac::Simulation prepare_simulation(const SimOptions& options, const Console& console);

double trace_interval(const cardiac::Scenario& scenario);
inline constexpr std::string_view activation_field = "activation";

// In sim.cpp: runs it to its end, writes the files and prints the report.
void run_and_report(SimRun& run, const SimOptions& options, const Console& console);

// In sim_ranks.cpp. Returns false, having done nothing, unless a launcher has made this process one of several ranks.
bool run_on_ranks(const SimOptions& options, const Console& console);

}  // namespace rotor::app
