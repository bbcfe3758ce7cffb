#pragma once

#include <string_view>

#include "support/embedded.hpp"

// The files that Rotor hands out.
namespace rotor::check {

struct Sample {
  const char* name;
  std::string_view text;
};

inline Sample starter() { return {"starter.cu", embedded("assets/check/starter.cu")}; }
inline Sample planted_bugs() { return {"planted-bugs.cu", embedded("assets/check/planted-bugs.cu")}; }
inline Sample first_attempt() { return {"first-attempt.cu", embedded("assets/check/first-attempt.cu")}; }

}  // namespace rotor::check
