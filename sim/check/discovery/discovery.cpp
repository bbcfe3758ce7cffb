#include "sim/check/discovery/discovery.hpp"

#include <algorithm>
#include <set>

#include "sim/check/discovery/blocks.hpp"
#include "sim/check/discovery/ghosts.hpp"

namespace rotor::check {
namespace {

using Stages = std::vector<const Role*>;

bool takes_the_model(const UserKernel& kernel) {
  return std::ranges::any_of(
      kernel.inputs, [](const Input& input) { return input.meaning && is_of_the_model(input.meaning->quantity); });
}

bool looks_like_a_step(const UserKernel& kernel) {
  return takes_the_model(kernel) || (kernel.takes(Quantity::e) && kernel.takes(Quantity::e_prev)) ||
         std::ranges::count(kernel.inputs, true, &Input::is_pointer) >= 3;
}

// How far one kernel comes after another: in the host code if that launches both, and otherwise in the source.
int distance(const UserKernel& earlier, const UserKernel& later) {
  constexpr int backwards = 1000, unlaunched = 10'000;
  const auto apart = [](int from, int to) { return to > from ? to - from : backwards + from - to; };
  int least = unlaunched + apart(earlier.order, later.order);
  for (const int from : earlier.launch_numbers) {
    for (const int to : later.launch_numbers) least = std::min(least, apart(from, to));
  }
  return least;
}

std::string describe(Ghosts ghosts) {
  return std::array{"", "The ghost cells are its own job.",
                    "It fills the ghost cells of E for the next step, so Rotor fills only the first step's.",
                    "It reads ghost cells and no kernel fills them, so Rotor does that in place of the host code."}
      .at(static_cast<int>(ghosts));
}

class Assembler {
 public:
  Assembler(const std::shared_ptr<const Program>& program, const Options& options, const std::stop_token& stop)
      : program_(program), options_(options), stop_(stop) {
    roles_.reserve(program->kernels.size());
  }

  Discovery named_versions() {
    for (const std::vector<std::string>& entry : options_.entries) {
      Stages stages;
      for (const std::string& name : entry) stages.push_back(&role_for(kernel_named(name)));
      const auto unbound = std::ranges::find_if(stages, is_unbound);
      unbound != stages.end() ? found_.unbound.push_back(&(*unbound)->kernel()) : add_version(stages);
    }
    return std::move(found_);
  }

  Discovery all_versions() {
    found_.skipped = program_->unsupported;
    for (const UserKernel& kernel : program_->kernels) role_for(kernel);
    std::vector<Stages> chains = assemble_chains();
    std::ranges::stable_sort(chains, {}, [](const Stages& chain) { return chain[0]->kernel().order; });
    for (const Stages& chain : chains) add_version(chain);
    for (const Role& role : roles_) {
      if (used_.contains(&role)) continue;
      if (is_unbound(&role) && (looks_like_a_step(role.kernel()) || chains.empty())) {
        found_.unbound.push_back(&role.kernel());
      } else {
        found_.skipped.push_back({role.kernel().name, role.fills_ghosts()
                                                          ? "it fills ghost cells, which no version needs of it"
                                                          : "it takes no part in a step"});
      }
    }
    return std::move(found_);
  }

 private:
  static bool is_unbound(const Role* role) { return !role->fills_ghosts() && !role->kernel().unbound().empty(); }

  const UserKernel& kernel_named(const std::string& name) const {
    std::vector<std::string> names;
    for (const UserKernel& kernel : program_->kernels) {
      if (kernel.name == name || kernel.symbol == name || kernel.name.starts_with(name + '<')) return kernel;
      names.push_back(kernel.name);
    }
    const auto unsupported = std::ranges::find(program_->unsupported, name, &SkippedKernel::name);
    if (unsupported != program_->unsupported.end()) refuse("{} cannot be checked: {}", name, unsupported->reason);
    refuse("--entry: there is no kernel called {}; the file has {}", name, names.empty() ? "none" : listed(names));
  }

  const Role& role_for(const UserKernel& kernel) {
    const auto known = std::ranges::find(roles_, &kernel, [](const Role& role) { return role.launch.kernel; });
    return known != roles_.end() ? *known : roles_.emplace_back(role_of(program_, kernel, options_, stop_));
  }

  template <class Test, class Distance>
  const Role* nearest(const Role& to, const Test& test, const Distance& distance_of) const {
    const Role* best = nullptr;
    for (const Role& role : roles_) {
      if (role.kernel().precision != to.kernel().precision || !test(role)) continue;
      if (best == nullptr || distance_of(role) < distance_of(*best)) best = &role;
    }
    return best;
  }

  // A fused kernel that forgets R must not be mended with another version's kernel for R, so only one that does
  // nothing but diffuse may share its partners.
  void complete(Stages& chain) {
    const bool may_share = !chain[0]->updates_e() && !chain[0]->updates_r();
    for (const auto stage : {&Role::updates_e, &Role::updates_r}) {
      if (std::ranges::any_of(chain, stage)) continue;
      const UserKernel& last = chain.back()->kernel();
      const auto fits = [&](const Role& role) {
        const bool repeats = stage == &Role::updates_r && role.updates_e();
        return (role.*stage)() && !role.diffuses() && !repeats &&
               (may_share || !used_.contains(&role) ||
                (!last.launch_numbers.empty() && distance(last, role.kernel()) == 1));
      };
      const auto how_far = [&](const Role& role) { return distance(last, role.kernel()); };
      if (const Role* partner = nearest(*chain[0], fits, how_far)) chain.push_back(partner);
    }
    used_.insert(chain.begin(), chain.end());
  }

  std::vector<Stages> assemble_chains() {
    std::vector<Stages> chains;
    for (const Role& role : roles_) {
      if (role.diffuses()) chains.push_back({&role});
    }
    std::ranges::stable_sort(chains, {}, [](const Stages& chain) { return chain[0]->updates_e(); });
    for (Stages& chain : chains) complete(chain);

    // What is left must not go unchecked: another kernel for the reactions, or one that is empty or endless.
    for (const Role& role : roles_) {
      if (used_.contains(&role) || role.fills_ghosts() || is_unbound(&role)) continue;
      const bool reacts = role.updates_e() || role.updates_r();
      const bool prepares = role.footprint[Quantity::e_prev].cells_written > 0 || role.footprint.only_copies;
      if (!reacts && (prepares || !(looks_like_a_step(role.kernel()) || role.footprint.hangs))) continue;
      const Role* const head = nearest(
          role,
          [&](const Role& other) {
            return other.diffuses() && !other.updates_r() && !(other.updates_e() && role.updates_e());
          },
          [&](const Role& other) { return distance(other.kernel(), role.kernel()); });
      Stages chain{&role};
      if (reacts && head != nullptr) {
        chain = {head};
        if (!role.updates_e()) complete(chain), std::erase_if(chain, std::mem_fn(&Role::updates_r));
        chain.push_back(&role);
        complete(chain);
      }
      used_.insert(&role);
      chains.push_back(chain);
    }
    return chains;
  }

  Stages ghost_kernels_for(const Role& head, Sides wanted) const {
    Stages chosen;
    for (Sides left = wanted; left.any(); left &= ~chosen.back()->footprint[Quantity::e_prev].ghost_sides) {
      const auto helps = [&](const Role& role) {
        const Sides sides = role.footprint[Quantity::e_prev].ghost_sides;
        return role.fills_ghosts() && sides.any() && (sides & ~left).none();
      };
      const Role* const next =
          nearest(head, helps, [&](const Role& role) { return distance(role.kernel(), head.kernel()); });
      if (next == nullptr) break;
      chosen.push_back(next);
    }
    std::ranges::sort(chosen, {}, [](const Role* role) { return role->kernel().order; });
    return chosen;
  }

  Version version_of(const Stages& stages) const {
    Version version{program_};
    for (const Role* stage : stages) {
      if (stage->kernel().precision != stages[0]->kernel().precision)
        refuse("{} and {} differ in precision", stages[0]->kernel().name, stage->kernel().name);
      version.launches.push_back(stage->launch);
    }
    return version;
  }

  void add_version(Stages stages) {
    const auto has_ghost_kernel = [&] { return std::ranges::any_of(stages, &Role::fills_ghosts); };
    GhostNeeds needs{Ghosts::launch, Sides().set()};
    if (!has_ghost_kernel() && !options_.ghosts) needs = ghost_needs(version_of(stages), stages, stop_);
    const bool seeks_kernel =
        options_.ghosts.value_or(Ghosts::launch) == Ghosts::launch && needs.ghosts != Ghosts::ahead;
    if (!has_ghost_kernel() && seeks_kernel && options_.entries.empty()) {
      const Stages ghost_kernels = ghost_kernels_for(*stages[0], needs.sides);
      stages.insert(stages.begin(), ghost_kernels.begin(), ghost_kernels.end());
    }
    used_.insert(stages.begin(), stages.end());

    Version version = version_of(stages);
    version.ghosts = options_.ghosts.value_or(has_ghost_kernel() ? Ghosts::launch : needs.ghosts);
    if (!options_.ghosts && version.ghosts != Ghosts::launch) version.assumptions.push_back(describe(version.ghosts));
    for (const Launch& launch : version.launches) add_assumptions(version, launch);
    add_built_in_constants(version);
    choose_blocks(version, options_, stop_);
    if (version.main_kernel().is_empty()) version.assumptions.clear();
    found_.versions.push_back(std::move(version));
  }

  static void add_assumptions(Version& version, const Launch& launch) {
    const std::string& name = launch.kernel->name;
    if (launch.fills_ghosts) {
      const bool limited = launch.coverage >= Coverage::one_row;
      version.assumptions.push_back(
          fmt::format("{} fills ghost cells, with {}.{}", name, check::describe(launch.coverage),
                      limited ? " Past 1024 threads no card takes that, and Rotor fills them." : ""));
    } else if (launch.coverage != Coverage::cells) {
      version.assumptions.push_back(fmt::format("{} is launched with {}.", name, check::describe(launch.coverage)));
    }
    if (launch.kernel->has_dynamic_tile() && !launch.shared_bytes) {
      version.assumptions.push_back(fmt::format("{} gets {}(bx + 2)(by + 2) values of shared memory.", name,
                                                launch.tiles > 1 ? std::to_string(launch.tiles) : ""));
    }
  }

  static void add_built_in_constants(Version& version) {
    std::vector<std::string> names;
    for (const Quantity each :
         {Quantity::kk, Quantity::a, Quantity::b, Quantity::epsilon, Quantity::m1, Quantity::m2}) {
      if (!version.uses(each)) names.emplace_back(name_of(each));
    }
    if (!names.empty() && version.uses(Quantity::e))
      version.assumptions.push_back(
          fmt::format("It reads no {}, so cardiacsim's values are taken to be built in.", listed(names, "or")));
  }

  std::shared_ptr<const Program> program_;
  const Options& options_;
  std::stop_token stop_;
  std::vector<Role> roles_;
  std::set<const Role*> used_;
  Discovery found_;
};

}  // namespace

Discovery discover(const std::shared_ptr<const Program>& program, const Options& options, const std::stop_token& stop) {
  Assembler assembler(program, options, stop);
  return options.entries.empty() ? assembler.all_versions() : assembler.named_versions();
}

}  // namespace rotor::check
