#pragma once

#include <string>
#include <string_view>

#include "sim/membrane/family.hpp"
#include "sim/membrane/random.hpp"
#include "tests/helpers/helpers.hpp"

namespace rotor::membrane {

// A model whose main has this body.
SharedProblem program(std::string_view model, std::string_view main, bool version5 = false);

// A file of tests/data/membrane/inputs.
SharedProblem input_file(const std::string& name, std::string_view family = "active");
SharedProblem sat_problem(const Formula& formula, std::string_view family = "active");
SharedProblem factor_problem(std::uint64_t number);

std::unique_ptr<Engine> run_to_end(const SharedProblem& problem, const EngineOptions& options = {});

// "2 steps env(a*2) +[b,c]2 []1", with the membranes in alphabetical order.
std::string outcome(const Model& model, const Engine& engine);
std::string outcome(const SharedProblem& problem, const EngineOptions& options = {});

// Runs both to the end, and compares everything they tell after every step.
void expect_same_run(const SharedProblem& problem, const EngineOptions& first, const EngineOptions& second,
                     std::int64_t max_steps = INT64_MAX);

// Clauses of any length, the empty one and those with both signs of a variable among them.
Formula random_formula(Random& random, int max_variables, int max_clauses);
bool satisfies(const Formula& formula, const Numbers& assignment);
int count_models(const Formula& formula);

// Rules of all five types that compete for a few objects, in a skin with `children` membranes.
SharedProblem random_active_system(Random& random, int children);

constexpr EngineOptions generic_cpu{EngineKind::Generic, Processor::Cpu};
constexpr EngineOptions generic_gpu{EngineKind::Generic, Processor::Gpu};
constexpr EngineOptions specific_cpu{EngineKind::Specific, Processor::Cpu};
constexpr EngineOptions specific_gpu{EngineKind::Specific, Processor::Gpu};

}  // namespace rotor::membrane
