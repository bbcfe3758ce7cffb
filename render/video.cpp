#include "render/video.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

namespace rotor::render {
namespace {

std::vector<std::string> mp4_options(const std::string& comment) {
  // Players guess at the colours of a film that does not state them, and many cannot decode one larger than 4K.
  const std::string filters =
      "scale=w='min(iw,2160)':h=-1:out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,format=yuv420p,"
      "pad=ceil(iw/2)*2:ceil(ih/2)*2,setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1";
  // clang-format off
  return {"-vf", filters, "-c:v", "libx264", "-crf", "18", "-movflags", "+faststart+write_colr",
          "-color_range", "tv", "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1",
          "-metadata", "comment=" + comment, "-f", "mp4"};
  // clang-format on
}

// Each frame has its own palette, since one for all would keep every frame in memory until the last.
std::vector<std::string> gif_options() {
  const std::string filters =
      "scale=w='min(iw,600)':h=-1:flags=area,split[frames][copies];[copies]palettegen=stats_mode=single[palettes];"
      "[frames][palettes]paletteuse=new=1:dither=none";
  return {"-vf", filters, "-loop", "0", "-f", "gif"};
}

bool is_gif(const std::filesystem::path& file) { return file.extension() == ".gif"; }

std::vector<std::string> ffmpeg_command(const std::filesystem::path& wanted, const std::filesystem::path& draft,
                                        int width, int height, const std::string& comment) {
  // clang-format off
  std::vector<std::string> command{"ffmpeg", "-loglevel", "error",
      "-f", "rawvideo", "-pixel_format", "rgb24", "-video_size", fmt::format("{}x{}", width, height),
      "-framerate", std::to_string(Video::frames_a_second), "-i", "-"};
  // clang-format on
  std::ranges::copy(is_gif(wanted) ? gif_options() : mp4_options(comment), std::back_inserter(command));
  command.insert(command.end(), {"-y", "file:" + draft.string()});
  return command;
}

// A GIF ends with an empty block and a semicolon.
bool is_whole_gif(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  return file.seekg(-2, std::ios::end).get() == 0 && file.get() == ';';
}

// ffmpeg can exit with 0 when the disk fills up. An MP4 is a row of boxes that each begin with their size and name.
bool is_whole_mp4(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  const auto read_number = [&](int bytes) {
    std::uint64_t number = 0;
    while (bytes-- > 0) number = number << 8 | static_cast<std::uint8_t>(file.get());
    return number;
  };
  constexpr std::uint64_t index_box = 0x6d6f6f76;  // "moov"
  const std::uint64_t length = std::filesystem::file_size(path);
  bool has_index = false;
  for (std::uint64_t at = 0; at < length;) {
    file.seekg(static_cast<std::streamoff>(at));
    std::uint64_t size = read_number(4);
    has_index |= read_number(4) == index_box;
    if (size == 1) size = read_number(8);
    if (!file || size < 8 || size > length - at) return false;
    at += size;
  }
  return has_index;
}

}  // namespace

Video::Video(const std::filesystem::path& wanted, int width, int height, const std::string& comment)
    : wanted_(wanted),
      file_(wanted, DraftFile::Existing::keep),
      ffmpeg_(ffmpeg_command(wanted, file_.draft_path(), width, height, comment), ChildProcess::Errors::capture) {}

void Video::fail(const ChildProcess::Exit& exit) const {
  std::string cause = exit.errors.substr(0, exit.errors.find('\n'));
  if (cause.empty()) cause = "the film was cut short, as by a full disk";
  if (cause.find("libx264") != std::string::npos) cause += "; films need an ffmpeg with libx264";
  throw std::runtime_error(fmt::format("ffmpeg could not write {}: {}", wanted_.string(), cause));
}

void Video::add(const Image& frame) {
  if (ffmpeg_.write({frame.pixels.front().data(), frame.pixels.size() * sizeof(Rgb)}) != ChildProcess::Transfer::done)
    fail(ffmpeg_.finish());
}

std::filesystem::path Video::finish() {
  if (const ChildProcess::Exit exit = ffmpeg_.finish();
      exit.status != 0 || !exit.errors.empty() || !(is_gif(wanted_) ? is_whole_gif : is_whole_mp4)(file_.draft_path()))
    fail(exit);
  return file_.publish();
}

}  // namespace rotor::render
