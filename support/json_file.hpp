#pragma once

#include <string>
#include <string_view>

#include "support/file_format.hpp"
#include "support/json_limits.hpp"
#include "support/json_node.hpp"

namespace rotor {

// A format that is one JSON object, with its "version" and, unless the tag is null, its "format".
struct JsonFormat : FileFormat<nlohmann::json> {
  const char* tag = nullptr;
  JsonLimits limits;

  nlohmann::ordered_json wrap(const nlohmann::ordered_json& contents) const;
  std::string write(const nlohmann::ordered_json& contents, int indent = -1) const;

  // Whatever goes wrong, in `decode` too, becomes an InputError that names the origin.
  template <class Decode>
  auto read(std::string_view text, std::string_view origin, Decode decode) const {
    try {
      const nlohmann::json file = parse_latest(text);
      return decode(JsonNode(file, ""));
    } catch (const InputError& error) {
      refuse("cannot read {}: {}", origin, error.what());
    }
  }

 private:
  nlohmann::json parse_latest(std::string_view text) const;
};

// Users' names and files may hold bytes that are not UTF-8, which are replaced where dump() would throw.
template <class Json>
std::string json_text(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

// Throws InputError at bad syntax, or at a limit before anything is built.
nlohmann::json parse_json(std::string_view text, const JsonLimits& limits = {});

}  // namespace rotor
