#pragma once

#include <string>
#include <vector>

namespace rotor::cardiac {

// Turns a variable into a share of its span.
struct Span {
  double from = 0;
  double to = 1;

  double width() const { return to - from; }
  double share_of(double value) const { return (value - from) / width(); }
  double at(double share) const { return from + share * width(); }
  bool operator==(const Span&) const = default;
};

// The fields of a tissue, and how to read a wave from them. As it comes, it is Aliev-Panfilov's.
struct FieldSet {
  std::vector<std::string> names{"E", "R"};
  std::vector<double> rest{0, 0};
  // The two that tools, probes and tips know as E and R.
  int potential = 0;
  int recovery = 1;
  // From where each is at rest to where a beat takes it. Pictures hold shares of these.
  Span potential_span;
  Span recovery_span;
  // In such shares, a beating cell circles this point.
  float centre_e = 0.4F;
  float centre_r = 1;

  int size() const { return static_cast<int>(names.size()); }
  bool operator==(const FieldSet&) const = default;
};

}  // namespace rotor::cardiac
