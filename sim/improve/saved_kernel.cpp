#include "sim/improve/saved_kernel.hpp"

#include <fmt/ranges.h>

#include <charconv>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/host.hpp"
#include "support/json_file.hpp"

namespace rotor::improve {
namespace {
namespace fs = std::filesystem;

const JsonFormat kernel_format{{"kernel"}, "rotor-kernel"};
constexpr std::size_t max_kernel_file_bytes = 1 << 20;
constexpr const char* extension = ".kernel";

std::string prefix_for(const std::string& card, cardiac::Precision precision) {
  return fmt::format("{}-{}-", file_name_from(card), name_of(precision));
}

// Files are numbered, since a copied folder loses its dates.
std::pair<int, fs::path> highest_numbered(const std::string& prefix) {
  std::pair<int, fs::path> highest;
  std::error_code no_folder;
  for (const fs::path& path : fs::directory_iterator(saved_kernel_folder(), no_folder)) {
    const std::string stem = path.stem();
    if (path.extension() != extension || !stem.starts_with(prefix)) continue;
    int number = 0;
    std::from_chars(stem.data() + prefix.size(), stem.data() + stem.size(), number);
    if (number > 0) highest = std::max(highest, std::pair(number, path));
  }
  return highest;
}

}  // namespace

fs::path saved_kernel_folder() {
  return folder_from("XDG_DATA_HOME", folder_from("HOME", ".") / ".local" / "share") / "rotor" / "evolved";
}

fs::path save_winner(const Record& record) {
  const Variant& winner = record.winner->variant;
  const std::string text =
      kernel_format.write({{"card", record.card},
                           {"precision", name_of(record.plan.precision)},
                           {"n", record.plan.n},
                           {"rate", winner.rate},
                           {"switches", winner.switches},
                           {"source", lines_of<std::string>(edited(record.subject, winner.edits))}},
                          2);
  const std::string prefix = prefix_for(record.card, record.plan.precision);
  fs::create_directories(saved_kernel_folder());
  return write_new_file(
      saved_kernel_folder() / fmt::format("{}{}{}", prefix, highest_numbered(prefix).first + 1LL, extension), text);
}

fs::path newest_saved_kernel(const std::string& card, cardiac::Precision precision) {
  return highest_numbered(prefix_for(card, precision)).second;
}

SavedKernel read_kernel(const fs::path& path) {
  return kernel_format.read(read_file(path, max_kernel_file_bytes), path.string(), [](const JsonNode& file) {
    const auto lines = file["source"].list(0, max_kernel_file_bytes,
                                           [](const JsonNode& line) { return line.text(max_kernel_file_bytes); });
    return SavedKernel{file["card"].text(max_kernel_file_bytes), cardiac::parse_precision(file["precision"].text()),
                       switches_from(file["switches"].numbers()), fmt::format("{}\n", fmt::join(lines, "\n"))};
  });
}

}  // namespace rotor::improve
