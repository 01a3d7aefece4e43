// The pairs of `products.hpp` in bfloat16, for AVX-512. Sums are float32.
#pragma once

#include <immintrin.h>

#include "lanes.hpp"

constexpr int PAIR_ACCUMULATORS = ACCUMULATORS;

template <int ROW>
inline float unit_of(int, int, const float*, int) {
  return 1;
}

inline Lanes add_pairs(Lanes sum, float a, Lanes b) {
  return _mm512_dpbf16_ps(sum, (__m512bh)b, (__m512bh)_mm512_set1_ps(a));
}

inline Lanes value_of(Lanes sum, float) { return sum; }

inline __m512 load_up_to(int count, const float* from) {
  return _mm512_maskz_loadu_ps(count >= 16 ? 0xffff : (1 << count) - 1, from);
}

template <int FROM_ROW, int TO_ROW>
inline void pair_across(int rows, int depth, const float* from, float, float* to) {
  for (int r = 0; r < rows; r++, from += FROM_ROW, to += TO_ROW) {
    for (int k = 0; k < depth; k += 16) {
      _mm256_storeu_ps(to + k / 2, (__m256)_mm512_cvtneps_pbh(load_up_to(depth - k, from + k)));
    }
  }
}

template <int FROM_ROW, int TO_ROW>
inline void pair_down(int depth, int columns, const float* from, float, float* to) {
  const __m512i lanes = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const __m512i zip = (__m512i)((__v16si)lanes * 0x10001 + (16 << 16));
  for (int k = 0; k < depth; k += 2, from += 2 * FROM_ROW, to += TO_ROW) {
    for (int c = 0; c < columns; c += 16) {
      const __m512 next = k + 1 < depth ? load_up_to(columns - c, from + FROM_ROW + c) : _mm512_setzero_ps();
      const __m512i both = (__m512i)_mm512_cvtne2ps_pbh(next, load_up_to(columns - c, from + c));
      _mm512_storeu_si512(to + c, _mm512_permutexvar_epi16(zip, both));
    }
  }
}
