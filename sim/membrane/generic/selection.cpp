#include "sim/membrane/generic/step.hpp"

#include <map>
#include <numeric>

#include "sim/membrane/limits.hpp"
#include "sim/membrane/random.hpp"

namespace rotor::membrane {
namespace {

class Selector {
 public:
  Selector(const Model& model, const RuleIndex& index, const Configuration& now, std::optional<RandomChoice> random,
           std::size_t memory, Selection& selection)
      : model_(model), index_(index), now_(now), memory_(memory), selection_(selection) {
    if (random) random_.emplace(random->seed, random->step);
  }

  void select(ThreadTeam* team) {
    const std::size_t entries = now_.counts.size();
    fixed_bytes_ = entries * (sizeof(Count) + sizeof(RuleId)) + now_.regions.size() * sizeof(std::uint32_t);
    require_memory(fixed_bytes_, memory_);
    selection_.applications.clear();
    selection_.partners.clear();
    selection_.entries_left = entries;
    selection_.any_evolution = selection_.competed = false;
    states_.assign(now_.regions.size(), State::Idle);

    team != nullptr ? gather_candidates(*team) : gather_candidates();
    for (std::uint32_t region = 1; region < now_.regions.size(); ++region) join_siblings(region);
    for (auto& [key, group] : sibling_groups_) gather_candidates(group);
    std::ranges::sort(candidates_);
    candidates_.erase(std::unique(candidates_.begin(), candidates_.end()), candidates_.end());
    if (random_) return choose_at_random();
    for (const Candidate candidate : candidates_) apply(candidate, false);
  }

 private:
  // A rule's rank above a region's number, so that sorting puts them in the order of choice.
  using Candidate = std::uint64_t;
  enum class State : std::uint8_t { Idle, Communicating, Committed };

  // Siblings of one kind, and the rules that their parent's objects could feed.
  struct SiblingGroup {
    std::vector<RuleId> rules;
    std::vector<std::uint32_t> members;
    std::size_t next = 0;  // the members before it can take no more
    bool pooled = false;   // one candidate for each rule stands for all the members
  };

  // Up to these sizes a rule and a region are listed without a look at what feeds them, which fixes a seed's choices.
  static constexpr std::size_t max_unindexed_rules = 64, max_unpooled_candidates = 1 << 16;

  // The regions that can stand for one partner of a rule. Those before `next` have nothing more to give it.
  struct Pool {
    std::size_t next = 0;
    std::size_t end = 0;
  };

  // What one thread has found. Each has cache lines of its own.
  struct alignas(64) Findings {
    std::vector<Candidate> candidates;
    std::size_t more_entries = 0;
    bool any_evolution = false;
  };

  void gather_candidates() {
    selection_.remaining = now_.counts;
    selection_.evolution.assign(now_.counts.size(), none);
    Findings found;
    for (std::uint32_t region = 1; region < now_.regions.size(); ++region) gather_candidates(region, found);
    add(found);
  }

  void gather_candidates(ThreadTeam& team) {
    const std::size_t entries = now_.counts.size(), regions = now_.regions.size();
    resize_exactly(selection_.remaining, entries);
    resize_exactly(selection_.evolution, entries);
    team.for_each(team.size(), [&](int part, int /*member*/) {
      const std::size_t first = entries * part / team.size(), count = entries * (part + 1) / team.size() - first;
      std::copy_n(now_.counts.data() + first, count, selection_.remaining.data() + first);
      std::fill_n(selection_.evolution.data() + first, count, none);
    });
    std::vector<Findings> found(gathering_threads_ = team.size());
    team.for_each(tasks_for(regions), [&](int task, int member) {
      const std::size_t first = std::size_t{regions_per_task} * task, end = std::min(first + regions_per_task, regions);
      for (std::size_t region = std::max<std::size_t>(first, 1); region < end; ++region)
        gather_candidates(region, found[member]);
    });
    gathering_threads_ = 1;
    for (Findings& part : found) add(part);
  }

  template <class T>
  static void resize_exactly(std::vector<T>& list, std::size_t size) {
    if (size > list.capacity()) list = std::vector<T>();
    list.resize(size);
  }

  void add(Findings& found) {
    selection_.entries_left += found.more_entries;
    selection_.any_evolution |= found.any_evolution;
    if (candidates_.empty()) candidates_.swap(found.candidates);
    candidates_.insert(candidates_.end(), found.candidates.begin(), found.candidates.end());
    found = {};
  }

  void gather_candidates(std::uint32_t region, Findings& found) {
    const Region& place = now_.regions[region];
    const std::uint32_t kind = kind_of(place.label, place.charge);
    for (std::size_t entry = place.begin; entry < place.end; ++entry) {
      for (const RuleIndex::Trigger& trigger : index_.triggered_by(now_.symbols[entry], kind)) {
        if (!trigger.uncontested) {
          consider(trigger.rule, region, found.candidates);
          continue;
        }
        selection_.evolution[entry] = trigger.rule;
        found.more_entries += std::size_t{trigger.products} - 1;
        found.any_evolution = true;
      }
    }
    if (const auto own = index_.fed_by_child(kind); own.size() <= max_unindexed_rules) {
      for (const RuleIndex::Listing& listing : own) consider(listing.rule, region, found.candidates);
    }
    if (place.parent == 0) return;
    const Region& parent = now_.regions[place.parent];
    if (const auto fed = index_.fed_by_child(kind_of(parent.label, parent.charge)); fed.size() > max_unindexed_rules) {
      for_each_present(fed, region, [&](RuleId rule) { consider(rule, place.parent, found.candidates); });
    }
  }

  // Visits the rules listed under objects that the region holds, going through the shorter of the two lists.
  template <class Visit>
  void for_each_present(std::span<const RuleIndex::Listing> listings, std::uint32_t region, const Visit& visit) const {
    const Region& place = now_.regions[region];
    if (listings.size() <= place.end - place.begin) {
      for (const auto& [symbol, rule] : listings) {
        if (now_.find(region, symbol) != Configuration::absent) visit(rule);
      }
      return;
    }
    for (std::size_t entry = place.begin; entry < place.end; ++entry) {
      for (const auto& listing :
           std::ranges::equal_range(listings, now_.symbols[entry], {}, &RuleIndex::Listing::symbol))
        visit(listing.rule);
    }
  }

  void join_siblings(std::uint32_t region) {
    const Region& place = now_.regions[region];
    const std::uint32_t kind = kind_of(place.label, place.charge), parent = place.parent;
    if (index_.fed_by_parent(kind).empty()) return;
    const auto [entry, added] = sibling_groups_.try_emplace({kind, parent});
    SiblingGroup& group = entry->second;
    if (added) {
      for_each_present(index_.fed_by_parent(kind), parent, [&](RuleId rule) {
        if (supply(parent, model_.rules[rule].outside.takes) > 0) group.rules.push_back(rule);
      });
    }
    if (!group.rules.empty()) append(group.members, region);
  }

  void gather_candidates(SiblingGroup& group) {
    group.pooled = !random_ || group.rules.size() * group.members.size() > max_unpooled_candidates;
    if (group.pooled && random_) random_->shuffle(std::span(group.members));
    for (const RuleId rule : group.rules) {
      const std::size_t count = group.pooled && model_.rules[rule].partners.empty() ? 1 : group.members.size();
      for (const std::uint32_t member : std::span(group.members).first(count)) consider(rule, member, candidates_);
    }
  }

  void consider(RuleId id, std::uint32_t region, std::vector<Candidate>& candidates) {
    const Rule& rule = model_.rules[id];
    if (!may_be_subject(model_, rule, now_.regions[region]) || supply(region, rule.inside.takes) == 0) return;
    append(candidates, Candidate{index_.rank_of(id)} << 32 | region);
  }

  template <class T>
  void append(std::vector<T>& list, const T& value) {
    if (list.size() == list.capacity()) {
      const std::size_t lists = bytes_of(candidates_, selection_.applications, selection_.partners);
      require_memory(fixed_bytes_ + lists + 3 * gathering_threads_ * bytes_of(list), memory_);
    }
    list.push_back(value);
  }

  // How many times over a region still holds these objects.
  Count supply(std::uint32_t region, const Multiset& wanted) const {
    return supply(region, wanted, selection_.remaining);
  }

  Count supply(std::uint32_t region, const Multiset& wanted, const std::vector<Count>& counts) const {
    Count times = limits::count;
    for (const Item& item : wanted) {
      if (region == 0 && index_.is_unbounded(item.symbol)) continue;
      const std::size_t entry = now_.find(region, item.symbol);
      if (entry == Configuration::absent) return 0;
      const Count held = counts[entry];
      times = std::min(times, item.count == 1 ? held : held / item.count);
    }
    return times;
  }

  void take(std::uint32_t region, const Multiset& wanted, Count times) {
    for (const Item& item : wanted) {
      if (region == 0 && index_.is_unbounded(item.symbol)) continue;
      selection_.remaining[now_.find(region, item.symbol)] -= item.count * times;
    }
  }

  // A tissue cell either divides or communicates. An active membrane may evolve whatever else it does.
  bool is_free_for(std::uint32_t region, bool exclusive) const {
    return exclusive ? states_[region] == State::Idle : !model_.is_tissue() || states_[region] != State::Committed;
  }

  void engage(std::uint32_t region, bool exclusive) {
    if (exclusive || model_.is_tissue()) states_[region] = exclusive ? State::Committed : State::Communicating;
  }

  Pool& pool_for(RuleId rule, Label label, std::uint32_t parent) {
    const auto parent_and_label = [&](std::uint32_t region) {
      return std::pair(now_.regions[region].parent, now_.regions[region].label);
    };
    if (by_parent_and_label_.empty()) {
      by_parent_and_label_.resize(now_.regions.size() - 1);
      std::iota(by_parent_and_label_.begin(), by_parent_and_label_.end(), 1);
      std::vector<std::uint32_t> turns = by_parent_and_label_;
      if (random_) random_->shuffle(std::span(turns));
      std::ranges::sort(by_parent_and_label_, {},
                        [&](std::uint32_t region) { return std::pair(parent_and_label(region), turns[region - 1]); });
    }
    const auto [entry, added] = pools_.try_emplace({rule, label, parent});
    if (added) {
      const auto members =
          std::ranges::equal_range(by_parent_and_label_, std::pair(parent, label), {}, parent_and_label);
      entry->second.next = members.begin() - by_parent_and_label_.begin();
      entry->second.end = members.end() - by_parent_and_label_.begin();
    }
    return entry->second;
  }

  // Fills chosen_ with a region for each partner, and returns how many applications they can serve.
  Count choose_partners(RuleId id, std::uint32_t region, bool any_member) {
    chosen_.clear();
    Count times = limits::count;
    for (const Partner& partner : model_.rules[id].partners) {
      Pool& pool = pool_for(id, partner.label, model_.is_tissue() ? 0 : region);
      const auto available = [&](std::size_t member) {
        return is_free_for(by_parent_and_label_[member], false)
                   ? supply(by_parent_and_label_[member], partner.exchange.takes)
                   : 0;
      };
      while (pool.next < pool.end && available(pool.next) == 0) ++pool.next;
      if (pool.next == pool.end) return 0;
      const std::size_t member = pool.next + (any_member ? random_->below(pool.end - pool.next) : 0);
      chosen_.push_back(by_parent_and_label_[member]);
      times = std::min(times, available(member));
    }
    return times;
  }

  void apply(Candidate candidate, bool share) {
    const RuleId id = index_.rule_at(candidate >> 32);
    const auto region = static_cast<std::uint32_t>(candidate);
    const Rule& rule = model_.rules[id];
    const std::uint32_t parent = now_.regions[region].parent;
    const bool only_parent_feeds = rule.inside.takes.empty() && rule.partners.empty();
    SiblingGroup* group = only_parent_feeds ? &sibling_groups_.at({kind_of(rule.label, rule.charge), parent}) : nullptr;
    if (selection_.track_competition && !selection_.competed) selection_.competed = has_lost(id, region);
    if (group == nullptr || !group->pooled) return apply(id, region, share);
    if (share) return apply(id, group->members[random_->below(group->members.size())], true);
    while (group->next < group->members.size() && supply(parent, rule.outside.takes) > 0) {
      const std::uint32_t member = group->members[group->next];
      is_free_for(member, rule.exclusive) ? apply(id, member, false) : void(++group->next);
    }
  }

  // Whether the applications so far, the last of them of this rule's priority, have left it less than it had.
  bool has_lost(RuleId id, std::uint32_t region) {
    const Rule& rule = model_.rules[id];
    if (selection_.applications.empty() || model_.rules[selection_.applications.back().rule].priority != rule.priority)
      return false;
    const auto possible = [&](const std::vector<Count>& counts) {
      Count times = std::min(supply(region, rule.inside.takes, counts),
                             supply(now_.regions[region].parent, rule.outside.takes, counts));
      for (const Partner& partner : rule.partners) {
        // The first region that could still be the partner stands for them all.
        const Pool& pool = pool_for(id, partner.label, model_.is_tissue() ? 0 : region);
        times = std::min(
            times, pool.next == pool.end ? 0 : supply(by_parent_and_label_[pool.next], partner.exchange.takes, counts));
      }
      return rule.exclusive ? std::min<Count>(times, 1) : times;
    };
    return (is_free_for(region, rule.exclusive) ? possible(selection_.remaining) : 0) < possible(now_.counts);
  }

  // As often as it can be, or a random share of that.
  void apply(RuleId id, std::uint32_t region, bool share) {
    const Rule& rule = model_.rules[id];
    const std::uint32_t parent = now_.regions[region].parent;
    while (is_free_for(region, rule.exclusive)) {
      Count times = supply(region, rule.inside.takes);
      if (times > 0) times = std::min(times, supply(parent, rule.outside.takes));
      if (times > 0) times = std::min(times, choose_partners(id, region, share));
      if (rule.exclusive) times = std::min<Count>(times, 1);
      if (share) times = random_->below(times + 1);
      if (times == 0) return;

      append(selection_.applications, {region, id, times, selection_.partners.size()});
      take(region, rule.inside.takes, times);
      take(parent, rule.outside.takes, times);
      engage(region, rule.exclusive);
      for (std::size_t i = 0; i < chosen_.size(); ++i) {
        append(selection_.partners, chosen_[i]);
        take(chosen_[i], rule.partners[i].exchange.takes, times);
        engage(chosen_[i], false);
      }
      if (share || rule.partners.empty()) return;
    }
  }

  void choose_at_random() {
    const auto priority = [&](Candidate candidate) { return model_.rules[index_.rule_at(candidate >> 32)].priority; };
    for (auto first = candidates_.begin(); first != candidates_.end();) {
      const auto last =
          std::find_if(first, candidates_.end(), [&](Candidate c) { return priority(c) != priority(*first); });
      const std::span equals(first, last);
      random_->shuffle(equals);
      for (const Candidate candidate : equals) apply(candidate, true);
      for (const Candidate candidate : equals) apply(candidate, false);
      first = last;
    }
  }

  const Model& model_;
  const RuleIndex& index_;
  const Configuration& now_;
  std::size_t memory_;
  std::size_t fixed_bytes_ = 0;
  std::size_t gathering_threads_ = 1;  // each with a list that grows
  Selection& selection_;
  std::optional<Random> random_;
  std::vector<Candidate> candidates_;
  std::vector<State> states_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, SiblingGroup> sibling_groups_;  // by kind and parent
  std::vector<std::uint32_t> by_parent_and_label_;                                  // all regions
  std::map<std::tuple<RuleId, Label, std::uint32_t>, Pool> pools_;
  std::vector<std::uint32_t> chosen_;
};

}  // namespace

void select(const Model& model, const RuleIndex& index, const Configuration& now, std::optional<RandomChoice> random,
            std::size_t memory, Selection& selection, ThreadTeam* team) {
  Selector(model, index, now, random, memory, selection).select(team);
}

}  // namespace rotor::membrane
