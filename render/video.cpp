#include "render/video.hpp"

#include <fmt/format.h>

namespace rotor::render {
namespace {

std::vector<std::string> ffmpeg_command(const std::filesystem::path& file, int width, int height,
                                        const std::string& comment) {
  // clang-format off
  return {"ffmpeg", "-loglevel", "error",
          "-f", "rawvideo", "-pixel_format", "rgb24", "-video_size", fmt::format("{}x{}", width, height),
          "-framerate", std::to_string(Video::frames_a_second), "-i", "-",
          "-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2", "-pix_fmt", "yuv420p", "-crf", "18",
          "-metadata", "comment=" + comment, "-f", "mp4", "-y", "file:" + file.string()};
  // clang-format on
}

}  // namespace

Video::Video(const std::filesystem::path& wanted, int width, int height, const std::string& comment)
    : wanted_(wanted),
      file_(wanted),
      ffmpeg_(ffmpeg_command(file_.draft_path(), width, height, comment), ChildProcess::Errors::capture) {}

void Video::fail(const ChildProcess::Exit& exit) const {
  throw std::runtime_error(
      fmt::format("ffmpeg could not write {}: {}", wanted_.string(), exit.errors.substr(0, exit.errors.find('\n'))));
}

void Video::add(const Image& frame) {
  if (ffmpeg_.write({frame.pixels.front().data(), frame.pixels.size() * sizeof(Rgb)}) != ChildProcess::Transfer::done)
    fail(ffmpeg_.finish());
}

std::filesystem::path Video::finish() {
  if (const ChildProcess::Exit exit = ffmpeg_.finish(); exit.status != 0) fail(exit);
  return file_.publish_as_new();
}

}  // namespace rotor::render
