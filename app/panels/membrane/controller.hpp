#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "app/shell/notices.hpp"
#include "sim/membrane/session/session.hpp"
#include "support/file_watcher.hpp"

namespace rotor::app::psys {

using namespace membrane;

enum class View { membranes, map, comparison, tree, simulator, density };
// What stands beside the first two and the tree.
enum class Side { rules, membrane };

inline bool is_about_engines(View view) {
  return view == View::comparison || view == View::simulator || view == View::density;
}

// The text of an input, of whatever kind.
struct Document {
  std::string name;            // for messages; its extension tells the language
  std::filesystem::path file;  // empty for a text that is built in
  std::string text;
  bool typed = false;  // in the editor, which shows its warnings itself
};
using SharedDocument = std::shared_ptr<const Document>;

// Throws InputError.
SharedDocument read_document(const std::filesystem::path& file);

// What the panel's controls act on and its views read: the session, its latest snapshot, and the user's choices.
class Controller {
 public:
  explicit Controller(Notices& notices) : notices_(notices) {}

  // A bad input leaves the running system alone and becomes `error`.
  void load(Session::Loader source, const std::filesystem::path& watched = {});
  void load_text(const InputType& type, const std::string& text);
  // Without a seed, each is another.
  void load_random_formula(int variables, int clauses, std::optional<std::uint64_t> seed = {});
  void load_file(const std::filesystem::path& file);
  // Every file, example and edit comes through here. If the shell is showing the load, `shell_load` is its token.
  void load_document(const SharedDocument& document, const std::shared_ptr<const std::stop_token>& shell_load = {});
  void load_experiments_formula();
  void play_when_loaded() { loading_->plays = true; }
  // For a system that a SystemView runs: whether it has just loaded and is to play.
  bool take_play_request() { return std::exchange(play_requested_, false); }
  // The values given to the variables of the running model, which is built again with them. Any other load drops them.
  const ModelSettings& settings() const {
    return loading_ && loading_->keeps_document ? loading_->settings : settings_;
  }
  void set_settings(const ModelSettings& settings);
  // The model that was last asked for, whether it loaded or not. Null until there is one.
  const SharedDocument& document() const { return document_; }
  // Null for a formula or a number.
  const SharedDocument& running_document() const { return running_document_; }
  bool document_is_refused() const { return document_is_refused_ && !error.empty(); }
  // Of the system that is running.
  std::span<const std::string> warnings() const;
  // For use before the first frame only. Waits a moment for the latest load, and returns its error if it has failed.
  std::optional<std::string> await_load();
  // Of a load that has lasted long enough to show, and that the shell does not.
  std::optional<double> loading_seconds() const;
  void cancel_load() { session_.cancel_load(); }

  // The family chosen for inputs of this type.
  const Family& family(const InputType& type) const;
  void set_family(const Family& family);
  const EnginePreference& preference() const { return preference_; }
  void set_preference(const EnginePreference& preference);

  // Each of these ends playing.
  void go_to(std::int64_t step) { pause().go_to(step); }
  void go_by(std::int64_t steps) { pause().go_by(steps); }
  void run_to_end() { pause().run_to_end(); }
  void stop() { pause().cancel(); }
  void compare() { pause().compare(); }
  // By half a step while `in_halves`, if the system is small enough.
  void step_on();
  void step_back();
  // Whether the first half of the coming step is on show.
  bool selecting() const { return in_halves && selecting_ && snapshot_ && snapshot_->selection; }
  void toggle_halves();
  void toggle_playing();
  bool playing() const { return playing_; }

  // Of the selection and the tree on show.
  void choose(std::size_t contest, std::size_t way) { session_.choose(*snapshot_, contest, way); }
  // In a contest of the inspected membrane, or else in the first. If no selection is on show, shows it.
  void choose_next_way();
  void follow(std::size_t node) { pause().follow(snapshot_->tree, node); }
  void forget_choices() { session_.forget_choices(); }

  // By its index in the snapshot. It stays the same membrane when others dissolve.
  void inspect(std::size_t index) { inspected_ = snapshot_->numbering.number_of(index); }
  void inspect_next(bool backward);
  // The diagram and the map each remember their own.
  Side& side();

  void run_experiment();
  void run_experiment_once() { experiment_asked_ ? void() : run_experiment(); }
  std::shared_ptr<const Experiment> experiment() const { return session_.experiment_results(); }
  // Null where there is a GPU to measure, or no recording.
  const Experiment* usable_recording() const;
  bool shows_experiments_formula() const;

  // Once a frame: takes the session's results, advances playback, and tells it what to show.
  void update();
  // Loads the open file, or the one that was last refused, if it has changed. Returns whether one has.
  bool watch_file();
  bool busy() const { return playing_ || !session_.idle() || session_.snapshot() != snapshot_; }

  // Null until a system has loaded.
  const std::shared_ptr<const Snapshot>& snapshot() const { return snapshot_; }
  // Null unless it is of the system on show.
  std::shared_ptr<const Comparison> comparison() const;
  Session::Status status() const { return session_.status(); }
  const std::filesystem::path& file() const { return file_; }

  View view = View::membranes;
  bool in_halves = false;
  int tree_depth = 3;
  int experiment_variables = Experiment::usual_variables;
  std::optional<Experiment> recording = recorded_experiment();
  MapRequest map;
  double steps_per_second = 2;
  std::string error;

 private:
  Session& pause();
  void take_results();
  void finish_load(bool loaded);
  int variables_of_experiment() const;
  void advance_playback();

  Notices& notices_;
  Session session_;
  std::shared_ptr<const Snapshot> snapshot_;
  EnginePreference preference_;
  std::map<const InputType*, const Family*> families_;
  std::uint64_t random_formulas_ = 0;
  bool playing_ = false;
  bool selecting_ = false;
  bool experiment_asked_ = false;
  Stopwatch since_played_;
  std::size_t inspected_ = 0;  // by number
  Side beside_diagram_ = Side::rules;
  Side beside_map_ = Side::membrane;

  struct Loading {
    int number = 0;
    std::filesystem::path file;
    FileWatcher watcher;
    Stopwatch clock;
    SharedDocument document;  // if it is a model
    bool shown_by_shell = false;
    bool plays = false;
    bool keeps_document = false;
    ModelSettings settings;
  };
  std::optional<Loading> loading_;
  std::filesystem::path file_;
  FileWatcher watcher_;
  std::filesystem::path refused_file_;
  FileWatcher refused_watcher_;
  SharedDocument document_;
  SharedDocument running_document_;
  ModelSettings settings_;
  bool play_requested_ = false;
  bool document_is_refused_ = false;
};

}  // namespace rotor::app::psys
