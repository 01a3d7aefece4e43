"""With the shipped model and the same random numbers, the page plays the game that Python plays."""

from random import Random

import chess
import pytest

from chess_gpt.bundle import load_bundle
from chess_gpt.play.levels import level_for
from chess_gpt.play.player import Player

PLAY = """async ({ asked, moves, draws }) => {
    const { siteBundle } = await load("js/bundle/loading.js");
    const { loadModel } = await load("js/play/bundle-model.js");
    const { decodeMove } = await load("js/play/decoding.js");
    const { models: [{ url, manifest }], runtime, ratingScales, vocab: vocabUrl } = siteConfig;
    const bundle = siteBundle({ url, manifest });
    const model = await loadModel(bundle, { wasmUrl: runtime.url, wasmBytes: runtime.bytes, scales: ratingScales });
    const config = { temperature: 1, allowNerfTokens: true, forceMate: false };
    const vocab = await (await fetch(vocabUrl)).json();
    const drawn = [];
    for (const [ply, randoms] of draws.entries()) {
        const situation = { moves: moves.slice(0, ply), ...asked };
        const { steps } = await decodeMove(model, situation, { vocab, config, random: () => randoms.shift() });
        drawn.push(steps.map(({ token }) => token));
    }
    return drawn;
}"""


@pytest.mark.parametrize(
    ("asked", "plies"),
    [({"level": 500}, 80), ({"level": 1500, "goal": "win"}, 30), ({"level": 2300, "style": "queenside"}, 30)],
)
def test_the_page_and_python_draw_the_same_tokens(blank, asked, plies):
    bundle, board, moves, draws, drawn = load_bundle(), chess.Board(), [], [], []
    level = level_for(bundle.manifest.levels, None, asked["level"])
    player = Player(bundle.predict, level, goal=asked.get("goal"), style=asked.get("style"))
    while len(drawn) < plies and not board.is_game_over():
        player.rng, same = Random(len(drawn)), Random(len(drawn))
        choice = player.choose(board)
        moves.append(board.san_and_push(choice.move))
        draws.append([same.random() for _ in range(5)])
        drawn.append(list(choice.tokens))
    pages = blank.evaluate(PLAY, {"asked": asked, "moves": moves, "draws": draws})
    # The runtimes round differently, which can tip a near tie. The page follows Python's game, so none carries over.
    assert sum(ours != theirs for ours, theirs in zip(drawn, pages, strict=True)) <= 1
