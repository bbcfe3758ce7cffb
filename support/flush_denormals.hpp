#pragma once

#include <xmmintrin.h>

namespace rotor {

// Resting tissue decays into denormal numbers, which are slow.
class FlushDenormals {
 public:
  FlushDenormals() { _mm_setcsr(previous_ | flush_results | flush_inputs); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
  ~FlushDenormals() { _mm_setcsr(previous_); }

 private:
  static constexpr unsigned flush_results = 0x8000, flush_inputs = 0x40;
  unsigned previous_ = _mm_getcsr();
};

}  // namespace rotor
