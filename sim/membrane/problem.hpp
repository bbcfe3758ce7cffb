#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "sim/membrane/formula.hpp"
#include "sim/membrane/model.hpp"
#include "sim/membrane/variables.hpp"

namespace rotor::membrane {

namespace spiking {
struct System;
}
namespace population {
struct System;
}

struct Family;
using Input = std::variant<std::uint64_t, Formula>;

struct Stage {
  std::string name;
  std::int64_t last_step = 0;
  std::string meaning;
};

// How far a family's membrane has come toward being an answer, read from one of its objects.
struct ProgressScale {
  std::vector<std::uint32_t> marks;  // by symbol; `none` for most
  std::uint32_t goal = 0;
  std::int64_t decided_from = 0;  // from this step on, a membrane with no marked object has reached the goal

  std::uint32_t unmarked(std::int64_t step) const { return step >= decided_from ? goal : 0; }
};

// A P system to run and, for a member of a family, the question it answers.
struct Problem {
  std::string title;
  Model model;
  const Family* family = nullptr;
  Input input;
  int divisions = 0;  // a family ends with 2^divisions membranes besides its first
  std::vector<Stage> stages;
  ProgressScale progress;
  std::string text;  // in P-Lingua
  std::vector<Variable> variables;
  // These two kinds have engines and views of their own. With either, `model` is an empty skin that holds the warnings.
  std::shared_ptr<const spiking::System> spiking_system;
  std::shared_ptr<const population::System> population_system;

  const Formula& formula() const { return std::get<Formula>(input); }
  // A membrane that holds this object has come this far.
  void mark(const std::string& object, std::uint32_t amount);
};

using SharedProblem = std::shared_ptr<const Problem>;

Model empty_skin();

// Each of these throws Cancelled soon after `stop` is signalled. A name that ends in .json marks a WebSnapse text.
SharedProblem plingua_problem(const std::string& name, std::string_view text, const std::stop_token& stop = {},
                              const ModelSettings& settings = {});
// An empty title gives way to the input's own.
SharedProblem family_problem(const Family& family, Input input, std::string title = {},
                             const std::stop_token& stop = {});
// A .pli file, a .json file of WebSnapse, or a .cnf file for `sat_family`.
SharedProblem open_problem(const std::filesystem::path& path, const Family& sat_family,
                           const std::stop_token& stop = {}, const ModelSettings& settings = {});
// The two halves of that: the text, unpacked, and what it describes.
std::string read_problem_file(const std::filesystem::path& path);
SharedProblem parse_problem(const std::filesystem::path& path, std::string_view text, const Family& sat_family,
                            const std::stop_token& stop = {}, const ModelSettings& settings = {});

inline constexpr std::string_view formula_extensions[] = {".cnf", ".cnf.gz", ".dimacs", ".dimacs.gz"};
bool is_formula_file(const std::filesystem::path& path);

}  // namespace rotor::membrane
