#include "sim/improve/genetics/switches.hpp"

#include <algorithm>

#include "sim/cardiac/kernels/block_shape.hpp"
#include "sim/cardiac/tissue/grid.hpp"
#include "sim/gpu/device.hpp"
#include "support/error.hpp"

namespace rotor::improve {

std::span<const Switch> switch_table() {
  static const std::vector<std::string> off_on{"off", "on"};
  static const std::vector<Switch> table{
      {"BLOCK_WIDTH", "Block width", 64, {8, 16, 32, 64, 128, 256}},
      {"BLOCK_HEIGHT", "Block height", 4, {1, 2, 3, 4, 6, 8, 12, 16, 24, 32}},
      {"CELLS_ACROSS", "Cells across a thread", 1, {1, 2, 4, 8}},
      {"CELLS_DOWN", "Cells down a thread", 1, {1, 2, 3, 4, 5, 6, 8, 10, 12, 16}},
      {"STEPS", "Steps a launch", 1, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 13, 16}},
      {"VECTOR_LOADS", "Vector loads", 0, {0, 1}, off_on},
      {"REGISTERS", "Own cells from registers", 0, {0, 1}, off_on},
      {"SPLIT_COLUMNS", "Conflict-free tile", 0, {0, 1}, off_on},
      {"TWO_TILES", "Two tiles, one barrier", 0, {0, 1}, off_on},
      {"LOAD_CACHE", "Loads", 0, {0, 1, 2, 3}, {"plain", "read-only", "L2 only", "stream"}},
      {"STORE_CACHE", "Stores", 0, {0, 1, 2}, {"plain", "L2 only", "stream"}},
      {"UNROLL_STEPS", "Steps unrolled", 1, {1, 2}},
      {"RESIDENT_BLOCKS", "Launch bounds: blocks", 0, {0, 1, 2, 3, 4, 5, 6}, {"any", "1", "2", "3", "4", "5", "6"}},
  };
  return table;
}

Switches starting_switches() {
  Switches switches;
  for (const Switch& each : switch_table()) switches[each.name] = each.start;
  return switches;
}

Switches switches_from(const std::map<std::string, double>& switches) {
  for (const auto& [name, value] : switches) {
    const auto found = std::ranges::find(switch_table(), name, &Switch::name);
    if (found == switch_table().end()) refuse("there is no switch {}", name);
    if (std::ranges::count(found->values, value) == 0) refuse("the switch {} cannot be {}", name, value);
  }
  for (const Switch& each : switch_table()) {
    if (!switches.contains(each.name)) refuse("the switch {} is missing", each.name);
  }
  return {switches.begin(), switches.end()};
}

Geometry geometry_of(const Switches& switches, cardiac::Precision precision) {
  constexpr int widest_load = 16;
  const int across = switches.at("CELLS_ACROSS");
  Geometry launch{.block_width = switches.at("BLOCK_WIDTH"),
                  .block_height = switches.at("BLOCK_HEIGHT"),
                  .steps = switches.at("STEPS")};
  launch.width = launch.block_width * across;
  launch.height = launch.block_height * switches.at("CELLS_DOWN");
  launch.vector = switches.at("VECTOR_LOADS") != 0 ? std::min(across, widest_load / bytes_of(precision)) : 1;
  launch.halo_x = cardiac::round_up(launch.steps - 1, launch.vector);  // so that vectors stay aligned
  launch.halo_y = launch.steps - 1;
  launch.shared_bytes =
      (1 + switches.at("TWO_TILES")) * (launch.height + 2) * (launch.width + 2 * across) * bytes_of(precision);
  return launch;
}

KernelSource source_of(const Switches& switches, const std::string& body, cardiac::Precision precision) {
  const Geometry launch = geometry_of(switches, precision);
  std::string text = fmt::format("using Real = {0};\nusing Vector = {0}{1};\n",
                                 precision == cardiac::Precision::f32 ? "float" : "double",
                                 launch.vector > 1 ? std::to_string(launch.vector) : "");
  const auto define = [&](std::string_view name, int value) {
    text += fmt::format("constexpr int {} = {};\n", name, value);
  };
  for (const Switch& each : switch_table()) define(each.name, switches.at(each.name));
  define("WIDTH", launch.width);
  define("HEIGHT", launch.height);
  define("HALO_X", launch.halo_x);
  define("HALO_Y", launch.halo_y);
  define("VECTOR", launch.vector);
  return {text + body, launch};
}

Target Target::this_gpu(cardiac::Precision precision) {
  const gpu::Device& card = gpu::device();
  return {precision, card.capability, static_cast<int>(card.shared_memory_per_block), card.threads_per_multiprocessor};
}

bool Target::admits(const Switches& switches) const {
  constexpr int register_file = 65536, max_registers = 255, registers_besides_cells = 16, warp = 32;
  const Geometry launch = geometry_of(switches, precision);
  const int resident_threads = launch.threads() * std::max(switches.at("RESIDENT_BLOCKS"), 1);
  const int cell_registers = launch.width * launch.height / launch.threads() * 2 * bytes_of(precision) / 4;
  return launch.threads() % warp == 0 && launch.threads() <= cardiac::BlockShape::max_threads &&
         resident_threads <= threads_per_multiprocessor && launch.shared_bytes <= shared_bytes &&
         launch.kept_height() >= 2 && 4 * launch.kept_width() * launch.kept_height() >= launch.width * launch.height &&
         cell_registers + registers_besides_cells <= std::min(register_file / resident_threads, max_registers / 2);
}

}  // namespace rotor::improve
