#include "sim/cardiac/measure/bench_file.hpp"

#include "sim/cardiac/kernels/assignment/switches.hpp"
#include "support/csv.hpp"
#include "support/embedded.hpp"
#include "support/files.hpp"
#include "support/json_file.hpp"
#include "support/text.hpp"

namespace rotor::cardiac {
namespace {

const JsonFormat format{{"benchmark"}};
constexpr std::size_t max_file_bytes = 2'000'000;
constexpr int max_rows = 5000;

std::string variant_of(const std::string& shape, bool copies) {
  return (shape == "-" ? "" : shape) + (copies ? " with copies" : "");
}

BenchRow row_from(const JsonNode& row) {
  const std::string shape = row.has("block") ? row["block"].name() : "";
  return {row["kernel"].name(),
          parse_precision(row["precision"].text()),
          static_cast<int>(row["n"].whole(min_grid_size, max_grid_size)),
          variant_of(shape, row.has("copy") && row["copy"].boolean()),
          row["scars"].boolean(),
          row["cells_per_second"].number(1, 1e18),
          row["spread"].number(0, 1e9),
          row["hardware"].name()};
}

// A line of CSV as the object that the JSON has for it.
nlohmann::json object_of(const std::vector<std::string>& keys, const std::vector<std::string>& fields) {
  nlohmann::json object = nlohmann::json::object();
  for (std::size_t i = 0; i < std::min(keys.size(), fields.size()); ++i) {
    const std::string& field = fields[i];
    if (field.empty()) continue;
    // Spreadsheets write TRUE and FALSE.
    const bool is_text =
        keys[i] == "kernel" || keys[i] == "hardware" || field.starts_with('[') || field.starts_with('{');
    const nlohmann::json value = nlohmann::json::parse(field == "TRUE"    ? "true"
                                                       : field == "FALSE" ? "false"
                                                                          : field,
                                                       nullptr, false);
    object[keys[i]] = !is_text && (value.is_number() || value.is_boolean()) ? value : nlohmann::json(field);
  }
  return object;
}

std::vector<BenchRow> rows_of_csv(std::string_view text) {
  std::vector<std::string> keys;
  std::vector<BenchRow> rows;
  int number = 0;
  for (const std::string_view line : lines_of(text)) {
    ++number;
    if (line.find_first_not_of(", \t\r") == std::string_view::npos) continue;
    if (line.size() > 2000) refuse("line {} is longer than 2000 bytes", number);
    if (keys.empty()) {
      keys = csv_fields(line);
      if (std::ranges::count(keys, "cells_per_second") == 0)
        refuse("this is not a Rotor benchmark: line {} is no comma-separated header with cells_per_second", number);
      continue;
    }
    if (std::ssize(rows) == max_rows) refuse("it has more than {} results", max_rows);
    const std::vector<std::string> fields = csv_fields(line);
    if (fields.size() != keys.size())
      refuse("line {} has {} fields, and the header {}", number, fields.size(), keys.size());
    rows.push_back(row_from(JsonNode(object_of(keys, fields), fmt::format("line {}", number))));
  }
  if (rows.empty()) refuse("it has no results");
  return rows;
}

}  // namespace

BenchRow row_of(const BenchResult& result) {
  const BenchCase& what = result.what;
  return {what.setup.kernel,
          what.setup.precision,
          what.n,
          variant_of(result.shape(), copies_to_host(what.setup)),
          what.scars,
          result.cells_per_second(),
          result.spread,
          result.kernel().backend->hardware()};
}

std::vector<BenchRow> parse_benchmarks(std::string_view text, std::string_view origin) {
  text = without_bom(text);
  if (text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size())).starts_with('{'))
    return format.read(text, origin, [](const JsonNode& file) { return file["results"].list(1, max_rows, row_from); });
  try {
    return rows_of_csv(text);
  } catch (const InputError& error) {
    refuse("cannot read {}: {}", origin, error.what());
  }
}

std::vector<BenchRow> read_benchmarks(const std::filesystem::path& path) {
  return parse_benchmarks(read_file(path, max_file_bytes), path.string());
}

std::vector<BenchRow> recorded_benchmarks() {
  return parse_benchmarks(embedded("assets/bench/h100.csv"), "the built-in benchmark");
}

}  // namespace rotor::cardiac
