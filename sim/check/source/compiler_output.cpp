#include "sim/check/source/compiler_output.hpp"

#include <charconv>

#include "sim/check/limits.hpp"
#include "sim/check/source/nvcc.hpp"
#include "support/text.hpp"

namespace rotor::check {
namespace {

constexpr std::size_t max_errors = 20, max_message_bytes = 500, max_tokens = 2 * max_source_bytes, max_headers = 200;

std::string users_name(std::string_view file, const std::string& main_file) {
  if (file == compiled_name) return main_file;
  return std::string(file.starts_with(linked_folder_prefix) ? file.substr(file.find('/') + 1) : file);
}

int leading_number(std::string_view text) {
  int number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

// The front end writes "a.cu(12): error: ...", and the preprocessor "a.cu:12:5: fatal error: ...".
std::optional<Finding> error_in(std::string_view line, const std::string& main_file) {
  const std::size_t word = line.find("error"), place_end = line.substr(0, word).rfind(": ");
  const std::size_t message = line.find(": ", word), number = line.find_first_of(":(");
  if (place_end == std::string_view::npos || message == std::string_view::npos || line.starts_with(' ')) return {};
  return Finding{Finding::Kind::compile_error, users_name(line.substr(0, number), main_file),
                 leading_number(line.substr(number + 1)), std::string(line.substr(message + 2, max_message_bytes))};
}

}  // namespace

std::vector<Finding> compile_errors(std::string_view output, const std::string& main_file) {
  std::vector<Finding> errors;
  const std::vector<std::string_view> lines = lines_of(output);
  for (const std::string_view line : lines) {
    std::optional<Finding> error = error_in(line, main_file);
    if (error && error->line != 0 && errors.size() < max_errors) errors.push_back(std::move(*error));
  }
  if (!errors.empty()) return errors;
  const auto first = std::ranges::find_if(lines, [](std::string_view line) { return !trimmed(line).empty(); });
  return {{Finding::Kind::compile_error, main_file, 0,
           fmt::format("The compiler failed: {:.500}", first != lines.end() ? *first : "it gave no reason")}};
}

OwnSource own_source(std::string_view preprocessed) {
  OwnSource own;
  bool is_own = false;
  int number = 0;
  for (const std::string_view line : lines_of(preprocessed)) {
    if (line.starts_with("# ")) {  // # 12 "file"
      const std::string_view rest = line.substr(line.find('"') + 1), file = rest.substr(0, rest.find('"'));
      number = leading_number(line.substr(2));
      is_own = file == compiled_name || file.starts_with(linked_folder_prefix);
      if (is_own && file != compiled_name && own.headers.size() < max_headers) own.headers.emplace(file);
      continue;
    }
    if (is_own) {
      if (own.tokens.size() > max_tokens || line.size() > max_tokens)
        refuse("with its macros spelled out it has more than {} words", max_tokens);
      std::ranges::copy(tokenize(line, number), std::back_inserter(own.tokens));
    }
    ++number;
  }
  return own;
}

}  // namespace rotor::check
