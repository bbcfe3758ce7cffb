#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace rotor {

// Something the user can mend: a flag, a file, a size. The command line exits with 2 for these, 1 for other failures.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
  throw InputError(fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace rotor
