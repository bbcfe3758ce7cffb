#include "sim/check/faults/trials.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "sim/check/faults/mismatch.hpp"
#include "sim/check/faults/suspects.hpp"

namespace rotor::check {
namespace {

constexpr int assignment_size = 200;
// A fault may lie in what a step leaves for the next, and E and E_prev must each have had both roles.
constexpr int steps_compared = 3;

class TrialRunner {
 public:
  TrialRunner(const Version& version, const std::stop_token& stop)
      : version_(version), stop_(stop), emulation_(version, stop) {}

  // Returns false if there is no sense in going on.
  bool run(Trial trial) try {
    const cardiac::Scheme scheme = random_scheme(version_, trial.n, trial.n);
    const StepPlan plan = plan_step(version_, trial.block, trial.n, scheme);
    const Arrays start = starting_arrays(plan, trial.n);
    Arrays arrays = start.copy(), expected = start.copy();
    Detector detector(emulation_, bytes_of(plan.precision), stop_);
    const bool watched = trial.n < too_large_;
    watched ? step_watched(plan, arrays, detector) : emulation_.step(plan, arrays);
    judge(detector.finish(), plan, start, arrays, trial);
    if (detector.overflowed()) too_large_ = std::min(too_large_, trial.n);
    if (watched && !detector.overflowed()) largest_watched_ = std::max(largest_watched_, trial.n);

    Comparison comparison{trial.block, trial.n};
    for (;; ++comparison.step) {
      expected = serial_steps(expected, scheme, 1);
      comparison.difference = difference_between(arrays, expected, comparison.step * version_.tolerance());
      if (comparison.difference || comparison.step == (watched ? steps_compared : 1)) break;
      emulation_.step(plan, arrays);
    }
    comparisons_.push_back(std::move(comparison));
    return true;
  } catch (const emulator::Fault& fault) {
    // One thread that walks a large grid is slow, but not endless.
    const bool is_slow =
        fault.kind == emulator::Fault::Kind::step_limit && trial.n >= assignment_size && !comparisons_.empty();
    if (!is_slow) add(finding_of(fault, version_, emulation_.launch_number(), trial.block, trial.n), trial);
    return is_slow;
  }

  bool has_fault() const {
    return std::ranges::any_of(found_, [](const Found& each) { return each.finding.is_fault(); }) || has_mismatch();
  }

  std::vector<Finding> findings() const {
    std::vector<Finding> all;
    if (has_mismatch()) all.push_back(explain_mismatch(version_, comparisons_, stop_));
    for (auto [finding, sizes] : found_) {
      const Witness& first = *finding.witness;
      sizes.erase(first.n);
      if (finding.is_fault()) {
        finding.message +=
            fmt::format(" That is at n = {} with blocks of {}{}.", first.n, name_of(first.block),
                        sizes.empty() ? "" : "; it also happens at " + listed(std::vector(sizes.begin(), sizes.end())));
      }
      all.push_back(std::move(finding));
    }
    const UserKernel& main = version_.main_kernel();
    if (too_large_ != INT_MAX) {
      const bool none = largest_watched_ == 0;
      all.push_back({none ? Finding::Kind::timeout : Finding::Kind::note, main.code.file, main.line,
                     fmt::format("From n = {} on, a launch makes too many loads and stores to be searched for races.",
                                 too_large_)});
    }
    if (version_.precision() == cardiac::Precision::f64 && version_.tolerance() > 1e-9) {
      all.push_back(
          {Finding::Kind::note, main.code.file, main.line,
           "Its arrays hold doubles, but some of its values are floats, so it is held to a float's precision."});
    }
    // A cause before its effect.
    std::ranges::stable_sort(all, {}, [](const Finding& finding) {
      return std::pair(!finding.is_fault(), finding.kind == Finding::Kind::mismatch);
    });
    return all;
  }

 private:
  struct Found {
    Finding finding;
    std::set<int> sizes;  // with the block of its witness
  };

  bool has_mismatch() const {
    return std::ranges::any_of(comparisons_, [](const Comparison& each) { return static_cast<bool>(each.difference); });
  }

  void step_watched(const StepPlan& plan, Arrays& arrays, emulator::Observer& observer) {
    emulation_.step(plan, arrays, [&](const Call&, emulator::LaunchOptions& options) { options.observer = &observer; });
  }

  // The cells that come out otherwise if these accesses give NaN.
  std::vector<Cell> spoiled_by(const AccessSet& accesses, const StepPlan& plan, const Arrays& start,
                               const Arrays& result) {
    Arrays arrays = start.copy();
    Poisoner poisoner(accesses);
    try {
      step_watched(plan, arrays, poisoner);
    } catch (const emulator::Fault&) {
      return {{1, 1}};
    }
    if (!plan.mirrors_once) return difference_between(arrays, result, 0).cells;
    // Its ghost cells are a result too.
    Arrays later = result.copy();
    emulation_.step(plan, arrays);
    emulation_.step(plan, later);
    return difference_between(arrays, later, 0).cells;
  }

  // A racy or unwritten value is often loaded by a thread that then throws it away, which is no fault.
  void judge(const std::vector<Suspect>& suspects, const StepPlan& plan, const Arrays& start, const Arrays& result,
             Trial trial) {
    for (const Suspect& suspect : suspects) {
      // It is one habit, however many lines have it.
      if (suspect.kind == Suspect::Kind::equal_writes && std::exchange(writes_twice_, true)) continue;
      std::vector<Cell> spoiled;
      if (may_be_harmless(suspect)) spoiled = spoiled_by(suspect.accesses, plan, start, result);
      add(finding_of(suspect, version_, trial.block, trial.n, std::move(spoiled)), trial);
    }
  }

  // One finding of a kind for a line, and no note where there is a fault.
  void add(Finding finding, Trial trial) {
    const auto same_line = [&](const Found& each) {
      return each.finding.line == finding.line && each.finding.file == finding.file;
    };
    if (finding.is_fault())
      std::erase_if(found_, [&](const Found& each) { return same_line(each) && !each.finding.is_fault(); });
    auto known = std::ranges::find_if(found_, [&](const Found& each) {
      return same_line(each) && (each.finding.kind == finding.kind || !finding.is_fault());
    });
    if (known == found_.end()) known = found_.insert(known, {std::move(finding)});
    if (known->finding.witness->block == trial.block) known->sizes.insert(trial.n);
  }

  const Version& version_;
  std::stop_token stop_;
  Emulation emulation_;
  std::vector<Found> found_;
  std::vector<Comparison> comparisons_;
  int too_large_ = INT_MAX;  // for the search for races
  int largest_watched_ = 0;
  bool writes_twice_ = false;
};

int whole_tiles(BlockShape block) {
  constexpr int smallest = 8, largest = 128;
  const int side = std::max(block.width, block.height), common = std::lcm(block.width, block.height);
  return cardiac::round_up(smallest, common <= largest ? common : side);
}

}  // namespace

std::vector<Trial> quick_trials(BlockShape block) {
  const int whole = whole_tiles(block);
  return {{block, whole + 1}, {block, whole + 5}, {block, whole <= 32 ? 2 * whole : whole}};
}

std::vector<Trial> trials_for(const Version& version, const std::vector<int>& sizes) {
  std::vector<Trial> trials;
  for (const BlockShape block : version.blocks) {
    const int whole = whole_tiles(block);
    std::set<int> chosen{whole - 1, whole, whole + 1, whole + 2, whole + 5};
    if (whole < assignment_size) chosen.insert(2 * whole);
    if (block == version.block()) chosen.insert({whole <= 64 ? 3 * whole + 1 : whole + 1, assignment_size});
    if (!sizes.empty()) chosen = {sizes.begin(), sizes.end()};
    // The first that shows a fault is its witness, and a picture of whole and partial tiles together tells most.
    if (chosen.erase(whole + 5) != 0) trials.push_back({block, whole + 5});
    for (const int n : chosen) trials.push_back({block, n});
  }
  return trials;
}

std::vector<Finding> run_trials(const Version& version, const std::vector<Trial>& trials, Until until,
                                const std::stop_token& stop) {
  TrialRunner runner(version, stop);
  for (const Trial trial : trials) {
    if (!runner.run(trial) || (until == Until::first_fault && runner.has_fault())) break;
  }
  return runner.findings();
}

bool allows(const Version& version, BlockShape block, const std::stop_token& stop) try {
  return verdict_of(run_trials(version, quick_trials(block), Until::first_fault, stop)) == Verdict::right;
} catch (const InputError&) {
  return false;
}

}  // namespace rotor::check
