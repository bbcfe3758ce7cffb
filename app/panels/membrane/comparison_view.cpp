#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/panels/membrane/typesetting.hpp"
#include "app/panels/membrane/views.hpp"
#include "app/ui/charts.hpp"
#include "sim/membrane/generic/dense_engine.hpp"
#include "sim/membrane/specific/specific_engine.hpp"
#include "support/csv.hpp"
#include "support/units.hpp"

namespace rotor::app::psys {
namespace {

struct Column {
  const char* heading;
  double (*value)(const Measurement&);
  std::string (*format)(double);
  bool logarithmic;
};

constexpr Column measures[] = {
    {"Time (log scale)", [](const Measurement& m) { return m.seconds; }, format_seconds, true},
    {"Memory (log scale)", [](const Measurement& m) { return static_cast<double>(m.peak_bytes); },
     [](double bytes) { return format_bytes(static_cast<std::size_t>(bytes)); }, true},
    {"Object density", [](const Measurement& m) { return m.density; },
     [](double share) { return format_number(100 * share) + "%"; }, false}};

void draw_bar(const Comparison& comparison, const EngineResult& entry, const Column& column, ui::Rect bar) {
  const double value = column.value(*entry.result);
  double lowest = value, highest = value;
  for (const EngineResult& other : comparison.engines) {
    if (!other.result) continue;
    lowest = std::min(lowest, column.value(*other.result));
    highest = std::max(highest, column.value(*other.result));
  }
  const auto share =
      static_cast<float>(column.logarithmic ? std::log(2 * value / lowest) / std::log(2 * highest / lowest) : value);
  draw_value_bar(column.format(value), share, colour_of(entry.kind), bar);
  if (!column.logarithmic || value == lowest) return;
  ui::draw_label(*ImGui::GetWindowDrawList(), format_number(value / lowest) + "×",
                 {bar.max.x - ui::px(12), bar.centre().y}, {1, 0.5F}, ui::px(ui::large_text), ui::palette().text, 0,
                 ui::Face::regular);
}

void draw_table(const Comparison& comparison, ui::Rect& area) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float name_width = ui::px(290), width = (area.size().x - name_width) / std::size(measures) - ui::px(12);
  ui::Rect headings = ui::cut_top(area, ui::px(ui::small_text));
  ui::cut_left(headings, name_width);
  for (const Column& column : measures) {
    ui::draw_label(list, column.heading, ui::cut_left(headings, width).min, {0, 0}, ui::px(ui::small_text),
                   ui::palette().muted);
  }
  bool waits = false;
  for (const EngineResult& entry : comparison.engines) {
    ui::Rect row = ui::cut_top(area, ui::px(44));
    const std::string name = fmt::format("{}, {}", entry.kind == EngineKind::Generic ? "Generic" : "Specific",
                                         entry.processor == Processor::Gpu ? "GPU" : "one CPU thread");
    ui::draw_label(list, name, {ui::cut_left(row, name_width).min.x, row.centre().y}, {0, 0.5F}, ui::px(26),
                   colour_of(entry.kind));
    if (entry.result) {
      for (const Column& column : measures) draw_bar(comparison, entry, column, ui::cut_left(row, width));
      continue;
    }
    const std::string why = !entry.failure.empty()       ? entry.failure
                            : std::exchange(waits, true) ? "waiting"
                                                         : "running…";
    const float size = ui::px(ui::body_text);
    ui::draw_label(list, ui::fitted(why, size, row.size().x), {row.min.x, row.centre().y}, {0, 0.5F}, size,
                   ui::palette().muted, 0, ui::Face::regular);
  }
}

// The side of the largest squares of which `count` fit.
float square_side(std::size_t count, ImVec2 room) {
  float side = std::min(ui::px(34), std::floor(std::sqrt(room.x * room.y / static_cast<float>(count))));
  while (side > 2 && std::floor(room.x / side) * std::floor(room.y / side) < static_cast<float>(count)) --side;
  return std::max(side, 2.0F);
}

void draw_slots(const std::vector<bool>& slots, float side, ImU32 colour, ui::Rect area) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto across = static_cast<std::size_t>(std::max(area.size().x / side, 1.0F));
  const std::size_t shown =
      std::min(slots.size(), across * static_cast<std::size_t>(std::max(area.size().y / side, 0.0F)));
  const float gap = side >= 14 ? 2 : side >= 5 ? 1 : 0;
  for (std::size_t slot = 0; slot < shown; ++slot) {
    const std::size_t row = slot / across;
    const ImVec2 corner = area.min + ImVec2(static_cast<float>(slot % across), static_cast<float>(row)) * side;
    list.AddRectFilled(corner, corner + ImVec2(side - gap, side - gap),
                       slots[slot] ? colour : ui::palette().control_hovered);
  }
}

// Which of four membranes owns each of twenty words in a row.
void draw_addresses(bool interleaved, ui::Rect strip) {
  constexpr int membranes = 4, words = 5;
  const float width = strip.size().x / (membranes * words);
  for (int address = 0; address < membranes * words; ++address) {
    const int owner = interleaved ? address % membranes : address / words;
    const ImVec2 corner = strip.min + ImVec2(width * static_cast<float>(address), 0),
                 size{width - ui::px(3), strip.size().y};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, corner + size, ui::with_alpha(ui::palette().series[2 + owner], 0.35F), ui::px(4));
    ui::draw_label(list, std::to_string(owner + 1), corner + size / 2, {0.5F, 0.5F}, ui::px(ui::small_text),
                   ui::palette().text);
  }
}

const std::vector<bool>* layout_of(const Comparison& comparison, EngineKind kind) {
  for (const EngineResult& entry : comparison.engines) {
    if (entry.kind == kind && entry.result) return &entry.result->layout;
  }
  return nullptr;
}

void draw_layout(const Comparison& comparison, EngineKind kind, ui::Rect area) {
  const Problem& problem = *comparison.problem;
  const bool generic = kind == EngineKind::Generic;
  const auto write = [&](const std::string& words, ui::Rect line, ImU32 colour, ui::Face face = ui::Face::regular) {
    ui::draw_label(*ImGui::GetWindowDrawList(), ui::fitted(words, line.size().y, line.size().x, face), line.min, {0, 0},
                   line.size().y, colour, 0, face);
  };
  write(generic ? "Generic: a count for every symbol of the alphabet" : "Specific: a slot for each initial object",
        ui::cut_top(area, ui::px(26)), colour_of(kind), ui::Face::bold);
  const ui::Rect caption = ui::cut_top(area, ui::px(ui::body_text));
  draw_addresses(!generic, ui::cut_bottom(area, ui::px(30)));
  write(generic ? "Four membranes in GPU memory: a row each. (The CPU lists only what is present.)"
                : "Four membranes in memory: word by word, so neighbouring threads read together.",
        ui::cut_bottom(area, ui::px(ui::small_text)), ui::palette().muted);
  const std::vector<bool>* slots = layout_of(comparison, kind);
  if (slots == nullptr) return write("Not measured", caption, ui::palette().muted);
  const std::size_t bytes =
      generic ? dense_row_length(problem.model) * sizeof(std::uint32_t) : specific_bytes_per_membrane(problem);
  write(fmt::format("One membrane, once divided: {} of {} in use, {}{}", std::ranges::count(*slots, true),
                    with_commas(slots->size()), format_bytes(bytes), generic ? " on the GPU" : ""),
        caption, ui::palette().text);
  // Squares of one size on both sides, so that the areas compare.
  draw_slots(*slots, square_side(problem.model.alphabet.size(), area.size()), colour_of(kind), area);
}

}  // namespace

void draw_value_bar(const std::string& value, float share, ImU32 colour, ui::Rect bar) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(bar.min, bar.max, ui::palette().control, ui::px(8));
  list.AddRectFilled(bar.min, {std::lerp(bar.min.x, bar.max.x, share), bar.max.y}, ui::with_alpha(colour, 0.45F),
                     ui::px(8));
  ui::draw_label(list, value, {bar.min.x + ui::px(12), bar.centre().y}, {0, 0.5F}, ui::px(ui::large_text),
                 ui::palette().text);
}

void draw_comparison(Controller& controller, ui::Rect area) {
  const std::shared_ptr<const Comparison> comparison = controller.comparison();
  if (best_kind(*controller.snapshot()->problem) != EngineKind::Specific) {
    ui::draw_label(*ImGui::GetWindowDrawList(), "Only a formula or a number has a specific engine to compare with.",
                   area.centre(), {0.5F, 0.5F}, ui::px(ui::large_text), ui::palette().muted, 0, ui::Face::regular);
    return;
  }
  if (!comparison) {
    if (!controller.busy()) controller.compare();
    return;
  }
  ImGui::SetCursorScreenPos(area.min);
  ImGui::Dummy(area.size());
  ui::name_widget("Comparison");
  const ImVec2 corner = area.min;
  draw_table(*comparison, area);
  ui::offer_chart("engines", {corner, {area.max.x, area.min.y}}, [&] {
    std::string csv = csv_line("engine", "processor", "seconds", "peak_bytes", "density");
    for (const auto& [kind, processor, result, failure] : comparison->engines) {
      if (result)
        csv += csv_line(name_of(kind), processor == Processor::Gpu ? "gpu" : "cpu", result->seconds, result->peak_bytes,
                        result->density);
    }
    return csv;
  });
  area.min.y += ui::px(14);
  if (area.size().y < ui::px(180)) return;
  draw_layout(*comparison, EngineKind::Generic, ui::cut_left(area, area.size().x / 2 - ui::px(18)));
  area.min.x += ui::px(24);
  draw_layout(*comparison, EngineKind::Specific, area);
}

}  // namespace rotor::app::psys
