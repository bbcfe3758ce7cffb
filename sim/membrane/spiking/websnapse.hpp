#pragma once

#include <filesystem>

#include "sim/membrane/source.hpp"
#include "sim/membrane/spiking/system.hpp"

// The JSON files of WebSnapse 3 and WebSnapse Reloaded.
namespace rotor::membrane::spiking {

constexpr std::size_t max_websnapse_bytes = 100'000'000;

// Throws InputError, naming the file and the entry at fault.
System read_websnapse(const Source& source, std::vector<std::string>& warnings);

// Tells such a file from other JSON by its first keys.
bool looks_like_websnapse(const std::filesystem::path& file);

}  // namespace rotor::membrane::spiking
