#include "sim/flow/analysis.hpp"
#include "sim/flow/heart/strip_stepper.hpp"
#include "tests/sim/cardiac/fixtures.hpp"
#include "tests/sim/flow/host_runtime.hpp"

// The strips with the cpu kernel at every place, so none of this needs a GPU.
namespace rotor::flow {
namespace {
using cardiac::Precision;
using cardiac::Tissue;

StripStepper stepper_on_host(int places, const Split& split) {
  std::vector<std::unique_ptr<cardiac::BandKernel>> kernels(places + 1);
  for (auto& kernel : kernels) kernel = cardiac::make_cpu_bands(cardiac::Setup{}.with(cardiac::threads_option, 1));
  return {std::make_unique<HostRuntime>(places), split, std::move(kernels)};
}

std::vector<Place> places_with(std::initializer_list<int> multiprocessors) {
  std::vector<Place> places{{"CPU"}};
  for (const int count : multiprocessors) places.push_back({"GPU", first_gpu_memory, count});
  return places;
}

TEST(Decomposition, StripsTileAnyGridAndHaveRoomForTheirHalos) {
  std::minstd_rand random(7);
  const std::vector<Place> places = places_with({34, 2, 132});
  for (int trial = 0; trial < 3000; ++trial) {
    const int n = 3 + static_cast<int>(random() % (trial % 2 == 0 ? 60 : 20'000));
    const Split split{.strips = static_cast<int>(random() % 17),
                      .cpu_share = std::array{0.0, 1e-9, 0.3, 0.9}[random() % 4]};
    const Decomposition decomposition = cut_into_strips(n, 12, split, places);
    SCOPED_TRACE(testing::Message() << n << " rows, " << split.strips << " strips, " << split.cpu_share);
    ASSERT_TRUE(decomposition.depth >= 1 && decomposition.depth <= std::min(12, n - 1));
    int top = 0;
    for (const auto [band, place] : decomposition.parts) {
      ASSERT_EQ(band.top, top);
      ASSERT_GE(band.rows(), decomposition.parts.size() == 1 ? n : 2 * decomposition.depth);
      ASSERT_LT(place, std::ssize(places));
      top = band.bottom;
    }
    ASSERT_EQ(top, n);
    ASSERT_EQ(decomposition.parts.back().place == host_place, split.cpu_share > 0 && n > 3);
  }
}

TEST(Decomposition, RowsGoByMultiprocessorsAndTheCpuGetsItsShare) {
  const Decomposition decomposition = cut_into_strips(1000, 12, {.cpu_share = 0.1}, places_with({60, 30}));
  EXPECT_EQ(decomposition.depth, 12);
  ASSERT_EQ(decomposition.parts.size(), 3);
  EXPECT_EQ(decomposition.parts[0].band, (cardiac::Band{0, 600}));
  EXPECT_EQ(decomposition.parts[1].band, (cardiac::Band{600, 900}));
  EXPECT_EQ(decomposition.parts[2].band, (cardiac::Band{900, 1000}));
}

TEST(Decomposition, StripsOfOnePlaceAreNeighbours) {
  std::vector<int> places;
  for (const Decomposition::Part& part : cut_into_strips(1000, 12, {.strips = 4}, places_with({8, 8})).parts)
    places.push_back(part.place);
  EXPECT_THAT(places, testing::ElementsAre(1, 1, 2, 2));
}

TEST(Strips, TellTheOverlayWhereEachOneLies) {
  const Tissue tissue = cardiac::noisy_tissue(400, Precision::f32, false);
  // The two places share 360 rows as 11 to 12.
  const cardiac::KernelLayout layout = stepper_on_host(2, {.cpu_share = 0.1}).layout(tissue);
  EXPECT_EQ(layout.rows_around(171), std::pair(0, 172));
  EXPECT_EQ(layout.rows_around(172), std::pair(172, 360));
  EXPECT_EQ(layout.rows_around(399), std::pair(360, 400));
}

TEST(Strips, EqualTheUnsplitKernelBitForBit) {
  for (const int n : {3, 4, 23, 101, 420}) {
    for (const bool scars : {false, true}) {
      const Tissue start = cardiac::noisy_tissue(n, scars ? Precision::f32 : Precision::f64, scars);
      const std::string expected = bits_of(stepped(start, cardiac::Setup{"cpu"}.with(cardiac::threads_option, 1), 31));
      for (const int strips : {1, 2, 4, 8}) {
        for (const double cpu_share : {0.0, 0.1}) {
          StripStepper stepper = stepper_on_host(std::min(strips, 4), {.strips = strips, .cpu_share = cpu_share});
          EXPECT_TRUE(bits_of(stepped(start, stepper, cardiac::host_backend(), 31)) == expected)
              << "n = " << n << ", " << strips << " strips, " << cpu_share << " on the CPU" << (scars ? ", scars" : "");
        }
      }
    }
  }
}

TEST(Strips, SeeWhatIsPaintedBetweenCallsAndFollowANewGrid) {
  const cardiac::Scheme scheme({}, 0.005);
  StripStepper strips = stepper_on_host(3, {.cpu_share = 0.2});
  const auto whole = cardiac::find_kernel("cpu").make(cardiac::Setup{"cpu"}.with(cardiac::threads_option, 1));
  const auto history = [&](cardiac::Stepper& stepper) {
    Tissue tissue = cardiac::noisy_tissue(150, Precision::f32, false);
    stepper.advance(tissue, scheme, 13, 0);
    tissue.paint({{0.5, 0}, {0.6, 1}, 0.03}, cardiac::Paint::scar);
    tissue.paint(cardiac::Shape::box({0.1, 0}, {0.2, 1}), cardiac::Paint::set_e, 1);
    stepper.advance(tissue, scheme, 24, 0);
    tissue = tissue.converted(211, Precision::f64, cardiac::host_backend());
    stepper.advance(tissue, scheme, 5, 0);
    return bits_of(tissue);
  };
  EXPECT_TRUE(history(strips) == history(*whole));
}

TEST(Strips, OnlyHalosMoveBetweenTasks) {
  constexpr std::size_t passes = 5, borders = 4, depth = 12;
  Tissue tissue = cardiac::noisy_tissue(200, Precision::f32, true);
  StripStepper stepper = stepper_on_host(4, {.cpu_share = 0.2});
  const Trace trace = stepper.record(tissue, cardiac::Scheme({}, 0.005), passes * depth);
  const std::size_t row = 2 * sizeof(float) * tissue.grid<float>().pitch;
  const Traffic traffic = traffic_of(trace);
  EXPECT_EQ(traffic.passed_on, (passes - 1) * borders * 2 * depth * row);
  EXPECT_EQ(traffic.crossed, traffic.passed_on);
  EXPECT_EQ(traffic.flushed, (200 - stepper.decompose(tissue).parts[0].band.rows()) * row);
}

}  // namespace
}  // namespace rotor::flow
