import assert from "node:assert/strict";
import { after, test } from "node:test";

import { PuzzleRecord } from "../../../site_src/js/learn/puzzle-record.js";
import { PuzzleSession } from "../../../site_src/js/learn/puzzle-session.js";
import { choosePuzzle, parsePuzzles } from "../../../site_src/js/learn/puzzles.js";
import { Judge } from "../../../site_src/js/review/judge.js";
import { START_FEN } from "../../../site_src/js/rules/position.js";
import { startEngine, THEORY } from "../support/engine.js";
import { seededRandom } from "../support/games.js";
import { openTab } from "../support/saving.js";

const engine = startEngine();
after(() => engine.close(new Error("The tests are over.")));

const [MATE, FORK] = parsePuzzles(
  JSON.stringify({
    format: 2,
    puzzles: [
      ["mate", "6k1/p4ppp/8/8/8/8/8/K2RR3 b - - 0 1", "a7a6 d1d8", 600, ""],
      ["fork", "r3k3/p5p1/8/3N4/8/8/P6P/4K3 b - - 0 1", "a7a6 d5c7 e8d7 c7a8", 600, "fork short"],
    ],
  }),
);

function solving(puzzle, tab = openTab()) {
  const record = new PuzzleRecord(tab.storage.local, () => 600);
  const loadJudge = async () => new Judge(engine, THEORY);
  const session = new PuzzleSession(tab.storage, { puzzles: [puzzle], record, loadJudge });
  session.resume({ offset: 0, theme: null });
  return { session, record, attempt: session.current.value?.attempt, tab };
}

const sans = ({ view }) => view.plies.map(({ san }) => san).join(" ");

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

test("any mate solves a puzzle, which raises the rating and adds to the count from an earlier set", async () => {
  const tab = openTab();
  tab.storage.local.write("puzzlesSolved", ["774d01fe"]);
  const { attempt, record, session } = solving(MATE, tab);
  await attempt.play("e1e8");
  assert.deepEqual([attempt.view.status, [...record.solved()]], ["solved", ["774d01fe", "mate"]]);
  // By Glickman's steps, from 600 ± 250 against 600 ± 80.
  const { rating, deviation } = record.standing;
  assert.deepEqual([Math.round(rating), Math.round(deviation), session.current.value.item.change], [717, 205, 117]);
});

test("hints come in three steps, and a puzzle that needed one is a loss once and never a win", async () => {
  const { attempt, tab, record } = solving(FORK);
  const steps = [];
  for (let press = 0; press < 3; press++) steps.push((await attempt.hint(), attempt.view.note));
  assert.deepEqual(
    steps.map(({ arrows }) => arrows[0]?.uci),
    [undefined, "d5d5", "d5c7"],
  );
  const again = solving(FORK, openTab({ area: tab.area }));
  for (const uci of ["d5c7", "c7a8"]) await again.attempt.play(uci);
  const { rating, count } = record.standing;
  assert.deepEqual([again.attempt.view.status, record.solved().size, Math.round(rating), count], ["solved", 0, 483, 1]);
});

test("a wrong move is taken back and explained, a right one is answered, and a reload goes on from there", async () => {
  const { attempt, tab } = solving(FORK);
  await attempt.play("d5f6");
  const { status, note } = attempt.view;
  assert.deepEqual([status, sans(attempt), note.shows.slice(0, 2)], ["wrong", "a6", ["d5f6", "g7f6"]]);
  assert.match(note.text, /knight/);
  assert.doesNotMatch(note.text, /c7/);
  await attempt.play("d5c7");
  const reloaded = solving(FORK, openTab(tab)).attempt;
  assert.deepEqual([sans(attempt), sans(reloaded), reloaded.progress.clean], ["a6 Nc7+ Kd7", "a6 Nc7+ Kd7", false]);
});

test("a puzzle that ends before its point is hinted and explained by what follows", async () => {
  const { attempt, session } = solving({ ...FORK, moves: ["a7a6", "d5c7"] });
  await attempt.hint();
  assert.match(attempt.view.note.text, /two things/);
  await attempt.play("d5c7");
  assert.match(await session.lesson(attempt, new AbortController().signal), /rook.*Nxa8/);
});

test("where the coach sees no combination, the first hint is the puzzle's theme", async () => {
  const themes = ["endgame", "pawnEndgame", "defensiveMove"];
  const { attempt } = solving({ ...FORK, fen: "8/8/8/4k3/4p3/8/4K3/8 b - - 0 1", moves: ["e5d4", "e2d2"], themes });
  await attempt.hint();
  assert.equal(attempt.view.note.text, "Think of: defensive move.");
});

test("a sound move that is not the answer is told from a mistake", async () => {
  const { attempt } = solving({ ...FORK, fen: START_FEN, moves: ["e2e4", "e7e5"] });
  await attempt.play("c7c5");
  assert.match(attempt.view.note.text, /no fault with c5/);
});

test("the rating finds a solver's strength from far off", () => {
  const random = seededRandom(1);
  for (const strength of [700, 2300]) {
    const record = new PuzzleRecord(openTab().storage.local, () => 1500);
    for (let id = 0; id < 150; id++) {
      const { rating } = record.standing;
      record.note({ id: String(id), rating }, random() < 1 / (1 + 10 ** ((rating - strength) / 400)));
    }
    assert.ok(Math.abs(record.standing.rating - strength) < 130, `${record.standing.rating} for ${strength}`);
  }
});

test("a damaged puzzle is named", () => {
  assert.match(solving({ ...FORK, moves: ["a7a6", "d5d8"] }).session.caveat.value, /Puzzle fork is damaged.*d5d8/);
});
