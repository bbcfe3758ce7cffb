#include <fmt/format.h>

#include "app/shell/ui_scale.hpp"
#include "app/ui/theme.hpp"
#include "tests/app/heart/heart_window.hpp"

namespace rotor::app {
namespace {
using testing::IsEmpty;

TEST(Displays, ADesktopsLargeTextNeverOutgrowsTheWindow) {
  EXPECT_FLOAT_EQ(fitted_scale({1920, 1080}, 2), 1);
  EXPECT_FLOAT_EQ(fitted_scale({3840, 2160}, 2), 2);
  EXPECT_FLOAT_EQ(fitted_scale({2048, 1536}, 2), 4.0F / 3);
  EXPECT_FLOAT_EQ(fitted_scale({2048, 1536}, 1), 2048.0F / 1920);
  EXPECT_FLOAT_EQ(fitted_scale({640, 480}, 2), 2.0F / 3);
}

TEST(Displays, TheSourceFitsAnOldProjector) {
  test::HeartWindow window({.size = {1024, 768}});
  window.pause();
  window.click("Kernel");
  window.click("Source");
  for (const bool presenting : {false, true}) {
    window.application().services().presenting = presenting;
    for (int kernel = 0; kernel < 2; ++kernel) {
      window.press(ImGuiKey_K);
      window.settle();
      window.frames(4);
      EXPECT_GT(window.rect_of("Code").size().x, 600);
      EXPECT_THAT(window.clipped_widgets(), IsEmpty());
    }
    window.snap(presenting ? "source-presented-768" : "source-768");
  }
}

TEST(Displays, TheLongestTitleAndCaptionLeaveThePlotsInView) {
  std::string words;
  while (words.size() < 360) words += "Ωμέγα ⇌ Волна ∇²E ";
  test::HeartWindow window;
  window.drop(
      window.home().write("long.toml", fmt::format("version = 1\ntitle = '{0}'\nwatch = '{0}'\ntry = '{0}'\n", words)));
  window.until([&] { return window.lane().scenario().title == words; });
  for (const WindowSize size : {WindowSize{1024, 768}, {1280, 720}, {1920, 1080}}) {
    window.resize(size);
    for (const bool presenting : {false, true}) {
      window.application().services().presenting = presenting;
      window.frames(3);
      EXPECT_TRUE(window.shows("Phase plane"));
      EXPECT_THAT(window.clipped_widgets(), IsEmpty()) << size.height;
      window.snap(fmt::format("long-title-{}-{}", size.height, presenting));
    }
  }
}

TEST(Displays, EveryFaceHasGreekCyrillicArrowsAndSigns) {
  const test::WindowDriver window;
  for (const ui::Face face : {ui::Face::regular, ui::Face::bold, ui::Face::mono}) {
    for (const char16_t character : std::u16string_view(u"λϑЖѢ→⇌↦∇∈∧♥"))
      EXPECT_TRUE(ui::font(face)->IsGlyphInFont(character)) << static_cast<int>(character);
  }
}

}  // namespace
}  // namespace rotor::app
