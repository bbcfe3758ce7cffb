#include "app/panels/improve/evolution.hpp"

#include <fmt/format.h>

#include <cmath>

#include "sim/check/run/emulation.hpp"
#include "sim/check/source/samples.hpp"
#include "sim/gpu/device.hpp"
#include "sim/improve/record_file.hpp"
#include "sim/improve/users/search.hpp"
#include "support/error.hpp"

namespace rotor::app::evolution {
namespace {
using namespace improve;

constexpr double replay_seconds = 20;

check::Version example_version(const Control& control) try {
  const check::Sample example = check::first_attempt();
  const check::Result result =
      check::check_source({example.name, std::string(example.text)}, {}, 1, control.stop_token()).results.front();
  if (!result.right()) throw std::runtime_error(result.findings.front().message);
  return *result.version;
} catch (const check::Stopped&) {
  throw Cancelled();
}

}  // namespace

Evolution::Evolution(Services& shell) : services(shell), plan{.compilers = default_compilers()} {
  if (!unavailable_reason_.empty()) replay(built_in_record(), false);
}

std::string Evolution::own_kernel_unavailable_reason() const {
  if (!services.users_version) return "Open a .cu file first, and choose one of its versions in the Heart panel";
  return services.users_version->right() ? ""
                                         : "The version that is chosen in the Heart panel must pass the check first";
}

void Evolution::start() {
  if (start_from == Start::v4) {
    require_searchable(plan);
    return start_with(search_on_gpu);
  }
  const std::string reason =
      start_from == Start::own ? own_kernel_unavailable_reason() : check::compiler_unavailable_reason();
  if (!reason.empty()) refuse("{}", reason);
  start_with([own = start_from == Start::own ? services.users_version : nullptr, fixed = keeps_block](
                 Plan same, Control& control, const Observer& observe) {
    UsersVersion users{own ? *own->version : example_version(control)};
    if (fixed)
      users.version.blocks.insert(users.version.blocks.begin(), block_to_time(users.version)),
          users.version.any_block = false;
    same.n = default_users_n;
    same.method = Method::genetic;
    return search_users_kernel(users, same, gpu::device().available(), control, observe);
  });
}

void Evolution::start_with(LiveSearch::Engine engine) {
  search_ = std::make_unique<LiveSearch>(plan, std::move(engine));
  recorded_ = playing_ = paused_ = false;
  stage = Stage::speed;
  follow_search();
}

void Evolution::finish_early() {
  if (!searching()) return;
  search_->control().finish_early();
  if (paused_) toggle();
}

void Evolution::replay(Record record, bool from_the_start) {
  if (searching()) refuse("a search is on; finish it before replaying another");
  record_ = std::make_shared<Record>(std::move(record));
  recorded_ = true;
  playing_ = from_the_start;
  position_ = from_the_start ? 0 : last_generation();
}

void Evolution::replay_built_in() {
  replay(built_in_record(), true);
  start_from = Start::v4;
}

void Evolution::replay_last_search() {
  if (!has_last_search()) return;
  replay(*last_search_, true);
  recorded_ = false;
}

void Evolution::toggle() {
  if (searching()) {
    paused_ = !paused_;
    search_->control().set_paused(paused_);
  } else if (record() == nullptr || (start_from != Start::v4 && users() == nullptr)) {
    start();
  } else {
    playing_ = !playing_;
    if (playing_ && stage == Stage::method) stage = Stage::speed;
    if (playing_ && generation() == last_generation()) position_ = 0;
  }
}

void Evolution::scrub_to(int generation) {
  if (searching() || record() == nullptr) return;
  playing_ = false;
  position_ = std::clamp(generation, 0, last_generation());
}

void Evolution::save_record() const {
  if (record() == nullptr) refuse("there is no search to save yet");
  if (users() != nullptr) {
    const std::string name = improved_name(users()->file);
    if (winner() == nullptr) refuse("only the winner has passed the whole check; go to the end of the search");
    services.exports.save(name, [record = record_] { return improved_source(*record, record->winner->variant); });
    return services.exports.save(name + ".diff", [record = record_] {
      return unified_diff(record->subject, record->winner->variant.edits, record->users->file);
    });
  }
  services.exports.save(fmt::format("search-seed-{}{}", record_->plan.seed, record_extension),
                        [record = record_] { return encode_record(*record); });
}

void Evolution::set_visible(bool visible) {
  if (searching()) search_->control().set_paused(paused_ || !visible);
}

void Evolution::update(double frame_seconds) {
  if (searching()) return follow_search();
  if (!playing_) return;
  // Most happens early, so it starts slowly.
  const double generations_a_second = std::max(position_ * std::log1p(last_generation()) / replay_seconds, 1.5);
  // A frame after a spell behind another panel is long.
  position_ += std::min(frame_seconds, 0.25) * generations_a_second;
  if (position_ >= last_generation()) scrub_to(last_generation());
}

void Evolution::follow_search() {
  const LiveSearch::Snapshot snapshot = search_->snapshot();
  record_ = snapshot.record;
  phase_ = snapshot.phase;
  position_ = std::max(last_generation(), 0);
  if (phase_ != Phase::over) return;
  search_.reset();
  if (record() != nullptr) last_search_ = record_;
  if (!snapshot.failure.empty()) return services.notices.error("The search stopped: " + snapshot.failure);
  if (!record_->winner) return services.notices.error("Every finalist failed validation, so nothing was saved");
  if (users() != nullptr)
    return services.notices.info("The winner passes the check. Ctrl+S saves it as a .cu file and a diff.");
  services.notices.info("The winner is now \"evolved\" on the Heart panel's Kernel page, where it can race the others");
}

double Evolution::seconds() const {
  if (searching()) return search_->control().seconds_unpaused();
  return record() != nullptr ? shown().seconds : 0;
}

const Winner* Evolution::winner() const {
  return record_->winner && generation() == last_generation() ? &*record_->winner : nullptr;
}

}  // namespace rotor::app::evolution
