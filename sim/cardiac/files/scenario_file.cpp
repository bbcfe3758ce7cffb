#include "sim/cardiac/files/scenario_file.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "sim/cardiac/files/scenario_format.hpp"
#include "sim/cardiac/files/vtk_reader.hpp"
#include "sim/cardiac/model/cell_model.hpp"
#include "sim/cardiac/tissue/readings.hpp"
#include "sim/cell/built_in.hpp"
#include "support/error.hpp"
#include "support/file_format.hpp"
#include "support/files.hpp"
#include "support/table_reader.hpp"

namespace rotor::cardiac {
namespace {

// Version 1 knew one model.
void name_the_model(toml::table& file) { file.insert("model", toml::table{{"name", aliev_panfilov_name}}); }

const FileFormat<toml::table> format{"scenario", {name_the_model}};
constexpr std::size_t max_file_bytes = 4'000'000;

Point read_pair(TableReader& table, const char* key) {
  const std::vector<double> parts = table.numbers(key);
  if (parts.size() != 2 || !std::ranges::all_of(parts, [](double at) { return at >= 0 && at <= 1; }))
    table.fail_at(key, fmt::format("{} must be given as [x, y], each from 0 to 1", key));
  return {parts[0], parts[1]};
}

// In the unit of `most`, which gives the limits.
Point read_triple(TableReader& table, const char* key, Point most) {
  const std::vector<double> parts = table.numbers(key);
  const auto within = [](double value, double limit) { return value >= 0 && value <= limit * (1 + 1e-9); };
  if (!std::ranges::equal(parts, std::array{most.x, most.y, most.z}, within)) {
    table.fail_at(
        key, fmt::format("{} must be given as [x, y, z], from 0 to [{:g}, {:g}, {:g}]", key, most.x, most.y, most.z));
  }
  return {parts[0], parts[1], parts[2]};
}

// A sheet's places are shares of its width, and a volume's are lengths.
Point read_point(TableReader& table, const char* key, const Scenario& scenario) {
  if (!scenario.anatomy) return read_pair(table, key);
  const double length = scenario.length;
  const Point size = scenario.size(), at = read_triple(table, key, {length, size.y * length, size.z * length});
  return {at.x / length, at.y / length, at.z / length};
}

void read_radius(TableReader& table, const Scenario& scenario, double& radius) {
  if (!table.has("radius")) return;
  const double unit = scenario.anatomy ? scenario.length : 1;
  table.number("radius", radius, 1e-6 * unit, 2 * unit);
  radius /= unit;
}

Shape read_shape(TableReader& table, const Scenario& scenario) {
  Shape shape;
  read_radius(table, scenario, shape.radius);
  if (table.has("centre")) {
    if (shape.radius == 0) table.fail_at("centre", "a disc needs a radius");
    return Shape::disc(read_point(table, "centre", scenario), shape.radius);
  }
  if (!table.has("from")) table.fail_at("from", "give centre and radius for a disc, or from and to for a box");
  shape.from = read_point(table, "from", scenario);
  shape.to = read_point(table, "to", scenario);
  if (shape.radius == 0 && scenario.anatomy &&
      (shape.from.x >= shape.to.x || shape.from.y >= shape.to.y || shape.from.z >= shape.to.z))
    table.fail_at("to", "a box goes from its lowest x, y and z to its highest");
  if (shape.radius == 0 && (shape.from.x >= shape.to.x || shape.from.y >= shape.to.y)) {
    table.fail_at("to", "a box goes from its top left corner to its bottom right one");
  }
  return shape;
}

void read_start(TableReader& table, Scenario& scenario) {
  std::string kind = start_names[static_cast<int>(scenario.start)];
  table.text("kind", kind);
  const auto known = std::span(start_names).first(scenario.anatomy ? 4 : scenario.model ? 3 : 2);
  const auto found = std::ranges::find(known, kind);
  if (found == known.end()) table.fail_at("kind", fmt::format(R"(kind must be "{}")", fmt::join(known, R"(" or ")")));
  scenario.start = static_cast<Scenario::Start>(found - known.begin());
  table.number("r", scenario.start_r, 0, highest_start_r);
  if (scenario.anatomy && table.has("centre")) scenario.start_centre = read_point(table, "centre", scenario);
  if (scenario.start == Scenario::Start::ring) read_radius(table, scenario, scenario.ring_radius);
}

void read_volume(TableReader& table, const std::filesystem::path& folder, std::shared_ptr<const VoxelImage> image,
                 Scenario& scenario) {
  std::string shape, file;
  table.text("shape", shape);
  table.text("file", file, 4096);
  if (table.has("file") ? table.has("shape") : shape != "slab" && shape != "ventricle")
    table.fail_at("shape", R"(give shape = "slab" or "ventricle", or else a VTK image as file)");
  if (shape == "ventricle") return give_shape(scenario, Anatomy::ventricle(), Anatomy::ventricle_width);
  if (shape == "slab") {
    const Point size = read_triple(table, "size", {1e6, 1e6, 1e6});
    if (std::min({size.x, size.y, size.z}) < 1e-6) table.fail_at("size", "each side of a slab must be above 0");
    return give_shape(scenario, Anatomy::slab(size), size.x);
  }
  try {
    if (!image) image = read_vtk_image(folder / file);
  } catch (const InputError& error) {
    table.fail_at("file", error.what());
  }
  give_shape(scenario, Anatomy::of(image), image->size.x);
}

void read_fibres(TableReader& table, Scenario& scenario) {
  if (scenario.fibres.are_isotropic()) scenario.fibres.across = Anatomy::ventricle_fibres.across;
  table.number("across", scenario.fibres.across, 0.01, 1);
  table.number("angle", scenario.fibres.angle, -360, 360);
  if (scenario.anatomy) table.number("rotation", scenario.fibres.rotation, -3600, 3600);
}

void read_activation(TableReader& table, Scenario& scenario) {
  scenario.activation.level = scenario.fields().potential_span.at(0.5);
  table.number("level", scenario.activation.level, -1e6, 1e6);
  table.table("points", [&](TableReader& points) {
    for (const std::string& name : points.keys()) {
      if (scenario.activation.points.size() == ActivationPoints::max_points || name.size() > 40)
        points.fail_at(name.c_str(), fmt::format("there may be {} points, with names of up to 40 bytes",
                                                 ActivationPoints::max_points));
      scenario.activation.points[name] = read_point(points, name.c_str(), scenario);
    }
  });
}

void read_stimulus(TableReader& table, Scenario& scenario) {
  Stimulus stimulus{read_shape(table, scenario)};
  table.number("at", stimulus.at, 0, 1e9);
  table.number("every", stimulus.every, scenario.model ? 1e-6 : Scenario::min_period, 1e9);
  if (scenario.anatomy)
    table.number("duration", stimulus.duration, 1e-9, stimulus.every > 0 ? 0.99 * stimulus.every : 1e9);
  scenario.stimuli.push_back(stimulus);
}

// Null for Aliev-Panfilov on its own kernels.
CellModelPtr read_cell(TableReader& table, const std::filesystem::path& folder, std::optional<double> stimulus) {
  std::string name, file, text;
  table.text("name", name);
  table.text("file", file, max_toml_line_bytes);
  table.text("text", text, cell::max_model_bytes);
  if (table.has("file") == (table.has("name") || table.has("text")))
    table.fail_at("file", "give a built-in model's name, an .mmt file, or its text");
  const cell::BuiltInModel* const built_in = cell::find_built_in_model(name);
  const char* const key = table.has("text") ? "text" : table.has("file") ? "file" : "name";
  try {
    if (table.has("file")) return read_cell_model(folder / file);
    if (!table.has("text")) return name == aliev_panfilov_name ? nullptr : built_in_cell_model(name);
    if (built_in != nullptr && built_in->model()->source == text) return built_in_cell_model(name);
    return parse_cell_model(text, "its model", stimulus);
  } catch (const InputError& error) {
    table.fail_at(key, error.what());
  }
}

void read_model(TableReader& table, const std::filesystem::path& folder, bool needs_equations, Scenario& scenario) {
  std::optional<double> stimulus;
  if (table.has("stimulus")) table.number("stimulus", stimulus.emplace(), -1e6, 1e6);
  CellModelPtr model = read_cell(table, folder, stimulus);
  if (!model && needs_equations) model = built_in_cell_model(aliev_panfilov_name);
  if (!model && stimulus) table.fail_at("stimulus", "the key 'stimulus' has no meaning here");
  if (!model) return;
  scenario = spiral_scenario(model);
  scenario.watch = scenario.try_this = "";
  scenario.probes.clear();
  scenario.line.reset();
  Dynamics& dynamics = scenario.model.value();
  dynamics.stimulus = stimulus.value_or(dynamics.stimulus);
  table.number("diffusion", dynamics.diffusion, min_diffusion, max_diffusion);
}

// TOML takes a.b = 1 for a table, so the parts of a name may come one by one.
void read_constants(TableReader& table, const std::string& prefix, Dynamics& dynamics) {
  const std::vector<cell::Variable>& constants = dynamics.cell->equations->constants;
  for (const std::string& key : table.keys()) {
    const auto found = std::ranges::find(constants, prefix + key, &cell::Variable::name);
    if (table.has_table(key.c_str())) {
      table.table(key.c_str(), [&](TableReader& inner) { read_constants(inner, prefix + key + ".", dynamics); });
    } else if (found == constants.end()) {
      table.fail_at(key.c_str(),
                    fmt::format("the model has no constant '{}{}'; name it as component.name", prefix, key));
    } else {
      table.number(key.c_str(), dynamics.constants[found - constants.begin()], -1e300, 1e300);
    }
  }
}

Scenario read_scenario(TableReader& file, const std::filesystem::path& folder,
                       const std::shared_ptr<const VoxelImage>& image) {
  int version = 0;
  file.number("version", version, 1, format.version());
  Scenario scenario;
  const bool needs_equations = file.has("volume") || file.has("fibres");
  file.table("model", [&](TableReader& table) { read_model(table, folder, needs_equations, scenario); });
  if (needs_equations && !scenario.model)
    file.fail_at(file.has("volume") ? "volume" : "fibres", R"(this needs a [model], such as name = "fenton-karma-1")");
  file.table("volume", [&](TableReader& table) { read_volume(table, folder, image, scenario); });
  file.table("fibres", [&](TableReader& table) { read_fibres(table, scenario); });
  file.text("title", scenario.title, Scenario::max_text_bytes);
  file.text("watch", scenario.watch, Scenario::max_text_bytes);
  file.text("try", scenario.try_this, Scenario::max_text_bytes);
  const double dx = scenario.dx();
  file.number("n", scenario.n, min_grid_size, max_grid_size);
  if (file.has("cpu_n")) file.number("cpu_n", scenario.cpu_n.emplace(), min_grid_size, max_grid_size);
  if (scenario.model && !scenario.anatomy) scenario.length = scenario.n * dx;
  const Span lengths = length_limits(scenario);
  file.number("length", scenario.length, lengths.from, lengths.to);
  file.number("dt", scenario.longest_dt, min_dt, max_dt);
  file.number("duration", scenario.duration, scenario.model ? 1e-9 : 1e-3, 1e9);
  file.number("pace", scenario.pace, scenario.model ? 1e-9 : 0.1, scenario.model ? 1e9 : 1e4);
  if (scenario.model) {
    file.table("constants", [&](TableReader& table) { read_constants(table, "", *scenario.model); });
  } else {
    file.table("parameters", [&](TableReader& table) {
      for (const ParameterInfo& info : parameter_table) {
        table.number(info.name, scenario.parameters.*info.member, info.low, info.high);
      }
    });
  }
  file.table("start", [&](TableReader& table) { read_start(table, scenario); });
  file.table("line", [&](TableReader& table) {
    scenario.line = {read_point(table, "from", scenario), read_point(table, "to", scenario)};
  });
  file.table("activation", [&](TableReader& table) { read_activation(table, scenario); });
  file.tables("scar", Scenario::max_scar_strokes, [&](TableReader& table) {
    scenario.scars.push_back({read_shape(table, scenario), table.flag("erase")});
  });
  file.tables("stimulus", Scenario::max_stimuli, [&](TableReader& table) { read_stimulus(table, scenario); });
  file.tables("probe", max_probes,
              [&](TableReader& table) { scenario.probes.push_back(read_point(table, "centre", scenario)); });
  file.refuse_unknown_keys();
  return scenario;
}

}  // namespace

int scenario_version() { return format.version(); }

Scenario parse_scenario(std::string_view toml, const std::string& origin, const std::filesystem::path& folder,
                        const std::shared_ptr<const VoxelImage>& image) {
  const toml::table table = parse_toml(toml, origin, format);
  TableReader file(table, origin);
  return read_scenario(file, folder, image);
}

Scenario read_scenario_file(const std::filesystem::path& path) {
  return parse_scenario(read_file(path, max_file_bytes), path, path.parent_path());
}

}  // namespace rotor::cardiac
