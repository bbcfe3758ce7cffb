#include "sim/flow/ranks/split_simulation.hpp"

#include "rotor_build.hpp"

namespace rotor::flow {
namespace {

std::unique_ptr<cardiac::BandKernel> band_kernel(const cardiac::Setup& setup, const cardiac::Backend& backend) {
  if constexpr (ROTOR_HAS_CUDA) {
    if (!backend.traits.shares_host_memory) return cardiac::make_v5_bands(gpu::device());
  }
  return cardiac::make_cpu_bands(setup);
}

}  // namespace

SplitSimulation::SplitSimulation(Communicator& job, const Geometry& geometry, Block block, cardiac::RunState run_state,
                                 const cardiac::Setup& setup, bool communicates)
    : job_(job),
      geometry_(geometry),
      block_(std::move(block)),
      run_state_(std::move(run_state)),
      precision_(setup.precision),
      communicates_(communicates),
      rank_(job, geometry, block_, band_kernel(setup, block_.backend()), communicates) {}

long long SplitSimulation::advance(long long max_steps, double until) {
  const long long taken = run_state_.advance(
      max_steps, until, [&](const cardiac::Shape& shape) { block_.paint(shape, cardiac::Paint::set_e, 1); },
      [&](int steps, bool /*last*/) { rank_.advance(run_state_.scheme(), steps); });
  job_.wait_for_sends();
  return taken;
}

cardiac::Reduction SplitSimulation::add_squares(cardiac::Reduction total, Area area) {
  block_.with_fields([&]<class Real>(const cardiac::Fields<Real>& fields) {
    const cardiac::NormJob<Real> job{fields};
    if (!block_.backend().traits.shares_host_memory) return total.add(block_.backend().reduce(job, area, scratch_));
    for_each_cell(area, [&](int x, int y) { total.add(job(x, y)); });
  });
  return total;
}

// The sum goes from rank to rank in the order of the cells, so that it rounds as in one process.
cardiac::Norms SplitSimulation::norms() {
  const int me = job_.world().rank, px = geometry_.px, last = geometry_.ranks() - 1;
  const Area own = block_.own();
  const int rows = px == 1 ? own.bottom - own.top : 1;
  const bool starts_rows = own.left == 0, ends_rows = own.right == geometry_.n;
  cardiac::Reduction total;
  const std::span bytes = std::as_writable_bytes(std::span(&total, 1));
  for (int y = own.top; y < own.bottom; y += rows) {
    const int before = starts_rows && y > own.top ? me + px - 1 : me - 1;
    const int after = ends_rows && y + rows < own.bottom ? me - px + 1 : me + 1;
    if (before >= 0) job_.receive(before, bytes);
    total = add_squares(total, {own.left, y, own.right, y + rows});
    if (after <= last) job_.send(after, bytes);
  }
  total = job_.all_gather(total).back();
  return {total.max, std::sqrt(total.sum / (static_cast<double>(geometry_.n) * geometry_.n))};
}

cardiac::TipScan SplitSimulation::tip_scan() {
  rank_.refresh_halo();
  const cardiac::TipScan own = block_.with_fields([&]<class Real>(const cardiac::Fields<Real>& fields) {
    return cardiac::Diagnostics().tip_scan<Real>(block_.backend(), fields, {}, block_.own());
  });
  cardiac::TipScan all;
  for (const auto [tips, non_finite] : job_.all_gather(cardiac::TipCounts{own.tip_count, own.finite ? 0 : 1})) {
    all.tip_count += tips;
    all.finite = all.finite && non_finite == 0;
  }
  return all;
}

std::optional<cardiac::Checkpoint> SplitSimulation::gather() {
  const int arrays = block_.has_scar() ? 3 : 2;
  if (job_.world().rank != 0) {
    for (int array = 0; array < arrays; ++array) {
      for (int y = block_.own().top; y < block_.own().bottom; ++y) job_.send(0, block_.own_row(array, y));
    }
    return std::nullopt;
  }
  const long long n = geometry_.n;
  std::string packed(cardiac::Tissue::packed_size(n * n, precision_, block_.has_scar()), '\0');
  for (int rank = 0; rank < geometry_.ranks(); ++rank) {
    const Area block = geometry_.block_of(rank);
    for (int array = 0; array < arrays; ++array) {
      const std::size_t value = array == 2 ? 1 : bytes_of(precision_), array_at = array * n * n * bytes_of(precision_);
      for (int y = block.top; y < block.bottom; ++y) {
        const std::span row = std::as_writable_bytes(std::span(packed))
                                  .subspan(array_at + (y * n + block.left) * value, (block.right - block.left) * value);
        rank == 0 ? void(std::ranges::copy(block_.own_row(array, y), row.begin())) : job_.receive(rank, row);
      }
    }
  }
  cardiac::Tissue tissue(geometry_.n, precision_, cardiac::host_backend());
  tissue.unpack(packed, block_.has_scar());
  return cardiac::Checkpoint{run_state_, std::move(tissue)};
}

Trace SplitSimulation::timeline() {
  Trace trace =
      timeline_of(job_.all_gather(rank_.times()), {geometry_, communicates_ ? rank_.depth() : 0, bytes_of(precision_)});
  trace.card = block_.backend().hardware();
  trace.runtime = job_.world().library;
  trace.figures = {{"n", geometry_.n}, {"px", geometry_.px}, {"py", geometry_.py}, {"steps_per_pass", rank_.depth()}};
  return trace;
}

}  // namespace rotor::flow
