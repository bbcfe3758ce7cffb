#pragma once

#include "app/panels/heart/tissue_picture.hpp"

namespace rotor::app::heart {

// As draw_field, for a picture of three dimensions, with its filaments. A scene has one volume at most.
void draw_volume(const Scene& scene, const Display::Picture& picture, const render::FieldLook& look,
                 ImVec2 target_size);

}  // namespace rotor::app::heart
