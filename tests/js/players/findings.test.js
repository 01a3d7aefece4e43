import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { makeReport } from "../../../site_src/js/players/report.js";
import { clockBefore, gameOf, phaseOf } from "../../../site_src/js/players/game-review.js";
import { chanceOfAtLeast, proportion } from "../../../site_src/js/players/statistics.js";
import { seededRandom } from "../support/games.js";
import { newService } from "../support/players.js";
import { pgnOf } from "../support/sites.js";

const OPENINGS = readFileSync(new URL("../../../site_src/data/openings.tsv", import.meta.url), "utf8");
const near = (actual, expected) => assert.ok(Math.abs(actual - expected) < 1e-3, `${actual} is not ${expected}`);

async function annWith(...lines) {
  const service = newService();
  await service.addFiles([lines.map(([times, moves, tags]) => pgnOf(tags ?? {}, moves).repeat(times)).join("")], "Ann");
  return service;
}

test("intervals and tails are the textbook's", () => {
  const { low, high } = proportion(3, 10);
  near(low, 0.1078);
  near(high, 0.6032);
  near(chanceOfAtLeast(8, 10, 0.5), 56 / 1024);
  near(chanceOfAtLeast(10_001, 20_001, 0.5), 0.5);
});

test("the tree counts games and scores by position, in one colour", async () => {
  const service = await annWith(
    [3, "1. e4 e5 2. Nf3 Nc6 3. Bc4"],
    [1, "1. Nf3 Nc6 2. e4 e5 3. Bc4", { Result: "1/2-1/2" }],
    [1, "1. e4 e5 2. Nf3 Nc6 3. Bb5", { Result: "*" }],
    [2, "1. e4 e5 2. Nf3 Nc6 3. d4", { White: "Bo", Black: "Ann" }],
  );
  const after = async (color) =>
    (await service.branches("name:ann", color, ["e2e4", "e7e5", "g1f3", "b8c6"])).map(({ line, games, score }) => [
      line[4],
      games,
      score?.value,
    ]);
  assert.deepEqual(await after("w"), [
    ["f1c4", 4, 0.875],
    ["f1b5", 1, undefined],
  ]);
  assert.deepEqual(await after("b"), [["d2d4", 2, 0]]);
});

test("the tree offers no move that only another move order allows", async () => {
  const service = await annWith([1, "1. e4 e6 2. e5 d5 3. exd6"], [1, "1. e4 e6 2. e5 d5 3. d4"]);
  const after = async (line) => (await service.branches("name:ann", "w", line.split(" "))).map(({ line }) => line[4]);
  assert.deepEqual(await after("e2e4 e7e6 e4e5 d7d5"), ["e5d6", "d2d4"]);
  assert.deepEqual(await after("e2e4 d7d5 e4e5 e7e6"), ["d2d4"]);
});

test("a game opened from the report keeps its ratings and its site", async () => {
  const service = await annWith([
    1,
    "1. e4",
    { White: "Bo", Black: "Ann", WhiteElo: 900, BlackElo: 800, Site: "Chess.com" },
  ]);
  const { seats, tags } = gameOf((await service.reportGames("name:ann"))[0].game);
  assert.deepEqual([seats.w.elo, seats.b.elo, tags.Site, tags.White], [900, 800, "Chess.com", undefined]);
});

test("it finds where the player leaves theory, and only the bad lines that chance does not explain", async () => {
  const lost = { Result: "0-1" };
  const service = await annWith(
    [40, "1. e4 e5 2. Nf3 Nc6 3. Rg1 a6 4. Rh1"],
    [20, "1. e4 e5 2. Nf3 d6", lost],
    [20, "1. e4 e5 2. Nf3 d6"],
    [14, "1. e4 c5 2. Nf3 d6", lost],
    [3, "1. e4 c6", lost],
    [14, "1. e4 e6", { ...lost, WhiteElo: 1200, BlackElo: 2000 }],
  );
  const { departures, weakLines } = await service.highlights("name:ann", "w", OPENINGS);
  assert.deepEqual(
    departures.map(({ line, games }) => [line.at(-1), games]),
    [["h1g1", 40]],
  );
  assert.deepEqual(
    weakLines.map(({ line }) => line.join(" ")),
    ["e2e4 c7c5"],
  );
});

/** Games of 30 moves. Some days are worse than others, as with people. */
function simulated(seed, games, rateOf) {
  const random = seededRandom(seed);
  return Array.from({ length: games }, (_, number) => {
    const form = 2 * random();
    const moves = Array.from({ length: 30 }, (_, move) => {
      const phase = ["opening", "middlegame", "endgame"][Math.floor(move / 10)];
      const mistake = { verdict: { before: 0, after: -300 }, fen: `${number}/${move} w - -`, theme: "hungPiece" };
      const timeLeft = move < 25 ? "plenty" : "little";
      return { phase, timeLeft, expected: 0.08, mistake: random() < form * rateOf(phase, number) ? mistake : null };
    });
    return {
      game: { id: String(number), result: "1-0", color: "w" },
      review: { judge: "Stockfish", moves, lastCp: 0 },
    };
  });
}

test("an average player is seldom told of a weakness or a trend", () => {
  const reports = Array.from({ length: 200 }, (_, seed) =>
    makeReport(
      [],
      simulated(seed * 7919, 20, () => 0.08),
    ),
  );
  assert.ok(reports.filter(({ rates }) => rates.some(({ weak }) => weak)).length <= 10);
  assert.ok(reports.filter(({ trend }) => trend.change).length <= 10);
});

test("a real weakness and a real trend are found", () => {
  const { rates } = makeReport(
    [],
    simulated(1, 50, (phase) => (phase === "middlegame" ? 0.2 : 0.03)),
  );
  assert.deepEqual(
    rates.filter(({ weak }) => weak).map(({ name }) => name),
    ["middlegame"],
  );
  assert.equal(
    makeReport(
      [],
      simulated(1, 50, (_, number) => (number < 25 ? 0.16 : 0.04)),
    ).trend.change,
    "better",
  );
});

test("losses are sorted by how they ended and why, and a position is repeated only across games", async () => {
  const lost = (Termination, moves) => [1, moves, { Result: "0-1", Termination, Black: Termination }];
  const service = await annWith(
    lost("Normal", "1. f3 e5 2. g4 Qh4#"),
    lost("Time forfeit", "1. e4"),
    lost("timeout_tim won on time", "1. e4"),
    lost("on time won by resignation", "1. e4"),
    [1, "1. d4"],
  );
  const mistake = { verdict: { before: 0, after: -900 }, fen: "same w - - 0 2", theme: "allowedMate" };
  const slip = { phase: "opening", timeLeft: null, expected: 0.1, mistake };
  const reviews = [
    [[slip, slip], -900],
    [[], 50],
    [[], -400],
    [[], 0],
    [[slip], 900],
  ];
  for (const [index, { game }] of (await service.reportGames("name:ann")).entries())
    await service.keepReview("name:ann", {
      id: game.id,
      judge: "Stockfish",
      moves: reviews[index][0],
      lastCp: reviews[index][1],
    });
  const { endings, causes, repeated } = await service.report("name:ann");
  const counts = (parts) => Object.fromEntries(parts.map(({ name, count }) => [name, count]));
  assert.deepEqual(counts(endings), { time: 2, checkmate: 1, resignation: 1 });
  assert.deepEqual(counts(causes), { mistake: 1, time: 1, outplayed: 1, "gave up": 1 });
  assert.deepEqual(
    repeated.map(({ games }) => games),
    [2],
  );
});

test("a move's phase and time left come from the position and the mover's own clock", () => {
  assert.equal(phaseOf("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b KQkq - 0 10"), "opening");
  assert.equal(phaseOf("r1bq1rk1/8/8/8/8/8/8/R2Q1RK1 w - - 0 11"), "middlegame");
  assert.equal(phaseOf("r2q1rk1/8/8/8/8/8/8/R2Q1RK1 w - - 0 9"), "endgame");
  const berserk = { timeControl: "120+0", clocksS: [60, 120, 40, 50, 10, 40, 9] };
  const left = [0, 4, 5, 6].map((ply) => clockBefore(berserk, ply).timeLeft);
  assert.deepEqual(left, ["plenty", "plenty", "some", "little"]);
  assert.deepEqual(clockBefore({ timeControl: "60+0", clocksS: [] }, 5), { clockS: null, timeLeft: null });
});
