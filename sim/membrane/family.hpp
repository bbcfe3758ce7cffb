#pragma once

#include <functional>
#include <map>
#include <span>

#include "sim/membrane/engine.hpp"

// A family is a recipe that makes a P system for each input. Each has a folder under families/, and a row in its table.
namespace rotor::membrane {

class SpecificModel;
using Numbers = std::vector<std::int64_t>;

// What a halted run has found.
struct Answer {
  using Value = std::variant<bool, Numbers, std::vector<Numbers>>;
  std::string headline;                 // "Satisfiable"
  std::string detail;                   // "x1, x3 true; x2 false"
  std::map<std::string, Value> values;  // by JSON key
  std::optional<std::size_t> witness;   // a membrane that holds the answer
  bool negative = false;
};

// Read from the environment and the membranes, never worked out anew.
Answer read_answer(const Problem& problem, const Engine& engine);

// What a family's membrane tries, as far as it has divided. Empty for any other.
struct Candidate {
  std::string words;  // "x1 true; x2 false" or "3 × 5"
  std::string brief;  // "TF" or "3×5"
  Numbers numbers;    // {1, -2} or {3, 5}
};
Candidate candidate_of(const Problem& problem, const Engine& engine, std::size_t index);

// The first membranes that have reached the goal of the problem's progress scale.
std::vector<std::size_t> find_solutions(const Problem& problem, const Engine& engine, std::size_t max_count);
// The same as places on a map of progress, which has `count` of them.
using MapReader = std::function<std::vector<MapValue>(const MapWindow&)>;
std::vector<std::uint32_t> find_on_map(const MapReader& map, std::uint64_t count, std::uint32_t goal,
                                       std::size_t max_count);
int divisions_so_far(const Engine& engine);

// How an input is given and its answer reported. Families that solve the same problem share one.
struct InputType {
  const char* name;      // of its page in the panel
  const char* question;  // "Is it satisfiable?"
  struct {
    const char *label, *tip, *initial_text;
  } field;
  std::vector<const char*> examples;  // a button each
  const char* example_tip = "";
  const char* note = "";
  const char* progress_meaning;                      // for the map's legend
  const char *flag = nullptr, *flag_help = nullptr;  // of `rotor psys`; none if the input comes as a file
  struct {
    const char *name, *help;
    std::uint64_t min, max;
  } size_flag;  // of `rotor bench psys`
  std::vector<const char*> answer_keys;

  Input (*parse)(std::string_view text);  // refuses bad text
  std::string (*to_text)(const Input&);
  std::string (*title)(const Input&);
  Input (*of_size)(std::uint64_t size);  // for benchmarks and tests
};

struct Family {
  struct Benchmark {
    std::uint64_t size = 0;
    EngineKind kind = EngineKind::Specific;
    bool gpu_only = false;
  };

  const char* name;  // on the command line
  const char* title;
  const char* summary;
  const char* model_file;  // under families/
  const InputType* input;
  bool deterministic = true;
  int steps_per_division = 1;
  // They divide in the first steps, hear nothing from the skin or each other, and end as a solution or not, with no
  // progress between. The specific engines can then run them in batches.
  bool independent_membranes = false;
  std::vector<Benchmark> benchmarks;

  // The P-Lingua statements that replace the body of the file's `main`.
  std::string (*main_module)(const Input&);
  // Fills in the divisions, the stages and the progress scale.
  void (*plan)(Problem&);
  Answer (*answer)(const Problem&, const Engine&);
  Candidate (*candidate)(const Problem&, const Engine&, std::size_t membrane);
  // Null for a family that runs on the generic engines only.
  std::unique_ptr<SpecificModel> (*specific_model)(const Input&) = nullptr;
};

std::span<const Family* const> families();
// Refuses an unknown name.
const Family& family_named(std::string_view name);
// Both in the table's order, so the first is the default.
std::vector<const InputType*> input_types();
std::vector<const Family*> families_taking(const InputType& type);

inline SharedProblem smallest_problem(const Family& family) {
  return family_problem(family, family.input->of_size(family.input->size_flag.min));
}

// Of the families that a .cnf file is for.
extern const InputType formula_input;

}  // namespace rotor::membrane
