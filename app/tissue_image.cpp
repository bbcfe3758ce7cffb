#include "app/tissue_image.hpp"

#include <fmt/format.h>

#include "sim/cardiac/files/scenario_file.hpp"
#include "sim/cardiac/model/cell_model.hpp"

namespace rotor::app {
namespace {

render::Image middle_layer(cardiac::Simulation& simulation) {
  constexpr render::Rgb outside{255, 255, 255};
  const cardiac::Extent extent = simulation.tissue().extent();
  std::vector<cardiac::VolumeTexel> texels(extent.cells());
  simulation.draw({.n = extent.x, .volume = extent, .volume_texels = texels.data()});

  const render::ColourMap& map = render::colour_maps().front();
  const std::size_t layer = texels.size() / extent.z;
  render::Image image{extent.x, extent.y, std::vector<render::Rgb>(layer)};
  std::ranges::transform(
      std::span(texels).subspan(extent.z / 2 * layer, layer), image.pixels.begin(), [&](cardiac::VolumeTexel texel) {
        return texel.healthy != 0 ? map.at(texel.e / 255.0F) : texel.scar != 0 ? render::scar_colour : outside;
      });
  return image;
}

}  // namespace

render::Image tissue_image(cardiac::Simulation& simulation) {
  if (simulation.tissue().anatomy()) return middle_layer(simulation);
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
  if (const auto& model = run_state.scenario->model) {
    parameters = fmt::format("model={:?} diffusion={} dt={} ", model->cell->title, model->diffusion, run_state.dt());
  } else {
    for (const cardiac::ParameterInfo& info : cardiac::parameter_table)
      parameters += fmt::format("{}={} ", info.name, run_state.parameters().*info.member);
  }
  parameters += fmt::format("n={} length={} kernel={} precision={}", run_state.scenario->n, run_state.scenario->length,
                            kernel_for(*run_state.scenario, setup).name, name_of(setup.precision));
  return {{"Title", run_state.scenario->title},
          {"Software", "Rotor " ROTOR_VERSION},
          {"Simulated time", fmt::format("{}", run_state.time)},
          {"Parameters", parameters},
          {"Scenario", scenario_to_toml(*run_state.scenario)}};
}

}  // namespace rotor::app
