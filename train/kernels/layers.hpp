// The layers of `network.Network` that work on squares and moves, for one position, forward and backward.
// The build defines C (a square's channels), HEADS, HIDDEN (of a square's MLP) and D (a move's channels).
#pragma once

#include "algebra.hpp"
#include "features.hpp"

// One position's part of a batch, or a weight. A matrix of weights is (inputs, outputs), and `transposed` the reverse.
// Going backward, the gradient of an input is set and that of a weight is added to. Going forward there is neither.
struct Tensor {
  float *value, *gradient, *transposed;
  Shared* rounded;  // of `value` going forward, and of `transposed` going backward
};

enum Pass { FORWARD, BACKWARD };

constexpr int HEAD_WIDTH = 16, QUERY_KEY = 2 * HEADS * HEAD_WIDTH, PER_HEAD = C / HEADS, HALF = C / 2;
constexpr int MOVE_INPUTS = 4 * C + MOVE_FEATURES, MOVE_OUTPUTS = 16;
constexpr float PER_ATTACK = 0.25f, QUERY_SCALE = 0.25f, MAP_SCALE = 4;

template <int INPUTS, int OUTPUTS>
void add_weight_gradient(int rows, const float* x, const float* d_out, Tensor weight) {
  product<ADD, OUTPUTS, 1, INPUTS>(INPUTS, rows, x, d_out, weight.gradient);
}

// out = x + MLP(x), keeping the ReLU's output in `kept`. Backward, out.gradient leads to x.gradient.
template <Pass PASS, int WIDTH, int WIDE>
void mlp(int rows, Tensor x, Tensor up, Tensor down, Tensor out, float* __restrict kept) {
  const Norm<WIDTH> normed(rows, x.value);
  alignas(64) float wide[64 * WIDE], d_normed[64 * WIDTH];
  if constexpr (PASS == FORWARD) {
    product<SET, WIDE, WIDTH>(rows, WIDTH, normed.value, up.value, kept, up.rounded);
    for (int i = 0; i < rows * WIDE; i++) kept[i] = relu(kept[i]), wide[i] = kept[i] * kept[i];
    std::copy_n(x.value, rows * WIDTH, out.value);
    product<ADD, WIDTH, WIDE>(rows, WIDE, wide, down.value, out.value, down.rounded);
  } else {
    for (int i = 0; i < rows * WIDE; i++) wide[i] = kept[i] * kept[i];
    add_weight_gradient<WIDE, WIDTH>(rows, wide, out.gradient, down);
    product<SET, WIDE, WIDTH>(rows, WIDTH, out.gradient, down.transposed, wide, down.rounded);
    for (int i = 0; i < rows * WIDE; i++) wide[i] *= 2 * kept[i];
    add_weight_gradient<WIDTH, WIDE>(rows, normed.value, wide, up);
    product<SET, WIDTH, WIDE>(rows, WIDE, wide, up.transposed, d_normed, up.rounded);
    std::copy_n(out.gradient, rows * WIDTH, x.gradient);
    normed.template backward<ADD>(d_normed, x.gradient);
  }
}

// The first vector of each square.
template <Pass PASS>
void embed(const Position& position, Tensor features, Tensor global_token, Tensor piece_square, Tensor square, Tensor x) {
  if constexpr (PASS == FORWARD) {
    product<SET, C, SQUARE_FEATURES>(64, SQUARE_FEATURES, features.value, square.value, x.value, square.rounded);
    for (int at = 0; at < 64; at++) {
      add<C>(x.value + at * C, piece_square.value + (position.board[at] * 64 + at) * C);
      add<C>(x.value + at * C, global_token.value);
    }
  } else {
    add_weight_gradient<SQUARE_FEATURES, C>(64, features.value, x.gradient, square);
    for (int at = 0; at < 64; at++) add<C>(piece_square.gradient + (position.board[at] * 64 + at) * C, x.gradient + at * C);
    std::fill_n(global_token.gradient, C, 0);
    add_rows<C>(64, global_token.gradient, x.gradient);
  }
}

// `features.pools @ norm(x)`
template <Pass PASS>
void pool(const Position& position, Tensor x, Tensor pooled) {
  const Norm<C> normed(64, x.value);
  alignas(64) float d_normed[PASS == BACKWARD ? 64 * C : 1] = {};
  if constexpr (PASS == FORWARD) std::fill_n(pooled.value, 4 * C, 0);
  for (int index = 0; index < 4; index++) {
    const float weight = index < 2 ? 1 / (3 * std::sqrt(float(size_of(position.pools[index])))) : 1;
    each(position.pools[index], [&](int square) {
      if constexpr (PASS == FORWARD) add<C>(pooled.value + index * C, normed.row(square), weight);
      if constexpr (PASS == BACKWARD) add<C>(d_normed + square * C, pooled.gradient + index * C, weight);
    });
  }
  if constexpr (PASS == BACKWARD) normed.backward<SET>(d_normed, x.gradient);
}

// Fills `weights`, (HEADS, 64, 64), from the normed squares.
inline void attend(const float* h, Tensor map, Tensor query_key, float* queries, float* weights) {
  alignas(64) float keys[HEAD_WIDTH * 64];
  product<SET, QUERY_KEY, C>(64, C, h, query_key.value, queries, query_key.rounded);
  for (int head = 0; head < HEADS; head++, weights += 64 * 64) {
    transpose<64, HEAD_WIDTH, QUERY_KEY>(queries + (HEADS + head) * HEAD_WIDTH, keys);
    product<SET, 64, QUERY_KEY>(64, HEAD_WIDTH, queries + head * HEAD_WIDTH, keys, weights);
    for (int i = 0; i < 64 * 64; i++) weights[i] = weights[i] * QUERY_SCALE + MAP_SCALE * map.value[head * 64 * 64 + i];
    softmax_rows(weights);
  }
}

// From the gradient of one head's weights, which it overwrites, to those of its map, queries and keys.
inline void attend_backward(int head, const float* weights, float* d, const float* queries, Tensor map, float* d_queries) {
  const int query = head * HEAD_WIDTH, key = (HEADS + head) * HEAD_WIDTH;
  for (int square = 0; square < 64; square++) softmax_backward(64, weights + square * 64, d + square * 64);
  add<64 * 64>(map.gradient + head * 64 * 64, d, MAP_SCALE);
  for (int i = 0; i < 64 * 64; i++) d[i] *= QUERY_SCALE;
  product<SET, HEAD_WIDTH, 64, 1, QUERY_KEY, QUERY_KEY>(64, 64, d, queries + key, d_queries + query);
  product<SET, HEAD_WIDTH, 1, 64, QUERY_KEY, QUERY_KEY>(64, 64, d, queries + query, d_queries + key);
}

template <bool ATTENDS>
struct KeptByBlock {
  float messages[64 * 2 * C], middle[64 * C], wide[64 * HIDDEN];
  float queries[ATTENDS ? 64 * QUERY_KEY : 16], weights[ATTENDS ? HEADS * 64 * 64 : 16];
};

// `BoardBlock`, given what the global token adds to each square.
template <Pass PASS, bool ATTENDS>
void block(const Position& position, Tensor x, Tensor global_token, Tensor map, Tensor query_key, Tensor mix, Tensor up,
           Tensor down, Tensor out, Tensor memory) {
#ifdef TILES
  constexpr bool AGAIN = true;  // tiles work a block out again faster than memory gives it back
  alignas(64) KeptByBlock<ATTENDS> kept;
#else
  constexpr bool AGAIN = false;
  auto& kept = *(KeptByBlock<ATTENDS>*)memory.value;
#endif
  const float* weights = ATTENDS ? kept.weights : map.value;
  const Norm<C> h(64, x.value);
  Shared* const forward_rounded[] = {query_key.rounded + PASS, mix.rounded + PASS, up.rounded + PASS};
  if constexpr (PASS == FORWARD || AGAIN) {
    for (int square = 0; square < 64; square++) std::fill_n(kept.messages + square * 2 * C, C, 0);
    for (int source = 0; source < 64; source++) {
      each(position.attack[source], [&](int target) {
        add<HALF>(kept.messages + source * 2 * C, h.row(target), PER_ATTACK);
        add<HALF>(kept.messages + target * 2 * C + HALF, h.row(source) + HALF, PER_ATTACK);
      });
    }
    if constexpr (ATTENDS) attend(h.value, map, {query_key.value, nullptr, nullptr, forward_rounded[0]}, kept.queries, kept.weights);
    for (int head = 0, at = 0; head < HEADS; head++, at += PER_HEAD) {
      product<SET, PER_HEAD, 64, 1, C, 2 * C>(64, 64, weights + head * 64 * 64, h.value + at, kept.messages + C + at);
    }
    product<SET, C, 2 * C>(64, 2 * C, kept.messages, mix.value, kept.middle, forward_rounded[1]);
    add<64 * C>(kept.middle, x.value);
    for (int square = 0; square < 64; square++) add<C>(kept.middle + square * C, global_token.value);
  }
  if constexpr (PASS == FORWARD) {
    mlp<FORWARD, C, HIDDEN>(64, {kept.middle}, up, down, out, kept.wide);
  } else {
    if constexpr (AGAIN) {
      product<SET, HIDDEN, C>(64, C, Norm<C>(64, kept.middle).value, up.value, kept.wide, forward_rounded[2]);
      for (int i = 0; i < 64 * HIDDEN; i++) kept.wide[i] = relu(kept.wide[i]);
    }
    alignas(64) float d_messages[64 * 2 * C], d_h[64 * C], d_queries[64 * QUERY_KEY], d_weights[64 * 64], channels[C * 64];
    mlp<BACKWARD, C, HIDDEN>(64, {kept.middle, x.gradient}, up, down, out, kept.wide);
    std::fill_n(global_token.gradient, C, 0);
    add_rows<C>(64, global_token.gradient, x.gradient);
    add_weight_gradient<2 * C, C>(64, kept.messages, x.gradient, mix);
    product<SET, 2 * C, C>(64, C, x.gradient, mix.transposed, d_messages, mix.rounded);
    transpose<64, C, C>(h.value, channels);
    for (int head = 0, at = 0; head < HEADS; head++, at += PER_HEAD) {
      const float* d_spatial = d_messages + C + at;
      product<SET, PER_HEAD, 1, 64, 2 * C, C>(64, 64, weights + head * 64 * 64, d_spatial, d_h + at);
      float* d = ATTENDS ? d_weights : map.gradient + head * 64 * 64;
      product<ATTENDS ? SET : ADD, 64, 2 * C>(64, PER_HEAD, d_spatial, channels + at * 64, d);
      if constexpr (ATTENDS) attend_backward(head, weights + head * 64 * 64, d, kept.queries, map, d_queries);
    }
    if constexpr (ATTENDS) {
      add_weight_gradient<C, QUERY_KEY>(64, h.value, d_queries, query_key);
      product<ADD, C, QUERY_KEY>(64, QUERY_KEY, d_queries, query_key.transposed, d_h, query_key.rounded);
    }
    for (int source = 0; source < 64; source++) {
      each(position.attack[source], [&](int target) {
        add<HALF>(d_h + target * C, d_messages + source * 2 * C, PER_ATTACK);
        add<HALF>(d_h + source * C + HALF, d_messages + target * 2 * C + HALF, PER_ATTACK);
      });
    }
    h.backward<ADD>(d_h, x.gradient);
  }
}

struct KeptByMoves {
  float first[64 * D], wide[64 * D], weights[2 * 64];
};

// The input of `Network.move`, for each legal move.
inline void gather_moves(const Position& position, const Norm<C>& x, const float* features, float* __restrict input) {
  for (int move = 0; move < position.moves; move++, input += MOVE_INPUTS) {
    const float *start = x.row(position.source[move]), *end = x.row(position.target[move]);
    float seen[C] = {};
    each(position.seen[move], [&](int square) { add<C>(seen, x.row(square), PER_ATTACK); });
    for (int i = 0; i < C; i++) {
      input[i] = start[i], input[C + i] = end[i], input[2 * C + i] = start[i] * end[i], input[3 * C + i] = seen[i];
    }
    std::copy_n(features + move * MOVE_FEATURES, MOVE_FEATURES, input + 4 * C);
  }
}

inline void scatter_moves(const Position& position, const Norm<C>& x, const float* d_input, float* __restrict d_x) {
  for (int move = 0; move < position.moves; move++, d_input += 4 * C) {
    const int source = position.source[move], target = position.target[move];
    for (int i = 0; i < C; i++) d_x[source * C + i] += d_input[i] + d_input[2 * C + i] * x.row(target)[i];
    for (int i = 0; i < C; i++) d_x[target * C + i] += d_input[C + i] + d_input[2 * C + i] * x.row(source)[i];
    each(position.seen[move], [&](int square) { add<C>(d_x + square * C, d_input + 3 * C, PER_ATTACK); });
  }
}

// Each legal move's vector, and the two summaries of them all. `score` is (2, D).
template <Pass PASS>
void encode_moves(const Position& position, Tensor squares, Tensor features, Tensor global_token, Tensor move, Tensor up,
                 Tensor down, Tensor score, Tensor h, Tensor move_pool, Tensor memory) {
  auto& kept = *(KeptByMoves*)memory.value;
  const int moves = position.moves;
  const Norm<C> x(64, squares.value);
  alignas(64) float input[64 * MOVE_INPUTS];
  gather_moves(position, x, features.value, input);
  if constexpr (PASS == FORWARD) {
    product<SET, D, MOVE_INPUTS>(moves, MOVE_INPUTS, input, move.value, kept.first, move.rounded);
    for (int at = 0; at < moves; at++) add<D>(kept.first + at * D, global_token.value);
    mlp<FORWARD, D, D>(moves, {kept.first}, up, down, h, kept.wide);
    const Norm<D> normed(moves, h.value);
    for (int index : {0, 1}) {
      for (int at = 0; at < moves; at++) kept.weights[index * 64 + at] = dot<D>(normed.row(at), score.value + index * D);
      softmax(moves, kept.weights + index * 64);
    }
    tiled_product<SET, D, 64>(2, moves, kept.weights, normed.value, move_pool.value);
  } else {
    alignas(64) float d_scores[2 * 64], d_normed[64 * D], d_h[64 * D], d_first[64 * D], d_x[64 * C] = {};
    const Norm<D> normed(moves, h.value);
    for (int index : {0, 1}) {
      for (int at = 0; at < moves; at++) d_scores[index * 64 + at] = dot<D>(normed.row(at), move_pool.gradient + index * D);
      softmax_backward(moves, kept.weights + index * 64, d_scores + index * 64);
    }
    tiled_product<ADD, D, 64>(2, moves, d_scores, normed.value, score.gradient);
    tiled_product<SET, D, 1, 64>(moves, 2, d_scores, score.value, d_normed);
    tiled_product<ADD, D, 1, 64>(moves, 2, kept.weights, move_pool.gradient, d_normed);
    std::copy_n(h.gradient, moves * D, d_h);
    normed.backward<ADD>(d_normed, d_h);
    mlp<BACKWARD, D, D>(moves, {kept.first, d_first}, up, down, {h.value, d_h}, kept.wide);
    std::fill_n(global_token.gradient, D, 0);
    add_rows<D>(moves, global_token.gradient, d_first);
    add_weight_gradient<MOVE_INPUTS, D>(moves, input, d_first, move);
    product<SET, 4 * C, D, 1, MOVE_INPUTS>(moves, D, d_first, move.transposed, input, move.rounded);
    scatter_moves(position, x, input, d_x);
    x.backward<SET>(d_x, squares.gradient);
  }
}

// The moves' last vectors, which pass no gradient, and their head, whose weights are padded to MOVE_OUTPUTS.
template <Pass PASS>
void score_moves(const Position& position, Tensor h, Tensor move_pool, Tensor up, Tensor down, Tensor head,
                        Tensor scores, Tensor last, Tensor memory) {
  auto& kept = *(KeptByMoves*)memory.value;
  const int moves = position.moves;
  if constexpr (PASS == FORWARD) {
    std::copy_n(h.value, moves * D, kept.first);
    for (int at = 0; at < moves; at++) add<D>(kept.first + at * D, move_pool.value);
    mlp<FORWARD, D, D>(moves, {kept.first}, up, down, last, kept.wide);
    tiled_product<SET, MOVE_OUTPUTS, D>(moves, D, Norm<D>(moves, last.value).value, head.value, scores.value);
  } else {
    alignas(64) float d_normed[64 * D], d_last[64 * D];
    const Norm<D> normed(moves, last.value);
    add_weight_gradient<D, MOVE_OUTPUTS>(moves, normed.value, scores.gradient, head);
    product<SET, D, MOVE_OUTPUTS>(moves, MOVE_OUTPUTS, scores.gradient, head.transposed, d_normed, head.rounded);
    normed.backward<SET>(d_normed, d_last);
    mlp<BACKWARD, D, D>(moves, {kept.first, h.gradient}, up, down, {last.value, d_last}, kept.wide);
    std::fill_n(move_pool.gradient, D, 0);
    add_rows<D>(moves, move_pool.gradient, h.gradient);
  }
}
