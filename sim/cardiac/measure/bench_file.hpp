#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sim/cardiac/measure/benchmark.hpp"

// Benchmarks that were saved by `rotor bench --json`, `--csv` or the window, on any computer.
namespace rotor::cardiac {

struct BenchRow {
  std::string kernel;
  Precision precision;
  int n;
  std::string variant;  // its block shape, if it has one, and whether it copied to the host
  bool scars;
  double cells_per_second;
  double spread;
  std::string hardware;
};

BenchRow row_of(const BenchResult& result);
// Both throw InputError, naming the file and the place.
std::vector<BenchRow> parse_benchmarks(std::string_view text, std::string_view origin);
std::vector<BenchRow> read_benchmarks(const std::filesystem::path& path);
// An H100's, which come with Rotor.
std::vector<BenchRow> recorded_benchmarks();

}  // namespace rotor::cardiac
