#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "sim/gpu/device.hpp"

#define SKIP_WITHOUT_GPU()                 \
  if (!::rotor::gpu::device().available()) \
  GTEST_SKIP() << "needs an NVIDIA GPU: " << ::rotor::gpu::device().unavailable_reason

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
