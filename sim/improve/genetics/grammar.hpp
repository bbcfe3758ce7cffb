#pragma once

#include <array>
#include <set>

#include "sim/improve/genetics/edit.hpp"

namespace rotor::improve {

// What is none of these is fixed: a declaration's name and type, a brace, a comment.
enum class RuleType {
  statement,
  condition,
  loop_start,
  loop_test,
  loop_step,
  otherwise,
  barrier,
  pragma,
  clause,  // one of those that && or || join in a condition
  operand  // a load from an array, or a variable that might stand in for one
};
inline constexpr std::array rule_type_names{"statement", "if",      "for_start", "for_test", "for_step",
                                            "else",      "barrier", "pragma",    "clause",   "operand"};

// A piece of the source that a patch may change or copy.
struct Rule {
  RuleType type;
  int line;                // from 1
  std::size_t begin, end;  // in the source; equal for a variable, which can only be copied
  std::string text;        // on one line. In the parts of a loop, @ stands for its counter.
  std::string counter;     // of that loop
  int function = 0;
  std::set<std::string> uses;   // local variables
  std::set<std::string> scope;  // the ones that may be used here
  std::string remains;          // if it is erased
  std::size_t erased_from = 0;  // before `begin` if an `if` has nothing else under it
  bool in_braces = true;        // so another statement may stand before it
  bool conditional = false;     // it lies inside an if or an else
  bool guards_barrier = false;  // a condition with a barrier inside
};

// The only words that a patch may bring from outside the source. They keep a statement to the blocks along one edge.
inline constexpr std::array guards{"blockIdx.x == 0", "blockIdx.x == gridDim.x - 1", "blockIdx.y == 0",
                                   "blockIdx.y == gridDim.y - 1"};

struct Patch {
  enum class Kind { erase, replace, insert, guard };

  Kind kind;
  int target;     // a rule; an insertion goes before it
  int donor = 0;  // the rule that is copied, or which of the guards

  bool operator==(const Patch&) const = default;
};

// A kernel's source as typed rules.
class Grammar {
 public:
  // An edited loop stops after this many rounds, which is more than any of the subject's needs.
  static constexpr int max_rounds = 17;
  static constexpr std::size_t max_rules = 1000;

  // For mutants that go straight to a GPU, so that none may loop for ever or miss a barrier.
  explicit Grammar(std::string_view source);
  // Of the functions whose braces open at these places, for mutants that the emulator sees first. It has clauses,
  // operands and guards too. Throws InputError at too many rules.
  Grammar(std::string_view source, const std::set<std::size_t>& bodies);
  static const Grammar& of_subject();

  const std::string& source() const { return source_; }
  std::span<const Rule> rules() const { return rules_; }
  // Every patch of a kind that changes its target, and uses only variables that are in scope there.
  std::span<const Patch> patches(Patch::Kind kind) const { return patches_.at(static_cast<int>(kind)); }
  int kinds_of_patch() const { return unchecked_ ? 3 : 4; }
  // "12: delete  __syncthreads();"
  std::string describe(const Patch& patch) const;

  // Of several patches that erase or replace one rule, the last counts. One within a rule that has gone does nothing.
  std::vector<Edit> edits(std::span<const Patch> patches) const;

 private:
  void list_patches();
  std::vector<Splice> splices(std::span<const Patch> patches) const;

  std::string source_;
  bool unchecked_;
  std::vector<Rule> rules_;
  std::vector<std::vector<Patch>> patches_{4};
};

}  // namespace rotor::improve
