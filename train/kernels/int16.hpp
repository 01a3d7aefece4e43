// The pairs of `products.hpp` as whole numbers of a unit that each matrix has to itself, for AVX2. Sums are int32.
// A matrix's largest number keeps 11 bits or more, where bfloat16 has 8. Widths are multiples of 8.
#pragma once

#include <immintrin.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "lanes.hpp"

constexpr int PAIR_ACCUMULATORS = 8;  // with more, GCC keeps some in memory

typedef int32_t Integers __attribute__((vector_size(32), aligned(4), may_alias));

// The least unit at which a sum of `depth` products cannot overflow. It is NaN if any number is.
template <int ROW>
inline float unit_of(int rows, int columns, const float* from, int depth) {
  // Without their signs, floats sort as their bits do, with NaN last.
  const auto larger = [](Integers a, Integers b) { return a > b ? a : b; };
  Integers most[2] = {};
  for (int r = 0; r < rows; r++, from += ROW) {
    int c = 0;
    for (; c + 16 <= columns; c += 16) {
      for (int v : {0, 1}) most[v] = larger(most[v], *(const Integers*)(from + c + 8 * v) & INT32_MAX);
    }
    if (c < columns) most[0] = larger(most[0], *(const Integers*)(from + c) & INT32_MAX);
  }
  int32_t bits = 0x22000000;  // 2^-59: a product of two units less than this would be a slow denormal
  for (int lane = 0; lane < 8; lane++) bits = std::max({bits, most[0][lane], most[1][lane]});
  float largest;
  std::memcpy(&largest, &bits, 4);
  return largest / std::floor(std::sqrt(2.1e9f / std::max(depth, 2)));
}

// Written as intrinsics, GCC would regroup the sums, and run out of registers.
inline Lanes add_pairs(Lanes sum, float a, Lanes b) {
  Lanes products;
  asm("vpmaddwd %2, %3, %1; vpaddd %1, %0, %0" : "+x"(sum), "=x"(products) : "x"(_mm256_set1_ps(a)), "x"(b));
  return sum;
}

inline Lanes value_of(Lanes sum, float unit) { return _mm256_cvtepi32_ps((__m256i)sum) * unit; }

// Stochastic rounding, seeded by the unit. Rounding to the nearest would drop the gradients of all unlikely moves, and
// an optimiser that evens out its steps follows that bias until the weights blow up.
class Rounding {
 public:
  explicit Rounding(float unit) : per_unit(1 / unit) {
    typedef uint32_t Seeds __attribute__((vector_size(32)));
    Seeds bits = (Seeds)_mm256_set1_ps(unit) + Seeds{0, 1, 2, 3, 4, 5, 6, 7};
    for (int round = 0; round < 2; round++) bits = (bits ^ bits >> 15) * 0x9e3779b1;
    dither = _mm256_cvtepi32_ps((__m256i)bits) * 0x1p-32f;  // from -1/2 to 1/2
  }

  __m256i operator()(const float* from) const { return _mm256_cvtps_epi32(*(const Lanes*)from * per_unit + dither); }

 private:
  float per_unit;
  Lanes dither;
};

template <int FROM_ROW, int TO_ROW>
inline void pair_across(int rows, int depth, const float* from, float unit, float* to) {
  const Rounding in_units(unit);
  for (int r = 0; r < rows; r++, from += FROM_ROW, to += TO_ROW) {
    for (int k = 0; k < depth; k += 16) {
      const __m256i next = k + 8 < depth ? in_units(from + k + 8) : _mm256_setzero_si256();
      const __m256i both = _mm256_packs_epi32(in_units(from + k), next);
      *(Lanes*)(to + k / 2) = (Lanes)_mm256_permute4x64_epi64(both, 0b11011000);
    }
  }
}

template <int FROM_ROW, int TO_ROW>
inline void pair_down(int depth, int columns, const float* from, float unit, float* to) {
  const Rounding in_units(unit);
  for (int k = 0; k < depth; k += 2, from += 2 * FROM_ROW, to += TO_ROW) {
    for (int c = 0; c < columns; c += 8) {
      const __m256i next = k + 1 < depth ? in_units(from + FROM_ROW + c) : _mm256_setzero_si256();
      *(Lanes*)(to + c) = (Lanes)_mm256_blend_epi16(in_units(from + c), _mm256_slli_epi32(next, 16), 0b10101010);
    }
  }
}
