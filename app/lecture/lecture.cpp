#include "app/lecture/lecture.hpp"

#include "support/files.hpp"

namespace rotor::app::lecture {
namespace fs = std::filesystem;

namespace {

Cue cue_of_screen(const CuedPanel& panel, const std::optional<SavedRun>& run) {
  Cue cue;
  for (const Key& key : panel.controls.keys) {
    const std::optional<Value> value = key.current();
    if (!value || value == key.usual || (run && key.role == Role::start)) continue;
    cue.values[key.name] = *value;
    cue.starts_run |= key.role == Role::start;
  }
  if (!run && !cue.starts_run) return cue;
  if (!run || !run->holds_position) cue.at = panel.controls.playback.position();
  cue.plays = panel.controls.playback.playing();
  return cue;
}

}  // namespace

Lecture::Lecture(Services& services, std::vector<CuedPanel> panels)
    : services_(services), panels_(std::make_shared<const std::vector<CuedPanel>>(std::move(panels))) {
  close();
}

void Lecture::take(LectureFile file, std::string text, const fs::path& path) {
  file_ = std::move(file);
  text_ = std::move(text);
  path_ = path;
  watcher_ = FileWatcher({path});
  position_ = std::max(std::min(position_, static_cast<int>(file_.cues.size()) - 1), 0);
  services_.has_caption = is_open();
  player_.forget();
}

void Lecture::read(const fs::path& path) {
  std::string text = read_file(path, max_lecture_bytes);
  LectureFile file = parse_lecture(text, path, absolute(path).parent_path(), *panels_);
  take(std::move(file), std::move(text), absolute(path));
}

void Lecture::begin() {
  const std::string title = is_open() ? file_.title : "My lecture";
  draft_ = std::make_shared<Draft>(Draft{path_, title, is_open() ? text_ : empty_lecture(title)});
  extended_ = std::make_shared<Synchronized<fs::path>>();
  if (!is_open()) return;
  go_to(0);
  if (!services_.presenting) services_.notices.info("Page Down and Page Up go through the cues. F5 presents.");
}

void Lecture::open(const fs::path& file) {
  read(file);
  begin();
}

void Lecture::open_built_in(const std::string& name) {
  Texts names;
  for (const BuiltInLecture& lecture : built_in_lectures()) {
    names.push_back(lecture.name);
    if (lecture.name != name) continue;
    take(parse_lecture(lecture.text, name, {}, *panels_), std::string(lecture.text), {});
    return begin();
  }
  refuse("there is no built-in lecture '{}'; choose from {}", name, fmt::join(names, ", "));
}

void Lecture::close() {
  take({}, {}, {});
  begin();
}

void Lecture::go_to(int cue) {
  if (!is_open()) refuse("no lecture is open, so there is no cue {}", cue + 1);
  if (cue < 0 || cue >= std::ssize(file_.cues))
    refuse("there is no cue {}: the lecture has {}", cue + 1, file_.cues.size());
  player_.go_to(file_.cues, cue, std::exchange(position_, cue) == cue);
}

void Lecture::go_by(int cues) {
  if (position_ + cues >= std::ssize(file_.cues)) return services_.notices.info("That was the last cue.");
  go_to(std::max(position_ + cues, 0));
}

void Lecture::update(const std::string& front, bool file_is_loading) {
  poll();
  player_.update(front, file_is_loading);
}

bool Lecture::poll() {
  if (const fs::path extended = extended_->exchange({}); !extended.empty()) {
    read(extended);
    position_ = static_cast<int>(file_.cues.size()) - 1;
    services_.settings.add_recent_file(extended);
    return true;
  }
  if (path_.empty() || !watcher_.changed()) return false;
  const Cue shown = file_.cues[position_];
  read(fs::path(path_));
  if (file_.cues[position_] != shown) go_to(position_);
  return true;
}

void Lecture::ask_to_add_cue(const std::string& front) {
  const auto panel = std::ranges::find(*panels_, front, &CuedPanel::name);
  const std::optional<SavedRun> run = panel->controls.save_run();
  Cue cue = cue_of_screen(*panel, run);
  cue.panel = panel - panels_->begin();
  const auto add = [this, cue, run](const std::vector<Prompt::Field>& fields) mutable {
    cue.caption = fields[0].text;
    if (cue.caption.size() > max_caption_bytes) refuse("A caption may have {} bytes.", max_caption_bytes);
    add_cue(cue, run);
  };
  services_.prompt =
      Prompt{is_open() ? "Add this as the last cue" : "Start a lecture with this cue", {{"Caption"}}, "Add", add};
}

// The file is added to as text, so that its comments and its layout stay.
void Lecture::add_cue(const Cue& cue, const std::optional<SavedRun>& run) {
  services_.exports.run([added = cue, run, draft = draft_, extended = extended_, panels = panels_,
                         &services = services_](const fs::path& export_folder) mutable {
    const bool is_new = draft->path.empty();
    const fs::path path = is_new ? export_folder / (file_name_from(draft->title) + ".toml") : draft->path;
    std::string text = is_new ? draft->text : read_file(path, max_lecture_bytes);
    const CuedPanel& panel = (*panels)[added.panel];
    parse_lecture(text + cue_to_toml(added, panel), path, path.parent_path(), *panels);
    if (run) {
      const fs::path saved = write_new_file(path.parent_path() / run->file_name, run->bytes());
      services.exports.announce(saved);
      added.file = saved.filename();
    }
    text += cue_to_toml(added, panel);
    is_new ? void(draft->path = write_new_file(path, text)) : replace_file(path, text);
    services.exports.announce(draft->path);
    extended->exchange(draft->path);
    services.notices.info("Added a cue to " + draft->path.string());
  });
}

void Lecture::save_copy() {
  services_.exports.save(file_name_from(file_.title) + ".toml", [text = text_] { return text; });
}

}  // namespace rotor::app::lecture
