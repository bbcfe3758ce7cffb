#include "sim/membrane/plingua/unusable_rules.hpp"

#include <fmt/format.h>

#include <set>
#include <unordered_map>
#include <unordered_set>

namespace rotor::membrane::plingua {
namespace {

constexpr std::size_t max_warnings = 8;

std::string_view without_indices(std::string_view name) { return name.substr(0, name.find('{')); }

std::vector<bool> produced_symbols(const Model& model, const Multiset& written) {
  std::vector<bool> produced(model.alphabet.size());
  const auto add = [&](const Multiset& objects) {
    for (const Item& item : objects) produced[item.symbol] = true;
  };
  add(written);
  for (const Membrane& membrane : model.membranes) add(membrane.objects);
  for (const Rule& rule : model.rules) {
    if (model.is_tissue() && rule.action != MembraneAction::Divide) continue;  // communication only moves objects
    for (const Multiset* products : {&rule.inside.gives, &rule.outside.gives, &rule.sibling}) add(*products);
    for (const Partner& partner : rule.partners) add(partner.exchange.gives);
  }
  return produced;
}

}  // namespace

void warn_of_unusable_rules(Model& model, const Source& source, std::span<const unsigned> offsets,
                            const Multiset& written) {
  const std::vector<bool> produced = produced_symbols(model, written);
  std::unordered_set<std::string_view> produced_names;
  for (Symbol symbol = 0; symbol < produced.size(); ++symbol) {
    if (produced[symbol]) produced_names.insert(without_indices(model.alphabet[symbol]));
  }
  std::vector<bool> in_use(model.labels.size());
  for (const Membrane& membrane : model.membranes) in_use[membrane.label] = true;
  std::unordered_map<unsigned, int> rules_at;
  for (const unsigned offset : offsets) ++rules_at[offset];

  std::set<std::string> causes;
  std::set<unsigned> places;
  for (std::size_t id = 0; id < model.rules.size() && causes.size() < max_warnings; ++id) {
    const auto warn = [&](const std::string& cause) {
      if (places.contains(offsets[id]) || !causes.insert(cause).second) return;
      places.insert(offsets[id]);
      model.warnings.push_back(fmt::format("{}: {}, so this rule never applies", source.place(offsets[id]), cause));
    };
    const auto check = [&](Label label, const Multiset& taken) {
      if (!in_use[label]) warn("no membrane is labelled " + model.labels[label]);
      for (const Item& item : taken) {
        if (produced[item.symbol]) continue;
        // A range often covers indices that one input leaves unused, so there only an unknown name is suspect.
        const std::string& name = model.alphabet[item.symbol];
        if (rules_at[offsets[id]] == 1 || !produced_names.contains(without_indices(name)))
          warn("nothing produces " + name);
      }
    };
    const Rule& rule = model.rules[id];
    check(rule.label, rule.inside.takes);
    check(rule.label, rule.outside.takes);
    for (const Partner& partner : rule.partners) check(partner.label, partner.exchange.takes);
  }
}

}  // namespace rotor::membrane::plingua
