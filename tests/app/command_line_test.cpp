#include <nlohmann/json.hpp>

#include "support/files.hpp"
#include "tests/app/command.hpp"
#include "tests/app/window_driver.hpp"

namespace rotor::app {
namespace {
namespace fs = std::filesystem;
using test::Outcome;
using test::rotor;
using testing::HasSubstr;

TEST(Sim, PrintsCardiacsimsReport) {
  const Outcome run = rotor({"sim", "-n", "200", "-t", "100", "-o", "2", "-x", "2", "-y", "2", "-k"});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, testing::MatchesRegex(
                           "Grid Size       : 200\nDuration of Sim : 100\nTime step dt    : 0.0515744\n"
                           "Process geometry: 1 x 1\n\nNumber of Iterations        : 1939\n"
                           "Elapsed Time \\(sec\\)          : [0-9.e-]+\nSustained Gflops Rate       : [0-9.]+\n"
                           "Sustained Bandwidth \\(GB/sec\\): [0-9.]+\n\nMax: 0.979788 L2norm: 0.501904\n"));
  EXPECT_THAT(run.err, HasSubstr("do nothing here"));
}

TEST(Sim, FlagsOverrideAScenarioFile) {
  const test::ScratchFolder folder;
  const fs::path file = folder.write("mine.toml", "version = 1\nn = 500\nduration = 20\n");
  const auto json =
      nlohmann::json::parse(rotor({"sim", "--scenario", file, "--n", "37", "--kernel", "serial", "--json"}).out);
  EXPECT_EQ(json["iterations"], 226);
  EXPECT_NEAR(json["max"].get<double>(), 0.98290337457886212, 1e-10);
  EXPECT_NEAR(json["l2norm"].get<double>(), 0.53395439621155494, 1e-10);
  EXPECT_EQ(json["kernel"], "serial");
  EXPECT_EQ(json["precision"], "f64");
  EXPECT_EQ(json["tips"], 0);
  EXPECT_NEAR(json["cells_per_second"].get<double>() * json["seconds"].get<double>(), 226 * 37 * 37, 1);
}

TEST(Sim, PlotsToANewFolderEachTime) {
  const test::ScratchFolder folder;
  const fs::path before = fs::current_path();
  fs::current_path(folder.path());
  for (int run = 0; run < 2; ++run) rotor({"sim", "-n", "40", "-t", "3", "-p", "1", "--png", "end.png"});
  fs::current_path(before);
  EXPECT_EQ(read_file(folder.path() / "rotor-plots-2/00003.png", 100'000),
            read_file(folder.path() / "end.png", 100'000));
  const render::Image first = test::read_png(folder.path() / "rotor-plots/00001.png");
  EXPECT_EQ(first.width, 40);
  EXPECT_EQ(first.at(2, 2), render::colour_maps().front().at(0));
  EXPECT_GT(first.at(38, 2)[0], 240);
}

TEST(Bench, TimesEachCombinationOnce) {
  const std::vector<std::string> asked{"bench", "--kernel", "serial,cpu",       "-n",   "20,33",
                                       "-o",    "1,2",      "--sample-seconds", "0.001"};
  const auto with = [&](const char* flag) {
    std::vector<std::string> arguments = asked;
    arguments.emplace_back(flag);
    return rotor(arguments).out;
  };
  const auto results = nlohmann::json::parse(with("--json"))["results"];
  ASSERT_EQ(results.size(), 6);
  EXPECT_EQ(results[5]["threads"], 2);
  EXPECT_NEAR(results[5]["cells_per_second"].get<double>() * results[5]["seconds_per_step"].get<double>(), 33 * 33,
              1e-6);
  EXPECT_EQ(std::ranges::count(with("--csv"), '\n'), 7);
  EXPECT_THAT(with("--scars"), HasSubstr("spread"));
}

TEST(Bench, MeasuresRounding) {
  EXPECT_THAT(rotor({"bench", "rounding", "-n", "37", "-t", "20"}).out,
              testing::ContainsRegex("37 +8.88e-02 +[1-9].[0-9]e-0[5-7] "));
}

TEST(CommandLine, BadInputGetsOneLineAndStatus2) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"sim", "-n", "0"}, "grid size"},
      {{"sim", "-n", "-5"}, "grid size"},
      {{"sim", "-n", "nan"}, "--n"},
      {{"sim", "-n", "99999999999"}, "grid size"},
      {{"sim", "-n", "900000"}, "memory"},
      {{"sim", "-t", "0"}, "time"},
      {{"sim", "-t", "nan"}, "time"},
      {{"sim", "-t", "1e30"}, "time"},
      {{"sim", "-p", "-1"}, "-p"},
      {{"sim", "-o", "0"}, "-o"},
      {{"sim", "--block", "0x4"}, "block"},
      {{"sim", "--block", "64x64"}, "1024"},
      {{"sim", "--block", "big"}, "WxH"},
      {{"sim", "--kernel", "v6"}, "v6"},
      {{"sim", "--precision", "f16"}, "f32"},
      {{"sim", "--scenario", "nope"}, "breakup"},
      {{"bench", "-n", "2"}, "grid size"},
      {{"bench", "--sample-seconds", "nan"}, "seconds"},
      {{"simm"}, "neither a command nor a file"},
      {{"--kernel", "cpu", "sim"}, "after the command"},
      {{"--frames", "0"}, "--frames"},
      {{"--panel", "lungs"}, "heart"},
  };
  for (const auto& [arguments, cause] : cases) {
    const Outcome run = rotor(arguments);
    EXPECT_EQ(run.status, 2) << cause;
    EXPECT_THAT(run.err, HasSubstr(cause));
    EXPECT_EQ(std::ranges::count(run.err, '\n'), 1) << run.err;
    EXPECT_EQ(run.out, "");
  }
}

TEST(CommandLine, WithNoDisplayTheWindowFailsInOneLine) {
  const auto run_without_display = [] {
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    std::_Exit(run_command_line({"--kernel", "serial"}, std::cout, std::cerr));
  };
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(run_without_display(), testing::ExitedWithCode(1),
              "^rotor: cannot open a window: there is no display[^\n]*\n$");
}

TEST(CommandLine, InfoAndScreenshotUseTheDisplay) {
  EXPECT_THAT(rotor({"info"}).out, testing::ContainsRegex("SIMD +[A-Z].*GPU .*Driver .*Interop +(yes|no: )"));
  const test::ScratchFolder folder;
  setenv("XDG_CONFIG_HOME", folder.path().c_str(), 1);
  EXPECT_THAT(rotor({"--size", "800x600", "--frames", "5", "--screenshot", folder.path() / "a.png"}).out,
              HasSubstr("512 × 512 cells in f32"));
  EXPECT_EQ(test::read_png(folder.path() / "a.png").height, 600);
}

}  // namespace
}  // namespace rotor::app
