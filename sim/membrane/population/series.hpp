#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/membrane/population/system.hpp"

namespace rotor::membrane::population {

// The sums of slots that are followed over time.
struct Series {
  std::vector<std::string> names;
  std::vector<std::uint32_t> of_slot;  // or `none`
};

// Every object, over all membranes and environments, in reading order.
Series each_object(const System& system);

// A series for each word of `list`, in one environment or in all. "X" stands for X with any indices, and "X{1}" for
// X{1} and X{1,...}. An object counts toward the longest word that fits it. Throws InputError at a word that fits none.
Series populations(const System& system, std::string_view list, std::uint32_t environment = none);

// A list for `populations`: the most numerous objects of the start, summed over their later indices.
std::string initial_populations(const System& system, std::size_t most);

}  // namespace rotor::membrane::population
