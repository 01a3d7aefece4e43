// The coach's words for known positions. tests/coach/ holds its facts to python-chess.

import assert from "node:assert/strict";
import { test } from "node:test";

import { callsForWords, explain, explainThreat, givesAway } from "../../../site_src/js/coach/explain.js";
import { hintSteps } from "../../../site_src/js/coach/hints.js";
import { summarise } from "../../../site_src/js/coach/summary.js";
import { fenAt, makeGame } from "../../../site_src/js/game/record.js";
import { movesFrom } from "../../../site_src/js/review/lines.js";
import { lossOf, moveQuality } from "../../../site_src/js/review/marks.js";
import { MATE } from "../../../site_src/js/rules/score.js";

/** `from` is a FEN or the moves so far. `wrong` is the move and its refutation. */
function judged(from, wrong, better, before = 0, after = -400) {
  const start = from.includes("/") ? { startFen: from, moves: [] } : { moves: from.split(" ") };
  const game = makeGame({ ...start, moves: [...start.moves, wrong.split(" ")[0]] });
  const ply = start.moves.length;
  const [[uci, ...refutation], line] = [wrong, better].map((moves) =>
    movesFrom(fenAt(game, ply), moves.split(" ")).map((move) => move.uci),
  );
  const verdict = { ply, uci, refutation, line, before, after, book: false };
  return [game, { ...verdict, quality: moveQuality(before, after), loss: lossOf(before, after) }];
}

const FORK = "r3k3/8/8/3N4/8/8/P7/4K3 w - - 0 1";
const SCHOLAR = ["e4 e5 Qh5 Nc6 Bc4", "Nf6 Qxf7#", "g6 Qf3 Nf6", 0, 1 - MATE];
const ELEPHANT = [
  "d4 d5 c4 e6 Nc3 Nf6 Bg5 Nbd7 cxd5 exd5",
  "Nxd5 Nxd5 Bxd8 Bb4+ Qd2 Bxd2+ Kxd2 Kxd8 e4 N5f6",
  "e3 c6 Bd3",
];

for (const [theme, motifs, text, ...position] of [
  [
    "allowedMate",
    "mate mateIn1",
    "This does not stop the threat: Qxf7# mates the king on e8. Better was g6, which stops the mate on f7.",
    ...SCHOLAR,
  ],
  [
    "lostMaterial",
    "hangingPiece",
    "The knight on f6 is pinned to the queen on d8, but it takes the unprotected knight on d5 all the same. Black wins a piece for a pawn after Bxd8 Bb4+ Qd2 Bxd2+ Kxd2 Kxd8.",
    ...ELEPHANT,
  ],
  [
    "badTrade",
    "hangingPiece badTrade",
    "This capture costs more than it wins: the knight on c6 takes back. Black wins a knight for a pawn.",
    "e4 e5 Nf3 Nc6",
    "Nxe5 Nxe5 d4 Ng6",
    "Bb5 a6",
  ],
  [
    "lostMaterial",
    "",
    "This allows Qxg2+: after Kxg2, Nxe3+ takes the bishop on e3. Better was Kh1.",
    "r4rk1/pp3pbp/3p2p1/4p3/4P1n1/P1N1BPq1/BPP1Q3/R4RK1 w - - 0 17",
    "Qg2 Qxg2+ Kxg2 Nxe3+ Kf2",
    "Kh1",
  ],
  [
    "allowedMate",
    "mate mateIn2",
    "This allows Qh5+, which forces mate in two. After Kf8, Qf7# mates the king on f8.",
    "rnbqk2r/ppp1b2p/4p3/4Npp1/3Pp3/2P1P3/PP3PPP/R1BQKB1R b KQkq - 0 11",
    "Nd7 Qh5+ Kf8 Qf7#",
    "O-O",
    0,
    2 - MATE,
  ],
  [
    "positional",
    "",
    "This allows Nb5, which threatens to fork the king on e8 and the rook on a8 from c7. Better was a6, which guards b5 against the knight on c3.",
    "d4 d5 Nc3 Nf6 Bf4 e6 e3 c5 Nf3",
    "Nc6 Nb5 Kd7 Bc7",
    "a6 dxc5 Bxc5",
  ],
  [
    "positional",
    "",
    "This allows Qxe2, which trades queens on e2. Better was Nh4: after Nc6 Nxg6 fxg6, Black has doubled pawns on the g-file.",
    "rn2r1k1/p1pp1pp1/qp2p1bp/4P3/3P4/2P2N2/PBP2PPP/R2QR1K1 w - - 0 15",
    "Qe2 Qxe2 Rxe2 Nc6",
    "Nh4 Nc6 Nxg6 fxg6",
    0,
    -150,
  ],
  [
    "allowedFork",
    "fork",
    "The pawn on e5 was already under attack, and now Qxe5+ forks the king on e8 and the rook on h8. White wins a rook and a pawn after Qe7 Qxh8.",
    "e4 e5 Qh5",
    "g6 Qxe5+ Qe7 Qxh8 Qxe4+ Ne2 Nh6",
    "Nc6 Bc4 g6",
  ],
  [
    "hungPiece",
    "hangingPiece",
    "The knight is not safe on d5: the pawn on e6 takes it. Better was Ke2.",
    "4k3/7p/4p3/8/8/2N5/7P/4K3 w - - 0 1",
    "Nd5 exd5 Ke2",
    "Ke2 Ke7",
  ],
  [
    "missedFork",
    "fork",
    "This misses Nc7+, which forks the king on e8 and the rook on a8. White wins a rook after Kd7 Nxa8.",
    FORK,
    "a3 Kd7 Ke2",
    "Nc7+ Kd7 Nxa8 Kc8 a4",
    400,
    -100,
  ],
  [
    "allowedPin",
    "pin",
    "This allows Bb5, which pins the queen on d7 to the king on e8. White wins a queen for a bishop after Qxb5 axb5.",
    "4k3/7p/8/3q4/P7/8/3PB2P/4K3 b - - 0 1",
    "Qd7 Bb5 Qxb5 axb5 Kd7",
    "Qd4 d3",
    600,
    -300,
  ],
  [
    "allowedSkewer",
    "skewer",
    "The king on e8 cuts the rook on a8 off from h8, so Rh8+ skewers the king on e8, with the rook on a8 behind it. White wins a rook after Kd7 Rxa8.",
    "r7/4k3/8/8/8/8/8/4K2R b - - 0 1",
    "Ke8 Rh8+ Kd7 Rxa8 Kc6",
    "Kd6 Kd2",
  ],
  [
    "allowedDiscovery",
    "discoveredAttack",
    "This allows Bb5+, which is a discovered attack, with the queen on d1 aiming at the queen on d4. White wins a queen for a bishop after Bd7 Qxd4 Bxb5.",
    "e4 e6 d4 d5 e5 c5 c3 Nc6 Nf3 Qb6 Bd3 cxd4 cxd4 Nxd4 Nxd4",
    "Qxd4 Bb5+ Bd7 Qxd4 Bxb5 Nc3",
    "Bd7 Be3",
  ],
  [
    "allowedTrap",
    "trappedPiece",
    "This allows b6: after Kf1, Kb7 leaves the bishop on a7 trapped, with no safe square. Black wins a bishop for a pawn after Ke2 Kxa7.",
    "2k5/ppp5/8/8/8/4B3/5PPP/6K1 w - - 0 1",
    "Bxa7 b6 Kf1 Kb7 Ke2 Kxa7 Kd3",
    "h4 Kd7",
  ],
  [
    "allowedMate",
    "backRankMate mate mateIn1",
    "The rook no longer guards e8, so Re8# mates the king on g8, which is shut in on its back rank. Better was Kf8.",
    "3r2k1/5ppp/8/8/8/8/5PPP/4R1K1 b - - 0 1",
    "Rd2 Re8#",
    "Kf8 Kf1",
    0,
    1 - MATE,
  ],
  [
    "allowedDraw",
    "stalemate",
    "Now the king on h8 is not in check and nothing can move: stalemate, a draw. Better was Qf8#, which mates the king on h8.",
    "7k/8/6K1/8/8/8/8/5Q2 w - - 0 1",
    "Qf7",
    "Qf8#",
    MATE - 1,
    0,
  ],
  [
    "positional",
    "",
    "Now the king on e2 can no longer castle. Better was Nf3, which threatens the pawn on e5.",
    "e4 e5",
    "Ke2 Nf6 d3",
    "Nf3 Nc6 Bb5",
    30,
    -120,
  ],
]) {
  test(`${position[1].split(" ")[0]} is ${theme}`, () => {
    const found = explain(...judged(...position));
    assert.deepEqual([found.theme, found.motifs.join(" "), found.text], [theme, motifs, text]);
  });
}

test("a line is shown up to its point and no further, and the arrows show what the words say", () => {
  assert.equal(explain(...judged(...ELEPHANT)).wrong.at(-1), "e8d8");
  const { arrows, fen, better } = explain(...judged(FORK, "a3 Kd7 Ke2", "Nc7+ Kd7 Nxa8 Kc8 a4", 400, -100));
  assert.deepEqual([fen, arrows.map(({ uci }) => uci), better.length], [FORK, ["d5c7", "c7e8", "c7a8"], 3]);
});

test("a wrong try is told why, and not what is right", () => {
  const missed = explain(...judged(FORK, "a3 Kd7 Ke2", "Nc7+ Kd7 Nxa8 Kc8 a4", 400, -100), { secret: true });
  assert.deepEqual([missed.text, missed.arrows], ["This misses a way to win material.", []]);
  const { text } = explain(...judged(...SCHOLAR), { secret: true, you: "b" });
  assert.equal(text, "This does not stop the threat: Qxf7# mates your king on e8.");
});

test("a piece that is given away in a lost game is told of, and one that was lost anyway is not", () => {
  const fen = "qq2k3/7p/4p3/8/8/2N5/7P/4K3 w - - 0 1";
  const gift = judged(fen, "Nd5 exd5 Ke2 Qxh2+", "Kd2 Qxh2+ Kd3", -1500, -1900);
  assert.deepEqual([gift[1].quality, givesAway(...gift), callsForWords(...gift)], ["good", true, true]);
  assert.equal(givesAway(...judged(fen, "Nd5 exd5 Ke2 Kd7", "Ne4 Qxe4+ Kd2 Kd7", -1500, -1900)), false);
});

test("a hint gives the idea, then the piece, then the move", () => {
  const steps = hintSteps({ startFen: FORK, plies: [] }, ["d5c7", "e8d7", "c7a8"]);
  assert.deepEqual(
    steps.map(({ text, arrows }) => [text, arrows[0]?.uci]),
    [
      ["Look for a way to attack two things at once.", undefined],
      ["Move your knight on d5.", "d5d5"],
      ["Nc7+ forks the king on e8 and the rook on a8. You win a rook after Kd7 Nxa8.", "d5c7"],
    ],
  );
});

test("a threat is named only if it wins something", () => {
  const threat = (line) => explainThreat(FORK, { line, score: 400 })?.text;
  assert.equal(
    threat(["d5c7", "e8d7", "c7a8"]),
    "Watch out for Nc7+, which forks your king on e8 and your rook on a8.",
  );
  assert.equal(threat(["a2a4", "e8d7"]), undefined);
});

test("a game's summary says where it turned, what went well and what to practise", () => {
  const game = makeGame({ moves: "e4 e5 Qh5 Nc6 Bc4 Nf6 Qxf7#".split(" ") });
  const sound = ({ uci }, ply) => ({
    ply,
    uci,
    line: [uci],
    refutation: [],
    before: 0,
    after: 0,
    loss: 0,
    quality: "good",
  });
  const verdicts = game.plies.map(sound).with(5, judged(...SCHOLAR)[1]);
  Object.assign(verdicts[6], { before: MATE - 1, after: MATE });
  const [white, black] = ["w", "b"].map((color) => summarise(game, verdicts, color));
  assert.equal(black.turn, "The game turned on 3… Nf6, when you allowed a mate, Qxf7#.");
  assert.equal(black.practise, "To practise: look at your opponent's checks before you move (see 3… Nf6).");
  assert.deepEqual([black.lesson.ply, black.motif, white.lesson], [5, "mate", null]);
  assert.equal(white.well, "You found 4. Qxf7#, which mates the king on e8.");
});

test("a fork or a pin is named though the line stops before it wins anything", () => {
  for (const [motif, words, ...position] of [
    [
      "fork",
      /Nf3\+, which forks the king on g1 and the rook on e1/,
      "6k1/p7/8/4n3/8/8/P7/4R1K1 w - - 0 1",
      "a3 Nf3+",
      "Kg2",
    ],
    [
      "pin",
      /Re8, which pins the knight on e5 to the king on e3/,
      "5rk1/p7/8/4N3/8/4K3/P7/8 w - - 0 1",
      "a3 Re8",
      "Kd4",
    ],
  ]) {
    const { text, motifs } = explain(...judged(...position));
    assert.match(text, words);
    assert.deepEqual(motifs, [motif]);
  }
});
