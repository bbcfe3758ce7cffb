#include "sim/membrane/plingua/plingua.hpp"

#include "sim/membrane/plingua/interpreter.hpp"
#include "sim/membrane/plingua/model_builder.hpp"
#include "sim/membrane/plingua/population_builder.hpp"
#include "sim/membrane/plingua/spiking_builder.hpp"

namespace rotor::membrane {

Problem read_plingua(const Source& source, const ModelSettings& settings) {
  using namespace plingua;
  const Program program = parse(source);
  Problem problem{.model = empty_skin()};
  const auto run = [&](Builder& builder) {
    problem.variables = run_program(source, program, settings, builder);
    return program.modules.at("main").offset;
  };
  std::vector<std::string>& warnings = problem.model.warnings;
  if (program.type == SystemType::Spiking) {
    SpikingBuilder builder(source, warnings);
    problem.spiking_system = std::make_shared<spiking::System>(builder.finish(run(builder)));
  } else if (program.type == SystemType::Probabilistic) {
    PopulationBuilder builder(source, warnings);
    problem.population_system = std::make_shared<population::System>(builder.finish(run(builder)));
  } else {
    ModelBuilder builder(source, program.kind);
    problem.model = builder.finish(run(builder));
  }
  warnings.insert(warnings.begin(), program.warnings.begin(), program.warnings.end());
  return problem;
}

}  // namespace rotor::membrane
