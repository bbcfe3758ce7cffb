#include <nlohmann/json.hpp>
#include <random>

#include "sim/flow/analysis.hpp"
#include "sim/flow/heart/prediction.hpp"
#include "sim/flow/program.hpp"
#include "sim/flow/summary.hpp"
#include "sim/flow/trace_file.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "tests/helpers/helpers.hpp"

namespace rotor::flow {
namespace {
using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* saved_file = "tests/data/flow/version-1.flow";

std::string saved_text() { return read_file(saved_file, TraceLimits::bytes); }

std::string refusal_of(const std::string& text) {
  return test::refusal([&] { parse_trace(text, "my.flow"); });
}

std::string refusal_with(const char* pointer, const json& value) {
  json edited = json::parse(saved_text());
  edited[json::json_pointer(pointer)] = value;
  return refusal_of(edited.dump());
}

TEST(TraceFile, ReadsVersion1) {
  const Trace trace = load_trace(saved_file);
  EXPECT_EQ(trace.card, "NVIDIA H100 80GB HBM3");
  ASSERT_EQ(trace.steps.size(), 6);
  const Step& t4 = trace.steps[4];
  EXPECT_EQ(trace.places[t4.place].name, "GPU");
  EXPECT_THAT(t4.accesses, ElementsAre(Access{2, Mode::in}, Access{1, Mode::out}));
  EXPECT_THAT(t4.after, ElementsAre(1, 2));
  EXPECT_EQ(t4.states[1], (DataState{1, {first_gpu_memory}, {10, 60}}));
  EXPECT_EQ(describe_copies(trace, t4), "C to GPU");
  EXPECT_TRUE(trace.steps[3].is_wait());
}

TEST(TraceFile, ReadsWhatItWrites) {
  for (const std::string& name : recording_names())
    EXPECT_EQ(parse_trace(trace_text(recording(name)), name), recording(name));
}

TEST(TraceFile, ReadsAFileAsEditorsSaveIt) {
  std::string text = "\xEF\xBB\xBF\r\n";
  for (const char letter : saved_text()) text += letter == '\n' ? "  \r\n\r\n\t" : std::string(1, letter);
  EXPECT_EQ(parse_trace(text, "my.flow"), load_trace(saved_file));
}

TEST(TraceFile, NamesWhatIsWrongAndWhere) {
  EXPECT_THAT(refusal_of(""), HasSubstr("my.flow: parse error at line 1"));
  EXPECT_THAT(refusal_of(saved_text().substr(0, 1500)), HasSubstr("parse error at line"));
  EXPECT_THAT(refusal_of("[1]"), HasSubstr("not a Rotor trace"));
  EXPECT_THAT(refusal_with("/version", 2), HasSubstr("newer Rotor"));
  EXPECT_THAT(refusal_with("/steps/1/after/0", 1), HasSubstr("steps[1].after[0] must be the index of an earlier step"));
  EXPECT_THAT(refusal_with("/steps/0/place", -1), HasSubstr("steps[0].place must be the index of a place"));
  EXPECT_THAT(refusal_with("/steps/0/copies/0/to", 2),
              HasSubstr("steps[0].copies[0].to must be the index of a memory"));
  EXPECT_THAT(refusal_with("/steps/2/end", 0), HasSubstr("steps[2].end must be from"));
  EXPECT_THAT(refusal_with("/steps/2/line", 99), HasSubstr("steps[2].line must be from 1 to"));
  EXPECT_THAT(refusal_with("/steps/0/uses/1/mode", "read"), HasSubstr("must be in, out or inout"));
  EXPECT_THAT(refusal_with("/data/0/values", {1}), HasSubstr("data[0].values must be a list of 2"));
  EXPECT_THAT(refusal_with("/places/0", json::object()), HasSubstr("places[0] has no \"name\""));
  EXPECT_THAT(refusal_with("/title", "\x1b[2J"), HasSubstr("control characters"));
}

TEST(TraceFile, RefusesWhatIsPastItsLimits) {
  const test::ScratchFolder folder;
  EXPECT_THAT(refusal_of(std::string(1'000'000, '[')), HasSubstr("nested more than 8 deep"));
  EXPECT_THAT(refusal_with("/steps", std::vector<int>(TraceLimits::steps + 1)), HasSubstr("more than 2000 entries"));
  EXPECT_THAT(refusal_with("/steps", std::vector(101, std::vector(1000, json::array()))),
              HasSubstr("more than 100000 lists"));
  json steps = json::parse(saved_text())["steps"];
  steps[1]["after"] = std::vector<int>(TraceLimits::steps);
  for (int copy = 0; copy < 10; ++copy) steps.push_back(json(steps[1]));
  EXPECT_THAT(refusal_with("/steps", steps), HasSubstr("more than 20000 dependencies"));
  EXPECT_THAT(test::refusal([&] { load_trace(folder.write("big.flow", std::string(TraceLimits::bytes + 1, ' '))); }),
              HasSubstr("big.flow"));
}

TEST(TraceFile, AChangedValueIsRefusedOrCanBeExplained) {
  const json flat = json::parse(saved_text()).flatten();
  const json values{0, 1, 2, 5, -1, 0.5, 1e300, "in", nullptr, json::array(), json::object()};
  std::minstd_rand random(1);
  int accepted = 0;
  for (int trial = 0; trial < 200; ++trial) {
    json edited = json::parse(saved_text());
    edited[json::json_pointer(std::next(flat.begin(), static_cast<int>(random() % flat.size())).key())] =
        values[random() % values.size()];
    try {
      const Trace trace = parse_trace(edited.dump(), "my.flow");
      for (int step = 0; step < std::ssize(trace.steps); ++step) EXPECT_THAT(explain(trace, step), HasSubstr("Waits"));
      EXPECT_GE(summary_of(trace).size(), 2);
      ++accepted;
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), HasSubstr("my.flow: "));
    }
  }
  EXPECT_GT(accepted, 10);
}

TEST(Analysis, ReadsTheLesson) {
  const Trace trace = load_trace(saved_file);
  const std::size_t array = trace.data[0].bytes;
  const Traffic traffic = traffic_of(trace);
  EXPECT_EQ(traffic.copies, 5);
  EXPECT_EQ(traffic.loaded, array);
  EXPECT_EQ(traffic.passed_on, 2 * array);
  EXPECT_EQ(traffic.flushed, 2 * array);
  EXPECT_THAT(levels_of(trace), ElementsAre(0, 1, 1, 2, 3, 4));
  EXPECT_THAT(explain(trace, 1), HasSubstr("Waits for T1. No copy"));
  EXPECT_THAT(explain(trace, 3), HasSubstr("copies nothing: A stays stale"));
  EXPECT_THAT(explain(trace, 5), HasSubstr("copies A and B to Host"));
}

TEST(Analysis, ParallelismIsWorkOverTheLongestChain) {
  const Trace fork{.steps = {{.place = 0, .end = 1},
                             {.place = 0, .after = {0}, .start = 1, .end = 4},
                             {.place = 0, .after = {0}, .start = 4, .end = 6}}};
  EXPECT_DOUBLE_EQ(parallelism_of(fork), 6.0 / 4);
}

// The real runtime's copies, against the size of a halo worked out here.
TEST(Recordings, OfTheHeartMoveOnlyHalosAndEqualV5) {
  constexpr std::size_t halo = 12 * (8192 + 32) * 2 * sizeof(float), passes_after_the_first = 3;
  for (const auto& [name, borders, copied] :
       {std::tuple{"heart-1", 0, 0}, {"heart-4", 3, 0}, {"heart-8-apart", 7, 7}, {"heart-4-cpu", 4, 1}}) {
    const Trace trace = recording(name);
    EXPECT_EQ(traffic_of(trace).crossed, passes_after_the_first * borders * 2 * halo) << name;
    EXPECT_EQ(traffic_of(trace).passed_on, passes_after_the_first * copied * 2 * halo) << name;
    EXPECT_LE(trace.figures.at("largest_difference"), trace.figures.at("cpu_rows") > 0 ? 1e-4 : 0) << name;
  }
}

TEST(Prediction, AddsTwoCrossingsOfTheLinkToATask) {
  Trace trace = recording("heart-4-cpu");
  for (Step& step : trace.steps) {
    for (Copy& copy : step.copies) copy.end = copy.start + 1e-9 * static_cast<double>(trace.data[copy.data].bytes);
  }
  EXPECT_NEAR(link_seconds_per_byte(trace), 1e-9, 1e-15);

  trace = recording("heart-4");
  for (Step& step : trace.steps) step.end = step.start + 1e-3;
  const Prediction prediction = predict(trace, 1e-9);
  constexpr std::size_t two_halos = sizeof(float) * 2 * 2 * 12 * (8192 + 32);
  EXPECT_EQ(prediction.gpus, 4);
  EXPECT_EQ(prediction.halo_bytes, two_halos);
  EXPECT_NEAR(prediction.cells_per_second, 8192.0 * 8192 * 12 / (1e-3 + 2e-9 * two_halos), 1e3);
}

}  // namespace
}  // namespace rotor::flow
