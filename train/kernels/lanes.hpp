// The processor's vectors.
#pragma once

#if defined(__AVX512F__)
constexpr int LANES = 16, ACCUMULATORS = 24;
#elif defined(__AVX__)
constexpr int LANES = 8, ACCUMULATORS = 12;
#else
constexpr int LANES = 4, ACCUMULATORS = 12;
#endif

typedef float Lanes __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
