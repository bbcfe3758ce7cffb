#pragma once

#include <memory>
#include <string_view>

#include "sim/cardiac/model/anatomy.hpp"

namespace rotor::cardiac {

inline constexpr long long max_image_voxels = 1 << 27;

bool is_vtk_file(const std::filesystem::path& path);

// An image in VTK's XML format or its legacy one. Tissue is where the array "tissue" or "mask", or else the first of
// one component, is above 0; fibres are the first array of three. Throws InputError.
std::shared_ptr<const VoxelImage> read_vtk_image(const std::filesystem::path& path);

}  // namespace rotor::cardiac
