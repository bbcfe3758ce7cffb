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

// The first sentence of the comment or description that opens an example.
std::string summary_of(std::string_view text) {
  text.remove_prefix(text.starts_with('{') ? text.find(": \"") : 0);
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

enum Shelf { classic_shelf, spiking_shelf, ecology_shelf, shelves };

std::vector<EmbeddedFile> model_examples(int shelf) {
  if (shelf != classic_shelf)
    return embedded_under(shelf == spiking_shelf ? "assets/membrane/spiking" : "assets/membrane/populations");
  std::vector<EmbeddedFile> files = embedded_under("assets/membrane/examples");
  for (const EmbeddedFile& file : embedded_under("sim/membrane/families")) files.push_back(file);
  return files;
}

SharedDocument document_of(const EmbeddedFile& file) {
  return std::make_shared<Document>(std::filesystem::path(file.path).filename(), "", std::string(file.contents));
}

int clauses_for(int variables, double per_variable) { return static_cast<int>(std::lround(per_variable * variables)); }

constexpr int min_variables = 3, max_variables = 28;

}  // namespace

std::map<std::string, SharedDocument> example_documents() {
  std::map<std::string, SharedDocument> documents;
  for (int shelf = 0; shelf < shelves; ++shelf) {
    for (const EmbeddedFile& file : model_examples(shelf))
      documents[std::filesystem::path(file.path).stem()] = document_of(file);
  }
  return documents;
}

Controls::Controls(Controller& controller, Services& services) : controller_(controller), services_(services) {
  for (const InputType* type : input_types()) texts_[type] = type->field.initial_text;
}

// The controls show what has been loaded, however it came.
void Controls::follow(const SharedProblem& problem) {
  if (problem == followed_) return;
  followed_ = problem;
  input_ = input_of(*problem);
  shelf_ = problem->spiking_system ? spiking_shelf : problem->population_system ? ecology_shelf : classic_shelf;
  if (input_ != nullptr) texts_[input_] = input_->to_text(problem->input);
}

void Controls::draw_input_types() {
  std::vector<const InputType*> types = input_types();
  std::vector<ui::Choice> choices;
  choices.reserve(types.size() + 1);
  for (const InputType* type : types) choices.push_back({type->name, type->question});
  types.push_back(nullptr);
  choices.push_back({"Model", "An example, or any P-Lingua or WebSnapse file"});
  auto chosen = static_cast<int>(std::ranges::find(types, input_) - types.begin());
  if (!ui::choose(choices, chosen)) return;
  input_ = types[chosen];
  // So that the picture is of what the field says.
  if (input_ != nullptr && !(followed_ && input_of(*followed_) == input_))
    controller_.load_text(*input_, texts_[input_]);
}

void Controls::draw_field(const InputType& type) {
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
  const int clauses = clauses_for(variables, clauses_per_variable_);
  ui::heading("Random 3-SAT");
  ui::slider("Variables", variables_, min_variables, max_variables, std::to_string(variables),
             "Each one doubles the membranes ([ ])");
  const ui::SliderChange change = ui::slider("Clauses", clauses_per_variable_, 1, 6, std::to_string(clauses),
                                             "Above about 4.3 for each variable, few formulas can be satisfied", false,
                                             ui::whole_row, {static_cast<double>(variables)});
  if (change && !change.typed) clauses_per_variable_ = std::round(2 * clauses_per_variable_) / 2;
  if (ui::button("New formula", "Draw a formula of this size (F)", {ui::whole_row})) load_random_formula();
}

void Controls::load_random_formula(int more_variables) {
  const int variables =
      std::clamp(static_cast<int>(std::lround(variables_)) + more_variables, min_variables, max_variables);
  variables_ = variables;
  controller_.load_random_formula(variables, clauses_for(variables, clauses_per_variable_));
}

void Controls::load_next_example(bool backward) {
  std::vector<std::function<void()>> loads;
  for (const InputType* type : input_types()) {
    for (const char* text : type->examples.empty() ? std::vector{type->field.initial_text} : type->examples)
      loads.emplace_back([this, type, text] { controller_.load_text(*type, text); });
  }
  for (int shelf = 0; shelf < shelves; ++shelf) {
    for (const EmbeddedFile& file : model_examples(shelf)) {
      if (is_running(file)) example_ = loads.size();
      loads.emplace_back([this, file] { controller_.load_document(document_of(file)); });
    }
  }
  example_ = (example_ + (backward ? loads.size() - 1 : 1)) % loads.size();
  loads[example_]();
}

void Controls::next_family() {
  const InputType* type = controller_.snapshot() ? input_of(*controller_.snapshot()->problem) : nullptr;
  if (type == nullptr) return;
  const std::vector<const Family*> offered = families_taking(*type);
  controller_.set_family(
      *offered[(std::ranges::find(offered, &controller_.family(*type)) - offered.begin() + 1) % offered.size()]);
}

void Controls::next_engine_kind() {
  if (!controller_.snapshot()) return;
  EnginePreference preference = controller_.preference();
  preference.kind =
      controller_.snapshot()->options.kind == EngineKind::Generic ? EngineKind::Specific : EngineKind::Generic;
  controller_.set_preference(preference);
}

void Controls::toggle_random_choice() {
  EnginePreference preference = controller_.preference();
  preference.seed = preference.seed ? std::nullopt : std::optional<std::uint64_t>(seed_);
  controller_.set_preference(preference);
}

bool Controls::is_running(const EmbeddedFile& example) const {
  return controller_.snapshot() && controller_.file().empty() &&
         controller_.snapshot()->problem->title == std::filesystem::path(example.path).filename();
}

void Controls::draw_model() {
  ui::choose_one({{"Classic", "Examples of membranes and tissues"},
                  {"Spiking", "Examples of spiking neural P systems"},
                  {"Ecology", "Examples of population dynamics P systems"}},
                 shelf_);
  ImGui::Spacing();
  const float width = ui::share_of_row(2);
  int column = 0;
  for (const EmbeddedFile& file : model_examples(shelf_)) {
    if (column++ % 2 == 1) ImGui::SameLine();
    if (ui::button(title_of(file.path), summary_of(file.contents), {width, is_running(file)}))
      controller_.load_document(document_of(file));
  }
  ui::heading("Your own .pli, .json or .cnf file");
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
  if (ui::choose_one({{"CPU", "All its threads, once the system is large"},
                      {"GPU", "The same steps in CUDA", why_not(kind, Processor::Gpu)}},
                     processor)) {
    preference.processor = processor;
    controller_.set_preference(preference);
  }
  if (kind == EngineKind::Generic) {
    bool random = preference.seed.has_value();
    bool changed =
        ui::checkbox("Random choice", random, "Competing rules are chosen by this seed, not in source order (S)");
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
           {"Compare", "Measure the generic and specific engines on this input (3)"},
           {"Tree", "Every computation from here, to a depth (4)"},
           {"Simulator", "The GPU simulators' memory, copies and kernels (5)"},
           {"Density", "Why some models gain more from the GPU than others (6)"}},
          shown, 3)) {
    controller_.view = shown;
  }
}

void Controls::draw_input() {
  if (controller_.snapshot()) follow(controller_.snapshot()->problem);
  ui::heading("Input");
  draw_input_types();
  input_ != nullptr ? draw_field(*input_) : draw_model();
}

void Controls::draw_engine_and_views() {
  draw_engine(*controller_.snapshot());
  draw_views(*controller_.snapshot());
}

}  // namespace rotor::app::psys
