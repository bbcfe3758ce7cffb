#include "app/panels/membrane/neuron_graph.hpp"

#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

#include "app/panels/membrane/typesetting.hpp"

namespace rotor::app::psys {

using namespace membrane;

namespace {

using spiking::NodeId;
using spiking::Role;

Term spikes_term(Count spikes) { return {"a", "", spikes == 1 ? "" : std::to_string(spikes)}; }

ImU32 closed_colour() { return ui::palette().series[3]; }

float length_of(ImVec2 vector) { return std::hypot(vector.x, vector.y); }

// Made smaller where it would be wider than `width`.
void draw_centred(const Term& term, ImVec2 centre, float size, float width, ImU32 colour) {
  const float natural = Paragraph({&term, 1}, size, FLT_MAX).widest_line();
  size = std::max(std::floor(size * std::min(width / std::max(natural, 1.0F), 1.0F)), ui::px(10));
  const Paragraph text({&term, 1}, size, FLT_MAX);
  text.draw(centre - ImVec2(text.widest_line(), text.height()) / 2, colour);
}

std::string about_node(const spiking::Snapshot& snapshot, NodeId node) {
  const std::string& name = snapshot.system->names[node];
  if (snapshot.system->roles[node] == Role::Input) return name + ", an input";
  return fmt::format("{} {} {}", name, snapshot.system->roles[node] == Role::Output ? "has sent out" : "holds",
                     with_commas(snapshot.neurons[node].spikes));
}

class Graph {
 public:
  Graph(const spiking::Snapshot& snapshot, float travelled, ui::Rect area)
      : snapshot_(snapshot), system_(*snapshot.system), travelled_(travelled) {
    // The margin depends on the radius, so the second round settles both.
    for (int round = 0; round < 2; ++round) {
      const ImVec2 margin = ImMin(ImVec2(radius_, radius_) + ui::px(40, 26), area.size() / 3);
      centres_.clear();
      for (const auto& [x, y] : snapshot.layout->places)
        centres_.push_back(area.min + margin + ImVec2(x, y) * (area.size() - margin * 2));
      radius_ = ui::px(76);
      for (std::size_t a = 0; a < centres_.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b) radius_ = std::min(radius_, 0.42F * length_of(centres_[a] - centres_[b]));
      }
      radius_ = std::max(radius_, ui::px(system_.positions.empty() ? 4 : 18));
    }
  }

  std::optional<NodeId> draw(std::optional<NodeId> outlined) const {
    for (const bool carrying : {false, true}) {
      for (NodeId node = 0; node < centres_.size(); ++node) {
        if ((snapshot_.emitted(node) > 0) != carrying) continue;
        for (const auto& synapse : system_.synapses_of(node)) draw_synapse(node, synapse);
      }
    }
    std::optional<NodeId> clicked;
    for (NodeId node = 0; node < centres_.size(); ++node) {
      ImGui::SetCursorScreenPos(centres_[node] - ImVec2(radius_, radius_));
      ImGui::Dummy(ImVec2(radius_, radius_) * 2);
      if (system_.roles[node] == Role::Neuron) ui::name_widget("Neuron " + system_.names[node]);
      ui::tooltip(about_node(snapshot_, node));
      if (ImGui::IsItemClicked() && system_.roles[node] == Role::Neuron) clicked = node;
      draw_node(node, outlined == node);
    }
    return clicked;
  }

 private:
  using Curve = std::array<ImVec2, 4>;

  // Straight, unless it would lie on the synapse that comes back or go through another node.
  Curve curve_of(NodeId source, NodeId target) const {
    const ImVec2 from = centres_[source], to = centres_[target];
    if (source == target) {
      const auto at = [&](float x, float y) { return from + ImVec2(x, y) * radius_; };
      return {at(0.5F, -0.87F), at(1.2F, -1.6F), at(1.9F, -0.7F), at(0.97F, -0.25F)};
    }
    const ImVec2 along = (to - from) / std::max(length_of(to - from), 1.0F), across(along.y, -along.x);
    const auto is_in_the_way = [&](ImVec2 centre) {
      return centre != from && centre != to && length_of(ImLineClosestPoint(from, to, centre) - centre) < radius_;
    };
    const bool has_return =
        std::ranges::binary_search(system_.synapses_of(target), source, {}, &spiking::Synapse::target);
    const float bend = is_sparse() && std::ranges::any_of(centres_, is_in_the_way) ? 1.9F : has_return ? 0.6F : 0;
    const ImVec2 first = ImLerp(from, to, 1.0F / 3) + across * (bend * radius_),
                 second = ImLerp(from, to, 2.0F / 3) + across * (bend * radius_);
    const auto on_rim = [&](ImVec2 centre, ImVec2 toward) {
      return centre + (toward - centre) * ((radius_ + ui::px(2)) / std::max(length_of(toward - centre), 1.0F));
    };
    return {on_rim(from, first), first, second, on_rim(to, second)};
  }

  bool is_sparse() const { return system_.synapses.size() <= 100; }

  void draw_synapse(NodeId source, const spiking::Synapse& synapse) const {
    const ui::Palette& colours = ui::palette();
    const Curve curve = curve_of(source, synapse.target);
    const auto point = [&](float share) { return ImBezierCubicCalc(curve[0], curve[1], curve[2], curve[3], share); };
    const Count spikes = snapshot_.emitted(source) * synapse.weight;
    const bool lost = travelled_ >= 1 && snapshot_.was_closed(synapse.target);
    const ImU32 colour = ui::with_alpha(spikes == 0 ? colours.muted
                                        : lost      ? colours.danger
                                                    : colours.accent,
                                        (spikes == 0 ? 0.55F : 1) * (is_sparse() ? 1 : 0.3F));
    const float weight = std::clamp(radius_ / 24, 1.0F, ui::px(3)), head = std::min(0.4F * radius_, ui::px(20));
    const ImVec2 back = (curve[2] - curve[3]) * (head / std::max(length_of(curve[2] - curve[3]), 1.0F));
    const ImVec2 wing = ImVec2(back.y, -back.x) * 0.4F;
    list_.AddBezierCubic(curve[0], curve[1], curve[2], curve[3] + back * 0.8F, colour, weight, is_sparse() ? 20 : 4);
    list_.AddTriangleFilled(curve[3], curve[3] + back + wing, curve[3] + back - wing, colour);
    const float small = ui::px(ui::small_text);
    if (synapse.weight != 1 && is_sparse())
      ui::draw_label(list_, fmt::format("× {}", synapse.weight), point(0.35F), {0.5F, 0.5F}, small, colours.text,
                     colours.control);
    if (spikes == 0) return;
    // It comes to rest short of the arrowhead, so that a paused step still shows what was sent.
    const float dot = std::clamp(0.2F * radius_, ui::px(2.5F), ui::px(14));
    const float rest = std::max(1 - (head + 2.5F * dot) / std::max(length_of(curve[3] - curve[0]), 1.0F), 0.5F);
    const ImVec2 spike = point(rest * travelled_ * travelled_ * (3 - 2 * travelled_));
    const ImU32 fill = lost ? colours.danger : colours.accent;
    list_.AddCircleFilled(spike, dot, fill);
    if ((lost || spikes > 1) && is_sparse())
      ui::draw_label(list_, lost ? "lost" : with_commas(spikes), spike, {0.5F, 0.5F}, small, colours.card, fill);
  }

  void draw_node(NodeId node, bool outlined) const {
    const ui::Palette& colours = ui::palette();
    const ImVec2 centre = centres_[node], half(radius_, radius_);
    const Role role = system_.roles[node];
    const bool closed = snapshot_.was_closed(node), fired = snapshot_.emitted(node) > 0;
    const ImU32 colour = closed ? closed_colour() : fired ? colours.accent : colours.muted;
    const float rounding = role == Role::Neuron ? radius_ : 0.3F * radius_;
    const ImVec2 extent = role == Role::Neuron ? half : half * ImVec2(1, 0.72F);
    list_.AddRectFilled(centre - extent, centre + extent, colours.card, rounding);
    list_.AddRectFilled(centre - extent, centre + extent, ui::with_alpha(colour, closed || fired ? 0.22F : 0.08F),
                        rounding);
    list_.AddRect(centre - extent, centre + extent, outlined ? colours.text : colour, rounding, 0,
                  std::min(ui::px(outlined || closed ? 5 : 2.5F), radius_ / 4));
    if (radius_ < ui::px(12)) return;
    const Term name = typeset_name(system_.names[node]);
    if (role != Role::Neuron) {
      const bool is_environment = role == Role::Output && system_.binary_trains;
      return draw_centred(is_environment ? Term{"out"} : name, centre, 0.5F * radius_, 1.8F * radius_, colours.text);
    }
    const bool arrived = travelled_ >= 1 || snapshot_.before.empty();
    const Count spikes = (arrived ? snapshot_.neurons : snapshot_.before)[node].spikes;
    const bool has_room = radius_ >= ui::px(34);
    if (has_room)
      draw_centred(name, centre - ImVec2(0, 0.56F * radius_), std::max(0.34F * radius_, ui::px(ui::small_text)),
                   1.3F * radius_, colours.muted);
    draw_centred(spikes == 0 ? Term{"λ"}
                 : has_room  ? spikes_term(spikes)
                             : Term{std::to_string(spikes)},
                 centre + ImVec2(0, has_room ? 0.16F * radius_ : 0), (has_room ? 0.76F : 1.1F) * radius_,
                 1.6F * radius_, spikes == 0 ? colours.muted : colours.text);
    if (closed && has_room) {
      ui::draw_label(list_, fmt::format("closed until step {}", snapshot_.step + 1 + snapshot_.neurons[node].wait),
                     centre + ImVec2(0, radius_), {0.5F, 0.5F}, ui::px(ui::small_text), colours.card, colour);
    }
  }

  const spiking::Snapshot& snapshot_;
  const spiking::System& system_;
  float travelled_;
  ImDrawList& list_ = *ImGui::GetWindowDrawList();
  std::vector<ImVec2> centres_;
  float radius_ = ui::px(50);
};

std::optional<NodeId> draw_neuron_grid(const spiking::Snapshot& snapshot, std::optional<NodeId> outlined,
                                       ui::Rect area) {
  const ui::Palette& colours = ui::palette();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const std::vector<NodeId>& order = snapshot.layout->order;
  const auto count = static_cast<float>(order.size());
  const float columns = std::ceil(std::sqrt(count * area.size().x / area.size().y));
  const float side = std::min(area.size().x / columns, area.size().y / std::ceil(count / columns));
  const Count most = std::ranges::max(snapshot.neurons, {}, &spiking::NeuronState::spikes).spikes;
  ImGui::SetCursorScreenPos(area.min);
  ImGui::Dummy(area.size());
  ui::name_widget("Neuron grid");
  std::optional<NodeId> clicked;
  for (std::size_t at = 0; at < order.size(); ++at) {
    const NodeId node = order[at];
    const float row = std::floor(static_cast<float>(at) / columns);
    const ImVec2 corner = area.min + ImVec2(static_cast<float>(at) - row * columns, row) * side;
    const ui::Rect square{corner, corner + ImVec2(side, side) * 0.9F};
    const float share = static_cast<float>(snapshot.neurons[node].spikes) / std::max(static_cast<float>(most), 1.0F);
    list.AddRectFilled(square.min, square.max, ui::with_alpha(colours.series[1], 0.08F + 0.92F * share));
    const bool closed = snapshot.was_closed(node);
    if (closed || snapshot.emitted(node) > 0)
      list.AddRectFilled(square.centre() - square.size() / 5, square.centre() + square.size() / 5,
                         closed ? closed_colour() : colours.accent);
    if (outlined == node) list.AddRect(square.min, square.max, colours.text, 0, 0, ui::px(3));
    if (!square.contains(ImGui::GetMousePos())) continue;
    ui::tooltip(about_node(snapshot, node));
    if (ImGui::IsItemClicked() && snapshot.system->roles[node] == Role::Neuron) clicked = node;
  }
  return clicked;
}

// A box for each step from `first`. `digits` may end before the boxes do.
void draw_train(const std::string& name, std::string_view digits, std::int64_t first, std::int64_t now, ImU32 colour,
                ui::Rect row) {
  const ui::Palette& colours = ui::palette();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float size = ui::px(ui::body_text);
  const ui::Rect label = ui::cut_left(row, ui::px(110));
  ui::draw_label(list, ui::fitted(name, size, label.size().x, ui::Face::bold), {label.min.x, label.centre().y},
                 {0, 0.5F}, size, colour);
  const float width = row.size().x / spiking::Snapshot::max_digits;
  for (std::int64_t at = 0; at < spiking::Snapshot::max_digits; ++at) {
    const ui::Rect box{{row.min.x + static_cast<float>(at) * width, row.min.y},
                       {row.min.x + static_cast<float>(at + 1) * width - ui::px(3), row.max.y}};
    const bool known = at < std::ssize(digits), lit = known && digits[at] != '0' && first + at <= now;
    list.AddRectFilled(box.min, box.max, lit ? colour : ui::with_alpha(colours.control, known ? 1 : 0.4F), ui::px(5));
    if (first + at == now) list.AddRect(box.min, box.max, colours.text, ui::px(5), 0, ui::px(2));
    if (known)
      ui::draw_label(list, digits.substr(at, 1), box.centre(), {0.5F, 0.5F}, std::min(ui::px(ui::large_text), width),
                     lit ? colours.card : colours.muted);
  }
}

}  // namespace

Term typeset_name(const std::string& name) {
  const std::size_t brace = name.find('{');
  if (brace == std::string::npos || brace == 0 || !name.ends_with('}')) return {name};
  return {name.substr(0, brace - (name[brace - 1] == '_' ? 1 : 0)), name.substr(brace + 1, name.size() - brace - 2)};
}

std::vector<Term> typeset_rule(const spiking::System& system, const spiking::Rule& rule) {
  std::vector<Term> terms;
  if (rule.pattern != none) {
    bool braced = false;
    for (const char letter : system.patterns[rule.pattern]) {
      const bool raised = braced || letter == '{' || letter == '*' || letter == '+';
      if (terms.empty() || (!raised && !terms.back().superscript.empty())) terms.emplace_back();
      if (letter != '{' && letter != '}') (raised ? terms.back().superscript : terms.back().base) += letter;
      braced = letter == '{' || (braced && letter != '}');
    }
    terms.push_back({"/"});
  }
  terms.insert(terms.end(),
               {spikes_term(rule.consumes), {"→"}, rule.produces == 0 ? Term{"λ"} : spikes_term(rule.produces)});
  if (rule.produces > 0) terms.push_back({fmt::format("; {}", rule.delay)});
  return terms;
}

std::optional<NodeId> draw_neurons(const spiking::Snapshot& snapshot, float travelled, std::optional<NodeId> outlined,
                                   ui::Rect area) {
  return snapshot.layout->places.empty() ? draw_neuron_grid(snapshot, outlined, area)
                                         : Graph(snapshot, travelled, area).draw(outlined);
}

void draw_trains(const spiking::Snapshot& snapshot, ui::Rect& area) {
  const spiking::System& system = *snapshot.system;
  const std::int64_t first = std::max<std::int64_t>(snapshot.step - spiking::Snapshot::max_digits, 0) + 1;
  const auto next_row = [&] { return ui::cut_bottom(area, ui::px(40)); };
  const auto has_room = [&] { return area.size().y > ui::px(250); };
  for (std::size_t at = snapshot.outputs.size(); at-- > 0 && has_room();) {
    const std::string& name = system.names[system.outputs[at]];
    const ui::Rect row = next_row();
    draw_train(system.binary_trains ? "out of " + name : name, snapshot.outputs[at].digits, first, snapshot.step,
               ui::palette().good, row);
    ImGui::SetCursorScreenPos(row.min);
    ImGui::Dummy(row.size());
    ui::name_widget(fmt::format("Output {}", at + 1));
  }
  std::vector<NodeId> inputs;
  for (const NodeId node : snapshot.layout->order) {
    if (system.roles[node] == Role::Input && inputs.size() < spiking::Snapshot::max_outputs) inputs.push_back(node);
  }
  for (; !inputs.empty() && has_room(); inputs.pop_back()) {
    std::string digits;
    for (std::int64_t step = first; step < first + spiking::Snapshot::max_digits && step <= system.input_steps; ++step)
      digits += static_cast<char>('0' + std::min<Count>(input_at(system, inputs.back(), step), 9));
    draw_train(system.names[inputs.back()], digits, first, snapshot.step, ui::palette().series[1], next_row());
  }
}

}  // namespace rotor::app::psys
