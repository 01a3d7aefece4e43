// Products in bfloat16 on Intel's matrix tiles (AMX), which take 16 rows by 32 of depth at a time.
#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>

#include "bfloat16.hpp"

// Each thread calls this before its products, since torch may have shaped the tiles otherwise.
inline void start_tiles() {
  static const long permitted = syscall(SYS_arch_prctl, 0x1023, 18);
  static const struct alignas(64) {
    uint8_t palette = 1, reserved[15] = {};
    uint16_t bytes[16] = {64, 64, 64, 64, 64, 64, 64, 64};
    uint8_t rows[16] = {16, 16, 16, 16, 16, 16, 16, 16};
  } shapes;
  asm volatile("ldtilecfg %0" ::"m"(shapes), "r"(permitted));
}

__attribute__((always_inline)) inline void transpose_square(__m512 (&v)[16]) {
  __m512 t[16];
#pragma GCC unroll 8
  for (int i = 0; i < 16; i += 2) t[i] = _mm512_unpacklo_ps(v[i], v[i + 1]), t[i + 1] = _mm512_unpackhi_ps(v[i], v[i + 1]);
#pragma GCC unroll 4
  for (int i = 0; i < 16; i += 4) {
    v[i] = _mm512_shuffle_ps(t[i], t[i + 2], 0x44), v[i + 1] = _mm512_shuffle_ps(t[i], t[i + 2], 0xee);
    v[i + 2] = _mm512_shuffle_ps(t[i + 1], t[i + 3], 0x44), v[i + 3] = _mm512_shuffle_ps(t[i + 1], t[i + 3], 0xee);
  }
#pragma GCC unroll 8
  for (int j = 0; j < 8; j++) {
    const int i = j / 4 * 8 + j % 4;
    t[i] = _mm512_shuffle_f32x4(v[i], v[i + 4], 0x88), t[i + 4] = _mm512_shuffle_f32x4(v[i], v[i + 4], 0xdd);
  }
#pragma GCC unroll 8
  for (int i = 0; i < 8; i++) v[i] = _mm512_shuffle_f32x4(t[i], t[i + 8], 0x88), v[i + 8] = _mm512_shuffle_f32x4(t[i], t[i + 8], 0xdd);
}

// 16 columns of rows k and k + 1, paired, or zeros past `depth`.
template <int ROW>
inline __m512 paired_rows(int k, int depth, int columns, const float* from) {
  const __m512i lanes = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const __m512i zip = (__m512i)((__v16si)lanes * 0x10001 + (16 << 16));
  const auto row = [&](int at) { return load_up_to(at < depth ? columns : 0, from + at * ROW); };
  return (__m512)_mm512_permutexvar_epi16(zip, (__m512i)_mm512_cvtne2ps_pbh(row(k + 1), row(k)));
}

// Factors are laid out as whole tiles of 256 pairs: those of one band of 16 rows or columns follow each other in depth.
template <int ROW, int WIDTH>
inline void second_factor(int depth, const float* b, float* to) {
  for (int c = 0; c < WIDTH; c += 16) {
    for (int k = 0; k < (depth + 31) / 32 * 32; k += 2, to += 16) _mm512_store_ps(to, paired_rows<ROW>(k, depth, 16, b + c));
  }
}

template <int ROW, int STEP>
inline void first_factor(int rows, int depth, const float* a, float* to) {
  for (int r = 0; r < rows; r += 16) {
    for (int k = 0; k < depth; k += 32, to += 256) {
      __m512 v[16];
      const bool whole = rows - r >= 16 && depth - k >= 32;
#pragma GCC unroll 16
      for (int i = 0; i < 16; i++) {
        if constexpr (STEP == 1) {
          const float* from = a + (r + i) * ROW + k;
          const int left = r + i < rows ? depth - k : 0;
          v[i] = whole ? (__m512)_mm512_cvtne2ps_pbh(_mm512_loadu_ps(from + 16), _mm512_loadu_ps(from))
                       : (__m512)_mm512_cvtne2ps_pbh(load_up_to(std::max(left - 16, 0), from + 16), load_up_to(left, from));
        } else {
          v[i] = whole ? paired_rows<STEP>(2 * i, 32, 16, a + k * STEP + r) : paired_rows<STEP>(k + 2 * i, depth, rows - r, a + r);
        }
      }
      if constexpr (STEP != 1) transpose_square(v);
#pragma GCC unroll 16
      for (int i = 0; i < 16; i++) _mm512_store_ps(to + 16 * i, v[i]);
    }
  }
}

// Up to two by two tiles of a product, whose rows are `stride` bytes apart.
template <bool ADDS, bool TALL, bool WIDE>
inline void tiles(int steps, const float* a, const float* b, float* c, int64_t stride) {
  float* below = c + 4 * stride;
  asm volatile("" ::: "memory");
  if constexpr (ADDS) {
    _tile_loadd(0, c, stride);
    if constexpr (WIDE) _tile_loadd(1, c + 16, stride);
    if constexpr (TALL) _tile_loadd(2, below, stride);
    if constexpr (TALL && WIDE) _tile_loadd(3, below + 16, stride);
  } else {
    _tile_zero(0);
    _tile_zero(1);
    _tile_zero(2);
    _tile_zero(3);
  }
  for (int step = 0; step < steps; step++, a += 256, b += 256) {
    _tile_loadd(4, a, 64);
    _tile_loadd(6, b, 64);
    _tile_dpbf16ps(0, 4, 6);
    if constexpr (WIDE) {
      _tile_loadd(7, b + 256 * steps, 64);
      _tile_dpbf16ps(1, 4, 7);
    }
    if constexpr (TALL) {
      _tile_loadd(5, a + 256 * steps, 64);
      _tile_dpbf16ps(2, 5, 6);
      if constexpr (WIDE) _tile_dpbf16ps(3, 5, 7);
    }
  }
  _tile_stored(0, c, stride);
  if constexpr (WIDE) _tile_stored(1, c + 16, stride);
  if constexpr (TALL) _tile_stored(2, below, stride);
  if constexpr (TALL && WIDE) _tile_stored(3, below + 16, stride);
  asm volatile("" ::: "memory");
}

template <bool ADDS, bool TALL, int WIDTH>
inline void band(int steps, const float* a, const float* b, float* c, int row) {
  for (int at = 0; at + 32 <= WIDTH; at += 32) tiles<ADDS, TALL, true>(steps, a, b + 16 * at * steps, c + at, 4 * row);
  if constexpr (WIDTH % 32) tiles<ADDS, TALL, false>(steps, a, b + 16 * (WIDTH - 16) * steps, c + WIDTH - 16, 4 * row);
}

// From two factors laid out as tiles. Rows that do not fill a band go through a buffer.
template <bool ADDS, int WIDTH, int C_ROW>
inline void tile_product(int rows, int steps, const float* a, const float* b, float* c) {
  for (; rows >= 32; rows -= 32, a += 512 * steps, c += 32 * C_ROW) band<ADDS, true, WIDTH>(steps, a, b, c, C_ROW);
  if (!rows) return;
  if (rows == 16) return band<ADDS, false, WIDTH>(steps, a, b, c, C_ROW);
  alignas(64) float rest[32 * WIDTH];
  (rows > 16 ? band<false, true, WIDTH> : band<false, false, WIDTH>)(steps, a, b, rest, WIDTH);
  for (int r = 0; r < rows; r++) {
    for (int i = 0; i < WIDTH; i++) c[r * C_ROW + i] = (ADDS ? c[r * C_ROW + i] : 0) + rest[r * WIDTH + i];
  }
}
