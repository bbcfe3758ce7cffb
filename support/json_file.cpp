#include "support/json_file.hpp"

#include "support/error.hpp"

namespace rotor {

using Json = nlohmann::ordered_json;

std::string JsonFormat::write(const Json& contents, int indent) const {
  Json file{{"format", name}, {"version", version}};
  file.update(contents);
  return file.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

void JsonFormat::read(std::string_view text, std::string_view origin,
                      const std::function<void(const Json&)>& read) const {
  try {
    limits.check(text);
    const Json file = Json::parse(text);
    if (!file.contains("format") || file["format"] != name) refuse("it is not a {} file", name);
    if (file.at("version") != version)
      refuse("its version is {}, and this Rotor reads {}", file["version"].dump(), version);
    read(file);
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    refuse("cannot read {}: {:.200}", origin, cause.substr(cause.find(' ') + 1));
  } catch (const InputError& error) {
    refuse("cannot read {}: {}", origin, error.what());
  }
}

}  // namespace rotor
