#include "sim/cardiac/files/state_file.hpp"
#include "sim/cardiac/files/vtk_reader.hpp"
#include "sim/cardiac/files/vtk_writer.hpp"
#include "support/files.hpp"
#include "tests/sim/cardiac/volume_fixtures.hpp"

namespace rotor::cardiac {
namespace {

std::vector<int> numbers_in(const VoxelImage& image) {
  std::vector<int> numbers{image.extent.x, image.extent.y, image.extent.z};
  for (const auto& [is_tissue, fibre] : image.voxels) {
    if (is_tissue != 0) numbers.insert(numbers.end(), fibre.begin(), fibre.end());
    numbers.push_back(is_tissue);
  }
  return numbers;
}

// VTK itself wrote these, from one image; tests/data/vtk/README.md says which.
TEST(VtkFiles, ReadAlikeInEveryEncoding) {
  VoxelImage expected{{6, 5, 4}};
  for_each_centre(expected.extent, [&](int x, int y, int z, Point) {
    expected.voxels.push_back(
        {static_cast<std::int8_t>((x + 2 * y + 3 * z) % 4 != 0), pack_fibre({1.0 + x, -1.0 * y, 0.5 * z})});
  });
  int files = 0;
  for (const auto& entry : std::filesystem::directory_iterator("tests/data/vtk")) {
    if (!is_vtk_file(entry.path())) continue;
    const auto image = read_vtk_image(entry.path());
    EXPECT_EQ(numbers_in(*image), numbers_in(expected)) << entry.path();
    EXPECT_EQ(image->size, (Point{3, 2.5, 4})) << entry.path();
    ++files;
  }
  EXPECT_EQ(files, 8);
}

TEST(VtkFiles, ThatAreCutOrDamagedAreRefusedOrRead) {
  const test::ScratchFolder folder;
  std::minstd_rand random(1);
  int refused = 0;
  for (const auto& entry : std::filesystem::directory_iterator("tests/data/vtk")) {
    if (!is_vtk_file(entry.path())) continue;
    const std::string whole = read_file(entry.path(), 100'000);
    for (int trial = 0; trial < 60; ++trial) {
      std::string bytes = whole;
      const std::size_t at = random() % bytes.size();
      trial % 2 == 0 ? bytes.resize(at) : void(bytes[at] = static_cast<char>(random()));
      try {
        EXPECT_FALSE(read_vtk_image(folder.write(entry.path().filename(), bytes))->voxels.empty());
      } catch (const InputError& error) {
        EXPECT_THAT(error.what(), testing::HasSubstr(entry.path().filename()));
        ++refused;
      }
    }
  }
  EXPECT_GT(refused, 200);
}

TEST(VtkFiles, SayWhatIsWrongAndWhere) {
  const test::ScratchFolder folder;
  const auto why = [&](std::string_view text) {
    return test::refusal(
        [&] { read_vtk_image(folder.write("a.vtk", fmt::format("# vtk DataFile Version 3.0\n\nASCII\n{}", text))); });
  };
  const auto image = [](std::string_view sides, std::string_view values) {
    return fmt::format(
        "DATASET STRUCTURED_POINTS\nDIMENSIONS {}\nPOINT_DATA 1\nSCALARS m int\nLOOKUP_TABLE default\n{}", sides,
        values);
  };
  EXPECT_THAT(why("DATASET UNSTRUCTURED_GRID"), testing::ContainsRegex("line 4.*Resample To Image"));
  EXPECT_THAT(why(image("9000 9000 9000", "1")), testing::HasSubstr("the limit is"));
  EXPECT_THAT(why(image("2 1 1", "0 0")), testing::HasSubstr("no tissue"));
  EXPECT_THAT(why(image("2 1 1", "1 x")), testing::HasSubstr("value 2"));
}

TEST(VtkFiles, ThatRotorExportsOpenAsAShape) {
  const test::ScratchFolder folder;
  Simulation simulation(porous_volume(), {"cpu"});
  const Scenario opened = load_scenario(folder.write("wave.vti", variable_as_vtk(simulation, "membrane.J_so")));
  const std::vector<int> found = numbers_in(*opened.anatomy->image),
                         expected = numbers_in(*simulation.scenario().anatomy->image);
  EXPECT_TRUE(std::ranges::equal(found, expected, [](int a, int b) { return std::abs(a - b) <= 1; }));
  EXPECT_EQ(opened.length, simulation.scenario().length);
  EXPECT_EQ(opened.fibres.across, 0.25);
}

TEST(VolumeFiles, OfEveryScenarioAreWrittenAsTheyAreRead) {
  for (const VolumeScenario& entry : volume_scenarios()) {
    const Scenario scenario = load_scenario(std::string(entry.name));
    EXPECT_EQ(scenario.title, entry.title);
    EXPECT_TRUE(parse_scenario(scenario_to_toml(scenario), "saved") == scenario) << entry.name;
  }
}

TEST(VolumeFiles, HoldASavedStateWithoutItsShapesFile) {
  const test::ScratchFolder folder;
  const std::filesystem::path shape = folder.write("shape.vti", read_file("tests/data/vtk/raw-zlib.vti", 100'000));
  Simulation simulation(load_scenario(shape, 18), {"cpu"});
  simulation.paint_scar({Shape::disc({0.5, 0.3, 0.2}, 0.12)});
  simulation.advance(5);
  const std::filesystem::path file = folder.write("run.rotor", encode_state(state_of(simulation)));
  std::filesystem::remove(shape);
  const SavedState state = read_state(file);
  Simulation resumed(state.checkpoint, state.setup);
  simulation.advance(20);
  resumed.advance(20);
  EXPECT_EQ(bits_of(resumed.tissue()), bits_of(simulation.tissue()));
}

TEST(VolumeFiles, NameAMistakeAndItsLine) {
  const auto why = [](std::string_view shape, std::string_view more = "") {
    return test::refusal([&] { resting_volume(shape, 20, more); });
  };
  EXPECT_THAT(why("shape = 'atrium'"), testing::ContainsRegex("test:5:.*ventricle"));
  EXPECT_THAT(why("shape = 'slab', size = [1, 0, 1]"), testing::ContainsRegex("test:5:.*above 0"));
  EXPECT_THAT(why("file = 'nowhere.vti'"), testing::ContainsRegex("test:5:.*nowhere.vti"));
  EXPECT_THAT(why(small_slab, "probe = [{ centre = [1, 9, 1] }]"), testing::ContainsRegex("test:6:.*centre"));
  EXPECT_THAT(why(small_slab, "fibres.across = 0"), testing::ContainsRegex("test:6:.*across"));
}

}  // namespace
}  // namespace rotor::cardiac
