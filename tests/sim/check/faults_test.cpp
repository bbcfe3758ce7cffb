#include "sim/check/gpu/gpu_timer.hpp"
#include "support/text.hpp"
#include "tests/sim/check/fixtures.hpp"

namespace rotor::check {
namespace {
using testing::HasSubstr;
using Kind = Finding::Kind;

const char* const spelled_out = R"(
__global__ void NAME(PARAMETERS) {
  PLACE;
  if (i > n || j > m) return;
  double e = E_prev[c], r = R[c], old = e;
  e += alpha * (E_prev[c - 1] + E_prev[c + 1] + E_prev[c - w] + E_prev[c + w] - 4 * e);
  e -= dt * (kk * e * (e - a) * (e - 1) + e * r);
  E[c] = e;
  R[c] = r + dt * (epsilon + M1 * r / (e + M2)) * (-r - kk * e * (e - b - 1));
})";

const char* const static_tile = R"(
__global__ void NAME(PARAMETERS) {
  __shared__ double tile[34][34];
  PLACE;
  int x = threadIdx.x + 1, y = threadIdx.y + 1;
  bool inside = i <= n && j <= m;
  if (inside) {
    tile[y][x] = E_prev[c];
    if (x == 1) tile[y][0] = E_prev[c - 1];
    if (y == 1) tile[0][x] = E_prev[c - w];
    if (x == 32 || i == n) tile[y][x + 1] = E_prev[c + 1]; if (y == 32 || j == m) tile[y + 1][x] = E_prev[c + w];
  }
  __syncthreads();
  if (i > n || j > m) return;
  double e = tile[y][x] + alpha * (tile[y][x - 1] + tile[y][x + 1] + tile[y - 1][x] + tile[y + 1][x] - 4 * tile[y][x]);
  REACT
})";

const char* const dynamic_tile = R"(
__global__ void NAME(PARAMETERS) {
  extern __shared__ double tile[];
  PLACE;
  int row = blockDim.x + 2, t = (threadIdx.y + 1) * row + threadIdx.x + 1;
  if (i > n || j > m) return;
  tile[t] = E_prev[c];
  if (threadIdx.x == 0) tile[t - 1] = E_prev[c - 1];
  if (threadIdx.y == 0) tile[t - row] = E_prev[c - w];
  if (threadIdx.x == blockDim.x - 1 || i == n) tile[t + 1] = E_prev[c + 1];
  if (threadIdx.y == blockDim.y - 1 || j == m) tile[t + row] = E_prev[c + w];
  __syncthreads();
  double e = tile[t] + alpha * (tile[t - 1] + tile[t + 1] + tile[t - row] + tile[t + row] - 4 * tile[t]);
  REACT
})";

const char* const own_ghosts = R"(
__global__ void NAME(PARAMETERS) {
  PLACE;
  if (i > n || j > m) return;
  if (i == 1) E_prev[c - 1] = E_prev[c + 1];
  if (i == n) E_prev[c + 1] = E_prev[c - 1];
  if (j == 1) E_prev[c - w] = E_prev[c + w];
  if (j == m) E_prev[c + w] = E_prev[c - w];
  __syncthreads();
  double e = DIFFUSED;
  REACT
})";

const char* const mirrored_indices = R"(
__global__ void NAME(PARAMETERS) {
  PLACE;
  if (i > n || j > m) return;
  int left = i == 1 ? 1 : -1, right = i == n ? -1 : 1, up = j == 1 ? w : -w, down = j == m ? -w : w;
  double e = E_prev[c] + alpha * (E_prev[c + left] + E_prev[c + right] + E_prev[c + up] + E_prev[c + down] - 4 * E_prev[c]);
  REACT
})";

struct PlantedFault {
  const char* name;
  const char* kernel;
  const char *sound, *faulty;
  Verdict verdict;
  Kind kind;
  const char* line;  // a part of the guilty one
  const char* words;
};

std::ostream& operator<<(std::ostream& out, const PlantedFault& fault) { return out << fault.name; }

// The first three are those of the course's public solutions.
const PlantedFault faults[]{
    {"HaloOnlyAtTheTilesEnd", static_tile,
     "if (x == 32 || i == n) tile[y][x + 1] = E_prev[c + 1]; if (y == 32 || j == m)",
     "if (x == 32) tile[y][x + 1] = E_prev[c + 1]; if (y == 32)", Verdict::unsafe, Kind::uninitialised,
     "double e =", "only in partial tiles"},
    {"LoadsPastTheEdge", static_tile, "if (inside) {", "{", Verdict::unsafe, Kind::out_of_bounds,
     "tile[y][x] = E_prev[c]", "but its rows are 0 to"},
    {"GhostWrittenByAnotherBlock", own_ghosts, "if (i == n) E_prev[c + 1] = E_prev[c - 1]",
     "if (i == n - 1) E_prev[c + 2] = E_prev[c]", Verdict::unsafe, Kind::race, "DIFFUSED;",
     "does not hold between them"},
    {"NoBarrier", static_tile, "__syncthreads();", "", Verdict::unsafe, Kind::race,
     "double e =", "No __syncthreads() lies between"},
    {"WarpBarrierForABlock", dynamic_tile, "__syncthreads();", "__syncwarp();", Verdict::unsafe, Kind::race,
     "double e =", "of tile"},
    {"NoBoundsCheck", spelled_out, "if (i > n || j > m) return;", "", Verdict::unsafe, Kind::out_of_bounds, "E[c] = e",
     "writes E["},
    {"LastRowLeftOut", spelled_out, "j > m", "j >= m", Verdict::wrong, Kind::mismatch, "faulty",
     "only at the bottom edge"},
    {"AForB", spelled_out, "e - b - 1", "e - a - 1", Verdict::wrong, Kind::mismatch, "R[c] = r", "right when a = b"},
    {"ROfTheOldE", spelled_out, "(e + M2)", "(old + M2)", Verdict::wrong, Kind::mismatch, "R[c] = r", "only in R"},
    {"RNeverStored", spelled_out, "R[c] = r +", "old = r +", Verdict::wrong, Kind::mismatch, "faulty",
     "is never written"},
    {"EastTwice", spelled_out, "E_prev[c - 1]", "E_prev[c + 1]", Verdict::wrong, Kind::mismatch, "E[c] = e",
     "all over the grid"},
    {"ConstantOfSinglePrecision", spelled_out, "(e - 1) +", "(e - 1) * (0.1f * 10.0) +", Verdict::wrong, Kind::mismatch,
     "E[c] = e", "0.1f"},
    {"UpdateInPlace", spelled_out, "E[c] = e;", "E[c] = E_prev[c] = e;", Verdict::unsafe, Kind::race, "e += alpha",
     "E_prev["},
    {"GhostsCopyTheEdge", own_ghosts, "E_prev[c - w] = E_prev[c + w]", "E_prev[c - w] = E_prev[c]", Verdict::wrong,
     Kind::mismatch, "REACT", "only at the top edge"},
    {"OneSideNotMirrored", mirrored_indices, "i == n ? -1 : 1", "1", Verdict::wrong, Kind::mismatch, "REACT",
     "only at the right edge"},
    {"TileRowsOfTheWrongSide", dynamic_tile, "row = blockDim.x + 2", "row = blockDim.y + 2", Verdict::unsafe,
     Kind::race, "tile[t] = E_prev[c]", "not square"},
    {"StoreBeyondTheTile", dynamic_tile, "tile[t] = E_prev[c];", "tile[t] = tile[row * (blockDim.y + 2)] = E_prev[c];",
     Verdict::unsafe, Kind::out_of_bounds, "tile[t] =", "of tile, which has"},
    {"HaloFromInsideTheTile", dynamic_tile, "tile[t - 1] = E_prev[c - 1]", "tile[t - 1] = E_prev[i == 1 ? c - 1 : c]",
     Verdict::wrong, Kind::mismatch, "REACT", "borders of tiles"},
    {"NullPointer", spelled_out, "E[c] = e;", "E[c] = e; if (c == w + 1) ((double*)(size_t)(n - m))[c] = e;",
     Verdict::unsafe, Kind::out_of_bounds, "E[c] = e", "no array"},
    {"EndlessLoop", spelled_out, "E[c] = e;", "E[c] = e; while (i == n && ((volatile double*)R)[c] >= 0) {}",
     Verdict::timed_out, Kind::timeout, "while", "still in this loop"},
};

class Fault : public testing::TestWithParam<PlantedFault> {
 protected:
  static std::string source() {
    const PlantedFault& fault = GetParam();
    return replaced(fault.kernel, "NAME", "mended") +
           replaced(replaced(fault.kernel, fault.sound, fault.faulty), "NAME", "faulty");
  }
};

TEST_P(Fault, IsFoundAtItsLineWhileItsTwinPasses) {
  SKIP_WITHOUT_NVCC();
  const FileResults file = checked(source());
  ASSERT_EQ(file.results.size(), 2);
  const Result &mended = file.results[0], &faulty = file.results[1];
  EXPECT_EQ(mended.verdict(), Verdict::right) << messages_of(mended);
  EXPECT_EQ(faulty.verdict(), GetParam().verdict) << messages_of(faulty);
  EXPECT_THAT(messages_of(faulty), HasSubstr(GetParam().words));

  const std::vector<std::string_view> lines = lines_of(faulty.version.value().program->source.text);
  EXPECT_TRUE(std::ranges::any_of(faulty.findings, [&](const Finding& finding) {
    return finding.kind == GetParam().kind && finding.witness && finding.line >= faulty.version->main_kernel().line &&
           lines.at(finding.line - 1).find(GetParam().line) != std::string_view::npos;
  })) << messages_of(faulty);
}

TEST_P(Fault, KeepsItsVerdictOnTheGpuWhereOnlyItsTwinRuns) {
  SKIP_WITHOUT_GPU();
  SKIP_WITHOUT_NVCC();
  test::use_rotor_as_worker();
  static GpuTimer timer;
  FileResults file = checked(source());
  timer.time(file, 201);
  EXPECT_EQ(file.results.at(0).verdict(), Verdict::right);
  EXPECT_GT(file.results[0].cells_per_second, 0) << messages_of(file.results[0]);
  EXPECT_EQ(file.results.at(1).verdict(), GetParam().verdict);
  EXPECT_FALSE(file.results[1].cells_per_second);
}

INSTANTIATE_TEST_SUITE_P(, Fault, testing::ValuesIn(faults),
                         [](const auto& each) { return std::string(each.param.name); });

TEST(Mismatch, PointsToAFaultyKernelForTheGhostCells) {
  SKIP_WITHOUT_NVCC();
  const std::string three_sides = R"(
__global__ void mirror(double* E_prev, int n) {
  int k = threadIdx.x + 1, w = n + 2;
  E_prev[k] = E_prev[2 * w + k], E_prev[k * w] = E_prev[k * w + 2], E_prev[k * w + n + 1] = E_prev[k * w + n - 1];
})";
  EXPECT_THAT(messages_of(checked(three_sides + plain_kernel).results.at(0)),
              testing::AllOf(HasSubstr("only at the bottom edge"), HasSubstr("look at mirror")));
}

TEST(Race, NamesTheThreadAndTheCellAtTheOneSizeThatHasIt) {
  SKIP_WITHOUT_NVCC();
  const std::string source = replaced(own_ghosts, faults[2].sound, faults[2].faulty);
  EXPECT_EQ(checked(source, {.block = {{32, 32}}, .sizes = {37, 64, 200}}).results.at(0).verdict(), Verdict::right);
  const Witness witness =
      checked(source, {.block = {{32, 32}}, .sizes = {33}}).results.at(0).findings.at(0).witness.value();
  EXPECT_EQ(witness.site.block, (emulator::Index3{1, 0}));
  EXPECT_EQ(witness.site.thread, (emulator::Index3{0, 0}));
  EXPECT_EQ(witness.cell, (Cell{1, 34}));
  EXPECT_EQ(witness.spoiled.size(), 33);
}

}  // namespace
}  // namespace rotor::check
