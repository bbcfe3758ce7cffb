#pragma once
#include <cooperative_groups.h>

#define BLOCK 16
#define AT(j, i) ((j) * (n + 2) + (i))
#define MODEL const double alpha, const int n, const int m, const double kk, const double dt, const double a, \
              const double epsilon, const double M1, const double M2, const double b

__device__ inline void react(double* E, double* R, int c, double e, MODEL) {
  double r = R[c];
  e = e - dt * (kk * e * (e - a) * (e - 1) + e * r);
  R[c] = r + dt * (epsilon + M1 * r / (e + M2)) * (-r - kk * e * (e - b - 1));
  E[c] = e;
}
