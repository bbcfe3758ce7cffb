#include "app/panels/membrane/controls.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/panels/membrane/typesetting.hpp"
#include "support/embedded.hpp"
#include "support/home_folder.hpp"
#include "support/units.hpp"

namespace rotor::app::psys {
namespace {

// "Rule types" for ".../rule_types.pli".
std::string title_of(std::string_view path) {
  std::string title = std::filesystem::path(path).stem();
  std::ranges::replace(title, '_', ' ');
  return title.starts_with("sat ") ? title.replace(0, 3, "SAT,") : capitalised(title);
}

// The first sentence of the comment that opens an example.
std::string summary_of(std::string_view text) {
  std::string summary;
  for (const char letter : text.substr(3, std::min(text.find(". "), text.find(".\n")) - 2)) {
    const bool blank = letter == ' ' || letter == '\n';
    if (!blank || !summary.ends_with(' ')) summary += blank ? ' ' : letter;
  }
  return summary;
}

const InputType* input_of(const Problem& problem) {
  return problem.family != nullptr ? problem.family->input : nullptr;
}

}  // namespace

Controls::Controls(Controller& controller, Services& services) : controller_(controller), services_(services) {
  for (const InputType* type : input_types()) texts_[type] = type->field.initial_text;
}

// The controls show what has been loaded, however it came.
void Controls::follow(const SharedProblem& problem) {
  if (problem == followed_) return;
  followed_ = problem;
  input_ = input_of(*problem);
  if (input_ != nullptr) texts_[input_] = input_->to_text(problem->input);
}

void Controls::draw_input_types() {
  std::vector<const InputType*> types = input_types();
  std::vector<ui::Choice> choices;
  choices.reserve(types.size() + 1);
  for (const InputType* type : types) choices.push_back({type->name, type->question});
  types.push_back(nullptr);
  choices.push_back({"Model", "Any P-Lingua file"});
  auto chosen = static_cast<int>(std::ranges::find(types, input_) - types.begin());
  if (!ui::choose(choices, chosen)) return;
  input_ = types[chosen];
  // So that the picture is of what the field says.
  if (input_ != nullptr && !(followed_ && input_of(*followed_) == input_))
    controller_.load_text(*input_, texts_[input_]);
}

void Controls::draw_input(const InputType& type) {
  if (ui::text_field(type.field.label, texts_[&type], type.field.tip)) controller_.load_text(type, texts_[&type]);
  const std::vector<const Family*> offered = families_taking(type);
  std::vector<ui::Choice> choices;
  choices.reserve(offered.size());
  for (const Family* family : offered) choices.push_back({family->title, family->summary});
  auto chosen = static_cast<int>(std::ranges::find(offered, &controller_.family(type)) - offered.begin());
  if (offered.size() > 1 && ui::choose(choices, chosen, 2)) controller_.set_family(*offered[chosen]);
  const float width = ui::share_of_row(4);
  int column = 0;
  for (const char* example : type.examples) {
    if (column++ % 4 != 0) ImGui::SameLine();
    if (ui::button(example, type.example_tip, {width})) controller_.load_text(type, example);
  }
  if (*type.note != '\0') ui::note(type.note);
  if (&type == &formula_input) draw_random_formula();
}

void Controls::draw_random_formula() {
  const int variables = static_cast<int>(std::lround(variables_));
  const int clauses = static_cast<int>(std::lround(std::round(2 * clauses_per_variable_) / 2 * variables));
  ui::heading("Random 3-SAT");
  ui::slider("Variables", variables_, 3, 28, std::to_string(variables), "Each one doubles the membranes");
  ui::slider("Clauses", clauses_per_variable_, 1, 6, std::to_string(clauses),
             "Above about 4.3 for each variable, few formulas can be satisfied");
  if (ui::button("New formula", "Draw a formula of this size", {ui::whole_row}))
    controller_.load_random_formula(variables, clauses);
}

void Controls::draw_model() {
  ui::heading("Examples");
  const float width = ui::share_of_row(2);
  int column = 0;
  std::vector<EmbeddedFile> files = embedded_under("assets/membrane/examples");
  for (const EmbeddedFile& file : embedded_under("sim/membrane/families")) files.push_back(file);
  for (const EmbeddedFile& file : files) {
    if (column++ % 2 == 1) ImGui::SameLine();
    const bool loaded =
        followed_ && controller_.file().empty() && followed_->title == std::filesystem::path(file.path).filename();
    if (ui::button(title_of(file.path), summary_of(file.contents), {width, loaded}))
      controller_.load(
          [file](const std::stop_token& stop) { return plingua_problem(std::string(file.path), file.contents, stop); });
  }
  ui::heading("Your own .pli or .cnf file");
  const float browse_width = ui::px(100);
  if (ui::text_field("Path", path_, "Type a path and press Enter, or drop a file on the window",
                     ImGui::GetContentRegionAvail().x - browse_width - ImGui::GetStyle().ItemSpacing.x)) {
    controller_.load_file(expand_home(path_));
  }
  ImGui::SameLine();
  if (ui::button("Browse", "Choose a file (Ctrl+O)", {browse_width})) services_.wants_open_dialog = true;
}

void Controls::draw_engine(const Snapshot& snapshot) {
  const Problem& problem = *snapshot.problem;
  EnginePreference preference = controller_.preference();
  EngineKind kind = snapshot.options.kind;
  Processor processor = snapshot.options.processor;
  const auto why_not = [&](EngineKind k, Processor p) {
    return capitalised(unavailable_reason(problem, k, p).value_or(""));
  };
  ui::heading("Engine");
  if (ui::choose_one({{"Generic", "Reads the rules, selects, then executes: any model"},
                      {"Specific", "This family's rules are its code", why_not(EngineKind::Specific, Processor::Cpu)}},
                     kind)) {
    preference.kind = kind;
    controller_.set_preference(preference);
  }
  if (ui::choose_one({{"CPU", "One thread for the generic engine, all for a specific one"},
                      {"GPU", "The same steps in CUDA", why_not(kind, Processor::Gpu)}},
                     processor)) {
    preference.processor = processor;
    controller_.set_preference(preference);
  }
  if (kind == EngineKind::Generic) {
    bool random = preference.seed.has_value();
    bool changed =
        ui::checkbox("Random choice", random, "Competing rules are chosen by this seed, not in source order");
    if (random) {
      ImGui::SameLine();
      changed |= ui::number_field("Seed", seed_, "The same seed makes the same choices");
    }
    preference.seed = random ? std::optional<std::uint64_t>(seed_ = std::max(seed_, 0)) : std::nullopt;
    if (changed) controller_.set_preference(preference);
  }
  ImGui::Spacing();
  const float width = ui::share_of_row(2);
  ui::figure(snapshot.step == 0 ? "–" : format_seconds(snapshot.seconds), "to reach this step", width);
  ImGui::SameLine();
  ui::figure(format_bytes(snapshot.bytes), "of memory", width);
  ui::figure(with_commas(problem.model.rules.size()), "rules", width);
  ImGui::SameLine();
  ui::figure(with_commas(problem.model.alphabet.size()), "symbols", width);
}

void Controls::draw_views(const Snapshot& snapshot) {
  const bool few = snapshot.shows_all();
  View shown = controller_.view == View::membranes && !few ? View::map : controller_.view;
  ui::heading("Show");
  if (ui::choose_one(
          {{"Diagram", few ? "Each membrane with its objects (1)" : "Each membrane, whenever they are few enough (1)"},
           {"Map", "A pixel for each membrane (2)"},
           {"Compare", "Measure the generic and specific engines on this input (3)"}},
          shown)) {
    controller_.view = shown;
  }
}

void Controls::draw() {
  if (controller_.snapshot()) follow(controller_.snapshot()->problem);
  ui::heading("Input");
  draw_input_types();
  input_ != nullptr ? draw_input(*input_) : draw_model();
  if (!controller_.snapshot()) return;
  draw_engine(*controller_.snapshot());
  draw_views(*controller_.snapshot());
}

}  // namespace rotor::app::psys
