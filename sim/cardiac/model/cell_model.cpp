#include "sim/cardiac/model/cell_model.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include <algorithm>

#include "sim/cardiac/model/trial_beats.hpp"
#include "sim/cell/built_in.hpp"
#include "support/files.hpp"
#include "support/json_file.hpp"
#include "support/synchronized.hpp"

namespace rotor::cardiac {
namespace {

// Scenarios and saved states carry the text, and hold only UTF-8.
std::string as_utf8(std::string_view text) {
  using nlohmann::json;
  return json::parse(json_text(json(text)));
}

double to_two_digits(double value) { return std::stod(fmt::format("{:.2g}", value)); }

std::vector<std::string> state_names(const cell::Model& model) {
  std::vector<std::string> names(model.states.size());
  std::ranges::transform(model.states, names.begin(), &cell::Variable::name);
  return names;
}

double beat_length(const cell::TissueSettings& settings) { return settings.apd90.value_or(settings.cycle / 4); }

Scales scales_of(const cell::Model& model, const cell::TissueSettings& settings, Span potential) {
  constexpr double aliev_panfilov_beat = 30;
  Scales scales{model.time_unit, model.time_unit.empty() ? "" : "mm",
                std::pow(10.0, std::round(std::log10(beat_length(settings) / aliev_panfilov_beat)))};
  const auto in_millivolts = [&](double value) {
    return settings.millivolts_at_zero + settings.millivolts_per_unit * value;
  };
  if (settings.millivolts_per_unit != 0)
    scales.millivolts = {in_millivolts(potential.from), in_millivolts(potential.to)};
  return scales;
}

// A wave is about as many cells long as this grid's D / dx² times the beat's length, and needs enough of them to move.
double coarse_dx(const cell::Model& model, const cell::TissueSettings& settings) {
  const double least_rate = model.time_unit.empty() ? 0 : 0.5 * model.milliseconds_per_time_unit();
  const double rate = std::max(180 / beat_length(settings), least_rate);
  return std::max(settings.dx, to_two_digits(std::sqrt(settings.diffusion / rate)));
}

CellModel prepared(cell::ModelPtr equations, const cell::TissueSettings& settings) {
  CellModel model{std::move(equations), "", "", "", settings};
  const cell::Model& text = *model.equations;
  model.title = text.name;
  FieldSet& fields = model.fields;
  fields = {state_names(text), text.initial_state(), text.require_potential()};
  const bool beats = std::abs(settings.peak - settings.rest) > 1e-3 * std::max(std::abs(settings.rest), 1e-3);
  fields.potential_span = {settings.rest,
                           beats ? settings.peak : settings.rest + std::max(std::abs(settings.rest), 1.0)};
  model.scales = scales_of(text, settings, fields.potential_span);

  model.settings.dx = coarse_dx(text, settings);
  TrialBeats trial = run_trial_beats(model, beat_length(settings));
  if (trial.crossings.empty() && model.settings.dx != settings.dx) {
    model.settings.dx = settings.dx;
    trial = run_trial_beats(model, beat_length(settings));
  }
  choose_recovery_variable(trial, fields);
  model.beat = std::move(trial.last_beat);
  return model;
}

CellModel prepared(const cell::ModelPtr& equations) {
  return prepared(equations, cell::choose_settings(*equations, equations->default_constants()).value());
}

// Aliev-Panfilov's parameters, as the constants of its text.
std::vector<double> constants_of(const Parameters& parameters, const cell::Model& text) {
  std::vector<double> constants = text.default_constants();
  for (const ParameterInfo& info : parameter_table) {
    for (std::size_t i = 0; i < constants.size(); ++i) {
      if (text.constants[i].name.ends_with(std::string(".") + info.name)) constants[i] = parameters.*info.member;
    }
  }
  return constants;
}

}  // namespace

CellModelPtr built_in_cell_model(std::string_view name) {
  static Synchronized<std::map<std::string_view, CellModelPtr>> made;
  const cell::BuiltInModel* const entry = cell::find_built_in_model(name);
  if (entry == nullptr) refuse("there is no built-in model '{}'", name);
  return made.with([&](auto& models) {
    CellModelPtr& model = models[entry->name];
    if (model) return model;
    CellModel fresh = prepared(entry->model(), entry->settings());
    fresh.title = entry->title;
    fresh.built_in = entry->name;
    return model = std::make_shared<CellModel>(std::move(fresh));
  });
}

CellModelPtr read_cell_model(const std::filesystem::path& file) {
  CellModel model = prepared(cell::parse_model(as_utf8(read_file(file, cell::max_model_bytes)), file.string()));
  model.file = std::filesystem::absolute(file);
  return std::make_shared<CellModel>(std::move(model));
}

CellModelPtr parse_cell_model(std::string_view text, const std::string& origin, std::optional<double> stimulus) {
  const cell::ModelPtr equations = cell::parse_model(as_utf8(text), origin);
  const double rest = equations->initial_state()[equations->require_potential()];
  try {
    return std::make_shared<CellModel>(prepared(equations));
  } catch (const InputError&) {
    if (!stimulus) throw;
  }
  const double millisecond = 1 / equations->milliseconds_per_time_unit();
  return std::make_shared<CellModel>(
      prepared(equations, {.diffusion = 0.1 / millisecond,
                           .dx = 0.25,
                           .dt = 0.02 * millisecond,
                           .cycle = (equations->time_unit.empty() ? 100 : 1000) * millisecond,
                           .rest = rest,
                           .peak = *stimulus}));
}

Dynamics default_dynamics(CellModelPtr model) {
  Dynamics dynamics{nullptr, model->equations->default_constants(), model->settings.diffusion,
                    model->fields.potential_span.to};
  dynamics.cell = std::move(model);
  return dynamics;
}

Scenario spiral_scenario(const CellModelPtr& model) {
  constexpr std::size_t max_title_bytes = 120;
  Scenario scenario;
  scenario.title = as_utf8(std::string_view(model->title).substr(0, max_title_bytes));
  scenario.watch = "One beat of this model, wound once around the centre, starts a spiral.";
  scenario.try_this = "Press Q for its equations, and change them there or in the file.";
  scenario.model = default_dynamics(model);
  scenario.longest_dt = model->settings.dt;
  scenario.length = scenario.n * model->settings.dx;
  scenario.duration = 100 * model->scales.time;
  scenario.pace = 20 * model->scales.time;
  scenario.start = Scenario::Start::spiral;
  scenario.probes = {{0.8, 0.25}};
  scenario.line = {{0, 0.25}, {1, 0.25}};
  return scenario;
}

void give_shape(Scenario& scenario, const Anatomy& anatomy, double width) {
  // Waves across the fibres are half as long.
  const double dx = scenario.model.value().cell->settings.dx / 2;
  scenario.anatomy = anatomy;
  scenario.length = width;
  scenario.n = anatomy.image
                   ? std::max(anatomy.image->extent.x, min_grid_size)
                   : static_cast<int>(std::clamp<double>(std::round(width / dx), min_grid_size, max_grid_size));
  scenario.probes.clear();
  scenario.line.reset();
  const auto has_fibre = [](const VoxelImage::Voxel& voxel) { return voxel.fibre != PackedFibre{}; };
  if (anatomy.kind == Anatomy::Kind::ventricle) scenario.fibres = Anatomy::ventricle_fibres;
  if (anatomy.image && std::ranges::any_of(anatomy.image->voxels, has_fibre))
    scenario.fibres.across = Anatomy::ventricle_fibres.across;
}

std::string equations_of(const Scenario& scenario) {
  if (scenario.model) return cell::source_with_constants(*scenario.model->cell->equations, scenario.model->constants);
  const cell::ModelPtr text = cell::find_built_in_model(aliev_panfilov_name)->model();
  return cell::source_with_constants(*text, constants_of(scenario.parameters, *text));
}

ModelChange edited_model(const Scenario& scenario, std::string_view text) {
  const CellModelPtr old = scenario.model ? scenario.model->cell : built_in_cell_model(aliev_panfilov_name);
  const cell::ModelPtr equations =
      cell::parse_model(as_utf8(text), old->file.empty() ? "equations" : old->file.filename().string());
  const bool alike = state_names(*equations) == old->fields.names && equations->meta == old->equations->meta &&
                     equations->potential == old->equations->potential &&
                     equations->time_unit == old->equations->time_unit;
  CellModel model = alike ? *old : prepared(equations);
  model.equations = equations;
  model.fields.rest = equations->initial_state();
  model.file = old->file;
  model.built_in.clear();
  ModelChange change{default_dynamics(std::make_shared<CellModel>(std::move(model))), scenario.longest_dt};
  const auto said = [&](const cell::Model& in, const char* key) {
    return in.meta.contains(key) ? in.meta.at(key) : "";
  };
  const auto stays = [&](const char* key) {
    return said(*equations, key) == said(*old->equations, key) && equations->time_unit == old->equations->time_unit;
  };
  if (stays("diffusion"))
    change.dynamics.diffusion = scenario.model ? scenario.model->diffusion : scenario.parameters.d;
  if (!scenario.model || !alike) change.longest_dt = change.dynamics.cell->settings.dt;
  return change;
}

}  // namespace rotor::cardiac
