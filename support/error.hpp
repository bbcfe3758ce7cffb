#pragma once

#include <fmt/format.h>

#include <new>
#include <stdexcept>
#include <utility>

namespace rotor {

// Something the user can mend: a flag, a file, a size. The command line exits with 2 for these, 1 for other failures.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// What to tell the user about a failure.
inline const char* describe(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "there is not enough memory for that" : error.what();
}

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
  throw InputError(fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace rotor
