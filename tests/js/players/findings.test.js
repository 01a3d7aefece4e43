import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { makeGame } from "../../../site_src/js/game/record.js";
import { ALL_GAMES } from "../../../site_src/js/players/games.js";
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

const fenAfter = (line) => makeGame({ moves: line.split(" ") }).plies.at(-1).fen;
async function movesAfter(service, line, color = "w") {
  const { moves } = await service.tree("name:ann", color, fenAfter(line));
  return moves.map(({ uci, games, score }) => [uci, games, score?.value]);
}

test("the tree counts games and scores by position, in one colour", async () => {
  const service = await annWith(
    [3, "1. e4 e5 2. Nf3 Nc6 3. Bc4"],
    [1, "1. Nf3 Nc6 2. e4 e5 3. Bc4", { Result: "1/2-1/2" }],
    [1, "1. e4 e5 2. Nf3 Nc6 3. Bb5", { Result: "*" }],
    [2, "1. e4 e5 2. Nf3 Nc6 3. d4", { White: "Bo", Black: "Ann" }],
  );
  assert.deepEqual(await movesAfter(service, "e4 e5 Nf3 Nc6"), [
    ["f1c4", 4, 0.875],
    ["f1b5", 1, undefined],
  ]);
  assert.deepEqual(await movesAfter(service, "e4 e5 Nf3 Nc6", "b"), [["d2d4", 2, 0]]);
});

test("the tree offers no move that only another move order allows", async () => {
  const service = await annWith([1, "1. e4 e6 2. e5 d5 3. exd6"], [1, "1. e4 e6 2. e5 d5 3. d4"]);
  const after = async (line) => (await movesAfter(service, line)).map(([uci]) => uci);
  assert.deepEqual(await after("e4 e6 e5 d5"), ["e5d6", "d2d4"]);
  assert.deepEqual(await after("e4 d5 e5 e6"), ["d2d4"]);
});

const SICILIAN = "e4 c5 Nf3 Nc6 d4 cxd4 Nxd4 Nf6 Nc3";
const [SHORT_WAY, LONG_WAY] = [`${SICILIAN} e5 Ndb5 d6 Bg5 a6`, `${SICILIAN} e6 Ndb5 d6 Bf4 e5 Bg5 a6`];

test("move orders of different length meet, and the games behind a move are listed with the latest first", async () => {
  const service = await annWith(
    [1, `${SHORT_WAY} Na3 b5`, { Date: "2024.03.01", WhiteElo: 1700 }],
    ...["Bo", "Cy", "Di"].map((Black) => [1, `${LONG_WAY} Na3 b5`, { Date: "2024.03.02", Black, Result: "0-1" }]),
    [1, `${LONG_WAY} Bxf6`, { Date: "2024.03.03", Result: "*" }],
  );
  for (const line of [SHORT_WAY, LONG_WAY]) assert.deepEqual((await movesAfter(service, line))[0], ["b5a3", 4, 0.25]);
  const behind = (which) => service.gamesBehind("name:ann", "w", fenAfter(SHORT_WAY), which);
  const games = await behind({ uci: "b5a3", count: 9 });
  assert.deepEqual(
    games.map(({ ply, result, whiteElo }) => [ply, result, whiteElo]),
    [...Array(3).fill([16, "0-1", null]), [14, "1-0", 1700]],
  );
  assert.match(await service.gamePgn("name:ann", games[3].id), /2024.03.01[^]*5. Nc3 e5/);
  assert.deepEqual(
    (await behind({ uci: null, count: 1 })).map(({ uci }) => uci),
    ["g5f6"],
  );
});

test("a game that repeats a position counts there once, and the highlights join move orders too", async () => {
  const service = await annWith([1, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8 e4"]);
  assert.deepEqual(await movesAfter(service, "Nf3 Nf6"), [["f3g1", 1, 1]]);
  assert.deepEqual((await service.highlights("name:ann", "w", OPENINGS)).departures, []);
  const twoWays = await annWith([1, "e4 e5 Nf3 Nc6 Rg1"], [1, "e3 e6 e4 e5 Nf3 Nc6 Rg1"]);
  const [{ line, games }] = (await twoWays.highlights("name:ann", "w", OPENINGS)).departures;
  assert.deepEqual([line.join(" "), games], ["e2e4 e7e5 g1f3 b8c6 h1g1", 2]);
});

test("every position of every game is found, with each player who was in it", async () => {
  const service = newService();
  const lines = ["e4 a6 e5 f5 exf6 a5 fxg7 a4 gxh8=N a3 Nf3 axb2 Be2 bxa1=Q O-O", "d4 a6 Bf4 e5 Bxe5 Bb4+ c3"];
  const rookEnding = { FEN: "4k3/8/8/8/8/8/4P3/R3K3 w - - 0 50", White: "Cy" };
  const pgn = lines.map((line) => pgnOf({}, line)).join("") + pgnOf(rookEnding, "50. Ra7 Kd8");
  for (const name of ["Ann", "Bo"]) await service.addFiles([pgn], name);
  await service.update("name:ann", { filter: { ...ALL_GAMES, color: "b" } });
  const found = async (fen) =>
    (await service.gamesAt(fen)).map(({ name, count, games: [{ ply, uci }] }) => [name, count, ply, uci]);
  for (const line of lines) {
    const { plies } = makeGame({ moves: line.split(" ") });
    for (const [ply, { fen }] of plies.entries()) {
      const visit = [1, ply + 1, plies[ply + 1]?.uci ?? null];
      assert.deepEqual(await found(fen), [
        ["Ann", ...visit],
        ["Bo", ...visit],
      ]);
    }
  }
  assert.deepEqual(await found("4k3/R7/8/8/8/8/4P3/4K3 b - - 0 1"), [["Bo", 1, 1, "e8d8"]]);
  assert.deepEqual(await found(fenAfter("h4")), []);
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
