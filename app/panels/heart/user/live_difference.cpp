#include "app/panels/heart/user/live_difference.hpp"

#include "sim/check/live/user_kernels.hpp"

namespace rotor::app::heart {
namespace {
using namespace check;

LiveDifference::Result compare(LiveDifference::Result asked, const cardiac::Checkpoint& state,
                               const std::stop_token& stop) {
  const Version& version = *asked.version->version;
  const cardiac::Scheme scheme = state.run_state.scheme();
  const StepPlan plan = plan_step(version, asked.block, asked.n = state.tissue.n(), scheme);
  Arrays arrays = Arrays::of(state.tissue, plan.precision);
  const Arrays expected = serial_steps(arrays, scheme, 1);
  if (plan.mirrors_once) arrays.mirror_edges();
  Emulation(version, stop).step(plan, arrays);
  asked.difference = difference_between(arrays, expected, version.tolerance());
  return asked;
}

}  // namespace

void LiveDifference::update(Heart& heart) {
  const std::shared_ptr<const check::Result>& version = heart.services.users_version;
  if (auto finished = finished_->exchange(nullptr)) shown_ = std::move(finished);
  const bool applies =
      version && can_drive(*version) && heart.main().kernel().is_a_users() && heart.main().scenario().n <= max_grid;
  if (shown_ && (!applies || shown_->version != version)) shown_.reset();
  const bool stale = !shown_ || shown_->n != heart.main().scenario().n || heart.snapshot().running;
  if (!applies || busy() || !stale || since_asked_.seconds() < (shown_ ? 0.5 : 0.1)) return;
  since_asked_.restart();
  heart.client.post([version, asked = asked_, worker = worker_, finished = finished_](cardiac::Session& session) {
    const auto state = std::make_shared<cardiac::Checkpoint>(session.simulation().checkpoint(cardiac::host_backend()));
    const Result request{version, 0, block_for(*version, session.simulation().setup())};
    worker->post([request, state, asked, finished](const std::stop_token& stop) {
      finished->exchange(std::make_shared<const Result>(compare(request, *state, stop)));
    });
  });
}

}  // namespace rotor::app::heart
