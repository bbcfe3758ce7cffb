#include "sim/improve/evaluation/program.hpp"

#include <fmt/format.h>

#include <regex>

namespace rotor::improve {

std::string program_text(const KernelSource& source, Form form) {
  // Unrolled, the checks would take twenty times as long to compile.
  static const std::regex unrolling("#pragma unroll.*");
  return fmt::format("constexpr int SCARS = {:d};\nconstexpr int CHECKED = {:d};\n{}", form.scars, form.checked,
                     form.checked ? std::regex_replace(source.text, unrolling, "#pragma unroll 1") : source.text);
}

gpu::MachineCode compile_program(const std::string& text, int capability) {
  std::vector<EmbeddedFile> headers = embedded_under("sim/improve/subject");
  for (const EmbeddedFile& file : embedded_under("sim/cardiac/kernels")) headers.push_back(file);
  return gpu::compile(text, headers, capability);
}

}  // namespace rotor::improve
