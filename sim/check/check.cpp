#include "sim/check/check.hpp"

#include <algorithm>

#include "sim/check/discovery/discovery.hpp"
#include "sim/check/faults/trials.hpp"
#include "sim/check/limits.hpp"
#include "sim/check/run/emulation.hpp"
#include "support/deadline.hpp"
#include "support/files.hpp"
#include "support/host.hpp"
#include "support/thread_team.hpp"

namespace rotor::check {
namespace {
namespace fs = std::filesystem;

FileResults failure(const fs::path& path, Finding::Kind kind, const std::string& message) {
  return {path, {{.findings = {{kind, path.filename(), 0, message}}}}};
}

std::string too_slow() {
  return fmt::format("The emulator was stopped after its limit of {} s for a file.", max_emulation_seconds);
}

Result unbound_result(const UserKernel& kernel) {
  Result result{{kernel.name}};
  for (const Input* input : kernel.unbound()) {
    const bool is_single = input->bytes == static_cast<std::size_t>(input->type.bytes());
    const std::string way =
        !is_single ? "Rotor cannot fill a struct or an array; pass its values one by one, under cardiacsim's names."
        : input->is_pointer ? fmt::format("Rename it, or say which array it is: --bind {}=E, E_prev or R.", input->name)
                            : fmt::format(
                                  "Rename it, or say what it is: --bind {0}=alpha, or another of cardiacsim's names, "
                                  "or a number as in --bind {0}=1.",
                                  input->name);
    result.findings.push_back(
        {Finding::Kind::unbound, kernel.code.file, kernel.line,
         fmt::format("Rotor does not know what to pass for {} of {}. {}", input->name, kernel.name, way)});
  }
  return result;
}

std::vector<Finding> findings_of(const Version& version, const Options& options, const std::stop_token& stop) {
  const UserKernel& main = version.main_kernel();
  try {
    if (main.is_empty())
      return {{Finding::Kind::mismatch, main.code.file, main.line,
               fmt::format("{} is empty: it writes nothing.", main.name)}};
    return run_trials(version, trials_for(version, options.sizes), Until::end, stop);
  } catch (const Stopped&) {
    return {{Finding::Kind::timeout, main.code.file, main.line, too_slow()}};
  } catch (const InputError& error) {
    return {{Finding::Kind::crash, main.code.file, main.line, fmt::format("It cannot be launched: {}.", error.what())}};
  }
}

FileResults check_program(const std::shared_ptr<const Program>& program, const Options& options, int threads,
                          const std::stop_token& stop) {
  const Deadline deadline(max_emulation_seconds, stop);
  Discovery found = discover(program, options, deadline.token());
  FileResults file{program->source.path, {}, std::move(found.skipped)};
  for (Version& version : found.versions) file.results.push_back({version.kernel_names(), std::move(version)});
  const int count = static_cast<int>(file.results.size());
  ThreadTeam(std::clamp(count, 1, threads)).for_each(count, [&](int index, int /*member*/) {
    file.results[index].findings = findings_of(*file.results[index].version, options, deadline.token());
  });
  for (const UserKernel* kernel : found.unbound) file.results.push_back(unbound_result(*kernel));
  if (!file.results.empty()) return file;
  std::string message =
      file.skipped.empty() ? "The file has no __global__ function." : "No kernel of the file can be checked.";
  for (const auto& [name, reason] : file.skipped) message += fmt::format(" {}: {}.", name, reason);
  return failure(file.path, Finding::Kind::compile_error, message);
}

}  // namespace

FileResults check_source(const SourceFile& source, const Options& options, int threads, const std::stop_token& stop) {
  FileResults file;
  try {
    Compilation compilation = compile(source, options, stop);
    file = compilation.errors.empty()
               ? check_program(std::make_shared<const Program>(source, std::move(compilation), options), options,
                               threads, stop)
               : FileResults{source.path, {{.findings = std::move(compilation.errors)}}};
  } catch (const Stopped&) {
    file = failure(source.path, Finding::Kind::timeout, too_slow());
  } catch (const std::exception& error) {
    file = failure(source.path, Finding::Kind::compile_error, rotor::describe(error));
  }
  if (stop.stop_requested()) throw Stopped();
  return file;
}

std::vector<fs::path> find_sources(const std::vector<fs::path>& paths) {
  std::vector<fs::path> files;
  for (const fs::path& path : paths) {
    std::error_code error;
    if (!is_directory(path, error)) {
      if (error) refuse("cannot read {}: {}", path.string(), error.message());
      files.push_back(path);
      continue;
    }
    const auto first = std::ssize(files);
    for (fs::recursive_directory_iterator entry(path, fs::directory_options::skip_permission_denied, error), end;
         !error && entry != end; entry.increment(error)) {
      // Archives made on a Mac bring a hidden twin of each file.
      if (entry->path().filename().string().starts_with('.')) {
        entry.disable_recursion_pending();
      } else if (std::error_code ignored;
                 lower_case_extension(entry->path()) == ".cu" && !entry->is_directory(ignored)) {
        files.push_back(entry->path());
      }
      if (files.size() > max_files) refuse("{} has more than the limit of {} .cu files", path.string(), max_files);
    }
    if (error) refuse("cannot read {}: {}", path.string(), error.message());
    if (std::ssize(files) == first) refuse("there is no .cu file in {}", path.string());
    std::sort(files.begin() + first, files.end());
  }
  return files;
}

std::vector<FileResults> check_files(const std::vector<fs::path>& files, const Options& options,
                                     const std::function<void()>& checked) {
  const int count = static_cast<int>(files.size()), members = std::clamp(count, 1, available_threads());
  std::vector<FileResults> all(count);
  std::mutex one_at_a_time;
  ThreadTeam(members).for_each(count, [&](int index, int /*member*/) {
    try {
      all[index] = check_source(read_source(files[index]), options, available_threads() / members);
    } catch (const InputError& error) {
      all[index] = failure(files[index], Finding::Kind::compile_error, error.what());
    }
    const std::scoped_lock lock(one_at_a_time);
    checked();
  });
  return all;
}

}  // namespace rotor::check
