#include "app/commands/check_options.hpp"

#include <fmt/ranges.h>

#include "sim/check/gpu/gpu_timer.hpp"
#include "sim/check/live/user_kernels.hpp"
#include "sim/check/report/summaries.hpp"
#include "sim/gpu/device.hpp"
#include "support/host.hpp"

namespace rotor::app {
namespace {

// Commas inside the brackets of a template's name do not separate.
std::vector<std::string> items_of(const std::string& list) {
  std::vector<std::string> items(1);
  int depth = 0;
  for (const char letter : list) {
    depth += letter == '<' ? 1 : letter == '>' ? -1 : 0;
    if (depth == 0 && letter == ',') {
      items.emplace_back();
    } else if (depth != 0 || letter != ' ') {
      items.back() += letter;
    }
  }
  return items;
}

void for_each_pair(const char* flag, const std::string& list,
                   const std::function<void(const std::string&, const std::string&)>& take) {
  for (const std::string& item : items_of(list)) {
    const std::size_t equals = item.find('=');
    if (equals == std::string::npos || equals == 0) refuse("{} takes NAME=VALUE, not '{}'", flag, item);
    take(item.substr(0, equals), item.substr(equals + 1));
  }
}

template <class Enum>
Enum one_of(const char* flag, std::span<const char* const> names, const std::string& name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) refuse("{} takes {}, not '{}'", flag, fmt::join(names, ", "), name);
  return static_cast<Enum>(found - names.begin());
}

}  // namespace

void add_guess_options(CLI::App& command, check::Options& options, const std::string& group) {
  const auto add = [&](const char* flag, const char* type, const std::string& help,
                       const std::function<void(const std::string&)>& take) {
    // A command may have a flag of that name already, with a meaning of its own.
    if (command.get_option_no_throw(flag) != nullptr) return;
    command.add_option_function<std::string>(flag, take, help)->type_name(type)->trigger_on_parse()->group(group);
  };
  add("--entry", "NAME,NAME...", "One version's kernels in launch order; repeat it for more versions",
      [&](const std::string& list) { options.entries.push_back(items_of(list)); });
  add("--block", "WxH", "The block's shape",
      [&](const std::string& text) { options.block = cardiac::BlockShape::parse(text); });
  add("--bind", "NAME=VALUE,...", "What a parameter is: one of cardiacsim's names, or a number",
      [&](const std::string& list) {
        for_each_pair("--bind", list,
                      [&](const std::string& name, const std::string& value) { options.bindings[name] = value; });
      });
  add("--ghosts", "WHO", fmt::format("Who fills the ghost cells: {}", fmt::join(check::ghosts_names, ", ")),
      [&](const std::string& name) { options.ghosts = one_of<check::Ghosts>("--ghosts", check::ghosts_names, name); });
  add("--grid", "KERNEL=KIND,...",
      fmt::format("Which threads a kernel gets: {}", fmt::join(check::coverage_names, ", ")),
      [&](const std::string& list) {
        for_each_pair("--grid", list, [&](const std::string& kernel, const std::string& kind) {
          options.coverages[kernel] = one_of<check::Coverage>("--grid", check::coverage_names, kind);
        });
      });
  command.add_option("--shared", options.shared_bytes, "Bytes of dynamic shared memory")->group(group);
  add("-I", "FOLDER", "Look for headers here too",
      [&](const std::string& folder) { options.include_folders.emplace_back(folder); });
  add("-D", "NAME[=VALUE]", "Define a macro",
      [&](const std::string& definition) { options.definitions.push_back(definition); });
}

cardiac::Setup with_users_kernel(const cardiac::Setup& setup, const std::string& file, const check::Options& options,
                                 bool emulate, const Console& console) {
  options.validate();
  const check::SourceFile source = check::read_source(file);
  require_compiler();
  check::FileResults checked = check::check_source(source, options, available_threads());
  const auto last = std::ranges::find_if(checked.results.rbegin(), checked.results.rend(), check::can_drive);
  const check::Result& chosen = last != checked.results.rend() ? *last : checked.results.back();
  const auto fault = [&] { return check::heading_of(chosen.findings.front()) + ' ' + chosen.findings.front().message; };
  if (!check::can_drive(chosen)) refuse("{}", fault());
  if (!emulate && gpu::device().available()) check::GpuTimer().time(checked);
  check::register_versions(checked);

  const std::string entry = check::listed(chosen.entry);
  if (checked.results.size() > 1)
    console.err << fmt::format("rotor: note: this runs {}; --entry chooses another version\n", entry);
  if (!chosen.right()) {
    console.err << fmt::format("rotor: note: it is {}, so it runs in the emulator. {}\n", name_of(chosen.verdict()),
                               fault());
  }
  return check::setup_for(checked, &chosen - checked.results.data(), setup);
}

void require_compiler() {
  if (const std::string reason = check::compiler_unavailable_reason(); !reason.empty()) refuse("{}", reason);
}

}  // namespace rotor::app
