#include "render/video.hpp"

#include "tests/helpers/helpers.hpp"

namespace rotor::render {
namespace {
namespace fs = std::filesystem;
using testing::HasSubstr;

fs::path film_of(Rgb colour, const fs::path& folder) {
  Video video(folder / "film.mp4", 65, 65, "");
  for (int frame = 0; frame < 3; ++frame) video.add({65, 65, std::vector(std::size_t{65} * 65, colour)});
  return video.finish();
}

class Films : public testing::Test {
 protected:
  void SetUp() override {
    if (!Video::ffmpeg_installed()) GTEST_SKIP() << "needs ffmpeg";
  }

  const test::ScratchFolder folder;
};

TEST_F(Films, AreH264WithStatedColoursThatComeBackAsTheyWere) {
  const Rgb orange{250, 120, 20};
  const fs::path film = film_of(orange, folder.path());
  EXPECT_THAT(ChildProcess({"ffmpeg", "-hide_banner", "-i", film}, ChildProcess::Errors::capture).finish().errors,
              testing::ContainsRegex("h264 .*yuv420p\\(tv, bt709/bt709/iec61966-2-1"));
  const std::string bytes = read_file(film, 100'000);
  EXPECT_LT(bytes.find("moov"), bytes.find("mdat")) << "a browser can start before it has the whole file";
  Rgb seen{};
  ChildProcess decoder({"ffmpeg", "-v", "quiet", "-i", film, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"});
  ASSERT_EQ(decoder.read(seen), ChildProcess::Transfer::done);
  for (int channel = 0; channel < 3; ++channel) EXPECT_NEAR(seen[channel], orange[channel], 3);
}

TEST_F(Films, ThatAreCutShortInSilenceAreNotSaved) {
  const test::ScratchFolder programs;
  const std::string path = std::getenv("PATH");
  const fs::path wrapper = programs.write(
      "ffmpeg", "#!/bin/bash\nPATH=${PATH#*:} ffmpeg \"$@\"\nfile=${*: -1}\ntruncate -s -20 \"${file#file:}\"\n");
  fs::permissions(wrapper, fs::perms::owner_all);
  setenv("PATH", (programs.path().string() + ":" + path).c_str(), 1);
  EXPECT_THAT([&] { film_of({}, folder.path()); }, testing::ThrowsMessage<std::runtime_error>(HasSubstr("cut short")));
  setenv("PATH", path.c_str(), 1);
  EXPECT_EQ(folder.count_entries(), 0);
}

}  // namespace
}  // namespace rotor::render
