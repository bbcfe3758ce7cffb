#pragma once

#include "app/panels/membrane/controller.hpp"
#include "app/shell/panel.hpp"

namespace rotor::app::psys {

// The column where the user chooses what to run and what runs it.
class Controls {
 public:
  Controls(Controller& controller, Services& services);

  void load_first_example() { controller_.load_text(*input_, texts_[input_]); }
  void draw();

 private:
  void follow(const SharedProblem& problem);
  void draw_input_types();
  void draw_input(const InputType& type);
  void draw_random_formula();
  void draw_model();
  void draw_engine(const Snapshot& snapshot);
  void draw_views(const Snapshot& snapshot);

  Controller& controller_;
  Services& services_;
  SharedProblem followed_;
  const InputType* input_ = input_types()[0];  // null for a model
  std::map<const InputType*, std::string> texts_;
  double variables_ = 10;
  double clauses_per_variable_ = 3;
  std::string path_;
  int seed_ = 1;
};

}  // namespace rotor::app::psys
