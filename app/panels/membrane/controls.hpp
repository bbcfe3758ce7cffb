#pragma once

#include "app/panels/membrane/controller.hpp"
#include "app/shell/panel.hpp"
#include "support/embedded.hpp"

namespace rotor::app::psys {

// The built-in models, by their files' names without the extension.
std::map<std::string, SharedDocument> example_documents();

// The column where the user chooses what to run and what runs it.
class Controls {
 public:
  Controls(Controller& controller, Services& services);

  void load_first_example() { controller_.load_text(*input_, texts_[input_]); }
  void draw_input();
  // Of a system of membranes, once it has loaded.
  void draw_engine_and_views();
  // For the keys, which work while the column is hidden.
  void load_next_example(bool backward);
  void load_random_formula(int more_variables = 0);
  void next_family();
  void next_engine_kind();
  void toggle_random_choice();

 private:
  void follow(const SharedProblem& problem);
  void draw_input_types();
  void draw_field(const InputType& type);
  void draw_random_formula();
  bool is_running(const EmbeddedFile& example) const;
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
  int shelf_ = 0;  // of the examples
  int seed_ = 1;
  std::size_t example_ = 0;  // among those of every type of input
};

}  // namespace rotor::app::psys
