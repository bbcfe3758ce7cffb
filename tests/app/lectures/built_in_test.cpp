#include "app/panels/flow/flow_panel.hpp"
#include "app/panels/improve/improve_panel.hpp"
#include "sim/cardiac/tissue/diagnostics.hpp"
#include "tests/app/lectures/cue_window.hpp"
#include "tests/app/membrane/panel_access.hpp"
#include "tests/sim/check/fixtures.hpp"

namespace rotor::test {
namespace {

// What must hold at the end of the cue whose caption has these words.
using Claims = std::map<std::string, std::function<bool(CueWindow&)>>;

void give_by_clicker(const std::string& name, Claims claims) {
  CueWindow window(name + "-cues");
  window.lecture().open_built_in(name);
  window.present();
  window.await_cue();
  for (const int last = static_cast<int>(window.lecture().file().cues.size()) - 1;; window.turn_page()) {
    SCOPED_TRACE(window.cue().caption);
    window.play_out();
    std::erase_if(claims, [&](const auto& claim) {
      if (window.cue().caption.find(claim.first) == std::string::npos) return false;
      EXPECT_TRUE(claim.second(window));
      return true;
    });
    window.look(std::to_string(window.lecture().position() + 1));
    EXPECT_TRUE(window.shows("Cue's caption"));
    if (window.lecture().position() == last) break;
  }
  EXPECT_THAT(claims, testing::IsEmpty());
}

int tips_in(CueWindow& window) { return window.lane().tip_scan.tip_count; }
bool is_at_rest(CueWindow& window) { return cardiac::Diagnostics().norms(window.field()).max < 0.05; }

double steepest_slope(CueWindow& window) {
  window.until([&] { return !window.panel().analysis().measuring(); });
  return window.panel().analysis().curve().steepest_slope().value_or(NAN);
}

const emulator::LineStep& warp_step(CueWindow& window) {
  return *window.panel().warp().steps().at(window.panel().warp().position()).line;
}

auto answer_has(const std::string& words) {
  return [words](CueWindow& window) {
    const auto& answer = controller_of(window).snapshot()->answer;
    return answer && (answer->headline + answer->detail).find(words) != std::string::npos;
  };
}

TEST(BuiltInLectures, Waves) {
  give_by_clicker("waves", {{"annihilate", [](CueWindow& window) { return tips_in(window) == 0; }},
                            {"curls up", [](CueWindow& window) { return tips_in(window) == 1; }},
                            {"early breaks mend", [](CueWindow& window) { return tips_in(window) == 1; }},
                            {"Slowly now", [](CueWindow& window) { return tips_in(window) > 1; }},
                            {"fibrillation", [](CueWindow& window) { return tips_in(window) > 10; }},
                            {"A shock", is_at_rest},
                            {"A scar anchors", std::not_fn(is_at_rest)},
                            {"ablation", is_at_rest}});
}

TEST(BuiltInLectures, Restitution) {
  give_by_clicker(
      "restitution",
      {{"the red part", [](CueWindow& window) { return steepest_slope(window) > 2; }},
       {"front breaks", [](CueWindow& window) { return tips_in(window) > 1; }},
       {"stays whole", [](CueWindow& window) { return steepest_slope(window) < 1 && tips_in(window) == 1; }}});
}

TEST(BuiltInLectures, Ventricle) {
  give_by_clicker("ventricle",
                  {{"scroll breaks", [](CueWindow& window) { return tips_in(window) > 1; }},
                   {"surface hides", [](CueWindow& window) { return window.panel().heart().view.see_through; }}});
}

TEST(BuiltInLectures, Kernels) {
  SKIP_WITHOUT_NVCC();
  const auto has_conflicts = [](CueWindow& window) {
    return std::ranges::any_of(warp_step(window).accesses,
                               [](const auto& access) { return access.shared.bank_conflicts > 0; });
  };
  const auto is_measured = [](CueWindow& window) {
    window.until([&] { return !window.panel().measurements().running(); });
    return window.panel().measurements().versions()->results().results.size() > 1;
  };
  give_by_clicker("kernels", {{"Several steps for one trip",
                               [](CueWindow& window) { return window.panel().comparison().current() >= 2; }},
                              {"lanes idle", [](CueWindow& window) { return warp_step(window).lanes.idle != 0; }},
                              {"the barrier", [](CueWindow& window) { return warp_step(window).ends_at_barrier; }},
                              {"the banks", has_conflicts},
                              {"Equal time", [](CueWindow& window) { return window.snapshot().racing(); }},
                              {"measured now", is_measured}});
}

TEST(BuiltInLectures, Bugs) {
  SKIP_WITHOUT_NVCC();
  give_by_clicker(
      "bugs",
      {{"this one is right", [](CueWindow& window) { return window.shows("Verdict: right"); }},
       {"a and b", [](CueWindow& window) { return window.shows("Verdict: wrong"); }},
       {"the thread. ", [](CueWindow& window) { return window.panel().warp().result()->request.finding != nullptr; }},
       {"past the arrays", [](CueWindow& window) { return window.shows("Verdict: unsafe"); }}});
}

TEST(BuiltInLectures, Membranes) {
  const auto has_chosen = [](CueWindow& window) {
    return controller_of(window).snapshot()->selection->contests.at(0).way == 1;
  };
  give_by_clicker("membranes", {{"two halves. ", [](CueWindow& window) { return controller_of(window).selecting(); }},
                                {"you choose", has_chosen},
                                {"makes 49", answer_has("e*49")},
                                {"first false clause", answer_has("Satisfiable")},
                                {"space has been traded", answer_has("Satisfiable")},
                                {"one product", answer_has("×")}});
}

TEST(BuiltInLectures, Neurons) {
  const auto output = [](CueWindow& window) {
    return window.front<app::MembranePanel>().spiking().snapshot()->outputs.at(0);
  };
  std::optional<std::int64_t> first_number;
  give_by_clicker(
      "neurons",
      {{"the carry", [&](CueWindow& window) { return output(window).digits == "011001"; }},
       {"may fire at once", [&](CueWindow& window) { return (first_number = output(window).interval).has_value(); }},
       {"another number", [&](CueWindow& window) { return output(window).interval != first_number; }},
       {"Ten times", [](CueWindow& window) {
          return window.front<app::MembranePanel>().populations().result()->ensemble.moments.runs() == 2000;
        }}});
}

TEST(BuiltInLectures, Evolution) {
  SKIP_WITHOUT_NVCC();
  const auto evolution = [](CueWindow& window) -> app::evolution::Evolution& {
    return window.front<app::evolution::ImprovePanel>().evolution();
  };
  const auto has_bred = [&](CueWindow& window) {
    window.until([&] { return evolution(window).record() != nullptr && evolution(window).generation() >= 1; }, 240);
    return evolution(window).users() != nullptr;
  };
  give_by_clicker(
      "evolution",
      {{"v5's idea",
        [&](CueWindow& window) {
          window.until([&] { return evolution(window).record() != nullptr && evolution(window).generation() >= 3; });
          evolution(window).plan.population = 6;  // for the student's kernel
          return evolution(window).best().switches.at("STEPS") > 1;
        }},
       {"The winner. ", [&](CueWindow& window) { return evolution(window).winner() != nullptr; }},
       {"One mutation", has_bred},
       {"whole check", [&](CueWindow& window) { return evolution(window).winner() != nullptr; }}});
}

TEST(BuiltInLectures, Dataflow) {
  const auto player = [](CueWindow& window) -> const app::dataflow::TracePlayer& {
    return window.front<app::FlowPanel>().player();
  };
  give_by_clicker(
      "dataflow",
      {{"is still 1",
        [&](CueWindow& window) { return player(window).trace()->steps.at(player(window).current()).is_wait(); }},
       {"for the CPU", [&](CueWindow& window) { return player(window).trace()->figures.at("cpu_rows") > 0; }},
       {"more tiles", [&](CueWindow& window) { return player(window).steps() > 100; }}});
}

}  // namespace
}  // namespace rotor::test
