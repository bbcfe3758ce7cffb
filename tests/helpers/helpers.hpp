#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "sim/gpu/device.hpp"

// Skips a test that needs the GPU, unless the reason is empty. On a GPU host, ROTOR_REQUIRE_GPU=1 makes that a failure.
#define SKIP_GPU_TEST_IF(reason, needs)                                                      \
  do {                                                                                       \
    if (const std::string& why = (reason); !why.empty()) {                                   \
      if (std::getenv("ROTOR_REQUIRE_GPU") != nullptr) FAIL() << "needs " needs ": " << why; \
      GTEST_SKIP() << "needs " needs ": " << why;                                            \
    }                                                                                        \
  } while (false)

#define SKIP_WITHOUT_GPU() SKIP_GPU_TEST_IF(::rotor::gpu::device().unavailable_reason, "an NVIDIA GPU")

namespace rotor::test {

// An empty folder that is removed afterwards.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path write(const std::string& name, std::string_view bytes) const;
  int count_entries() const;

 private:
  std::filesystem::path path_;
};

// The message of the InputError that the action throws; the test fails if it throws none.
std::string refusal(const std::function<void()>& action);

}  // namespace rotor::test
