#include <fmt/ranges.h>

#include "app/commands/flow_options.hpp"
#include "app/commands/flow_report.hpp"
#include "sim/flow/loader.hpp"
#include "sim/flow/program.hpp"
#include "sim/flow/trace_file.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace rotor::app {
namespace {
using namespace flow;

struct FlowOptions {
  std::string placement = name_of(LessonSettings{});
  HeartSettings heart;
  std::string precision = name_of(HeartSettings{}.precision);
  CholeskySettings cholesky;
  Threads threads;
  std::string file;
  std::optional<std::string> save;
  bool steps = false;
  bool json = false;
};

void report(const Trace& trace, bool recorded, const FlowOptions& options, const Console& console) {
  if (options.save) replace_file(*options.save, trace_text(trace));
  if (options.json) return print_trace_json(trace, recorded, console.out);
  print_trace(trace, recorded, options.steps, console.out);
}

// Where the program cannot run, a recording of these very settings stands in, if there is one.
void run_or_replay(const Program& program, const FlowOptions& options, const Console& console) {
  if (options.save) check_writable(*options.save);
  const std::string reason = unavailable_reason(program);
  if (reason.empty()) return report(run(program), false, options, console);
  const std::optional<std::string> name = recording_of(program);
  if (!name)
    refuse("this cannot run here ({}), and no recording has these settings; see 'rotor flow replay --help'", reason);
  console.err << fmt::format("rotor: note: {}, so this is the recording {}\n", reason, *name);
  report(recording(*name), true, options, console);
}

void add_thread_options(CLI::App& command, Threads& threads, std::span<const char* const> clauses) {
  command
      .add_option("--threads", threads.count, "Run as OpenMP tasks on so many threads [up to 4, where there is no GPU]")
      ->check(CLI::Range(1, Threads::max_count));
  command.add_flag("--barriers", threads.barriers, "On threads: wait after every loop");
  command.add_option("--without", threads.without,
                     fmt::format("On threads: take a clause away: {}", fmt::join(clauses, ", ")));
}

// Threads are asked for, or stand in for a GPU where the flags do not insist on one.
Threads threads_for(Threads threads, const Program& on_gpu, bool needs_gpu, const Console& console) {
  if (threads == Threads{}) {
    const std::string reason = unavailable_reason(on_gpu);
    if (needs_gpu || reason.empty() || !threads_unavailable_reason().empty()) return threads;
    console.err << fmt::format("rotor: note: {}, so this runs on the CPU\n", reason);
  }
  if (threads.count == 0) threads.count = usual_threads();
  return threads;
}

void record_all(const std::filesystem::path& wanted, const Console& console) {
  if (const std::string reason = unavailable_reason(CholeskySettings{}); !reason.empty())
    refuse("nothing can be recorded here: {}", reason);
  const std::filesystem::path folder = create_new_folder(wanted);
  for (const Program& program : recorded_programs()) {
    const std::string name = recording_of(program).value().append(trace_extension);
    console.out << write_new_file(folder / name, trace_text(run(program))).string() << '\n' << std::flush;
  }
}

}  // namespace

void add_split_options(CLI::App& command, Split& split) {
  const CLI::Range count(1, Split::max_strips);
  command.add_option("--strips", split.strips, "Strips on GPUs [one for each GPU, or 4 on a single one]")->check(count);
  command.add_option("--places", split.places, "GPUs, or parts of a single one, for the strips [one each]")
      ->check(count);
  command.add_option("--cpu-share", split.cpu_share, "Share of the rows for one more strip, on the CPU [0]");
  command.add_flag("--apart", split.apart, "Make the parts of a single GPU copy their halos, as separate GPUs must");
}

void add_flow_command(CLI::App& rotor, const Console& console) {
  const auto options = std::make_shared<FlowOptions>();
  CLI::App& command =
      *rotor.add_subcommand("flow", "Run a program as tasks on CUDASTF or OpenMP, and report what the runtime did");
  command.require_subcommand(0, 1);
  const auto add_output_options = [&](CLI::App& to) {
    add_output_file(to, "--save", options->save,
                    "Write the trace to this file, which the window opens if it ends in .flow");
    to.add_flag("--steps", options->steps, "List every task and its copies");
    to.add_flag("--json", options->json, "Print one JSON object: the trace and its totals");
  };
  const auto add_program = [&](const char* name, const char* description) -> CLI::App& {
    CLI::App& program = *command.add_subcommand(name, description);
    add_output_options(program);
    return program;
  };
  const auto run_lesson = [options, &console] {
    run_or_replay(parse_placement(options->placement), *options, console);
  };
  add_output_options(command);
  // A flag before the name of a program would be dropped in silence by those that do not have it.
  command.parse_complete_callback([&command] {
    if (!command.get_subcommands().empty() && !command.parse_order().empty()) {
      refuse("{} must come after {}", command.parse_order().front()->get_name(),
             command.get_subcommands().front()->get_name());
    }
  });
  command.callback([&command, run_lesson] {
    if (command.get_subcommands().empty()) run_lesson();
  });

  CLI::App& lesson = add_program("lesson", "Four tasks on three arrays: which copies are made? This is the default");
  lesson.add_option("--on", options->placement, "Where T1 to T4 run: g for the GPU, h for the host")
      ->capture_default_str();
  lesson.callback(run_lesson);

  CLI::App& heart = add_program("heart", "The heart in strips, against the unsplit kernel");
  heart.add_option(
      "-n,--n", options->heart.n,
      fmt::format("Cells a side [{}, or {} on threads]", HeartSettings{}.n, HeartSettings::usual_n_on_threads));
  add_split_options(heart, options->heart.split);
  heart.add_option("--precision", options->precision, "f32 or f64")->capture_default_str();
  heart.add_flag("--scars", options->heart.scars, "Lay a scar across the strips");
  heart.add_option("--passes", options->heart.passes, "Passes in the trace")->capture_default_str();
  add_thread_options(heart, options->threads, HeartSettings::clauses);
  heart.callback([options, &heart, &console] {
    const Split& split = options->heart.split;
    options->heart.threads =
        threads_for(options->threads, options->heart, split != Split{.strips = split.strips}, console);
    if (options->heart.threads.count > 0 && heart.count("-n") == 0)
      options->heart.n = HeartSettings::usual_n_on_threads;
    options->heart.precision = cardiac::parse_precision(options->precision);
    check(options->heart);
    run_or_replay(options->heart, *options, console);
  });

  CLI::App& cholesky = add_program("cholesky", "Tiled Cholesky factorisation on cuSOLVER and cuBLAS, or OpenBLAS");
  cholesky.add_option("--tiles", options->cholesky.tiles, "Tiles a side")->capture_default_str();
  cholesky.add_option("--tile-size", options->cholesky.size,
                      fmt::format("Rows in a tile [{}, or {} on threads]", CholeskySettings{}.size,
                                  CholeskySettings::usual_size_on_threads));
  cholesky.add_option("--places", options->cholesky.places, "GPUs, or parts of a single one [all, or 4]")
      ->check(CLI::Range(1, Split::max_strips));
  add_thread_options(cholesky, options->threads, CholeskySettings::clauses);
  cholesky.get_option("--places")->excludes("--threads", "--barriers", "--without");
  cholesky.callback([options, &cholesky, &console] {
    options->cholesky.threads = threads_for(options->threads, options->cholesky, options->cholesky.places > 0, console);
    if (options->cholesky.threads.count > 0 && cholesky.count("--tile-size") == 0)
      options->cholesky.size = CholeskySettings::usual_size_on_threads;
    check(options->cholesky);
    run_or_replay(options->cholesky, *options, console);
  });

  CLI::App& replay = add_program("replay", "Report a saved trace");
  replay
      .add_option("FILE", options->file, fmt::format("A file, or a recording: {}", fmt::join(recording_names(), ", ")))
      ->required();
  replay.callback([options, &console] {
    const bool built_in = std::ranges::count(recording_names(), options->file) != 0;
    report(built_in ? recording(options->file) : load_trace(options->file), true, *options, console);
  });

  CLI::App& record = *command.add_subcommand("record", "Make all the recordings anew on this computer's GPU");
  record.add_option("FOLDER", options->file, "A new folder for them")->required();
  record.callback([options, &console] { record_all(options->file, console); });

  add_flow_bench_command(command, console);
}

}  // namespace rotor::app
