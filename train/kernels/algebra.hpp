// Sums, norms and softmax. Sizes are template arguments, so that the compiler unrolls and vectorises each use.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "products.hpp"

template <int WIDTH>
inline void add(float* __restrict to, const float* __restrict from, float scale = 1) {
  for (int i = 0; i < WIDTH; i++) to[i] += scale * from[i];
}

template <int WIDTH>
inline float dot(const float* a, const float* b) {
  float sum = 0;
  for (int i = 0; i < WIDTH; i++) sum += a[i] * b[i];
  return sum;
}

// Adds each of the rows of `from` to the one row `to`.
template <int WIDTH>
inline void add_rows(int rows, float* to, const float* from) {
  for (int r = 0; r < rows; r++) add<WIDTH>(to, from + r * WIDTH);
}

// (ROWS, COLUMNS), whose rows are STRIDE apart -> (COLUMNS, ROWS)
template <int ROWS, int COLUMNS, int STRIDE>
inline void transpose(const float* __restrict from, float* __restrict to) {
#ifdef TILES
  for (int c = 0; c < COLUMNS; c += 16) {
    for (int r = 0; r < ROWS; r += 16) {
      __m512 v[16];
      for (int i = 0; i < 16; i++) v[i] = _mm512_loadu_ps(from + (r + i) * STRIDE + c);
      transpose_square(v);
      for (int i = 0; i < 16; i++) _mm512_storeu_ps(to + (c + i) * ROWS + r, v[i]);
    }
  }
#else
  for (int c = 0; c < COLUMNS; c++) {
    for (int r = 0; r < ROWS; r++) to[c * ROWS + r] = from[r * STRIDE + c];
  }
#endif
}

// `layers.norm` of up to 64 rows.
template <int WIDTH>
struct Norm {
  alignas(64) float value[64 * WIDTH];
  float scale[64];
  const int rows;

  Norm(int rows, const float* __restrict x) : rows(rows) {
    for (int r = 0; r < rows; r++) {
      float sum = 0;
      for (int i = 0; i < WIDTH; i++) sum += x[r * WIDTH + i];
      for (int i = 0; i < WIDTH; i++) value[r * WIDTH + i] = x[r * WIDTH + i] - sum * (1.0f / WIDTH);
    }
    for (int r = 0; r < rows; r++) scale[r] = dot<WIDTH>(row(r), row(r));
    for (int r = 0; r < rows; r++) scale[r] = 1 / std::sqrt(scale[r] * (1.0f / WIDTH) + 1e-5f);
    for (int r = 0; r < rows; r++) {
      for (int i = 0; i < WIDTH; i++) value[r * WIDTH + i] *= scale[r];
    }
  }

  const float* row(int r) const { return value + r * WIDTH; }

  template <Mode MODE>
  void backward(const float* __restrict d_value, float* __restrict d_x) const {
    for (int r = 0; r < rows; r++, d_value += WIDTH, d_x += WIDTH) {
      float sum = 0;
      for (int i = 0; i < WIDTH; i++) sum += d_value[i];
      const float mean = sum * (1.0f / WIDTH), along = dot<WIDTH>(d_value, row(r)) * (1.0f / WIDTH);
      for (int i = 0; i < WIDTH; i++) {
        d_x[i] = (MODE == ADD ? d_x[i] : 0) + scale[r] * (d_value[i] - mean - along * row(r)[i]);
      }
    }
  }
};

// For x <= 0, as 2^n times a Taylor series. The C library's does not vectorise, and below e^-30 leads to slow denormals.
inline float exp_of_negative(float x) {
  x = std::max(x, -30.0f);
  const int32_t n = int32_t(x * 1.44269504f - 0.5f), bits = (n + 127) << 23;
  const float t = x - n * 0.69314718f;
  float power;
  std::memcpy(&power, &bits, 4);
  return power * (1 + t * (1 + t * (1.f / 2 + t * (1.f / 6 + t * (1.f / 24 + t * (1.f / 120 + t * (1.f / 720)))))));
}

inline void softmax(int size, float* x) {
  float most = -1e30f, sum = 0;
  for (int i = 0; i < size; i++) most = std::max(most, x[i]);
  for (int i = 0; i < size; i++) sum += x[i] = exp_of_negative(x[i] - most);
  for (int i = 0; i < size; i++) x[i] *= 1 / sum;
}

// Of 64 rows of 64, a pass at a time, so that no row waits for the one before.
inline void softmax_rows(float* __restrict x) {
  alignas(64) float by_row[64];
  for (int r = 0; r < 64; r++) {
    float most = -1e30f;
    for (int i = 0; i < 64; i++) most = std::max(most, x[r * 64 + i]);
    by_row[r] = most;
  }
  for (int r = 0; r < 64; r++) {
    for (int i = 0; i < 64; i++) x[r * 64 + i] = exp_of_negative(x[r * 64 + i] - by_row[r]);
  }
  for (int r = 0; r < 64; r++) {
    float sum = 0;
    for (int i = 0; i < 64; i++) sum += x[r * 64 + i];
    by_row[r] = sum;
  }
  for (int r = 0; r < 64; r++) by_row[r] = 1 / by_row[r];
  for (int r = 0; r < 64; r++) {
    for (int i = 0; i < 64; i++) x[r * 64 + i] *= by_row[r];
  }
}

// Turns the gradient of the weights into that of the scores.
inline void softmax_backward(int size, const float* __restrict weights, float* __restrict gradient) {
  float along = 0;
  for (int i = 0; i < size; i++) along += weights[i] * gradient[i];
  for (int i = 0; i < size; i++) gradient[i] = weights[i] * (gradient[i] - along);
}
