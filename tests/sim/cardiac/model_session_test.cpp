#include "sim/cardiac/live/restitution.hpp"
#include "tests/sim/cardiac/model_fixtures.hpp"
#include "tests/sim/cardiac/viewer.hpp"

// Changing a running model, and the measurements that explain its waves.
namespace rotor::cardiac {
namespace {
using testing::HasSubstr;

using ModelSession = EveryPlace;
FOR_EVERY_PLACE(ModelSession);

void edit(Session& session, std::string_view old, std::string_view with) {
  const Scenario& scenario = session.simulation().scenario();
  const ModelChange change = edited_model(scenario, replaced(equations_of(scenario), old, with));
  session.change_model(change.dynamics, change.longest_dt);
}

// Mitchell-Schaeffer on the grid of the reference cable, with a wave on its way to the right.
Scenario plane_wave() {
  Scenario scenario = resting("mitchell-schaeffer", 80);
  scenario.length = 80 * 0.25;
  scenario.longest_dt = 0.05;
  scenario.stimuli = {{Shape::box({0, 0}, {0.1, 1})}};
  scenario.probes = {{0.6, 0.5}};
  scenario.line = {{0, 0.5}, {1, 0.5}};
  scenario.pace = 100;
  return scenario;
}
constexpr double plane_wave_velocity = 0.3339;

TEST_P(ModelSession, TheWaveGoesOnUnderNewEquationsAndRewindBringsBackTheOld) {
  Scenario scenario = classic_on(64);
  scenario.length = 0.32;
  Session session(scenario, setup());
  Viewer viewer{session};
  viewer.frames(3, 0.1);
  const std::string before = bits_of(session.simulation().tissue());
  edit(session, "kk = 8", "kk = 7 + 2");
  EXPECT_EQ(session.simulation().kernel().name, GetParam());
  EXPECT_TRUE(bits_of(session.simulation().tissue()) == before);

  edit(session, "[membrane]", "clock.t = 0\n[clock]\ndot(t) = 1\n[membrane]");
  const double edited_at = session.simulation().time();
  session.show({Layer::Kind::variable, "clock.t"});
  const Snapshot later = viewer.frame(0.1);
  EXPECT_NEAR(later.layer_span.at(viewer.texels[0].e), later.main().run_state.time - edited_at, 1e-3);

  session.rewind_to(0);
  EXPECT_FALSE(viewer.frame(0.1).main().scenario().model);
  EXPECT_EQ(session.snapshot().layer.kind, Layer::Kind::potential);
}

TEST_P(ModelSession, ABlowUpKeepsTheLastGoodModelAndQuotesTheLine) {
  Session session(load_scenario("mitchell-schaeffer", 32), setup());
  Viewer viewer{session};
  viewer.frames(2, 0.1);
  const Scenario good = session.simulation().scenario();
  edit(session, "J_out = -u / tau_out", "J_out = 9 * u^4 + 1 / tau_out");
  std::vector<BlowUpReport> reports;
  for (int frame = 0; frame < 10; ++frame) {
    const Snapshot snapshot = viewer.frame(0.1);
    EXPECT_FALSE(snapshot.blown_up);
    reports.insert(reports.end(), snapshot.blow_ups.begin(), snapshot.blow_ups.end());
  }
  ASSERT_FALSE(reports.empty());
  EXPECT_THAT(reports.back().text, HasSubstr("J_out = 9 * u^4"));
  EXPECT_TRUE(session.simulation().scenario() == good);
  EXPECT_TRUE(session.pacer().running());
}

TEST_P(ModelSession, AStifferModelGetsAShorterStep) {
  Session session(load_scenario("mitchell-schaeffer", 32), setup());
  const double dt = session.simulation().run_state().dt();
  edit(session, "tau_in = 0.3", fmt::format("tau_in = {}", dt / 8));
  EXPECT_FALSE(Viewer{session}.frames(8, 0.05).blown_up);
  EXPECT_LT(session.simulation().run_state().dt(), dt);
  EXPECT_THAT(equations_of(session.simulation().scenario()), testing::Not(HasSubstr("tau_in = 0.3")));
}

TEST_P(ModelSession, MeasuresAPlaneWaveAsTheReferenceCableDoes) {
  Session session(plane_wave(), setup());
  session.set_analysing(true);
  session.show({Layer::Kind::activation});
  Viewer viewer{session};
  const Snapshot end = viewer.frames(18, 0.25);
  const Beat beat = end.beats[0].at(0);
  EXPECT_NEAR(beat.velocity.value_or(0), plane_wave_velocity, 0.03 * plane_wave_velocity);
  EXPECT_NEAR(beat.apd.value_or(0), 287, 15);

  const auto activation = [&](int x) { return end.layer_span.at(viewer.texels[40 * 80 + x].e); };
  EXPECT_NEAR(activation(48), beat.time, 0.1);
  EXPECT_NEAR(30 * 0.25 / (activation(60) - activation(30)), plane_wave_velocity, 0.02 * plane_wave_velocity);

  const SpaceTimePlot& plot = end.space_time;
  const auto arrived = std::ranges::find_if(
      plot.values, [](const auto& column) { return column[line_points * 6 / 10] > SpaceTimePlot::scar / 2; });
  EXPECT_NEAR(plot.times.at(static_cast<double>(arrived - plot.values.begin()) / SpaceTimePlot::columns), beat.time, 6);
  EXPECT_EQ(plot.values.back()[0], SpaceTimePlot::unknown);
  EXPECT_NEAR(end.recent_samples.back().ecg, 0, 1e-3) << "the ECG is back at its baseline";
}

TEST(ModelSessions, LeaveAUsersKernelForScarsAndOtherModels) {
  KernelInfo users = find_kernel("serial");
  users.name = "mine.cu";
  users.users_text = std::make_shared<std::string>();
  register_kernel(users);
  for (const char* name : {"anchored", "fitzhugh-nagumo"}) {
    Session session(classic_on(16), {"mine.cu"});
    const auto paint = [](Simulation& simulation) { simulation.paint_scar({Shape::everything()}); };
    EXPECT_THAT(test::refusal([&] { session.edit(paint); }), HasSubstr("no map of scars"));
    session.load(load_scenario(name, 16));
    EXPECT_THAT(session.snapshot().notes, testing::ElementsAre(HasSubstr("takes over")));
    const auto go_back = [](Simulation& simulation) { simulation.set_setup({"mine.cu"}); };
    EXPECT_THAT(test::refusal([&] { session.configure(go_back); }), HasSubstr("mine.cu"));
  }
  withdraw_kernel("mine.cu");
}

TEST(ModelSessions, RefuseARace) {
  Session session(load_scenario("fitzhugh-nagumo", 16), {});
  EXPECT_THAT(test::refusal([&] { session.start_race("serial", "cpu"); }), HasSubstr("hand-written"));
}

// Mitchell and Schaeffer give the curve in closed form: APD = tau_close log(h / h_min), as the gate reopens to h.
TEST(Restitution, FollowsMitchellAndSchaeffersFormula) {
  const RestitutionCurve curve = measure_restitution(resting("mitchell-schaeffer", 100));
  ASSERT_GT(curve.points.size(), 6);
  const auto formula = [](double interval) {
    return 150 * std::log((1 - 0.87 * std::exp(-(interval + 3) / 120)) / 0.2);
  };
  const RestitutionCurve::Point first = curve.points.front();
  for (const auto& [interval, apd] : curve.points)
    EXPECT_NEAR(first.apd - apd, formula(first.interval) - formula(interval), 0.12 * (first.apd - apd) + 1) << interval;
  EXPECT_GT(curve.steepest_slope().value_or(0), 1);
  EXPECT_NEAR(curve.steep_below().value_or(0), 78, 12);
}

TEST(Restitution, IsMeasuredForTheHandWrittenModelTooAndCanBeStopped) {
  EXPECT_GT(measure_restitution(load_scenario("classic")).points.size(), 4);
  std::stop_source stop;
  const auto stop_at_once = [&](const RestitutionCurve&) { stop.request_stop(); };
  EXPECT_EQ(measure_restitution(load_scenario("classic"), stop.get_token(), stop_at_once).points.size(), 1);
}

}  // namespace
}  // namespace rotor::cardiac
