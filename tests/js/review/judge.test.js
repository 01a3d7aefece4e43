// The judge, on the installed Stockfish. The browser tests run the site's own.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";

import { explain } from "../../../site_src/js/coach/explain.js";
import { gameFromPgn } from "../../../site_src/js/game/pgn.js";
import { makeGame } from "../../../site_src/js/game/record.js";
import { judgeAgain, makesDrill } from "../../../site_src/js/review/drills.js";
import { Stockfish, stockfishAccepts } from "../../../site_src/js/review/engine.js";
import { Judge } from "../../../site_src/js/review/judge.js";
import { judgeMoves, moveQuality, NODES } from "../../../site_src/js/review/marks.js";
import { ReviewRecord } from "../../../site_src/js/review/saved.js";
import { splitGames } from "../../../site_src/js/rules/pgn.js";
import { MATE } from "../../../site_src/js/rules/score.js";
import { startEngine, THEORY } from "../support/engine.js";
import { MemoryArea, openStores } from "../support/storage.js";

const engine = startEngine();
after(() => engine.close(new Error("The tests are over.")));
const judge = new Judge(engine, THEORY);
const signal = new AbortController().signal;
const gameOf = (pgn) => gameFromPgn(splitGames(pgn)[0]);
const marksOf = (game, verdicts) =>
  verdicts.flatMap((verdict) =>
    verdict && verdict.quality !== "good" ? `${game.plies[verdict.ply].san} ${verdict.quality}` : [],
  );

/** Scores each position by `scoreAt(ply, only)`, prefers a move that is never played, and notes its searches. */
function scripted(scoreAt) {
  const searches = [];
  const search = async ({ plies }, nodes, { only }) => {
    searches.push([plies.length, nodes]);
    return { score: scoreAt(plies.length, only), line: ["a1a1"], nodes };
  };
  return { searches, judge: new Judge({ name: "Script", search }, THEORY) };
}

const CASES = splitGames(readFileSync(new URL("../../cases/review-marks.pgn", import.meta.url), "utf8"));
const BLUNDERS = [["Nf6 blunder"], ["Qxf7+ blunder"]];
for (const [index, pgn] of CASES.entries()) {
  test(pgn.headers.get("Event"), async () => {
    const game = gameFromPgn(pgn);
    const marks = marksOf(game, await judge.verdicts(game, { signal, look: "quick" }));
    assert.deepEqual(
      index < BLUNDERS.length ? marks.filter((mark) => mark.endsWith("blunder")) : marks,
      BLUNDERS[index] ?? [],
    );
  });
}

test("a try is right if it loses less than an inaccuracy, whatever the best move is", async () => {
  const fen = "r3r1k1/pp2b1pp/1q6/4N3/5Q2/8/PP3PPP/3R1RK1 b - - 0 1";
  const quality = async (from, move) => (await judge.attempt(from, move, { signal, nodes: NODES.doubt })).quality;
  assert.deepEqual([await quality(fen, "Qe6"), await quality(fen, "Qf6")], ["good", "blunder"]);
  assert.equal(await quality("6k1/5ppp/8/8/8/8/8/K2RR3 w - - 0 1", "Rd8"), "good");
  assert.equal(await quality("7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", "Qf7"), "blunder"); // stalemate
});

test("a mate that is lost or allowed is marked by how decided the game was", () => {
  const pairs = [
    [MATE - 3, 1200],
    [MATE - 3, 800],
    [MATE - 3, 300],
    [MATE - 1, MATE - 9],
    [-1200, 2 - MATE],
    [0, 2 - MATE],
    [9 - MATE, 1 - MATE],
  ];
  assert.deepEqual(
    pairs.map((pair) => moveQuality(...pair)),
    ["inaccuracy", "mistake", "blunder", "good", "inaccuracy", "blunder", "good"],
  );
});

test("the opening list excuses its moves and those as good, in any order, but not the Fool's Mate", async () => {
  const marks = async (pgn, scoreAt) =>
    marksOf(gameOf(pgn), await scripted(scoreAt).judge.verdicts(gameOf(pgn), { signal }));
  assert.deepEqual(await marks("1. e4 e5 2. f4", (ply) => (ply === 3 ? 130 : 0)), []);
  const unlisted = "1. Nf3 Nc6 2. e4 e5 3. h4";
  assert.deepEqual(await marks(unlisted, (ply) => (ply === 5 ? 80 : 0)), ["h4 inaccuracy"]);
  assert.deepEqual(await marks(unlisted, (ply, only) => (only ? -70 : ply === 5 ? 80 : 0)), []);
  const fools = gameOf("1. f3 e5 2. g4 Qh4#");
  assert.deepEqual(marksOf(fools, await judge.verdicts(fools, { signal, look: "quick" })), ["g4 blunder"]);
});

test("a name excuses a sound gambit, and no move that throws a piece away", async () => {
  const lastIsGood = async (pgn) =>
    (await judge.verdicts(gameOf(pgn), { signal, look: "quick" })).at(-1).quality === "good";
  const [jokes, gambits] = [
    ["1. e4 e5 2. Nf3 Nc6 3. Nxe5", "1. h4 d5 2. Rh3", "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. Bxf7+"],
    ["1. e4 e5 2. f4", "1. e4 c5 2. d4 cxd4 3. c3", "1. d4 Nf6 2. c4 e5"],
  ];
  for (const pgn of [...jokes, ...gambits]) assert.equal(await lastIsGood(pgn), gambits.includes(pgn), pgn);
  const tried = await judge.attempt(gameOf("1. e4 e5 2. Nf3 Nc6"), "Nxe5", { signal, nodes: NODES.usual });
  assert.equal(tried.quality, "blunder");
});

test("a mate that one search sees and the next does not is no change", async () => {
  for (const pgn of splitGames(readFileSync(new URL("../../cases/rook-mate-marks.pgn", import.meta.url), "utf8"))) {
    const game = gameFromPgn(pgn);
    assert.deepEqual(marksOf(game, await judge.verdicts(game, { signal, look: "quick" })), []);
  }
  const game = makeGame({ startFen: "4k3/pppp4/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1", moves: ["h4"] });
  const marks = async (before, after) =>
    marksOf(game, await scripted((ply) => (ply ? -after : before)).judge.verdicts(game, { signal }));
  assert.deepEqual([await marks(MATE - 9, 1200), await marks(MATE - 2, 1200)], [[], ["h4 inaccuracy"]]);
});

test("a waiting move is wrong where the mate itself is asked for", async () => {
  const quality = async (move, exact) =>
    (await judge.attempt("7k/8/6K1/8/8/8/8/R7 w - - 0 1", move, { signal, exact, nodes: NODES.usual })).quality;
  assert.deepEqual(
    [await quality("Rb1", false), await quality("Rb1", true), await quality("Ra8", true)],
    ["good", "inaccuracy", "good"],
  );
});

test("a blunder by repetition is explained, and makes no drill", async () => {
  const game = gameOf("1. e4 e5 2. Nf3 Qh4 3. Nxh4 Nc6 4. Nf3 Nb8 5. Nh4 Nc6 6. Nf3 Nb8 7. Nh4");
  const verdicts = await judge.verdicts(game, { signal, look: "quick" });
  assert.deepEqual([verdicts[12].quality, explain(game, verdicts[12]).motifs], ["blunder", ["repetition"]]);
  assert.deepEqual([makesDrill(game, verdicts[3]), makesDrill(game, verdicts[12])], [true, false]);
});

test("an answer that a person gave stays, with Stockfish's beside it", async () => {
  const { drills } = openStores();
  const given = {
    fen: "6k1/5ppp/8/8/8/8/r7/3R2K1 w - - 0 1",
    played: null,
    solution: ["g1f1"],
    refutation: [],
    theme: null,
    game: null,
    nodes: 0,
    received: true,
  };
  await drills.add([given]);
  await drills.correct([await judgeAgain(given, judge, { signal })]);
  const [{ solution, disputed }] = await drills.list();
  assert.deepEqual([solution, disputed], [["g1f1"], ["d1d8"]]);
});

test("a game's own evals give its marks before any search, and stand until a deeper look", async () => {
  const game = gameOf("1. h4 {[%eval 0]} a5 {[%eval 0.1]} 2. Rh3 {[%eval -4]} d5 {[%eval -4]} *");
  const { verdicts } = judgeMoves(game, Array(5).fill(null), Array(4).fill(null));
  assert.deepEqual(marksOf(game, verdicts), ["Rh3 blunder"]);
  const level = scripted(() => 0).judge;
  assert.deepEqual(marksOf(game, await level.verdicts(game, { signal })), ["Rh3 blunder"]);
  assert.deepEqual(marksOf(game, await level.verdicts(game, { signal, look: "deep" })), []);
});

test("a saved review goes on where it stopped, and serves a longer game too", async () => {
  const area = new MemoryArea();
  const recordOf = (pgn, name = "Script") => ReviewRecord.open(openStores({ area }), gameOf(pgn), name);
  const { judge, searches } = scripted(() => 0);
  const record = await recordOf("1. h4 a5 2. Rh3");
  for await (const { stage, progress, known } of judge.review(gameOf("1. h4 a5 2. Rh3"), { signal, look: "deep" })) {
    await record.save({ known, deep: true });
    if (stage === "deepening" && progress === 0.5) break;
  }
  const reloaded = await recordOf("1. h4 a5 2. Rh3");
  assert.equal(reloaded.deep, true);
  searches.length = 0;
  await judge.verdicts(gameOf("1. h4 a5 2. Rh3"), { signal, look: "deep", known: reloaded.known });
  assert.deepEqual(
    searches,
    [1, 0].map((ply) => [ply, NODES.deep]),
  );
  assert.deepEqual(
    (await Promise.all([recordOf("1. h4 a5 2. Rh3 d5"), recordOf("1. h4 b5"), recordOf("1. h4 a5", "Other")])).map(
      ({ known, deep }) => [known.length, deep],
    ),
    [
      [4, false],
      [2, false],
      [0, false],
    ],
  );
});

test("a search that is called off leaves the next its own answer, and background work waits its turn", async () => {
  const stopper = new AbortController();
  const finished = [];
  const endless = engine.search(makeGame({}), 1e12, { signal: stopper.signal });
  const mateIn1 = makeGame({ startFen: "6k1/5ppp/8/8/8/8/8/K2R4 w - - 0 1" });
  const searches = [true, false].map((background) =>
    engine
      .search(mateIn1, 1000, { signal, background })
      .then(({ score, line }) => finished.push([background, score, ...line])),
  );
  setTimeout(() => stopper.abort(new Error("called off")), 20);
  await assert.rejects(endless, /called off/);
  await Promise.all(searches);
  assert.deepEqual(
    finished,
    [false, true].map((background) => [background, MATE - 1, "d1d8"]),
  );
});

test("a crash settles every search, and impossible material is known beforehand", async () => {
  const crashing = new Stockfish((hear) => ({
    send: (command) => hear(command === "uci" ? "uciok" : "info string CRITICAL ERROR: Unsupported position."),
    close() {},
  }));
  for (const search of [1, 2].map(() => crashing.search(makeGame({}), 1000, { signal })))
    await assert.rejects(search, /Unsupported position/);
  assert.deepEqual(
    ["k7/8/8/8/8/8/PPPPPPP1/1Q2K2Q b - - 0 1", "k7/8/8/8/8/8/PPPPPPPP/1Q2K2Q b - - 0 1"].map(stockfishAccepts),
    [true, false],
  );
});
