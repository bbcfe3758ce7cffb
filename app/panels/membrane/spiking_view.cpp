#include "app/panels/membrane/spiking_view.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/panels/membrane/neuron_graph.hpp"
#include "app/panels/membrane/typesetting.hpp"
#include "sim/membrane/limits.hpp"
#include "support/units.hpp"

namespace rotor::app::psys {

using namespace membrane;
using spiking::NodeId;

namespace {

constexpr double slowest_firing = 0.25, fastest_firing = 200;

std::size_t count_neurons(const spiking::System& system) {
  return std::ranges::count(system.roles, spiking::Role::Neuron);
}

}  // namespace

void SpikingView::go_to(std::int64_t step) {
  request_.step = std::max<std::int64_t>(step, 0);
  session_.go_to(request_);
  since_asked_.restart();
}

void SpikingView::pause_at(std::int64_t step) {
  playing_ = false;
  go_to(step);
}

void SpikingView::pause_at_position(double position) {
  pause_at(std::isfinite(position) ? std::llround(position) : limits::open_ended_steps);
}

void SpikingView::play() {
  playing_ = true;
  go_to(!snapshot_ || snapshot_->halted ? 0 : request_.step + 1);
}

void SpikingView::suspend() {
  playing_ = false;
  session_.stop();
}

void SpikingView::toggle_playing() { playing_ || session_.busy() ? suspend() : play(); }

void SpikingView::update(const SharedProblem& problem) {
  if (request_.system != problem->spiking_system) {
    request_.system = problem->spiking_system;
    snapshot_.reset();
    inspected_.reset();
    pause_at(0);
  }
  const bool settled = !session_.busy();
  if (const std::string failure = session_.take_failure(); !failure.empty()) {
    services_.notices.error(failure);
    request_.processor = Processor::Cpu;
    playing_ = false;
  }
  if (const auto latest = session_.snapshot(); latest != snapshot_ && latest && latest->system == request_.system) {
    since_stepped_.reset();
    if (snapshot_ && latest->step == snapshot_->step + 1) since_stepped_.emplace();
    snapshot_ = latest;
  }
  if (!settled || !snapshot_) return;
  request_.step = snapshot_->step;
  playing_ &= !snapshot_->halted && snapshot_->stopped.empty();
  const double due = since_asked_.seconds() * steps_per_second_;
  if (playing_ && due >= 1) go_to(request_.step + static_cast<std::int64_t>(std::min(due, 1 + steps_per_second_ / 20)));
}

float SpikingView::travelled() const {
  const double seconds = std::min(0.6, playing_ ? 0.6 / steps_per_second_ : 1);
  return since_stepped_ ? static_cast<float>(std::min(since_stepped_->seconds() / seconds, 1.0)) : 1;
}

bool SpikingView::busy() const {
  if (playing_ || session_.busy() || (since_stepped_ && since_stepped_->seconds() < 0.8)) return true;
  const auto latest = session_.snapshot();
  return latest && latest->system == request_.system && latest != snapshot_;
}

void SpikingView::draw_summary(ui::Rect area) const {
  const spiking::Snapshot& snapshot = *snapshot_;
  const ui::Palette& colours = ui::palette();
  if (!snapshot.stopped.empty()) return draw_headline("Stopped", colours.danger, snapshot.stopped, area);
  const std::size_t drawn = snapshot.neurons.size();
  const std::string which =
      drawn < snapshot.system->nodes() ? "the first " + with_commas(drawn) + " neurons" : "neurons";
  std::string detail =
      snapshot.layout->places.empty()
          ? fmt::format("the {} as squares: stronger colour is more spikes, and a dot has just fired", which)
      : snapshot.step == 0 ? "each neuron holds spikes, written a; click one for its rules"
                           : "the dots are the spikes that this step sent";
  if (!snapshot.halted)
    return draw_headline(snapshot.step == 0 ? "Start" : fmt::format("Step {}", snapshot.step), colours.accent, detail,
                         area);
  detail = fmt::format("after {} step{}", with_commas(snapshot.step), snapshot.step == 1 ? "" : "s");
  // With an input the system computes a train, and without one it generates a number.
  if (!snapshot.outputs.empty() && snapshot.outputs[0].interval && snapshot.system->input_steps == 0)
    detail += fmt::format("; the output's first two spikes are {} apart", *snapshot.outputs[0].interval);
  draw_headline("Halted", colours.good, detail, area, true);
}

void SpikingView::draw_stage(ui::Rect area) {
  const ui::Rect headline = ui::cut_top(area, ui::px(48));
  if (!snapshot_)
    return draw_headline(session_.busy() ? "Starting…" : "Not running", ui::palette().muted, "", headline);
  draw_summary(headline);
  if (area.size().x < ui::px(200) || area.size().y < ui::px(100)) return;
  draw_trains(*snapshot_, area);
  const auto outlined = lists_all_rules() ? std::nullopt : neuron_on_show();
  if (const auto clicked = draw_neurons(*snapshot_, travelled(), outlined, area)) inspected_ = clicked;
}

bool SpikingView::lists_all_rules() const {
  return request_.system->rules.size() <= 12 && request_.system->nodes() <= 12;
}

std::optional<NodeId> SpikingView::neuron_on_show() const {
  if (inspected_) return inspected_;
  for (const NodeId node : snapshot_->layout->order) {
    if (snapshot_->system->roles[node] == spiking::Role::Neuron) return node;
  }
  return std::nullopt;
}

void SpikingView::inspect_next() {
  if (!snapshot_ || !neuron_on_show()) return;
  const std::vector<NodeId>& order = snapshot_->layout->order;
  std::size_t at = std::ranges::find(order, *neuron_on_show()) - order.begin();
  do {
    inspected_ = order[++at % order.size()];
  } while (snapshot_->system->roles[*inspected_] != spiking::Role::Neuron);
}

void SpikingView::draw_rules_of(NodeId neuron, float size) const {
  constexpr std::size_t max_rules_listed = 12;
  const ui::Palette& colours = ui::palette();
  const spiking::System& system = *snapshot_->system;
  const Count spikes = snapshot_->neurons[neuron].spikes;
  const bool closed = snapshot_->was_closed(neuron);
  ui::heading("Neuron " + ui::fitted(system.names[neuron], ImGui::GetFontSize(), ui::px(200)),
              fmt::format("{} spike{}", with_commas(spikes), spikes == 1 ? "" : "s"));
  const std::size_t count = system.rules_of(neuron).size();
  if (count == 0) ui::note("It has no rules, and keeps what it is sent.");
  std::size_t listed = 0;
  for (std::uint32_t id = system.first_rule[neuron]; id < system.first_rule[neuron + 1]; ++id) {
    const bool can_apply = !closed && applies(tables_of(system), system.rules[id], spikes);
    const bool in_use = snapshot_->rule_in_use(neuron) == id;
    if (count > max_rules_listed && !in_use && (!can_apply || listed >= max_rules_listed)) continue;
    ++listed;
    const std::vector<Term> terms = typeset_rule(system, system.rules[id]);
    const float width = ImGui::GetContentRegionAvail().x, indent = ui::px(36);
    const Paragraph rule(terms, size, std::max(width - indent - ui::px(130), indent));
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::Dummy({width, rule.height()});
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float middle = corner.y + Paragraph::line_height(size) / 2;
    const ImU32 tint = closed ? colours.series[3] : colours.accent;
    if (in_use) {
      list.AddRectFilled(corner, ImGui::GetItemRectMax(), ui::with_alpha(tint, 0.14F), ui::px(8));
      ui::draw_label(list, closed ? "waiting" : "just applied", {corner.x + width - ui::px(10), middle}, {1, 0.5F},
                     ui::px(ui::small_text), tint);
    }
    if (can_apply) list.AddCircleFilled({corner.x + indent / 2, middle}, ui::px(8), colour_of_rule(0));
    rule.draw(corner + ImVec2(indent, 0), can_apply || in_use ? colours.text : colours.muted);
  }
  if (listed < count) ui::note(fmt::format("{} other rules are not listed.", with_commas(count - listed)));
}

void SpikingView::draw_side() {
  if (!snapshot_) return;
  ui::note(
      "E / c → p; d  takes c spikes if they all match E, and sends p after d steps. A dot marks what can apply now.");
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, ui::px(4));
  if (ImGui::BeginChild("neurons")) {
    for (const NodeId node : snapshot_->layout->order) {
      if (lists_all_rules() && snapshot_->system->roles[node] == spiking::Role::Neuron) draw_rules_of(node, ui::px(32));
    }
    if (const auto neuron = lists_all_rules() ? std::nullopt : neuron_on_show()) draw_rules_of(*neuron, ui::px(32));
  }
  ImGui::EndChild();
  ImGui::PopStyleVar();
}

void SpikingView::draw_controls() {
  if (!snapshot_) return;
  ui::heading("Engine");
  Processor processor = snapshot_->processor;
  if (choose_processor(processor, "One thread, which follows the spikes", "A thread for each neuron")) {
    request_.processor = processor;
    go_to(request_.step);
  }
  if (choose_seed(request_.seed)) pause_at(0);
  ImGui::Spacing();
  const float width = ui::share_of_row(2);
  ui::figure(snapshot_->step == 0 ? "–" : format_seconds(snapshot_->seconds), "to reach this step", width);
  ImGui::SameLine();
  ui::figure(format_bytes(snapshot_->bytes), "of memory", width);
  ui::figure(with_commas(snapshot_->system->rules.size()), "rules", width);
  ImGui::SameLine();
  ui::figure(with_commas(snapshot_->system->synapses.size()), "synapses", width);
}

void SpikingView::draw_pace() {
  if (snapshot_ && session_.busy() && since_asked_.seconds() > 0.25) {
    if (ui::button("Cancel", "Stop after this step (Space)")) suspend();
    ImGui::SameLine();
    return ui::progress_bar(static_cast<double>(snapshot_->step) / std::max(static_cast<double>(request_.step), 1.0),
                            fmt::format("Running, {:.0f} s", since_asked_.seconds()));
  }
  ui::slider("Speed", steps_per_second_, slowest_firing, fastest_firing,
             fmt::format("{:.{}f} steps/s", steps_per_second_, steps_per_second_ < 10 ? 1 : 0),
             "How fast Play goes (↑ ↓)", true);
}

Transport SpikingView::transport() {
  const char* at_start = request_.step == 0 ? "This is the initial configuration" : "";
  const bool halted = snapshot_ && snapshot_->halted;
  const char* at_end = halted ? "The system has halted" : "";
  return {playing_,
          {[this] { pause_at(0); }, "Go to the initial configuration (R)", at_start},
          {[this] { pause_at(request_.step - 1); }, "One step back (←)", at_start},
          {[this] { toggle_playing(); }, "Step on a clock, or cancel a long run (Space)"},
          {[this] { pause_at(request_.step + 1); }, "One step on (→)", at_end},
          {[this] { pause_at(request_.step + limits::open_ended_steps); }, "Run at full speed until it halts (End)",
           at_end}};
}

std::vector<Shortcut> SpikingView::shortcuts() {
  const auto change_speed = [this](double factor) {
    return [=, this] { steps_per_second_ = std::clamp(steps_per_second_ * factor, slowest_firing, fastest_firing); };
  };
  const auto next_seed = [this] {
    ++request_.seed;
    pause_at(0);
  };
  return {{ImGuiKey_UpArrow, "↑  ↓", "Play faster or slower", change_speed(2)},
          {ImGuiKey_DownArrow, "", "", change_speed(0.5)},
          {ImGuiKey_S, "S", "Start again with the next seed", next_seed},
          {ImGuiKey_M, "M", "The next neuron's rules", [this] { inspect_next(); }, true}};
}

std::string SpikingView::status() const {
  if (!snapshot_) return "Starting";
  const std::size_t neurons = count_neurons(*snapshot_->system);
  return fmt::format("Step {}  ·  {} neuron{}  ·  seed {}  ·  spiking engine on the {}", snapshot_->step,
                     with_commas(neurons), neurons == 1 ? "" : "s", request_.seed,
                     snapshot_->processor == Processor::Gpu ? "GPU" : "CPU");
}

}  // namespace rotor::app::psys
