#include "render/volume/solid.hpp"

#include <gtest/gtest.h>

#include <glm/geometric.hpp>

#include "render/volume/ray_budget.hpp"

namespace rotor::render {
namespace {

constexpr glm::vec3 ball_centre(0.5F);
constexpr Ray along_x{{-2, 0.5F, 0.5F}, {1, 0, 0}};

const Solid& ball() {
  static const Solid solid =
      Solid::from_distance(glm::vec3(1), [](glm::vec3 point) { return glm::distance(point, ball_centre) - 0.4F; });
  return solid;
}

TEST(Solid, ARayMeetsTheSurfaceOrTheCut) {
  EXPECT_NEAR(ball().hit(along_x).value_or(0), 2.1, 0.002);
  EXPECT_NEAR(ball().normal({0.1F, 0.5F, 0.5F}).x, -1, 0.001);
  const Cut left_half{{-1, 0, 0}, -0.5F};
  EXPECT_NEAR(ball().hit(along_x, left_half).value_or(0), 2.5, 0.002);
  EXPECT_FALSE(ball().hit({{-2, 0.92F, 0.5F}, {1, 0, 0}}));
  EXPECT_NEAR(ball().radius(), 0.4, 0.02);
}

TEST(Solid, VoxelsAreSmoothedYetAThinWallStays) {
  const Solid stepped = Solid::from_voxels(glm::vec3(1), glm::ivec3(32),
                                           [](glm::vec3 point) { return glm::distance(point, ball_centre) < 0.4F; });
  const glm::vec3 slanted = glm::normalize(glm::vec3(1, 0.3F, 0.2F));
  EXPECT_GT(glm::dot(stepped.normal(ball_centre + 0.4F * slanted), slanted), 0.99);
  const Solid wall =
      Solid::from_voxels(glm::vec3(1), glm::ivec3(32), [](glm::vec3 point) { return int(point.x * 32) == 16; });
  EXPECT_NEAR(wall.hit(along_x).value_or(0), 2.5, 0.02);
}

TEST(Viewpoint, APointIsSeenWhereItsRayStartsAndTheWholeSolidFits) {
  const Viewpoint whole = Viewpoint::orbiting(ball(), 0.7F, -0.4F);
  for (const Viewpoint& viewpoint : {whole, whole.zoomed({0.3F, 0.1F}, 4)})
    EXPECT_LT(glm::distance(viewpoint.place_of(viewpoint.ray({0.2F, 0.9F}).at(1.5F)), {0.2F, 0.9F}), 1e-4);
  EXPECT_TRUE(ball().hit(whole.ray({0.5F, 0.06F})));
  EXPECT_FALSE(ball().hit(whole.ray({0.5F, 0})));
  EXPECT_LT(whole.place_of({0.5F, 0.5F, 0.9F}).y, 0.5) << "z is up";
}

TEST(RayDensity, FollowsTheLoadButNotItsJitter) {
  RayDensity density;
  EXPECT_EQ(density.choose(0.01), 2);
  EXPECT_EQ(density.choose(4), 0.5);
  for (const double load : {3.0, 5.0, 3.5}) EXPECT_EQ(density.choose(load), 0.5);
  EXPECT_EQ(density.choose(1000), 0.25);
}

}  // namespace
}  // namespace rotor::render
