#include "support/json_file.hpp"

namespace rotor {

nlohmann::json parse_json(std::string_view text, const JsonLimits& limits) {
  limits.check(text);
  try {
    return nlohmann::json::parse(text);
  } catch (const nlohmann::json::exception& error) {
    const std::string_view cause = error.what();
    refuse("{:.200}", cause.substr(cause.find(' ') + 1));
  }
}

nlohmann::ordered_json JsonFormat::wrap(const nlohmann::ordered_json& contents) const {
  nlohmann::ordered_json file;
  if (tag != nullptr) file["format"] = tag;
  file["version"] = version();
  file.update(contents);
  return file;
}

std::string JsonFormat::write(const nlohmann::ordered_json& contents, int indent) const {
  return json_text(wrap(contents), indent) + '\n';
}

nlohmann::json JsonFormat::parse_latest(std::string_view text) const {
  nlohmann::json file = parse_json(text, limits);
  const bool ours = file.contains("version") && (tag == nullptr || file.value("format", nlohmann::json()) == tag);
  upgrade(file, ours ? std::optional(JsonNode(file, "")["version"].whole(1, INT32_MAX)) : std::nullopt);
  return file;
}

}  // namespace rotor
