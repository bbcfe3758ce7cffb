#include "sim/check/finished_program.hpp"

#include <unistd.h>

#include <charconv>

#include "sim/cardiac/files/scenario_file.hpp"
#include "sim/cardiac/simulation/simulation.hpp"
#include "sim/check/limits.hpp"
#include "support/limited_run.hpp"
#include "support/temporary_folder.hpp"
#include "support/text.hpp"

namespace rotor::check {
namespace {

constexpr int duration = 20;
// The report has six digits, and a program may compute in floats.
constexpr double tolerance = 1e-5;

// The number after the last line's label and its colon.
std::optional<double> figure_after(std::string_view report, std::string_view label) {
  const std::size_t colon = report.find_first_of(":=", report.rfind(label));
  if (colon == std::string_view::npos) return {};
  const std::string_view rest = trimmed(report.substr(colon + 1));
  double figure = 0;
  return std::from_chars(rest.begin(), rest.end(), figure).ec == std::errc() ? std::optional(figure) : std::nullopt;
}

std::string last_line_of(std::string_view output) {
  std::vector<std::string_view> lines = lines_of(output);
  std::erase_if(lines, [](std::string_view line) { return trimmed(line).empty(); });
  return lines.empty() ? "It printed nothing."
                       : fmt::format("Its last line is {:?}.", trimmed(lines.back()).substr(0, 200));
}

std::optional<std::pair<Finding::Kind, std::string>> fault_in(const RunOutcome& run, int n) {
  if (run.timed_out) return {{Finding::Kind::timeout, fmt::format("it was stopped after {} s.", max_program_seconds)}};
  const std::optional<double> max = figure_after(run.output, "Max"), l2 = figure_after(run.output, "L2norm");
  constexpr int first_signal_status = 128;
  if (run.status > first_signal_status || (run.status != 0 && !l2))
    return {{Finding::Kind::crash, fmt::format("it ends with status {}. {}", run.status, last_line_of(run.output))}};
  if (!max || !l2)
    return {{Finding::Kind::mismatch, "it prints no \"Max: ... L2norm: ...\". " + last_line_of(run.output)}};

  cardiac::Simulation serial(cardiac::load_scenario("classic", n), {"serial", cardiac::Precision::f64});
  const long long steps = serial.advance(LLONG_MAX, duration);
  const cardiac::Norms norms = serial.norms();
  const std::optional<double> iterations = figure_after(run.output, "Number of Iterations");
  if (iterations && *iterations != static_cast<double>(steps))
    return {{Finding::Kind::mismatch, fmt::format("it takes {} steps, and serial {}.", *iterations, steps)}};
  if (std::abs(*max - norms.max) <= tolerance && std::abs(*l2 - norms.l2) <= tolerance) return {};
  return {{Finding::Kind::mismatch, fmt::format("it prints Max: {:g} L2norm: {:g}, and serial Max: {:g} L2norm: {:g}.",
                                                *max, *l2, norms.max, norms.l2)}};
}

}  // namespace

FileResults check_finished_program(const std::filesystem::path& program, const std::vector<std::string>& arguments,
                                   std::vector<int> sizes) {
  if (std::error_code ignored; !is_regular_file(program, ignored) || access(program.c_str(), X_OK) != 0)
    refuse("--program: {} is not a program that can be run", program.string());
  if (sizes.empty()) sizes = {33, 37, 64, 200};
  const TemporaryFolder folder;  // for any plots that it writes
  Result result;
  for (const int n : sizes) {
    std::vector<std::string> command{absolute(program)};
    command.insert(command.end(), arguments.begin(), arguments.end());
    command.insert(command.end(), {"-n", std::to_string(n), "-t", std::to_string(duration)});
    const RunOutcome run = run_limited(command, folder.path(), {.seconds = max_program_seconds});
    if (const auto fault = fault_in(run, n)) {
      result.findings.push_back(
          {fault->first, program.filename(), 0, fmt::format("With -n {} -t {} {}", n, duration, fault->second)});
      if (fault->first != Finding::Kind::mismatch) break;
    }
    const double steps = figure_after(run.output, "Number of Iterations").value_or(0);
    const double seconds = figure_after(run.output, "Elapsed Time").value_or(0);
    result.cells_per_second = steps > 0 && seconds > 0 ? std::optional(steps * n * n / seconds) : std::nullopt;
  }
  if (!result.right()) result.cells_per_second.reset();
  return {program, {std::move(result)}};
}

}  // namespace rotor::check
