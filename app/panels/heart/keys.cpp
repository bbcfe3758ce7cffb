#include "app/panels/heart/keys.hpp"

#include "app/panels/heart/model/model_kernels.hpp"
#include "app/panels/heart/volume/projection.hpp"
#include "sim/cardiac/files/scenario_file.hpp"
#include "sim/cardiac/live/comparison.hpp"

namespace rotor::app::heart {
namespace {
using namespace cardiac;

template <class Enum>
void cycle(Enum& value, Enum last) {
  value = value >= last ? Enum{} : static_cast<Enum>(static_cast<int>(value) + 1);
}

// Where several share the key, the one after the present one.
void load_model_scenario(Heart& heart, int function_key) {
  const auto all = model_scenarios();
  const auto present = std::ranges::find(all, heart.main().scenario().title, &ModelScenario::title);
  const bool has_next =
      all.end() - present > 1 && present[0].function_key == function_key && present[1].function_key == function_key;
  heart.load(has_next ? present[1] : *std::ranges::find(all, function_key, &ModelScenario::function_key));
}

void next_kernel(Heart& heart, int direction) {
  if (heart.main().scenario().model) return switch_model_kernel(heart);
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
      const double scale = heart.main().scenario().scales().time;
      heart.client.post([pace = std::clamp(heart.snapshot().pace * factor, scale, 1000 * scale)](Session& session) {
        session.pacer().pace = pace;
      });
    };
  };
  const auto scale_brush = [&](double factor) {
    return [&view, factor] { view.brush = std::clamp(view.brush * factor, View::min_brush, View::max_brush); };
  };
  const auto take = [&](Tool tool) { return [&view, tool] { view.tool = tool; }; };
  const auto toggle = [&](Column column) {
    return [&view, column] { view.show(view.shows(column) ? Column::signals : column); };
  };
  const auto take_line = [&view] {
    view.show(Column::restitution);
    view.tool = Tool::line;
  };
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
      {ImGuiKey_9, "9", "The next scenario in three dimensions", [&] { heart.load_next_volume(); }},
      {ImGuiKey_None, "F3 to F10", "But for F5: other models, alternans, restitution"},
      {ImGuiKey_Space, "Space  N", "Play or pause; one step", [&] { heart.toggle_running(); }},
      {ImGuiKey_N, "", "", [&] { heart.single_step(); }, true},
      {ImGuiKey_R, "R  Home", "Reset", [&] { heart.restart(); }},
      {ImGuiKey_Home, "", "", [&] { heart.restart(); }},
      {ImGuiKey_LeftArrow, "←  →", "Back or on; also Page Up and Down", rewind(-1), true},
      {ImGuiKey_RightArrow, "", "", rewind(1), true},
      {ImGuiKey_PageUp, "", "", rewind(-1), true},
      {ImGuiKey_PageDown, "", "", [&] { heart.client.post(&Session::go_on); }, true},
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
      {ImGuiKey_D, "D  Ctrl+Z", "Defibrillate; undo, and Ctrl+Y redoes", [&] { heart.defibrillate(); }},
      {ImGuiMod_Ctrl | ImGuiKey_Z, "", "", [&] { heart.undo(false); }},
      {ImGuiMod_Ctrl | ImGuiKey_Y, "", "", [&] { heart.undo(true); }},
      {ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_Z, "", "", [&] { heart.undo(true); }},
      {ImGuiKey_V, "V  C", "Next view, next colour map", [&] { cycle(view.field, Field::phase); }},
      {ImGuiKey_C, "", "", [&] { next_colour_map(heart.services.settings); }},
      {ImGuiKey_Q, "Q  A  I  W", "Equations, restitution, activation map, draw a line", toggle(Column::equations)},
      {ImGuiKey_A, "", "", toggle(Column::restitution)},
      {ImGuiKey_I, "", "", [&] { view.toggle_activation_map(); }},
      {ImGuiKey_W, "", "", take_line},
      {ImGuiKey_0, "Wheel  0", "Zoom, and the right button pans; zoom out", [&] { view.camera = {}; }},
      {ImGuiKey_Tab, "Tab", "Next page of controls", [&] { cycle(view.tab, Tab::output); }},
      {ImGuiKey_K, "K  Shift+K", "Next, previous kernel", [&] { next_kernel(heart, 1); }},
      {ImGuiMod_Shift | ImGuiKey_K, "", "", [&] { next_kernel(heart, -1); }},
      {ImGuiMod_Shift | ImGuiKey_B, "Shift+B  U", "Blocks and halos; your own kernel", toggle_blocks},
      {ImGuiKey_U, "", "", [&] { view.tab = Tab::kernel, view.stage = Stage::check; }},
      {ImGuiKey_G, "G  Enter", "Source, warp, race and charts; measure", next_stage},
      {ImGuiKey_Enter, "", "", measure},
      {ImGuiKey_P, "P", "Save what is in front as a PNG", [&] { exporter.save_front(); }},
      {ImGuiMod_Ctrl | ImGuiKey_S, "Ctrl+S", "Save the whole state", [&] { exporter.save_state(); }},
  };
  if (heart.main().scenario().anatomy) {
    const auto move_cut = [&view](double by) {
      return [&view, by] { view.cut_depth = std::clamp(view.cut_depth + by, View::min_cut, View::max_cut); };
    };
    keys.insert(
        std::ranges::find(keys, ImGuiKey_0, &Shortcut::key),
        {{ImGuiKey_X, "X  Y", "See through; turn slowly. A drag orbits", [&] { view.see_through = !view.see_through; }},
         {ImGuiKey_Y, "", "", [&] { view.turns = !view.turns; }},
         {ImGuiKey_Z, "Z  −  +", "Cut it open; less, more deeply", [&] { toggle_cut(heart); }},
         {ImGuiKey_Comma, "", "", move_cut(-0.04), true},
         {ImGuiKey_Minus, "", "", move_cut(-0.04), true},
         {ImGuiKey_Equal, "", "", move_cut(0.04), true}});
  }
  ImGuiKeyChord digit = ImGuiKey_1;
  for (const BuiltInScenario& built_in : built_in_scenarios())
    keys.push_back({digit++, "", "", [&] { heart.load(built_in.scenario); }});
  for (int last = 0; const ModelScenario& entry : model_scenarios()) {
    if (const int key = entry.function_key; std::exchange(last, key) != key)
      keys.push_back({ImGuiKey_F1 + key - 1, "", "", [&heart, key] { load_model_scenario(heart, key); }});
  }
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
