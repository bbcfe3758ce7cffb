#include <nlohmann/json.hpp>

#include "app/commands/psys_options.hpp"
#include "app/commands/terminal_progress.hpp"
#include "sim/gpu/device.hpp"
#include "sim/membrane/family.hpp"
#include "sim/membrane/limits.hpp"
#include "sim/membrane/notation.hpp"
#include "sim/membrane/population/ensemble.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/units.hpp"

namespace rotor::app {
namespace {

using namespace membrane;
using Json = nlohmann::ordered_json;

SharedProblem load(const PsysOptions& arguments, bool family_given) {
  ModelSettings settings{.seed = arguments.seed.value_or(1)};
  for (const std::string& assignment : arguments.settings) settings.set(assignment);
  if (!settings.values.empty() && lower_case_extension(arguments.file) != ".pli")
    refuse("--set applies to a .pli file only");
  std::string flags;
  for (const InputType* type : input_types()) {
    if (type->flag == nullptr) continue;
    if (const auto& text = arguments.inputs.at(type))
      return family_problem(*families_taking(*type)[0], type->parse(*text));
    flags += fmt::format(" or {} N", type->flag);
  }
  if (arguments.file.empty()) refuse("psys needs FILE.pli, FILE.json, FILE.cnf{}", flags);
  if (family_given && !is_formula_file(arguments.file)) refuse("--family applies to a .cnf file only");
  return open_problem(arguments.file, family_named(arguments.family), {}, settings);
}

EngineOptions options_for(const Problem& problem, const PsysOptions& arguments) {
  const EngineKind named = arguments.engine == "specific" ? EngineKind::Specific : EngineKind::Generic;
  const EngineKind kind = arguments.engine.empty() ? best_kind(problem) : named;
  const Processor asked = arguments.device == "gpu" ? Processor::Gpu : Processor::Cpu;
  return {kind,
          arguments.device.empty() ? best_processor(problem, kind) : asked,
          arguments.seed,
          arguments.steps.value_or(problem.family != nullptr ? INT64_MAX : limits::open_ended_steps),
          arguments.memory,
          arguments.threads};
}

Json to_json(const Model& model, const Multiset& objects) {
  Json counts = Json::object();
  // The names are distinct, and looking each one up first would take quadratic time.
  auto& entries = counts.get_ref<Json::object_t&>();
  for (const Item& item : in_reading_order(model, objects))
    entries.emplace_back(model.alphabet[item.symbol], item.count);
  return counts;
}

// One run, printed as it goes, so that a trace need not fit in memory.
class Run {
 public:
  Run(const PsysOptions& arguments, const Console& console, const SharedProblem& problem)
      : arguments_(arguments),
        console_(console),
        problem_(*problem),
        model_(problem->model),
        options_(options_for(*problem, arguments)) {
    if (options_.seed && options_.kind == EngineKind::Specific && problem_.family != nullptr &&
        !problem_.family->deterministic) {
      warn("the specific engines make no random choices; add --engine generic for the seed to act");
    }
    if (options_.processor == Processor::Gpu) gpu::free_memory();  // starting CUDA is no part of the run
    const Stopwatch clock;
    engine_ = make_engine(problem, options_);
    seconds_ = clock.seconds();
  }

  void go() {
    if (arguments_.json)
      console_.out << "{\"version\":" << psys_json_version << (arguments_.trace ? ",\"trace\":[\n" : "");
    advance();
    if (arguments_.json && arguments_.trace) console_.out << "\n]";
    const bool halted = engine_->halted();
    const Answer answer = halted ? read_answer(problem_, *engine_) : Answer();
    arguments_.json ? print_json(halted, answer) : print_text(halted, answer);
    if (engine_->rules_competed() && (!stopped_.empty() || (!halted && !arguments_.steps))) {
      warn("rules competed for objects and the first in the file won each time; --seed chooses otherwise");
    }
    if (!stopped_.empty())
      throw std::runtime_error(fmt::format("stopped after step {}: {}", engine_->steps(), stopped_));
    if (!halted && !arguments_.steps) warn("the system has not halted; give --steps to run it further");
  }

 private:
  void warn(std::string_view message) const { console_.err << "rotor: warning: " << message << '\n'; }

  void advance() {
    TerminalProgress progress(console_);
    const std::int64_t last =
        std::min(options_.max_steps, problem_.stages.empty() ? INT64_MAX : problem_.stages.back().last_step);
    try {
      for (bool going = true; going && console_.out;) {
        if (arguments_.trace) arguments_.json ? trace_json() : trace_text();
        const Stopwatch clock;
        going = engine_->steps() < options_.max_steps;
        while (const auto done = going ? engine_->run_batch() : std::nullopt)
          progress.show(*done, fmt::format("of {} batches of membranes", engine_->batches()));
        going = going && engine_->step();
        seconds_ += clock.seconds();
        if (!console_.err_is_terminal || (arguments_.trace && !arguments_.json)) continue;
        progress.show(fmt::format("step {} of at most {}, {} membranes", engine_->steps(), last, engine_->membranes()));
      }
    } catch (const LimitReached& limit) {
      stopped_ = limit.what();
    }
  }

  void trace_json() const {
    std::ostream& out = console_.out;
    out << (engine_->steps() == 0 ? "" : ",\n") << "{\"t\":" << engine_->steps()
        << ",\"env\":" << to_json(model_, engine_->environment()) << ",\"membranes\":[";
    std::vector<std::int32_t> parents;
    for (std::size_t index = 0; index < engine_->membranes(); ++index) {
      const Membrane membrane = engine_->membrane(index);
      const int charge = (membrane.charge == Charge::Positive) - (membrane.charge == Charge::Negative);
      out << (index == 0 ? "" : ",")
          << Json::array({model_.labels[membrane.label], charge, to_json(model_, membrane.objects)});
      parents.push_back(static_cast<std::int32_t>(membrane.parent));
    }
    out << "],\"parents\":" << Json(parents) << '}';
  }

  void trace_text() const {
    console_.out << fmt::format("step {}\n  environment: {}\n", engine_->steps(),
                                to_text(model_, engine_->environment()));
    for (std::size_t index = 0; index < engine_->membranes(); ++index) {
      const Membrane membrane = engine_->membrane(index);
      console_.out << fmt::format("  {}: {}[{}]'{}{}\n", index,
                                  membrane.charge == Charge::Neutral ? "" : to_text(membrane.charge),
                                  to_text(model_, membrane.objects), model_.labels[membrane.label],
                                  membrane.parent == none ? "" : fmt::format(" in {}", membrane.parent));
    }
  }

  Multiset skin() const { return model_.is_tissue() ? Multiset() : engine_->membrane(0).objects; }

  void print_json(bool halted, const Answer& answer) const {
    Json result = {{"steps", engine_->steps()},         {"halted", halted},
                   {"membranes", engine_->membranes()}, {"environment", to_json(model_, engine_->environment())},
                   {"skin", to_json(model_, skin())},   {"seconds", seconds_},
                   {"engine", name_of(options_.kind)},  {"device", name_of(options_.processor)},
                   {"bytes", engine_->bytes()}};
    if (problem_.family != nullptr) {
      for (const char* key : problem_.family->input->answer_keys) result[key] = nullptr;
    }
    for (const auto& field : answer.values)
      std::visit([&](const auto& value) { result[field.first] = value; }, field.second);
    if (!stopped_.empty()) result["stopped"] = stopped_;
    console_.out << ',' << result.dump().substr(1) << '\n';
  }

  void print_text(bool halted, const Answer& answer) const {
    constexpr std::size_t max_objects = 100;
    const auto line = [&](std::string_view name, const auto& value) {
      console_.out << fmt::format("{:<12} {}\n", name, value);
    };
    if (halted && problem_.family != nullptr) console_.out << answer.headline << ": " << answer.detail << '\n';
    line("steps", fmt::format("{} ({})", engine_->steps(), halted ? "halted" : "not halted"));
    line("membranes", engine_->membranes());
    line("environment", to_text(model_, engine_->environment(), max_objects));
    if (!model_.is_tissue()) line("skin", to_text(model_, skin(), max_objects));
    line("engine", fmt::format("{} on {}, {}, {}", name_of(options_.kind), name_of(options_.processor),
                               format_seconds(seconds_), format_bytes(engine_->bytes())));
  }

  const PsysOptions& arguments_;
  const Console& console_;
  const Problem& problem_;
  const Model& model_;
  EngineOptions options_;
  std::unique_ptr<Engine> engine_;
  double seconds_ = 0;
  std::string stopped_;
};

void run(const PsysOptions& arguments, const Console& console, const SharedProblem& problem) {
  const bool probabilistic = problem->population_system != nullptr, many = probabilistic || arguments.runs;
  if (!probabilistic && (arguments.rounds || arguments.csv || arguments.populations))
    refuse("--rounds, --populations and --csv apply to a probabilistic model only");
  if (arguments.engine == "specific" && (many || problem->spiking_system))
    refuse("the specific engines make one run of a formula or a number");
  if (many && arguments.trace) refuse("--trace follows a single run; for a probabilistic model, use --csv");
  for (const std::string& warning : problem->model.warnings) console.err << "rotor: warning: " << warning << '\n';
  if (many) return run_many(arguments, console, problem);
  if (problem->spiking_system) return run_spiking(arguments, console, *problem);
  Run(arguments, console, problem).go();
}

}  // namespace

void add_psys_command(CLI::App& rotor, const Console& console) {
  const auto arguments = std::make_shared<PsysOptions>();
  CLI::App* psys =
      rotor.add_subcommand("psys", "Run a P system: a P-Lingua or WebSnapse model, a SAT formula or a factorization");
  CLI::Option* file = psys->add_option("file", arguments->file, "FILE.pli, FILE.json, FILE.cnf or FILE.cnf.gz");
  std::vector<std::string> names;
  for (const Family* family : families_taking(formula_input)) names.emplace_back(family->name);
  CLI::Option* family = psys->add_option("--family", arguments->family, "The SAT family for a .cnf file")
                            ->check(CLI::IsMember(names))
                            ->capture_default_str();
  for (const InputType* type : input_types()) {
    if (type->flag == nullptr) continue;
    psys->add_option(type->flag, arguments->inputs[type], type->flag_help)->type_name("N")->excludes(file, family);
  }
  psys->add_option("--engine", arguments->engine, "Default: generic for a .pli file, else specific")
      ->check(CLI::IsMember({"generic", "specific"}));
  psys->add_option("--device", arguments->device, "Default: the GPU for a large problem or many runs, if there is one")
      ->check(CLI::IsMember({"cpu", "gpu"}));
  psys->add_option("--steps", arguments->steps, "Stop after this many steps")
      ->check(CLI::Range(std::int64_t{0}, std::int64_t{1'000'000'000'000}));
  psys->add_option("--seed", arguments->seed,
                   "For random choices. Without it, competing rules of membranes go in source order");
  psys->add_option("--memory", arguments->memory, "The most memory to take, such as 500MB")
      ->transform(CLI::AsSizeValue(true));
  psys->add_option("--threads", arguments->threads,
                   "For the CPU engines of membranes and probabilistic models. Default: all")
      ->check(CLI::Range(1, 1024));
  psys->add_option("--set", arguments->settings, "Give a value to a variable of a .pli file; may be repeated")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  psys->add_option("--runs", arguments->runs,
                   "Run this many times, and print each object's mean and standard deviation")
      ->check(CLI::Range(std::int64_t{1}, population::max_runs));
  psys->add_option("--rounds", arguments->rounds, "Rounds of DCBA's distribution phase. Default: 2")
      ->check(CLI::Range(1, 1000));
  psys->add_option("--populations", arguments->populations,
                   "Report these sums, such as \"X{1} X{2} G\", not each object");
  add_output_file(*psys, "--csv", arguments->csv, "Save a probabilistic model's means and deviations over time");
  psys->add_option("--every", arguments->every, "Steps between the rows of --csv. Default: steps_per_cycle, or 1")
      ->check(CLI::Range(std::int64_t{1}, std::int64_t{1'000'000'000'000}))
      ->needs("--csv");
  psys->add_flag("--trace", arguments->trace, "Print every configuration");
  psys->add_flag("--json", arguments->json, "Print one JSON object");
  psys->callback([arguments, family, &console] { run(*arguments, console, load(*arguments, family->count() > 0)); });
}

}  // namespace rotor::app
