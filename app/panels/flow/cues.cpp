#include "app/panels/flow/cues.hpp"

#include <climits>

#include "sim/flow/trace_file.hpp"

namespace rotor::app::dataflow {
namespace {
using lecture::Key;
using lecture::KeyOf;
using lecture::Role;

bool shows_a_file(const TracePlayer& player) { return player.origin() == TracePlayer::Origin::file; }

// What a cue gives that names this program and its threads, and nothing else.
flow::Program with_usual_settings(const flow::Program& program) {
  const flow::Program& usual = usual_programs.at(program.index());
  return flow::is_on_threads(program) ? flow::moved_to_threads(usual, 1) : usual;
}

// One setting of one of the programs.
template <class Settings, class Type>
KeyOf<Type> setting_key(const char* name, TracePlayer& player, Controls& controls, Type (*get)(const Settings&),
                        void (*set)(Settings&, const Type&)) {
  return {name, Role::setup,
          [=, &player, &controls](const Type& value) {
            flow::Program program = player.program();
            if (!std::holds_alternative<Settings>(program))
              refuse("the cue sets {}, which this program does not have", name);
            set(std::get<Settings>(program), value);
            controls.ask_for(program);
          },
          [=, &player]() -> std::optional<Type> {
            const auto* const settings = std::get_if<Settings>(&player.program());
            if (settings == nullptr || shows_a_file(player)) return std::nullopt;
            const Type value = get(*settings);
            return value != get(std::get<Settings>(with_usual_settings(player.program()))) ? std::optional(value)
                                                                                           : std::nullopt;
          }};
}

template <class Type, class Check>
Key checked(KeyOf<Type> key, Check check) {
  key.check = check;
  return key;
}

// One setting of a program on threads, which is left out of a new cue while it is the type's zero.
template <class Type>
KeyOf<Type> threads_key(const char* name, TracePlayer& player, Controls& controls, Type flow::Threads::* member) {
  return {name, Role::setup,
          [=, &player, &controls](const Type& value) {
            flow::Program program = player.program();
            if (!flow::is_on_threads(program)) refuse("the cue sets {}, which needs threads", name);
            flow::threads_of(program)->*member = value;
            controls.ask_for(program);
          },
          [=, &player]() -> std::optional<Type> {
            flow::Program program = player.program();
            if (!flow::is_on_threads(program) || shows_a_file(player)) return std::nullopt;
            const Type& value = flow::threads_of(program)->*member;
            return value != Type{} ? std::optional(value) : std::nullopt;
          }};
}

Key thread_count_key(TracePlayer& player, Controls& controls) {
  return KeyOf<double>{
      "threads", Role::setup,
      [&](double count) { controls.ask_for(flow::moved_to_threads(player.program(), static_cast<int>(count))); },
      [&]() -> std::optional<double> {
        flow::Program program = player.program();
        if (!flow::is_on_threads(program) || shows_a_file(player)) return std::nullopt;
        return flow::threads_of(program)->count;
      },
      lecture::whole_between(0, flow::Threads::max_count)};
}

void check_clause(const std::string& clause) {
  lecture::Texts clauses{""};
  clauses.insert(clauses.end(), flow::CholeskySettings::clauses.begin(), flow::CholeskySettings::clauses.end());
  clauses.insert(clauses.end(), flow::HeartSettings::clauses.begin(), flow::HeartSettings::clauses.end());
  if (std::ranges::count(clauses, clause) == 0) refuse(R"(choose from ""{})", fmt::join(clauses, ", "));
}

std::vector<Key> flow_keys(TracePlayer& player, Controls& controls) {
  using Lesson = flow::LessonSettings;
  using Strips = flow::HeartSettings;
  using Cholesky = flow::CholeskySettings;
  using lecture::whole_between;
  const lecture::Texts programs{"lesson", "strips", "cholesky"};
  const auto start = [&player, &controls, programs](const std::string& name) {
    player.go_to(0);
    controls.ask_for(usual_programs.at(lecture::index_of(programs, name)));
  };
  return {
      KeyOf<std::string>{"program", Role::start, start,
                         [&player, programs] { return programs[player.program().index()]; }, lecture::one_of(programs)},
      thread_count_key(player, controls),
      threads_key("barriers", player, controls, &flow::Threads::barriers),
      checked(threads_key("without", player, controls, &flow::Threads::without), check_clause),
      lecture::choice_key("show", player.display.view, {"graph", "sequential", "clauses"}),
      lecture::flag_key("grow", player.display.growing),
      lecture::flag_key("critical_path", player.display.critical_path),
      checked(
          setting_key<Lesson, std::string>("placement", player, controls, flow::name_of,
                                           [](Lesson& s, const std::string& text) { s = flow::parse_placement(text); }),
          flow::parse_placement),
      checked(setting_key<Strips, double>(
                  "strips", player, controls, [](const Strips& s) -> double { return s.split.strips; },
                  [](Strips& s, const double& count) { s.split.strips = static_cast<int>(count); }),
              whole_between(1, flow::Split::max_strips)),
      checked(setting_key<Strips, double>(
                  "n", player, controls, [](const Strips& s) -> double { return s.n; },
                  [](Strips& s, const double& n) { s.n = static_cast<int>(n); }),
              whole_between(256, 65'536)),
      setting_key<Strips, bool>(
          "cpu_strip", player, controls, [](const Strips& s) { return s.split.cpu_share > 0; },
          [](Strips& s, const bool& on) { s.split.cpu_share = on ? Strips::usual_cpu_share : 0; }),
      setting_key<Strips, bool>(
          "apart", player, controls, [](const Strips& s) { return s.split.apart; },
          [](Strips& s, const bool& on) { s.split.apart = on; }),
      checked(setting_key<Cholesky, double>(
                  "tiles", player, controls, [](const Cholesky& s) -> double { return s.tiles; },
                  [](Cholesky& s, const double& count) { s.tiles = static_cast<int>(count); }),
              whole_between(1, Cholesky::max_tiles)),
      checked(setting_key<Cholesky, double>(
                  "places", player, controls, [](const Cholesky& s) -> double { return s.places; },
                  [](Cholesky& s, const double& count) { s.places = static_cast<int>(count); }),
              whole_between(1, flow::Split::max_strips))};
}

}  // namespace

lecture::Controls flow_cues(TracePlayer& player, Controls& controls) {
  const auto play = [&player] {
    if (!player.playing()) player.toggle_playing();
  };
  const auto save = [&player]() -> std::optional<lecture::SavedRun> {
    if (!shows_a_file(player)) return std::nullopt;
    return lecture::SavedRun{std::string("trace").append(flow::trace_extension),
                             [trace = *player.trace()] { return flow::trace_text(trace); }};
  };
  return {flow_keys(player, controls),
          {[&player] { return player.steps_done(); }, [&player] { return player.playing(); },
           [&player](double step) { player.go_to(static_cast<int>(std::min<double>(step, INT_MAX))); }, play},
          [&player] { return !player.running(); },
          [&player] { return player.trace() != nullptr ? player.trace()->program : ""; },
          save};
}

}  // namespace rotor::app::dataflow
