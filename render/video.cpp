#include "render/video.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <sstream>
#include <utility>

namespace rotor::render {

bool Video::ffmpeg_installed() {
  const char* const path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (access((folder + "/ffmpeg").c_str(), X_OK) == 0) return true;
  }
  return false;
}

Video::Video(const std::filesystem::path& wanted, int width, int height, const std::string& comment)
    : wanted_(wanted), file_(wanted), complaints_(std::tmpfile(), std::fclose) {
  // No shell is involved, so names and comments stay text.
  std::vector<std::string> words{"ffmpeg",
                                 "-loglevel",
                                 "error",
                                 "-f",
                                 "rawvideo",
                                 "-pixel_format",
                                 "rgb24",
                                 "-video_size",
                                 fmt::format("{}x{}", width, height),
                                 "-framerate",
                                 std::to_string(frames_a_second),
                                 "-i",
                                 "-",
                                 "-vf",
                                 "pad=ceil(iw/2)*2:ceil(ih/2)*2",
                                 "-pix_fmt",
                                 "yuv420p",
                                 "-crf",
                                 "18",
                                 "-metadata",
                                 "comment=" + comment,
                                 "-f",
                                 "mp4",
                                 "-y",
                                 "file:" + file_.draft_path().string()};
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });

  // A socket pair and not a pipe: if ffmpeg dies, writing gives an error and no signal.
  std::array<int, 2> ends{};
  if (!complaints_ || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start ffmpeg");
  }
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, ends[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&streams, fileno(complaints_.get()), STDERR_FILENO);
  const int error = posix_spawnp(&ffmpeg_, "ffmpeg", &streams, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  close(ends[0]);
  frames_ = ends[1];
  if (error != 0) {
    close(frames_);
    throw std::system_error(error, std::generic_category(), "cannot start ffmpeg");
  }
}

Video::~Video() { wait_for_ffmpeg(); }

bool Video::wait_for_ffmpeg() {
  if (ffmpeg_ == 0) return false;
  close(std::exchange(frames_, -1));
  int status = -1;
  waitpid(std::exchange(ffmpeg_, 0), &status, 0);
  return status == 0;
}

void Video::fail() {
  wait_for_ffmpeg();
  std::array<char, 300> first_line{};
  const ssize_t length = pread(fileno(complaints_.get()), first_line.data(), first_line.size(), 0);
  const std::string_view said(first_line.data(), std::max<ssize_t>(length, 0));
  throw std::runtime_error(
      fmt::format("ffmpeg could not write {}: {}", wanted_.string(), said.substr(0, said.find('\n'))));
}

void Video::add(const Image& frame) {
  const auto bytes = std::as_bytes(std::span(frame.pixels));
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t sent = send(frames_, bytes.data() + done, bytes.size() - done, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) fail();
    done += std::max<ssize_t>(sent, 0);
  }
}

std::filesystem::path Video::finish() {
  if (!wait_for_ffmpeg()) fail();
  return file_.publish_as_new();
}

}  // namespace rotor::render
