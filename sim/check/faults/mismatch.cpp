#include "sim/check/faults/mismatch.hpp"

#include <algorithm>
#include <set>

namespace rotor::check {
namespace {

// Finds the last store to one cell.
class LastStore final : public emulator::Observer {
 public:
  LastStore(Emulation& emulation, Quantity array, std::size_t offset)
      : emulation_(emulation), array_(array), offset_(offset) {}

  std::optional<Site> site;

  void begin_launch(const emulator::Kernel& /*kernel*/, const emulator::LaunchShape& shape) override {
    threads_ = shape.block;
  }
  void begin_block(emulator::Index3 block) override { block_ = block; }
  void instruction(const emulator::WarpEvent& event) override {
    const emulator::Access* const access = event.access;
    if (access == nullptr || access->space != emulator::Space::global || access->kind == emulator::Access::Kind::load)
      return;
    emulator::for_each_lane(access->lanes, [&](int lane) {
      const emulator::Buffer* const buffer = emulation_.memory().buffer_near(access->addresses[lane]);
      if (array_of(emulation_.memory(), buffer) == array_ &&
          buffer->start + offset_ - access->addresses[lane] < static_cast<std::size_t>(access->bytes))
        site = {emulation_.launch_number(), event.line, block_,
                threads_.index_of(event.warp * emulator::warp_size + lane)};
    });
  }

 private:
  Emulation& emulation_;
  Quantity array_;
  std::size_t offset_;
  emulator::Dim3 threads_;
  emulator::Index3 block_;
};

Sides edges_of(Cell cell, int n) {
  return Sides().set(0, cell.column == 1).set(1, cell.column == n).set(2, cell.row == 1).set(3, cell.row == n);
}

bool is_in_partial_tile(Cell cell, const Comparison& run) {
  return cell.column > run.n / run.block.width * run.block.width ||
         cell.row > run.n / run.block.height * run.block.height;
}

bool is_on_rim(Cell cell, const Comparison& run) {
  return cell.column % run.block.width <= 1 || cell.row % run.block.height <= 1 || edges_of(cell, run.n).any();
}

class Explainer {
 public:
  Explainer(const Version& version, const std::vector<Comparison>& comparisons, const std::stop_token& stop)
      : version_(version), emulation_(version, stop) {
    for (const Comparison& run : comparisons) (run.difference ? wrong_ : right_).push_back(&run);
  }

  Finding explain() {
    const Comparison& first = *wrong_.front();
    const Quantity array = first.difference.in_e ? Quantity::e : Quantity::r;
    const Cell cell = first.difference.cells.front();
    const std::optional<Site> store = last_store(first, array, cell);
    const double largest =
        std::ranges::max(wrong_, {}, [](const Comparison* run) { return run->difference.largest; })->difference.largest;
    const std::string message = fmt::format(
        "It differs from serial {}{}{}, {}. At n = {}, {} of {} cells {} wrong{}; {} {}.{}", where(), which_field(),
        which_blocks(), std::isinf(largest) ? "with NaN" : fmt::format("by up to {:.2g}", largest), first.n,
        first.difference.cells.size(), first.n * first.n, first.difference.cells.size() == 1 ? "is" : "are",
        first.step > 1 ? fmt::format(" from step {} on", first.step) : "", describe(name_of(array), cell),
        store ? "is written by " + describe(*store) : "is never written", hint(first, largest));
    const UserKernel& kernel = store ? *version_.launches[store->launch].kernel : version_.main_kernel();
    const Site owner{
        static_cast<int>(std::ranges::find(version_.launches, &kernel, &Launch::kernel) - version_.launches.begin()),
        kernel.line,
        {(cell.column - 1) / first.block.width, (cell.row - 1) / first.block.height},
        {(cell.column - 1) % first.block.width, (cell.row - 1) % first.block.height}};
    return {Finding::Kind::mismatch, kernel.code.file, store.value_or(owner).line, message + sizes(),
            Witness{first.n, first.block, store.value_or(owner), name_of(array), cell, {}, first.difference.cells}};
  }

 private:
  template <class Test>
  bool all_wrong_cells(const Test& test) const {
    return std::ranges::all_of(wrong_, [&](const Comparison* run) {
      return std::ranges::all_of(run->difference.cells, [&](Cell cell) { return test(cell, *run); });
    });
  }

  // The fewest edges that hold all the wrong cells, or none.
  Sides guilty_edges() const {
    Sides fewest;
    for (unsigned bits = 15; bits > 0; --bits) {
      const Sides sides(bits);
      if (fewest.any() && sides.count() > fewest.count()) continue;
      if (all_wrong_cells([&](Cell cell, const Comparison& run) { return (edges_of(cell, run.n) & sides).any(); }))
        fewest = sides;
    }
    return fewest;
  }

  std::string where() const {
    const Sides edges = guilty_edges();
    std::vector<std::string> names;
    for (std::size_t side = 0; side < edges.size(); ++side) {
      if (edges[side]) names.emplace_back(side_names.at(side));
    }
    const std::string at_edges =
        edges.all() ? "at the edges" : fmt::format("at the {} edge{}", listed(names), names.size() > 1 ? "s" : "");
    const bool whole_tiles_tried = std::ranges::any_of(right_, [](const Comparison* run) {
      return run->n % run->block.width == 0 && run->n % run->block.height == 0;
    });
    if (whole_tiles_tried && all_wrong_cells(is_in_partial_tile))
      return "only in partial tiles" + (edges.any() ? ", " + at_edges : "");
    if (edges.any()) return "only " + at_edges;
    if (all_wrong_cells(is_on_rim)) return "only along the borders of tiles";
    const bool most = 10 * std::ssize(wrong_[0]->difference.cells) > 9L * wrong_[0]->n * wrong_[0]->n;
    return most ? "all over the grid" : "in a part of the grid";
  }

  std::string which_field() const {
    const auto any = [&](bool Difference::* field) {
      return std::ranges::any_of(wrong_, [&](const Comparison* run) { return run->difference.*field; });
    };
    return !any(&Difference::in_e) ? ", only in R" : !any(&Difference::in_r) ? ", only in E" : "";
  }

  std::string which_blocks() const {
    const auto square = [](const Comparison* run) { return run->block.width == run->block.height; };
    return std::ranges::none_of(wrong_, square) && std::ranges::any_of(right_, square)
               ? ", only with blocks that are not square"
               : "";
  }

  std::string sizes() const {
    const BlockShape block = wrong_[0]->block;
    const auto with_block = [&](const std::vector<const Comparison*>& runs) {
      std::vector<int> found;
      for (const Comparison* run : runs) {
        if (run->block == block) found.push_back(run->n);
      }
      std::ranges::sort(found);
      return found;
    };
    if (with_block(right_).empty()) return "";
    return fmt::format(" With blocks of {} it is wrong at n = {}, and exact at {}.", name_of(block),
                       listed(with_block(wrong_)), listed(with_block(right_)));
  }

  std::optional<Site> last_store(const Comparison& run, Quantity array, Cell cell) {
    const StepPlan plan = plan_step(version_, run.block, run.n, random_scheme(version_, run.n, run.n));
    Arrays arrays = starting_arrays(plan, run.n);
    LastStore observer(emulation_, array,
                       (static_cast<std::size_t>(cell.row) * (run.n + 2) + cell.column) * bytes_of(plan.precision));
    emulation_.step(plan, arrays, [&](const Call&, emulator::LaunchOptions& options) { options.observer = &observer; });
    return observer.site;
  }

  bool agrees(const StepPlan& plan, const cardiac::Scheme& scheme, int steps) {
    Arrays arrays = starting_arrays(plan, plan.n);
    const Arrays expected = serial_steps(arrays, scheme, steps);
    for (int step = 0; step < steps; ++step) emulation_.step(plan, arrays);
    return !difference_between(arrays, expected, steps * version_.tolerance());
  }

  // Tries the mistakes that the line of the last store does not point to.
  std::string hint(const Comparison& run, double largest) {
    cardiac::Scheme scheme = random_scheme(version_, run.n, run.n);
    StepPlan mirrored = plan_step(version_, run.block, run.n, scheme);
    mirrored.mirrors_always = true;
    const auto fills_ghosts = [&](const Call& call) { return version_.launches[call.launch].fills_ghosts; };
    if (std::erase_if(mirrored.calls, fills_ghosts) > 0 && agrees(mirrored, scheme, run.step))
      return fmt::format(" It is right when Rotor fills the ghost cells, so look at {}.",
                         version_.launches[0].kernel->name);
    scheme.parameters.a = scheme.parameters.b = cardiac::Parameters{}.a;
    if (agrees(plan_step(version_, run.block, run.n, scheme), scheme, run.step))
      return " It is right when a = b, as they are in cardiacsim, so one stands where the other should.";
    return largest < 1e-6 ? " That is about a float's rounding: look for a constant such as 0.1f." : "";
  }

  const Version& version_;
  Emulation emulation_;
  std::vector<const Comparison*> wrong_, right_;
};

}  // namespace

Difference difference_between(const Arrays& one, const Arrays& other, double tolerance) {
  Difference difference;
  for_each_tissue_cell(one.n(), [&](Cell cell) {
    const auto differs = [&](Quantity array) {
      const double a = one.at(array, cell), b = other.at(array, cell);
      const double distance = std::isnan(a) != std::isnan(b) ? HUGE_VAL : std::abs(a - b);
      difference.largest = std::fmax(difference.largest, distance);
      return distance > tolerance;
    };
    const bool in_e = differs(Quantity::e_prev), in_r = differs(Quantity::r);
    difference.in_e |= in_e;
    difference.in_r |= in_r;
    if (in_e || in_r) difference.cells.push_back(cell);
  });
  return difference;
}

Finding explain_mismatch(const Version& version, const std::vector<Comparison>& comparisons,
                         const std::stop_token& stop) {
  return Explainer(version, comparisons, stop).explain();
}

}  // namespace rotor::check
