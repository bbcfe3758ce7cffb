#include "sim/cardiac/simulation/start.hpp"

#include <complex>
#include <numbers>

#include "sim/cardiac/model/cell_model.hpp"

namespace rotor::cardiac {
namespace {

// A ventricle seen from below, opened out into a disc about its apex.
std::complex<double> from_apex(Point point, Point size) {
  const std::complex<double> across(point.x - size.x / 2, point.y - size.y / 2);
  return std::polar(std::atan2(std::abs(across), size.z - point.z), std::arg(across));
}

// Of a point about the first tip or filament.
double angle_of(Point point, const Scenario& scenario) {
  const Point size = scenario.size();
  const Point centre = scenario.start_centre.value_or(Point{size.x / 2, size.y / 2, size.z / 2});
  if (scenario.start == Scenario::Start::ring)
    return std::atan2(point.z - centre.z, scenario.ring_radius - std::hypot(point.x - centre.x, point.y - centre.y));
  if (scenario.anatomy->kind == Anatomy::Kind::ventricle)
    return std::arg(from_apex(point, size) - from_apex(centre, size));
  return std::atan2(point.y - centre.y, point.x - centre.x);
}

// Each cell starts as far into a beat as it lies around the centre, so a front stands beside recovered tissue.
void wind_beat_around_centre(const Scenario& scenario, Tissue& tissue) {
  constexpr int phases = 256;
  const CellModel& model = *scenario.model.value().cell;
  const int n = tissue.n();
  std::vector<std::uint8_t> phase_of_cell;
  phase_of_cell.reserve(tissue.extent().cells());
  for_each_centre(tissue.extent(), [&](int x, int y, int /*z*/, Point centre) {
    const double angle = !scenario.anatomy                    ? std::atan2(2 * y + 1 - n, 2 * x + 1 - n)
                         : scenario.anatomy->contains(centre) ? angle_of(centre, scenario)
                                                              : 0;
    const double turn = 0.5 + angle / (2 * std::numbers::pi);
    phase_of_cell.push_back(std::min(static_cast<int>(turn * phases), phases - 1));
  });
  for (int field = 0; field < model.fields.size(); ++field) {
    const std::vector<double>& beat = model.beat[field];
    std::array<double, phases> values{};
    for (std::size_t phase = 0; phase < phases; ++phase) values[phase] = beat[phase * beat.size() / phases];
    tissue.fill_from(field, values, phase_of_cell);
  }
}

// The lower half is as a beat leaves it when its potential has fallen back to the phase centre's.
void make_lower_half_refractory(const CellModel& model, const Shape& lower_half, Tissue& tissue) {
  const FieldSet& fields = model.fields;
  const std::vector<double>& potential = model.beat[fields.potential];
  std::size_t back = potential.size() - 1;
  while (back > 0 && fields.potential_span.share_of(potential[back]) < fields.centre_e) --back;
  for (int field = 0; field < fields.size(); ++field) {
    if (field != fields.potential) tissue.fill(lower_half, field, model.beat[field][back]);
  }
}

}  // namespace

std::array<Shape, 2> crossed_halves(const Scenario& scenario) {
  const Point size = scenario.size();
  return {Shape::box({0.5, 0}, size), Shape::box({0, size.y / 2}, size)};
}

void lay_out_wave(const Scenario& scenario, Tissue& tissue) {
  if (scenario.start == Scenario::Start::rest) return;
  if (scenario.model && scenario.start != Scenario::Start::crossed) return wind_beat_around_centre(scenario, tissue);
  const auto [right_half, lower_half] = crossed_halves(scenario);
  tissue.paint(right_half, Paint::set_e, scenario.model ? scenario.model->stimulus : 1);
  // Aliev-Panfilov starts alike from its text.
  const FieldSet& fields = scenario.fields();
  const bool has_r = fields.size() == 2 && fields.names[fields.recovery].ends_with(".R");
  if (scenario.model && !has_r) return make_lower_half_refractory(*scenario.model->cell, lower_half, tissue);
  tissue.paint(lower_half, Paint::set_r, scenario.start_r);
}

}  // namespace rotor::cardiac
