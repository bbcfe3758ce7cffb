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
const FileFormat<json> format{"state file"};  // migrations act on the header
constexpr std::size_t max_header_bytes = 4'000'000;
constexpr std::size_t checksum_digits = 16;

// 64-bit FNV-1a.
std::string checksum_of(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : bytes) hash = (hash ^ byte) * 0x100000001b3;
  return fmt::format("{:016x}", hash);
}

json header_of(const SavedState& state) {
  const RunState& run_state = state.checkpoint.run_state;
  json eased_from;
  for (const ParameterInfo& info : parameter_table) eased_from[info.name] = run_state.eased_from.*info.member;
  return {{"scenario", scenario_to_toml(*run_state.scenario)},
          {"time", run_state.time},
          {"steps", run_state.steps},
          {"stimulated_until", run_state.stimulated_until},
          {"eased_from", eased_from},
          {"easing_since", run_state.easing_since},
          {"kernel", state.setup.kernel},
          {"block", block_options.name_in(state.setup)},
          {"precision", name_of(state.setup.precision)},
          {"scar", state.checkpoint.tissue.has_scar()}};
}

RunState run_state_of(const JsonNode& header) {
  RunState state{std::make_shared<Scenario>(parse_scenario(header["scenario"].text(max_header_bytes), "its scenario"))};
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
  format.check(version);
  if (!file.ignore().getline(line.data(), max_header_bytes) || file.eof()) refuse("it is cut short");
  json header = parse_json(line.c_str());
  format.upgrade(header, version);
  return header;
}

SavedState decode(const std::filesystem::path& path) {
  if (!std::filesystem::is_regular_file(path)) refuse("there is no such file");
  std::ifstream file(path, std::ios::binary);
  if (!file) refuse("it cannot be read");
  const json parsed = read_header(file);
  const JsonNode header(parsed, "its header");
  const RunState run_state = run_state_of(header);
  const Setup setup = BlockShape::parse(header["block"].text())
                          .applied_to({header["kernel"].text(), parse_precision(header["precision"].text())});
  const bool scar = header["scar"].boolean();
  const int n = run_state.scenario->n;

  const auto fields_at = static_cast<std::size_t>(file.tellg());
  const std::size_t checksum_at = fields_at + Tissue::packed_size(n, setup.precision, scar);
  const std::size_t size = std::filesystem::file_size(path), expected = checksum_at + checksum_digits;
  if (size != expected)
    refuse("it is {}: {} bytes, not {}", size < expected ? "cut short" : "too long", size, expected);
  Tissue::check_fits(n, setup.precision, host_backend());
  const std::string contents = read_file(path, expected);
  const std::string_view checked = std::string_view(contents).substr(0, checksum_at);
  if (contents.substr(checksum_at) != checksum_of(checked)) refuse("it is damaged: the checksum is wrong");

  Tissue tissue(n, setup.precision, host_backend());
  tissue.unpack(checked.substr(fields_at), scar);
  return {{run_state, std::move(tissue)}, setup};
}

}  // namespace

SavedState state_of(const Simulation& simulation) {
  Tissue::check_fits(simulation.tissue().n(), simulation.setup().precision, host_backend());
  return {simulation.checkpoint(host_backend()), simulation.setup()};
}

std::string encode_state(const SavedState& state) {
  std::string bytes = fmt::format("{}{}\n{}\n", signature, format.version(), header_of(state).dump());
  bytes += state.checkpoint.tissue.packed();
  return bytes += checksum_of(bytes);
}

SavedState read_state(const std::filesystem::path& path) {
  try {
    return decode(path);
  } catch (const InputError& error) {
    refuse("cannot open {}: {}", path.string(), error.what());
  }
}

}  // namespace rotor::cardiac
