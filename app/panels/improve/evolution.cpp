#include "app/panels/improve/evolution.hpp"

#include <fmt/format.h>

#include <cmath>

#include "sim/improve/record_file.hpp"
#include "support/error.hpp"

namespace rotor::app::evolution {
namespace {
using namespace improve;

constexpr double replay_seconds = 20;

}  // namespace

Evolution::Evolution(Services& shell) : services(shell), plan{.compilers = default_compilers()} {
  if (!unavailable_reason_.empty()) replay(built_in_record(), false);
}

void Evolution::start() {
  require_searchable(plan);
  start_with(search_on_gpu);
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

void Evolution::replay_built_in() { replay(built_in_record(), true); }

void Evolution::replay_last_search() {
  if (!has_last_search()) return;
  replay(*last_search_, true);
  recorded_ = false;
}

void Evolution::toggle() {
  if (searching()) {
    paused_ = !paused_;
    search_->control().set_paused(paused_);
  } else if (record() == nullptr) {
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
