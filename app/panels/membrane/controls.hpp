#pragma once

#include "app/panels/membrane/workbench.hpp"
#include "app/shell/panel.hpp"

namespace rotor::app::psys {

// The column where the user chooses what to run and what runs it.
class Controls {
 public:
  Controls(Workbench& bench, Services& services) : bench_(bench), services_(services) {}

  void load_first_example() { bench_.load_formula(formula_); }
  void draw();

 private:
  enum class Input { formula, number, model };

  static Input input_of(const Problem& problem);
  void load_chosen_input();
  void follow(const SharedProblem& problem);
  void draw_formula();
  void draw_number();
  void draw_model();
  void draw_engine(const Snapshot& snapshot);
  void draw_views(const Snapshot& snapshot);

  Workbench& bench_;
  Services& services_;
  SharedProblem followed_;
  Input input_ = Input::formula;
  std::string formula_ = "(x1 | x2) & (!x1 | x3) & (!x2 | !x3)";
  double variables_ = 10;
  double clauses_per_variable_ = 3;
  std::string number_ = "15";
  std::string path_;
  int seed_ = 1;
};

}  // namespace rotor::app::psys
