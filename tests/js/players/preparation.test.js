import assert from "node:assert/strict";
import { after, test } from "node:test";

import { makeGame } from "../../../site_src/js/game/record.js";
import { kindOf, ranked } from "../../../site_src/js/players/preparation/finds.js";
import { annotate, movesOf, planOf, studyOf } from "../../../site_src/js/players/preparation/notes.js";
import { repeatsOf } from "../../../site_src/js/players/preparation/repeats.js";
import { findErrors } from "../../../site_src/js/players/preparation/search.js";
import { Judge } from "../../../site_src/js/review/judge.js";
import { replay } from "../../../site_src/js/rules/parse-move.js";
import { describeMoves } from "../../../site_src/js/rules/san.js";
import { exportPgn } from "../../../site_src/js/study/record.js";
import { startEngine, THEORY } from "../support/engine.js";

const engine = startEngine();
const judge = new Judge(engine, THEORY);
after(() => engine.close(new Error("The tests are over.")));

const ucis = (line) => makeGame({ moves: line.split(" ") }).plies.map(({ uci }) => uci);
/** Black's games, oldest first. */
const gamesOf = (...lines) =>
  lines.flatMap(([times, line]) => Array.from({ length: times }, () => ({ color: "b", moves: ucis(line).join(" ") })));

async function findsIn(games, model) {
  const sources = { judge, model, movesAt: async () => [], signal: new AbortController().signal };
  let finds;
  for await (const news of findErrors({ color: "b", persona: null, ...repeatsOf(games) }, sources)) ({ finds } = news);
  return finds;
}
const outline = (finds) => finds.map((find) => [movesOf(find).key, find.times, kindOf(find)]);

const [HUNG_QUEEN, HUNG_BISHOP] = ["e4 e5 Nf3 Qh4", "d4 e6 c4 Ba3"];

test("a way's chance is that of their moves alone, and recent games count for more", () => {
  const chanceOf = (games, line) =>
    repeatsOf(games).repeats.find(({ ways }) => ways[0].line.join() === ucis(line).join());
  const rare = chanceOf(gamesOf([200, "d4 d5"], [20, "a3 e5 b3 d5"]), "a3 e5 b3 d5");
  assert.ok(rare.ways[0].chance > 0.85);
  const changed = gamesOf([20, "e4 e5"], [20, "e4 c5"]);
  const [old, recent] = ["e4 e5", "e4 c5"].map((line) => chanceOf(changed, line).ways[0].chance);
  assert.ok(Math.abs(recent / old - 2) < 1e-9);
});

test("an error counts once a game, by whatever move order", async () => {
  const games = gamesOf([2, HUNG_QUEEN], [1, "Nf3 e5 e4 Qh4"], [1, "e4 e5 Nf3 Nc6 Ng1 Nb8 Nf3 Qh4"], [1, HUNG_BISHOP]);
  const finds = await findsIn(games);
  assert.deepEqual(outline(finds), [[HUNG_QUEEN, 3, "sound"]]);
  const [{ of, lossCp, refutation, costsCp }] = finds;
  assert.deepEqual([of, lossCp > 500, refutation[0], costsCp.length], [4, true, "f3h4", 2]);
});

test("an error that needs a poor move of yours, or that they have corrected, comes after the sound ones", async () => {
  const afterPoorMove = "e4 e5 Ba6 h6";
  const games = gamesOf(
    [4, HUNG_QUEEN],
    [3, "e4 e5 Nf3 Nc6"],
    [9, afterPoorMove],
    [2, HUNG_BISHOP],
    [2, "d4 e6 c4 d5"],
  );
  const finds = await findsIn(games);
  assert.deepEqual(outline(finds), [
    [HUNG_BISHOP, 2, "sound"],
    [afterPoorMove, 9, "risky"],
    [HUNG_QUEEN, 4, "corrected"],
  ]);
  assert.deepEqual(planOf(finds), [finds[0]]);
  assert.ok(finds[1].costsCp[1] > 250);
  assert.match(annotate(finds[2], { name: "Ann", color: "b", mine: false }).history, /4 of 7 games.*they now play Nc6/);
});

test("an error is not corrected by another error, nor by a move that only another order allows", async () => {
  const worse = await findsIn(gamesOf([4, HUNG_QUEEN], [3, "e4 e5 Nf3 Qg5"]));
  assert.deepEqual(worse.map(kindOf), ["sound", "sound"]);
  const [kingMoved, unmoved] = ["e4 e5 Nf3 Nf6 Nc3 Bc5 Ng1 Ke7 Nf3 Ke8 Bc4", "e4 e5 Nf3 Nf6 Nc3 Bc5 Bc4"];
  const finds = await findsIn(gamesOf([4, `${kingMoved} Ba3`], [3, `${unmoved} O-O`]));
  assert.equal(finds.find(({ line }) => line.at(-1) === "c5a3").corrected, null);
});

test("finds are ranked by what is won times the chance of getting there", () => {
  const find = (name, chance, after, costsCp = [0]) => ({ name, chance, before: 0, after, costsCp, corrected: null });
  const finds = [
    find("rare", 0.02, -900),
    find("paid for", 0.5, -100, [40]),
    find("small", 0.5, -100),
    find("big", 0.3, -400),
  ];
  assert.deepEqual(
    ranked(finds).map(({ name }) => name),
    ["big", "small", "paid for", "rare"],
  );
});

test("where their games run out, a trap comes from their bot, if the judge agrees", async () => {
  const likely = { "": "e4", e4: "e5", "e4 e5": "Nf3", "e4 e5 Nf3": "Nc6 Qh4" };
  async function analyse({ moves }) {
    const sans =
      likely[
        makeGame({ moves })
          .plies.map(({ san }) => san)
          .join(" ")
      ]?.split(" ") ?? [];
    const probability = 1 / sans.length;
    const chosen = describeMoves(replay(null, moves)).filter(({ san }) => sans.includes(san));
    return { moves: chosen.map(({ uci }) => ({ uci, probability, qualities: [probability, 0, 0, 0] })) };
  }
  const finds = await findsIn(gamesOf([2, "e4 e5"]), async () => ({ analyse, forecast: analyse }));
  assert.deepEqual(outline(finds), [[HUNG_QUEEN, 0, "sound"]]);
  assert.equal(finds[0].chance, 0.5);
  assert.match(annotate(finds[0], { name: "Ann", color: "b", mine: false }).history, /^Predicted, not seen/);
});

test("a plan's study has a chapter a line, whose main line is the punishment, or for oneself the better move", async () => {
  const finds = await findsIn(gamesOf([2, HUNG_BISHOP], [3, HUNG_QUEEN]));
  const studyFor = (mine) => {
    const subject = { name: "Ann", color: "b", mine };
    return studyOf(
      finds.map((find) => annotate(find, subject)),
      subject,
    );
  };
  const [against, own] = [studyFor(false), studyFor(true)];
  assert.deepEqual(
    [against.name, ...against.chapters.map(({ name }) => name)],
    ["Against Ann, as White", "2… Qh4?? (played 3 times)", "2… Ba3?? (played 2 times)"],
  );
  assert.match(exportPgn(against), /2\. Nf3 Qh4 \$4\s\{[^}]*queen[^]*3\.\sNxh4/);
  assert.equal(own.name, "Holes in my openings, as Black");
  assert.match(exportPgn(own), /2\. Nf3 (?!Qh4)\S+\s\( 2\.\.\. Qh4 \$4/);
  assert.equal(studyFor(false).id, against.id);
});
