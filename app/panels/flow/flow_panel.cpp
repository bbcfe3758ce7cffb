#include "app/panels/flow/flow_panel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/panels/flow/cues.hpp"
#include "app/panels/flow/look.hpp"
#include "app/panels/flow/views.hpp"
#include "sim/flow/analysis.hpp"
#include "sim/flow/summary.hpp"
#include "sim/flow/trace_file.hpp"
#include "support/files.hpp"

namespace rotor::app {

using namespace dataflow;

std::vector<std::string> FlowPanel::extensions() const { return {std::string(flow::trace_extension)}; }

FilePanel::Show FlowPanel::read(const std::filesystem::path& file) {
  return [this, trace = flow::load_trace(file)](const Loading&) mutable {
    player_.show_file(std::move(trace));
    started_ = true;
  };
}

void FlowPanel::set_visible(bool visible) {
  if (!visible) return player_.pause();
  if (!std::exchange(started_, true)) controls_.choose_program(0);
}

bool FlowPanel::animating() const {
  return player_.running() || player_.playing() || player_.seconds_on_step() < copy_animation_seconds;
}

void FlowPanel::draw(ui::Rect area) {
  player_.update();
  if (!services_.presenting) {
    ui::card("controls", ui::cut_controls(area), [&] {
      controls_.draw();
      if (player_.trace() == nullptr) return;
      draw_findings(*player_.trace(), false);
      draw_export_buttons();
    });
  }
  if (player_.trace() == nullptr) return ui::card("waiting", area, [&] { ui::title(status()); });
  const flow::Trace& trace = *player_.trace();
  // A saved picture is for a slide, which has no use for buttons.
  const bool saving = std::exchange(wants_picture_, false), with_transport = !services_.presenting && !saving;
  if (saving)
    services_.screen_exports.push_back({area, fmt::format("{}-step-{}", export_name(), player_.steps_done())});

  ui::card("story", ui::cut_top(area, ui::card_height(ui::px(76))), [&] { draw_story(); });
  if (view() == View::loops) return draw_program(area, with_transport);
  const float chart = std::min(timeline_height(trace), 0.36F * area.size().y);
  ui::card("timeline",
           ui::cut_bottom(area, ui::card_height(chart + (with_transport ? ImGui::GetFrameHeightWithSpacing() : 0))),
           [&] {
             draw_timeline(player_, chart);
             if (with_transport) draw_transport();
           });
  draw_program(area, with_transport);
}

View FlowPanel::view() const { return flow::has_ompss_notation(*player_.trace()) ? player_.display.view : View::graph; }

void FlowPanel::draw_program(ui::Rect area, bool with_buttons) {
  const flow::Trace& trace = *player_.trace();
  const bool has_ompss = flow::has_ompss_notation(trace);
  const View view = this->view();
  const float width = area.size().x;
  const float share = view == View::loops ? 1 : view == View::clauses ? 0.5F : services_.presenting ? 0.34F : 0.4F;
  ui::card("source", share < 1 ? ui::cut_left(area, width * share) : area, [&] {
    if (!has_ompss) {
      ui::heading(trace.program == "ranks" ? "What each rank runs" : "The sequential program");
      draw_source(player_, flow::compiled_notation(trace), "Source");
      return;
    }
    with_buttons ? draw_view_buttons()
                 : ui::heading(view == View::loops ? "The sequential program" : "As OmpSs writes it");
    const bool editable = flow::ran_on_threads(trace) && player_.origin() == TracePlayer::Origin::run;
    const flow::Notation notation =
        view == View::loops ? flow::sequential_notation(trace) : flow::ompss_notation(trace);
    if (const auto clause = draw_source(player_, notation, "Source", editable)) controls_.toggle_clause(*clause);
  });
  if (view == View::loops) return;
  if (view == View::clauses) {
    return ui::card("compiled", area, [&] {
      ui::heading("The code that runs");
      draw_source(player_, flow::compiled_notation(trace), "Compiled source");
    });
  }
  if (has_memory_view(trace)) {
    ui::card("memories", ui::cut_right(area, 0.31F * width), [&] { draw_memories(player_); });
  } else if (services_.presenting) {
    ui::card("findings", ui::cut_right(area, ui::px(320)), [&] { draw_findings(trace, true); });
  }
  ui::card("graph", area, [&] { draw_graph(player_); });
}

void FlowPanel::draw_view_buttons() {
  constexpr std::array views{View::loops, View::clauses, View::graph};
  int chosen = static_cast<int>(std::ranges::find(views, player_.display.view) - views.begin());
  if (ui::choose_one({{"Sequential", "The program before it has tasks (O)"},
                      {"Clauses", "As OmpSs writes it, beside the code that runs (O)"},
                      {"Task graph", "The graph that grows from the clauses (O)"}},
                     chosen))
    show_view(views.at(chosen));
}

void FlowPanel::show_view(View view) {
  if (std::exchange(player_.display.view, view) == View::graph || view != View::graph) return;
  player_.display.growing = true;
  player_.go_to(0);
  player_.toggle_playing();
}

// The title, where the trace came from, and what the current step did.
void FlowPanel::draw_story() const {
  const flow::Trace& trace = *player_.trace();
  const ui::Palette& colours = ui::palette();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ui::Rect area = add_canvas("Story");
  // Both texts of a line shrink alike if they must.
  const auto write_line = [&](float y, const std::string& first, ImU32 first_colour, float large,
                              const std::string& second, ImU32 second_colour, float second_size, bool at_right) {
    const float gap = ui::px(18);
    const float needed = ui::text_width(first, large, ui::Face::bold) + gap + ui::text_width(second, second_size);
    const float scale = needed > area.size().x ? 0.96F * area.size().x / needed : 1;
    ui::draw_label(list, first, {area.min.x, y}, {0, 0.5F}, large * scale, first_colour);
    ui::draw_label(list, second,
                   {at_right ? area.max.x : area.min.x + ui::text_width(first, large * scale, ui::Face::bold) + gap, y},
                   {at_right ? 1.0F : 0.0F, 0.5F}, second_size * scale, second_colour, 0, ui::Face::regular);
  };
  write_line(area.min.y + ui::px(18), trace.title, colours.text, ui::px(ui::title_text),
             player_.running() ? "Running…" : player_.provenance(),
             player_.origin() == TracePlayer::Origin::run ? colours.good : colours.warning, ui::px(ui::body_text),
             true);
  const int step = view() == View::loops ? -1 : player_.current();
  write_line(area.max.y - ui::px(14), step < 0 ? "Start" : headline_of(trace, trace.steps[step]), colours.accent,
             ui::px(ui::large_text),
             step < 0 ? (has_memory_view(trace) ? "No task has run yet. Step on, and watch what the runtime copies."
                                                : "No task has run yet.")
                      : flow::explain(trace, step),
             colours.text, ui::px(ui::large_text - 2), false);
}

Transport FlowPanel::transport() {
  const auto go_by = [this](int steps) { return [this, steps] { player_.go_to(player_.steps_done() + steps); }; };
  const char* const at_start = player_.steps_done() == 0 ? "No task has run yet" : "";
  const char* const at_end = player_.steps_done() == player_.steps() ? "This is the whole run" : "";
  return {player_.playing(),
          {[this] { player_.go_to(0); }, "Before the first task (R)", at_start},
          {go_by(-1), "One step back (←)", at_start},
          {[this] { player_.toggle_playing(); }, "Step through the program in its own order (Space)"},
          {go_by(1), "The next task or taskwait (→)", at_end},
          {[this] { player_.go_to(player_.steps()); }, "Show the whole run (End)", at_end}};
}

void FlowPanel::draw_transport() {
  transport().draw_buttons();
  double done = player_.steps_done();
  if (ui::slider("Steps done", done, 0, player_.steps(), fmt::format("{} of {}", player_.steps_done(), player_.steps()),
                 "Or click a task")) {
    player_.go_to(static_cast<int>(std::lround(done)));
  }
}

void FlowPanel::draw_export_buttons() {
  ui::heading("Save");
  const float width = ui::share_of_row(2);
  if (ui::button("Save PNG", "Save the source, the graph and the timeline (P)", {width})) wants_picture_ = true;
  ImGui::SameLine();
  if (ui::button("Save trace", "Save this run as a file that opens on any computer (Ctrl+S)", {width})) save_trace();
}

std::string FlowPanel::export_name() const { return "flow-" + file_name_from(player_.trace()->program); }

void FlowPanel::save_trace() {
  if (player_.trace() == nullptr) return;
  services_.exports.save(export_name().append(flow::trace_extension),
                         [trace = *player_.trace()] { return flow::trace_text(trace); });
}

std::vector<Shortcut> FlowPanel::shortcuts() {
  const auto choose = [this](int program) { return [this, program] { controls_.choose_program(program); }; };
  const auto move = [this](int task) { return [this, task] { controls_.move_task(task); }; };
  return transport().shortcuts_and({
      {ImGuiKey_None, "Click", "Go to a task, a copy or a line of the program"},
      {ImGuiKey_1, "1  2  3", "The lesson, the heart in strips, or Cholesky", choose(0)},
      {ImGuiKey_2, "", "", choose(1)},
      {ImGuiKey_3, "", "", choose(2)},
      {ImGuiMod_Ctrl | ImGuiKey_1, "Ctrl+1 … 4", "Move a task of the lesson between host and GPU", move(0)},
      {ImGuiMod_Ctrl | ImGuiKey_2, "", "", move(1)},
      {ImGuiMod_Ctrl | ImGuiKey_3, "", "", move(2)},
      {ImGuiMod_Ctrl | ImGuiKey_4, "", "", move(3)},
      // On a French keyboard these type the digits.
      {ImGuiMod_Shift | ImGuiKey_1, "", "", move(0)},
      {ImGuiMod_Shift | ImGuiKey_2, "", "", move(1)},
      {ImGuiMod_Shift | ImGuiKey_3, "", "", move(2)},
      {ImGuiMod_Shift | ImGuiKey_4, "", "", move(3)},
      {ImGuiKey_O, "O", "The sequential program, then its OmpSs clauses, then the graph",
       [this] { show_view(static_cast<View>((static_cast<int>(player_.display.view) + 1) % 3)); }},
      {ImGuiKey_Enter, "Enter", "Run the program again", choose(static_cast<int>(player_.program().index()))},
      {ImGuiKey_P, "P", "Save the picture as a PNG", [this] { wants_picture_ = true; }},
      {ImGuiMod_Ctrl | ImGuiKey_S, "Ctrl+S  T", "Save the trace", [this] { save_trace(); }},
      {ImGuiKey_T, "", "", [this] { save_trace(); }},
  });
}

lecture::Controls FlowPanel::cue_controls() { return flow_cues(player_, controls_); }

std::string FlowPanel::status() const {
  if (player_.trace() == nullptr) return "Running…";
  return fmt::format("Step {} of {}  ·  {}", player_.steps_done(), player_.steps(), player_.provenance());
}

render::ImageNotes FlowPanel::image_notes() const {
  if (player_.trace() == nullptr) return {};
  return {{"Title", player_.trace()->title}, {"Description", status()}};
}

}  // namespace rotor::app
