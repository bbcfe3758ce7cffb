#pragma once

#include "sim/cell/stepper.hpp"

namespace rotor::cell {

// Makes a Stepper of a class whose `advance` and `evaluate` are templates.
template <class Engine>
class StepperOf final : public Stepper {
 public:
  template <class... Arguments>
  explicit StepperOf(Arguments&&... arguments) : engine_(std::forward<Arguments>(arguments)...) {}

  void advance(Sheet<float>& sheet, const Step& step, int steps) override { engine_.advance(sheet, step, steps); }
  void advance(Sheet<double>& sheet, const Step& step, int steps) override { engine_.advance(sheet, step, steps); }

  void evaluate(const Sheet<float>& sheet, const Step& step, const Variable& variable, float* out) override {
    engine_.evaluate(sheet, step, variable, out);
  }
  void evaluate(const Sheet<double>& sheet, const Step& step, const Variable& variable, double* out) override {
    engine_.evaluate(sheet, step, variable, out);
  }

  void advance(Volume<float>& volume, const Step& step, int steps) override { engine_.advance(volume, step, steps); }
  void advance(Volume<double>& volume, const Step& step, int steps) override { engine_.advance(volume, step, steps); }

  void evaluate(const Volume<float>& volume, const Step& step, const Variable& variable, float* out) override {
    engine_.evaluate(volume, step, variable, out);
  }
  void evaluate(const Volume<double>& volume, const Step& step, const Variable& variable, double* out) override {
    engine_.evaluate(volume, step, variable, out);
  }

  int steps_per_pass(int n, int bytes_per_value) const override { return engine_.steps_per_pass(n, bytes_per_value); }

 private:
  Engine engine_;
};

}  // namespace rotor::cell
