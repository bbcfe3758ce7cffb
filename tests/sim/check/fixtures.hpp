#pragma once

#include "sim/check/check.hpp"
#include "tests/helpers/workers.hpp"

#define SKIP_WITHOUT_NVCC() SKIP_GPU_TEST_IF(::rotor::check::compiler_unavailable_reason(), "nvcc")

namespace rotor::check {

inline std::ostream& operator<<(std::ostream& out, Verdict verdict) { return out << name_of(verdict); }

// What the kernels of these tests share.
inline const std::string prelude = R"(
#define PARAMETERS double* E, double* E_prev, double* R, int n, int m, double alpha, double dt, double kk, \
    double a, double b, double epsilon, double M1, double M2
#define PLACE int i = blockIdx.x * blockDim.x + threadIdx.x + 1, j = blockIdx.y * blockDim.y + threadIdx.y + 1, \
    w = n + 2, c = j * w + i
#define REACT { double r = R[c]; e -= dt * (kk * e * (e - a) * (e - 1) + e * r); E[c] = e; \
    R[c] = r + dt * (epsilon + M1 * r / (e + M2)) * (-r - kk * e * (e - b - 1)); }
#define DIFFUSED (E_prev[c] + alpha * (E_prev[c - 1] + E_prev[c + 1] + E_prev[c - w] + E_prev[c + w] - 4 * E_prev[c]))
)";

inline const std::string plain_kernel = R"(
__global__ void step(PARAMETERS) {
  PLACE;
  if (i > n || j > m) return;
  double e = DIFFUSED;
  REACT
}
)";

inline std::string replaced(std::string text, const std::string& old, const std::string& replacement) {
  const std::size_t at = text.find(old);
  EXPECT_NE(at, std::string::npos) << old;
  return at == std::string::npos ? text : text.replace(at, old.size(), replacement);
}

inline FileResults checked(const std::string& kernels, const Options& options = {}) {
  return check_source({"student.cu", prelude + kernels}, options, 2);
}

inline std::string messages_of(const Result& result) {
  std::string all;
  for (const Finding& finding : result.findings) all += fmt::format("{}: {}\n", finding.line, finding.message);
  return all;
}

inline std::string assumptions_of(const Result& result) { return listed(result.version.value().assumptions); }

}  // namespace rotor::check
