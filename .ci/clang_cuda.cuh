#pragma once

// An intrinsic that nvcc has and clang-tidy lacks.
template <class T>
__device__ void __stcg(T* to, T value);
