#include "app/serve/access.hpp"
#include "app/serve/remote_input.hpp"
#include "tests/app/command.hpp"
#include "tests/app/heart/heart_window.hpp"

// What needs a browser or a socket is in tests/browser.
namespace rotor::test {
namespace {
using namespace app::serve;

TEST(Access, GivesEachRoleATokenOfItsOwn) {
  const Access access({"Node17"}), other({});
  EXPECT_EQ(access.role_of(access.token(Role::presenter)), Role::presenter);
  EXPECT_EQ(access.role_of(access.token(Role::audience)), Role::audience);
  for (const std::string& wrong :
       {other.token(Role::presenter), std::string(), access.token(Role::presenter).substr(1)})
    EXPECT_EQ(access.role_of(wrong), std::nullopt);
  for (const char* host : {"localhost:80", "node17", "127.0.0.1:9", "[::1]:80"})
    EXPECT_TRUE(access.allows_host(host)) << host;
  for (const char* host : {"", "example.org", "localhost.example.org:80"})
    EXPECT_FALSE(access.allows_host(host)) << host;
}

TEST(TileEncoder, EncodesWhatChangesAndSharpensItOnce) {
  TileEncoder encoder;
  render::Image frame{700, 300, std::vector<render::Rgb>(700 * 300)};
  EXPECT_TRUE(encoder.add(frame, 0));
  while (!encoder.is_sharp()) encoder.sharpen(1);
  EXPECT_FALSE(encoder.add(frame, 2));
  const TiledPicture before = encoder.picture();

  for (int y = TileEncoder::tile_height; y < frame.height; ++y) frame.at(699, y) = {255, 0, 0};
  EXPECT_TRUE(encoder.add(frame, 3));
  const auto [differs, ignored] = std::ranges::mismatch(before.tiles, encoder.picture().tiles);
  EXPECT_EQ(before.tiles.end() - differs, 1);
  EXPECT_FALSE(encoder.sharpen(3.1));
  EXPECT_TRUE(encoder.sharpen(3.5));
  EXPECT_FALSE(encoder.sharpen(9));
}

TEST(MovingQuality, GivesWayToANarrowLinkButNotToAFarOne) {
  MovingQuality quality;
  const auto after = [&](double seconds) {
    for (int picture = 0; picture < 100; ++picture) quality.observe(seconds);
    return quality.value();
  };
  EXPECT_EQ(after(0.3), MovingQuality::best);
  EXPECT_EQ(after(0.6), MovingQuality::worst);
  EXPECT_EQ(after(0.32), MovingQuality::best);
}

TEST(Serve, DrawsInThePagesShapeWithinLimits) {
  EXPECT_EQ(size_for_page(1920, 1080), (app::WindowSize{1920, 1080}));
  EXPECT_EQ(size_for_page(640, 360), (app::WindowSize{1280, 720}));
  EXPECT_EQ(size_for_page(3840, 2400), (app::WindowSize{1920, 1200}));
  EXPECT_EQ(size_for_page(400, 900), (app::WindowSize{1280, 1280}));
}

TEST(Serve, ItsFlagsNeedIt) {
  EXPECT_THAT(rotor({"--port", "8000"}).err, testing::HasSubstr("--share"));
  EXPECT_EQ(rotor({"serve", "--port", "70000"}).status, 2);
}

TEST(Share, ShowsTheAudiencesAddressAndEndsIt) {
  HeartWindow window;
  window.press(ImGuiMod_Shift | ImGuiKey_Q);
  window.frames(2);
  window.snap("share-offer");
  window.click("This computer only");
  ASSERT_NE(window.application().sharing(), nullptr);
  window.frames(2);
  window.snap("share-code");
  EXPECT_THAT(window.clipped_widgets(), testing::IsEmpty());
  window.click("Copy the address");
  EXPECT_EQ(ImGui::GetClipboardText(), window.application().sharing()->addresses().audience);
  window.click("Stop sharing");
  EXPECT_EQ(window.application().sharing(), nullptr);
}

}  // namespace
}  // namespace rotor::test
