#pragma once

#include <vector>

#include "sim/cardiac/model/anatomy.hpp"
#include "sim/cardiac/tissue/volume_jobs.hpp"

namespace rotor::cardiac {

// Smooth curves, the same in whatever order the piercings come. Specks, as where a filament grazes a surface, are left
// out.
std::vector<Filament> join_into_filaments(std::vector<Piercing> piercings, Extent extent);
double length_of(const Filament& filament);

}  // namespace rotor::cardiac
