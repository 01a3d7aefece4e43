import assert from "node:assert/strict";
import { test } from "node:test";

import { Chess } from "chess.js";

import { gameFromPgn, makePgn } from "../../../site_src/js/game/pgn.js";
import { MAX_IMPORT_BYTES, splitGames } from "../../../site_src/js/rules/pgn.js";
import { openApp } from "../support/app.js";
import { randomGame, sans } from "../support/games.js";

const opened = (text) => gameFromPgn(splitGames(text)[0]);

test("an exported game reads back the same, here and in chess.js", () => {
  for (let seed = 0; seed < 6; seed++) {
    const game = randomGame(seed);
    const pgn = makePgn(game);
    const back = opened(pgn);
    assert.deepEqual(
      [back.startFen, sans(back), back.seats, back.outcome, back.timeControl],
      [game.startFen, sans(game), game.seats, game.outcome, "600+5"],
    );
    assert.ok(
      pgn
        .split("\n\n")[1]
        .split("\n")
        .every((line) => line.length < 80),
    );
    // chess.js cannot read an escaped quote in a tag.
    const other = new Chess();
    other.loadPgn(pgn.replace(/\[White .*/, ""));
    assert.deepEqual(other.history(), sans(game));
  }
});

test("the site's own PGN keeps its ending, and imports as the game that was played", async () => {
  const endings = [
    [{ result: "0-1", reason: "resignation" }, "Normal"],
    [{ result: "1/2-1/2", reason: "agreement" }, "Normal"],
    [{ result: "0-1", reason: "time" }, "Time forfeit"],
    [{ result: "1/2-1/2", reason: "time" }, "Time forfeit"],
  ];
  for (const [outcome, termination] of endings) {
    const { app, socket } = openApp();
    await socket.play("e4");
    app.referee.commit({ ...app.state.game, outcome });
    for (const name of [null, "Ann"]) {
      const pgn = makePgn(app.state.game, { name });
      assert.ok(pgn.includes(`[BlackTitle "BOT"]\n[Termination "${termination}"]`), pgn);
      assert.deepEqual(opened(pgn).outcome, outcome);
      assert.equal(await app.archive.add(opened(pgn), "Ann"), app.state.game.id);
    }
  }
});

test("other sites' endings are read, and one that is not known is not guessed", () => {
  const reasons = [
    ["Ann won by resignation", "1-0", "resignation"],
    ["Ann won on time", "1-0", "time"],
    ["Game drawn by agreement", "1/2-1/2", "agreement"],
    ["Ann won - game abandoned", "1-0", ""],
    ["Rules infraction", "0-1", ""],
  ];
  for (const [tag, result, reason] of reasons)
    assert.deepEqual(opened(`[Termination "${tag}"]\n1. e4 e5 ${result}`).outcome, { result, reason });
  assert.equal(opened('[Termination "Normal"]\n1. f3 e5 2. g4 Qh4# 0-1').outcome.reason, "checkmate");
});

test("a line reads the same however it is written", () => {
  const spellings = [
    "1.e4 e5 2.Nf3 Nc6",
    "e2e4 e7e5 g1f3 b8c6",
    "e4, e5, Nf3, Nc6",
    "1 e4 e5 2 ♘f3 ♞c6",
    "\uFEFF1.\u00A0e4!? 1…e5 2. Nf3 (2. f4 {a (gambit}) 2... Nc6= $1 ½–½",
    "1. e4 ; best by test\r1. ... e5 2. Nf3 Nc6 1-0",
  ];
  for (const text of spellings) assert.deepEqual(sans(opened(text)), ["e4", "e5", "Nf3", "Nc6"], text);
});

test("a game that ran on past a repetition keeps its own result", () => {
  const shuffle = "Nf3 Nf6 Ng1 Ng8 ".repeat(3);
  assert.equal(opened(`${shuffle} 0-1`).outcome.result, "0-1");
  assert.equal(opened(`${shuffle} e4`).outcome, null);
});

test("bad input is refused with its cause", () => {
  const causes = [
    ["  ", /empty/],
    ["hello there", /"hello" is not a move/],
    ["1. e4 e5 2. Ke3", /White's move 2.*illegal/],
    ["1. e4 {oops e5", /comment.*never closed/],
    ["1. e4 (1. d4 e5", /variation.*never closed/],
    ['[Variant "Atomic"] 1. e4', /Atomic/],
    ["3k4/pp6/8/8/8/8/PP6/3R2K1 w - - 0 30", /not to move, is in check/],
    ["8/8/8 w", /8 ranks/],
    ["Nf3 Nf6 Ng1 Ng8 ".repeat(501), /limit is 2000/],
    ["x".repeat(MAX_IMPORT_BYTES + 1), /limit of 2 MB/],
  ];
  for (const [text, cause] of causes) assert.throws(() => opened(text), cause);
});

test(
  "the largest input, made of any one awkward piece, is read or refused without overflowing",
  { timeout: 60_000 },
  () => {
    for (const piece of ["(", "{", "[", '[a "', '" ', "!", "1", "a/", "e4 ", "+-"]) {
      for (const start of ["", "e4 x", '[a "']) {
        try {
          assert.ok(opened(start + piece.repeat((MAX_IMPORT_BYTES - 8) / piece.length) + "?x").plies.length <= 1);
        } catch (error) {
          assert.equal(error.name, "Error");
        }
      }
    }
  },
);

test("an imported game is exported with its own tags, and is saved once, with its evaluations", async () => {
  const tags = ['[Event "Hastings"]', '[Site "Hastings ENG"]', '[Date "1895.08.17"]', '[Round "10"]'];
  const more = ['[TimeControl "30/7200"]', '[ECO "C54"]', '[Result "1-0"]'];
  const pgn = `${[...more, ...tags].join("\n")}\n\n1. e4 {[%eval 0.3]} e5 1-0`;
  const { app } = openApp();
  const ids = [];
  for (const text of [pgn, pgn, pgn.replace("1895", "1896")]) ids.push(await app.archive.add(opened(text), null));
  assert.equal((await app.storage.games.list()).length, 2);
  const saved = await app.archive.read(ids[1]);
  const lines = makePgn(saved).split("\n");
  assert.deepEqual(
    saved.plies.map((ply) => ply.whiteCp),
    [30, null],
  );
  assert.deepEqual(lines.slice(0, 4), tags);
  for (const tag of more) assert.ok(lines.includes(tag), tag);
});
