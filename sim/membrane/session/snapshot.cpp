#include "sim/membrane/session/snapshot.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace rotor::membrane {
namespace {

constexpr std::size_t max_firings = 300;

ShownMembrane show(const Problem& problem, const Engine& engine, std::size_t index, const Membrane& now,
                   const std::optional<LastStep>& last) {
  const Model& model = problem.model;
  ShownMembrane shown{index,
                      now.parent,
                      now.label,
                      now.charge,
                      last && last->before.charge != now.charge,
                      show(model, now.objects, last ? &last->before.objects : nullptr),
                      candidate_of(problem, engine, index)};
  if (!last || !model.is_tissue()) return shown;
  for (const Firing& firing : last->firings) {
    const Rule& rule = model.rules[firing.rule];
    if (rule.action == MembraneAction::Keep)
      shown.communicated_with.insert(rule.label == now.label ? model.partner_of(rule) : rule.label);
  }
  return shown;
}

}  // namespace

ShownObjects show(const Model& model, const Multiset& objects, const Multiset* before) {
  ShownObjects shown{.left_out = objects.size() - std::min(objects.size(), ShownObjects::max_objects)};
  for (const Item& item : in_reading_order(model, {objects.begin(), objects.end() - shown.left_out})) {
    shown.objects.push_back({typeset(model, item), before != nullptr && count_of(*before, item.symbol) != item.count});
  }
  return shown;
}

ShownMembrane show(const Problem& problem, const Engine& engine, std::size_t index) {
  return show(problem, engine, index, engine.membrane(index), engine.last_step(index));
}

std::string name_of_membrane(const Model& model, std::size_t number) {
  if (number == 0 && !model.is_tissue()) return "The skin";
  return fmt::format("{} #{}", model.is_tissue() ? "Cell" : "Membrane", fmt::group_digits(number));
}

ShownFirings show(const Model& model, const RuleListing& listing, std::span<const Firing> firings) {
  // What moves, divides or combines tells more than the counters that tick, so it comes first.
  std::vector<Firing> sorted(firings.begin(), firings.end());
  std::ranges::sort(sorted, {}, [&](const Firing& firing) {
    const Rule& rule = model.rules[firing.rule];
    const bool ticks =
        !rule.exclusive && rule.partners.empty() && size_of(rule.inside.takes) == 1 && size_of(rule.inside.gives) == 1;
    return std::tuple(ticks, listing.schema_of[firing.rule], firing.rule);
  });
  ShownFirings shown{.left_out = sorted.size() - std::min(sorted.size(), max_firings)};
  for (const auto& [rule, times] : std::span(sorted).first(sorted.size() - shown.left_out))
    shown.firings.push_back({typeset(model, model.rules[rule]), times, listing.schema_of[rule]});
  return shown;
}

Links links_of(const Model& model) {
  Links links;
  for (const Rule& rule : model.rules) {
    if (model.is_tissue() && rule.action == MembraneAction::Keep)
      links.insert(std::minmax({rule.label, model.partner_of(rule)}));
  }
  return links;
}

MapPicture draw_map(const Problem& problem, const Engine& engine, const MapRequest& request) {
  MapWindow window = request.window;
  if (window.width <= 0 || window.height <= 0) return {};
  const bool decided = problem.family != nullptr && engine.steps() >= problem.progress.decided_from;
  if (window.quantity == MapQuantity::Progress && !decided) window.quantity = MapQuantity::Objects;
  if (engine.batches() > 1) window.quantity = MapQuantity::Progress;
  if (request.whole) {
    const MapPoint size = map_size(engine.membranes() - 1);
    int level = 0;
    while (size.x >> level > window.width || size.y >> level > window.height) ++level;
    window = {window.quantity, level, 0, 0, size.x >> level, std::max(size.y >> level, 1)};
  }
  return {window, engine.map(window)};
}

Inspection inspect(const Problem& problem, const Engine& engine, std::size_t index) {
  const Model& model = problem.model;
  const Membrane now = engine.membrane(index);
  std::optional<LastStep> last = engine.last_step(index);
  Inspection inspection{show(problem, engine, index, now, last), size_of(now.objects)};
  if (!last) return inspection;

  std::erase_if(last->before.objects, [&](const Item& item) { return count_of(now.objects, item.symbol) > 0; });
  inspection.gone = show(model, last->before.objects, nullptr);
  return inspection;
}

}  // namespace rotor::membrane
