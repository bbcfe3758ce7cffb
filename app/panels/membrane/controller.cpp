#include "app/panels/membrane/controller.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sim/gpu/device.hpp"
#include "support/error.hpp"

namespace rotor::app::psys {

SharedDocument read_document(const std::filesystem::path& file) {
  return std::make_shared<Document>(file, file, read_problem_file(file));
}

void Controller::load(Session::Loader source, const std::filesystem::path& watched) {
  loading_ = {session_.load(std::move(source), preference_), watched, FileWatcher({watched})};
}

void Controller::load_text(const InputType& type, const std::string& text) {
  load([text, chosen = &family(type)](const std::stop_token& stop) {
    return family_problem(*chosen, chosen->input->parse(text), {}, stop);
  });
}

void Controller::load_random_formula(int variables, int clauses, std::optional<std::uint64_t> given_seed) {
  load([=, seed = given_seed.value_or(++random_formulas_),
        chosen = &family(formula_input)](const std::stop_token& stop) {
    return family_problem(*chosen, random_3sat(variables, clauses, seed),
                          fmt::format("Random 3-SAT: {} variables, {} clauses", variables, clauses), stop);
  });
}

void Controller::load_file(const std::filesystem::path& file) {
  try {
    load_document(read_document(file));
  } catch (const InputError& unreadable) {
    error = unreadable.what();
    document_is_refused_ = false;
  }
}

void Controller::load_document(const SharedDocument& document,
                               const std::shared_ptr<const std::stop_token>& shell_load) {
  load(
      [document, shell_load, chosen = &family(formula_input)](const std::stop_token& stop) {
        const std::stop_source either;
        const auto cancel = [either] { either.request_stop(); };
        const std::stop_callback by_panel(stop, cancel), by_shell(shell_load ? *shell_load : std::stop_token(), cancel);
        return parse_problem(document->name, document->text, *chosen, either.get_token());
      },
      document->file);
  loading_->shown_by_shell = shell_load != nullptr;
  if (!is_formula_file(document->name)) document_ = loading_->document = document;
}

void Controller::set_settings(const ModelSettings& settings) {
  if (!running_document_ || (loading_ && !loading_->keeps_document)) return;
  load([document = running_document_, settings](const std::stop_token& stop) {
    return plingua_problem(document->name, document->text, stop, settings);
  });
  loading_->keeps_document = true;
  loading_->settings = settings;
}

std::span<const std::string> Controller::warnings() const {
  return snapshot_ ? snapshot_->problem->model.warnings : std::span<const std::string>();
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
  const bool shown = loading_ && !loading_->shown_by_shell && loading_->clock.seconds() > 0.25;
  return shown ? std::optional(loading_->clock.seconds()) : std::nullopt;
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
  loading_->watcher = watcher_;
}

void Controller::set_preference(const EnginePreference& preference) {
  preference_ = preference;
  session_.switch_engine(preference);
}

Session& Controller::pause() {
  playing_ = selecting_ = false;
  return session_;
}

void Controller::step_on() {
  const bool selects = in_halves && !selecting_ && snapshot_ && snapshot_->shows_all();
  selects ? void(pause()) : go_by(1);
  selecting_ = selects;
}

void Controller::step_back() {
  const bool was_selecting = selecting(), at_start = !snapshot_ || snapshot_->step == 0;
  was_selecting ? void(pause()) : go_by(-1);
  selecting_ = in_halves && !was_selecting && !at_start;
}

void Controller::toggle_halves() {
  in_halves = !in_halves;
  selecting_ = false;
  if (in_halves) beside_diagram_ = Side::rules;
}

void Controller::choose_next_way() {
  if (!selecting()) {
    pause();
    in_halves = selecting_ = true;
    beside_diagram_ = Side::rules;
    return;
  }
  const std::vector<ShownContest>& contests = snapshot_->selection->contests;
  auto contest = std::ranges::find_if(
      contests, [&](const ShownContest& one) { return one.ways > 1 && one.membrane == inspected_; });
  if (contest == contests.end())
    contest = std::ranges::find_if(contests, [](const ShownContest& one) { return one.ways > 1; });
  if (contest != contests.end())
    choose(contest - contests.begin(), contest->way ? (*contest->way + 1) % contest->ways : 0);
}

void Controller::inspect_next(bool backward) {
  if (!snapshot_) return;
  const std::size_t count = snapshot_->membranes, index = snapshot_->numbering.index_of(inspected_);
  inspect(((index < count ? index : 0) + (backward ? count - 1 : 1)) % count);
}

Side& Controller::side() {
  return view == View::map || (snapshot_ && !snapshot_->shows_all()) ? beside_map_ : beside_diagram_;
}

const Experiment* Controller::usable_recording() const {
  return recording && !gpu::device().available() ? &*recording : nullptr;
}

int Controller::variables_of_experiment() const {
  return usable_recording() != nullptr ? recording->variables : experiment_variables;
}

void Controller::load_experiments_formula() {
  load([variables = variables_of_experiment()](const std::stop_token&) { return experiment_formula(variables); });
}

bool Controller::shows_experiments_formula() const {
  const Problem& problem = *snapshot_->problem;
  return problem.family == &family_named("active") &&
         problem.title == experiment_formula_title(variables_of_experiment());
}

void Controller::run_experiment() {
  experiment_asked_ = true;
  pause().experiment(experiment_variables);
}

void Controller::toggle_playing() {
  if (loading_seconds()) return cancel_load();
  if (playing_ || status().activity == Session::Activity::Running ||
      status().activity == Session::Activity::RunningBatches) {
    playing_ = false;
    return session_.cancel();
  }
  if (!snapshot_) return;
  snapshot_->answer ? go_to(0) : step_on();
  playing_ = true;
  since_played_.restart();
}

std::shared_ptr<const Comparison> Controller::comparison() const {
  auto latest = session_.comparison();
  return latest && snapshot_ && latest->problem == snapshot_->problem ? latest : nullptr;
}

void Controller::finish_load(bool loaded) {
  const Loading load = *std::exchange(loading_, std::nullopt);
  if (loaded) settings_ = load.settings;
  if (load.keeps_document) return;
  document_is_refused_ = !loaded && load.document;
  if (loaded || !load.file.empty()) (loaded ? file_ : refused_file_) = load.file;
  if (!load.file.empty()) (loaded || load.file == file_ ? watcher_ : refused_watcher_) = load.watcher;
  if (loaded || refused_file_ == file_) refused_file_.clear();
  if (!loaded) return;
  running_document_ = load.document;
  const Problem& problem = *snapshot_->problem;
  if (const Family* running = problem.family) {
    families_[running->input] = running;
    document_ = std::make_shared<Document>(std::filesystem::path(running->model_file).filename(), "", problem.text);
  }
  if (!load.document || !load.document->typed) {
    for (const std::string& warning : problem.model.warnings) notices_.error(warning);
  }
  (problem.spiking_system || problem.population_system ? play_requested_ : playing_) = load.plays;
  since_played_.restart();
}

void Controller::take_results() {
  const std::vector<Session::Event> events = session_.take_events();
  const auto before = std::exchange(snapshot_, session_.snapshot());
  if (snapshot_ && (!before || before->problem != snapshot_->problem)) {
    playing_ = selecting_ = false;
    inspected_ = snapshot_->problem->model.membranes.size() - 1;
  } else if (snapshot_ && snapshot_->answer && !before->answer) {
    inspected_ = snapshot_->answer->witness.value_or(inspected_);
  }
  for (const Session::Event& event : events) {
    if (event.kind == Session::Event::Kind::Failed) {
      notices_.error(event.message);
      continue;
    }
    if (event.kind == Session::Event::Kind::LoadCancelled && !(loading_ && loading_->number == event.load)) continue;
    const bool loaded = event.kind == Session::Event::Kind::Loaded;
    error = event.message;
    document_is_refused_ = false;
    if (loading_ && loading_->number == event.load) finish_load(loaded);
    // The controls go back to what is running.
    if (!loaded && snapshot_) {
      preference_.seed = snapshot_->options.seed;
      if (preference_.kind) preference_.kind = snapshot_->options.kind;
      if (preference_.processor) preference_.processor = snapshot_->options.processor;
      if (const Family* running = snapshot_->problem->family) families_[running->input] = running;
    }
  }
}

void Controller::advance_playback() {
  if (!playing_ || !session_.idle() || session_.snapshot() != snapshot_) return;
  playing_ = !snapshot_->answer && snapshot_->stopped.empty();
  const double due = since_played_.seconds() * steps_per_second;
  if (!playing_ || due < 1) return;
  // A slow engine falls behind and does not try to catch up.
  in_halves ? step_on() : go_by(static_cast<std::int64_t>(std::min(due, 1 + steps_per_second / 20)));
  playing_ = true;
  since_played_.restart();
}

void Controller::update() {
  watch_file();
  take_results();
  advance_playback();
  session_.set_view({inspected_, map, in_halves, view == View::tree ? tree_depth : 0});
}

bool Controller::watch_file() {
  if (loading_) return false;
  const bool mended = !refused_file_.empty() && refused_watcher_.changed();
  if (!mended && (file_.empty() || !watcher_.changed())) return false;
  load_file(mended ? refused_file_ : file_);
  return true;
}

}  // namespace rotor::app::psys
