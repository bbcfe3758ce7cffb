#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace rotor {

// A library that only some users have, opened when it is needed. It is never unloaded: drivers do not expect that.
struct SharedLibrary {
  explicit SharedLibrary(const char* file, int visibility = RTLD_LOCAL) : handle(dlopen(file, RTLD_NOW | visibility)) {
    if (handle == nullptr) failure = dlerror();
  }

  template <class Function>
  Function* find(const char* name) const {
    void* const address = dlsym(handle, name);
    if (address == nullptr) throw std::runtime_error(dlerror());
    return reinterpret_cast<Function*>(address);
  }

  void* handle;
  std::string failure;
};

}  // namespace rotor
