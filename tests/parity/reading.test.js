// The page's half. tests/chess_gpt/games/test_pgn.py and core/test_positions.py hold Python to the same lists.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { parseFen } from "../../site_src/js/rules/fen.js";
import { makeUci } from "../../site_src/js/rules/moves.js";
import { checkGame, readGames, readPgnFile, splitGames } from "../../site_src/js/rules/pgn.js";
import { Report } from "../../site_src/js/rules/report.js";
import { MATE } from "../../site_src/js/rules/score.js";
import { readJson } from "../js/support/games.js";

const SHARED = readJson("tests/parity/reading.json");
const GAME = `${SHARED.tags}${SHARED.moves}\n\n`;

const caseBytes = (name) => readFileSync(new URL(`../cases/${name}`, import.meta.url));
const uci = (game) => game.moves.map(makeUci).join(" ");

function read(text) {
  const report = new Report();
  return { games: [...readGames(text, report)], report };
}

for (const [name, { note, ...expected }] of Object.entries(readJson("tests/cases/pgn/expected.json"))) {
  test(`reading ${name}`, async () => {
    const encoding = /^windows-125[01]/.exec(name)?.[0];
    const reading = readPgnFile(new File([caseBytes(`pgn/${name}`)], name), Infinity, { encoding });
    if (name.endsWith(".zst")) return assert.rejects(reading, /compressed/);
    const { games, report } = read(await reading);
    const found = {
      games: report.read,
      skipped: report.skipped,
      plies: report.plies,
      ratings: games.map((game) => [game.whiteElo, game.blackElo]),
      names: games.map((game) => [game.white, game.black]),
      results: games.map((game) => game.result),
    };
    for (const key in expected) assert.deepEqual(found[key], expected[key], note);
    assert.equal(splitGames(await reading).length, report.read + report.skipped);
  });
}

test("UTF-8 and UTF-16 are read in either byte order, with a mark or without", async () => {
  for (const mark of ["", "\ufeff"]) {
    const text = mark + GAME.replace("Ann", "Карпов");
    for (const bytes of [Buffer.from(text), Buffer.from(text, "utf16le"), Buffer.from(text, "utf16le").swap16()])
      assert.equal(read(await readPgnFile(new File([bytes], "games.pgn"))).games[0].white, "Карпов");
  }
});

test("moves and files as people write them give the same games", () => {
  const texts = [
    ...SHARED.same_moves.map((moves) => `${SHARED.tags}${moves}\n\n${GAME}`),
    ...SHARED.same_files.map(([old, replacement]) => GAME.repeat(2).replaceAll(old, replacement)),
  ];
  for (const text of texts) {
    const { games, report } = read(text);
    const found = games.map((game) => [uci(game), game.result, game.white, game.whiteElo]);
    assert.deepEqual([found, report.skipped], [Array(2).fill([SHARED.uci, "1-0", "Ann", 1500]), 0], text);
  }
});

test("a bad game is counted by its reason and costs no other", () => {
  const commented = GAME.replace(" e6", " {fine} e6");
  for (const [bad, reason] of SHARED.bad_games) {
    const { games, report } = read(`${commented}${bad}\n\n${commented}`);
    assert.deepEqual([games.map(uci), [...report.reasons]], [[SHARED.uci, SHARED.uci], [[reason, 1]]], bad);
  }
});

test("tags are interpreted", () => {
  for (const [tags, field, value] of SHARED.tag_values) {
    const found = read(`${tags}\n\n1. e4 *`).games[0][field.replace(/_(.)/, (_, letter) => letter.toUpperCase())];
    assert.deepEqual(found?.baseS ? [found.baseS, found.incrementS] : found, value, tags);
  }
});

test("every tag is kept in order, and evals and clocks stay with their moves", () => {
  const [game] = read(
    '[Annotator "Cy"]\n[event "Club"]\n\n{[%eval 9]} 1. f3 {[%clk 1:00:01.5] [%eval -0.5,22]} (1. e4 {[%eval 0.3]}) ' +
      "e5 2. g4 {Oops} {[%eval\n#-1]} {[%clk 0:09]} Qh4# {[%eval #0]} 0-1",
  ).games;
  assert.deepEqual([...game.headers].flat(), ["Annotator", "Cy", "Event", "Club"]);
  assert.deepEqual(game.scores, [-50, NaN, 1 - MATE, -MATE]);
  assert.deepEqual(game.clocks, [3601.5, NaN, 9, NaN]);
});

test("a file of EPD lines gives each position with its counters", () => {
  const position = "6k1/5ppp/8/8/8/8/8/R3K3 w - -";
  assert.deepEqual(
    splitGames(caseBytes("positions.epd").toString()).map((pgn) => checkGame(pgn).fen),
    [...Array(3).fill(`${position} 0 1`), `${position} 12 40`],
  );
});

test("a position is read as Python reads it", () => {
  for (const [text, fen] of SHARED.fens) {
    if (fen) assert.equal(parseFen(text).fen(), fen);
    else assert.throws(() => parseFen(text), /not a valid position/);
  }
  for (const fen of SHARED.chess960_fens) assert.throws(() => parseFen(fen), /Chess960/);
});
