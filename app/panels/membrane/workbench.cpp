#include "app/panels/membrane/workbench.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "support/embedded.hpp"

namespace rotor::app::psys {
namespace {

std::filesystem::file_time_type time_of(const std::filesystem::path& file) {
  std::error_code missing;
  return std::filesystem::last_write_time(file, missing);
}

}  // namespace

void Workbench::load(std::function<SharedProblem()> source, std::filesystem::path watched) {
  loading_ = {session_.load(std::move(source), wish_), std::move(watched)};
}

void Workbench::load_formula(const std::string& text) {
  load([text, family = sat_family_] {
    Formula formula = read_typed_formula(Source("formula", text));
    return sat_problem(spell(formula), formula, family);
  });
}

void Workbench::load_random_formula(int variables, int clauses) {
  load([=, seed = ++random_formulas_, family = sat_family_] {
    return sat_problem(fmt::format("Random 3-SAT: {} variables, {} clauses", variables, clauses),
                       random_3sat(variables, clauses, seed), family);
  });
}

void Workbench::load_number(const std::string& text) {
  load([text] { return factor_problem(read_number_to_factor(text)); });
}

void Workbench::load_asset(std::string_view path) {
  load([path] { return plingua_problem(std::string(path), embedded(path)); });
}

void Workbench::load_file(const std::filesystem::path& file) {
  load([file, family = sat_family_] { return open_problem(file, family); }, file);
  loading_->time = time_of(file);
}

std::optional<std::string> Workbench::await_load() {
  constexpr double patience_seconds = 0.4;
  const std::string earlier = std::exchange(error, {});
  for (const Stopwatch waited; loading_ && waited.seconds() < patience_seconds; take_news()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  if (error.empty()) return std::nullopt;
  return std::exchange(error, earlier);
}

void Workbench::set_sat_family(Family family) {
  sat_family_ = family;
  if (!snapshot_ || !snapshot_->problem->is_sat() || snapshot_->problem->family == family) return;
  load([old = snapshot_->problem, family] { return sat_problem(old->title, old->formula, family); }, file_);
  loading_->time = read_at_;
}

void Workbench::set_wish(const EngineWish& wish) {
  wish_ = wish;
  session_.switch_engine(wish);
}

void Workbench::go_to(std::int64_t step) {
  playing_ = false;
  session_.go_to(step);
}

void Workbench::go_by(std::int64_t steps) {
  playing_ = false;
  session_.go_by(steps);
}

void Workbench::run_to_end() {
  playing_ = false;
  session_.run_to_end();
}

void Workbench::stop() {
  playing_ = false;
  session_.cancel();
}

void Workbench::compare() {
  playing_ = false;
  session_.compare();
}

void Workbench::toggle_playing() {
  if (playing_ || status().activity == Session::Activity::Running) return stop();
  if (!snapshot_) return;
  playing_ = true;
  snapshot_->answer ? session_.go_to(0) : session_.go_by(1);
  since_played_.restart();
}

std::shared_ptr<const Comparison> Workbench::comparison() const {
  auto latest = session_.comparison();
  return latest && snapshot_ && latest->problem == snapshot_->problem ? latest : nullptr;
}

void Workbench::take_news() {
  const std::vector<Session::Event> events = session_.take_events();
  const auto before = std::exchange(snapshot_, session_.snapshot());
  for (const Session::Event& event : events) {
    if (event.kind == Session::Event::Kind::Failed) {
      notices_.error(event.message);
      continue;
    }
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
      wish_.seed = snapshot_->options.seed;
      if (wish_.kind) wish_.kind = snapshot_->options.kind;
      if (wish_.processor) wish_.processor = snapshot_->options.processor;
      if (snapshot_->problem->is_sat()) sat_family_ = snapshot_->problem->family;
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

void Workbench::play_on() {
  if (!playing_ || !session_.settled() || session_.snapshot() != snapshot_) return;
  playing_ = !snapshot_->answer && snapshot_->stopped.empty();
  const double due = since_played_.seconds() * steps_a_second;
  if (!playing_ || due < 1) return;
  // A slow engine falls behind and does not try to catch up.
  session_.go_by(static_cast<std::int64_t>(std::min(due, 1 + steps_a_second / 20)));
  since_played_.restart();
}

void Workbench::update() {
  watch_file();
  take_news();
  play_on();
  session_.look_at(inspected, map);
}

bool Workbench::watch_file() {
  if (file_.empty() || loading_ || since_watched_.seconds() < 0.15) return false;
  since_watched_.restart();
  // Editors save in several moves, so a change counts once it has stood for two looks.
  const auto time = time_of(file_);
  if (std::exchange(seen_at_, time) != time || time == read_at_) return false;
  read_at_ = time;
  load_file(file_);
  return true;
}

}  // namespace rotor::app::psys
