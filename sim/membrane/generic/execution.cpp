#include "sim/membrane/generic/step.hpp"

#include <utility>

#include "sim/membrane/limits.hpp"

namespace rotor::membrane {
namespace {

// Sums objects that arrive in any order.
class Accumulator {
 public:
  void add(Symbol symbol, Count count) {
    if (count > 0) items_.emplace_back() = {symbol, count};
  }
  void add(Item item, Count times) { add(item.symbol, item.count == 1 ? times : add_product(0, item.count, times)); }
  void add(const Multiset& objects, Count times) {
    for (const Item& item : objects) add(item, times);
  }

  // Keeps the accumulator short while a membrane receives from thousands of others.
  void compact() {
    if (items_.size() < 2 * compact_size_ + 256) return;
    compact_size_ = sum().size();
  }

  Multiset& sum() {
    // Rewriting tends to keep the order, and one look is cheaper than a sort.
    const auto out_of_order = [](const Item& a, const Item& b) { return a.symbol >= b.symbol; };
    if (std::ranges::adjacent_find(items_, out_of_order) != items_.end()) items_ = normalised(std::move(items_));
    return items_;
  }

  void clear() {
    items_.clear();
    compact_size_ = 0;
  }

 private:
  std::vector<Item> items_;
  std::size_t compact_size_ = 0;
};

class Executor {
 public:
  Executor(const Model& model, const RuleIndex& index, const Configuration& now, const Selection& selection,
           Configuration& next)
      : model_(model), index_(index), now_(now), selection_(selection), next_(next) {}

  void execute(std::size_t memory, ThreadTeam* team) {
    const std::size_t regions = now_.regions.size();
    const std::size_t max_deliveries = regions + 2 * selection_.applications.size() + selection_.partners.size();
    const std::size_t scratch = regions * sizeof(Outcome) + max_deliveries * sizeof(Delivery);
    require_memory(scratch, memory);
    outcomes_.resize(regions);
    deliveries_.reserve(max_deliveries);
    decide_actions();
    post_deliveries();
    make_room(memory - scratch);
    team != nullptr ? write_regions(*team) : write_regions();
    for (const Region& region : std::span(next_.regions).subspan(1)) next_.regions[region.parent].has_children = true;
  }

 private:
  struct Outcome {
    const Rule* structural_rule = nullptr;  // the rule that sets its charge, or divides or dissolves it
    std::uint32_t destination = 0;          // itself or, if it dissolves, the nearest ancestor that does not
    std::uint32_t number = 0;               // in the next configuration
    std::size_t last_delivery = SIZE_MAX;
  };

  // Objects bound for a region: a rule's products or, if those are null, all that a dissolved region held.
  struct Delivery {
    const Multiset* products = nullptr;
    Count times_or_region = 0;
    std::size_t previous = SIZE_MAX;
  };

  MembraneAction action(std::uint32_t region) const {
    return outcomes_[region].structural_rule ? outcomes_[region].structural_rule->action : MembraneAction::Keep;
  }
  bool divides(std::uint32_t region) const { return action(region) == MembraneAction::Divide; }

  void decide_actions() {
    for (const Application& application : selection_.applications) {
      const Rule& rule = model_.rules[application.rule];
      if (rule.exclusive || rule.action != MembraneAction::Keep) outcomes_[application.region].structural_rule = &rule;
    }
    for (std::uint32_t region = 0; region < outcomes_.size(); ++region) {
      const bool dissolves = action(region) == MembraneAction::Dissolve;
      outcomes_[region].destination = dissolves ? outcomes_[now_.regions[region].parent].destination : region;
      if (dissolves) {
        deliver(region, {nullptr, region});
      } else {
        outcomes_[region].number = survivors_++;
      }
    }
  }

  void deliver(std::uint32_t region, Delivery delivery) {
    if (delivery.products != nullptr && delivery.products->empty()) return;
    delivery.previous = std::exchange(outcomes_[outcomes_[region].destination].last_delivery, deliveries_.size());
    deliveries_.push_back(delivery);
  }

  void post_deliveries() {
    for (const Application& application : selection_.applications) {
      const Rule& rule = model_.rules[application.rule];
      if (rule.action == MembraneAction::Divide) continue;
      deliver(application.region, {&rule.inside.gives, application.times});
      deliver(now_.regions[application.region].parent, {&rule.outside.gives, application.times});
      for (std::size_t i = 0; i < rule.partners.size(); ++i) {
        deliver(selection_.partners[application.first_partner + i],
                {&rule.partners[i].exchange.gives, application.times});
      }
    }
  }

  // An upper bound on the entries that a childless region will have.
  std::size_t max_entries(std::uint32_t region) const {
    std::size_t entries = 0;
    for (std::size_t entry = now_.regions[region].begin; entry < now_.regions[region].end; ++entry) {
      const RuleId rule = selection_.evolution[entry];
      entries += rule == none ? selection_.remaining[entry] > 0 : model_.rules[rule].inside.gives.size();
    }
    for (std::size_t at = outcomes_[region].last_delivery; at != SIZE_MAX; at = deliveries_[at].previous) {
      if (deliveries_[at].products != nullptr) entries += deliveries_[at].products->size();
    }
    return entries;
  }

  void make_room(std::size_t memory) {
    std::size_t regions = survivors_, entries = selection_.entries_left;
    for (const Delivery& delivery : deliveries_) entries += delivery.products ? delivery.products->size() : 0;
    for (std::uint32_t region = 0; region < outcomes_.size(); ++region) {
      if (!divides(region)) continue;
      ++regions;
      any_division_ = true;
      entries += max_entries(region) + 2;
    }
    if (regions > limits::membranes) throw LimitReached("there would be more than 2^31 membranes");
    if (regions > next_.regions.capacity() || entries > next_.symbols.capacity()) next_ = Configuration();
    require_memory(std::max(next_.bytes(), regions * sizeof(Region) + entries * (sizeof(Symbol) + sizeof(Count))),
                   memory);
    next_.regions.reserve(regions);
    next_.symbols.reserve(entries);
    next_.counts.reserve(entries);
  }

  void write_regions() {
    next_.clear();
    Accumulator accumulator;
    for (const bool sibling : {false, true}) {
      for (std::uint32_t region = 0; region < outcomes_.size(); ++region) write(region, sibling, accumulator, next_);
    }
  }

  // Where a task's entries belong is known only when those before it are written. So each fills a piece that stays in
  // the cache, and a round of pieces is then copied to its place.
  void write_regions(ThreadTeam& team) {
    struct alignas(64) Piece {
      Configuration written;
      Accumulator accumulator;
      std::size_t first_region = 0, first_entry = 0;
    };
    std::vector<Piece> pieces(std::size_t{4} * team.size());
    const int tasks = tasks_for(outcomes_.size()), all_tasks = any_division_ ? 2 * tasks : tasks;
    std::size_t regions = 0, entries = 0;
    next_.objects = 0;
    for (int done = 0; done < all_tasks; done += static_cast<int>(pieces.size())) {
      const int round = std::min(static_cast<int>(pieces.size()), all_tasks - done);
      // The team takes the highest number first, and the skin, which is slowest, comes early.
      team.for_each(round, [&](int number, int /*member*/) {
        const int task = done + round - 1 - number;
        Piece& piece = pieces[task - done];
        piece.written.clear();
        const std::size_t first = std::size_t{regions_per_task} * (task % tasks);
        for (std::size_t region = first; region < std::min(first + regions_per_task, outcomes_.size()); ++region)
          write(region, task >= tasks, piece.accumulator, piece.written);
      });
      for (Piece& piece : std::span(pieces).first(round)) {
        piece.first_region = std::exchange(regions, regions + piece.written.regions.size());
        piece.first_entry = std::exchange(entries, entries + piece.written.symbols.size());
        next_.objects += piece.written.objects;
      }
      // It is not emptied first, since one thread would then have to fill all of it with zeros.
      next_.resize(std::max(regions, next_.regions.size()), std::max(entries, next_.symbols.size()));
      team.for_each(round, [&](int number, int /*member*/) {
        const Piece& piece = pieces[number];
        std::ranges::copy(piece.written.symbols, next_.symbols.data() + piece.first_entry);
        std::ranges::copy(piece.written.counts, next_.counts.data() + piece.first_entry);
        std::ranges::transform(piece.written.regions, next_.regions.data() + piece.first_region, [&](Region region) {
          region.begin += piece.first_entry;
          region.end += piece.first_entry;
          return region;
        });
      });
    }
    next_.resize(regions, entries);
  }

  void collect_evolved(std::size_t region, Accumulator& accumulator) const {
    for (std::size_t entry = now_.regions[region].begin; entry < now_.regions[region].end; ++entry) {
      const RuleId rule = selection_.evolution[entry];
      if (const Symbol symbol = rule == none ? now_.symbols[entry] : index_.only_product(rule); symbol != none) {
        accumulator.add(symbol, selection_.remaining[entry]);
      } else {
        accumulator.add(model_.rules[rule].inside.gives, selection_.remaining[entry]);
      }
    }
  }

  Multiset& collect(std::uint32_t region, bool sibling, Accumulator& accumulator) const {
    accumulator.clear();
    collect_evolved(region, accumulator);
    for (std::size_t at = outcomes_[region].last_delivery; at != SIZE_MAX; at = deliveries_[at].previous) {
      const Delivery& delivery = deliveries_[at];
      if (delivery.products == nullptr) {
        collect_evolved(delivery.times_or_region, accumulator);
      } else {
        for (const Item& item : *delivery.products) {
          if (region != 0 || !index_.is_unbounded(item.symbol)) accumulator.add(item, delivery.times_or_region);
        }
      }
      accumulator.compact();
    }
    if (const Rule* rule = outcomes_[region].structural_rule; divides(region))
      accumulator.add(sibling ? rule->sibling : rule->inside.gives, 1);
    return accumulator.sum();
  }

  // Appends what becomes of the region, or its second daughter, if there is such a one.
  void write(std::uint32_t region, bool sibling, Accumulator& accumulator, Configuration& out) const {
    if (sibling ? !divides(region) : outcomes_[region].destination != region) return;
    const Region& old = now_.regions[region];
    Region written{old.label, old.charge,        false, outcomes_[outcomes_[old.parent].destination].number,
                   region,    out.symbols.size()};
    if (const Rule* rule = outcomes_[region].structural_rule)
      written.charge = sibling ? rule->sibling_charge : rule->new_charge;
    const Multiset& objects = collect(region, sibling, accumulator);
    for (const Item& item : objects) {
      out.symbols.push_back(item.symbol);
      out.counts.push_back(item.count);
    }
    written.end = out.symbols.size();
    out.regions.push_back(written);
    if (region != 0) out.objects += size_of(objects);
  }

  const Model& model_;
  const RuleIndex& index_;
  const Configuration& now_;
  const Selection& selection_;
  Configuration& next_;
  std::vector<Outcome> outcomes_;
  std::vector<Delivery> deliveries_;
  std::uint32_t survivors_ = 0;
  bool any_division_ = false;
};

}  // namespace

void execute(const Model& model, const RuleIndex& index, const Configuration& now, const Selection& selection,
             std::size_t memory, Configuration& next, ThreadTeam* team) {
  Executor(model, index, now, selection, next).execute(memory, team);
}

}  // namespace rotor::membrane
