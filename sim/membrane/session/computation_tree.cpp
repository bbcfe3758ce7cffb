#include "sim/membrane/session/computation_tree.hpp"

#include <deque>
#include <set>

namespace rotor::membrane {
namespace {

constexpr std::size_t max_terms = 80, max_regions = 66;
constexpr std::size_t max_work = 1'000'000;  // entries and regions, over all the steps that are tried

ConfigurationKey key_of(const Configuration& configuration, std::uint32_t region) {
  const Region& place = configuration.regions[region];
  std::vector<ConfigurationKey> children;
  for (std::uint32_t child = region + 1; place.has_children && child < configuration.regions.size(); ++child) {
    if (configuration.regions[child].parent == region) children.push_back(key_of(configuration, child));
  }
  std::ranges::sort(children);
  ConfigurationKey key{place.label, static_cast<std::uint64_t>(place.charge), place.end - place.begin, children.size()};
  for (std::size_t entry = place.begin; entry < place.end; ++entry)
    key.insert(key.end(), {configuration.symbols[entry], configuration.counts[entry]});
  for (const ConfigurationKey& child : children) key.insert(key.end(), child.begin(), child.end());
  return key;
}

void write_region(const Model& model, const Configuration& configuration, std::uint32_t region,
                  std::vector<Term>& terms) {
  if (terms.size() > max_terms) return;
  const Membrane membrane = configuration.read(region);
  const auto write_objects = [&] {
    for (const Item& item : in_reading_order(model, membrane.objects)) terms.push_back(typeset(model, item));
  };
  if (region != 0) terms.push_back({"["});
  if (region != 0) write_objects();
  for (std::uint32_t child = region + 1; child < configuration.regions.size(); ++child) {
    if (configuration.regions[child].parent == region) write_region(model, configuration, child, terms);
  }
  region != 0 ? terms.push_back(closing_bracket(model, membrane.label, membrane.charge)) : write_objects();
}

std::vector<Term> typeset(const Model& model, const Configuration& configuration) {
  std::vector<Term> terms;
  write_region(model, configuration, 0, terms);
  if (terms.size() > max_terms) {
    terms.resize(max_terms);
    terms.push_back({"…"});
  }
  return terms;
}

// Goes on to the next way of all the contests together, as an odometer does. False after the last.
bool next_ways(const std::vector<Contest>& contests, std::vector<std::size_t>& ways) {
  for (std::size_t at = contests.size(); at-- > 0; ways[at] = 0) {
    if (++ways[at] < contests[at].ways.size()) return true;
  }
  return false;
}

}  // namespace

ConfigurationKey key_of(const Configuration& configuration) { return key_of(configuration, 0); }

ComputationTree::ComputationTree(const Model& model, const RuleIndex& index, const Configuration& root,
                                 std::int64_t step, int steps)
    : first_step(step), depth(steps), nodes{{.key = key_of(root), .configuration = typeset(model, root)}} {
  std::size_t work = 0;
  std::deque<Configuration> waiting{root};
  for (std::size_t at = 0; at < nodes.size(); ++at, waiting.pop_front()) {
    const Configuration& now = waiting.front();
    const auto is_full = [&] { return nodes.size() == max_nodes || work > max_work; };
    const bool expands = nodes[at].depth < depth && !is_full() && now.regions.size() <= max_regions;
    const Choices choices = expands ? find_choices(model, index, now) : find_applicable(model, index, now);
    nodes[at].halted = choices.applicable.empty();
    nodes[at].cut_short = !nodes[at].halted && nodes[at].depth < depth;
    const auto has_no_way = [](const Contest& contest) { return contest.ways.empty(); };
    if (!expands || nodes[at].halted || !choices.all_applicable || std::ranges::any_of(choices.contests, has_no_way))
      continue;

    bool complete = std::ranges::all_of(choices.contests, &Contest::all_ways), more = true;
    std::set<ConfigurationKey> seen;
    for (std::vector<std::size_t> ways(choices.contests.size()); more && !is_full();
         more = next_ways(choices.contests, ways)) {
      RuleUses uses = choices.applicable;
      for (std::size_t i = 0; i < ways.size(); ++i) choices.contests[i].settle(ways[i], uses);
      work += choices.applicable.size() + now.counts.size() + now.regions.size();
      Configuration next;
      try {
        execute(model, index, now, selection_of(model, now, uses), SIZE_MAX, next);
      } catch (const LimitReached&) {
        complete = false;
        continue;
      }
      const auto [key, is_new] = seen.insert(key_of(next));
      if (!is_new) continue;
      nodes[at].children.push_back(nodes.size());
      nodes.push_back({at, nodes[at].depth + 1, std::move(uses), *key, typeset(model, next)});
      waiting.push_back(std::move(next));
    }
    nodes[at].cut_short = more || !complete;
  }
}

}  // namespace rotor::membrane
