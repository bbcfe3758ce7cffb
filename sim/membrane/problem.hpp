#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sim/membrane/formula.hpp"
#include "sim/membrane/model.hpp"

namespace rotor::membrane {

enum class Family { None, ActiveSat, TissueSat, Factorization };

struct Stage {
  std::string name;
  std::int64_t last_step = 0;
  std::string meaning;
};

// How far a family's membrane has come toward being an answer, read from one of its objects.
struct ProgressScale {
  std::vector<std::uint32_t> marks;  // by symbol; `none` for most
  std::uint32_t goal = 0;
  std::int64_t judged_from = 0;  // from this step on, a membrane with no marked object has reached the goal

  std::uint32_t unmarked(std::int64_t step) const { return step >= judged_from ? goal : 0; }
};

// The sizes and timetable of the factorization family, named as in its P-Lingua file.
struct FactorPlan {
  explicit FactorPlan(std::uint64_t number);
  int length, x_bits, bits;              // L, h, B
  int multiply, compare, erase, output;  // T1, T2, T3, T4
};

// The steps at which the tissue family's stages end: S, K and D.
struct TissuePlan {
  explicit TissuePlan(const Formula& formula);
  int synchronised, marked, counted;
};

// A P system to run and, for a member of a family, the question it answers.
struct Problem {
  std::string title;
  Model model;
  Family family = Family::None;
  Formula formula;
  std::uint64_t number = 0;
  int divisions = 0;  // a family ends with 2^divisions membranes besides its first
  std::vector<Stage> stages;
  ProgressScale progress;

  bool is_sat() const { return family == Family::ActiveSat || family == Family::TissueSat; }
  // For a family only.
  double membranes_after(std::int64_t steps) const;
};

using SharedProblem = std::shared_ptr<const Problem>;

SharedProblem plingua_problem(const std::string& name, std::string_view text);
SharedProblem sat_problem(std::string title, Formula formula, Family family);
SharedProblem factor_problem(std::uint64_t number);
// A .pli file, or a .cnf file for `sat_family`.
SharedProblem open_problem(const std::filesystem::path& path, Family sat_family);

bool is_formula_file(const std::filesystem::path& path);
bool is_problem_file(const std::filesystem::path& path);
// Digits only; refuses anything else.
std::uint64_t read_number_to_factor(std::string_view text);

}  // namespace rotor::membrane
