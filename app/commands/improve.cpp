#include <nlohmann/json.hpp>

#include "app/commands/check_options.hpp"
#include "app/commands/improve_options.hpp"
#include "app/commands/terminal_progress.hpp"
#include "sim/improve/evaluation/serve.hpp"
#include "sim/improve/record_file.hpp"
#include "sim/improve/saved_kernel.hpp"
#include "sim/improve/users/search.hpp"
#include "support/files.hpp"
#include "support/json_file.hpp"
#include "support/units.hpp"

namespace rotor::app {
namespace {
using namespace improve;

std::string describe(const Record& record, const Winner& winner) {
  const Variant& best = winner.variant;
  std::string text = fmt::format("Winner: {} cell updates a second, {:.2f} times v4 ({}) and {:.0f}% of v5 ({})\n",
                                 format_count(best.rate), best.rate / winner.v4, format_count(winner.v4),
                                 100 * best.rate / winner.v5, format_count(winner.v5));
  for (const Switch& each : switch_table()) {
    const int value = best.switches.at(each.name);
    if (value != each.start)
      text += fmt::format("  {:<26}{} (v4: {})\n", each.title, each.show(value), each.show(each.start));
  }
  if (best.edits.empty()) return text + "No line edit was worth keeping.\n";
  text += fmt::format("Without these line edits it makes {}:\n", format_count(winner.rate_without_edits));
  for (const DiffLine& line : diff(record.subject, best.edits)) {
    if (line.change == DiffLine::Change::none) continue;
    text += fmt::format("{:5} {} {}\n", line.line, line.change == DiffLine::Change::added ? '+' : '-', line.text);
  }
  return text;
}

std::string report_of(const Record& record) {
  const Plan& plan = record.plan;
  std::string text = fmt::format("{0} search with seed {1} on {2}, {3} x {3} cells in {4}\n", name_of(plan.method),
                                 plan.seed, record.card, plan.n, name_of(plan.precision));
  text += tally_of(record);
  return text + (record.winner ? describe(record, *record.winner) : "There is no winner.\n");
}

// The record without its bulk, and with its last tally.
std::string json_of(const Record& record, const std::filesystem::path& saved_as) {
  auto object = nlohmann::ordered_json::parse(encode_record(record));
  object["mutants"] = nlohmann::ordered_json(object["generations"].back()["tally"]);
  object["generations"] = record.generations.size() - 1;
  object["saved_as"] = saved_as.empty() ? nlohmann::ordered_json() : nlohmann::ordered_json(saved_as.string());
  for (const char* key : {"format", "subject"}) object.erase(key);
  return json_text(object) + '\n';
}

void run_improve(ImproveOptions options, const Console& console) {
  Plan& plan = options.plan;
  plan.precision = cardiac::parse_precision(options.precision);
  plan.method = parse_method(options.method);
  if (!options.record.empty()) check_writable(options.record);

  const Record record = search_with_progress(plan, search_on_gpu, console);
  if (!options.record.empty()) replace_file(options.record, encode_record(record));
  const std::filesystem::path saved_as = record.winner && !options.no_save ? save_winner(record) : "";
  console.out << (options.json ? json_of(record, saved_as) : report_of(record));
  if (!options.json && !saved_as.empty()) console.out << "Saved as " << saved_as.string() << " for --kernel evolved\n";
  if (!record.winner) throw std::runtime_error("every finalist failed validation");
}

void add_worker_command(CLI::App& rotor) {
  const auto role = std::make_shared<std::string>();
  CLI::App& worker = *rotor.add_subcommand(worker_command_name)->group("");
  worker.add_option("role", *role)->required()->check(CLI::IsMember({"compile", "run"}));
  worker.callback([role] { serve(*role == "run" ? Role::run : Role::compile); });
}

}  // namespace

std::string tally_of(const Record& record) {
  const Generation& last = record.generations.back();
  const Tally& tally = last.tally;
  std::string text = fmt::format(
      "{} mutants in {} generations and {:.0f} s: {} right, {} did not compile, {} wrong, {} {}, {} timed out\n",
      tally.total(), record.generations.size() - 1, last.seconds, tally.right, tally.uncompiled, tally.wrong,
      tally.crashed, record.users ? "unsafe" : "crashed", tally.timed_out);
  for (const std::string& rejection : record.rejections) text += "Rejected a finalist: " + rejection + '\n';
  return text;
}

Record search_with_progress(const Plan& plan, const LiveSearch::Engine& engine, const Console& console) {
  TerminalProgress progress(console);
  Control control;
  return engine(plan, control, [&](const Record& so_far, Phase phase) {
    if (phase == Phase::finals) return progress.show("Minimising and validating the winner");
    if (phase != Phase::breeding) return;
    progress.show(std::min(control.seconds_unpaused() / plan.seconds, 1.0),
                  fmt::format("generation {}, {:.2f} times {}", so_far.generations.size() - 1,
                              so_far.generations.back().best.rate / so_far.v4, so_far.users ? "as written" : "v4"));
  });
}

void add_improve_command(CLI::App& rotor, const Console& console) {
  const auto options = std::make_shared<ImproveOptions>();
  Plan& plan = options->plan;
  CLI::App& command = *rotor.add_subcommand("improve", "Evolve a faster kernel from v4, or from one of your own");
  CLI::Option* const file = command.add_option("FILE", options->file, "A .cu file to improve in place of v4");
  command.option_defaults()->always_capture_default();
  command.add_option("-n,--n", plan.n, "The grid size to be fast at; 1000 for a .cu file");
  command.add_option("--precision", options->precision, "f32 or f64");
  command.add_option("--seconds", plan.seconds, "How long to breed");
  command.add_option("--seed", plan.seed, "For the genetic operators and the random fields")
      ->check(CLI::NonNegativeNumber);
  command.add_option("--method", options->method, "genetic, switches (no line edits) or random");
  command.add_option("--population", plan.population, "Children in a generation");
  command.add_option("--compilers", plan.compilers, "Processes that compile at once");
  command.add_option("--record", options->record, "Write the whole search to this .evolution file");
  command.add_flag("--no-save", options->no_save,
                   "Do not make the winner the evolved kernel, or write no improved file");
  const CLI::Option* const replay =
      command.add_option("--replay", options->replay, "Report a recorded search [the built-in one]; needs no GPU")
          ->expected(0, 1)
          ->excludes("--record");
  command.add_flag("--json", options->json, "Print one JSON object");
  const std::string own_group = "For a .cu file, as in rotor check";
  add_guess_options(command, options->guesses, own_group);
  command.add_flag("--emulate", options->emulate, "Count instructions in place of timing, even if there is a GPU")
      ->group(own_group);
  for (CLI::Option* option :
       command.get_options([&](const CLI::Option* each) { return each->get_group() == own_group; }))
    option->needs(file);
  file->excludes("--record", "--replay", "--precision");
  command.callback([options, replay, file, &command, &console] {
    if (file->count() > 0) {
      if (command.count("-n") == 0) options->plan.n = default_users_n;
      return improve_users_kernel(*options, console);
    }
    if (replay->count() == 0) return run_improve(*options, console);
    const Record record = options->replay.empty() ? built_in_record() : read_record(options->replay);
    console.out << (options->json ? json_of(record, {}) : "Recorded: " + report_of(record));
  });
  add_worker_command(rotor);
}

}  // namespace rotor::app
