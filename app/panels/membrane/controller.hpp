#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "app/shell/notices.hpp"
#include "sim/membrane/session/session.hpp"

namespace rotor::app::psys {

using namespace membrane;

enum class View { membranes, map, comparison };

// What the panel's controls act on and its views read: the session, its latest snapshot, and the user's choices.
class Controller {
 public:
  explicit Controller(Notices& notices) : notices_(notices) {}

  // A bad input leaves the running system alone and becomes `error`.
  void load(Session::Loader source, const std::filesystem::path& watched = {});
  void load_text(const InputType& type, const std::string& text);
  void load_random_formula(int variables, int clauses);
  void load_file(const std::filesystem::path& file);
  // For use before the first frame only. Waits a moment for the latest load, and returns its error if it has failed.
  std::optional<std::string> await_load();
  // Of a load that has lasted long enough to show.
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
  void toggle_playing();
  bool playing() const { return playing_; }

  // Once a frame: takes the session's results, advances playback, and tells it what to show.
  void update();
  // Reloads the open file if it has changed. Returns whether it has.
  bool watch_file();
  bool busy() const { return playing_ || !session_.idle() || session_.snapshot() != snapshot_; }

  // Null until a system has loaded.
  const std::shared_ptr<const Snapshot>& snapshot() const { return snapshot_; }
  // Null unless it is of the system on show.
  std::shared_ptr<const Comparison> comparison() const;
  Session::Status status() const { return session_.status(); }
  const std::filesystem::path& file() const { return file_; }

  View view = View::membranes;
  std::size_t inspected = 0;
  MapRequest map;
  double steps_per_second = 2;
  std::string error;

 private:
  Session& pause();
  void take_results();
  void advance_playback();

  Notices& notices_;
  Session session_;
  std::shared_ptr<const Snapshot> snapshot_;
  EnginePreference preference_;
  std::map<const InputType*, const Family*> families_;
  std::uint64_t random_formulas_ = 0;
  bool playing_ = false;
  Stopwatch since_played_;

  struct Loading {
    int number = 0;
    std::filesystem::path file;
    std::filesystem::file_time_type time;
    Stopwatch clock;
  };
  std::optional<Loading> loading_;
  std::filesystem::path file_;
  std::filesystem::file_time_type read_at_;  // the file's time when it was last read, or last seen
  std::filesystem::file_time_type seen_at_;
  Stopwatch since_watched_;
};

}  // namespace rotor::app::psys
