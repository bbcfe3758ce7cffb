#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/cell/graph.hpp"
#include "sim/cell/protocol.hpp"
#include "support/error.hpp"

// A cell model, as read from a Myokit .mmt file. All values are in the model's own units.
namespace rotor::cell {

inline constexpr std::size_t max_model_bytes = 1 << 20;
inline constexpr int max_states = 256;
inline constexpr int max_variables = 10'000;
inline constexpr int max_operations = 100'000;  // with every function call written out
inline constexpr int max_expression_depth = 100;
inline constexpr int max_variable_depth = 16;
inline constexpr std::size_t max_name_length = 200;

// Its message names the file and quotes the line.
struct ModelError : InputError {
  ModelError(const std::string& message, int at_line) : InputError(message), line(at_line) {}
  int line;  // from 1
};

struct Variable {
  std::string name;         // "component.name", with a further part for each level of nesting
  std::string unit;         // as written, without brackets; empty for none
  std::string description;  // may be empty
  int line = 0;
  double value = 0;  // in the initial state, at time 0 with no stimulus
  NodeId node = 0;   // its value in the model's graph
  // Where its right-hand side lies in the source.
  std::size_t begin = 0;
  std::size_t end = 0;
};

struct Model {
  std::string name;  // its `name:`, or else the file's
  std::string source;
  std::map<std::string, std::string> meta;  // of the header

  std::vector<Variable> states;
  std::vector<Variable> constants;      // those written as numbers, which may be changed while it runs
  std::vector<Variable> intermediates;  // currents, rates and all else that depends on a state

  std::optional<int> potential;  // among the states
  bool has_stimulus = false;     // a variable is bound to `pace`
  Protocol protocol;
  std::string time_unit;  // "ms", "s", or empty for none

  Graph graph;
  std::vector<NodeId> derivatives;  // one for each state

  std::vector<double> initial_state() const;
  std::vector<double> default_constants() const;
  // Both throw an InputError that says what to add to the file.
  int require_potential() const;
  void require_stimulus() const;
  // 1 for a model without a unit of time.
  double milliseconds_per_time_unit() const { return time_unit == "s" ? 1000 : 1; }
  // A state, constant or intermediate by its full name, or null.
  const Variable* find(std::string_view full_name) const;
};

using ModelPtr = std::shared_ptr<const Model>;

// Throws ModelError. `file_name` is for messages. A script section is kept in the source and never read.
ModelPtr parse_model(std::string_view text, std::string_view file_name);
ModelPtr read_model(const std::filesystem::path& path);

// The source with these values written in place of the constants that differ.
std::string source_with_constants(const Model& model, std::span<const double> constants);

// What one cell's equations read.
struct CellInputs {
  std::span<const double> states;
  std::span<const double> constants;
  double pace = 0;
  double time = 0;
};

double value_of(const Model& model, const Variable& variable, const CellInputs& inputs);
std::vector<double> derivatives_of(const Model& model, const CellInputs& inputs);

}  // namespace rotor::cell
