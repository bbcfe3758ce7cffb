#include <fmt/format.h>

#include <thread>

#include "app/commands/sim_run.hpp"
#include "sim/cardiac/kernels/cpu_options.hpp"
#include "sim/flow/ranks/cards.hpp"
#include "sim/flow/ranks/launcher.hpp"
#include "sim/flow/ranks/split_simulation.hpp"
#include "sim/flow/trace_file.hpp"
#include "support/files.hpp"
#include "support/host.hpp"
#include "support/units.hpp"

// `rotor sim` as one rank of an MPI job.
namespace rotor::app {
namespace {
using namespace cardiac;

class SharedRun final : public SimRun {
 public:
  SharedRun(flow::Communicator& job, const flow::Geometry& geometry, flow::SplitSimulation& simulation, Setup setup)
      : job_(job), geometry_(geometry), simulation_(simulation), setup_(std::move(setup)) {}

  const RunState& run_state() const override { return simulation_.run_state(); }
  const Setup& setup() const override { return setup_; }
  long long cells() const override { return static_cast<long long>(geometry_.n) * geometry_.n; }
  int steps_per_pass() const override { return simulation_.steps_per_pass(); }

  Batch advance(long long most_steps, double until) override {
    job_.barrier();  // or rank 0's time for writing a file would count as the others' waiting
    const Stopwatch clock;
    const long long steps = simulation_.advance(most_steps, until);
    return {steps, std::ranges::max(job_.all_gather(clock.seconds()))};
  }
  Norms norms() override { return simulation_.norms(); }
  TipScan tip_scan() override { return simulation_.tip_scan(); }
  bool reports() const override { return job_.world().rank == 0; }

  void with_whole(const std::function<void(Simulation&)>& use) override {
    std::optional<Checkpoint> checkpoint = simulation_.gather();
    if (!checkpoint) return;
    Simulation whole(*checkpoint, {"serial", setup_.precision});
    checkpoint.reset();
    use(whole);
  }
  std::optional<Sharing> sharing() override {
    return Sharing{geometry_.px, geometry_.py, simulation_.communication_seconds()};
  }

 private:
  flow::Communicator& job_;
  flow::Geometry geometry_;
  flow::SplitSimulation& simulation_;
  Setup setup_;
};

int status_for(const std::exception& error) { return dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 1; }

// For work that sends no messages. If it fails anywhere, the first such rank says why, and all leave in order.
void on_every_rank(flow::Communicator& job, const Console& console, const std::function<void()>& work) {
  int status = 0;
  std::string cause;
  try {
    work();
  } catch (const std::exception& error) {
    status = status_for(error);
    cause = describe(error);
  }
  const std::vector<int> statuses = job.all_gather(status);
  const auto failed = std::ranges::find_if(statuses, [](int any) { return any != 0; });
  if (failed == statuses.end()) return;
  if (const int rank = job.world().rank; failed - statuses.begin() == rank)
    console.err << fmt::format("rotor: {}{}\n", rank == 0 ? "" : fmt::format("rank {}: ", rank), cause) << std::flush;
  job.barrier();
  throw ReportedFailure(*failed);
}

flow::Geometry geometry_for(const SimOptions& options, int n, int ranks) {
  const int px = options.px.value_or(1), py = options.py.value_or(options.px ? 1 : ranks);
  if (px < 1 || py < 1) refuse("-x and -y must be at least 1, not {} and {}", px, py);
  if (const long long needed = static_cast<long long>(px) * py; needed != ranks)
    refuse("-x {} -y {} needs {} rank{}, but the job has {}; -x times -y must equal -np", px, py, needed,
           needed == 1 ? "" : "s", ranks);
  if (std::max(px, py) > n) refuse("a grid of {0} x {0} cannot be cut into {1} x {2} blocks", n, px, py);
  return {n, px, py};
}

struct JobPlan {
  std::optional<StateHeader> saved;
  RunState run_state;
  Setup setup;
  flow::Geometry geometry{};
  const Backend* backend = nullptr;
};

Setup setup_for_ranks(const JobPlan& plan, SimOptions options, const Console& console) {
  const Scenario& scenario = *plan.run_state.scenario;
  if (scenario.model)
    refuse("ranks share only a sheet of Aliev-Panfilov, and this is {}; run it without mpirun", scenario.model_title());
  const std::string kernel = options.kernel.value_or("auto");
  if (options.emulate || (kernel != "auto" && kernel != "cpu" && kernel != "v5"))
    refuse("ranks run the kernels cpu and v5, not {}", options.emulate ? "the emulator" : kernel);
  if (options.compensate) refuse("ranks cannot --compensate; run it without mpirun");
  options.kernel = kernel != "auto" ? kernel : find_kernel("v5").unavailable_reason().empty() ? "v5" : "cpu";
  options.threads = options.threads.value_or(1);
  const Setup setup =
      with_flags(plan.saved ? plan.saved->setup : Setup{.precision = Precision::f64}, options, scenario, console);
  require_kernel(setup.kernel, setup.precision);
  if (threads_used(setup) > available_threads())
    console.err << fmt::format(
        "rotor: note: rank 0 may use {} core{}, fewer than -o asks; give mpirun --bind-to none\n", available_threads(),
        available_threads() == 1 ? "" : "s");
  return setup;
}

void check_room(const JobPlan& plan, const SimOptions& options, const flow::Communicator::World& world) {
  const std::size_t needed = flow::Block::bytes_needed(plan.geometry, world.rank, plan.setup.precision, *plan.backend);
  const std::size_t share =
      plan.backend->free_memory() / (plan.backend->traits.shares_host_memory ? world.ranks_on_node : 1);
  if (needed > share) {
    const auto [wanted, available] = format_bytes_apart(needed, share);
    refuse("a rank's block needs {} of {} memory, but its share is {}; use more nodes", wanted,
           plan.backend->traits.memory_name, available);
  }
  if (world.rank != 0) return;
  check_output_files(options);
  if (options.png || options.save || options.traces || options.vtk || options.figure || options.plot_interval > 0)
    Tissue::check_fits(plan.geometry.n, plan.setup.precision, host_backend(), 4);  // while it is being gathered too
}

JobPlan plan_job(const SimOptions& options, const flow::Communicator::World& world, const Console& console) {
  check_start(options);
  JobPlan plan;
  if (resumes(options)) {
    plan.saved = read_state_header(options.scenario.value());
    plan.run_state = plan.saved->run_state;
    check_resumes(options, plan.run_state);
    if (const int n = plan.run_state.scenario->n; options.n.value_or(n) != n)
      refuse("ranks go on with a saved state's own grid of {}; change it without mpirun first", n);
    if (world.rank == 0) check_state_checksum(options.scenario.value());
  } else {
    plan.run_state.scenario =
        std::make_shared<Scenario>(scenario_with_flags(options.scenario, options.n, options.model));
  }
  geometry_for(options, plan.run_state.scenario->n, world.size);
  plan.setup = setup_for_ranks(plan, options, console);
  plan.backend = find_kernel(plan.setup.kernel).backend;
  const bool on_gpu = !plan.backend->traits.shares_host_memory;
  Scenario scenario = *plan.run_state.scenario;
  if (const auto cpu_n = std::exchange(scenario.cpu_n, std::nullopt); cpu_n && !on_gpu) scenario.n = *cpu_n;
  plan.run_state.scenario = std::make_shared<Scenario>(scenario);
  plan.run_state = with_flags(plan.run_state, options, console);
  if (options.timeline && plan.run_state.time >= plan.run_state.scenario->duration)
    refuse("--timeline needs a step to show");

  plan.geometry = geometry_for(options, scenario.n, world.size);
  if (on_gpu) flow::use_card(world.rank_on_node);
  if (on_gpu && plan.geometry.px > 1) {
    console.err << fmt::format("rotor: note: v5 takes whole rows, so the geometry is 1 x {}\n", world.size);
    plan.geometry = geometry_for({}, scenario.n, world.size);
  }
  if (options.nocomm && world.size > 1) console.err << "rotor: note: -k sends no halos, so the result is wrong\n";
  check_room(plan, options, world);
  return plan;
}

flow::Block starting_block(const JobPlan& plan, const SimOptions& options, int rank) {
  const Scenario& scenario = *plan.run_state.scenario;
  const bool scar = plan.saved ? plan.saved->scar : std::ranges::count(scenario.scars, false, &ScarStroke::erase) > 0;
  flow::Block block(plan.geometry, rank, plan.setup.precision, *plan.backend, scar);
  plan.saved ? block.load(options.scenario.value(), *plan.saved) : block.lay_out_start(scenario);
  return block;
}

void run_job(flow::Communicator& job, const SimOptions& options, const Console& console) {
  const int rank = job.world().rank;
  std::ostream nowhere(nullptr);
  const Console once = rank == 0 ? console : Console{nowhere, nowhere};
  JobPlan plan;
  std::optional<flow::Block> block;
  on_every_rank(job, console, [&] { plan = plan_job(options, job.world(), once); });
  const auto on_gpus = std::ranges::count(job.all_gather<int>(plan.backend->traits.shares_host_memory ? 0 : 1), 1);
  on_every_rank(job, console, [&] {
    if (on_gpus != 0 && on_gpus != job.world().size)
      refuse("only {} of the ranks have a GPU; give --kernel cpu", on_gpus);
    block = starting_block(plan, options, rank);
  });
  try {
    flow::SplitSimulation simulation(job, plan.geometry, std::move(block).value(), plan.run_state, plan.setup,
                                     !options.nocomm);
    SharedRun run(job, plan.geometry, simulation, plan.setup);
    run_and_report(run, options, once);
    if (options.timeline) {
      const flow::Trace trace = simulation.timeline();
      if (rank == 0) replace_file(*options.timeline, flow::trace_text(trace));
    }
  } catch (const std::exception& error) {
    // The others would wait for this one for ever.
    console.err << fmt::format("rotor: rank {}: {}\n", rank, describe(error)) << std::flush;
    job.abort(status_for(error));
  }
}

}  // namespace

bool run_on_ranks(const SimOptions& options, const Console& console) {
  const std::optional<flow::Launch> launch = flow::launch_of_this_process();
  const bool asks_for_ranks = options.px.value_or(1) != 1 || options.py.value_or(1) != 1 || options.timeline;
  if (!launch || (launch->size <= 1 && !asks_for_ranks)) return false;
  if (const std::string reason = flow::mpi_unavailable_reason(); !reason.empty()) {
    // The launcher ends the job at the first failure, perhaps before rank 0 has said why.
    if (launch->rank != 0) std::this_thread::sleep_for(std::chrono::seconds(2));
    refuse("{}", reason);
  }
  run_job(*flow::join_job(), options, console);
  return true;
}

}  // namespace rotor::app
