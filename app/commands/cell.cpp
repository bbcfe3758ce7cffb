#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "app/commands/commands.hpp"
#include "app/commands/terminal_progress.hpp"
#include "sim/cell/built_in.hpp"
#include "sim/cell/measure.hpp"
#include "sim/cell/schemes.hpp"
#include "sim/cell/stepper.hpp"
#include "support/decimal.hpp"
#include "support/json_file.hpp"

namespace rotor::app {
namespace {

using Json = nlohmann::ordered_json;

struct CellOptions {
  std::string model;
  std::vector<std::string> measures;
  std::optional<double> cycle;
  std::optional<int> beats;
  cell::GivenSettings given;
  std::vector<std::string> changes;
  bool json = false;
  bool print_model = false;
  bool print_kernel = false;

  bool wants(std::string_view measure) const {
    return measures.empty() ? measure == "apd" : std::ranges::count(measures, measure) != 0;
  }
};

struct CellReport {
  std::optional<cell::TissueSettings> settings;
  std::optional<std::vector<cell::Beat>> beats;
  std::optional<std::vector<cell::RestitutionPoint>> restitution;
  std::optional<double> velocity;
  std::string note;  // why nothing was measured
};

void check_positive(const char* flag, std::optional<double> value) {
  if (value && !(*value > 0 && std::isfinite(*value))) refuse("{} must be a number above 0, not {}", flag, *value);
}

// "component.name", or "name" if only one constant has it.
std::size_t constant_index(const cell::Model& model, const std::string& name) {
  std::vector<std::string_view> matches;
  std::size_t index = 0;
  for (std::size_t i = 0; i < model.constants.size(); ++i) {
    const std::string& full_name = model.constants[i].name;
    if (full_name == name) return i;
    if (!full_name.ends_with('.' + name)) continue;
    matches.push_back(full_name);
    index = i;
  }
  if (matches.empty()) refuse("--set: {} has no constant '{}' that is written as a number", model.name, name);
  if (matches.size() > 1) refuse("--set: '{}' could be {}", name, fmt::join(matches, " or "));
  return index;
}

cell::ModelPtr changed_model(const CellOptions& options) {
  cell::ModelPtr model = cell::load_model(options.model);
  if (options.changes.empty()) return model;
  std::vector<double> constants = model->default_constants();
  for (const std::string& change : options.changes) {
    const std::size_t sign = change.find('=');
    if (sign == std::string::npos) refuse("--set takes NAME=VALUE, not '{}'", change);
    double& value = constants[constant_index(*model, change.substr(0, sign))];
    if (!CLI::detail::lexical_cast(plain_decimal(change.substr(sign + 1), false), value) || !std::isfinite(value))
      refuse("--set takes NAME=VALUE, not '{}'", change);
  }
  return cell::parse_model(source_with_constants(*model, constants), options.model);
}

void measure(const cell::Model& model, const CellOptions& options, const Console& console, CellReport& report) {
  if (!options.wants("apd") && !options.wants("restitution") && !options.wants("cv")) return;
  const std::vector<double> constants = model.default_constants();
  TerminalProgress progress(console);
  report.settings = choose_settings(model, constants, options.given);
  const auto experiment = [&](const char* name) {
    return cell::Experiment{
        model, constants, *report.settings, {}, [&, name](double share) { progress.show(share, name); }};
  };
  if (options.wants("apd")) report.beats = measure_beats(experiment("beats"), options.cycle, options.beats.value_or(1));
  if (options.wants("restitution"))
    report.restitution = measure_restitution(experiment("restitution"), {}, options.cycle, options.beats.value_or(20));
  if (options.wants("cv")) report.velocity = measure_velocity(experiment("cable"));
}

Json or_null(std::optional<double> value) { return value ? Json(*value) : Json(); }

Json json_of(const cell::Model& model, const CellOptions& options, const CellReport& report) {
  Json json{{"version", 1}, {"model", model.name}, {"time_unit", model.time_unit}};
  const std::vector<double> derivatives = derivatives_of(model, {model.initial_state(), model.default_constants()});
  const cell::Schemes schemes = find_schemes(model);
  for (int i = 0; i < std::ssize(model.states); ++i) {
    json["states"][model.states[i].name] = model.states[i].value;
    json["derivatives"][model.states[i].name] = derivatives[i];
    json["schemes"][model.states[i].name] = schemes.name_for(i);
  }
  if (report.settings) json["dt"] = report.settings->dt;
  if (options.wants("apd")) {
    const bool beat = report.beats && !report.beats->empty();
    json["apd90"] = beat ? or_null(report.beats->back().apd90) : Json();
    json["peak"] = beat ? Json(report.beats->back().peak) : Json();
    json["beats"] = Json::array();
    for (const cell::Beat& each : report.beats.value_or(std::vector<cell::Beat>()))
      json["beats"].push_back({{"apd90", or_null(each.apd90)}, {"peak", each.peak}, {"rest", each.rest}});
  }
  if (report.restitution) {
    json["restitution"] = Json::array();
    for (const cell::RestitutionPoint& point : *report.restitution) {
      json["restitution"].push_back({{"cycle", point.cycle},
                                     {"di", point.diastolic_interval},
                                     {"apd90", point.apd90},
                                     {"previous_apd90", point.previous_apd90},
                                     {"slope", or_null(point.slope)},
                                     {"alternans", point.alternans}});
    }
  }
  if (options.wants("cv"))
    json.update(
        {{"cv", or_null(report.velocity)}, {"dx", report.settings->dx}, {"diffusion", report.settings->diffusion}});
  if (!report.note.empty()) json["note"] = report.note;
  return json;
}

std::string with_unit(double value, std::string_view unit) {
  return fmt::format("{:.5g}{}{}", value, unit.empty() ? "" : " ", unit);
}

// "19: 6 by Euler, 13 by Rush-Larsen"
std::string states_by_scheme(const cell::Model& model) {
  const cell::Schemes schemes = find_schemes(model);
  std::map<std::string_view, int> counts;
  for (int i = 0; i < std::ssize(model.states); ++i) ++counts[schemes.name_for(i)];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [name, count] : counts) parts.push_back(fmt::format("{} by {}", count, name));
  return fmt::format("{}: {}", model.states.size(), fmt::join(parts, ", "));
}

std::string text_of(const cell::Model& model, const CellOptions& options, const CellReport& report) {
  const std::string& time = model.time_unit;
  std::string text = fmt::format("{}\n  states {}\n", model.name, states_by_scheme(model));
  if (report.settings) text += fmt::format("  dt     {}\n", with_unit(report.settings->dt, time));
  if (report.beats && report.beats->empty())
    text += "  It does not beat by itself, and has no protocol; try --cycle.\n";
  if (report.beats && !report.beats->empty()) {
    const cell::Beat& beat = report.beats->back();
    text += fmt::format("  APD90  {}, in beat {}\n  peak   {}\n",
                        beat.apd90 ? with_unit(*beat.apd90, time) : "none: the cell did not fire and recover",
                        report.beats->size(), with_unit(beat.peak, model.states[*model.potential].unit));
  }
  if (options.wants("cv")) {
    text += fmt::format(
        "  CV     {}, with D = {} and dx = {}\n",
        report.velocity ? with_unit(*report.velocity, time.empty() ? "" : "mm/" + time) : "none: no wave arrived",
        with_unit(report.settings->diffusion, time.empty() ? "" : "mm^2/" + time),
        with_unit(report.settings->dx, time.empty() ? "" : "mm"));
  }
  if (report.restitution) {
    text += fmt::format("\n{:>9} {:>9} {:>9} {:>7}\n", "cycle", "interval", "APD90", "slope");
    for (const cell::RestitutionPoint& point : *report.restitution) {
      text += fmt::format("{:>9.5g} {:>9.5g} {:>9.5g} {:>7}{}\n", point.cycle, point.diastolic_interval, point.apd90,
                          point.slope ? fmt::format("{:.2f}", *point.slope) : "",
                          point.alternans ? fmt::format("  alternans with {:.5g}", point.previous_apd90) : "");
    }
  }
  return report.note.empty() ? text : text + fmt::format("  Not measured: {}\n", report.note);
}

void run_cell(const CellOptions& options, const Console& console) {
  check_positive("--cycle", options.cycle);
  check_positive("--dt", options.given.dt);
  check_positive("--dx", options.given.dx);
  check_positive("--diffusion", options.given.diffusion);
  const cell::ModelPtr model = changed_model(options);
  if (options.print_model || options.print_kernel) {
    console.out << (options.print_model ? model->source : generated_source(*model, sizeof(float)));
    return;
  }
  CellReport report;
  try {
    measure(*model, options, console, report);
  } catch (const InputError& error) {
    // Any model that reads has states and derivatives to show, if nothing more was asked for.
    if (!options.measures.empty() || options.cycle || options.beats || options.given.dt) throw;
    report.note = error.what();
  }
  console.out << (options.json ? json_text(json_of(*model, options, report)) + '\n' : text_of(*model, options, report));
}

}  // namespace

void add_cell_command(CLI::App& rotor, const Console& console) {
  const auto options = std::make_shared<CellOptions>();
  CLI::App& command =
      *rotor.add_subcommand("cell", "Measure a cell model: its action potential, restitution or wave speed");
  std::vector<std::string_view> names;
  for (const cell::BuiltInModel& model : cell::built_in_models()) names.push_back(model.name);
  command.add_option("model", options->model, fmt::format("A Myokit .mmt file, or one of {}", fmt::join(names, ", ")))
      ->required();
  command.add_option("--measure", options->measures, "What to measure; a list takes commas [apd]")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember({"apd", "restitution", "cv", "none"}));
  command.add_option("--cycle", options->cycle,
                     "Time from pulse to pulse, or the first for restitution [the model's protocol]");
  command.add_option("--beats", options->beats, "Beats to run [1, or 20 at each cycle for restitution]")
      ->check(CLI::Range(1, 100'000));
  command.add_option("--dt", options->given.dt, "Time step [a stable one]");
  command.add_option("--dx", options->given.dx, "Length of a cell of the cable, in mm [the model's]");
  command.add_option("--diffusion", options->given.diffusion, "In mm^2 a unit of the model's time [the model's]");
  command.add_option("--set", options->changes, "Change a constant")->type_name("NAME=VALUE")->allow_extra_args(false);
  CLI::Option* json = command.add_flag("--json", options->json, "Print one JSON object");
  CLI::Option* text =
      command.add_flag("--print-model", options->print_model, "Print the model's file instead")->excludes(json);
  command.add_flag("--print-kernel", options->print_kernel, "Print the CUDA kernel generated from it instead")
      ->excludes(json)
      ->excludes(text);
  command.callback([options, &console] { run_cell(*options, console); });
}

}  // namespace rotor::app
