#include "tests/app/command.hpp"

#include <nlohmann/json.hpp>

#include "sim/improve/record_file.hpp"
#include "sim/improve/search.hpp"
#include "tests/helpers/workers.hpp"

namespace rotor::app {
namespace {
using test::rotor;
using testing::HasSubstr;

TEST(Improve, ReportsARecordedSearchWithoutAGpu) {
  EXPECT_THAT(rotor({"improve", "--replay"}).out,
              testing::AllOf(HasSubstr("Recorded: genetic search"), HasSubstr("times v4")));
  const char* const file = "tests/data/improve/version-1.evolution";
  const auto json = nlohmann::json::parse(rotor({"improve", "--replay", file, "--json"}).out);
  const improve::Record record = improve::read_record(file);
  EXPECT_EQ(json["winner"]["rate"], record.winner->variant.rate);
  EXPECT_EQ(json["mutants"]["wrong"], record.generations.back().tally.wrong);
}

TEST(Improve, RefusesBadFlagsByName) {
  const std::vector<std::array<const char*, 3>> cases{{"-n", "5", "from 64 to 8192"},
                                                      {"--seconds", "nan", "seconds"},
                                                      {"--method", "luck", "'luck'"},
                                                      {"--population", "1", "population"},
                                                      {"--compilers", "0", "compilers"},
                                                      {"--seed", "-1", "--seed"},
                                                      {"--replay", "none.evolution", "none.evolution"},
                                                      {"--record", "/no/such/a.evolution", "/no/such"}};
  for (const auto& [flag, value, words] : cases) {
    const test::Outcome run = rotor({"improve", flag, value});
    EXPECT_EQ(run.status, flag == std::string("--record") ? 1 : 2) << flag;
    EXPECT_THAT(run.err, HasSubstr(words));
  }
}

TEST(Improve, SaysWhyItCannotSearch) {
  if (improve::search_unavailable_reason().empty()) GTEST_SKIP() << "this computer can search";
  EXPECT_THAT(rotor({"improve"}).err, HasSubstr(improve::search_unavailable_reason()));
}

TEST(Improve, SavesAWinnerThatSimCanUse) {
  SKIP_WITHOUT_GPU();
  SKIP_WITHOUT_NVRTC();
  test::use_rotor_as_worker();
  const test::ScratchFolder home;
  setenv("XDG_DATA_HOME", home.path().c_str(), 1);
  const std::string file = home.path() / "a.evolution";
  const test::Outcome run =
      rotor({"improve", "-n", "256", "--precision", "f64", "--seconds", "0", "--record", file, "--json"});
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_TRUE(std::filesystem::exists(nlohmann::json::parse(run.out)["saved_as"]));
  EXPECT_EQ(improve::read_record(file).generations.size(), 2);
  EXPECT_THAT(rotor({"sim", "-n", "200", "-t", "100", "--kernel", "evolved"}).out,
              HasSubstr("Max: 0.979788 L2norm: 0.501904"));
}

}  // namespace
}  // namespace rotor::app
