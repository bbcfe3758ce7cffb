#include "app/panels/improve/improve_panel.hpp"

#include <fmt/format.h>

#include "app/panels/improve/views.hpp"
#include "app/ui/widgets.hpp"
#include "sim/gpu/device.hpp"
#include "sim/improve/record_file.hpp"

namespace rotor::app::evolution {
namespace {
using namespace improve;

std::string headline(const Evolution& evolution) {
  if (evolution.searching() && evolution.record() == nullptr)
    return evolution.start_from == Start::v4 ? "Timing v4 and v5" : "Checking the kernel";
  if (evolution.shown_stage() == Stage::method) return "Evolve a faster kernel";
  const double rate = evolution.best().rate;
  const std::string stage = evolution.winner() != nullptr        ? "Winner"
                            : evolution.phase() == Phase::finals ? "Finals"
                                                                 : fmt::format("Generation {}", evolution.generation());
  if (evolution.users() != nullptr) {
    return evolution.record()->card.empty()
               ? fmt::format("{}: {:.1f}% fewer instructions", stage, 100 * (1 - evolution.v4() / rate))
               : fmt::format("{}: {:.2f} times as fast as it was written", stage, rate / evolution.v4());
  }
  return fmt::format("{}: {:.2f} times v4, {:.0f}% of v5", stage, rate / evolution.v4(), 100 * rate / evolution.v5());
}

std::string conditions(const Evolution& evolution) {
  const Record& record = *evolution.record();
  if (record.users && record.card.empty())
    return fmt::format("{}  ·  counted by the emulator, and not timed", record.users->file);
  return fmt::format("{0} on {1}  ·  {2} × {2} cells in {3}",
                     record.users           ? record.users->file
                     : evolution.recorded() ? "Recorded"
                                            : "Run here",
                     record.card, record.plan.n, name_of(record.plan.precision));
}

}  // namespace

std::vector<std::string> ImprovePanel::extensions() const { return {record_extension}; }

FilePanel::Show ImprovePanel::read(const std::filesystem::path& file) {
  return [this, record = read_record(file)](const Loading&) mutable { evolution_.replay(std::move(record), true); };
}

std::string ImprovePanel::status() const {
  if (evolution_.record() == nullptr)
    return gpu::device().available() ? "Ready to search on " + gpu::device().name : "";
  const Plan& plan = evolution_.record()->plan;
  return fmt::format("{}  ·  {} search, seed {}  ·  {:.0f} s  ·  {} mutants had machine code seen before",
                     conditions(evolution_), name_of(plan.method), plan.seed, evolution_.seconds(),
                     evolution_.shown().tally.repeats);
}

void ImprovePanel::save_picture() { evolution_.services.screen_exports.push_back({picture_area_, "evolution"}); }

std::vector<Shortcut> ImprovePanel::shortcuts() {
  Evolution& evolution = evolution_;
  const auto start = [&] {
    if (!evolution.searching()) evolution.start();
  };
  const auto next_stage = [&] {
    evolution.stage = static_cast<Stage>(evolution.stage < Stage::method ? static_cast<int>(evolution.stage) + 1 : 0);
  };
  return transport_of(evolution).shortcuts_and({
      {ImGuiKey_S, "S", "Start a search", start},
      {ImGuiKey_F, "F", "Finish now", [&] { evolution.finish_early(); }},
      {ImGuiKey_G, "G", "Speed, source, method", next_stage},
      {ImGuiKey_M, "M  Shift+B", "The grammar; a mutation and a crossover", [&] { evolution.stage = Stage::grammar; }},
      {ImGuiMod_Shift | ImGuiKey_B, "", "", [&] { evolution.stage = Stage::breeding; }},
      {ImGuiKey_P, "P", "Save the picture as a PNG", [this] { save_picture(); }},
      {ImGuiMod_Ctrl | ImGuiKey_S, "Ctrl+S", "Save the search", [&] { evolution.save_record(); }},
  });
}

lecture::Controls ImprovePanel::cue_controls() { return evolution_cues(evolution_); }

void ImprovePanel::draw_exports() {
  ui::heading("Save");
  const float width = ui::share_of_row(2);
  if (ui::button("Save PNG", "A PNG of the chart and the best genome (P)", {width})) save_picture();
  ImGui::SameLine();
  const char* const nothing = evolution_.record() == nullptr ? "There is no search yet" : "";
  if (evolution_.users() != nullptr
          ? ui::button("Save .cu", "The winner as a file, and its diff (Ctrl+S)",
                       {width, false, evolution_.winner() != nullptr ? "" : "There is no winner yet"})
          : ui::button("Save search", "A file that replays on any computer (Ctrl+S)", {width, false, nothing}))
    evolution_.save_record();
}

void ImprovePanel::draw(ui::Rect area) {
  evolution_.update(ImGui::GetIO().DeltaTime);
  if (!evolution_.services.presenting) {
    ui::card("controls", ui::cut_controls(area), [&] {
      draw_controls(evolution_);
      draw_exports();
    });
    ui::card("transport", ui::cut_bottom(area, ui::card_height(ImGui::GetFrameHeight())),
             [&] { draw_transport(evolution_); });
  }
  picture_area_ = area;
  const bool of_v4 =
      evolution_.record() != nullptr ? evolution_.users() == nullptr : evolution_.start_from == Start::v4;
  if (area.size().x > ui::px(1050) && evolution_.shown_stage() < Stage::grammar &&
      (of_v4 || evolution_.users() != nullptr)) {
    ui::card("switches", ui::cut_right(area, std::min(ui::px(470), 0.38F * area.size().x)),
             [&] { of_v4 ? draw_switches(evolution_) : draw_gains(evolution_); });
  }
  draw_stage(area);
}

void ImprovePanel::draw_stage(ui::Rect where) {
  const Stage stage = evolution_.shown_stage();
  if (stage == Stage::speed) {
    ui::card("edits", ui::cut_bottom(where, (evolution_.users() != nullptr ? 0.3F : 0.19F) * where.size().y),
             [&] { draw_line_edits(evolution_); });
    ui::card("tally", ui::cut_bottom(where, ui::card_height(ui::px(62))), [&] { draw_tally(evolution_); });
  }
  ui::card("stage", where, [&] {
    ui::title(headline(evolution_));
    if (stage == Stage::method) return draw_method(evolution_.start_from != Start::v4);
    ui::text(conditions(evolution_), evolution_.recorded() ? ui::palette().warning : ui::palette().good);
    if (stage == Stage::grammar) return draw_grammar(evolution_);
    if (stage == Stage::breeding) return draw_breeding(evolution_);
    stage == Stage::source ? draw_source(evolution_) : draw_speed_chart(evolution_);
  });
}

}  // namespace rotor::app::evolution
