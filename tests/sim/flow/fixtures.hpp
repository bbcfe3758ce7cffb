#pragma once

#include "sim/flow/loader.hpp"
#include "tests/helpers/helpers.hpp"

#define SKIP_WITHOUT_RUNTIME() SKIP_GPU_TEST_IF(::rotor::flow::runtime_unavailable_reason(), "CUDASTF on a GPU")
