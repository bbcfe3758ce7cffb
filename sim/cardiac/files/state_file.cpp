#include "sim/cardiac/files/state_file.hpp"

#include <nlohmann/json.hpp>

#include <fstream>

#include "sim/cardiac/files/scenario_file.hpp"
#include "sim/cardiac/kernels/block_shape.hpp"
#include "support/files.hpp"
#include "support/json_file.hpp"

namespace rotor::cardiac {
namespace {
using nlohmann::json;

constexpr std::string_view signature = "Rotor state ";
// Version 1 always held these.
void name_the_fields(json& header) {
  if (header.is_object()) header["fields"] = json::array({"E", "R"});
}

const FileFormat<json> state_format{"state file", {name_the_fields}};  // migrations act on the header
constexpr std::size_t max_header_bytes = 12'000'000;
constexpr std::size_t checksum_digits = 16;

// 64-bit FNV-1a.
struct Checksum {
  std::uint64_t hash = 0xcbf29ce484222325;

  Checksum& add(std::string_view bytes) {
    for (const unsigned char byte : bytes) hash = (hash ^ byte) * 0x100000001b3;
    return *this;
  }
  std::string text() const { return fmt::format("{:016x}", hash); }
  void expect(std::string_view stored) const {
    if (stored != text()) refuse("it is damaged: the checksum is wrong");
  }
};

const VoxelImage* image_of(const Scenario& scenario) {
  return scenario.anatomy ? scenario.anatomy->image.get() : nullptr;
}

json header_of(const SavedState& state) {
  const RunState& run_state = state.checkpoint.run_state;
  json eased_from;
  for (const ParameterInfo& info : parameter_table) eased_from[info.name] = run_state.eased_from.*info.member;
  json header{{"scenario", scenario_to_toml(*run_state.scenario, ModelText::always)},
              {"fields", state.checkpoint.tissue.fields().names},
              {"time", run_state.time},
              {"steps", run_state.steps},
              {"stimulated_until", run_state.stimulated_until},
              {"eased_from", eased_from},
              {"easing_since", run_state.easing_since},
              {"kernel", state.setup.kernel},
              {"block", block_options.name_in(state.setup)},
              {"precision", name_of(state.setup.precision)},
              {"scar", state.checkpoint.tissue.has_scar()}};
  if (const VoxelImage* const image = image_of(*run_state.scenario)) {
    header["image"] = {{"x", image->extent.x},        {"y", image->extent.y},    {"z", image->extent.z},
                       {"width", image->size.x},      {"height", image->size.y}, {"depth", image->size.z},
                       {"file", image->file.string()}};
  }
  return header;
}

// A user's shape follows the header, so that the state needs no other file.
std::shared_ptr<const VoxelImage> read_image(const JsonNode& header, std::istream& file, std::size_t file_bytes) {
  const auto side = [&](const char* key) { return static_cast<int>(header[key].whole(1, max_grid_size)); };
  const auto length = [&](const char* key) { return header[key].number(1e-6, 1e9); };
  VoxelImage image{{side("x"), side("y"), side("z")}, {length("width"), length("height"), length("depth")}};
  image.file = header["file"].text(4096);
  const std::size_t bytes = image.extent.cells() * sizeof(VoxelImage::Voxel);
  if (bytes > file_bytes) refuse("it is cut short");
  image.voxels.resize(image.extent.cells());
  if (!file.read(reinterpret_cast<char*>(image.voxels.data()), static_cast<std::streamsize>(bytes)))
    refuse("it is cut short");
  return std::make_shared<const VoxelImage>(std::move(image));
}

RunState run_state_of(const JsonNode& header, const std::shared_ptr<const VoxelImage>& image) {
  RunState state{
      std::make_shared<Scenario>(parse_scenario(header["scenario"].text(max_header_bytes), "its scenario", {}, image))};
  state.time = header["time"].number(0, 1e12);
  state.steps = header["steps"].whole(0, 1LL << 53);
  state.stimulated_until = header["stimulated_until"].number(-1, state.time);
  state.easing_since = header["easing_since"].number(-RunState::easing_time, state.time);
  for (const ParameterInfo& info : parameter_table)
    state.eased_from.*info.member = header["eased_from"][info.name].number(info.low, info.high);
  return state;
}

// The first line gives the version, the second is the header.
json read_header(std::istream& file) {
  std::string line(max_header_bytes, '\0');
  int version = 0;
  if (file.read(line.data(), signature.size()) && line.starts_with(signature) && !(file >> version))
    refuse("it is cut short");
  state_format.check(version);
  if (!file.ignore().getline(line.data(), max_header_bytes) || file.eof()) refuse("it is cut short");
  json header = parse_json(line.c_str());
  state_format.upgrade(header, version);
  return header;
}

StateHeader decode_header(const std::filesystem::path& path) {
  if (!std::filesystem::is_regular_file(path)) refuse("there is no such file");
  std::ifstream file(path, std::ios::binary);
  if (!file) refuse("it cannot be read");
  const json parsed = read_header(file);
  const JsonNode header(parsed, "its header");
  const std::size_t size = std::filesystem::file_size(path);
  const RunState run_state =
      run_state_of(header, parsed.contains("image") ? read_image(header["image"], file, size) : nullptr);
  const Setup setup = BlockShape::parse(header["block"].text())
                          .applied_to({header["kernel"].text(), parse_precision(header["precision"].text())});
  const bool scar = header["scar"].boolean();
  const int n = run_state.scenario->n;
  const FieldSet& fields = run_state.scenario->fields();
  if (parsed.value("fields", json()) != json(fields.names)) refuse("its fields are not the states of its model");

  const std::optional<Anatomy>& anatomy = run_state.scenario->anatomy;
  if (anatomy) Tissue::check_fits(n, setup.precision, host_backend(), fields.size(), anatomy);
  const long long cells = anatomy ? anatomy->cells(n) : run_state.scenario->extent().cells();
  const auto fields_at = static_cast<std::size_t>(file.tellg());
  const std::size_t checksum_at = fields_at + Tissue::packed_size(cells, setup.precision, scar, fields.size());
  const std::size_t expected = checksum_at + checksum_digits;
  if (size != expected)
    refuse("it is {}: {} bytes, not {}", size < expected ? "cut short" : "too long", size, expected);
  return {run_state, setup, scar, fields_at};
}

SavedState decode(const std::filesystem::path& path) {
  const auto [run_state, setup, scar, fields_at] = decode_header(path);
  const Scenario& scenario = *run_state.scenario;
  Tissue::check_fits(scenario.n, setup.precision, host_backend(), scenario.fields().size(), scenario.anatomy);
  const std::string contents = read_file(path, std::filesystem::file_size(path));
  const std::string_view checked = std::string_view(contents).substr(0, contents.size() - checksum_digits);
  Checksum().add(checked).expect(contents.substr(checked.size()));

  Tissue tissue(scenario.n, setup.precision, host_backend(), scenario.fields(), scenario.anatomy);
  tissue.unpack(checked.substr(fields_at), scar);
  return {{run_state, std::move(tissue)}, setup};
}

void check_in_pieces(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string piece;
  const auto read = [&](std::size_t bytes) -> std::string_view {
    piece.resize(bytes);
    if (!file.read(piece.data(), static_cast<std::streamsize>(bytes))) refuse("it is cut short");
    return piece;
  };
  Checksum checksum;
  for (std::size_t left = std::filesystem::file_size(path) - checksum_digits; left > 0; left -= piece.size())
    checksum.add(read(std::min<std::size_t>(left, 1 << 20)));
  checksum.expect(read(checksum_digits));
}

template <class Read>
auto naming_the_file(const std::filesystem::path& path, Read read) {
  try {
    return read(path);
  } catch (const InputError& error) {
    refuse("cannot open {}: {}", path.string(), error.what());
  }
}

}  // namespace

SavedState state_of(const Simulation& simulation) {
  Tissue::check_fits(simulation.tissue().n(), simulation.setup().precision, host_backend(),
                     simulation.tissue().fields().size(), simulation.tissue().anatomy());
  return {simulation.checkpoint(host_backend()), simulation.setup()};
}

std::string encode_state(const SavedState& state) {
  std::string bytes = fmt::format("{}{}\n{}\n", signature, state_format.version(), json_text(header_of(state)));
  if (const VoxelImage* const image = image_of(*state.checkpoint.run_state.scenario))
    bytes.append(reinterpret_cast<const char*>(image->voxels.data()), image->voxels.size() * sizeof(VoxelImage::Voxel));
  bytes += state.checkpoint.tissue.packed();
  return bytes += Checksum().add(bytes).text();
}

SavedState read_state(const std::filesystem::path& path) { return naming_the_file(path, decode); }

StateHeader read_state_header(const std::filesystem::path& path) { return naming_the_file(path, decode_header); }

void check_state_checksum(const std::filesystem::path& path) { naming_the_file(path, check_in_pieces); }

}  // namespace rotor::cardiac
