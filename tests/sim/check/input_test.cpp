#include <random>

#include "sim/check/limits.hpp"
#include "sim/check/run/emulation.hpp"
#include "tests/sim/check/fixtures.hpp"

namespace rotor::check {
namespace {
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Names, AreKnownInTheirUsualSpellings) {
  for (const char* name : {"E_prev", "Eprev", "d_E_prev", "dEprev", "E_prev_d", "dev_E_old", "prevE", "d_E_prev_1D"})
    EXPECT_EQ(quantity_named(name, true), Quantity::e_prev) << name;
  EXPECT_EQ(quantity_named("dR", true), Quantity::r);
  EXPECT_EQ(quantity_named("d_E", true), Quantity::e);
  EXPECT_EQ(quantity_named("dt", false), Quantity::dt);
  EXPECT_EQ(quantity_named("d_dt", false), Quantity::dt);
  EXPECT_EQ(quantity_named("M", false), Quantity::n);
  for (const char* name : {"db", "dn", "gain", "E", ""}) EXPECT_EQ(quantity_named(name, false), std::nullopt) << name;
}

TEST(Binding, NamesWhatItCannotBindAndTakesTheUsersWord) {
  SKIP_WITHOUT_NVCC();
  const std::string source =
      replaced(replaced(plain_kernel, "(PARAMETERS)", "(PARAMETERS, double gain)"), "= DIFFUSED", "= gain * DIFFUSED");
  const Result unbound = checked(source).results.at(0);
  EXPECT_EQ(unbound.verdict(), Verdict::uncompiled);
  EXPECT_THAT(messages_of(unbound), HasSubstr("--bind gain="));
  EXPECT_EQ(checked(source, {.bindings = {{"gain", "1"}}}).results.at(0).verdict(), Verdict::right);
  EXPECT_EQ(checked(source, {.bindings = {{"gain", "alpha"}}}).results.at(0).verdict(), Verdict::wrong);
}

TEST(Flags, OverrideTheGuesses) {
  SKIP_WITHOUT_NVCC();
  EXPECT_EQ(checked(plain_kernel).results.at(0).version->ghosts, Ghosts::host);
  EXPECT_THAT(messages_of(checked(plain_kernel, {.ghosts = Ghosts::inside}).results.at(0)),
              HasSubstr("only at the edges"));
  EXPECT_EQ(checked(plain_kernel, {.coverages = {{"step", Coverage::one_row}}}).results.at(0).verdict(),
            Verdict::wrong);
  const std::string two = plain_kernel + replaced(replaced(plain_kernel, "step", "other"), "j > m", "j > LAST");
  const FileResults named = checked(two, {.entries = {{"other"}}, .block = {{5, 3}}, .definitions = {"LAST=m"}});
  ASSERT_EQ(named.results.size(), 1);
  EXPECT_EQ(named.results[0].verdict(), Verdict::right);
  EXPECT_THAT(named.results[0].version->blocks, ElementsAre(BlockShape{5, 3}));
  EXPECT_THAT(messages_of(checked(plain_kernel, {.entries = {{"stop"}}}).results.at(0)),
              HasSubstr("no kernel called stop; the file has step"));
}

TEST(CompilerErrors, KeepTheirFileAndLine) {
  SKIP_WITHOUT_NVCC();
  const test::ScratchFolder folder;
  const auto first_error = [&](const std::string& text) {
    const Result result = check_source(read_source(folder.write("my $(touch x) `file`.cu", text)), {}).results.at(0);
    EXPECT_EQ(result.verdict(), Verdict::uncompiled);
    return fmt::format("{}:{}: {}", result.findings.at(0).file, result.findings[0].line, result.findings[0].message);
  };
  folder.write("own.h", "\n\nint x = y;\n");
  EXPECT_EQ(first_error("\nint error = z;\n"), "my $(touch x) `file`.cu:2: identifier \"z\" is undefined");
  EXPECT_EQ(first_error("#include \"own.h\"\n"), "own.h:3: identifier \"y\" is undefined");
  EXPECT_THAT(first_error("\n#include \"absent.h\"\n"), HasSubstr(".cu:2: absent.h: No such file"));
  EXPECT_THAT(first_error("int main() {}\n"), HasSubstr("no __global__ function"));
  EXPECT_EQ(folder.count_entries(), 2);
}

TEST(Limits, RefuseAFileBeforeItIsCompiled) {
  const test::ScratchFolder folder;
  EXPECT_THAT(test::refusal([&] { read_source(folder.write("big.cu", std::string(max_source_bytes + 1, ' '))); }),
              HasSubstr("big.cu"));
  EXPECT_THAT(test::refusal([&] { read_source(folder.write("wide.cu", std::string("\xFF\xFEi\0n\0t\0", 8))); }),
              HasSubstr("UTF-8"));
  EXPECT_THAT(test::refusal([] { Options{.sizes = {2}}.validate(); }), HasSubstr("from 3 to 2048"));
  EXPECT_THAT(test::refusal([] { Options{.bindings = {{"x", "y"}}}.validate(); }), HasSubstr("--bind x=y"));
}

TEST(Safety, IsCheckedAtTheVerySizeThatTheGpuIsToRun) {
  SKIP_WITHOUT_NVCC();
  const Result result = checked(replaced(plain_kernel, "REACT", "REACT if (n > 900) E[c + 3 * w] = e;")).results.at(0);
  ASSERT_EQ(result.verdict(), Verdict::right);
  EXPECT_NO_THROW(require_safe(*result.version, {32, 8}, 900));
  EXPECT_THAT(test::refusal([&] { require_safe(*result.version, {32, 8}, 1000); }), HasSubstr("not safe at n = 1000"));
}

TEST(Outline, SurvivesAnyOrderOfWords) {
  const std::array words{
      "__attribute__", "((global))", "(", ")", "{", "}", "<<<", ">>>", ",",  ";",  "dim3", "const", "=", "k", "16", "+",
      "template",      "<",          ">", "*", "[", "]", ".",   "\"",  "/*", "//", "#",    "\n",    "\\"};
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    std::string text;
    for (int count = static_cast<int>(random() % 40); count > 0; --count)
      text += std::string(words.at(random() % words.size())) + ' ';
    const std::vector<Token> tokens = tokenize(text);
    for (const HostLaunch& launch : outline_of(tokens).launches)
      EXPECT_TRUE(!launch.block || launch.block->width > 0) << text;
  }
}

}  // namespace
}  // namespace rotor::check
