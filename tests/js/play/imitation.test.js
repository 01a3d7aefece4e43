import assert from "node:assert/strict";
import { test } from "node:test";

import { readRepertoire, writeRepertoire } from "../../../site_src/js/bundle/repertoire.js";
import { imitationOf, learnHabits, makeBook, personaOf } from "../../../site_src/js/play/imitation.js";
import { Player } from "../../../site_src/js/play/player.js";
import { playingPolicy } from "../../../site_src/js/play/policy.js";
import { moveFrom, moveTo } from "../../../site_src/js/rules/moves.js";
import { replay } from "../../../site_src/js/rules/parse-move.js";
import { readJson } from "../support/games.js";

const python = readJson("tests/fixtures/repertoire.json");
const games = python.games.map((game) => ({ ...game, moves: replay(null, game.moves).stack }));
const { book, habits } = python.repertoire;

/** As `stub` in tests/repertoire_fixture.py. */
async function stub(_history, legal, { moverElo, style }) {
  const weights = legal.flatMap((move) => {
    const [from, to] = [moveFrom(move), moveTo(move)];
    const good = 1 + ((7 * from + 13 * to + (moverElo ?? 0)) % 23) + to / 64;
    return [good, 1, 2, from % 3].map((weight) => weight * (style && to % 8 === 2 ? 30 : 1));
  });
  const total = weights.reduce((sum, weight) => sum + weight);
  return { policy: weights.map((weight) => weight / total), chances: 0 };
}

const playerOf = (repertoire) =>
  new Player(stub, { levels: [], persona: null }, repertoire && imitationOf(stub, writeRepertoire(repertoire)));

test("the book counts a game once in a position, and a game is no company for itself", () => {
  const bookOf = (line) => makeBook([{ color: "w", moves: replay(null, line.split(" ")).stack }]);
  const shuffle = "e4 e5 Nf3 d6 d4 Nf6 Nc3 Nbd7 Bc4 Be7 Ng5 Rf8 Nf3 Rh8 Ng5 Rf8 Nf3 Rh8 Ng5 Rf8 Nf3 Rh8 Ng5 Rf8 a3";
  assert.deepEqual(Object.values(bookOf(shuffle)).flatMap(Object.values), Array(7).fill(1));
});

test("the persona, book and habits are Python's", async () => {
  assert.deepEqual(personaOf(games), python.persona);
  assert.deepEqual(makeBook(games), book);
  assert.deepEqual(await learnHabits(games, stub), habits);
});

test("forecasts and playing policies are Python's, with and without a style", async () => {
  const player = playerOf({ name: "Ann", book, habits });
  for (const { moves, style, shares } of python.forecasts) {
    const analysis = await player.forecast({ moves, style: style && { attributes: [1] } }, {});
    const position = replay(null, moves);
    const played = python.levels.map((level) =>
      playingPolicy({ position, analysis, search: null, level, manners: true }),
    );
    for (const [column, ranked] of [analysis.moves, ...played].entries()) {
      for (const { uci, probability } of ranked)
        assert.ok(Math.abs(probability - shares[uci][column]) < 2e-5, `${uci} after ${moves}: ${probability}`);
    }
  }
});

test("a thought says how often the player has been here, and analysis goes without the repertoire", async () => {
  const player = playerOf({ name: "Ann", book, habits });
  assert.deepEqual((await player.consider({ moves: [] })).analysis.book, { name: "Ann", games: 6 });
  assert.deepEqual((await player.consider({ moves: ["h4", "h5"] })).analysis.book, { name: "Ann", games: 0 });
  assert.deepEqual(await player.analyse({ moves: [] }), await playerOf(null).analyse({ moves: [] }));
});

test("a repertoire of a newer format is refused", () => {
  assert.throws(() => readRepertoire(new TextEncoder().encode('{"format":2}')), /format 2/);
});
