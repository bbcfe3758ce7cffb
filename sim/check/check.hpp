#pragma once

#include <functional>
#include <stop_token>

#include "sim/check/run/version.hpp"

// Says whether a user's kernels compute what `serial` does, safely. docs/check.md describes how.
namespace rotor::check {

struct Result {
  std::vector<std::string> entry;  // the kernels, in launch order
  std::optional<Version> version;  // none if it cannot be run
  std::vector<Finding> findings;
  std::optional<double> cells_per_second;  // on the GPU

  Verdict verdict() const { return verdict_of(findings); }
  bool right() const { return verdict() == Verdict::right; }
};

struct FileResults {
  std::filesystem::path path;
  std::vector<Result> results;  // at least one
  std::vector<SkippedKernel> skipped;
};

// In the emulator. Whatever is wrong with the source is a finding; only a stop makes it throw, with Stopped.
FileResults check_source(const SourceFile& source, const Options& options, int threads = 1,
                         const std::stop_token& stop = {});

// The .cu files among and under these paths, in order. Throws InputError for a path that is not there or has none.
std::vector<std::filesystem::path> find_sources(const std::vector<std::filesystem::path>& paths);
// Side by side, on all threads. `checked` is called after each, on any thread, one call at a time.
std::vector<FileResults> check_files(const std::vector<std::filesystem::path>& files, const Options& options,
                                     const std::function<void()>& checked);

}  // namespace rotor::check
