#include <fmt/format.h>

#include <algorithm>

#include "sim/cardiac/files/scenario_file.hpp"
#include "sim/cardiac/files/scenario_format.hpp"
#include "sim/cardiac/model/cell_model.hpp"
#include "support/toml_text.hpp"

namespace rotor::cardiac {
namespace {

std::string parameters_to_toml(const Scenario& scenario) {
  if (!scenario.model) {
    std::string toml = "\n[parameters]\n";
    for (const ParameterInfo& info : parameter_table)
      toml += fmt::format("{} = {}\n", info.name, scenario.parameters.*info.member);
    return toml;
  }
  std::string toml = "\n[constants]\n";
  const std::vector<cell::Variable>& constants = scenario.model->cell->equations->constants;
  for (std::size_t i = 0; i < constants.size(); ++i) {
    const double value = scenario.model->constants[i];
    if (value != constants[i].value && std::isfinite(value))
      toml += fmt::format("\"{}\" = {}\n", constants[i].name, value);
  }
  return toml;
}

std::string model_to_toml(const Dynamics& dynamics, ModelText text) {
  const CellModel& model = *dynamics.cell;
  std::string toml = "\n[model]\n";
  if (!model.built_in.empty()) toml += fmt::format("name = \"{}\"\n", model.built_in);
  toml += fmt::format("diffusion = {}\nstimulus = {}\n", dynamics.diffusion, dynamics.stimulus);
  if (text == ModelText::always || model.built_in.empty() || model.built_in == aliev_panfilov_name)
    toml += "text = " + quoted_lines(model.equations->source) + "\n";
  return toml;
}

// A sheet's places are shares of its width, and a volume's are lengths, without the last digits' rounding.
std::string length_to_toml(double share, const Scenario& scenario) {
  return scenario.anatomy ? fmt::format("{:.12g}", share * scenario.length) : fmt::format("{}", share);
}

std::string point_to_toml(std::string_view key, Point point, const Scenario& scenario) {
  const Point size = scenario.size();
  const auto part = [&](double at, double most) { return length_to_toml(std::clamp(at, 0.0, most), scenario); };
  return fmt::format("{} = [{}, {}{}]\n", key, part(point.x, size.x), part(point.y, size.y),
                     scenario.anatomy ? ", " + part(point.z, size.z) : "");
}

std::string shape_to_toml(const Shape& shape, const Scenario& scenario) {
  const auto& [from, to, radius] = shape;
  const std::string place = from == to ? point_to_toml("centre", from, scenario)
                                       : point_to_toml("from", from, scenario) + point_to_toml("to", to, scenario);
  return radius == 0 ? place : place + fmt::format("radius = {}\n", length_to_toml(radius, scenario));
}

std::string geometry_to_toml(const Scenario& scenario) {
  std::string toml;
  if (const std::optional<Anatomy>& anatomy = scenario.anatomy) {
    toml += "\n[volume]\n";
    if (anatomy->kind == Anatomy::Kind::slab)
      toml += "shape = \"slab\"\n" + point_to_toml("size", anatomy->size, scenario);
    if (anatomy->kind == Anatomy::Kind::ventricle) toml += "shape = \"ventricle\"\n";
    if (anatomy->kind == Anatomy::Kind::image) toml += "file = " + quoted_lines(anatomy->image->file.string()) + "\n";
  }
  if (const auto [across, angle, rotation] = scenario.fibres; scenario.is_stepped_as_voxels()) {
    toml += fmt::format("\n[fibres]\nacross = {}\nangle = {}\n", across, angle);
    if (scenario.anatomy) toml += fmt::format("rotation = {}\n", rotation);
  }
  if (scenario.activation.points.empty()) return toml;
  toml += fmt::format("\n[activation]\nlevel = {}\n\n[activation.points]\n", scenario.activation.level);
  for (const auto& [name, point] : scenario.activation.points)
    toml += point_to_toml(quoted_text(name), point, scenario);
  return toml;
}

}  // namespace

// Formatted here, for its order and its short numbers: lecturers edit these files.
std::string scenario_to_toml(const Scenario& s, ModelText text) {
  std::string toml = fmt::format("version = {}\ntitle = {}\nwatch = {}\ntry = {}\n", scenario_version(),
                                 quoted_text(s.title), quoted_text(s.watch), quoted_text(s.try_this));
  toml += fmt::format("n = {}\nlength = {}\nduration = {}\npace = {}\n", s.n, s.length, s.duration, s.pace);
  if (s.cpu_n) toml += fmt::format("cpu_n = {}\n", *s.cpu_n);
  if (std::isfinite(s.longest_dt)) toml += fmt::format("dt = {}\n", s.longest_dt);
  toml += parameters_to_toml(s);
  toml += fmt::format("\n[start]\nkind = \"{}\"\n", start_names[static_cast<int>(s.start)]);
  if (!s.model || s.start == Scenario::Start::crossed) toml += fmt::format("r = {}\n", s.start_r);
  if (s.start_centre) toml += point_to_toml("centre", *s.start_centre, s);
  if (s.start == Scenario::Start::ring) toml += fmt::format("radius = {}\n", length_to_toml(s.ring_radius, s));
  toml += geometry_to_toml(s);
  if (s.line) toml += "\n[line]\n" + point_to_toml("from", s.line->from, s) + point_to_toml("to", s.line->to, s);
  for (const ScarStroke& scar : s.scars) {
    toml += "\n[[scar]]\n" + shape_to_toml(scar.shape, s) + (scar.erase ? "erase = true\n" : "");
  }
  for (const Stimulus& stimulus : s.stimuli) {
    toml += "\n[[stimulus]]\n" + shape_to_toml(stimulus.shape, s) + fmt::format("at = {}\n", stimulus.at);
    if (stimulus.every != 0) toml += fmt::format("every = {}\n", stimulus.every);
    if (stimulus.duration != 0) toml += fmt::format("duration = {}\n", stimulus.duration);
  }
  for (const Point& probe : s.probes) toml += "\n[[probe]]\n" + point_to_toml("centre", probe, s);
  return s.model ? toml + model_to_toml(*s.model, text) : toml;
}

}  // namespace rotor::cardiac
