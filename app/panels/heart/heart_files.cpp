#include "app/panels/heart/heart_files.hpp"

#include <fmt/format.h>

#include "sim/cardiac/files/scenario_file.hpp"
#include "sim/cardiac/files/vtk_reader.hpp"
#include "sim/cardiac/model/cell_model.hpp"
#include "support/files.hpp"

namespace rotor::app::heart {
namespace {
using namespace cardiac;

// Thousands of scars on a large grid can take minutes, so they are painted here, where that can be cancelled.
void load(Session& session, const Scenario& scenario, const std::stop_token& cancelled) {
  if (scenario.scars.empty()) return session.load(scenario);
  Scenario unscarred = scenario;
  unscarred.scars.clear();
  const Simulation& present = session.simulation();
  SavedState start{Simulation(unscarred, present.setup()).checkpoint(present.tissue().backend()), present.setup()};
  const auto scarred = std::make_shared<Scenario>(*start.checkpoint.run_state.scenario);  // with its grid chosen
  scarred->scars = scenario.scars;
  start.checkpoint.run_state.scenario = scarred;
  for (const auto& [shape, erase] : scenario.scars) {
    start.checkpoint.tissue.paint(shape, erase ? Paint::heal : Paint::scar);
    if (cancelled.stop_requested()) return;
  }
  session.load(start);
  session.set_running(true);
}

void load(Session& session, const SavedState& state, Notices& notices) {
  const bool same_kernel = session.load(state);
  notices.info(same_kernel ? "Opened, and paused. Space goes on from here."
                           : fmt::format("Opened, and paused. It was saved with {}, which cannot run here, so it goes "
                                         "on with {}.",
                                         state.setup.kernel, session.simulation().setup().kernel));
}

FilePanel::Show in_session(Heart& heart, std::function<void(Session&, const std::stop_token&)> command,
                           ScenarioWatcher watcher = {}) {
  return [&heart, command = std::move(command), watcher = std::move(watcher)](const FilePanel::Loading& loading) {
    heart.client.post([command, loading](Session& session) {
      if (loading->stop_requested()) return;
      command(session, *loading);
      session.mark_edited();
    });
    heart.leave_scenario();
    heart.scenario_file = watcher;
  };
}

}  // namespace

FilePanel::Show read_heart_file(Heart& heart, const std::filesystem::path& file) {
  if (lower_case_extension(file) == state_extension) {
    return in_session(heart,
                      [state = std::make_shared<SavedState>(read_state(file)), &notices = heart.services.notices](
                          Session& session, const std::stop_token&) { load(session, *state, notices); });
  }
  ScenarioWatcher watcher;
  if (lower_case_extension(file) == ".toml") watcher.watch(file);
  const Scenario scenario = lower_case_extension(file) == model_extension ? spiral_scenario(read_cell_model(file))
                            : is_vtk_file(file)                           ? load_scenario(file.string())
                                                                          : read_scenario_file(file);
  if (scenario.model) compile_ahead(*scenario.model, {}, scenario.is_stepped_as_voxels());
  return in_session(
      heart, [scenario](Session& session, const std::stop_token& cancelled) { load(session, scenario, cancelled); },
      watcher);
}

}  // namespace rotor::app::heart
