#include "sim/improve/live_search.hpp"

#include "sim/improve/shelf.hpp"

namespace rotor::improve {

LiveSearch::LiveSearch(const Plan& plan, Engine engine)
    : snapshot_{std::make_shared<Record>(Record{plan})},
      thread_([this, plan, engine = std::move(engine)] { run(plan, engine); }) {}

LiveSearch::Snapshot LiveSearch::snapshot() const {
  const std::scoped_lock lock(mutex_);
  return snapshot_;
}

void LiveSearch::publish(Snapshot snapshot) {
  const std::scoped_lock lock(mutex_);
  snapshot_ = std::move(snapshot);
}

void LiveSearch::run(const Plan& plan, const Engine& engine) {
  Snapshot last = snapshot();
  try {
    last.record = std::make_shared<Record>(engine(plan, control_, [&](const Record& record, Phase phase) {
      last = {std::make_shared<Record>(record), phase};
      publish(last);
    }));
    if (last.record->winner) last.shelved_as = shelve_winner(*last.record);
  } catch (const Abandoned&) {
    return;
  } catch (const std::exception& error) {
    last.failure = error.what();
  }
  last.phase = Phase::over;
  publish(last);
}

}  // namespace rotor::improve
