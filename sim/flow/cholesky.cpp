#include "sim/flow/cholesky.hpp"

#include <cfloat>
#include <cmath>
#include <numeric>

#include "sim/flow/analysis.hpp"
#include "sim/flow/heart/split.hpp"
#include "sim/flow/listing.hpp"
#include "sim/flow/mirrored.hpp"
#include "support/error.hpp"
#include "support/host.hpp"
#include "support/units.hpp"

namespace rotor::flow {
namespace {

// The lower triangle's tiles lie row after row.
int tile_number(int i, int j) { return i * (i + 1) / 2 + j; }

// From -0.5 to 0.5, and the same on every computer.
double noise(std::uint64_t seed) {
  for (const std::uint64_t odd : {0x9e3779b97f4a7c15ULL, 0xd6e8feb86659fd93ULL}) {
    seed = (seed + 1) * odd;
    seed ^= seed >> 32;
  }
  return static_cast<double>(seed >> 11) * 0x1p-53 - 0.5;
}

// The noise has eigenvalues within 0.58 sqrt(n) of zero, so this diagonal makes the matrix positive definite without
// drowning the rest of it.
double entry(int n, int row, int column) {
  return row == column ? 1 + std::sqrt(n) : noise(static_cast<std::uint64_t>(row) * n + column);
}

class Tiles {
 public:
  Tiles(Runtime& runtime, Algebra& algebra, const CholeskySettings& settings)
      : runtime_(runtime),
        algebra_(algebra),
        tiles_(settings.tiles),
        size_(settings.size),
        area_(static_cast<std::size_t>(size_) * size_),
        buffers_(runtime, area_ * tile_number(tiles_, 0)) {}

  int n() const { return tiles_ * size_; }

  void fill_and_share() {
    for_each_entry([&](int row, int column, double& value) { value = entry(n(), row, column); });
    data_.clear();
    for (int i = 0; i < tiles_; ++i) {
      for (int j = 0; j <= i; ++j)
        data_.push_back(buffers_.share(runtime_, fmt::format("A({},{})", i, j), area_ * tile_number(i, j), area_));
    }
  }

  Data operator()(int i, int j) const { return data_[tile_number(i, j)]; }
  // A column's tiles are dealt to the places in turn, and a task runs where the tile that it writes belongs.
  int owner(int i, int j) const {
    const Machine& machine = runtime_.machine();
    return machine.has_gpu() ? host_place + 1 + (i + j) % machine.gpu_places() : host_place;
  }

  Work potrf(int k) {
    return [=, this](const TaskContext& w) { algebra_.potrf(w, size_, tile(w.memory, k, k)); };
  }
  Work trsm(int i, int k) {
    return [=, this](const TaskContext& w) { algebra_.trsm(w, size_, tile(w.memory, k, k), tile(w.memory, i, k)); };
  }
  Work syrk(int i, int k) {
    return [=, this](const TaskContext& w) { algebra_.syrk(w, size_, tile(w.memory, i, k), tile(w.memory, i, i)); };
  }
  Work gemm(int i, int j, int k) {
    return [=, this](const TaskContext& w) {
      algebra_.gemm(w, size_, tile(w.memory, i, k), tile(w.memory, j, k), tile(w.memory, i, j));
    };
  }

  // |A x - L L' x| / |A x| for a random x. It takes n² operations, so the host can do it, and no library is trusted.
  double residual() const {
    std::vector<double> x(n()), ax(n()), ltx(n()), lltx(n());
    for (int i = 0; i < n(); ++i) x[i] = noise(~static_cast<std::uint64_t>(i));
    for_each_entry([&](int row, int column, double l) {
      const double a = entry(n(), row, column);
      ax[row] += a * x[column];
      if (row != column) ax[column] += a * x[row];
      ltx[column] += l * x[row];
    });
    for_each_entry([&](int row, int column, double l) { lltx[row] += l * ltx[column]; });
    const auto squared_gap = [](double a, double b) { return (a - b) * (a - b); };
    return std::sqrt(std::inner_product(ax.begin(), ax.end(), lltx.begin(), 0.0, std::plus(), squared_gap) /
                     std::inner_product(ax.begin(), ax.end(), ax.begin(), 0.0));
  }

 private:
  double* tile(int memory, int i, int j) const { return buffers_.in(memory) + area_ * tile_number(i, j); }

  // Of the lower triangle, on the host.
  template <class Visit>
  void for_each_entry(Visit visit) const {
    for (int i = 0; i < tiles_; ++i) {
      for (int j = 0; j <= i; ++j) {
        double* column = tile(host_memory, i, j);
        for (int x = 0; x < size_; ++x, column += size_) {
          for (int y = i == j ? x : 0; y < size_; ++y) visit(i * size_ + y, j * size_ + x, column[y]);
        }
      }
    }
  }

  Runtime& runtime_;
  Algebra& algebra_;
  int tiles_;
  int size_;
  std::size_t area_;
  Mirrored<double> buffers_;
  std::vector<Data> data_;
};

std::string name(const char* kernel, int i, int j) { return fmt::format("{} {},{}", kernel, i, j); }

#include "sim/flow/programs/cholesky.inl"
#include "sim/flow/programs/cholesky_barriers.inl"

}  // namespace

bool is_rounding(double residual, double n) { return residual <= 16 * n * DBL_EPSILON; }

void check(const CholeskySettings& settings) {
  if (settings.tiles < 1 || settings.tiles > CholeskySettings::max_tiles) {
    refuse("the matrix must be from 1 to {} tiles a side, not {}", CholeskySettings::max_tiles, settings.tiles);
  }
  if (settings.size < 1 || settings.size > CholeskySettings::max_size) {
    refuse("a tile must be from 1 to {} a side, not {}", CholeskySettings::max_size, settings.size);
  }
  Split{.places = settings.places}.applied_to({});
  check(settings.threads, CholeskySettings::clauses);
  const bool on_gpu = settings.threads.count == 0;
  const std::size_t needed = sizeof(double) * settings.size * settings.size * tile_number(settings.tiles, 0);
  // Pinned memory cannot be swapped out, so half is left to the rest of the computer.
  std::size_t room = available_host_memory() / 2;
  if (on_gpu && gpu::device().available()) room = std::min(room, gpu::free_memory());
  if (needed > room) {
    const auto [wanted, available] = format_bytes_apart(needed, room);
    refuse("this matrix needs {} on the host{}, but there is room for {}", wanted, on_gpu ? " and on the GPU" : "",
           available);
  }
}

Trace run_cholesky(Runtime& runtime, Algebra& algebra, const CholeskySettings& settings) {
  Tiles matrix(runtime, algebra, settings);
  const ScopedTasks shared(runtime);
  const auto run_once = [&](bool barriers) {
    runtime.forget();
    runtime.start_recording();
    matrix.fill_and_share();
    (barriers ? fork_join : cholesky)(runtime, matrix, settings.tiles);
    return runtime.stop_recording();
  };
  const Threads& threads = settings.threads;
  if (threads.count == 0) {
    // The libraries load their kernels in the first run.
    matrix.fill_and_share();
    cholesky(runtime, matrix, settings.tiles);
  }
  Trace trace = threads.count == 0 ? run_once(false) : time_both_forms(threads, run_once);

  const double n = matrix.n(), residual = matrix.residual();
  if (!is_rounding(residual, n) && threads.without.empty())
    throw std::runtime_error(fmt::format("the Cholesky factor is wrong: its residual is {:.1e}", residual));
  label(trace, "cholesky", fmt::format("Cholesky, {0} x {0} tiles of {1}", settings.tiles, settings.size), threads);
  trace.figures.insert({{"n", n},
                        {"tiles", settings.tiles},
                        {"tile_size", settings.size},
                        {"residual", std::isfinite(residual) ? residual : DBL_MAX},
                        {"flops_per_second", n * n * n / 3 / duration_of(trace)}});
  return trace;
}

}  // namespace rotor::flow
