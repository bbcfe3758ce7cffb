#include "sim/cardiac/live/layer.hpp"

#include "sim/cardiac/files/vtk_writer.hpp"

namespace rotor::cardiac {
namespace {

// Outwards, to a digit or two of its width.
Span rounded(Span span) {
  const double size = std::max({std::abs(span.from), std::abs(span.to), 1e-20});
  const double width = std::max(span.width(), 1e-4 * size);
  const double unit = std::pow(10.0, std::floor(std::log10(width / 3)));
  const double from = std::floor(span.from / unit + 1e-3) * unit;
  return {from, std::max(std::ceil(span.to / unit - 1e-3) * unit, from + unit)};
}

}  // namespace

void LayerPainter::choose(const Layer& layer) {
  *this = {};
  layer_ = layer;
}

void LayerPainter::observe(const Simulation& simulation) {
  if (layer_.kind != Layer::Kind::activation) return;
  if (!activation_)
    activation_.emplace(simulation.tissue().fields().potential_span.at(0.5), ActivationMap::Keeps::latest);
  activation_->observe(simulation.tissue(), simulation.time());
}

std::string LayerPainter::as_vtk(Simulation& simulation) {
  if (layer_.kind == Layer::Kind::activation) {
    observe(simulation);
    return activation_as_vtk(simulation, *activation_);
  }
  return variable_as_vtk(simulation, layer_.variable);
}

void LayerPainter::draw_activation(const Simulation& simulation, const Canvas& canvas) {
  if (!activation_) observe(simulation);
  const double scale = simulation.scenario().scales().time, origin = activation_->first_look();
  Span times = diagnostics_.extremes(simulation.tissue(), activation_->times());
  if (!(times.width() >= 0)) times = {0, 0};
  times.from = std::max(times.from, times.to - 200 * scale);
  times.to = std::max(times.to, times.from + 2 * scale);
  diagnostics_.draw(simulation.tissue(), activation_->times(), times, canvas);
  span_ = {origin + times.from, origin + times.to};
}

void LayerPainter::draw(Simulation& simulation, const Canvas& canvas) {
  if (layer_.kind == Layer::Kind::activation) return draw_activation(simulation, canvas);
  if (layer_.kind == Layer::Kind::potential || !simulation.evaluate(layer_.variable, values_)) {
    choose({});
    return simulation.draw(canvas);
  }
  if (const Span now = diagnostics_.extremes(simulation.tissue(), values_); now.width() >= 0)
    seen_ = Span{std::min(seen_.value_or(now).from, now.from), std::max(seen_.value_or(now).to, now.to)};
  span_ = rounded(seen_.value_or(Span{}));
  diagnostics_.draw(simulation.tissue(), values_, span_, canvas);
}

}  // namespace rotor::cardiac
