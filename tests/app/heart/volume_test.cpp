#include "app/panels/heart/volume/projection.hpp"
#include "sim/cardiac/files/scenario_file.hpp"
#include "sim/cardiac/files/vtk_reader.hpp"
#include "support/files.hpp"
#include "tests/app/heart/heart_window.hpp"

namespace rotor::test {
namespace {
using namespace cardiac;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* small_slab = R"(version = 2
title = "Small"
n = 64
cpu_n = 32
[model]
name = "fenton-karma-1"
diffusion = 0.4
[volume]
shape = "slab"
size = [32, 32, 12]
)";
constexpr const char* at_rest = "[start]\nkind = \"rest\"\n";

class VolumeWindow : public HeartWindow {
 public:
  explicit VolumeWindow(const std::string& more, const std::string& kernel = "cpu") : HeartWindow({.setup = {kernel}}) {
    drop(home().write("small.toml", small_slab + more));
    until([&] { return lane().scenario().title == "Small"; });
    press(ImGuiKey_Space);
    press(ImGuiKey_R);
    settle();
  }

  app::heart::View& view() { return panel().heart().view; }

  // As shares of the picture.
  ImVec2 place_of(Point point) {
    const app::heart::Scene scene{panel().heart(), *ImGui::GetBackgroundDrawList(), {{0, 0}, {1, 1}}, view().camera};
    return scene.at(point);
  }

  int brightness_at(Point point) {
    const render::Rgb colour = colour_at(place_of(point));
    return colour[0] + colour[1];
  }

  void stimulate(const Shape& shape) {
    panel().heart().client.edit([shape](Simulation& simulation) { simulation.stimulate(shape); });
    settle();
  }

  int excited_cells() {
    const Tissue cells = field();
    const VolumeGrid<float> grid = cells.volume_grid<float>();
    int count = 0;
    for_each_centre(cells.extent(), [&](int x, int y, int z, Point) { count += grid.e[grid.voxel(x, y, z)] > 0.5; });
    return count;
  }
};

constexpr double slab_top = 0.375;
constexpr int dark = 150, bright = 250;

void expect_texture_to_equal_volume(VolumeWindow& window) {
  window.run_for(10);
  const app::heart::Display::Picture& picture = *window.panel().heart().client.picture();
  const Extent extent = window.lane().scenario().extent();
  ASSERT_EQ(picture.texture.sides(), glm::ivec3(extent.x, extent.y, extent.z));
  std::vector<VolumeTexel> shown(extent.cells()), expected(extent.cells());
  picture.texture.download(shown.data());
  Diagnostics().draw(window.field(), {.n = extent.x, .volume = extent, .volume_texels = expected.data()});
  const auto alike = [](VolumeTexel a, VolumeTexel b) {
    return std::abs(a.e - b.e) <= 1 && std::abs(a.r - b.r) <= 1 && a.healthy == b.healthy && a.scar == b.scar;
  };
  EXPECT_TRUE(std::ranges::equal(shown, expected, alike));
  EXPECT_GT(std::ranges::max(shown, {}, &VolumeTexel::e).e, 128);
}

TEST(HeartVolume, OnTheCpuItStartsCoarseAndTheTextureEqualsTheField) {
  VolumeWindow window("[[scar]]\ncentre = [8, 8, 6]\nradius = 3\n");
  EXPECT_THAT(window.panel().status(), HasSubstr("32 × 32 × 12 cells"));
  expect_texture_to_equal_volume(window);
}

TEST(HeartVolume, TheTextureEqualsTheFieldThroughInterop) {
  SKIP_WITHOUT_GPU();
  VolumeWindow window("", "auto");
  SKIP_GPU_TEST_IF(window.panel().heart().client.no_interop_reason(), "CUDA-GL interop");
  expect_texture_to_equal_volume(window);
  EXPECT_TRUE(window.panel().heart().client.picture()->format.shared);
  EXPECT_EQ(window.lane().scenario().n, 64);
}

TEST(HeartVolume, AClickStimulatesTheSurfaceAndADragOrbits) {
  VolumeWindow window(at_rest);
  window.click("Surface");
  const Point spot{0.3, 0.7, slab_top};
  window.drag(window.point_in(tissue, {0.5F, 0.5F}), window.point_in(tissue, {0.7F, 0.55F}));
  window.click(tissue, {0.03F, 0.5F});
  EXPECT_LT(window.view().camera.azimuth, -0.5);
  EXPECT_EQ(window.excited_cells(), 0);

  window.scroll(window.point_in(tissue, window.place_of(spot)), 2);
  EXPECT_LT(window.brightness_at(spot), dark);
  window.click(tissue, window.place_of(spot));
  window.settle();
  EXPECT_GT(window.brightness_at(spot), bright);
  const Tissue cells = window.field();
  EXPECT_GT(cells.volume_grid<float>().e[cells.volume_grid<float>().voxel(9, 22, 11)], 0.5);
  window.run_for(20);
  EXPECT_GT(window.excited_cells(), 1000) << "it has started a wave";
  window.click("First view");
  EXPECT_EQ(window.view().camera, app::heart::Camera{});
  window.press(ImGuiKey_Y);
  window.until([&] { return window.view().camera.azimuth > 0.02; });
}

TEST(HeartVolume, AWaveInsideShowsThroughTheWallAndOnTheCut) {
  VolumeWindow window(at_rest);
  const Point middle{0.5, 0.5, slab_top / 2};
  window.stimulate(Shape::disc(middle, 0.12));
  EXPECT_TRUE(window.view().see_through);
  EXPECT_GT(window.brightness_at(middle), bright);
  window.press(ImGuiKey_X);
  EXPECT_LT(window.brightness_at(middle), dark);
  window.press(ImGuiKey_Z);
  EXPECT_GT(window.brightness_at(middle), bright);
  window.click("Probe");
  window.click(tissue, window.place_of({0.8, 0.5, 0.2}));
  window.settle();
  EXPECT_THAT(window.lane().scenario().probes.at(0),
              testing::FieldsAre(testing::DoubleNear(0.8, 0.02), testing::DoubleNear(0.52, 0.02),
                                 testing::DoubleNear(0.2, 0.02)));
  window.click("Depth", {0.9F, 0.5F});
  EXPECT_LT(window.brightness_at(middle), dark);
}

TEST(HeartVolume, ADraggedScarGoesThroughTheWallAndStopsAPacemakersWave) {
  VolumeWindow window(at_rest);
  const auto on_top = [&](double x, double y) { return window.point_in(tissue, window.place_of({x, y, slab_top})); };
  window.click("Scar");
  window.drag(on_top(0.5, 0.02), on_top(0.5, 0.99));
  window.click("Pacemaker");
  window.drag(on_top(0.3, 0.5), on_top(0.3, 0.5));
  EXPECT_EQ(window.view().camera, app::heart::Camera{});
  window.run_for(60);
  EXPECT_THAT(window.excited_cells(), testing::AllOf(testing::Gt(4000), testing::Lt(32 * 16 * 12)));
  window.press(ImGuiKey_D);
  EXPECT_GT(window.excited_cells(), 10'000);
}

TEST(HeartVolume, FilamentsAreDrawnAndCounted) {
  VolumeWindow window("[start]\nkind = \"spiral\"\n");
  ASSERT_EQ(window.lane().tip_scan.tip_count, 1);
  const std::vector<Point> points = window.lane().tip_scan.filaments.at(0).points;
  const ImVec2 place = window.place_of(points.at(points.size() / 2));
  const auto blueness = [&] {
    const render::Rgb colour = window.colour_at(place);
    return colour[2];
  };
  const int with = blueness();
  window.click("Filaments");
  EXPECT_GT(with, blueness() + 40);
  EXPECT_TRUE(window.shows("Filament length"));
  EXPECT_NEAR(window.snapshot().tip_counts.at(0).filament_length, 12, 1.1);
}

TEST(HeartVolume, ItIsSavedRecordedAndRewound) {
  VolumeWindow window("[start]\nkind = \"spiral\"\n");
  window.press(ImGuiKey_I);
  window.run_for(20);
  const double time = window.time();
  window.click("Export");
  for (const char* button : {"Save tissue", "Save state", "Save traces", "For ParaView"}) window.click(button);
  window.until([&] { return window.exported().size() == 4; });
  std::map<std::string, std::filesystem::path> files;
  for (const std::filesystem::path& file : window.exported()) files[file.extension()] = file;
  const render::Image saved = read_png(files[".png"]);
  const int x = saved.width / 3, y = saved.height / 2;
  const render::Rgb shown = window.colour_at(ImVec2(x + 0.5F, y + 0.5F) / saved.width);
  for (int channel = 0; channel < 3; ++channel) EXPECT_NEAR(saved.at(x, y)[channel], shown[channel], 20);
  EXPECT_THAT(read_file(files[".csv"], 1 << 20), HasSubstr("filament_length"));
  EXPECT_THAT(read_file(files[".vti"], 1 << 20), HasSubstr("\"activation\""));
  EXPECT_EQ(read_vtk_image(files[".vti"])->extent, (Extent{32, 32, 12}));

  window.press(ImGuiKey_Y);
  window.click("Record PNGs");
  window.until([&] { return window.panel().exporter().recorded_frames() >= 2; });
  window.click("Stop recording");
  window.await_notice("frames in");
  window.press(ImGuiKey_Y);
  window.press(ImGuiKey_Space);
  window.settle();
  const double later = window.time();
  window.press(ImGuiKey_LeftArrow);
  window.until([&] { return window.time() < later; });

  window.press(ImGuiKey_1);
  window.drop(files[".rotor"]);
  window.until([&] { return window.time() == time && window.lane().scenario().anatomy; });
}

TEST(HeartVolume, ADroppedImageBecomesTheShape) {
  HeartWindow window;
  window.drop(window.home().write("bad.vtk", "no image"));
  window.await_notice("bad.vtk");
  EXPECT_FALSE(window.lane().scenario().anatomy);
  window.drop(std::filesystem::absolute("tests/data/window/arch.vtk"));
  window.until([&] { return window.lane().scenario().anatomy.has_value(); });
  window.pause();
  window.press(ImGuiKey_D);
  window.settle();
  EXPECT_GT(window.colour_at({0.5F, 0.3F})[0], 150);
  EXPECT_LT(window.colour_at({0.5F, 0.9F})[0], 50);
  window.snap("arch");
}

TEST(HeartVolume, EveryPageFitsAndWhatCannotApplySaysSo) {
  VolumeWindow window("[fibres]\nrotation = 120\n");
  for (const char* page : {"Model", "Export", "Tissue", "Kernel"}) {
    window.click(page);
    std::vector<std::string> clipped = window.clipped_widgets();
    // The list of constants scrolls.
    std::erase_if(clipped, [](const std::string& label) {
      return label.find("##membrane.") != std::string::npos || label == "The model's own values";
    });
    EXPECT_THAT(clipped, IsEmpty()) << page;
    window.snap(std::string("volume-") + page);
  }
  for (const char* stage : {"Warp", "Race", "Speed-ups", "Block sweep", "Roofline"}) {
    window.click(stage);
    EXPECT_TRUE(window.shows("Only for Aliev-Panfilov")) << stage;
  }
  window.click("Source");
  window.type("Grid size", "1000");
  window.await_notice("at most");
  window.click("70");
  window.until([&] { return window.panel().heart().client.picture()->format.n == 70; });
  window.press(ImGuiKey_F1);
  EXPECT_THAT(window.clipped_widgets(), IsEmpty());
  window.snap("volume-help");
}

TEST(HeartVolume, TheMenuLoadsAVolumeAndAKeyReturnsToASheet) {
  HeartWindow window;
  window.click("Volumes");
  window.click(std::string(volume_scenarios()[4].title) + "##Volumes");
  window.until([&] { return window.lane().scenario().title == volume_scenarios()[4].title; });
  EXPECT_TRUE(window.shows("See through"));
  window.press(ImGuiKey_3);
  window.until([&] { return !window.panel().heart().client.picture()->format.volume; });
  window.until([&] { return window.shows("Trails"); });
  EXPECT_FALSE(window.shows("See through"));
}

TEST(HeartVolume, FibresStretchAWaveOnASheet) {
  HeartWindow window;
  window.open_quiet_tissue_and_pause();
  window.click("Model");
  window.click("Fibres", {0.6F, 0.5F});
  window.until([&] { return window.shows("Angle"); });
  window.click("Angle", {0.995F, 0.5F});
  window.until([&] { return window.lane().scenario().fibres.angle == 90; });
  for (int i = 0; i < 3; ++i) window.press(ImGuiKey_RightBracket);
  window.click(tissue);
  window.until([&] {
    window.run_for(1);
    return window.colour_at({0.5F, 0.8F})[0] > 200;
  });
  EXPECT_THAT(window.colour_at({0.8F, 0.5F}), is_colour(colour_of_e(0)));
  window.snap("sheet-fibres");
}

}  // namespace
}  // namespace rotor::test
