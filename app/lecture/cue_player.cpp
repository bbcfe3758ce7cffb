#include "app/lecture/cue_player.hpp"

#include <utility>

namespace rotor::app::lecture {
namespace {

// From the one that starts its run.
std::vector<std::size_t> cues_that_make_run(std::span<const Cue> cues, std::size_t index) {
  std::vector<std::size_t> chain;
  for (std::size_t i = 0; i <= index; ++i) {
    if (cues[i].panel != cues[index].panel || !cues[i].changes_run) continue;
    if (cues[i].starts_run) chain.clear();
    chain.push_back(i);
  }
  return chain;
}

}  // namespace

void CuePlayer::drop_steps() {
  if (std::ranges::any_of(steps_, &Step::changes_run)) progress_[panel_] = {};
  steps_.clear();
  awaited_ = Awaited::nothing;
  is_preparing_ = false;
  stop_at_.reset();
}

void CuePlayer::forget() {
  drop_steps();
  std::ranges::fill(progress_, Progress{});
}

void CuePlayer::add_keys(const Cue& cue, Role role) {
  const bool changes_run = role != Role::view && role != Role::detail;
  for (const Key& key : panel().controls.keys) {
    const std::optional<Value> value = cue.values.contains(key.name) ? cue.values.at(key.name) : key.usual;
    if (key.role != role || !value) continue;
    steps_.push_back({changes_run, [&key, value, changes_run] {
                        if (!changes_run && key.current() == value) return false;
                        key.apply(*value);
                        return true;
                      }});
  }
}

void CuePlayer::add_run_step(std::function<void()> action) {
  steps_.push_back({true, [this, action = std::move(action)] {
                      stop_at_.reset();
                      action();
                      return true;
                    }});
}

void CuePlayer::add_catching_up(const Cue& cue) {
  if (!cue.until) return;
  add_run_step([&playback = panel().controls.playback, until = *cue.until] {
    if (playback.position() < until) playback.go_to(until);
  });
}

void CuePlayer::add_playing(const Cue& cue) {
  if (!cue.until && !cue.plays) return;
  add_run_step([this, &playback = panel().controls.playback, until = cue.until] {
    if (playback.position() >= until.value_or(HUGE_VAL)) return;
    if (until && playback.play_until) return playback.play_until(*until);
    playback.play();
    stop_at_ = until;
  });
}

void CuePlayer::go_to(std::span<const Cue> cues, std::size_t index, bool afresh) {
  const Cue& target = cues[index];
  if (target.panel != panel_) drop_steps();
  panel_ = target.panel;
  panel().bring_to_front();

  const std::vector<std::size_t> chain = cues_that_make_run(cues, index);
  const Progress before = progress_[panel_];
  const bool goes_on = !afresh && (is_preparing_ || before.run_title == panel().controls.run_title()) &&
                       std::ranges::mismatch(before.cues, chain).in1 == before.cues.end();
  const std::size_t done = goes_on ? before.cues.size() : 0;
  if (done == 0) drop_steps();
  std::erase_if(steps_, [](const Step& step) { return !step.changes_run; });
  if (awaited_ == Awaited::view) awaited_ = Awaited::nothing;
  progress_[panel_].cues = chain;
  is_preparing_ = true;

  if (done == chain.size()) add_keys(target, Role::view);
  for (std::size_t link = done; link < chain.size(); ++link) {
    const Cue& cue = cues[chain[link]];
    if (link > 0) add_catching_up(cues[chain[link - 1]]);
    if (!cue.file.empty()) add_run_step([&open = panel().open, file = cue.file] { open(file); });
    add_keys(cue, Role::start);
    // Where frames are slow, the run would pass the cue's time while the cue is still being set up.
    if (const auto& hold = panel().controls.playback.hold_at_start; hold && cue.starts_run && (cue.at || cue.until))
      add_run_step(hold);
    add_keys(cue, Role::setup);
    if (link == done) add_keys(target, Role::view);
    if (cue.at) add_run_step([&playback = panel().controls.playback, at = *cue.at] { playback.go_to(at); });
    add_keys(cue, Role::event);
    if (link + 1 < chain.size()) continue;
    if (&cue != &target && cue.until) {
      add_catching_up(cue);
    } else {
      add_playing(cue);
    }
  }
  add_keys(target, Role::detail);
}

void CuePlayer::update(const std::string& front, bool file_is_loading) {
  if (panel().name != front) return;
  const Controls& controls = panel().controls;
  if (stop_at_ && controls.playback.playing() && controls.playback.position() >= *stop_at_)
    controls.playback.go_to(*std::exchange(stop_at_, std::nullopt));
  if (!is_preparing_) return;
  if (awaited_ != Awaited::nothing &&
      (std::exchange(frames_to_wait_, std::max(frames_to_wait_ - 1, 0)) > 0 || file_is_loading || !controls.settled()))
    return;
  while (!steps_.empty()) {
    const Step step = std::move(steps_.front());
    steps_.pop_front();
    awaited_ = step.changes_run ? Awaited::run : Awaited::view;
    frames_to_wait_ = 1;  // a panel acts on a change when it is next drawn, and may then start more
    if (step.take()) return;
  }
  awaited_ = Awaited::nothing;
  is_preparing_ = false;
  progress_[panel_].run_title = controls.run_title();
}

}  // namespace rotor::app::lecture
