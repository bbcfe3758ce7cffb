#include "app/panels/heart/model/model_kernels.hpp"

#include "app/panels/heart/tabs.hpp"
#include "app/ui/code.hpp"
#include "sim/cardiac/files/scenario_file.hpp"

namespace rotor::app::heart {
using namespace cardiac;

void draw_model_kernels(Heart& heart) {
  std::string name = heart.main().kernel().name;
  if (choose_kernel(heart, {generated_kernel(), interpreted_kernel()}, name, ""))
    heart.choose_kernel(setup_name_of(name));
  ui::note("v1 to v5, evolved and strips compute only Aliev-Panfilov.");
}

void switch_model_kernel(Heart& heart) {
  const bool to_gpu = &heart.main().kernel() == &interpreted_kernel();
  const KernelInfo& other = to_gpu ? generated_kernel() : interpreted_kernel();
  if (other.unavailable_reason().empty()) heart.choose_kernel(setup_name_of(other.name));
}

bool is_model_stage(const Heart& heart) {
  constexpr std::array stages{Stage::source, Stage::warp, Stage::race, Stage::speedups, Stage::shapes, Stage::roofline};
  return heart.main().scenario().model && std::ranges::count(stages, heart.view.shown_stage()) != 0;
}

void draw_model_stage(Heart& heart, ui::Rect where) {
  const Scenario& scenario = heart.main().scenario();
  const Stage stage = heart.view.shown_stage();
  ui::card("model stage", where, [&] {
    if (stage == Stage::source) {
      ui::title("CUDA, generated from the equations of " + scenario.model_title());
      return ui::code(("generated " + scenario.title).c_str(), *heart.main().layout.main_text);
    }
    const char* const what = stage == Stage::warp ? "The warp view" : stage == Stage::race ? "The race" : "This chart";
    ui::title(only_for_aliev_panfilov(what, scenario) + ".");
    ui::name_widget("Only for Aliev-Panfilov");
    if (ui::button("Go to Aliev-Panfilov", "Its stable spiral")) heart.load(load_scenario("stable"));
  });
}

}  // namespace rotor::app::heart
