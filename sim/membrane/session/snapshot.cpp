#include "sim/membrane/session/snapshot.hpp"

#include <algorithm>

namespace rotor::membrane {
namespace {

constexpr std::size_t most_objects = 1000;
constexpr std::size_t most_firings = 300;

ShownMembrane show(const Model& model, std::size_t index, const Membrane& now, const std::optional<LastStep>& last) {
  return {index,
          now.parent,
          now.label,
          now.charge,
          last && last->before.charge != now.charge,
          show(model, now.objects, last ? &last->before.objects : nullptr)};
}

}  // namespace

ShownObjects show(const Model& model, const Multiset& objects, const Multiset* before) {
  ShownObjects shown{.left_out = objects.size() - std::min(objects.size(), most_objects)};
  for (const Item& item : in_reading_order(model, {objects.begin(), objects.end() - shown.left_out})) {
    shown.objects.push_back({typeset(model, item), before != nullptr && count_of(*before, item.symbol) != item.count});
  }
  return shown;
}

ShownMembrane show(const Model& model, const Engine& engine, std::size_t index) {
  return show(model, index, engine.membrane(index), engine.last_step(index));
}

Inspection inspect(const Problem& problem, const Engine& engine, std::size_t index) {
  const Model& model = problem.model;
  const Membrane now = engine.membrane(index);
  std::optional<LastStep> last = engine.last_step(index);
  Inspection inspection{show(model, index, now, last), size_of(now.objects)};
  inspection.candidate = candidate_of(problem, engine, index);
  if (!last) return inspection;

  std::erase_if(last->before.objects, [&](const Item& item) { return count_of(now.objects, item.symbol) > 0; });
  inspection.gone = show(model, last->before.objects, nullptr);
  // What moves, divides or combines tells more than the counters that tick, so it comes first.
  std::ranges::stable_partition(last->firings, [&](const Firing& firing) {
    const Rule& rule = model.rules[firing.rule];
    return rule.exclusive || !rule.partners.empty() || size_of(rule.inside.takes) != 1 ||
           size_of(rule.inside.gives) != 1;
  });
  for (const Firing& firing : last->firings) {
    if (inspection.firings.size() == most_firings) break;
    inspection.firings.push_back({typeset(model, model.rules[firing.rule]), firing.times});
  }
  inspection.firings_left_out = last->firings.size() - inspection.firings.size();
  return inspection;
}

}  // namespace rotor::membrane
