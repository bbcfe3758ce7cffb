#pragma once

#include "sim/cardiac/kernels/v5_row.cuh"

// At every step, each end of a link takes its neighbour's E from one of the two slots
// and leaves its own new E in the same one. Then the ends change slots.
namespace rotor::cardiac {

// The first slots of adjacent links lie side by side, and after this many bytes their
// second ones, so no two lanes meet in a bank.
inline constexpr unsigned slot_run = 128;

template <class T>
ROTOR_CELL unsigned slot_offset(int link, int end) {
  const unsigned bytes = link * sizeof(T);
  return (bytes / slot_run * 2 + end) * slot_run + bytes % slot_run;
}

// A block's shared memory, which begins with the links within its tile.
extern __shared__ __align__(16) char tile_memory[];

struct Slot {
  unsigned offset;

  ROTOR_CELL void change() { offset ^= slot_run; }
  template <class T>
  ROTOR_CELL T& as(unsigned further = 0) const {
    return *reinterpret_cast<T*>(tile_memory + offset + further);
  }
};

// E on its way between tiles. Each word travels with the number of its step, so the
// reader sees when it has arrived, and neither a fence nor a barrier is needed.
template <class Real>
class Message {
 public:
  Message() = default;
  ROTOR_CELL Message(Real e, unsigned step) {
    unsigned parts[size];
    memcpy(parts, &e, sizeof e);
    for (int i = 0; i < size; ++i) words_[i] = {parts[i], step};
  }

  ROTOR_CELL bool is_of(unsigned step) const {
    return (words_[0].y == step) & (words_[size - 1].y == step);
  }
  ROTOR_CELL Real value() const {
    const unsigned parts[2] = {words_[0].x, words_[size - 1].x};
    Real e;
    memcpy(&e, parts, sizeof e);
    return e;
  }

  // Relaxed atomic accesses of 64 bits.
  ROTOR_CELL void send(char* to) const {
    for (int i = 0; i < size; ++i) {
      asm volatile(
          "{ .reg .b64 w; mov.b64 w, {%1, %2}; "
          "st.relaxed.gpu.global.b64 [%0], w; }" ::"l"(to + 8L * i),
          "r"(words_[i].x), "r"(words_[i].y));
    }
  }
  ROTOR_CELL void fetch(const char* from) {
    for (int i = 0; i < size; ++i) {
      asm volatile(
          "{ .reg .b64 w; ld.relaxed.gpu.global.b64 w, [%2]; "
          "mov.b64 {%0, %1}, w; }"
          : "=r"(words_[i].x), "=r"(words_[i].y)
          : "l"(from + 8L * i));
    }
  }

 private:
  static constexpr int size = sizeof(Real) / 4;
  uint2 words_[size];
};

}  // namespace rotor::cardiac
