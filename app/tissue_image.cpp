#include "app/tissue_image.hpp"

#include <fmt/format.h>

#include "sim/cardiac/files/scenario_file.hpp"

namespace rotor::app {

render::Image tissue_image(cardiac::Simulation& simulation) {
  const int n = simulation.tissue().n();
  cardiac::Canvas canvas{n, cardiac::divide_up(n, render::max_image_side)};
  const int side = canvas.side();
  std::vector<cardiac::Texel> texels(static_cast<std::size_t>(side) * side);
  canvas.texels = texels.data();
  simulation.draw(canvas);

  const render::ColourMap& map = render::colour_maps().front();
  render::Image image{side, side, std::vector<render::Rgb>(texels.size())};
  std::ranges::transform(texels, image.pixels.begin(), [&](const cardiac::Texel& texel) {
    return texel.r < cardiac::scar_texel_r / 2 ? render::scar_colour : map.at(texel.e);
  });
  return image;
}

render::ImageNotes image_notes(const cardiac::RunState& run_state, const cardiac::Setup& setup) {
  std::string parameters;
  for (const cardiac::ParameterInfo& info : cardiac::parameter_table) {
    parameters += fmt::format("{}={} ", info.name, run_state.parameters().*info.member);
  }
  parameters += fmt::format("n={} length={} kernel={} precision={}", run_state.scenario->n, run_state.scenario->length,
                            setup.kernel, name_of(setup.precision));
  return {{"Title", run_state.scenario->title},
          {"Software", "Rotor " ROTOR_VERSION},
          {"Simulated time", fmt::format("{}", run_state.time)},
          {"Parameters", parameters},
          {"Scenario", scenario_to_toml(*run_state.scenario)}};
}

}  // namespace rotor::app
