#include "sim/membrane/plingua/value.hpp"

#include <algorithm>
#include <cmath>

#include "sim/membrane/limits.hpp"

namespace rotor::membrane::plingua {
namespace {

using Type = Value::Type;

Value checked(double number, bool integer) {
  if (!std::isfinite(number)) fail("the result is not a finite number");
  return {integer ? Type::Integer : Type::Real, number};
}

Value joined(const Value& left, const Value& right) {
  Value text{Type::Text, 0, left.as_text() + right.as_text()};
  if (text.text.size() > limits::name_length) {
    fail("this text is longer than the limit of {} characters", limits::name_length);
  }
  return text;
}

double bitwise(std::string_view operation, const Value& left, const Value& right) {
  const std::int64_t a = left.as_whole("an operand of a bitwise operator");
  const std::int64_t b = right.as_whole("an operand of a bitwise operator");
  if (operation == "&" || operation == "|") return static_cast<double>(operation == "&" ? a & b : a | b);
  if (operation == "^") return static_cast<double>(a ^ b);
  if (b < 0 || b > 62) fail("a shift must be by 0 to 62 places");
  return operation == ">>" ? static_cast<double>(a >> b) : std::ldexp(static_cast<double>(a), static_cast<int>(b));
}

struct Function {
  std::string_view name;
  double (*apply)(double);
  bool gives_integer = false;
};

const Function functions[] = {{"@log", std::log2},
                              {"log", std::log},
                              {"log2", std::log2},
                              {"log10", std::log10},
                              {"@ceil", std::ceil, true},
                              {"ceil", std::ceil, true},
                              {"@floor", std::floor, true},
                              {"floor", std::floor, true},
                              {"@round", std::round, true},
                              {"round", std::round, true},
                              {"int_t", std::trunc, true},
                              {"long_t", std::trunc, true},
                              {"double_t", [](double x) { return x; }},
                              {"sqrt", std::sqrt},
                              {"exp", std::exp},
                              {"abs", std::fabs},
                              {"sin", std::sin},
                              {"cos", std::cos},
                              {"tan", std::tan},
                              {"asin", std::asin},
                              {"acos", std::acos},
                              {"atan", std::atan}};

}  // namespace

double Value::as_number() const {
  if (type == Type::Text) fail("expected a number, found a text");
  return number;
}

double Value::as_snapped() const {
  const double whole = std::round(as_number());
  return std::abs(number - whole) <= std::clamp(1e-12 * std::abs(whole), 1e-9, 1e-3) ? whole : number;
}

std::int64_t Value::as_whole(std::string_view what) const {
  if (as_snapped() != std::round(number)) fail("{} must be a whole number, not {}", what, number);
  if (std::abs(number) > limits::multiplicity) fail("{} is {:g}, beyond the limit of 10^15", what, number);
  return std::llround(number);
}

std::string Value::as_text() const { return type == Type::Text ? text : fmt::format("{}", number); }

Value apply_unary(std::string_view operation, const Value& operand) {
  const double x = operand.as_number();
  if (operation == "!") return Value::integer(x == 0);
  if (operation == "~") return Value::integer(static_cast<double>(~operand.as_whole("the operand of ~")));
  return {operand.type, operation == "-" ? -x : x};
}

Value apply_binary(std::string_view operation, const Value& left, const Value& right, bool version5) {
  const bool has_text = left.type == Type::Text || right.type == Type::Text;
  if (operation == "+" && has_text) return joined(left, right);
  if (operation == "==" || operation == "!=" || operation == "<>") {
    const bool equal = has_text ? left.as_text() == right.as_text()
                                : (version5 ? left.number == right.number : left.as_snapped() == right.as_snapped());
    return Value::integer(equal == (operation == "=="));
  }
  const double a = left.as_number(), b = right.as_number();
  const bool integers = left.type == Type::Integer && right.type == Type::Integer;
  if (operation == "+") return checked(a + b, integers);
  if (operation == "-") return checked(a - b, integers);
  if (operation == "*") return checked(a * b, integers);
  if (operation == "/" || operation == "%") {
    if (b == 0) fail("division by zero");
    if (operation == "%") return checked(std::fmod(a, b), integers);
    return version5 && integers ? checked(std::trunc(a / b), true) : checked(a / b, false);
  }
  if (operation == "^" && !version5) return checked(std::pow(a, b), false);
  if (operation == "<" || operation == ">=") return Value::integer((a < b) == (operation == "<"));
  if (operation == ">" || operation == "<=") return Value::integer((a > b) == (operation == ">"));
  return checked(bitwise(operation, left, right), true);
}

std::optional<Value> apply_function(std::string_view name, std::span<const Value> arguments) {
  const auto expect_arguments = [&](std::size_t count) {
    if (arguments.size() != count) fail("'{}' takes {} argument(s)", name, count);
  };
  if (name == "print") return Value();
  if (name == "random" || name == "scan") {
    fail("'{}' is not supported: a file must describe the same system every time", name);
  }
  if (name == "pow") {
    expect_arguments(2);
    return checked(std::pow(arguments[0].as_number(), arguments[1].as_number()), false);
  }
  if (name == "len") {
    expect_arguments(1);
    return Value::integer(static_cast<double>(arguments[0].as_text().size()));
  }
  for (const Function& function : functions) {
    if (function.name != name) continue;
    expect_arguments(1);
    const bool integer = function.gives_integer || (name == "abs" && arguments[0].type == Type::Integer);
    return checked(function.apply(arguments[0].as_number()), integer);
  }
  return std::nullopt;
}

}  // namespace rotor::membrane::plingua
