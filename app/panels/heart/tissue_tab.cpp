#include <fmt/format.h>

#include "app/panels/heart/quantities.hpp"
#include "app/panels/heart/tabs.hpp"
#include "app/panels/heart/volume/projection.hpp"
#include "app/ui/menu.hpp"
#include "app/ui/widgets.hpp"
#include "sim/cardiac/files/scenario_file.hpp"

namespace rotor::app::heart {
namespace {
using namespace cardiac;

void draw_scenarios(Heart& heart) {
  const auto scenarios = built_in_scenarios();
  std::vector<ui::Choice> choices;
  int chosen = -1;
  for (const auto& [name, scenario] : scenarios) {
    if (scenario.title == heart.main().scenario().title) chosen = static_cast<int>(choices.size());
    choices.push_back({scenario.title, fmt::format("Key {}. {}", choices.size() + 1, scenario.watch)});
  }
  if (ui::choose(choices, chosen, 2)) heart.load(scenarios[chosen].scenario);

  const auto entries = [] {
    std::vector<ui::Choice> volumes;
    for (const VolumeScenario& entry : volume_scenarios()) volumes.push_back({std::string(entry.title)});
    volumes.push_back({"Open a shape…", "A VTK image, .vti or .vtk (Ctrl+O, or drop it on the window)"});
    return volumes;
  };
  const Scenario& present = heart.main().scenario();
  chosen = ui::menu("Volumes", present.anatomy ? present.title : "In three dimensions",
                    "A ventricle, and scroll waves in a slab (9 goes through them)", entries);
  if (chosen >= 0 && chosen < std::ssize(volume_scenarios())) heart.load(volume_scenarios()[chosen]);
  if (chosen == std::ssize(volume_scenarios())) heart.services.wants_open_dialog = true;
}

void draw_clear_buttons(Heart& heart) {
  const Scenario& scenario = heart.main().scenario();
  const auto is_pacemaker = [](const Stimulus& stimulus) { return stimulus.every != 0; };
  const float width = ui::share_of_row(4), wider = 1.45F * width, narrower = 0.85F * width;
  const auto clear = [&](const std::string& what, bool any, Session::Edit change) {
    const float own_width = what == "Pacemakers" ? wider : narrower;
    if (!ui::button(what + "##clear", "Remove them all", {own_width, false, any ? "" : "There are none"})) return;
    heart.client.post(&Session::begin_undo_step);
    heart.client.edit(std::move(change));
  };
  clear("Scars", !scenario.scars.empty(), &Simulation::remove_scars);
  ImGui::SameLine();
  clear("Pacemakers", std::ranges::any_of(scenario.stimuli, is_pacemaker), [=](Simulation& simulation) {
    std::vector<Stimulus> stimuli = simulation.scenario().stimuli;
    std::erase_if(stimuli, is_pacemaker);
    simulation.set_stimuli(std::move(stimuli));
  });
  ImGui::SameLine();
  clear("Probes", !scenario.probes.empty(), [](Simulation& simulation) { simulation.set_probes({}); });
  ImGui::SameLine();
  if (ui::button("Undo", "The last change to any of these (Ctrl+Z). Ctrl+Y redoes it", {ui::whole_row}))
    heart.undo(false);
}

void draw_tools(Heart& heart) {
  View& view = heart.view;
  const float width = ui::share_of_row(3);
  ui::choose_one({{"Stimulate", heart.main().scenario().anatomy ? "Click to excite the tissue (T)"
                                                                : "Click or drag to excite the tissue (T)"},
                  {"Scar", "Paint tissue that neither fires nor conducts (S)"},
                  {"Erase", "Turn scar back into resting tissue (E)"},
                  {"Pacemaker", "Click to place a stimulus that repeats (M)"},
                  {"Probe", "Click to follow one cell in the plots (O)"}},
                 view.tool, 3);
  ImGui::SameLine();
  if (ui::button("Defibrillate", "Excite every cell at once (D)", {width})) heart.defibrillate();
  const bool pacing = view.tool == Tool::pacemaker;
  const float slider_width = ui::share_of_row(pacing ? 2 : 1);
  ui::slider("Brush", view.brush, View::min_brush, View::max_brush, fmt::format("{:.1f}%", 200 * view.brush),
             "Its width, as a share of the tissue's ([ and ])", true, slider_width, {200});
  if (!pacing) return;
  ImGui::SameLine();
  const Scales& scales = heart.main().scenario().scales();
  ui::slider("Period", view.pacemaker_period, 15, 300, time_text(view.pacemaker_period * scales.time, scales),
             "Time between the beats of the next pacemaker", true, slider_width, {scales.time});
}

void draw_view_choices(Heart& heart) {
  Settings& settings = heart.services.settings;
  ui::choose_one({{"Excitation", "The voltage across the cell membrane (V)"},
                  {"Recovery", "The state that must return to rest before a cell can fire again (V)"},
                  {"Phase", "How far each cell is through its beat. All phases meet at a tip (V)"}},
                 heart.view.field);
  std::vector<ui::Choice> maps;
  for (const render::ColourMap& map : render::colour_maps()) {
    maps.push_back(
        {map.name, "Colour map (C)", heart.view.field == Field::phase ? "Phase has a cyclic map of its own" : ""});
  }
  int chosen = static_cast<int>(&render::find_colour_map(settings.colour_map) - render::colour_maps().data());
  if (ui::choose(maps, chosen)) settings.colour_map = maps[chosen].label;
}

void draw_volume_choices(Heart& heart) {
  View& view = heart.view;
  const float width = ui::share_of_row(3);
  const auto toggle = [width](const char* label, const char* tip, bool& value) {
    if (ui::button(label, tip, {width, value})) value = !value;
  };
  toggle("Filaments", "Draw the lines that scroll waves turn about", heart.services.settings.show_tips);
  ImGui::SameLine();
  toggle("Turn", "Slowly, by itself (Y)", view.turns);
  ImGui::SameLine();
  const char* const how = "A drag orbits, the wheel zooms and the right button pans. This undoes them (0)";
  if (ui::button("First view", how, {width, false, view.camera != Camera{} ? "" : how})) view.camera = {};

  ui::choose_one({{"Surface", "The tissue's outside, lit. Streaks show its fibres (X)"},
                  {"See through", "The wavefronts inside the tissue (X)"}},
                 view.see_through);
  if (ui::button("Cut", "Take away the side that faces you (Z)", {width, view.cut_towards.has_value()}))
    toggle_cut(heart);
  ImGui::SameLine();
  if (ui::slider("Depth", view.cut_depth, View::min_cut, View::max_cut, fmt::format("{:.0f}%", 100 * view.cut_depth),
                 "How much the cut takes away (− and +)", false, ui::whole_row, {100}) &&
      !view.cut_towards)
    toggle_cut(heart);
}

void draw_sheet_choices(Heart& heart) {
  Settings& settings = heart.services.settings;
  const float width = ui::share_of_row(3);
  if (ui::button("Tips", "Mark each spiral's tip and the way it turns", {width, settings.show_tips}))
    settings.show_tips = !settings.show_tips;
  ImGui::SameLine();
  if (ui::button("Trails", "Draw where the tips have been", {width, settings.show_trails}))
    settings.show_trails = !settings.show_trails;
  ImGui::SameLine();
  const char* const how = "The wheel zooms and the right button pans. This shows the whole tissue again (0)";
  if (ui::button("Zoom out", how, {width, false, heart.view.camera.zoom > 1 ? "" : how})) heart.view.camera = {};
}

}  // namespace

void draw_tissue_tab(Heart& heart) {
  ui::heading("Scenario");
  draw_scenarios(heart);
  ui::heading("Tool");
  draw_tools(heart);
  ui::heading("Remove");
  draw_clear_buttons(heart);
  ui::heading("View");
  draw_view_choices(heart);
  heart.main().scenario().anatomy ? draw_volume_choices(heart) : draw_sheet_choices(heart);
}

}  // namespace rotor::app::heart
