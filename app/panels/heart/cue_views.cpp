#include "app/panels/heart/cues.hpp"
#include "app/panels/heart/volume/projection.hpp"
#include "sim/cardiac/kernels/block_shape.hpp"
#include "sim/check/live/user_kernels.hpp"

namespace rotor::app::heart {
namespace {
using namespace cardiac;
using namespace lecture;

// The columns, and then the stages.
const Texts shown_names{"signals", "equations", "restitution", "kernel",   "compare", "source", "warp",
                        "race",    "speed-ups", "block-sweep", "roofline", "cards",   "check"};
constexpr int column_count = 3;
const Texts field_names{"excitation", "recovery", "phase", "", "activation"};

Key show_key(View& view) {
  const auto show = [&view](const std::string& name) {
    const int index = index_of(shown_names, name);
    if (index < column_count) return view.show(static_cast<Column>(index));
    view.tab = Tab::kernel;
    view.stage = static_cast<Stage>(index - column_count);
  };
  const auto shown = [&view] {
    return shown_names[view.tab == Tab::kernel ? column_count + static_cast<int>(view.stage)
                                               : static_cast<int>(view.column)];
  };
  return KeyOf<std::string>{"show", Role::view, show, shown, one_of(shown_names), shown_names.front()};
}

Key field_key(View& view) {
  const auto is_variable = [](const std::string& name) { return name.find('.') != std::string::npos; };
  return KeyOf<std::string>{
      "view",
      Role::view,
      [&view, is_variable](const std::string& name) {
        view.field = is_variable(name) ? Field::variable : static_cast<Field>(index_of(field_names, name));
        view.variable = name;
      },
      [&view] { return view.field == Field::variable ? view.variable : field_names[static_cast<int>(view.field)]; },
      [is_variable](const std::string& name) {
        if (!is_variable(name) && (name.empty() || std::ranges::count(field_names, name) == 0))
          refuse("choose excitation, recovery, phase, activation, or a variable's full name");
      },
      field_names.front()};
}

Key camera_key(Camera& camera) {
  const auto check = [](const Numbers& numbers) {
    if (numbers.size() != 5) refuse("write it as [left, top, zoom, azimuth, elevation]");
    if (std::abs(numbers[4]) > 1.56) refuse("its elevation goes from -1.55 to 1.55");
    between(1, Camera::closest_zoom)(numbers[2]);
    std::ranges::for_each(std::span(numbers).first(2), between(0, 1));
  };
  return KeyOf<Numbers>{
      "camera",
      Role::view,
      [&camera](const Numbers& at) { camera = {{at[0], at[1]}, at[2], at[3], at[4]}; },
      [&camera] { return Numbers{camera.corner.x, camera.corner.y, camera.zoom, camera.azimuth, camera.elevation}; },
      check,
      Numbers{0, 0, 1, 0, 0}};
}

Key cut_key(Heart& heart) {
  const auto cut = [&heart](double depth) {
    heart.view.cut_towards.reset();
    if (depth == 0) return;
    heart.view.cut_depth = std::max(depth, View::min_cut);
    toggle_cut(heart);
  };
  return KeyOf<double>{"cut",
                       Role::view,
                       cut,
                       [&view = heart.view] { return view.cut_towards ? view.cut_depth : 0; },
                       between(0, View::max_cut),
                       0};
}

Key race_key(const CueTargets& parts) {
  const auto choose = [parts](const Texts& names) {
    for (const std::string& name : names) {
      if (can_run({name, parts.heart.main().setup.precision})) continue;
      return parts.heart.services.notices.info(name + " cannot run here, so others race.");
    }
    parts.race.choose(parts.heart, {names[0], names[1]});
  };
  const auto racing = [parts]() -> std::optional<Texts> {
    if (parts.heart.view.shown_stage() != Stage::race) return std::nullopt;
    return Texts(parts.race.kernels().begin(), parts.race.kernels().end());
  };
  return KeyOf<Texts>{"race", Role::view, choose, racing, [](const Texts& names) {
                        if (names.size() != 2) refuse("it takes two kernels");
                        std::ranges::for_each(names, check_kernel_name);
                      }};
}

void choose_shown_version(const CueTargets& parts, const std::string& name) {
  Heart& heart = parts.heart;
  const Stage stage = heart.view.shown_stage();
  if (stage == Stage::source) return parts.source.choose(heart, find_kernel(name).version());
  if (stage == Stage::warp) return parts.warp.choose_version(heart, find_kernel(name).version());
  for (int bar = 0; stage == Stage::comparison && bar < std::ssize(parts.comparison.bars()); ++bar) {
    if (parts.comparison.bars()[bar].version.name == name) return parts.comparison.choose(heart, bar);
  }
  for (int i = 0; stage == Stage::check && heart.users.latest() && i < std::ssize(heart.users.latest()->file.results);
       ++i) {
    if (check::table_name(i) == name) return heart.users.choose(heart, i);
  }
  heart.services.notices.info(fmt::format("There is no version {} to show here.", name));
}

std::optional<std::string> shown_version(const CueTargets& parts) {
  const Heart& heart = parts.heart;
  const Stage stage = heart.view.shown_stage();
  if (heart.main().scenario().model) return std::nullopt;
  if (stage == Stage::source) return parts.source.shown(heart).version();
  if (stage == Stage::warp) return parts.warp.version();
  if (stage == Stage::check && heart.users.latest()) return check::table_name(heart.users.chosen());
  if (stage == Stage::comparison && parts.comparison.current() < std::ssize(parts.comparison.bars()))
    return parts.comparison.bars()[parts.comparison.current()].version.name;
  return std::nullopt;
}

Key block_key(Heart& heart) {
  return KeyOf<std::string>{
      "block", Role::detail,
      [&heart](const std::string& text) {
        heart.client.change_setup([block = BlockShape::parse(text)](Setup& setup) { setup = block.applied_to(setup); });
      },
      [&heart]() -> std::optional<std::string> {
        if (heart.view.shown_stage() != Stage::warp && !heart.view.show_blocks) return std::nullopt;
        return block_options.name_in(heart.main().setup);
      },
      [](const std::string& text) { BlockShape::parse(text); }};
}

Key line_key(const CueTargets& parts) {
  const auto shown = [parts]() -> std::optional<double> {
    if (parts.heart.view.shown_stage() != Stage::warp || parts.warp.steps().empty()) return std::nullopt;
    return parts.warp.steps()[parts.warp.position()].line->line;
  };
  const auto go_to = [&warp = parts.warp](double line) {
    if (!warp.steps().empty()) warp.go_to_line(static_cast<int>(line));
  };
  return KeyOf<double>{"line", Role::detail, go_to, shown, whole_between(1, 1e6)};
}

Key measure_key(const CueTargets& parts) {
  const View& view = parts.heart.view;
  const auto is_chart = [&view] { return view.shown_stage() >= Stage::speedups && view.stage <= Stage::roofline; };
  const auto is_measured = [parts, &view, is_chart]() -> std::optional<bool> {
    const BenchmarkJob* const job =
        view.stage == Stage::shapes ? parts.measurements.shapes() : parts.measurements.versions();
    const bool done =
        is_chart() ? job != nullptr : view.shows(Column::restitution) && parts.analysis.has_present_curve();
    return done ? std::optional(true) : std::nullopt;
  };
  const auto measure = [parts, &view, is_chart](bool wanted) {
    if (wanted && is_chart() && !parts.heart.main().scenario().model) parts.measurements.start(parts.heart);
    if (wanted && view.shows(Column::restitution)) parts.analysis.measure();
  };
  return KeyOf<bool>{"measure", Role::detail, measure, is_measured};
}

}  // namespace

std::vector<lecture::Key> view_keys(const CueTargets& parts) {
  Heart& heart = parts.heart;
  View& view = heart.view;
  return {race_key(parts),
          show_key(view),
          field_key(view),
          camera_key(view.camera),
          cut_key(heart),
          KeyOf<bool>{"see_through", Role::view, [&view](bool on) { view.see_through = on; },
                      [&heart] {
                        return heart.main().scenario().anatomy ? std::optional(heart.view.see_through) : std::nullopt;
                      }},
          flag_key("turn", view.turns),
          flag_key("blocks", view.show_blocks),
          flag_key("diff", parts.source.as_diff),
          flag_key("table", parts.warp.shows_table),
          KeyOf<std::string>{"version", Role::detail, std::bind_front(choose_shown_version, parts),
                             std::bind_front(shown_version, parts)},
          block_key(heart),
          line_key(parts),
          action_key("thread", Role::detail, [parts] { parts.check.show_guilty_thread(parts.heart); }),
          measure_key(parts)};
}

}  // namespace rotor::app::heart
