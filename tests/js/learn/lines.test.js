import assert from "node:assert/strict";
import { after, test } from "node:test";

import { departuresOf, gapsIn } from "../../../site_src/js/learn/coverage.js";
import { follow, followed } from "../../../site_src/js/learn/followed.js";
import { rivalsHabits } from "../../../site_src/js/learn/habits.js";
import { drawLine, LineSession } from "../../../site_src/js/learn/line-session.js";
import { readChapters, Repertoire, sideOf } from "../../../site_src/js/learn/repertoire.js";
import { Judge } from "../../../site_src/js/review/judge.js";
import { START_FEN } from "../../../site_src/js/rules/position.js";
import { readImport } from "../../../site_src/js/study/reading.js";
import { makeStudy } from "../../../site_src/js/study/record.js";
import { startEngine, THEORY } from "../support/engine.js";
import { seededRandom } from "../support/games.js";
import { openTab } from "../support/saving.js";

const WHITE = `1. e4 e5 (1... c5 2. Nf3 {Open it. [%cal Gd2d4]} d6 3. d4 cxd4) (1... e6 2. d4 (2. d3) (2. Ke2??))
  2. Nf3 Nc6 (2... d6 3. d4) 3. Bb5 (3. Ng5?!) *

1. e4 e5 2. Nf3 *`;
const PLAYED = {
  e4: { e7e5: 0.5, c7c5: 0.3, d7d5: 0.15, e7e6: 0.05 },
  "e4 e5 Nf3": { b8c6: 0.6, g8f6: 0.2, d7d6: 0.2 },
  "e4 c5 Nf3": { b8c6: 0.6, d7d6: 0.4 },
};
const { signal } = new AbortController();
const engine = startEngine();
after(() => engine.close(new Error("The tests are over.")));
const loadJudge = async () => new Judge(engine, THEORY);

const sans = (plies) => plies.map(({ san }) => san).join(" ");
const habits = async ({ plies }) =>
  Object.entries(PLAYED[sans(plies)] ?? {}).map(([uci, probability]) => ({ uci, probability }));
const studyOf = async (pgn) => makeStudy((await readImport(pgn)).trees, "study");
const chaptersOf = async (pgn) => readChapters(await studyOf(pgn));
const repertoireOf = async (pgn, color = "w") => new Repertoire(await chaptersOf(pgn), color);
const linesOf = ({ lines }) => lines.map(({ nodes }) => sans(nodes));

async function drilling(pgn, tab = openTab(), color = "w") {
  const choice = { study: "study", color, player: null };
  const repertoire = await repertoireOf(pgn, color);
  const session = new LineSession(tab.storage, { choice, repertoire, habits, loadJudge, random: () => 0 });
  await session.resume();
  return { session, attempt: session.current.value?.attempt, tab };
}

test("lines end on the player's move, and leave out repeats and the player's marked mistakes", async () => {
  assert.deepEqual(linesOf(await repertoireOf(WHITE)), [
    "e4 e5 Nf3 Nc6 Bb5",
    "e4 e5 Nf3 d6 d4",
    "e4 c5 Nf3 d6 d4",
    "e4 e6 d4",
    "e4 e6 d3",
  ]);
  assert.deepEqual(linesOf(await repertoireOf("1. e4 e5 2. Qh5?! -- 3. Qxe5+ *", "b")), ["e4 e5"]);
  assert.deepEqual(linesOf(await repertoireOf("1. e4 e5 2. Qh5?! *")), ["e4 e5 Qh5"]);
});

test("the player's side is the one that is named, or else the one that has no choices", async () => {
  const black = "1. e4 (1. d4 Nf6) (1. c4 e5) 1... c6 2. d4 d5 *";
  const sides = [WHITE, black, `[Orientation "white"]\n\n${black}`, "1. e4 c5 *"].map(chaptersOf);
  assert.deepEqual((await Promise.all(sides)).map(sideOf), ["w", "b", "w", "b"]);
});

test("the other side's moves come as often as they are played", async () => {
  const [{ lines }, random, counts] = [await repertoireOf(WHITE), seededRandom(1), [0, 0, 0, 0, 0]];
  for (let turn = 0; turn < 2000; turn++)
    counts[lines.indexOf(await drawLine(lines, { color: "w", habits, random, signal }))]++;
  for (const [index, share] of [0.375, 0.125, 0.3, 0.025, 0.025].entries())
    assert.ok(Math.abs(counts[index] / 2000 - share / 0.85) < 0.03, String(counts));
});

test("a rival's games outweigh what people play, which takes over where they have none", async () => {
  const [{ nodes }] = (await repertoireOf(WHITE)).lines;
  const rival = rivalsHabits(async (fen) => (fen === nodes[0].fen ? [{ uci: "e7e6", games: 9 }] : []), habits);
  const likeliest = async (plies) => (await rival({ startFen: START_FEN, plies: nodes.slice(0, plies) }, signal))[0];
  assert.deepEqual(
    [await likeliest(1), await likeliest(3)].map(({ uci, probability }) => [uci, probability.toFixed(3)]),
    [
      ["e7e6", "0.905"],
      ["b8c6", "0.600"],
    ],
  );
});

test("the gaps are ranked by the chance of meeting them, and a transposition is none", async () => {
  const gaps = async (pgn, count) =>
    (await gapsIn(await repertoireOf(pgn), habits, { count, signal })).map(
      ({ line, chance }) => `${sans(line.plies)} ${Math.round(100 * chance)}`,
    );
  assert.deepEqual(await gaps(WHITE, 9), ["e4 c5 Nf3 Nc6 18", "e4 d5 15", "e4 e5 Nf3 Nf6 10"]);
  assert.deepEqual(await gaps(`${WHITE}\n\n1. Nf3 c5 2. e4 Nc6 3. d4 *`, 1), ["e4 d5 8"]);
});

test("games leave a repertoire where they last stood in it, and the player's own lapses come first", async () => {
  const games = ["e4 d5 exd5", "e4 d5", "e4 e5 Nf3 Nc6 Bc4", "e4 e5 Nf3 Nc6 Bb5 a6", "Nf3 d6 e4 c5 d4 cxd4", "e4 e5"];
  const own = games.map((moves, id) => ({ id, startFen: START_FEN, moves: moves.split(" ") }));
  assert.deepEqual(
    departuresOf(await repertoireOf(WHITE), own).map(({ line, own, games }) => [sans(line.plies), own, games]),
    [
      ["e4 e5 Nf3 Nc6 Bc4", true, [2]],
      ["e4 d5", false, [0, 1]],
    ],
  );
});

test("a line is played whole with its comments, and another move of the repertoire costs nothing", async () => {
  const pgn = "1. e4 c5 {Sicilian. [%cal Gg1f3]} 2. Nf3 (2. c3) *";
  const { attempt, tab } = await drilling(pgn);
  await attempt.play("e2e4");
  assert.deepEqual([sans(attempt.view.plies), attempt.view.note.text], ["e4 c5", "Sicilian."]);
  await attempt.play("c2c3");
  assert.deepEqual([attempt.view.status, attempt.progress.clean], ["other", true]);

  const { session, attempt: reloaded } = await drilling(pgn, openTab(tab));
  await reloaded.play("g1f3");
  await session.next();
  assert.deepEqual([reloaded.view.status, sans(session.current.value.item.nodes)], ["solved", "e4 c5 c3"]);
});

test("a move outside the repertoire is explained if it is a mistake as well", async () => {
  const { attempt } = await drilling("1. e4 e5 2. Nf3 *");
  for (const uci of ["e2e4", "f1a6"]) await attempt.play(uci);
  assert.match(attempt.view.note.text, /^Ba6 is not in your repertoire\. .*bishop/);
});

test("a repertoire that was dropped counts again once it is opened", async () => {
  const { session, tab } = await drilling("1. e4 *");
  await tab.storage.studies.save(await studyOf("1. e4 *"));
  follow(tab.storage, "study", null);
  const before = await followed(tab.storage, 0);
  await session.resume();
  assert.deepEqual([before.length, (await followed(tab.storage, 0)).length], [0, 1]);
});

test("a line keeps its schedule when the study grows, and a missed one comes back sooner", async () => {
  const tab = openTab();
  await tab.storage.studies.save(await studyOf("1. e4 *"));
  const due = async (days) => (await followed(tab.storage, Date.now() + days * 86_400_000))[0].due;
  const first = await drilling("1. e4 e5 *", tab, "b");
  await first.attempt.play("e7e5");
  await first.session.next();
  assert.deepEqual([first.session.current.value, await due(0)], [null, 0]);

  const { attempt } = await drilling("1. d4 (1. e4 e5) 1... d5 *", tab, "b");
  assert.deepEqual([sans(attempt.view.plies), await due(0)], ["d4", 1]);
  await attempt.play("g8f6");
  assert.deepEqual(
    [attempt.view.note.text, await due(0), await due(1.5), await due(9)],
    ["Nf6 is not in your repertoire.", 0, 1, 2],
  );
});
