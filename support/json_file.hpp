#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <string_view>

#include "support/json_limits.hpp"

namespace rotor {

// A stored format: one JSON object that says what it is.
struct JsonFormat {
  static constexpr int max_nesting = 16;
  static constexpr JsonLimits limits{max_nesting, 100'000, 100, 1'000'000};

  const char* name;
  int version;

  std::string write(const nlohmann::ordered_json& contents, int indent = -1) const;
  // Whatever goes wrong, in `read` too, becomes an InputError that names the origin.
  void read(std::string_view text, std::string_view origin,
            const std::function<void(const nlohmann::ordered_json&)>& read) const;
};

}  // namespace rotor
