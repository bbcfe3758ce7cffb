#include "sim/cell/measure.hpp"

#include <cmath>

#include "sim/cell/stepper.hpp"
#include "tests/sim/cell/models.hpp"

namespace rotor::cell {
namespace {

using testing::HasSubstr;

struct Subject {
  explicit Subject(ModelPtr given, const GivenSettings& settings = {})
      : model(std::move(given)),
        constants(model->default_constants()),
        experiment{*model, constants, *choose_settings(*model, constants, settings)} {}

  ModelPtr model;
  std::vector<double> constants;
  Experiment experiment;
};

// From Myokit 1.39.2: durations by CVODE, and velocities on its fixed-step cable.
struct Reference {
  const char* name;
  double dt, first_apd, cycle, tenth_apd, velocity;
  int gates;
};
constexpr Reference references[] = {
    {"aliev-panfilov", 0.05, 53.188, 60, 38.083, 0.01060, 0},
    {"fitzhugh-nagumo", 0.01, 3.5510, 15, 3.5544, 1.925, 1},
    {"mitchell-schaeffer", 0.05, 287.64, 400, 247.96, 0.3339, 1},
    {"fenton-karma-1", 0.05, 161.91, 400, 161.91, 0.4373, 2},
    {"fenton-karma-3", 0.05, 267.81, 400, 253.37, 0.4320, 2},
    {"fenton-karma-4", 0.05, 246.98, 400, 218.48, 0.2763, 2},
    {"fenton-karma-6", 0.05, 147.88, 400, 145.86, 0.3056, 2},
    {"fenton-karma-8", 0.05, 179.21, 400, 177.67, 0.3346, 2},
    {"fenton-karma-9", 0.05, 132.18, 400, 131.19, 0.4338, 2},
    {"bueno-orovio", 0.02, 272.56, 400, 250.25, 0.7295, 3},
    {"beeler-reuter", 0.02, 286.02, 400, 243.95, 0.4376, 6},
    {"ten-tusscher", 0.02, 290.83, 400, 261.69, 0.7087, 13},
};

TEST(BuiltInModels, MatchMyokit) {
  ASSERT_EQ(built_in_models().size(), std::size(references));
  for (const Reference& reference : references) {
    SCOPED_TRACE(reference.name);
    const BuiltInModel& entry = built_in(reference.name);
    const std::vector<double> constants = entry.model()->default_constants();
    const Experiment experiment{*entry.model(), constants, entry.settings()};
    EXPECT_EQ(entry.model()->name, entry.title);
    EXPECT_EQ(entry.settings().dt, reference.dt);
    EXPECT_EQ(std::ranges::count(find_gates(*entry.model()), true), reference.gates);
    EXPECT_NEAR(*entry.settings().apd90 / reference.first_apd, 1, 0.01);
    EXPECT_NEAR(*measure_beats(experiment, reference.cycle, 10).at(9).apd90 / reference.tenth_apd, 1, 0.01);
    EXPECT_NEAR(*measure_velocity(experiment) / reference.velocity, 1, 0.02);
  }
}

TEST(BuiltInModels, TenTusscherHasMyokitsDerivatives) {
  const Model& model = *built_in("ten-tusscher").model();
  const double expected[] = {-3.706202e-4, -1.784150e-7, -7.886348e-7, -1.601625e-5, 4.443510e-5,
                             1.613358e-5,  4.456012e-4,  -4.310365e-3, 6.590135e-5,  5.297821e-4,
                             -2.103503e-8, 1.059285e-3,  3.010426e-4,  5.694066e-5,  -8.923025e-12,
                             -1.858232e-8, -1.273814e-4, -2.992739e-5, -7.758525e-5};
  std::vector<double> states = model.initial_state();
  const std::vector<double> found = derivatives_at(model, states);
  ASSERT_EQ(found.size(), std::size(expected));
  for (std::size_t i = 0; i < found.size(); ++i) EXPECT_NEAR(found[i] / expected[i], 1, 1e-6) << model.states[i].name;
  states[0] = 15;
  EXPECT_NEAR(derivatives_at(model, states)[0], -0.6625661, 1e-7);
  EXPECT_NEAR(value_of(model, *model.find("ical.ICaL"), {states, model.default_constants()}), -3.967782e-4, 1e-10);
}

TEST(BuiltInModels, AreListedWhenANameIsUnknown) {
  EXPECT_THAT(test::refusal([] { load_model("fenton-karma"); }), HasSubstr("fenton-karma-1, fenton-karma-3"));
  EXPECT_THAT(test::refusal([] { load_model("missing.mmt"); }), HasSubstr("missing.mmt"));
}

TEST(Restitution, SteepensUntilTheCellAlternates) {
  const Subject subject(load_model("mitchell-schaeffer"));
  int reported = 0;
  const auto points = measure_restitution(subject.experiment, [&](const RestitutionPoint&) { ++reported; });
  ASSERT_GE(points.size(), 7);
  EXPECT_EQ(reported, points.size());
  EXPECT_EQ(points[4].cycle, 400);
  EXPECT_NEAR(points[4].apd90, 247.96, 0.5);
  EXPECT_NEAR(points[4].diastolic_interval, 400 - 247.96, 0.5);
  EXPECT_FALSE(points[4].alternans);
  EXPECT_GT(points[6].slope, points[4].slope);
  EXPECT_TRUE(points.back().alternans);
}

TEST(Measurements, CanBeStopped) {
  Subject subject(load_model("mitchell-schaeffer"));
  const std::stop_source source;
  subject.experiment.stop = source.get_token();
  EXPECT_EQ(measure_restitution(subject.experiment, [&](const RestitutionPoint&) { source.request_stop(); }).size(), 1);
  EXPECT_TRUE(measure_beats(subject.experiment, 1000, 5).empty());
  EXPECT_FALSE(measure_velocity(subject.experiment));
  EXPECT_FALSE(choose_settings(*subject.model, subject.constants, {}, source.get_token()));
}

TEST(Measurements, FollowAModelsOwnProtocolInItsOwnUnits) {
  // V rises to 1 V in 1 ms, and falls by 10 V a second.
  const Subject subject(parse_model(
      "[[model]]\nmembrane.V = 0 [V]\n[membrane]\nt = 0 [s] bind time\np = 0 bind pace\n"
      "dot(V) = piecewise(p > 0, 1000 * p, V > 0, -10, 0)\n[[protocol]]\n1 0.1 0.001 0 0\n0.5 0.5 0.001 0 0",
      "ramp"));
  EXPECT_EQ(subject.experiment.settings.millivolts_per_unit, 1000);
  EXPECT_EQ(subject.experiment.settings.diffusion, 100);
  const std::vector<Beat> beats = measure_beats(subject.experiment, {}, 5);
  ASSERT_EQ(beats.size(), 2);
  EXPECT_NEAR(*beats[0].apd90, 0.0909, 1e-4);
  EXPECT_NEAR(beats[1].peak, 0.5, 1e-3);
}

TEST(Measurements, LetAPacemakerBeatByItself) {
  const Subject subject(
      parse_model("[[model]]\nmembrane.V = -1\n[membrane]\nt = 0 bind time\ndot(V) = sin(t / 50) / 50", "sine"));
  const std::vector<Beat> beats = measure_beats(subject.experiment, {}, 4);
  ASSERT_EQ(beats.size(), 4);
  EXPECT_NEAR(beats[3].peak, 1, 1e-3);
  EXPECT_NEAR(*beats[3].apd90, 100 * std::acos(-0.8), 0.1);
  EXPECT_THAT(test::refusal([&] { measure_beats(subject.experiment, 500, 1); }), HasSubstr("bind pace"));
}

TEST(Measurements, FindNoVelocityWhereTheWaveDies) {
  EXPECT_FALSE(measure_velocity(Subject(load_model("fenton-karma-4"), {.diffusion = 0.025, .dx = 0.5}).experiment));
}

TEST(Settings, ShortenTheStepForDiffusionAndForStiffEquations) {
  const ModelPtr model = load_model("mitchell-schaeffer");
  std::vector<double> constants = model->default_constants();
  EXPECT_EQ(choose_settings(*model, constants, {.dx = 0.1})->dt, 0.02);
  constants[0] = 0.01;  // tau_in
  EXPECT_LE(choose_settings(*model, constants)->dt, 0.01);
}

TEST(Settings, ExciteAModelThatHasNoStimulus) {
  std::string source = load_model("aliev-panfilov")->source;
  source.erase(source.find(" bind pace"), 10);
  const TissueSettings settings = Subject(parse_model(source, "unpaced")).experiment.settings;
  EXPECT_NEAR(settings.peak, 1, 0.01);
  EXPECT_NEAR(*settings.apd90, 53, 2);
}

TEST(Settings, RefuseAModelThatBlowsUpOrHasABadHeader) {
  EXPECT_THAT(test::refusal([] { Subject(two_states("V * V + 1", "0")); }), HasSubstr("blows up"));
  const std::string text = model_text("dot(V) = 0 label membrane_potential\ndot(x) = 0", "dx: fine");
  EXPECT_THAT(test::refusal([&] { Subject(parse_model(text, "a")); }),
              HasSubstr("\"dx:\" must be followed by a number"));
}

}  // namespace
}  // namespace rotor::cell
