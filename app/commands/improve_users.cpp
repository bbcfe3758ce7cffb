#include <nlohmann/json.hpp>

#include "app/commands/check_options.hpp"
#include "app/commands/improve_options.hpp"
#include "sim/check/report/summaries.hpp"
#include "sim/gpu/device.hpp"
#include "sim/improve/users/search.hpp"
#include "support/files.hpp"
#include "support/host.hpp"
#include "support/json_file.hpp"
#include "support/units.hpp"

namespace rotor::app {
namespace {
using namespace improve;
using Json = nlohmann::ordered_json;

UsersVersion last_right_version(const ImproveOptions& options) {
  options.guesses.validate();
  const check::SourceFile source = check::read_source(options.file);
  require_compiler();
  const std::vector<check::Result> results = check_source(source, options.guesses, available_threads()).results;
  const auto right = std::ranges::find_if(results.rbegin(), results.rend(), &check::Result::right);
  if (right != results.rend()) return {*right->version, options.guesses};
  const check::Finding& fault = results.back().findings.front();
  refuse("a search needs a version that passes rotor check. {} {}", heading_of(fault), fault.message);
}

std::string gains_of(const Record& record, const Winner& winner) {
  const Variant& best = winner.variant;
  if (record.card.empty()) {
    return fmt::format(
        "A cell takes {} instructions, where it took {}. Nothing was timed, so this says little about speed.\n",
        format_number(1 / best.rate), format_number(1 / winner.v4));
  }
  std::string text = fmt::format(
      "The kernel: {:.2f} times as fast, at {} cell updates a second with blocks of {} (as written: {} with {})\n",
      best.rate / winner.v4, format_count(best.rate), block_of(record, best), format_count(winner.v4),
      record.users->block);
  text += fmt::format("Line edits alone, at equal block shape: {:.2f} times\n", best.rate / winner.rate_without_edits);
  if (const auto& whole = record.users->whole_program) {
    text +=
        fmt::format("The whole program, to t = 100: {:.2f} times, since {} of it is no step (the steps: {}, then {})\n",
                    whole->gain(), format_seconds(whole->other), format_seconds(whole->steps_before),
                    format_seconds(whole->steps_after));
  }
  return text;
}

std::string users_report_of(const Record& record, const std::filesystem::path& saved_as) {
  const UsersKernel& users = *record.users;
  std::string text = fmt::format("{} search with seed {} on {} of {}, {}\n", name_of(record.plan.method),
                                 record.plan.seed, users.entry, users.file,
                                 record.card.empty() ? "by the emulator's count of instructions"
                                                     : fmt::format("at n = {} on {}", record.plan.n, record.card)) +
                     tally_of(record);
  if (!record.winner) return text;
  const Variant& best = record.winner->variant;
  text += gains_of(record, *record.winner);
  text += fmt::format("It passes the check: every value is within {:g} of serial's after a step.\n", users.tolerance);
  text +=
      best.edits.empty() ? "No line edit was worth keeping.\n" : unified_diff(record.subject, best.edits, users.file);
  return saved_as.empty() ? text : text + fmt::format("Saved as {}\n", saved_as.string());
}

std::string users_json_of(const Record& record, const std::filesystem::path& saved_as) {
  const UsersKernel& users = *record.users;
  const Tally& tally = record.generations.back().tally;
  const bool timed = !record.card.empty();
  Json object{{"file", users.file},
              {"entry", users.entry},
              {"card", timed ? Json(record.card) : Json()},
              {"n", record.plan.n},
              {"seed", record.plan.seed},
              {"block", users.block},
              {"tolerance", users.tolerance},
              {"generations", record.generations.size() - 1},
              {"mutants",
               {{"right", tally.right},
                {"uncompiled", tally.uncompiled},
                {"wrong", tally.wrong},
                {"unsafe", tally.crashed},
                {"timed_out", tally.timed_out}}},
              {"winner", nullptr},
              {"saved_as", saved_as.empty() ? Json() : Json(saved_as.string())}};
  if (const auto& winner = record.winner) {
    const Variant& best = winner->variant;
    object["winner"] = {{"block", block_of(record, best)},
                        {"cells_per_second", timed ? Json(best.rate) : Json()},
                        {"gain", best.rate / winner->v4},
                        {"gain_from_edits", best.rate / winner->rate_without_edits},
                        {"whole_program_gain", users.whole_program ? Json(users.whole_program->gain()) : Json()},
                        {"diff", unified_diff(record.subject, best.edits, users.file)}};
  }
  return json_text(object) + '\n';
}

}  // namespace

void improve_users_kernel(const ImproveOptions& options, const Console& console) {
  Plan plan = options.plan;
  plan.method = parse_method(options.method);
  plan.check();
  const UsersVersion users = last_right_version(options);
  const std::filesystem::path folder = std::filesystem::path(options.file).parent_path();
  if (!options.no_save) check_writable(folder / improved_name(options.file));
  const bool on_gpu = !options.emulate && gpu::device().available();
  const Record record = search_with_progress(
      plan,
      [&](const Plan& same, Control& control, const Observer& observe) {
        return search_users_kernel(users, same, on_gpu, control, observe);
      },
      console);
  const bool saves = record.winner && !options.no_save;
  const std::filesystem::path saved_as =
      saves ? write_new_file(folder / improved_name(options.file), improved_source(record, record.winner->variant))
            : "";
  console.out << (options.json ? users_json_of(record, saved_as) : users_report_of(record, saved_as));
  if (!record.winner) throw std::runtime_error("every finalist failed validation");
}

}  // namespace rotor::app
