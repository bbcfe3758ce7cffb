#include "sim/membrane/problem.hpp"

#include <algorithm>

#include "sim/membrane/family.hpp"
#include "sim/membrane/limits.hpp"
#include "sim/membrane/plingua/plingua.hpp"
#include "sim/membrane/spiking/websnapse.hpp"
#include "support/embedded.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/gzip.hpp"

namespace rotor::membrane {
namespace {

bool is_json(const std::filesystem::path& path) { return lower_case_extension(path) == ".json"; }

Problem websnapse_problem(const Source& source) {
  Problem problem{.model = empty_skin()};
  problem.spiking_system = std::make_shared<spiking::System>(spiking::read_websnapse(source, problem.model.warnings));
  return problem;
}

}  // namespace

Model empty_skin() {
  Model model;
  model.membranes.push_back({model.labels.intern("skin")});
  return model;
}

void Problem::mark(const std::string& object, std::uint32_t amount) {
  progress.marks.resize(model.alphabet.size(), none);
  progress.marks.at(model.alphabet.find(object)) = amount;
}

SharedProblem plingua_problem(const std::string& name, std::string_view text, const std::stop_token& stop,
                              const ModelSettings& settings) {
  const Source source(name, text, stop);
  Problem problem = is_json(name) ? websnapse_problem(source) : read_plingua(source, settings);
  problem.title = std::filesystem::path(name).filename().string();
  problem.text = text;
  return std::make_shared<Problem>(std::move(problem));
}

SharedProblem family_problem(const Family& family, Input input, std::string title, const std::stop_token& stop) {
  const std::filesystem::path file = std::filesystem::path("sim/membrane/families") / family.model_file;
  const std::string_view example = embedded(file.string());
  const std::string text =
      fmt::format("{}def main() {{\n{}}}", example.substr(0, example.find("def main()")), family.main_module(input));
  if (title.empty()) title = family.input->title(input);
  Problem problem{std::move(title), read_plingua(Source(file.filename(), text, stop)).model, &family, std::move(input)};
  problem.text = text;
  family.plan(problem);
  // A family's file has rules for every input, so warnings about those that this one leaves unused are noise.
  problem.model.warnings = family.input == &formula_input ? problem.formula().warnings : std::vector<std::string>();
  return std::make_shared<Problem>(std::move(problem));
}

bool is_formula_file(const std::filesystem::path& path) {
  return std::ranges::count(formula_extensions, lower_case_extension(path)) > 0;
}

std::string read_problem_file(const std::filesystem::path& path) {
  return (lower_case_extension(path).ends_with(".gz") ? read_gzip_file : read_file)(
      path, is_json(path) ? spiking::max_websnapse_bytes : limits::file_bytes);
}

SharedProblem open_problem(const std::filesystem::path& path, const Family& sat_family, const std::stop_token& stop,
                           const ModelSettings& settings) {
  return parse_problem(path, read_problem_file(path), sat_family, stop, settings);
}

SharedProblem parse_problem(const std::filesystem::path& path, std::string_view text, const Family& sat_family,
                            const std::stop_token& stop, const ModelSettings& settings) {
  if (is_formula_file(path)) return family_problem(sat_family, read_dimacs(Source(path, text)), path.filename(), stop);
  if (lower_case_extension(path) != ".pli" && !is_json(path))
    refuse("{} is neither a .pli nor a .cnf file, nor WebSnapse's .json", path.string());
  return plingua_problem(path, text, stop, settings);
}

}  // namespace rotor::membrane
