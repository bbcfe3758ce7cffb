#include "render/volume/ray_budget.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "support/stopwatch.hpp"

namespace rotor::render {

bool is_software_driver() {
  const std::string_view renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  return renderer.starts_with("llvmpipe") || renderer.starts_with("softpipe");
}

void RayCost::observe(double seconds) {
  seconds_ += (seconds < seconds_ ? 0.4 : 0.2) * (std::min(seconds, 3 * seconds_) - seconds_);
}

void RayCost::measure(double rays, const std::function<void()>& pass) {
  // Its timer queries see only the last tiles of a picture.
  if (is_software_driver()) {
    glFinish();
    const Stopwatch clock;
    pass();
    glFinish();
    return observe(clock.seconds() / rays);
  }
  if (query_) {
    GLuint64 ready = 0, nanoseconds = 0;
    glGetQueryObjectui64v(*query_, GL_QUERY_RESULT_AVAILABLE, &ready);
    if (ready == 0) return pass();
    glGetQueryObjectui64v(*query_, GL_QUERY_RESULT, &nanoseconds);
    if (nanoseconds > 0) observe(1e-9 * static_cast<double>(nanoseconds) / rays_in_query_);
  } else {
    GLuint id = 0;
    glGenQueries(1, &id);
    query_ = GlObject(id, [](GLuint old) { glDeleteQueries(1, &old); });
  }
  rays_in_query_ = rays;
  glBeginQuery(GL_TIME_ELAPSED, *query_);
  pass();
  glEndQuery(GL_TIME_ELAPSED);
}

double RayDensity::choose(double load) {
  static constexpr std::array<double, 7> choices{0.25, 0.35, 0.5, 0.7, 1, 1.4, 2};
  const auto load_at = [load](std::size_t choice) { return load * choices.at(choice) * choices.at(choice); };
  while (chosen_ + 1 < choices.size() && load_at(chosen_ + 1) < 0.8) ++chosen_;
  while (chosen_ > 0 && load_at(chosen_) > 1.4) --chosen_;
  return choices.at(chosen_);
}

}  // namespace rotor::render
