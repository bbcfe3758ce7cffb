#pragma once

#include <set>

#include "sim/improve/genetics/edit.hpp"

namespace rotor::improve {

// A line that is none of these is fixed: a declaration, a brace, a comment.
enum class RuleType { statement, condition, loop_start, loop_test, loop_step, otherwise, barrier, pragma };

// A piece of one line that a patch may change or copy.
struct Rule {
  RuleType type;
  int line;                     // from 1
  std::string text;             // in the parts of a loop, @ stands for its counter
  std::string counter;          // of that loop
  std::set<std::string> uses;   // local variables
  std::set<std::string> scope;  // the ones that may be used here
  bool conditional = false;     // it lies inside an if or an else
  bool guards_barrier = false;  // a condition with a barrier inside
};

struct Patch {
  enum class Kind { erase, replace, insert };

  Kind kind;
  int target;     // a rule; an insertion goes before it
  int donor = 0;  // the rule that is copied

  bool operator==(const Patch&) const = default;
};

// A kernel's source as typed rules. It must have a statement or declaration a line, and braces on every if and for.
class Grammar {
 public:
  // An edited loop stops after this many rounds, which is more than any of the subject's needs.
  static constexpr int max_rounds = 17;

  explicit Grammar(std::string_view source);
  static const Grammar& of_subject();

  const std::string& source() const { return source_; }
  std::span<const Rule> rules() const { return rules_; }
  // Every patch of a kind that changes its target, uses only variables that are in scope there, and cannot keep some
  // threads from a barrier that others wait at.
  std::span<const Patch> patches(Patch::Kind kind) const { return patches_.at(static_cast<int>(kind)); }

  // Of several patches that erase or replace one rule, the last counts.
  std::vector<Edit> edits(std::span<const Patch> patches) const;

 private:
  void list_patches();
  // The line whose first rule this is, with these texts for its rules.
  std::string write_line(int first_rule, std::span<const std::string> texts) const;
  std::string indent_of(const Rule& rule) const;

  std::string source_;
  std::vector<std::string> lines_;
  std::vector<Rule> rules_;
  std::vector<std::vector<Patch>> patches_{3};
};

}  // namespace rotor::improve
