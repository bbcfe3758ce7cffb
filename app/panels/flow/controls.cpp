#include "app/panels/flow/controls.hpp"

#include <fmt/format.h>

#include "app/ui/widgets.hpp"
#include "sim/flow/loader.hpp"
#include "sim/flow/summary.hpp"

namespace rotor::app::dataflow {

void Controls::ask_for(const flow::Program& program) {
  player_.ask_for(program);
  programs_[player_.program().index()] = player_.program();
}

void Controls::choose_program(int index) {
  player_.display.growing = false;
  if (programs_.at(index)) return ask_for(programs_.at(index).value());
  flow::Program usual = usual_programs.at(index);
  const bool on_threads = flow::threads_of(usual) != nullptr && !flow::unavailable_reason(usual).empty() &&
                          flow::threads_unavailable_reason().empty();
  ask_for(on_threads ? flow::moved_to_threads(usual, flow::usual_threads()) : usual);
}

void Controls::toggle_clause(const std::string& clause) {
  flow::Program program = player_.program();
  if (!flow::is_on_threads(program)) return;
  std::string& without = flow::threads_of(program)->without;
  without = without == clause ? "" : clause;
  ask_for(program);
}

void Controls::move_task(int task) {
  auto settings = std::get<flow::LessonSettings>(programs_.front().value_or(usual_programs.front()));
  settings.on_gpu.at(task) = !settings.on_gpu.at(task);
  ask_for(settings);
}

template <class Settings, class Field>
void Controls::choose_number(const char* heading, std::initializer_list<int> values, const char* tip,
                             const Settings& settings, Field field) {
  ui::heading(heading);
  const float width = ui::share_of_row(static_cast<int>(values.size()));
  for (const int value : values) {
    Settings changed = settings;
    field(changed) = value;
    if (value != *values.begin()) ImGui::SameLine();
    if (ui::button(fmt::format("{}##{}", value, heading), tip,
                   {width, changed == settings, TracePlayer::unavailable_reason(changed)}))
      ask_for(changed);
  }
}

void Controls::toggle(const char* label, bool on, const char* tip, const flow::Program& toggled) {
  const std::string reason = TracePlayer::unavailable_reason(toggled);
  ImGui::BeginDisabled(!reason.empty());
  const bool clicked = ui::checkbox(label, on, reason.empty() ? tip : reason);
  ImGui::EndDisabled();
  if (clicked) ask_for(toggled);
}

void Controls::draw_processor(const flow::Program& program) {
  const bool live = flow::unavailable_reason(flow::moved_to_threads(program, 0)).empty();
  const int present = flow::is_on_threads(program) ? 1 : 0;
  int chosen = present;
  ui::heading("Runs on");
  if (ui::choose_one({{"GPU##Runs on", live ? "Tasks on CUDASTF" : "A recording of tasks on CUDASTF"},
                      {"CPU##Runs on", "OpenMP tasks, run now", flow::threads_unavailable_reason()}},
                     chosen) &&
      chosen != present)
    ask_for(flow::moved_to_threads(program, chosen * flow::usual_threads()));
}

template <class Settings>
void Controls::draw_thread_settings(const Settings& settings) {
  choose_number("Threads", {1, 2, 4, 8, 16}, "OpenMP gives each task to a thread that is free", settings,
                [](Settings& s) -> int& { return s.threads.count; });
  Settings barriers = settings, without = settings;
  barriers.threads.barriers = !settings.threads.barriers;
  without.threads.without = settings.threads.without.empty() ? Settings::clauses.front() : "";
  toggle("A barrier after every loop", settings.threads.barriers,
         "As parallel loops have. Threads then wait for the slowest", barriers);
  toggle("Take a clause away", !settings.threads.without.empty(), "Or click any clause of the program", without);
  ui::checkbox("Mark the critical path", player_.display.critical_path,
               "The longest chain of tasks: no number of threads can beat it");
}

void Controls::draw_settings(const flow::LessonSettings& settings) {
  ui::heading("Where each task runs");
  for (int task = 0; task < std::ssize(settings.on_gpu); ++task) {
    const std::string name = fmt::format("T{}", task + 1);
    ImGui::AlignTextToFramePadding();
    ui::text(name);
    ImGui::SameLine(ui::px(64));
    const std::string tip = fmt::format("Move it and run the lesson again (Ctrl+{})", task + 1);
    int on_gpu = settings.on_gpu[task] ? 1 : 0;
    if (ui::choose_one({{"Host##" + name, tip}, {"GPU##" + name, tip}}, on_gpu) &&
        (on_gpu == 1) != settings.on_gpu[task])
      move_task(task);
  }
}

void Controls::draw_settings(const flow::HeartSettings& settings) {
  using Settings = flow::HeartSettings;
  const bool on_threads = settings.threads.count > 0;
  draw_processor(settings);
  choose_number("Strips", {1, 2, 4, 8},
                on_threads ? "A task takes one strip through one pass"
                           : "Each runs on a GPU of its own, or on a green context: a part of a single one",
                settings, [](Settings& s) -> int& { return s.split.strips; });
  if (on_threads) return draw_thread_settings(settings);
  choose_number("Cells a side", {1024, 4096, 8192, 16384},
                "Larger strips spend less of their time on halos and on the runtime", settings,
                [](Settings& s) -> int& { return s.n; });
  Settings with_cpu = settings, apart = settings;
  with_cpu.split.cpu_share = settings.split.cpu_share > 0 ? 0 : Settings::usual_cpu_share;
  apart.split.apart = !settings.split.apart;
  toggle("A strip for the CPU", settings.split.cpu_share > 0,
         "The last 1% of the rows. Its halos cross the bus in every pass", with_cpu);
  toggle(
      "Keep the parts' memories apart", settings.split.apart,
      "Parts of one GPU share its memory and need no copies. This makes them copy their halos, as separate GPUs must",
      apart);
}

void Controls::draw_settings(const flow::CholeskySettings& settings) {
  using Settings = flow::CholeskySettings;
  draw_processor(settings);
  choose_number("Tiles a side", {3, 5, 8}, "More tiles give more tasks that can run side by side", settings,
                [](Settings& s) -> int& { return s.tiles; });
  if (settings.threads.count > 0) return draw_thread_settings(settings);
  choose_number("Places", {1, 2, 4}, "GPUs, or parts of a single one. Each runs one task at a time", settings,
                [](Settings& s) -> int& { return s.places; });
}

void Controls::draw() {
  const bool from_file = player_.origin() == TracePlayer::Origin::file && !player_.running();
  ui::heading("Program");
  int chosen = from_file ? -1 : static_cast<int>(player_.program().index());
  if (ui::choose_one({{"Lesson", "Four tasks on three arrays: which copies are made? (1)"},
                      {"Strips", "The heart on several devices or threads (2)"},
                      {"Cholesky", "A tiled factorisation (3)"}},
                     chosen)) {
    choose_program(chosen);
  }
  if (from_file) return ui::note("This trace is from a file. Choose a program to leave it.");

  // A copy, since a click replaces the player's.
  const flow::Program program = player_.program();
  std::visit([&](const auto& settings) { draw_settings(settings); }, program);
  const std::string reason = flow::unavailable_reason(program);
  ImGui::Spacing();
  if (!reason.empty())
    return ui::note(fmt::format("These are recordings of real runs: {}.", reason), ui::palette().warning);
  if (ui::button(player_.running() ? "Running…" : "Run again", "Times differ from run to run (Enter)", {ui::whole_row}))
    ask_for(program);
}

void draw_findings(const flow::Trace& trace, bool large) {
  ui::heading("The whole run");
  const std::vector<flow::SummaryRow> findings = flow::summary_of(trace);
  const float figure_height = ui::px(ui::title_text + ui::small_text + 4) + ImGui::GetStyle().ItemSpacing.y;
  large = large && figure_height * static_cast<float>(findings.size()) <= ImGui::GetContentRegionAvail().y;
  for (const auto& [name, value, is_wrong] : findings) {
    if (large && !is_wrong) {
      ui::figure(value, name, ImGui::GetContentRegionAvail().x);
      continue;
    }
    const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
    ui::text(name, ui::palette().muted);
    ui::draw_label(*ImGui::GetWindowDrawList(), value, {right, ImGui::GetItemRectMin().y}, {1, 0}, ImGui::GetFontSize(),
                   is_wrong ? ui::palette().danger : ui::palette().text);
  }
}

}  // namespace rotor::app::dataflow
