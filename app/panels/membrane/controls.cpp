#include "app/panels/membrane/controls.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/panels/membrane/typesetting.hpp"
#include "support/embedded.hpp"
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

}  // namespace

Controls::Input Controls::input_of(const Problem& problem) {
  return problem.is_sat() ? Input::formula : problem.family == Family::None ? Input::model : Input::number;
}

// So that the picture is of what the field says.
void Controls::load_chosen_input() {
  if (followed_ && input_of(*followed_) == input_) return;
  if (input_ == Input::formula) bench_.load_formula(formula_);
  if (input_ == Input::number) bench_.load_number(number_);
}

// The controls show what has been loaded, however it came.
void Controls::follow(const SharedProblem& problem) {
  if (problem == followed_) return;
  followed_ = problem;
  input_ = input_of(*problem);
  if (input_ == Input::formula) formula_ = spell(problem->formula);
  if (input_ == Input::number) number_ = std::to_string(problem->number);
}

void Controls::draw_formula() {
  if (ui::text_field("Formula text", formula_, "Clauses joined by &, literals by |, and ! for not. Enter loads it.")) {
    bench_.load_formula(formula_);
  }
  int tissue = bench_.sat_family() == Family::TissueSat ? 1 : 0;
  if (ui::choose_one({{"Active membranes", "Solve it with charged membranes in a skin"},
                      {"Tissue", "Solve it with cells that trade objects"}},
                     tissue)) {
    bench_.set_sat_family(tissue == 1 ? Family::TissueSat : Family::ActiveSat);
  }
  const int variables = static_cast<int>(std::lround(variables_));
  const int clauses = static_cast<int>(std::lround(std::round(2 * clauses_per_variable_) / 2 * variables));
  ui::heading("Random 3-SAT");
  ui::slider("Variables", variables_, 3, 28, std::to_string(variables), "Each one doubles the membranes");
  ui::slider("Clauses", clauses_per_variable_, 1, 6, std::to_string(clauses),
             "Above about 4.3 for each variable, few formulas can be satisfied");
  if (ui::button("New formula", "Draw a formula of this size", {ui::whole_row}))
    bench_.load_random_formula(variables, clauses);
}

void Controls::draw_number() {
  if (ui::text_field("Number to factor", number_, "A whole number from 4 up. Enter loads it."))
    bench_.load_number(number_);
  const float width = ui::share_of_row(4);
  for (const char* example : {"15", "143", "8051", "60491"}) {
    if (ui::button(example, "A product of two primes", {width})) bench_.load_number(example);
    ImGui::SameLine();
  }
  ImGui::NewLine();
  ui::note(
      "Each membrane multiplies one pair of numbers. This is Rotor's own family with minimal cooperation, not the "
      "published one.");
}

void Controls::draw_model() {
  ui::heading("Examples");
  const float width = ui::share_of_row(2);
  int column = 0;
  for (const EmbeddedFile& file : embedded_under("assets/membrane")) {
    if (column++ % 2 == 1) ImGui::SameLine();
    const bool loaded =
        followed_ && bench_.file().empty() && followed_->title == std::filesystem::path(file.path).filename();
    if (ui::button(title_of(file.path), summary_of(file.contents), {width, loaded})) bench_.load_asset(file.path);
  }
  ui::heading("Your own .pli or .cnf file");
  const float browse_width = ui::px(100);
  if (ui::text_field("Path", path_, "Type a path and press Enter, or drop a file on the window",
                     ImGui::GetContentRegionAvail().x - browse_width - ImGui::GetStyle().ItemSpacing.x)) {
    bench_.load_file(path_);
  }
  ImGui::SameLine();
  if (ui::button("Browse", "Choose a file (Ctrl+O)", {browse_width})) services_.wants_open_dialog = true;
}

void Controls::draw_engine(const Snapshot& snapshot) {
  const Problem& problem = *snapshot.problem;
  EngineWish wish = bench_.wish();
  EngineKind kind = snapshot.options.kind;
  Processor processor = snapshot.options.processor;
  const auto why_not = [&](EngineKind k, Processor p) {
    return capitalised(unavailable_reason(problem, k, p).value_or(""));
  };
  ui::heading("Engine");
  if (ui::choose_one({{"Generic", "Reads the rules, selects, then executes: any model"},
                      {"Specific", "This family's rules are its code", why_not(EngineKind::Specific, Processor::Cpu)}},
                     kind)) {
    wish.kind = kind;
    bench_.set_wish(wish);
  }
  if (ui::choose_one({{"CPU", "One thread for the generic engine, all for a specific one"},
                      {"GPU", "The same steps in CUDA", why_not(kind, Processor::Gpu)}},
                     processor)) {
    wish.processor = processor;
    bench_.set_wish(wish);
  }
  if (kind == EngineKind::Generic) {
    bool random = wish.seed.has_value();
    bool changed =
        ui::checkbox("Random choice", random, "Competing rules are chosen by this seed, not in source order");
    if (random) {
      ImGui::SameLine();
      changed |= ui::number_field("Seed", seed_, "The same seed makes the same choices");
    }
    wish.seed = random ? std::optional<std::uint64_t>(seed_ = std::max(seed_, 0)) : std::nullopt;
    if (changed) bench_.set_wish(wish);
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
  View shown = bench_.view == View::membranes && !few ? View::map : bench_.view;
  ui::heading("Show");
  if (ui::choose_one(
          {{"Diagram", few ? "Each membrane with its objects (1)" : "Each membrane, whenever they are few enough (1)"},
           {"Map", "A pixel for each membrane (2)"},
           {"Compare", "Measure the generic and specific engines on this input (3)"}},
          shown)) {
    bench_.view = shown;
  }
}

void Controls::draw() {
  if (bench_.snapshot()) follow(bench_.snapshot()->problem);
  ui::heading("Input");
  if (ui::choose_one(
          {{"Formula", "Is it satisfiable?"}, {"Number", "What are its factors?"}, {"Model", "Any P-Lingua file"}},
          input_)) {
    load_chosen_input();
  }
  input_ == Input::formula ? draw_formula() : input_ == Input::number ? draw_number() : draw_model();
  if (!bench_.snapshot()) return;
  draw_engine(*bench_.snapshot());
  draw_views(*bench_.snapshot());
}

}  // namespace rotor::app::psys
