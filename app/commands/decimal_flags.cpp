#include "app/commands/commands.hpp"
#include "support/decimal.hpp"
#include "support/error.hpp"

namespace rotor::app {

// Left to itself, CLI11 reads 010 as octal and drops the comma of 0,5.
void read_numbers_as_decimal(CLI::App& command) {
  for (CLI::Option* option : command.get_options()) {
    const std::string type = option->get_type_name();
    const bool whole = type.starts_with("INT") || type.starts_with("UINT") || type.starts_with("[INT");
    if (!whole && !type.starts_with("FLOAT")) continue;
    const auto normalise = [whole,
                            has_unit = type.find("SIZE") != std::string::npos](std::string& text) -> std::string {
      try {
        const std::size_t unit = has_unit ? text.find_last_of("0123456789") + 1 : text.size();
        text = plain_decimal(text.substr(0, unit > 0 ? unit : text.size()), whole) + text.substr(unit);
        return {};
      } catch (const InputError& error) {
        return error.what();
      }
    };
    option->transform(CLI::Validator(normalise, ""));
  }
  for (CLI::App* subcommand : command.get_subcommands([](CLI::App*) { return true; }))
    read_numbers_as_decimal(*subcommand);
}

}  // namespace rotor::app
