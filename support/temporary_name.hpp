#pragma once

#include <atomic>
#include <string>

namespace rotor {

// A file's name that is removed when this is destroyed, or when a signal such as SIGINT or SIGTERM ends the program.
class TemporaryName {
 public:
  explicit TemporaryName(std::string path);
  TemporaryName(const TemporaryName&) = delete;
  TemporaryName& operator=(const TemporaryName&) = delete;
  ~TemporaryName();

  const char* c_str() const { return path_.c_str(); }

 private:
  std::string path_;
  std::atomic<const char*>* slot_ = nullptr;
};

}  // namespace rotor
