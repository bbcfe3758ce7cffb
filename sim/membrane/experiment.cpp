#include "sim/membrane/experiment.hpp"

#include "sim/gpu/device.hpp"
#include "sim/membrane/limits.hpp"
#include "support/embedded.hpp"
#include "support/host.hpp"
#include "support/json_file.hpp"
#include "support/sampler.hpp"

namespace rotor::membrane {
namespace {

const JsonFormat experiment_format{{"density experiment"}, "rotor-density"};

constexpr int toy_steps_at_full_size = 12;

nlohmann::ordered_json to_json(const std::optional<Experiment::Times>& times) {
  if (!times) return nullptr;
  return {{"seconds", times->seconds}, {"selection", times->phases.selection}, {"execution", times->phases.execution}};
}

std::optional<Experiment::Times> read_times(const JsonNode& node) {
  constexpr double longest = 1e6;
  if (node.is_null()) return std::nullopt;
  return Experiment::Times{node["seconds"].number(1e-9, longest),
                           {node["selection"].number(0, longest), node["execution"].number(0, longest)}};
}

// The median of up to five runs, as many as begin within half a second. Nothing if it was cancelled.
std::optional<Measurement> typical_run(const SharedProblem& problem, const EngineOptions& options,
                                       const std::function<bool(double)>& keep_going) {
  std::vector<Measurement> runs;
  std::stop_source cancelled;
  const auto run_once = [&] {
    const std::optional<Measurement> run = measure(problem, options, keep_going);
    if (run) return runs.emplace_back(*run).seconds;
    cancelled.request_stop();
    return 1.0;
  };
  sample(run_once, {.count = 5, .seconds = 0.5, .stop = cancelled.get_token()});
  if (cancelled.stop_requested()) return std::nullopt;
  std::ranges::sort(runs, {}, &Measurement::seconds);
  return runs[(runs.size() - 1) / 2];
}

}  // namespace

std::string experiment_formula_title(int variables) {
  return fmt::format("The experiment's formula: {} variables, {} clauses", variables, 2 * variables);
}

SharedProblem experiment_formula(int variables) {
  return family_problem(family_named("active"), formula_input.of_size(variables), experiment_formula_title(variables));
}

SharedProblem toy_problem(int divisions, std::size_t symbols, std::size_t present) {
  Problem toy = *plingua_problem("toy", fmt::format(R"(@model<membrane_division>
def main() {{
  @mu = [[]'2]'1;
  @ms(2) = d{{0}};
  @ms(2) += o{{i}} : 1 <= i < {2};
  [d{{k}}]'2 --> [d{{k+1}}] [d{{k+1}}] : 0 <= k < {0};
  [o{{i}} --> o{{i}}]'2 : 1 <= i < {1} - {0};
}})",
                                                    divisions, symbols, std::min(present, symbols - divisions)));
  toy.divisions = divisions;
  toy.stages = {{"division", divisions}, {"evolution", divisions + toy_steps_at_full_size}};
  return std::make_shared<Problem>(std::move(toy));
}

std::optional<Experiment> run_experiment(int variables, const std::function<bool(double)>& keep_going) {
  const gpu::Device& device = gpu::device();
  Experiment experiment{variables, processor_name(), device.available() ? device.name : ""};
  const SharedProblem formula = experiment_formula(variables);
  const std::size_t symbols = formula->model.alphabet.size();
  experiment.rows = {
      {"SAT", EngineKind::Specific}, {"SAT"}, {"Toy, as sparse"}, {"Toy, a quarter full"}, {"Toy, full"}};
  for (std::size_t at = 0; at < experiment.rows.size(); ++at) {
    Experiment::Row& row = experiment.rows[at];
    const double share = at == 2 ? experiment.rows[1].density : at == 3 ? 0.25 : 1;
    const SharedProblem problem =
        at < 2 ? formula : toy_problem(variables, symbols, std::lround(share * static_cast<double>(symbols)));
    for (const Processor processor : {Processor::Cpu, Processor::Gpu}) {
      if (processor == Processor::Gpu && !device.available()) continue;
      const auto run = typical_run(problem, {.kind = row.kind, .processor = processor, .threads = 1}, [&](double) {
        return keep_going(static_cast<double>(at) / static_cast<double>(experiment.rows.size()));
      });
      if (!run) return std::nullopt;
      (processor == Processor::Cpu ? row.cpu : row.gpu) = {run->seconds, run->phases};
      row.density = run->density;
      row.steps = run->steps;
    }
  }
  return experiment;
}

std::string to_json(const Experiment& experiment) {
  nlohmann::ordered_json rows;
  for (const Experiment::Row& row : experiment.rows) {
    rows.push_back({{"name", row.name},
                    {"engine", name_of(row.kind)},
                    {"density", row.density},
                    {"steps", row.steps},
                    {"cpu", to_json(row.cpu)},
                    {"gpu", to_json(row.gpu)}});
  }
  return experiment_format.write(
      {{"variables", experiment.variables}, {"cpu", experiment.cpu}, {"gpu", experiment.gpu}, {"rows", rows}}, 1);
}

Experiment read_experiment(std::string_view json, std::string_view origin) {
  const auto read_row = [](const JsonNode& row) -> Experiment::Row {
    return {row["name"].name(),
            row["engine"].text() == name_of(EngineKind::Specific) ? EngineKind::Specific : EngineKind::Generic,
            row["density"].number(0, 1),
            row["steps"].whole(1, INT32_MAX),
            read_times(row["cpu"]),
            read_times(row["gpu"])};
  };
  return experiment_format.read(json, origin, [&](const JsonNode& file) -> Experiment {
    return {static_cast<int>(file["variables"].whole(1, limits::divisions)), file["cpu"].name(), file["gpu"].name(),
            file["rows"].list(3, 8, read_row)};
  });
}

std::optional<Experiment> recorded_experiment() {
  const std::vector<EmbeddedFile> files = embedded_under("assets/membrane/recordings");
  return files.empty() ? std::nullopt : std::optional(read_experiment(files[0].contents, files[0].path));
}

}  // namespace rotor::membrane
