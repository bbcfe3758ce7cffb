#pragma once

#include <string>

#include "sim/cardiac/simulation/simulation.hpp"
#include "sim/cardiac/tissue/activation_map.hpp"

namespace rotor::cardiac {

// What a picture holds in the place of the potential.
struct Layer {
  enum class Kind { potential, variable, activation };

  Kind kind = Kind::potential;
  std::string variable;  // its full name

  bool operator==(const Layer&) const = default;
};

// Draws any variable of a model, or when each cell last fired.
class LayerPainter {
 public:
  const Layer& layer() const { return layer_; }
  void choose(const Layer& layer);
  // After a jump in time, or a change of grid.
  void forget() { choose(Layer(layer_)); }

  // After any steps, which for activation times must be few.
  void observe(const Simulation& simulation);
  // A variable that the model no longer has gives way to the potential.
  void draw(Simulation& simulation, const Canvas& canvas);
  // What the latest picture holds shares of. A variable's grows to take in all that it has been.
  Span span() const { return span_; }
  // The layer as a file for ParaView.
  std::string as_vtk(Simulation& simulation);

 private:
  void draw_activation(const Simulation& simulation, const Canvas& canvas);

  Layer layer_;
  Span span_;
  std::optional<Span> seen_;
  Memory values_;
  std::optional<ActivationMap> activation_;
  Diagnostics diagnostics_;
};

}  // namespace rotor::cardiac
