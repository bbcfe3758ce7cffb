#include "app/panels/membrane/controller.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace rotor::app::psys {
namespace {

std::filesystem::file_time_type time_of(const std::filesystem::path& file) {
  std::error_code missing;
  return std::filesystem::last_write_time(file, missing);
}

}  // namespace

void Controller::load(Session::Loader source, const std::filesystem::path& watched) {
  loading_ = {session_.load(std::move(source), preference_), watched, time_of(watched)};
}

void Controller::load_text(const InputType& type, const std::string& text) {
  load([text, chosen = &family(type)](const std::stop_token& stop) {
    return family_problem(*chosen, chosen->input->parse(text), {}, stop);
  });
}

void Controller::load_random_formula(int variables, int clauses) {
  load([=, seed = ++random_formulas_, chosen = &family(formula_input)](const std::stop_token& stop) {
    return family_problem(*chosen, random_3sat(variables, clauses, seed),
                          fmt::format("Random 3-SAT: {} variables, {} clauses", variables, clauses), stop);
  });
}

void Controller::load_file(const std::filesystem::path& file) {
  load([file,
        chosen = &family(formula_input)](const std::stop_token& stop) { return open_problem(file, *chosen, stop); },
       file);
}

std::optional<std::string> Controller::await_load() {
  constexpr double max_seconds = 0.4;
  const std::string earlier = std::exchange(error, {});
  for (const Stopwatch waited; loading_ && waited.seconds() < max_seconds; take_results()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  if (error.empty()) return std::nullopt;
  return std::exchange(error, earlier);
}

std::optional<double> Controller::loading_seconds() const {
  return loading_ && loading_->clock.seconds() > 0.25 ? std::optional(loading_->clock.seconds()) : std::nullopt;
}

const Family& Controller::family(const InputType& type) const {
  return families_.contains(&type) ? *families_.at(&type) : *families_taking(type)[0];
}

void Controller::set_family(const Family& family) {
  families_[family.input] = &family;
  const Family* running = snapshot_ ? snapshot_->problem->family : nullptr;
  if (running == nullptr || running == &family || running->input != family.input) return;
  load([old = snapshot_->problem,
        &family](const std::stop_token& stop) { return family_problem(family, old->input, old->title, stop); },
       file_);
  loading_->time = read_at_;
}

void Controller::set_preference(const EnginePreference& preference) {
  preference_ = preference;
  session_.switch_engine(preference);
}

Session& Controller::pause() {
  playing_ = false;
  return session_;
}

void Controller::toggle_playing() {
  if (loading_seconds()) return cancel_load();
  if (playing_ || status().activity == Session::Activity::Running) return stop();
  if (!snapshot_) return;
  playing_ = true;
  snapshot_->answer ? session_.go_to(0) : session_.go_by(1);
  since_played_.restart();
}

std::shared_ptr<const Comparison> Controller::comparison() const {
  auto latest = session_.comparison();
  return latest && snapshot_ && latest->problem == snapshot_->problem ? latest : nullptr;
}

void Controller::take_results() {
  const std::vector<Session::Event> events = session_.take_events();
  const auto before = std::exchange(snapshot_, session_.snapshot());
  for (const Session::Event& event : events) {
    if (event.kind == Session::Event::Kind::Failed) {
      notices_.error(event.message);
      continue;
    }
    if (event.kind == Session::Event::Kind::LoadCancelled && !(loading_ && loading_->number == event.load)) continue;
    const bool loaded = event.kind == Session::Event::Kind::Loaded;
    error = event.message;
    if (loading_ && loading_->number == event.load) {
      if (loaded) {
        file_ = loading_->file;
        read_at_ = loading_->time;
        for (const std::string& warning : snapshot_->problem->model.warnings) notices_.error(warning);
      }
      loading_.reset();
    }
    // The controls go back to what is running.
    if (!loaded && snapshot_) {
      preference_.seed = snapshot_->options.seed;
      if (preference_.kind) preference_.kind = snapshot_->options.kind;
      if (preference_.processor) preference_.processor = snapshot_->options.processor;
      if (const Family* running = snapshot_->problem->family) families_[running->input] = running;
    }
  }
  if (snapshot_ == before) return;
  if (!before || before->problem != snapshot_->problem) {
    playing_ = false;
    inspected = snapshot_->problem->model.membranes.size() - 1;
  } else if (snapshot_->answer && !before->answer) {
    inspected = snapshot_->answer->witness.value_or(inspected);
  }
}

void Controller::advance_playback() {
  if (!playing_ || !session_.idle() || session_.snapshot() != snapshot_) return;
  playing_ = !snapshot_->answer && snapshot_->stopped.empty();
  const double due = since_played_.seconds() * steps_per_second;
  if (!playing_ || due < 1) return;
  // A slow engine falls behind and does not try to catch up.
  session_.go_by(static_cast<std::int64_t>(std::min(due, 1 + steps_per_second / 20)));
  since_played_.restart();
}

void Controller::update() {
  watch_file();
  take_results();
  advance_playback();
  session_.set_view(inspected, map);
}

bool Controller::watch_file() {
  if (file_.empty() || loading_ || since_watched_.seconds() < 0.15) return false;
  since_watched_.restart();
  // Editors save in several moves, so a change counts once it has stood for two checks.
  const auto time = time_of(file_);
  if (std::exchange(seen_at_, time) != time || time == read_at_) return false;
  read_at_ = time;
  load_file(file_);
  return true;
}

}  // namespace rotor::app::psys
