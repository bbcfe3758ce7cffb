#pragma once

#include "render/image.hpp"
#include "support/child_process.hpp"
#include "support/files.hpp"

namespace rotor::render {

// An MP4 or a GIF, by its name's extension, written by ffmpeg. The file appears only when finished, and under a name
// that was free.
class Video {
 public:
  static constexpr int frames_a_second = 30;
  static bool ffmpeg_installed() { return ChildProcess::can_start({"ffmpeg", "-version"}); }

  Video(const std::filesystem::path& wanted, int width, int height, const std::string& comment);

  void add(const Image& frame);
  std::filesystem::path finish();

 private:
  [[noreturn]] void fail(const ChildProcess::Exit& exit) const;

  std::filesystem::path wanted_;
  DraftFile file_;
  ChildProcess ffmpeg_;
};

}  // namespace rotor::render
