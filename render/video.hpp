#pragma once

#include <sys/types.h>

#include <cstdio>
#include <memory>

#include "render/image.hpp"
#include "support/files.hpp"

namespace rotor::render {

// An MP4 written by ffmpeg. The file appears only when finished, and under a name that was free.
class Video {
 public:
  static constexpr int frames_a_second = 30;

  static bool ffmpeg_installed();

  Video(const std::filesystem::path& wanted, int width, int height, const std::string& comment);
  Video(const Video&) = delete;
  Video& operator=(const Video&) = delete;
  ~Video();

  void add(const Image& frame);
  std::filesystem::path finish();

 private:
  bool wait_for_ffmpeg();
  [[noreturn]] void fail();

  std::filesystem::path wanted_;
  DraftFile file_;
  std::unique_ptr<FILE, int (*)(FILE*)> complaints_;
  int frames_ = -1;
  pid_t ffmpeg_ = 0;
};

}  // namespace rotor::render
