#include "app/panels/membrane/simulator_view.hpp"

#include <fmt/format.h>

#include "app/panels/membrane/typesetting.hpp"
#include "app/panels/membrane/views.hpp"
#include "app/ui/charts.hpp"
#include "sim/gpu/device.hpp"
#include "sim/membrane/generic/dense_engine.hpp"
#include "support/csv.hpp"
#include "support/units.hpp"

namespace rotor::app::psys {
namespace {

// On one line, at the left unless `alignment` says otherwise.
void write(const std::string& words, ui::Rect line, float design_size, ImU32 colour, ui::Face face = ui::Face::regular,
           float alignment = 0) {
  const float size = ui::px(design_size);
  ui::draw_label(*ImGui::GetWindowDrawList(), ui::fitted(words, size, line.size().x, face),
                 {line.min.x + alignment * line.size().x, line.centre().y}, {alignment, 0.5F}, size, colour, 0, face);
}

// As cut_top does, with no gap.
ui::Rect take_line(ui::Rect& rest, float design_height) {
  rest.min.y += ui::px(design_height);
  return {{rest.min.x, rest.min.y - ui::px(design_height)}, {rest.max.x, rest.min.y}};
}

ui::Rect inside(ui::Rect box) { return {box.min + ui::px(12, 6), box.max - ui::px(12, 6)}; }

void draw_box(ui::Rect box, ImU32 colour, float fill) {
  ImGui::GetWindowDrawList()->AddRectFilled(box.min, box.max, ui::with_alpha(colour, fill), ui::px(12));
  ImGui::GetWindowDrawList()->AddRect(box.min, box.max, colour, ui::px(12), 0, ui::px(2));
}

// The seconds of a whole run, or why there are none.
struct RunTimes {
  std::optional<PhaseSeconds> gpu, cpu;
  std::string why_no_gpu = "needs a GPU";
};

RunTimes measured_times(const Comparison* comparison, EngineKind kind) {
  RunTimes times;
  if (gpu::device().available()) times.why_no_gpu = "measuring…";
  for (const EngineResult& entry :
       comparison != nullptr ? std::span(comparison->engines) : std::span<const EngineResult>()) {
    if (entry.kind != kind) continue;
    if (entry.result) (entry.processor == Processor::Gpu ? times.gpu : times.cpu) = entry.result->phases;
    if (entry.processor == Processor::Gpu && gpu::device().available() && !entry.failure.empty())
      times.why_no_gpu = entry.failure;
  }
  return times;
}

RunTimes recorded_times(const Experiment& recording, EngineKind kind) {
  const Experiment::Row& row = recording.rows[kind == EngineKind::Specific ? 0 : 1];
  return {row.gpu ? std::optional(row.gpu->phases) : std::nullopt,
          row.cpu ? std::optional(row.cpu->phases) : std::nullopt};
}

// Each with a bar of its share of the whole.
void draw_device_memory(const GpuMemory& memory, ImU32 colour, ui::Rect area) {
  for (const auto& [name, bytes] : memory.device) {
    const ui::Rect line = take_line(area, 28), bar{line.min + ui::px(-6, 1), line.max + ui::px(6, -1)};
    const float share = static_cast<float>(bytes) / static_cast<float>(memory.device_bytes());
    ImGui::GetWindowDrawList()->AddRectFilled(bar.min,
                                              {bar.min.x + std::max(share * bar.size().x, ui::px(2)), bar.max.y},
                                              ui::with_alpha(colour, 0.35F), ui::px(4));
    write(name, line, ui::small_text, ui::palette().text);
    write(format_bytes(bytes), line, ui::small_text, ui::palette().text, ui::Face::bold, 1);
  }
}

void draw_host_memory(const GpuMemory& memory, ui::Rect area) {
  for (const auto& [name, bytes] : memory.host) {
    write(name, take_line(area, 26), ui::small_text, ui::palette().text);
    write(format_bytes(bytes), take_line(area, 26), ui::small_text, ui::palette().text, ui::Face::bold);
    take_line(area, 6);
  }
}

// An arrow for each across the lane between host and device, with its name above and its size below.
void draw_copies(std::span<const GpuMemory::Copy> copies, ui::Rect lane) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImU32 colour = ui::palette().series[2];
  for (std::size_t at = 0; at < copies.size(); ++at) {
    const GpuMemory::Copy& copy = copies[at];
    const float y = lane.min.y + lane.size().y * (static_cast<float>(at) + 0.5F) / static_cast<float>(copies.size());
    const float tip = copy.to_device ? lane.max.x : lane.min.x, back = ui::px(copy.to_device ? -14 : 14);
    list.AddLine({copy.to_device ? lane.min.x : lane.max.x, y}, {tip + back, y}, colour, ui::px(3));
    list.AddTriangleFilled({tip, y}, {tip + back, y - back / 2}, {tip + back, y + back / 2}, colour);
    write(copy.name, {{lane.min.x, y - ui::px(27)}, {lane.max.x, y - ui::px(3)}}, ui::small_text, ui::palette().text,
          ui::Face::regular, 0.5F);
    write(format_bytes(copy.bytes) + (copy.per.empty() ? "" : " " + copy.per),
          {{lane.min.x, y + ui::px(2)}, {lane.max.x, y + ui::px(26)}}, ui::small_text, colour, ui::Face::bold, 0.5F);
  }
}

void draw_kernel(const char* name, const char* threads, const RunTimes& times, double PhaseSeconds::* phase,
                 ImU32 colour, ui::Rect box) {
  draw_box(box, colour, 0.16F);
  ui::Rect rest = inside(box);
  take_line(rest, std::max((rest.size().y / ui::px(1) - 108) / 2, 0.0F));
  write(name, take_line(rest, 26), ui::body_text, colour, ui::Face::bold);
  write(threads, take_line(rest, 22), ui::small_text, ui::palette().muted);
  if (times.gpu) {
    write(format_seconds(*times.gpu.*phase), take_line(rest, 38), ui::title_text, ui::palette().text, ui::Face::bold);
  } else {
    write("Time: " + times.why_no_gpu, take_line(rest, 38), ui::body_text, ui::palette().warning);
  }
  if (times.cpu)
    write("one CPU thread: " + format_seconds(*times.cpu.*phase), take_line(rest, 22), ui::small_text,
          ui::palette().muted);
}

void draw_task(std::initializer_list<const char*> lines, ui::Rect box) {
  draw_box(box, ui::palette().line, 0.25F);
  ui::Rect rest = inside(box);
  take_line(rest, (rest.size().y / ui::px(1) - 24 * static_cast<float>(lines.size())) / 2);
  for (const char* line : lines)
    write(line, take_line(rest, 24), ui::small_text, ui::palette().text, ui::Face::regular, 0.5F);
}

void draw_simulator(EngineKind kind, const GpuMemory& memory, const RunTimes& times, ui::Rect area) {
  const bool generic = kind == EngineKind::Generic;
  const ImU32 colour = colour_of(kind);
  const ui::Rect header = ui::cut_top(area, ui::px(28));
  write(generic ? "Generic" : "Specific", header, ui::large_text, colour, ui::Face::bold);
  write(fmt::format("{} membranes of {}", with_commas(memory.membranes), format_bytes(memory.bytes_per_membrane)),
        header, ui::body_text, ui::palette().text, ui::Face::regular, 1);
  const float host_right = area.min.x + 0.275F * area.size().x, device_left = area.min.x + 0.6F * area.size().x;
  const auto host = [&](ui::Rect row) { return ui::Rect{row.min, {host_right, row.max.y}}; };
  const auto lane = [&](ui::Rect row) {
    return ui::Rect{{host_right + ui::px(3), row.min.y}, {device_left - ui::px(3), row.max.y}};
  };
  const auto device = [&](ui::Rect row) { return ui::Rect{{device_left, row.min.y}, row.max}; };

  const ui::Rect memories = ui::cut_top(area, ui::px(188));
  draw_box(host(memories), ui::palette().muted, 0.06F);
  draw_box(device(memories), colour, 0.06F);
  ui::Rect on_host = inside(host(memories)), on_device = inside(device(memories)), between = lane(memories);
  write("Host memory", take_line(on_host, 32), ui::body_text, ui::palette().muted, ui::Face::bold);
  const ui::Rect title = take_line(on_device, 32);
  write("Device memory", title, ui::body_text, colour, ui::Face::bold);
  write(format_bytes(memory.device_bytes()), title, ui::body_text, ui::palette().text, ui::Face::bold, 1);
  write("Copied at the start", take_line(between, 44), ui::small_text, ui::palette().muted, ui::Face::bold, 0.5F);
  draw_host_memory(memory, on_host);
  draw_device_memory(memory, colour, on_device);
  draw_copies(memory.at_start, between);

  write("Copied in every step", lane(take_line(area, 26)), ui::small_text, ui::palette().muted, ui::Face::bold, 0.5F);
  const ui::Rect selection = ui::cut_top(area, area.size().y / 2 - ui::px(6));
  if (generic) {
    draw_task({"Selects the", "skin's rules"}, host(selection));
    draw_copies(memory.with_selection, lane(selection));
    draw_kernel("Selection kernels", "a warp reads each row", times, &PhaseSeconds::selection, colour,
                device(selection));
  } else {
    draw_task({"No selection: the rules are the kernel's code,", "and the step's number says which of them apply"},
              selection);
  }
  draw_task({"Applies the", "skin's rules"}, host(area));
  draw_copies(memory.with_execution, lane(area));
  draw_kernel(generic ? "Execution kernels" : "Step kernel",
              generic ? "a warp writes each row" : "a thread for each membrane", times, &PhaseSeconds::execution,
              colour, device(area));
}

// One square for each hundredth of a membrane's row.
void draw_row_in_use(double density, ui::Rect bar) {
  constexpr int columns = 25, rows = 4, stride = 37;  // the stride scatters the squares that are filled
  const float side = std::min(bar.size().x / columns, bar.size().y / rows);
  for (int square = 0; square < columns * rows; ++square) {
    const int row = square / columns;
    const ImVec2 corner = bar.min + ImVec2(static_cast<float>(square % columns), static_cast<float>(row)) * side;
    const bool full = square * stride % (columns * rows) < std::lround(density * columns * rows);
    ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + ImVec2(side - 2, side - 2),
                                              full ? colour_of(EngineKind::Generic) : ui::palette().control_hovered);
  }
}

std::string recorded_label(const Experiment& recording) {
  return fmt::format("Recorded, not measured here: {} against one thread of {}.", recording.gpu, recording.cpu);
}

}  // namespace

void SimulatorView::draw(Controller& controller, ui::Rect area) {
  const SharedProblem& problem = controller.snapshot()->problem;
  if (best_kind(*problem) != EngineKind::Specific) {
    return write("The simulators are drawn for a formula or a number. X loads the experiment's formula.", area,
                 ui::large_text, ui::palette().muted, ui::Face::regular, 0.5F);
  }
  const std::optional<std::string> refusal = dense_unavailable_reason(problem->model);
  if (std::exchange(problem_, problem) != problem) {
    memory_ = {refusal ? std::nullopt : std::optional(gpu_memory(*problem, EngineKind::Generic)),
               gpu_memory(*problem, EngineKind::Specific)};
  }
  const Experiment* recording = controller.usable_recording();
  const bool recorded = recording != nullptr && controller.shows_experiments_formula();
  const std::shared_ptr<const Comparison> comparison = controller.comparison();
  if (!recorded && !comparison && !controller.busy()) controller.compare();
  ImGui::SetCursorScreenPos(area.min);
  ImGui::Dummy(area.size());
  ui::name_widget(recorded ? "Recorded simulators" : "Simulators");

  const std::string source =
      recorded ? recorded_label(*recording)
      : gpu::device().available()
          ? fmt::format("Measured on {}, from each launch until the host has its result.", gpu::device().name)
      : recording != nullptr ? "Kernel times need an NVIDIA GPU. X loads a formula for which they were recorded."
                             : "Sizes are computed. Kernel times need an NVIDIA GPU, and this computer has none.";
  write(fmt::format("{} Times are for all {} steps.", source, problem->stages.back().last_step),
        ui::cut_bottom(area, ui::px(24)), ui::body_text,
        gpu::device().available() ? ui::palette().muted : ui::palette().warning);
  if (area.size().y < ui::px(400)) return;
  const ui::Rect left = ui::cut_left(area, area.size().x / 2 - ui::px(20));
  area.min.x += ui::px(28);
  for (const auto& [kind, half] : {std::pair(EngineKind::Generic, left), std::pair(EngineKind::Specific, area)}) {
    if (const std::optional<GpuMemory>& memory = memory_[static_cast<int>(kind)]) {
      draw_simulator(kind, *memory,
                     recorded ? recorded_times(*recording, kind) : measured_times(comparison.get(), kind), half);
    } else {
      write("No generic GPU simulator: " + *refusal, half, ui::body_text, ui::palette().muted, ui::Face::regular, 0.5F);
    }
  }
}

void draw_density(Controller& controller, ui::Rect area) {
  const ui::Palette& colours = ui::palette();
  write(
      "The generic GPU engine reads a count for every symbol, present or not. The CPU reads only the objects that are "
      "there.",
      ui::cut_top(area, ui::px(30)), ui::body_text, colours.muted);
  const std::shared_ptr<const Experiment> measured = controller.experiment();
  const Experiment* recording = controller.usable_recording();
  const Experiment* experiment = recording != nullptr ? recording : measured.get();
  if (experiment == nullptr) {
    if (!controller.busy()) controller.run_experiment_once();
    return write(controller.busy() ? "Measuring…" : "Not measured", area, ui::large_text, colours.muted,
                 ui::Face::regular, 0.5F);
  }
  ImGui::SetCursorScreenPos(area.min);
  ImGui::Dummy(area.size());
  ui::name_widget(recording != nullptr ? "Recorded experiment" : "Experiment");
  const std::span rows = std::span(experiment->rows).subspan(1);
  ui::offer_chart("density", area, [&] {
    std::string csv = csv_line("model", "steps", "density", "cpu_seconds", "gpu_seconds");
    for (const Experiment::Row& row : rows)
      csv += csv_line(row.name, row.steps, row.density, row.cpu ? row.cpu->seconds : NAN,
                      row.gpu ? row.gpu->seconds : NAN);
    return csv;
  });
  const std::optional<double> sat = rows.front().speedup(), toy = rows.back().speedup();
  write(recording != nullptr ? recorded_label(*recording)
        : toy ? fmt::format("Measured on {} against one thread of {}.", experiment->gpu, experiment->cpu)
              : fmt::format("GPU times need an NVIDIA GPU, and this computer has none. The rest is measured on {}.",
                            experiment->cpu),
        ui::cut_bottom(area, ui::px(24)), ui::body_text, gpu::device().available() ? colours.muted : colours.warning);
  if (sat && toy) {
    write(fmt::format("The full toy gains {} times as much from the GPU as SAT does.", format_number(*toy / *sat)),
          ui::cut_bottom(area, ui::px(44)), ui::large_text, colours.text, ui::Face::bold);
  }

  const float width = area.size().x;
  const auto cells_of = [&](ui::Rect row) {
    std::vector<ui::Rect> cells;
    for (const float share : {0.19F, 0.21F, 0.085F, 0.12F, 0.12F}) cells.push_back(ui::cut_left(row, share * width));
    cells.push_back(row);
    return cells;
  };
  const std::vector<ui::Rect> headings = cells_of(ui::cut_top(area, ui::px(34)));
  const std::array names{fmt::format("{} membranes", with_commas(std::uint64_t{1} << experiment->variables)),
                         std::string("Share of a row in use")};
  for (std::size_t at = 0;
       const char* heading : {names[0].c_str(), names[1].c_str(), "Density", "One CPU thread", "GPU", "Speed-up"})
    write(heading, headings[at++], ui::small_text, colours.muted, ui::Face::bold);
  double best = 1;
  for (const Experiment::Row& row : rows) best = std::max(best, row.speedup().value_or(0));
  const float pitch = std::min(area.size().y / static_cast<float>(rows.size()), ui::px(130));
  for (const Experiment::Row& row : rows) {
    ui::Rect line = ui::cut_top(area, pitch - ui::px(12));
    line.max.y = std::min(line.max.y, line.min.y + ui::px(56));
    std::vector<ui::Rect> cells = cells_of(line);
    write(row.name, take_line(cells[0], 32), ui::large_text, colours.text, ui::Face::bold);
    write(fmt::format("{} steps", row.steps), take_line(cells[0], 24), ui::small_text, colours.muted);
    draw_row_in_use(row.density, cells[1]);
    write(format_number(100 * row.density) + "%", cells[2], ui::large_text, colours.text);
    if (row.cpu) write(format_seconds(row.cpu->seconds), cells[3], ui::large_text, colours.text);
    if (const std::optional<double> speedup = row.speedup()) {
      write(format_seconds(row.gpu->seconds), cells[4], ui::large_text, colours.text);
      draw_value_bar(format_number(*speedup) + "×", static_cast<float>(*speedup / best), colours.accent, cells[5]);
    } else {
      write("needs a GPU", cells[4], ui::body_text, colours.muted);
    }
  }
}

}  // namespace rotor::app::psys
