#include "app/panels/heart/cues.hpp"

#include <future>

#include "app/panels/heart/quantities.hpp"
#include "sim/cardiac/model/cell_model.hpp"
#include "sim/check/source/samples.hpp"
#include "support/files.hpp"

namespace rotor::app::heart {
namespace {
using namespace cardiac;
using namespace lecture;

constexpr double cue_brush = 0.03;

// By their names.
std::map<std::string, std::string> scenario_titles() {
  std::map<std::string, std::string> titles;
  for (const auto& [name, scenario] : built_in_scenarios()) titles[name] = scenario.title;
  for (const ModelScenario& entry : model_scenarios()) titles[std::string(entry.name)] = entry.title;
  for (const VolumeScenario& entry : volume_scenarios()) titles[std::string(entry.name)] = entry.title;
  return titles;
}

std::optional<std::string> unedited_scenario(const Heart& heart) {
  if (heart.snapshot().is_edited || !heart.scenario_file.file().empty()) return std::nullopt;
  for (const auto& [name, title] : scenario_titles()) {
    if (title == heart.main().scenario().title) return name;
  }
  return std::nullopt;
}

// So that a cue looks the same whatever came before it.
void start_scenario(const CueTargets& parts, const std::string& name) {
  Heart& heart = parts.heart;
  if (parts.comparison.active()) heart.view.tab = Tab::tissue;
  heart.client.post([](Session& session) { session.pacer().set_full_speed(false); });
  if (heart.main().setup.kernel != find_kernel("auto").name) heart.choose_kernel("auto");
  heart.load_built_in(name);
}

void choose_runnable_kernel(Heart& heart, const std::string& name) {
  const std::string reason = find_kernel(name).unavailable_reason(heart.main().setup.precision);
  if (reason.empty() || find_kernel(name).is_a_users()) return heart.choose_kernel(name);
  heart.services.notices.info(
      fmt::format("{} cannot run here, so {} goes on: {}.", name, heart.main().kernel().name, reason));
}

void set_constants(Session& session, const Table& values) {
  const Scenario& scenario = session.simulation().scenario();
  Dynamics dynamics = scenario.model.value();
  const std::vector<cell::Variable>& constants = dynamics.cell->equations->constants;
  for (const auto& entry : values) {
    const auto found = std::ranges::find_if(constants, [&](const cell::Variable& one) {
      return one.name == entry.first || short_name(one.name) == entry.first;
    });
    if (found == constants.end())
      refuse("the cue sets '{}', which is no constant of {}", entry.first, scenario.model_title());
    dynamics.constants[found - constants.begin()] = entry.second;
  }
  session.change_model(dynamics, scenario.longest_dt);
}

void set_parameters(Session& session, const Table& values) {
  if (session.simulation().scenario().model) return set_constants(session, values);
  Parameters parameters = session.simulation().scenario().parameters;
  for (const auto& [name, value] : values) {
    const auto info = std::ranges::find(parameter_table, name, &ParameterInfo::name);
    if (info == parameter_table.end()) refuse("the cue sets '{}', which is no parameter of Aliev-Panfilov", name);
    if (value < info->low || value > info->high)
      refuse("the cue sets {}, which goes from {} to {}", name, info->low, info->high);
    parameters.*info->member = value;
  }
  session.edit([&](Simulation& simulation) { simulation.ease_parameters_to(parameters); });
}

auto points_of(std::size_t count) {
  return [count](const Numbers& numbers) {
    if (numbers.size() != 2 * count && numbers.size() != 3 * count)
      refuse("it takes {} numbers, or {} in a volume", 2 * count, 3 * count);
    std::ranges::for_each(numbers, between(0, 1));
  };
}

// In a volume they are shares of its box.
Point point_at(std::span<const double> shares, const Scenario& scenario) {
  const Point size = scenario.size();
  return {shares[0] * size.x, shares[1] * size.y, shares.size() == 3 ? shares[2] * size.z : 0};
}

std::vector<Key> start_keys(const CueTargets& parts) {
  Heart& heart = parts.heart;
  Texts names;
  for (const auto& [name, title] : scenario_titles()) names.push_back(name);
  const auto open_example = [parts](const std::string& name) {
    if (parts.comparison.active()) parts.heart.view.tab = Tab::tissue;
    const check::Sample sample = name == "planted-bugs" ? check::planted_bugs() : check::first_attempt();
    parts.heart.users.open({sample.name, std::string(sample.text)});
  };
  return {KeyOf<std::string>{"scenario", Role::start, std::bind_front(start_scenario, parts),
                             [&heart] { return unedited_scenario(heart); }, one_of(names)},
          KeyOf<std::string>{.name = "example",
                             .role = Role::start,
                             .apply = open_example,
                             .check = one_of({"planted-bugs", "first-attempt"})}};
}

std::vector<Key> setup_keys(const CueTargets& parts) {
  Heart& heart = parts.heart;
  // The comparison has a grid, a kernel and a pace of its own.
  const auto given = [&comparison = parts.comparison](bool differs, auto value) {
    return differs && !comparison.active() ? std::optional(value) : std::nullopt;
  };
  return {KeyOf<double>{"n", Role::setup, [&heart](double n) { heart.set_grid_size(static_cast<int>(n)); },
                        [&heart, given] {
                          return given(heart.main().scenario().n != heart.snapshot().loaded_n,
                                       heart.main().scenario().n);
                        },
                        whole_between(min_grid_size, max_grid_size)},
          KeyOf<std::string>{
              "precision", Role::setup,
              [&heart](const std::string& name) {
                heart.client.change_setup([name](Setup& setup) { setup.precision = parse_precision(name); });
              },
              [&heart, given] { return given(heart.main().setup.precision == Precision::f64, std::string("f64")); },
              one_of({"f32", "f64"})},
          KeyOf<std::string>{"kernel", Role::setup,
                             [&heart](const std::string& name) { choose_runnable_kernel(heart, name); },
                             [&heart, given] {
                               const std::string& name = heart.main().setup.kernel;
                               return given(name != find_kernel("auto").name && !find_kernel(name).is_a_users(), name);
                             },
                             check_kernel_name},
          KeyOf<Table>{"set", Role::setup,
                       [&heart](const Table& values) {
                         heart.client.post([values](Session& session) { set_parameters(session, values); });
                       }},
          KeyOf<Texts>{.name = "replace",
                       .role = Role::setup,
                       .apply =
                           [parts](const Texts& texts) {
                             parts.editor.apply(with_replacement(equations_of(parts.heart.main().scenario()), texts));
                           },
                       .check = check_replacement},
          action_key("restart", Role::setup, [&heart] { heart.restart(); }),
          KeyOf<double>{
              "pace", Role::setup,
              [&heart](double pace) { heart.client.post([pace](Session& session) { session.pacer().pace = pace; }); },
              [&heart, given] {
                return given(heart.snapshot().pace != heart.main().scenario().pace, heart.snapshot().pace);
              },
              between(1e-9, 1e9)},
          KeyOf<bool>{"fast", Role::setup,
                      [&heart](bool fast) {
                        heart.client.post([fast](Session& session) { session.pacer().set_full_speed(fast); });
                      },
                      [&heart, given] { return given(heart.snapshot().full_speed, true); }}};
}

std::vector<Key> event_keys(Heart& heart) {
  const auto stimulate = [&heart](const Numbers& at) {
    heart.client.edit([at](Simulation& simulation) {
      simulation.stimulate(Shape::disc(point_at(at, simulation.scenario()), cue_brush));
    });
  };
  const auto scar = [&heart](const Numbers& ends) {
    heart.client.post(&Session::begin_undo_step);
    heart.client.edit([ends](Simulation& simulation) {
      const std::span all(ends);
      const std::size_t half = ends.size() / 2;
      simulation.paint_scar({{point_at(all.first(half), simulation.scenario()),
                              point_at(all.last(half), simulation.scenario()), cue_brush}});
    });
  };
  return {KeyOf<Numbers>{.name = "stimulate", .role = Role::event, .apply = stimulate, .check = points_of(1)},
          KeyOf<Numbers>{.name = "scar", .role = Role::event, .apply = scar, .check = points_of(2)},
          action_key("defibrillate", Role::event, [&heart] { heart.defibrillate(); })};
}

Playback playback_of(Heart& heart) {
  const auto within = [](const Session& session, double time) {
    return std::isfinite(time) ? time : session.simulation().scenario().duration;
  };
  return {[&heart] { return heart.main().run_state.time; },
          [&heart] { return heart.snapshot().running; },
          [&heart, within](double time) {
            heart.client.post([=](Session& session) { session.go_to(within(session, time)); });
          },
          [&heart] {
            heart.client.post([](Session& session) {
              session.pacer().stop_at.reset();
              session.set_running(true);
            });
          },
          [&heart, within](double time) {
            heart.client.post([=](Session& session) {
              session.pacer().stop_at = within(session, time);
              session.set_running(true);
            });
          },
          [&heart] {
            heart.client.post([](Session& session) {
              if (session.pacer().running()) session.go_to(0);
            });
          }};
}

std::optional<SavedRun> saved_state(const CueTargets& parts) {
  Heart& heart = parts.heart;
  if (unedited_scenario(heart) || parts.comparison.active()) return std::nullopt;
  if (heart.main().kernel().is_a_users()) {
    const check::SourceFile& source = heart.users.running()->source;
    return SavedRun{source.name(), [text = source.text] { return text; }, true};
  }
  const auto copy = std::make_shared<std::packaged_task<SavedState(Session&)>>(
      [](Session& session) { return state_of(session.simulation()); });
  const std::shared_future<SavedState> state = copy->get_future();
  heart.client.post([copy](Session& session) { (*copy)(session); });
  return SavedRun{fmt::format("{}-t{:.0f}{}", file_name_from(heart.main().scenario().title),
                              heart.main().run_state.time, state_extension),
                  [state] { return encode_state(state.get()); }, true};
}

bool is_settled(const CueTargets& parts) {
  const Heart& heart = parts.heart;
  const bool awaits_bars = parts.comparison.active() && parts.comparison.bars().empty();
  const bool awaits_warp =
      heart.view.shown_stage() == Stage::warp && !heart.main().scenario().model && parts.warp.busy();
  return heart.client.has_seen_commands() && !heart.snapshot().is_hurrying && !heart.users.busy() &&
         !parts.editor.busy() && !awaits_bars && !awaits_warp;
}

}  // namespace

void check_kernel_name(const std::string& name) {
  if (!name.starts_with("my")) find_kernel(name);
}

lecture::Controls heart_cues(const CueTargets& parts) {
  std::vector<Key> keys;
  for (const std::vector<Key>& group :
       {start_keys(parts), setup_keys(parts), event_keys(parts.heart), view_keys(parts)})
    keys.insert(keys.end(), group.begin(), group.end());
  return {keys, playback_of(parts.heart), [parts] { return is_settled(parts); },
          [&heart = parts.heart] { return heart.main().scenario().title; }, [parts] { return saved_state(parts); }};
}

}  // namespace rotor::app::heart
