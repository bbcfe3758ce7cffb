#pragma once

#include "render/volume/volume_painter.hpp"
#include "sim/cardiac/model/anatomy.hpp"

namespace rotor::app::heart {

inline glm::vec3 vector_of(cardiac::Point point) { return {point.x, point.y, point.z}; }
inline cardiac::Point point_of(glm::vec3 vector) { return {vector.x, vector.y, vector.z}; }

// The latest anatomy and its fibres, in the form in which they are drawn and clicked on.
class ShapeCache {
 public:
  const std::shared_ptr<const render::Solid>& solid(const cardiac::Anatomy& anatomy);
  // Null where the fibres make no difference.
  std::shared_ptr<const render::Grain> grain(const cardiac::Anatomy& anatomy, const cardiac::Fibres& fibres);

 private:
  cardiac::Anatomy anatomy_;
  cardiac::Fibres fibres_;
  std::shared_ptr<const render::Solid> solid_;
  std::shared_ptr<const render::Grain> grain_;
};

}  // namespace rotor::app::heart
