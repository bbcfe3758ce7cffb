#include "sim/cardiac/measure/bench_file.hpp"

#include "tests/sim/cardiac/fixtures.hpp"

namespace rotor::cardiac {
namespace {
using testing::FieldsAre;
using testing::HasSubstr;

constexpr const char* header = "kernel,precision,n,block,scars,spread,cells_per_second,hardware\r\n";

TEST(BenchFile, OfVersion1OpensAsJsonAndAsCsv) {
  for (const char* file : {"tests/data/cardiac/version-1-bench.json", "tests/data/cardiac/version-1-bench.csv"}) {
    const std::vector<BenchRow> rows = read_benchmarks(file);
    ASSERT_EQ(rows.size(), 2);
    EXPECT_THAT(rows[0],
                FieldsAre("serial", Precision::f32, 200, "", false, testing::Gt(1e7), testing::Gt(0), "AMD EPYC"));
    EXPECT_EQ(rows[1].variant, "5120Bx12");
  }
}

TEST(BenchFile, ReadsWhatIsWrittenToday) {
  const BenchResult result = run_benchmark({{"cpu", Precision::f64}, 33, true}, {1, 1e-3});
  const BenchRow row = parse_benchmarks(benchmark_csv({&result, 1}), "mine").at(0);
  EXPECT_THAT(row,
              FieldsAre("cpu", Precision::f64, 33, result.shape(), true, testing::_, 0, host_backend().hardware()));
  EXPECT_NEAR(row.cells_per_second / result.cells_per_second(), 1, 1e-5);
}

TEST(BenchFile, ReadsAsASpreadsheetSavesIt) {
  EXPECT_THAT(
      parse_benchmarks("\xEF\xBB\xBF\r\n" + std::string(header) +
                           "\r\n,,\r\n v3, f32 ,512,32x4,FALSE,0.01,1.5E+11,\"A \"\"big\"\", card\"\r\n",
                       "x"),
      testing::ElementsAre(FieldsAre("v3", Precision::f32, 512, "32x4", false, 1.5e11, 0.01, "A \"big\", card")));
}

TEST(BenchFile, NamesWhatIsWrongAndWhere) {
  const auto refusal_of = [](const std::string& text) {
    return test::refusal([&] { parse_benchmarks(text, "mine"); });
  };
  EXPECT_THAT(refusal_of("time,ecg\n1,2"), HasSubstr("mine: this is not a Rotor benchmark"));
  EXPECT_THAT(refusal_of(R"({"version": 2})"), HasSubstr("newer Rotor"));
  EXPECT_THAT(refusal_of(R"({"version": 1, "results": [{"family": "active"}]})"), HasSubstr("results[0] has no"));
  EXPECT_THAT(refusal_of(header + std::string("v3,f32,512,,false,0,fast,card")),
              HasSubstr("line 2.cells_per_second must be a number"));
  EXPECT_THAT(refusal_of(header + std::string("v3,f32,512,,false,0,01,1e9,card")), HasSubstr("line 2 has 9 fields"));
}

TEST(BenchFile, ThatIsBuiltInHasEveryGpuVersion) {
  const std::vector<BenchRow> rows = recorded_benchmarks();
  for (const KernelInfo& kernel : built_in_kernels()) {
    if (kernel.backend != &gpu_backend()) continue;
    EXPECT_TRUE(std::ranges::any_of(rows, [&](const BenchRow& row) {
      return row.kernel == kernel.name && row.n == 2048 && row.hardware.find("H100") != std::string::npos;
    })) << kernel.name;
  }
}

}  // namespace
}  // namespace rotor::cardiac
