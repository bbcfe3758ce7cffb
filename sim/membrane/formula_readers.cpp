#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>
#include <utility>

#include "sim/membrane/formula.hpp"
#include "sim/membrane/limits.hpp"
#include "support/error.hpp"

namespace rotor::membrane {
namespace {

// A position in a formula's text, and the formula so far.
class Reader {
 protected:
  explicit Reader(const Source& source) : source_(source) {}

  std::string_view rest() const { return source_.text().substr(position_); }
  void skip_blanks() {
    while (const std::size_t blank = source_.blank_at(position_)) position_ += blank;
  }

  void check_size(std::int64_t count, int limit, std::string_view what, std::size_t offset) const {
    if (count > limit)
      source_.refuse_at(offset, fmt::format("the limit is {} {}, and this needs {}", limit, what, count));
  }

  void add_clause(Clause clause) {
    check_size(std::ssize(formula_.clauses) + 1, limits::clauses, "clauses", position_);
    formula_.clauses.push_back(std::move(clause));
  }

  Formula finish() {
    if (formula_.clauses.empty()) source_.refuse_at(position_, "the formula has no clauses");
    formula_.variables = std::max(formula_.variables, 1);
    return std::move(formula_);
  }

  const Source& source_;
  std::size_t position_ = 0;
  Formula formula_;
};

class DimacsReader : Reader {
 public:
  explicit DimacsReader(const Source& source) : Reader(source) {}

  Formula read() {
    Clause clause;
    // SATLIB's files end with a line "%" and a line "0", which is not an empty clause.
    for (skip_blanks(); !rest().empty() && rest()[0] != '%'; skip_blanks()) {
      if (rest()[0] == 'c' || rest()[0] == 'C') {
        position_ = source_.end_of_line(position_);
      } else if (rest()[0] == 'p' || rest()[0] == 'P') {
        header();
      } else if (const int next = literal(); next != 0) {
        if (clause.empty()) clause_end_of_line_ = end_of_line();
        if (word_offset_ > clause_end_of_line_) doubt(clause_end_of_line_, "this clause has no closing 0 on its line");
        add_literal(clause, next);
      } else if (!clause.empty() || !is_closing_zero()) {
        if (clause.empty()) doubt(word_offset_, "this 0 closes an empty clause");
        add_clause(std::exchange(clause, {}));
      }
    }
    if (!clause.empty()) add_clause(std::move(clause));
    if (declared_clauses_ != std::ssize(formula_.clauses)) check_unconfirmed_clauses();
    // The families need a clause, and one that is always true changes no answer.
    if (declared_clauses_ && formula_.clauses.empty()) formula_.clauses = {{1, -1}};
    return finish();
  }

 private:
  // What is legal but more often a slip counts only if the header's count confirms the reading.
  void doubt(std::size_t offset, const char* what) {
    if (!first_doubt_) first_doubt_.emplace(offset, what);
  }

  void check_unconfirmed_clauses() {
    const std::string count = declared_clauses_ ? fmt::format("the header promises {} clause(s), but the file holds {}",
                                                              *declared_clauses_, formula_.clauses.size())
                                                : "there is no 'p cnf' header to confirm that";
    if (first_doubt_) source_.refuse_at(first_doubt_->first, fmt::format("{}, and {}", first_doubt_->second, count));
    if (!declared_clauses_) return;
    if (*declared_clauses_ > std::ssize(formula_.clauses)) {
      source_.refuse_at(header_offset_, count + "; it is cut short, a closing 0 is missing, or the header is wrong");
    }
    formula_.warnings.push_back(fmt::format("{}: {}; all are used", source_.place(header_offset_), count));
  }

  // Remembered, as a whole file may be one line.
  std::size_t end_of_line() {
    if (end_of_line_ < position_) end_of_line_ = source_.end_of_line(position_);
    return end_of_line_;
  }

  // Some files close with a lone 0 after all the clauses that the header promised.
  bool is_closing_zero() {
    skip_blanks();
    return rest().empty() && declared_clauses_ == std::ssize(formula_.clauses);
  }

  std::string_view word() {
    skip_blanks();
    word_offset_ = position_;
    while (!rest().empty() && source_.blank_at(position_) == 0) ++position_;
    return source_.text().substr(word_offset_, position_ - word_offset_);
  }

  std::int64_t number(std::string_view what) {
    std::string_view text = word();
    if (text.starts_with('+')) text.remove_prefix(1);
    if (text.find(',') != std::string_view::npos) {
      source_.refuse_at(word_offset_, "a comma cannot stand here; write whole numbers with spaces between them");
    }
    int value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error == std::errc::result_out_of_range) source_.refuse_at(word_offset_, "this number is too large");
    if (error != std::errc() || end != text.end()) {
      source_.refuse_at(word_offset_, fmt::format("expected {}, found '{}'", what, printable(text)));
    }
    return value;
  }

  int size(int limit, std::string_view what) {
    const std::size_t line_end = end_of_line();
    skip_blanks();
    if (position_ >= line_end) {
      source_.refuse_at(line_end,
                        fmt::format("expected the number of {} in the header 'p cnf VARIABLES CLAUSES'", what));
    }
    const std::int64_t count = number(fmt::format("the number of {}", what));
    if (count < 0) source_.refuse_at(word_offset_, fmt::format("the number of {} cannot be negative", what));
    check_size(count, limit, what, word_offset_);
    return static_cast<int>(count);
  }

  void header() {
    header_offset_ = position_;
    if (declared_clauses_ || formula_.variables > 0) source_.refuse_at(position_, "the header must come once, first");
    word();
    if (const std::string_view format = word(); format != "cnf" && format != "CNF") {
      source_.refuse_at(word_offset_, "expected a header of the form 'p cnf VARIABLES CLAUSES'");
    }
    formula_.variables = size(limits::variables, "variables");
    declared_clauses_ = size(limits::clauses, "clauses");
  }

  int literal() {
    const std::int64_t value = number("a literal such as 3 or -3");
    if (declared_clauses_ && std::abs(value) > formula_.variables) {
      source_.refuse_at(word_offset_, fmt::format("the header declares only {} variable(s)", formula_.variables));
    }
    check_size(std::abs(value), limits::variables, "variables", word_offset_);
    formula_.variables = std::max(formula_.variables, static_cast<int>(std::abs(value)));
    return static_cast<int>(value);
  }

  std::optional<std::int64_t> declared_clauses_;
  std::size_t header_offset_ = 0;
  std::size_t word_offset_ = 0;
  std::size_t end_of_line_ = 0;
  std::size_t clause_end_of_line_ = 0;
  std::optional<std::pair<std::size_t, const char*>> first_doubt_;
};

class TypedReader : Reader {
 public:
  explicit TypedReader(const Source& source) : Reader(source) {}

  Formula read() {
    skip_blanks();
    if (rest().empty()) return finish();
    bool ambiguous = false;
    std::size_t ambiguous_offset = 0;
    do {
      const std::size_t offset = position_;
      const bool bracketed = accept({"("});
      Clause clause;
      if (!bracketed || !rest().starts_with(')')) {
        do {
          add_literal(clause, literal());
        } while (accept({"||", "|", "∨", "+", "or", "OR"}));
      }
      if (bracketed && !accept({")"}))
        source_.refuse_at(position_, "expected '|' or ')': a clause joins literals by or");
      if (!bracketed && clause.size() > 1 && !std::exchange(ambiguous, true)) ambiguous_offset = offset;
      add_clause(std::move(clause));
    } while (accept({"&&", "&", "∧", "*", "and", "AND"}) || rest().starts_with('('));
    if (!rest().empty()) source_.refuse_at(position_, "expected '&' between clauses, as in (a | !b) & (b | c)");
    if (ambiguous && formula_.clauses.size() > 1) source_.refuse_at(ambiguous_offset, "put this clause in parentheses");
    return finish();
  }

 private:
  std::string_view word() const {
    const auto in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    const std::string_view text = rest();
    return {text.begin(), std::ranges::find_if_not(text, in_name)};
  }

  bool accept(std::initializer_list<std::string_view> spellings) {
    for (const std::string_view spelling : spellings) {
      if (word().empty() ? !rest().starts_with(spelling) : word() != spelling) continue;
      position_ += spelling.size();
      skip_blanks();
      return true;
    }
    return false;
  }

  int literal() {
    int sign = 1;
    while (accept({"!", "~", "-", "¬", "not", "NOT"})) sign = -sign;
    const std::string_view name = word();
    if (name.empty()) source_.refuse_at(position_, "expected a variable");
    check_size(std::ssize(name), limits::name_length, "characters in a name", position_);
    const auto index = std::ranges::find(formula_.names, name) - formula_.names.begin();
    if (index == formula_.variables) {
      check_size(++formula_.variables, limits::variables, "variables", position_);
      formula_.names.emplace_back(name);
    }
    accept({name});
    return sign * static_cast<int>(index + 1);
  }
};

}  // namespace

Formula read_dimacs(const Source& source) { return DimacsReader(source).read(); }

Formula read_typed_formula(const Source& source) { return TypedReader(source).read(); }

}  // namespace rotor::membrane
