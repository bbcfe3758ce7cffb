#include "app/commands/model_bench.hpp"

#include "sim/cell/stepper.hpp"
#include "support/error.hpp"
#include "support/json_file.hpp"

namespace rotor::app {

bool ModelBenchOptions::on_gpu() const {
  if (cpu) return false;
  const std::string reason = cell::gpu_unavailable_reason();
  if (!reason.empty() && !shapes.empty()) refuse("--shape needs the GPU: {}", reason);
  return reason.empty();
}

std::string ModelBenchOptions::json_report(const cardiac::Backend& backend, const nlohmann::ordered_json& rows) const {
  const nlohmann::ordered_json report{
      {"version", 1}, {"hardware", backend.hardware()}, {"precision", precision}, {"results", rows}};
  return json_text(report) + '\n';
}

void add_model_bench_options(CLI::App& command, ModelBenchOptions& options, std::string_view shape_syntax) {
  command.add_option("--precision", options.precision, "f32 or f64")->capture_default_str();
  CLI::Option* cpu = command.add_flag("--cpu", options.cpu, "Use the CPU even if there is a GPU");
  command.add_option("-o,--threads", options.threads, "Threads of the CPU [all]")->check(CLI::Range(1, 1024));
  command
      .add_option("--shape", options.shapes,
                  fmt::format("Shapes of the GPU's kernel, as {} [Rotor's choice]", shape_syntax))
      ->delimiter(',')
      ->allow_extra_args(false)
      ->excludes(cpu);
  command.add_flag("--json", options.json, "Print one JSON object");
}

}  // namespace rotor::app
