#include "app/commands/check_options.hpp"
#include "app/commands/terminal_progress.hpp"
#include "rotor_build.hpp"
#include "sim/check/finished_program.hpp"
#include "sim/check/gpu/gpu_timer.hpp"
#include "sim/check/report/study.hpp"
#include "sim/check/report/summaries.hpp"
#include "sim/check/source/samples.hpp"
#include "sim/gpu/device.hpp"
#include "support/files.hpp"

namespace rotor::app {
namespace {
using namespace check;
namespace fs = std::filesystem;

struct CheckOptions {
  std::vector<std::string> paths;  // or the arguments of a program
  Options guesses;
  std::optional<std::string> program, report, examples;
  bool emulate = false, json = false, csv = false;

  bool on_gpu() const { return !emulate && !program && gpu::device().available(); }
  int timed_size() const { return guesses.sizes.empty() ? default_timed_size : std::ranges::max(guesses.sizes); }
};

void make_folder(const fs::path& folder) {
  std::error_code error;
  create_directories(folder, error);
  if (error) refuse("cannot make the folder {}: {}", folder.string(), error.message());
}

std::vector<FileResults> check_sources(const CheckOptions& options, const Console& console) {
  if (options.paths.empty())
    refuse("give a .cu file or a folder of them; rotor check --examples . writes some to start from");
  const std::vector<fs::path> files = find_sources({options.paths.begin(), options.paths.end()});
  // In a class, a file that cannot be read is one more result.
  if (options.paths.size() == 1 && files[0] == options.paths[0]) read_source(files[0]);
  if (options.report) {
    if (files.size() > 1) refuse("--report is for one file, and there are {}", files.size());
    make_folder(*options.report);
    check_writable(fs::path(*options.report) / "index.html");
  }
  require_compiler();
  TerminalProgress progress(console);
  double done = 0;
  std::vector<FileResults> results = check_files(files, options.guesses, [&] {
    progress.show(++done / static_cast<double>(files.size()),
                  fmt::format("checked {} of {} files", done, files.size()));
  });
  if (!options.on_gpu()) return results;
  // Afterwards, since small launches are only as fast as the processor that queues them.
  GpuTimer timer;
  for (FileResults& file : results) {
    progress.show(fmt::format("timing file {} of {}", &file - results.data() + 1, files.size()));
    timer.time(file, options.timed_size());
  }
  return results;
}

std::string closing_line(std::span<const FileResults> files, const CheckOptions& options) {
  int versions = 0, right = 0;
  for (const FileResults& file : files) {
    versions += static_cast<int>(file.results.size());
    right += static_cast<int>(std::ranges::count_if(file.results, &Result::right));
  }
  if (options.program)
    return "It was judged by its printed report alone, which shows no race and no access out of bounds.\n";
  return fmt::format(
      "{} of {} right{}. {}\n", right, versions, files.size() > 1 ? fmt::format(", in {} files", files.size()) : "",
      options.on_gpu()
          ? fmt::format("Checked in the emulator, and timed at n = {} on {}.", options.timed_size(), gpu::device().name)
          : "Checked in the emulator, so nothing was timed.");
}

void write_report(const FileResults& file, const CheckOptions& options, const Console& console) {
  std::string page;
  {
    TerminalProgress progress(console);
    page = page_of(make_study(file, options.on_gpu(), [&](const std::string& what) { progress.show(what); }));
  }
  console.err << "rotor: the study is in " << write_new_file(fs::path(*options.report) / "index.html", page).string()
              << '\n';
}

void run_check(const CheckOptions& options, const Console& console) {
  if (options.examples) {
    make_folder(*options.examples);
    for (const Sample& sample : {starter(), planted_bugs(), first_attempt()})
      console.out << write_new_file(fs::path(*options.examples) / sample.name, sample.text).string() << '\n';
    return;
  }
  options.guesses.validate();
  if (options.program)
    console.err << "rotor: note: this runs " << *options.program
                << " as it is, with your rights and outside the emulator\n";
  const std::vector<FileResults> files =
      options.program ? std::vector{check_finished_program(*options.program, options.paths, options.guesses.sizes)}
                      : check_sources(options, console);
  if (options.json) {
    console.out << json_of(files, options.on_gpu() ? std::optional(options.timed_size()) : std::nullopt);
  } else if (options.csv) {
    console.out << csv_of(files);
  } else {
    console.out << (files.size() == 1 ? full_text(files[0], console.err_is_terminal ? 100 : SIZE_MAX)
                                      : brief_text(files))
                << closing_line(files, options);
  }
  if (options.report) write_report(files[0], options, console);
  const auto all_right = [](const FileResults& file) { return std::ranges::all_of(file.results, &Result::right); };
  if (!std::ranges::all_of(files, all_right)) throw ReportedFailure();
}

}  // namespace

void add_check_command(CLI::App& rotor, const Console& console) {
  const auto options = std::make_shared<CheckOptions>();
  CLI::App& command = *rotor.add_subcommand("check", "Check your own cardiacsim kernels, with or without a GPU");
  command.add_option("FILE", options->paths, ".cu files, or folders of them. With --program, its arguments, after --");
  command.add_option("-n,--n", options->guesses.sizes, "The sizes to check [around multiples of the block, and 200]")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_flag("--emulate", options->emulate, "Time nothing, even if there is a GPU");
  command.add_option("--report", options->report, "Write the assignment's study as a page in this folder")
      ->type_name("FOLDER");
  command.add_flag("--json", options->json, "Print one JSON object");
  command.add_flag("--csv", options->csv, "Print a row for each version")->excludes("--json");
  command.add_option("--program", options->program, "Run a finished cardiacsim as it is, and check its printed report")
      ->type_name("PATH")
      ->excludes("--report");
  command.add_option("--examples", options->examples, "Write a starter file and two examples to this folder")
      ->type_name("FOLDER")
      ->excludes("FILE");
  add_guess_options(command, options->guesses, "In place of a guess");
  command.callback([options, &console] { run_check(*options, console); });
#if ROTOR_HAS_CUDA
  rotor.add_subcommand(worker_command_name)->group("")->callback(serve_gpu_requests);
#endif
}

}  // namespace rotor::app
