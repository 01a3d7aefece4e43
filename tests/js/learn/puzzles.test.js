import assert from "node:assert/strict";
import { test } from "node:test";

import { PuzzleSession } from "../../../site_src/js/learn/puzzle-session.js";
import { choosePuzzle, parsePuzzles } from "../../../site_src/js/learn/puzzles.js";
import { openTab } from "../support/saving.js";

const MATE = {
  id: "mate",
  fen: "6k1/p4ppp/8/8/8/8/8/K2RR3 b - - 0 1",
  moves: ["a7a6", "d1d8"],
  rating: 600,
  themes: [],
};
const FORK = {
  id: "fork",
  fen: "r3k3/p7/8/3N4/8/8/P7/4K3 b - - 0 1",
  moves: ["a7a6", "d5c7", "e8d7", "c7a8"],
  rating: 600,
  themes: [],
};

function solving(puzzle, tab = openTab()) {
  const session = new PuzzleSession(tab.storage, [puzzle]);
  session.resume({ rating: 600, theme: null });
  return { session, attempt: session.current.value?.attempt, tab };
}

const sans = ({ plies }) => plies.map(({ san }) => san).join(" ");

test("a puzzle is chosen by theme and rating, and those already met come last", () => {
  const puzzles = [800, 1500, 2000].map((rating) => ({
    id: String(rating),
    rating,
    themes: rating > 1500 ? ["pin"] : ["fork"],
  }));
  const choose = (wanted) =>
    choosePuzzle(puzzles, { rating: 1400, theme: null, met: new Set(), ...wanted }, () => 0)?.id;
  assert.deepEqual(
    [
      {},
      { theme: "pin" },
      { met: new Set(["1500"]), theme: "fork" },
      { theme: "pin", lastId: "2000" },
      { theme: "skewer" },
    ].map(choose),
    ["1500", "2000", "800", "2000", undefined],
  );
  assert.throws(() => parsePuzzles('{"format":3}'), /format 3/);
});

test("any mate solves a puzzle", async () => {
  const { attempt, session } = solving(MATE);
  await attempt.play("e1e8");
  assert.deepEqual([attempt.status, attempt.clean, [...session.record.solved()]], ["solved", true, ["mate"]]);
});

test("a puzzle whose move was once shown never counts as solved", async () => {
  const { attempt, tab } = solving(MATE);
  attempt.reveal();
  const again = solving(MATE, openTab({ area: tab.area }));
  await again.attempt.play("d1d8");
  const { record } = again.session;
  assert.deepEqual([again.attempt.status, [...record.solved()], [...record.seen()]], ["solved", [], ["mate"]]);
});

test("a wrong move is taken back and a right one answered, and a reload goes on from there", async () => {
  const { attempt, tab } = solving(FORK);
  await attempt.play("d5f6");
  assert.deepEqual([attempt.status, sans(attempt)], ["wrong", "a6"]);
  const answering = attempt.play("d5c7");
  assert.deepEqual([attempt.status, attempt.wanted], ["right", null]);
  const reloaded = solving(FORK, openTab(tab)).attempt;
  assert.deepEqual([sans(reloaded), reloaded.wanted, reloaded.clean], ["a6 Nc7+ Kd7", "c7a8", false]);
  await answering;
  assert.equal(sans(attempt), "a6 Nc7+ Kd7");
});

test("a damaged puzzle is named", () => {
  assert.match(solving({ ...FORK, moves: ["a7a6", "d5d8"] }).session.fault.value, /Puzzle fork is damaged.*d5d8/);
});
