#include "app/panels/heart/keys.hpp"

#include "sim/cardiac/files/scenario_file.hpp"
#include "sim/cardiac/live/comparison.hpp"

namespace rotor::app::heart {
namespace {
using namespace cardiac;

template <class Enum>
void cycle(Enum& value, Enum last) {
  value = value == last ? Enum{} : static_cast<Enum>(static_cast<int>(value) + 1);
}

void next_kernel(Heart& heart, int direction) {
  heart.client.change_setup([direction](Setup& setup) {
    const auto table = offered_kernels();
    auto index = std::ranges::find(table, setup.kernel, &KernelInfo::name) - table.begin();
    do {
      index = (index + direction + std::ssize(table)) % std::ssize(table);
    } while (!table[index].get().unavailable_reason(setup.precision).empty());
    setup.kernel = table[index].get().name;
  });
}

void next_colour_map(Settings& settings) {
  const auto maps = render::colour_maps();
  settings.colour_map = maps[(&render::find_colour_map(settings.colour_map) - maps.data() + 1) % maps.size()].name;
}

}  // namespace

std::vector<Shortcut> heart_shortcuts(Heart& heart, Exporter& exporter, Measurements& measurements) {
  View& view = heart.view;
  const auto rewind = [&](int checkpoints) { return [&heart, checkpoints] { heart.rewind_by(checkpoints); }; };
  const auto scale_pace = [&](double factor) {
    return [&heart, factor] {
      heart.client.post([pace = std::clamp(heart.snapshot().pace * factor, 1.0, 1000.0)](Session& session) {
        session.pacer().pace = pace;
      });
    };
  };
  const auto scale_brush = [&](double factor) {
    return [&view, factor] { view.brush = std::clamp(view.brush * factor, View::min_brush, View::max_brush); };
  };
  const auto take = [&](Tool tool) { return [&view, tool] { view.tool = tool; }; };
  const auto next_stage = [&view, comparing = heart.main().scenario().title == comparison_title] {
    if (std::exchange(view.tab, Tab::kernel) == Tab::kernel) cycle(view.stage, Stage::cards);
    if (view.stage == Stage::comparison && !comparing) view.stage = Stage::source;  // only F2 replaces the run
  };
  const auto toggle_blocks = [&view] {
    view.show_blocks = std::exchange(view.tab, Tab::kernel) != Tab::kernel || !view.show_blocks;
  };
  const auto measure = [&] {
    if (view.shown_stage() >= Stage::speedups && view.stage <= Stage::roofline) measurements.start(heart);
  };

  std::vector<Shortcut> keys{
      {ImGuiKey_None, "1 to 8", "Scenarios"},
      {ImGuiKey_Space, "Space", "Play or pause", [&] { heart.toggle_running(); }},
      {ImGuiKey_N, "N", "One step", [&] { heart.single_step(); }, true},
      {ImGuiKey_R, "R  Home", "Reset", [&] { heart.restart(); }},
      {ImGuiKey_Home, "", "", [&] { heart.restart(); }},
      {ImGuiKey_LeftArrow, "←  →", "Back or on; also Page Up and Down", rewind(-1), true},
      {ImGuiKey_RightArrow, "", "", rewind(1), true},
      {ImGuiKey_PageUp, "", "", rewind(-1), true},
      {ImGuiKey_PageDown, "", "", rewind(1), true},
      {ImGuiKey_UpArrow, "↑  ↓", "Faster, slower", scale_pace(1.25), true},
      {ImGuiKey_DownArrow, "", "", scale_pace(0.8), true},
      {ImGuiKey_F, "F", "As fast as it goes", [&] { heart.toggle_full_speed(); }},
      {ImGuiKey_T, "T  S  E", "Stimulate, paint scar, erase scar", take(Tool::stimulate)},
      {ImGuiKey_S, "", "", take(Tool::scar)},
      {ImGuiKey_E, "", "", take(Tool::erase)},
      {ImGuiKey_M, "M  O", "Place a pacemaker, a probe", take(Tool::pacemaker)},
      {ImGuiKey_O, "", "", take(Tool::probe)},
      {ImGuiKey_LeftBracket, "[  ]", "Smaller, larger brush", scale_brush(0.8), true},
      {ImGuiKey_RightBracket, "", "", scale_brush(1.25), true},
      {ImGuiKey_D, "D", "Defibrillate", [&] { heart.defibrillate(); }},
      {ImGuiKey_V, "V  C", "Next view, next colour map", [&] { cycle(view.field, Field::phase); }},
      {ImGuiKey_C, "", "", [&] { next_colour_map(heart.services.settings); }},
      {ImGuiKey_None, "Wheel", "Zoom; drag with the right button to pan"},
      {ImGuiKey_0, "0", "The whole tissue", [&] { view.camera = {}; }},
      {ImGuiKey_Tab, "Tab", "Next page of controls", [&] { cycle(view.tab, Tab::output); }},
      {ImGuiKey_K, "K  Shift+K", "Next, previous kernel", [&] { next_kernel(heart, 1); }},
      {ImGuiMod_Shift | ImGuiKey_K, "", "", [&] { next_kernel(heart, -1); }},
      {ImGuiKey_B, "B", "Blocks and halos", toggle_blocks},
      {ImGuiKey_G, "G  Enter", "Source, warp, race and charts; measure", next_stage},
      {ImGuiKey_Enter, "", "", measure},
      {ImGuiKey_P, "P", "Save what is in front as a PNG", [&] { exporter.save_front(); }},
      {ImGuiMod_Ctrl | ImGuiKey_S, "Ctrl+S", "Save the whole state", [&] { exporter.save_state(); }},
  };
  ImGuiKeyChord digit = ImGuiKey_1;
  for (const BuiltInScenario& built_in : built_in_scenarios())
    keys.push_back({digit++, "", "", [&] { heart.load(built_in.scenario); }});
  return keys;
}

void replace_shortcuts(std::vector<Shortcut>& keys, const std::vector<Shortcut>& replacements) {
  const auto replaced = [&](ImGuiKeyChord key) {
    return key != ImGuiKey_None && std::ranges::count(replacements, key, &Shortcut::key) != 0;
  };
  // The scenarios' keys go together.
  const auto is_scenario = [](const Shortcut& old) {
    return old.meaning == "Scenarios" || (old.key >= ImGuiKey_1 && old.key <= ImGuiKey_9);
  };
  std::erase_if(keys, [&](const Shortcut& old) { return replaced(is_scenario(old) ? ImGuiKey_1 : old.key); });
  keys.insert(keys.begin(), replacements.begin(), replacements.end());
}

}  // namespace rotor::app::heart
