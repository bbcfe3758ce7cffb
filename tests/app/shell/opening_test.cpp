#include <fmt/format.h>

#include "tests/app/heart/heart_window.hpp"

namespace rotor::test {
namespace {

TEST(RecentFiles, LastBetweenRunsAndOpenFromTheMenu) {
  HeartWindow window;
  for (int file = 0; file < 10; ++file)
    window.drop(window.home().write(fmt::format("{}.toml", file), fmt::format("version = 1\nn = {}\n", 30 + file)));
  window.frames(2);
  const std::vector<std::string> recent = app::load_settings().settings.recent_files;
  ASSERT_EQ(recent.size(), 8);
  EXPECT_THAT(recent.front(), testing::EndsWith("/9.toml"));
  window.click("Recent files");
  window.snap("recent-files");
  window.click("4.toml##Recent files");
  window.until([&] { return window.lane().scenario().n == 34; });
}

// With nothing else on the path.
class MockDesktop : public testing::Test {
 protected:
  MockDesktop() {
    setenv("PATH", window.home().path().c_str(), 1);
    setenv("XDG_CURRENT_DESKTOP", "GNOME", 1);
  }
  ~MockDesktop() override { setenv("PATH", path.c_str(), 1); }

  std::string path = std::getenv("PATH");
  HeartWindow window;
};

TEST_F(MockDesktop, ItsDialogChoosesTheFile) {
  const std::filesystem::path file = window.home().write("a b.toml", quiet_toml);
  const std::filesystem::path zenity =
      window.home().write("zenity", "#!/bin/sh\necho Gtk-WARNING >&2\necho '" + file.string() + "'\n");
  setenv("PATH", (window.home().path().string() + ":" + path).c_str(), 1);
  permissions(zenity, std::filesystem::perms::owner_all);
  window.click("Open");
  window.until([&] { return window.lane().scenario().title == "Quiet"; });
  EXPECT_FALSE(window.shows("Cancel##open"));
}

TEST_F(MockDesktop, WithoutOneRotorsOwnOpens) {
  window.click("Open");
  window.until([&] { return window.shows("Cancel##open"); });
  EXPECT_TRUE(window.shows("Path"));
}

}  // namespace
}  // namespace rotor::test
