#pragma once

#include <nlohmann/json.hpp>

#include "app/commands/commands.hpp"
#include "sim/cardiac/tissue/backend.hpp"
#include "support/host.hpp"

// What `rotor bench cell` and `rotor bench volume` have in common.
namespace rotor::app {

struct ModelBenchOptions {
  std::string precision = "f32";
  std::vector<std::string> shapes;
  int threads = available_threads();
  bool cpu = false;
  bool json = false;

  // Throws InputError if a shape is given and there is no GPU.
  bool on_gpu() const;
  // An empty one stands for Rotor's choice.
  std::vector<std::string> shapes_to_time() const { return shapes.empty() ? std::vector<std::string>{""} : shapes; }
  std::string json_report(const cardiac::Backend& backend, const nlohmann::ordered_json& rows) const;
};

void add_model_bench_options(CLI::App& command, ModelBenchOptions& options, std::string_view shape_syntax);

}  // namespace rotor::app
