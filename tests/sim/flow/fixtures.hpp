#pragma once

#include "sim/flow/loader.hpp"
#include "tests/helpers/helpers.hpp"

#define SKIP_WITHOUT_RUNTIME()                                                                 \
  if (const std::string reason = ::rotor::flow::runtime_unavailable_reason(); !reason.empty()) \
  GTEST_SKIP() << "needs CUDASTF on a GPU: " << reason
