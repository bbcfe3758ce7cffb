#pragma once

#include <memory>

#include "app/shell/panel.hpp"

namespace rotor::app::heart {

// Square frames on their way to a new folder of numbered PNGs, or to an MP4 or a GIF. Destroying it finishes the files.
class Recording {
 public:
  enum class Kind { pngs, mp4, gif };

  Recording(Kind kind, std::string name, int side, Services& services);
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  ~Recording();

  void add(render::Image frame, render::ImageNotes notes);

  int side() const { return side_; }
  int frames() const { return frames_; }
  bool failed() const;

 private:
  struct Writer;

  std::shared_ptr<Writer> writer_;  // used on the export thread
  Services& services_;
  int side_;
  int frames_ = 0;
};

}  // namespace rotor::app::heart
