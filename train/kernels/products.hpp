// Products of matrices small enough to stay in the cache. They are row-major, and widths are multiples of 16.
//
// If the build defines BFLOAT16 or INT16 and the processor has it, factors are rounded to that format, and the place of
// each float holds a pair of them. The format's header has:
//   unit_of      what a matrix is divided by before it is rounded
//   pair_across  (rows, depth) -> (rows, depth / 2), pairing neighbours in a row
//   pair_down    (depth, columns) -> (depth / 2, columns), pairing neighbours in a column
//   add_pairs    sum + both products of a pair
//   value_of     such a sum as floats
#pragma once

#include <algorithm>
#include <vector>

#include "lanes.hpp"

#if defined(BFLOAT16) && defined(__AVX512BF16__)
#include "bfloat16.hpp"
#define ROUNDED
#ifdef __AMX_BF16__
#include "tiles.hpp"
#define TILES
#endif
#elif defined(INT16) && defined(__AVX2__) && !defined(__AVX512F__)
#include "int16.hpp"
#define ROUNDED
#endif

enum Mode { SET, ADD };

struct Exact {
  static constexpr int SUMS = ACCUMULATORS;

  static Lanes multiply_add(Lanes sum, float a, Lanes b) { return sum + a * b; }
  Lanes value(Lanes sum) const { return sum; }
};

// ROWS by VECTORS of a product, held in registers.
template <Mode MODE, int ROWS, int VECTORS, int A_ROW, int A_STEP, int B_ROW, int C_ROW, typename Numbers>
inline void tile(int depth, const float* a, const float* b, float* c, Numbers numbers) {
  Lanes sums[ROWS][VECTORS] = {};
  for (int k = 0; k < depth; k++, a += A_STEP, b += B_ROW) {
#pragma GCC unroll 16
    for (int r = 0; r < ROWS; r++) {
#pragma GCC unroll 4
      for (int v = 0; v < VECTORS; v++) sums[r][v] = numbers.multiply_add(sums[r][v], a[r * A_ROW], ((const Lanes*)b)[v]);
    }
  }
#pragma GCC unroll 16
  for (int r = 0; r < ROWS; r++) {
#pragma GCC unroll 4
    for (int v = 0; v < VECTORS; v++) {
      Lanes& out = ((Lanes*)(c + r * C_ROW))[v];
      out = MODE == ADD ? out + numbers.value(sums[r][v]) : numbers.value(sums[r][v]);
    }
  }
}

// c (rows, WIDTH) = a (rows, depth) times b (depth, WIDTH). a[r][k] is at r * A_ROW + k * A_STEP, so it may be transposed.
template <Mode MODE, int WIDTH, int A_ROW, int A_STEP = 1, int B_ROW = WIDTH, int C_ROW = WIDTH, int MOST_ROWS = 8,
          typename Numbers = Exact>
void tiled_product(int rows, int depth, const float* a, const float* b, float* c, Numbers numbers = {}) {
  constexpr int ACROSS = WIDTH / LANES, SUMS = Numbers::SUMS;
  constexpr int VECTORS = ACROSS % 3 == 0 && SUMS % 3 == 0 ? 3 : ACROSS % 4 == 0 && SUMS > 12 ? 4 : 2 - ACROSS % 2;
  constexpr int ROWS = std::min(MOST_ROWS, SUMS / VECTORS);
  const int whole = rows - rows % ROWS;
  for (int column = 0; column < WIDTH; column += VECTORS * LANES) {
    for (int r = 0; r < whole; r += ROWS) {
      float* corner = c + r * C_ROW + column;
      tile<MODE, ROWS, VECTORS, A_ROW, A_STEP, B_ROW, C_ROW>(depth, a + r * A_ROW, b + column, corner, numbers);
    }
  }
  if constexpr (ROWS > 1) {
    constexpr int FEWER = ROWS > 4 ? 4 : ROWS / 2;
    if (whole == rows) return;
    a += whole * A_ROW, c += whole * C_ROW;
    tiled_product<MODE, WIDTH, A_ROW, A_STEP, B_ROW, C_ROW, FEWER>(rows - whole, depth, a, b, c, numbers);
  }
}

#ifdef ROUNDED
struct Paired {
  static constexpr int SUMS = PAIR_ACCUMULATORS;
  float unit;

  static Lanes multiply_add(Lanes sum, float a, Lanes b) { return add_pairs(sum, a, b); }
  Lanes value(Lanes sum) const { return value_of(sum, unit); }
};

// A second factor, rounded.
struct Factor {
  const float* pairs;
  float unit;
};

template <int B_ROW, int WIDTH>
inline Factor round_into(float* pairs, int depth, const float* b) {
  const float unit = unit_of<B_ROW>(depth, WIDTH, b, depth);
#ifdef TILES
  second_factor<B_ROW, WIDTH>(depth, b, pairs);
#else
  pair_down<B_ROW, WIDTH>(depth, WIDTH, b, unit, pairs);
#endif
  return {pairs, unit};
}

// Room for a second factor that all positions share, so that it is rounded once.
class Shared {
 public:
  template <int B_ROW, int WIDTH>
  Factor round_once(int depth, const float* b) {
    if (lines.empty()) {
      lines.resize((depth + 31) / 32 * WIDTH);
      factor = round_into<B_ROW, WIDTH>((float*)lines.data(), depth, b);
    }
    return factor;
  }

 private:
  struct alignas(64) Line {
    float pairs[16];
  };
  std::vector<Line> lines;
  Factor factor;
};
#else
class Shared {};
#endif

// `tiled_product`, rounded if the build is. Of a's two axes, the one that is not contiguous is at most 64 long.
template <Mode MODE, int WIDTH, int A_ROW, int A_STEP = 1, int B_ROW = WIDTH, int C_ROW = WIDTH>
void product(int rows, int depth, const float* a, const float* b, float* c, Shared* shared = nullptr) {
#ifdef ROUNDED
  constexpr int LONG = (A_ROW * A_STEP + 31) / 32 * 32;
  alignas(64) float a_pairs[32 * LONG], own_pairs[(A_STEP == 1 ? LONG / 2 : 32) * WIDTH];
  const int pairs = (depth + 1) / 2;
  const auto [b_pairs, b_unit] =
      shared ? shared->round_once<B_ROW, WIDTH>(depth, b) : round_into<B_ROW, WIDTH>(own_pairs, depth, b);
#ifdef TILES
  first_factor<A_ROW, A_STEP>(rows, depth, a, a_pairs);
  return tile_product<MODE == ADD, WIDTH, C_ROW>(rows, (depth + 31) / 32, a_pairs, b_pairs, c);
#endif
  if constexpr (A_STEP == 1) {
    const float a_unit = unit_of<A_ROW>(rows, depth, a, depth);
    pair_across<A_ROW, LONG / 2>(rows, depth, a, a_unit, a_pairs);
    tiled_product<MODE, WIDTH, LONG / 2, 1, WIDTH, C_ROW>(rows, pairs, a_pairs, b_pairs, c, Paired{a_unit * b_unit});
  } else {
    const float a_unit = unit_of<A_STEP>(depth, rows, a, depth);
    pair_down<A_STEP, LONG>(depth, rows, a, a_unit, a_pairs);
    tiled_product<MODE, WIDTH, 1, LONG, WIDTH, C_ROW>(rows, pairs, a_pairs, b_pairs, c, Paired{a_unit * b_unit});
  }
#else
  tiled_product<MODE, WIDTH, A_ROW, A_STEP, B_ROW, C_ROW>(rows, depth, a, b, c);
#endif
}
