#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "support/error.hpp"

namespace rotor::membrane::plingua {

// An error found while running a file, by code that does not know the place. Its caller adds that.
struct EvaluationError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
  throw EvaluationError(fmt::format(message, std::forward<Args>(args)...));
}

inline void stay_within(double count, std::size_t limit, std::string_view what) {
  if (count > static_cast<double>(limit)) fail("this goes past the limit of {} {}", limit, what);
}

struct Value {
  enum class Type { Integer, Real, Text };
  Type type = Type::Integer;
  double number = 0;
  std::string text;

  static Value integer(double number) { return {Type::Integer, number}; }

  double as_number() const;
  // The whole number that this misses only by rounding error, as 100 * 0.29 misses 29; otherwise the number itself.
  double as_snapped() const;
  // `what` completes "... must be a whole number".
  std::int64_t as_whole(std::string_view what) const;
  std::string as_text() const;
};

Value apply_unary(std::string_view operation, const Value& operand);
// The versions differ on `/` between integers and on `^`.
Value apply_binary(std::string_view operation, const Value& left, const Value& right, bool version5);
// Empty if there is no built-in function of this lower-case name.
std::optional<Value> apply_function(std::string_view name, std::span<const Value> arguments);

}  // namespace rotor::membrane::plingua
