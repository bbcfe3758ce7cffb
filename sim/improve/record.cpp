#include "sim/improve/record.hpp"

#include "support/error.hpp"

namespace rotor::improve {

const char* name_of(Method method) {
  return method == Method::genetic ? "genetic" : method == Method::switches ? "switches" : "random";
}

Method parse_method(std::string_view name) {
  for (const Method method : {Method::genetic, Method::switches, Method::random}) {
    if (name == name_of(method)) return method;
  }
  refuse("the method must be genetic, switches or random, not '{}'", name);
}

void Plan::check() const {
  const auto within = [](const char* what, double value, double low, double high) {
    if (!(value >= low && value <= high)) refuse("{} must be from {} to {}, not {}", what, low, high, value);
  };
  within("the grid size of a search", n, min_n, max_n);
  within("the seconds of a search", seconds, 0, max_seconds);
  within("the population", population, min_population, max_population);
  within("the number of compilers", compilers, 1, max_compilers);
}

void Tally::count(Outcome outcome, bool repeat) {
  constexpr std::array counters{&Tally::right, &Tally::uncompiled, &Tally::wrong, &Tally::crashed, &Tally::timed_out};
  ++(this->*counters.at(static_cast<int>(outcome)));
  if (repeat) ++repeats;
}

}  // namespace rotor::improve
