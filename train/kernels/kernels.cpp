// What `library.py` calls: each layer over a batch. Several threads may make one call at once, and share its positions.
#include <utility>

#include "layers.hpp"

// A Tensor of the first position, and how many floats further on the next one's is: none for a weight.
struct Argument {
  float *value, *gradient, *transposed;
  int64_t stride;

  Tensor at(int index, Shared* rounded = nullptr) const {
    return {value + index * stride, gradient ? gradient + index * stride : nullptr, transposed, rounded};
  }
};

struct Call {
  Position* positions;
  int count, *next;
  const Argument* arguments;

  template <typename Work>
  void for_each(Work work) const {
    for (int index; (index = __atomic_fetch_add(next, 1, __ATOMIC_RELAXED)) < count;) work(index);
  }
};

template <typename Layer, size_t... PLACES>
void run(Layer layer, const Call& call, std::index_sequence<PLACES...>) {
#ifdef TILES
  start_tiles();
#endif
  Shared rounded[sizeof...(PLACES)][2];
  call.for_each([&](int index) { layer(call.positions[index], call.arguments[PLACES].at(index, rounded[PLACES])...); });
}

template <typename... Tensors>
void run(void (*layer)(const Position&, Tensors...), const Call& call) {
  run(layer, call, std::index_sequence_for<Tensors...>());
}

#define EXPORT(NAME, LAYER, ...)                                                        \
  void NAME##_forward(const Call& call) { run(LAYER<FORWARD, ##__VA_ARGS__>, call); } \
  void NAME##_backward(const Call& call) { run(LAYER<BACKWARD, ##__VA_ARGS__>, call); }

extern "C" {
int position_bytes = sizeof(Position), kept_by_moves = sizeof(KeptByMoves) / sizeof(float);
int kept_by_fixed_block = sizeof(KeptByBlock<false>) / sizeof(float);
int kept_by_attending_block = sizeof(KeptByBlock<true>) / sizeof(float);

EXPORT(embed, embed)
EXPORT(pool, pool)
EXPORT(fixed_block, block, false)
EXPORT(attending_block, block, true)
EXPORT(encode_moves, encode_moves)
EXPORT(score_moves, score_moves)

// The arguments: the geometry, then the board, recent and moves of `encoding`, then the squares' and moves' features.
void features(const Call& call) {
  call.for_each([&](int index) {
    const auto at = [&](int place) { return call.arguments[place].at(index).value; };
    Position& position = call.positions[index];
    Features found(*(const Geometry*)at(0), position, (const int32_t*)at(1), (const int32_t*)at(2));
    found.write_squares(at(4));
    const int32_t* move = (const int32_t*)at(3);
    int& count = position.moves = 0;
    for (; 3 * count < call.arguments[3].stride && move[0] != move[1]; count++, move += 3) {
      found.write_move(count, move, at(5) + count * MOVE_FEATURES);
    }
  });
}
}
