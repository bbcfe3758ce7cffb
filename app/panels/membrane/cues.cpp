#include "app/panels/membrane/cues.hpp"

#include "app/panels/membrane/controls.hpp"
#include "sim/membrane/limits.hpp"
#include "support/files.hpp"

namespace rotor::app::psys {
namespace {
using namespace lecture;

constexpr std::uint64_t first_seed = 1;

// So that a cue looks the same whatever came before it.
void reset_choices(const CueTargets& parts) {
  parts.controller.stop();
  parts.controller.in_halves = false;
  const EnginePreference& preference = parts.controller.preference();
  if (preference.kind || preference.processor || preference.seed) parts.controller.set_preference({});
  parts.spiking.set_seed(first_seed);
  parts.populations.set_seed(first_seed);
  parts.populations.runs() = population::Session::Request().runs;
}

const Problem* running_problem(const Controller& controller) {
  return controller.snapshot() ? controller.snapshot()->problem.get() : nullptr;
}

std::optional<std::string> running_example(const Controller& controller) {
  for (const auto& [name, document] : example_documents()) {
    if (controller.running_document() && controller.running_document()->text == document->text) return name;
  }
  return std::nullopt;
}

Key input_key(const CueTargets& parts, const char* name, const InputType& type) {
  const auto load = [parts, &type](const std::string& text) {
    reset_choices(parts);
    parts.controller.load([text, &type](const std::stop_token& stop) {
      return family_problem(*families_taking(type)[0], type.parse(text), {}, stop);
    });
  };
  const auto running = [&controller = parts.controller, &type]() -> std::optional<std::string> {
    const Problem* const problem = running_problem(controller);
    if (problem == nullptr || problem->family == nullptr || problem->family->input != &type) return std::nullopt;
    return type.to_text(problem->input);
  };
  return KeyOf<std::string>{name, Role::start, load, running, [&type](const std::string& text) { type.parse(text); }};
}

std::vector<Key> system_keys(const CueTargets& parts) {
  Controller& controller = parts.controller;
  Texts examples;
  for (const auto& [name, document] : example_documents()) examples.push_back(name);
  const auto load_example = [parts](const std::string& name) {
    reset_choices(parts);
    parts.controller.load_document(example_documents().at(name));
  };
  const auto load_random = [parts](double variables) {
    reset_choices(parts);
    parts.controller.load_random_formula(static_cast<int>(variables), 3 * static_cast<int>(variables), first_seed);
  };
  return {KeyOf<std::string>{"model", Role::start, load_example, [&controller] { return running_example(controller); },
                             one_of(examples)},
          input_key(parts, "formula", formula_input), input_key(parts, "number", *family_named("factor").input),
          KeyOf<double>{.name = "random_formula",
                        .role = Role::start,
                        .apply = load_random,
                        .check = whole_between(3, limits::divisions)},
          action_key("experiment", Role::start, [parts] {
            reset_choices(parts);
            parts.controller.load_experiments_formula();
          })};
}

Key family_key(Controller& controller) {
  const auto running = [&controller]() -> std::optional<std::string> {
    const Family* const family = running_problem(controller) != nullptr ? running_problem(controller)->family : nullptr;
    if (family == nullptr || family == families_taking(*family->input)[0]) return std::nullopt;
    return family->name;
  };
  return KeyOf<std::string>{"family", Role::setup,
                            [&controller](const std::string& name) { controller.set_family(family_named(name)); },
                            running, [](const std::string& name) { family_named(name); }};
}

Key seed_key(const CueTargets& parts) {
  const auto set = [parts](double seed) {
    if (parts.view != nullptr) {
      parts.view->set_seed(static_cast<std::uint64_t>(seed));
      if (parts.view == &parts.spiking) parts.view->pause_at_position(0);
      return;
    }
    EnginePreference preference = parts.controller.preference();
    preference.seed = static_cast<std::uint64_t>(seed);
    parts.controller.set_preference(preference);
  };
  const auto chosen = [parts]() -> std::optional<double> {
    if (parts.view == nullptr) return parts.controller.preference().seed;
    return parts.view->seed() != first_seed ? std::optional(parts.view->seed()) : std::nullopt;
  };
  return KeyOf<double>{"seed", Role::setup, set, chosen, whole_between(0, INT32_MAX)};
}

std::vector<Key> setting_keys(const CueTargets& parts) {
  Controller& controller = parts.controller;
  const auto replace = [&controller](const Texts& texts) {
    if (!controller.running_document()) refuse("the cue replaces text, but no model is running");
    const Document& running = *controller.running_document();
    controller.load_document(std::make_shared<Document>(running.name, "", with_replacement(running.text, texts)));
  };
  const auto set_values = [&controller](const Table& values) {
    ModelSettings settings = controller.settings();
    for (const auto& [name, value] : values) settings.values[name] = value;
    controller.set_settings(settings);
  };
  const auto set_engine = [&controller](const std::string& name) {
    EnginePreference preference = controller.preference();
    preference.kind = name == name_of(EngineKind::Generic) ? EngineKind::Generic : EngineKind::Specific;
    controller.set_preference(preference);
  };
  return {family_key(controller),
          KeyOf<Texts>{.name = "replace", .role = Role::setup, .apply = replace, .check = check_replacement},
          KeyOf<Table>{"set", Role::setup, set_values,
                       [&controller] {
                         return controller.settings().values.empty() ? std::nullopt
                                                                     : std::optional(controller.settings().values);
                       }},
          KeyOf<std::string>{"engine", Role::setup, set_engine,
                             [&controller] {
                               const std::optional<EngineKind> kind = controller.preference().kind;
                               return kind ? std::optional<std::string>(name_of(*kind)) : std::nullopt;
                             },
                             one_of({name_of(EngineKind::Generic), name_of(EngineKind::Specific)})},
          seed_key(parts),
          KeyOf<double>{"runs", Role::setup,
                        [parts](double runs) { parts.populations.runs() = static_cast<std::int64_t>(runs); },
                        [parts] {
                          return parts.view == &parts.populations ? std::optional<double>(parts.populations.runs())
                                                                  : std::nullopt;
                        },
                        whole_between(1, 100'000)}};
}

std::vector<Key> shown_keys(const CueTargets& parts) {
  Controller& controller = parts.controller;
  const Texts sides{"rules", "membrane"};
  const auto select = [&controller](bool on) {
    if (controller.in_halves) controller.toggle_halves();
    if (on) controller.choose_next_way();
  };
  const auto choose = [&controller](double way) {
    if (!controller.selecting()) return;
    const std::vector<ShownContest>& contests = controller.snapshot()->selection->contests;
    const auto contest = std::ranges::find_if(contests, [&](const ShownContest& one) { return one.ways > 1; });
    if (contest == contests.end() || way > static_cast<double>(contest->ways))
      refuse("the rules have no way {} here", way);
    controller.choose(contest - contests.begin(), static_cast<std::size_t>(way) - 1);
  };
  return {choice_key("show", controller.view, {"diagram", "map", "compare", "tree", "simulator", "density"}),
          flag_key("edit", parts.editing),
          KeyOf<bool>{"selection", Role::detail, select, [&controller] { return controller.selecting(); }, [](bool) {},
                      false},
          KeyOf<double>{.name = "way", .role = Role::detail, .apply = choose, .check = whole_between(1, 1000)},
          KeyOf<std::string>{"side", Role::detail,
                             [&controller, sides](const std::string& name) {
                               controller.side() = static_cast<Side>(index_of(sides, name));
                             },
                             [parts, sides] {
                               return parts.view != nullptr
                                          ? std::nullopt
                                          : std::optional(sides[static_cast<int>(parts.controller.side())]);
                             },
                             one_of(sides)}};
}

Playback playback_of(const CueTargets& parts) {
  Controller& controller = parts.controller;
  const auto playing = [parts] {
    return parts.view != nullptr ? parts.view->transport().playing : parts.controller.playing();
  };
  return {[parts, &controller]() -> double {
            if (parts.view != nullptr) return parts.view->position();
            return controller.snapshot() ? static_cast<double>(controller.snapshot()->step) : 0;
          },
          playing,
          [parts, &controller](double step) {
            if (parts.view != nullptr) return parts.view->pause_at_position(step);
            controller.in_halves = false;
            std::isfinite(step) ? controller.go_to(std::llround(step)) : controller.run_to_end();
          },
          [parts, playing] {
            if (playing()) return;
            parts.controller.in_halves = false;
            parts.view != nullptr ? parts.view->play() : parts.controller.toggle_playing();
          }};
}

}  // namespace

lecture::Controls membrane_cues(const CueTargets& parts) {
  Controller& controller = parts.controller;
  std::vector<Key> keys;
  for (const std::vector<Key>& group : {system_keys(parts), setting_keys(parts), shown_keys(parts)})
    keys.insert(keys.end(), group.begin(), group.end());
  const Playback playback = playback_of(parts);
  return {keys, playback,
          [parts, playing = playback.playing] {
            return playing() || !(parts.controller.busy() || (parts.view != nullptr && parts.view->busy()));
          },
          [&controller] { return running_problem(controller) != nullptr ? running_problem(controller)->title : ""; },
          [&controller]() -> std::optional<SavedRun> {
            const SharedDocument& document = controller.running_document();
            if (!document || running_example(controller)) return std::nullopt;
            return SavedRun{std::filesystem::path(document->name).filename(), [document] { return document->text; }};
          }};
}

}  // namespace rotor::app::psys
