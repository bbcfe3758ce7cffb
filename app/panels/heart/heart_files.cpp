#include "app/panels/heart/heart_files.hpp"

#include <fmt/format.h>

#include "sim/cardiac/files/scenario_file.hpp"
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
  start.checkpoint.run_state.scenario = std::make_shared<Scenario>(scenario);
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

FilePanel::Show in_session(Heart& heart, std::function<void(Session&, const std::stop_token&)> command) {
  return [&heart, command = std::move(command)](const FilePanel::Loading& loading) {
    heart.client.post([command, loading](Session& session) {
      if (!loading->stop_requested()) command(session, *loading);
    });
    heart.view.camera = {};
  };
}

}  // namespace

FilePanel::Show read_heart_file(Heart& heart, const std::filesystem::path& file) {
  if (lower_case_extension(file) == state_extension) {
    return in_session(heart,
                      [state = std::make_shared<SavedState>(read_state(file)), &notices = heart.services.notices](
                          Session& session, const std::stop_token&) { load(session, *state, notices); });
  }
  return in_session(heart, [scenario = read_scenario_file(file)](Session& session, const std::stop_token& cancelled) {
    load(session, scenario, cancelled);
  });
}

}  // namespace rotor::app::heart
