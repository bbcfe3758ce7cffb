#pragma once

#include "app/shell/panel.hpp"
#include "sim/improve/live_search.hpp"

namespace rotor::app::evolution {

enum class Stage { speed, source, method, grammar, breeding };
// What the next search starts from.
enum class Start { v4, example, own };

// The search that the panel shows: a live one, one that has ended, or a recording.
class Evolution {
 public:
  explicit Evolution(Services& shell);

  // Throws InputError, and changes nothing, if the plan cannot be carried out.
  void start();
  void start_with(improve::LiveSearch::Engine engine);
  void finish_early();
  // Ends a search with no winner.
  void abandon() { search_.reset(); }
  void replay(improve::Record record, bool from_the_start);
  void replay_built_in();
  void replay_last_search();
  // Starts, pauses or resumes, whichever is next.
  void toggle();
  void scrub_to(int generation);
  void save_record() const;
  // A search waits while the panel is hidden, since the others use the GPU.
  void set_visible(bool visible);
  void update(double frame_seconds);

  bool searching() const { return search_ != nullptr; }
  bool moving() const { return searching() ? !paused_ : playing_; }
  bool has_last_search() const { return last_search_ != nullptr; }
  bool recorded() const { return recorded_; }
  improve::Phase phase() const { return phase_; }
  double seconds() const;
  // Why v4 cannot be searched. A user's kernel can be without a GPU, by its count of instructions.
  const std::string& unavailable_reason() const { return unavailable_reason_; }
  bool can_search() const { return start_from != Start::v4 || unavailable_reason_.empty(); }
  // Why the open .cu file cannot be searched, or nothing.
  std::string own_kernel_unavailable_reason() const;

  // Null until there is a generation to show.
  const improve::Record* record() const { return record_ && !record_->generations.empty() ? record_.get() : nullptr; }
  Stage shown_stage() const { return record() != nullptr ? stage : Stage::method; }
  // These need a record.
  int last_generation() const { return static_cast<int>(record_->generations.size()) - 1; }
  int generation() const { return static_cast<int>(position_); }
  const improve::Generation& shown() const { return record_->generations[generation()]; }
  const improve::Winner* winner() const;
  const improve::Variant& best() const { return winner() != nullptr ? winner()->variant : shown().best; }
  const improve::UsersKernel* users() const {
    return record() != nullptr && record_->users ? &*record_->users : nullptr;
  }
  const improve::Grammar& grammar() const {
    return users() != nullptr ? *users()->grammar : improve::Grammar::of_subject();
  }
  double v4() const { return winner() != nullptr ? winner()->v4 : record_->v4; }
  double v5() const { return winner() != nullptr ? winner()->v5 : record_->v5; }

  Services& services;
  improve::Plan plan;
  Start start_from = Start::v4;
  bool keeps_block = false;  // of a user's kernel
  Stage stage = Stage::speed;

 private:
  void follow_search();

  std::string unavailable_reason_ = improve::search_unavailable_reason();
  std::unique_ptr<improve::LiveSearch> search_;
  std::shared_ptr<const improve::Record> record_;
  std::shared_ptr<const improve::Record> last_search_;  // so that showing another does not lose it
  improve::Phase phase_ = improve::Phase::over;
  double position_ = 0;  // in generations
  bool recorded_ = false;
  bool playing_ = false;
  bool paused_ = false;
};

}  // namespace rotor::app::evolution
