#pragma once

#include <cstddef>
#include <string>

namespace rotor {

// Memory that can be taken without swapping or meeting a container's limit.
std::size_t available_host_memory();
// Processors this program may run on.
int available_threads();
std::string processor_name();

}  // namespace rotor
