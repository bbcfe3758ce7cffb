#pragma once

#include "app/panels/heart/heart.hpp"
#include "render/picture_strip.hpp"

namespace rotor::app::heart {

// Saves the tissue at several times as one figure. A copy of the run visits them, so the run itself stays where it was.
class StripExport {
 public:
  explicit StripExport(Heart& heart) : heart_(heart) {}

  void ask_for_times();
  void cancel();
  bool busy() const { return !times_.empty(); }
  std::string progress() const;
  // Once a frame, after the client has received.
  void update();

 private:
  void start(std::vector<double> times);
  void go_to_next_time();

  Heart& heart_;
  std::vector<double> times_;
  render::PictureStrip strip_;
  std::string title_;
  render::ImageNotes notes_;
  std::shared_ptr<std::optional<cardiac::Session>> interrupted_;  // used on the session's thread
};

}  // namespace rotor::app::heart
