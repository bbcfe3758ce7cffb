#include <nlohmann/json.hpp>

#include "sim/check/source/samples.hpp"
#include "support/csv.hpp"
#include "support/files.hpp"
#include "tests/app/command.hpp"
#include "tests/sim/check/fixtures.hpp"

namespace rotor::app {
namespace {
using check::plain_kernel;
using check::prelude;
using check::replaced;
using nlohmann::json;
using test::rotor;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Check : public testing::Test {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_NVCC();
    test::use_rotor_as_worker();
  }
  std::string write(const std::string& name, std::string_view text) const { return folder.write(name, text); }
  std::string script(const std::string& body) const {
    const std::string path = write("cardiacsim", "#!/bin/sh\n" + body + '\n');
    std::filesystem::permissions(path, std::filesystem::perms::owner_all);
    return path;
  }

  test::ScratchFolder folder;
};

TEST_F(Check, FindsThePlantedBugs) {
  const test::Outcome run = rotor({"check", write("bugs.cu", check::planted_bugs().text), "--json"});
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.err, "");
  const json results = json::parse(run.out)["results"];
  std::vector<std::string> found;
  for (const json& result : results) {
    found.push_back(fmt::format("{} {} {}", result["entry"].back().get<std::string>(),
                                result["verdict"].get<std::string>(),
                                result["findings"].empty() ? "" : result["findings"][0]["kind"].get<std::string>()));
  }
  EXPECT_THAT(found, ElementsAre("fused right ", "factored wrong mismatch", "one_launch unsafe race",
                                 "tiled unsafe uninitialised", "tiled_again unsafe out_of_bounds"));
  EXPECT_EQ(results[0]["cells_per_second"].is_null(), !gpu::device().available());
  EXPECT_TRUE(results[1]["cells_per_second"].is_null());
  // As the file says of itself.
  const json at_64 =
      json::parse(rotor({"check", folder.path(), "-n", "64", "--block", "32x32", "--emulate", "--json"}).out);
  for (const int version : {0, 2, 3, 4}) EXPECT_EQ(at_64["results"][version]["verdict"], "right") << version;
}

TEST_F(Check, HandsOutAStarterWhoseVersionsAreEmptyUntilFilledIn) {
  ASSERT_EQ(rotor({"check", "--examples", folder.path()}).status, 0);
  const std::string starter = read_file(folder.path() / "starter.cu", 1 << 20);
  EXPECT_THAT(rotor({"check", folder.path() / "starter.cu"}).out, HasSubstr("version4 is empty"));
  const std::string body =
      prelude.substr(prelude.find("#define PLACE")) + "PLACE; if (i > n || j > m) return; double e = DIFFUSED; REACT";
  const std::string filled =
      write("filled.cu", replaced(starter, "version2(PARAMETERS) {", "version2(PARAMETERS) {\n" + body));
  EXPECT_THAT(rotor({"check", filled}).out, HasSubstr("right      mirror_ghosts, version2"));
  EXPECT_EQ(rotor({"check", filled, "--entry", "mirror_ghosts,version2", "--emulate"}).status, 0);
}

TEST_F(Check, GradesAFolderWhateverIsInIt) {
  create_directory(folder.path() / "ada");
  write("ada/cardiacsim.cu", prelude + plain_kernel);
  write("=cmd, \"x\".cu", "this is no CUDA");
  write("binary.cu", std::string("\0\1\2", 3));
  write("._hidden.cu", "");
  std::filesystem::create_symlink("gone.cu", folder.path() / "link.cu");
  const std::filesystem::path before = std::filesystem::current_path();
  current_path(folder.path());
  const test::Outcome run = rotor({"check", "=cmd, \"x\".cu", ".", "--csv", "--emulate"});
  current_path(before);
  EXPECT_EQ(run.status, 1);
  std::vector<std::string> rows;
  for (const std::string_view line : lines_of(run.out))
    rows.push_back(csv_fields(line).at(0) + ' ' + csv_fields(line).at(3));
  EXPECT_THAT(rows, ElementsAre("file verdict", "'=cmd, \"x\".cu uncompiled", "./=cmd, \"x\".cu uncompiled",
                                "./ada/cardiacsim.cu right", "./binary.cu uncompiled", "./link.cu uncompiled"));
}

TEST_F(Check, RefusesBadInputByName) {
  const std::string file = write("a.cu", prelude + plain_kernel);
  const std::vector<std::pair<std::vector<std::string>, const char*>> cases{
      {{}, "give a .cu file"},
      {{"none.cu"}, "none.cu"},
      {{"tests/setup"}, "no .cu file in"},
      {{file, "--block", "64x64"}, "1024"},
      {{file, "-n", "33,5000"}, "5000"},
      {{file, "--bind", "x"}, "NAME=VALUE"},
      {{file, "--ghosts", "me"}, "'me'"},
      {{file, file, "--report", folder.path()}, "one file"},
      {{"--program", file}, "not a program"}};
  for (auto [arguments, words] : cases) {
    arguments.insert(arguments.begin(), "check");
    const test::Outcome run = rotor(arguments);
    EXPECT_EQ(run.status, 2) << words;
    EXPECT_THAT(run.err, HasSubstr(words));
  }
}

TEST_F(Check, WritesTheStudyAsAPageAndKeepsAnEarlierOne) {
  const std::string file = write("<b>&.cu", prelude + plain_kernel);
  write("index.html", "mine");
  ASSERT_EQ(rotor({"check", file, "--emulate", "--report", folder.path()}).status, 0);
  EXPECT_EQ(read_file(folder.path() / "index.html", 100), "mine");
  const std::string page = read_file(folder.path() / "index-2.html", 1 << 20);
  EXPECT_THAT(page, testing::AllOf(HasSubstr("&#60;b&#62;&#38;.cu"), HasSubstr("Block shapes"), HasSubstr("<svg"),
                                   Not(HasSubstr("Roofline"))));
  EXPECT_THAT(page, HasSubstr("<td>step</td>\n<td>64x4</td>\n<td>1</td>\n<td>6.00</td>\n<td>2.00</td>"))
      << "six loads and two stores";
}

TEST_F(Check, JudgesAFinishedProgramByItsReport) {
  const test::Outcome right =
      rotor({"check", "--program", worker_program(), "-n", "37", "--", "sim", "--kernel", "serial"});
  EXPECT_EQ(right.status, 0) << right.out;
  EXPECT_THAT(right.err, HasSubstr("as it is"));
  const auto verdict = [&](const std::string& body) {
    return json::parse(rotor({"check", "--program", script(body), "-n", "37", "--json"}).out)["results"][0]["verdict"];
  };
  EXPECT_EQ(verdict("echo 'Max: 0.982903 L2norm: 0.533954'"), "right");
  EXPECT_EQ(verdict("echo 'Max: 0.982903 L2norm: 0.533854'"), "wrong");
  EXPECT_EQ(verdict("echo 'Max: -nan L2norm: nan'"), "wrong");
  EXPECT_EQ(verdict("echo 'Number of Iterations : 1\nMax: 0.982903 L2norm: 0.533954'"), "wrong");
  EXPECT_EQ(verdict("echo hello"), "wrong");
  EXPECT_EQ(verdict("kill -SEGV $$"), "unsafe");
}

TEST_F(Check, LetsSimRunAUsersFile) {
  const std::string file = write("bugs.cu", check::planted_bugs().text);
  const test::Outcome right = rotor({"sim", "--kernel", file, "--entry", "ghosts,fused", "-n", "37", "-t", "20"});
  EXPECT_THAT(right.out, HasSubstr("Max: 0.982903 L2norm: 0.533954"));
  const test::Outcome faulty = rotor({"sim", "--kernel", file, "--entry", "ghosts,tiled", "-n", "37", "-t", "20"});
  EXPECT_THAT(faulty.err, HasSubstr("unsafe, so it runs in the emulator"));
  EXPECT_THAT(faulty.out, testing::AllOf(HasSubstr("emulated"), Not(HasSubstr("L2norm: 0.533954"))));
  EXPECT_THAT(rotor({"sim", "--kernel", file, "--entry", "ghosts,fused", "--scenario", "anchored"}).err,
              HasSubstr("scars"));
}

TEST_F(Check, LetsImproveEditAUsersFile) {
  std::string idle_barriers;
  for (int i = 0; i < 20; ++i) idle_barriers += "__syncthreads();\n  ";
  const std::string file = write("slow.cu", prelude + replaced(plain_kernel, "double e", idle_barriers + "double e"));
  const test::Outcome run = rotor({"improve", file, "--emulate", "--seconds", "0", "--population", "6", "--json"});
  ASSERT_EQ(run.status, 0) << run.err;
  const json result = json::parse(run.out);
  EXPECT_GT(result["winner"]["gain"], 1);
  EXPECT_THAT(result["winner"]["diff"].get<std::string>(), HasSubstr("\n-  __syncthreads();\n"));
  EXPECT_EQ(result["saved_as"], (folder.path() / "slow-improved.cu").string());
  EXPECT_EQ(rotor({"check", result["saved_as"], "--emulate"}).status, 0);
  EXPECT_THAT(rotor({"improve", write("bad.cu", prelude + replaced(plain_kernel, "j > m", "j >= m"))}).err,
              HasSubstr("passes rotor check"));
}

}  // namespace
}  // namespace rotor::app
