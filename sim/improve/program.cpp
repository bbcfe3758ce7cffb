#include "sim/improve/program.hpp"

#include <fmt/format.h>

#include <regex>

namespace rotor::improve {

std::string program_text(const Switches& switches, const std::string& body, cardiac::Precision precision, Form form) {
  const Geometry launch(switches, precision);
  const char* const real = precision == cardiac::Precision::f32 ? "float" : "double";
  std::string text = fmt::format("using Real = {0};\nusing Vector = {0}{1};\n", real,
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
  define("SCARS", form.scars ? 1 : 0);
  define("CHECKED", form.checked ? 1 : 0);
  // Unrolled, the checks would take twenty times as long to compile.
  static const std::regex unrolling("#pragma unroll.*");
  return text + (form.checked ? std::regex_replace(body, unrolling, "#pragma unroll 1") : body);
}

gpu::MachineCode compile_program(const std::string& text, int capability) {
  std::vector<EmbeddedFile> headers = embedded_under("sim/improve/subject");
  for (const EmbeddedFile& file : embedded_under("sim/cardiac/kernels")) headers.push_back(file);
  return gpu::compile(text, headers, capability);
}

}  // namespace rotor::improve
