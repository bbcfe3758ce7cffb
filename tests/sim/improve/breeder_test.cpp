#include "sim/improve/genetics/breeder.hpp"

#include "sim/cardiac/kernels/block_shape.hpp"
#include "tests/sim/improve/fixtures.hpp"

namespace rotor::improve {
namespace {

int switches_apart(const Genome& one, const Genome& other) {
  return static_cast<int>(std::ranges::count_if(
      one.switches, [&](const auto& setting) { return other.switches.at(setting.first) != setting.second; }));
}

std::vector<Genome> lineage(std::uint64_t seed, bool edits_lines) {
  Breeder breeder({}, seed, edits_lines);
  std::vector<Genome> genomes(1);
  while (genomes.size() < 300) genomes.push_back(breeder.mutate(genomes.back()));
  return genomes;
}

TEST(Breeder, StartsFromV4) {
  const Geometry launch = geometry_of(starting_switches(), cardiac::Precision::f32);
  EXPECT_EQ((cardiac::BlockShape{launch.kept_width(), launch.kept_height()}), cardiac::BlockShape{});
  EXPECT_EQ(launch.threads(), launch.width * launch.height);
  EXPECT_EQ(launch.steps, 1);
}

TEST(Breeder, AMutationIsOneAdmittedChange) {
  const std::vector<Genome> genomes = lineage(1, true);
  for (std::size_t i = 1; i < genomes.size(); ++i) {
    EXPECT_EQ(switches_apart(genomes[i], genomes[i - 1]) + genomes[i].patches.size() - genomes[i - 1].patches.size(),
              1);
    EXPECT_TRUE(Target{}.admits(genomes[i].switches));
    EXPECT_NO_THROW(switches_from({genomes[i].switches.begin(), genomes[i].switches.end()}));
  }
  EXPECT_GT(genomes.back().patches.size(), 30);
  EXPECT_TRUE(lineage(1, false).back().patches.empty());
}

TEST(Breeder, RepeatsWithItsSeed) {
  EXPECT_EQ(lineage(7, true), lineage(7, true));
  EXPECT_NE(lineage(7, true), lineage(8, true));
}

TEST(Breeder, CrossoverMixesSwitchesAndSplicesAStretchOfPatches) {
  const auto numbered = [](int first) {
    std::vector<Patch> patches;
    for (int target = first; target < first + 5; ++target) patches.push_back({Patch::Kind::erase, target});
    return patches;
  };
  const Genome mother = genome_with({}, numbered(0)),
               father = genome_with({{"CELLS_DOWN", 4}, {"TWO_TILES", 1}, {"LOAD_CACHE", 2}}, numbered(5));
  Breeder breeder({}, 3, true);
  std::set<Switches> mixtures;
  std::set<std::size_t> lengths;
  for (int i = 0; i < 200; ++i) {
    const Genome child = breeder.cross(mother, father);
    mixtures.insert(child.switches);
    lengths.insert(child.patches.size());
    std::string order;
    for (const Patch& patch : child.patches) order += std::to_string(patch.target);
    EXPECT_THAT(order, testing::MatchesRegex("(|0|01|012|0123|01234)5?6?7?8?9?(|4|34|234|1234|01234)"));
  }
  EXPECT_EQ(mixtures.size(), 8);
  EXPECT_GT(*lengths.rbegin(), 5);
  EXPECT_LT(*lengths.begin(), 5);
}

TEST(Target, RefusesWhatCannotBeLaunched) {
  const auto admits = [](const Switches& changes) { return Target{}.admits(genome_with(changes).switches); };
  EXPECT_TRUE(admits({{"CELLS_DOWN", 8}, {"STEPS", 8}}));
  EXPECT_FALSE(admits({{"STEPS", 8}})) << "all halo";
  EXPECT_FALSE(admits({{"BLOCK_HEIGHT", 32}})) << "2048 threads";
  EXPECT_FALSE(admits({{"CELLS_ACROSS", 4}, {"CELLS_DOWN", 8}, {"TWO_TILES", 1}})) << "72 KB of shared memory";
}

}  // namespace
}  // namespace rotor::improve
