import assert from "node:assert/strict";
import { after, test } from "node:test";

import { Chess } from "chess.js";

import { fenAt, makeGame, personSeat } from "../../../site_src/js/game/record.js";
import { DrillSession } from "../../../site_src/js/learn/drill-session.js";
import {
  makeDrillLink,
  makeDrillPgn,
  MAX_DRILLS,
  parseDrillLink,
  parseDrillPgn,
} from "../../../site_src/js/learn/drill-sets.js";
import { answerOf, lessonOf } from "../../../site_src/js/learn/lessons.js";
import { graded } from "../../../site_src/js/learn/schedule.js";
import { drillOf, gameOf, needsJudging, studyParams } from "../../../site_src/js/review/drills.js";
import { Judge } from "../../../site_src/js/review/judge.js";
import { MATE } from "../../../site_src/js/rules/score.js";
import { dueAt } from "../../../site_src/js/storage/drills.js";
import { startEngine, THEORY } from "../support/engine.js";
import { NAME } from "../support/games.js";
import { newDrill, newGame, openTab } from "../support/saving.js";
import { MemoryArea } from "../support/storage.js";

const engine = startEngine();
after(() => engine.close(new Error("The tests are over.")));
const DAY_MS = 86_400_000;
const NOW = Date.UTC(2025, 2, 8);
const GAME = makeGame({
  moves: "e4 e5 Qh5 Nc6 Bc4 Nf6 Qxf7#".split(" "),
  seats: { w: personSeat(NAME), b: personSeat("Tomas") },
});
const VERDICT = {
  ply: 5,
  uci: "g8f6",
  quality: "blunder",
  before: 30,
  after: 1 - MATE,
  line: ["g7g6", "h5f3"],
  refutation: ["h5f7"],
};
const DRILL = drillOf(GAME, VERDICT, 60_000);
const LADDER = newDrill("6k1/5ppp/8/8/8/8/8/K2R4 w - - 0 1", { solution: ["d1d8"], nodes: 1e6 });
const opened = (area) => openTab({ area }).storage.drills;
const sessionOf = ({ storage }) => new DrillSession(storage, async () => new Judge(engine, THEORY));

test("a drill keeps its game, theme and refutation", () => {
  assert.deepEqual([DRILL.played, DRILL.theme, DRILL.refutation], ["Nf6", "allowedMate", ["h5f7"]]);
  const game = gameOf(DRILL.game);
  assert.deepEqual([fenAt(game, DRILL.game.ply), game.seats, game.outcome], [DRILL.fen, GAME.seats, GAME.outcome]);
});

test("mistakes of format 1 become drills whole, and are judged again before they are set", async () => {
  const old = [
    { fen: "r3r1k1/pp2b1pp/1q6/4N3/5Q2/8/PP3PPP/3R1RK1 b - - 0 1", played: "Qxb2", solution: ["b6f6"], solved: true },
    { fen: "6k1/5ppp/8/8/8/8/8/K2RR3 w - - 0 1", played: "Rd8#", solution: ["a1a2"] },
  ];
  const area = Object.assign(new MemoryArea(), { "site#mistakes": JSON.stringify({ format: 1, value: old }) });
  const drills = opened(area);
  assert.deepEqual(
    await drills.list(),
    old.map((mistake) => ({ ...mistake, refutation: [], theme: null, game: null, nodes: 0 })),
  );
  assert.deepEqual(
    (await drills.due(NOW, 9)).map(({ played }) => played),
    ["Rd8#", "Qxb2"],
  );

  const session = sessionOf(openTab({ area }));
  await session.resume();
  const [corrected, cleared] = await drills.list();
  assert.deepEqual(
    [corrected.solution[0], corrected.solved, corrected.cleared, cleared.cleared, needsJudging(corrected)],
    ["b6e6", true, false, true, false],
  );
  assert.deepEqual([await drills.due(NOW, 9), session.current.value.item], [[corrected], corrected]);
});

test("a drill comes back later each time that it is solved, and soon after a failure", async () => {
  const drills = opened();
  await drills.add([DRILL]);
  let now = NOW;
  const waits = [];
  for (const clean of [true, true, true, false]) {
    const [due] = await drills.due(now, 9);
    await drills.reschedule(graded(due, clean, now));
    const { due: left, nextAt } = await drills.counts(now);
    assert.deepEqual([left, nextAt], [0, dueAt((await drills.list())[0])]);
    waits.push((nextAt - now) / DAY_MS);
    now = nextAt;
  }
  assert.ok(waits[0] >= 1 && waits[1] > waits[0] && waits[2] > waits[1] && waits[3] < waits[1], String(waits));
});

test("solving a drill just after seeing its answer changes nothing, in this tab or another", async () => {
  const drills = opened();
  await drills.add([DRILL]);
  await drills.reschedule(graded(DRILL, false, NOW));
  const [failed] = await drills.list();
  assert.equal(graded(failed, true, NOW + 60_000), failed);
  await drills.reschedule(graded(DRILL, true, NOW + 60_000));
  assert.deepEqual([await drills.list(), failed.solved], [[failed], undefined]);
});

test("a reload just after a try keeps the drill, the try and the new schedule", async () => {
  const first = openTab();
  await first.storage.drills.add([LADDER]);
  const session = sessionOf(first);
  await session.resume();
  first.database.gone = true;
  await session.current.value.attempt.play("d1d8");
  const reloaded = sessionOf(openTab(first));
  await reloaded.resume();
  const { item: drill, attempt } = reloaded.current.value;
  assert.deepEqual([attempt.view.status, drill.solved, dueAt(drill) > Date.now()], ["solved", true, true]);
});

test("repeats come before new drills, and those that are passed over come round again", async () => {
  const tab = openTab();
  const [newer, older, repeat] = ["K2R4", "1K1R4", "2KR4"].map((rank) => ({
    ...LADDER,
    fen: LADDER.fen.replace("K2R4", rank),
  }));
  await tab.storage.drills.add([newer, older, graded(repeat, true, NOW)]);
  const [session, met] = [sessionOf(tab), []];
  for (let turn = 0; turn < 5; turn++) {
    await session.next();
    met.push(session.current.value.item.fen);
  }
  assert.deepEqual(
    met,
    [repeat, newer, older, repeat, newer].map(({ fen }) => fen),
  );
});

test("a damaged drill is passed over with the cause", async () => {
  const tab = openTab();
  await tab.storage.drills.add([newDrill("8/8 w"), LADDER]);
  const session = sessionOf(tab);
  await session.next();
  assert.match(session.caveat.value, /could not be set/);
  await session.next();
  assert.deepEqual(session.current.value.item, LADDER);
});

test("only a deeper look corrects a drill, and its schedule stays", async () => {
  const drills = opened();
  await drills.add([graded(DRILL, true, NOW)]);
  const [before] = await drills.list();
  for (const [nodes, answer] of [
    [3000, "g7g6"],
    [400_000, "d8e7"],
  ]) {
    await drills.correct([drillOf(GAME, { ...VERDICT, line: ["d8e7"] }, nodes)]);
    const [{ solution, card }] = await drills.list();
    assert.deepEqual([solution[0], card], [answer, before.card]);
  }
});

test("a deleted drill can be put back, and otherwise returns only when asked for", async () => {
  const area = new MemoryArea();
  const [drills, otherTab] = [opened(area), opened(area)];
  assert.equal(await drills.add([DRILL, { ...DRILL, fen: DRILL.fen.replace(/\d+$/, "9") }]), 1);
  const putBack = await drills.remove([DRILL.fen]);
  assert.equal(await otherTab.add([DRILL, LADDER]), 1);
  await putBack();
  assert.deepEqual(await otherTab.list(), [LADDER, DRILL]);
  await drills.remove([DRILL.fen]);
  assert.equal(await drills.add([DRILL], { asked: true }), 1);
});

test("drills are listed by theme and by game", async () => {
  const drills = opened();
  await drills.add([LADDER, DRILL]);
  for (const group of ["allowedMate", `${NAME} – Tomas`])
    assert.deepEqual([await drills.list({ group }), await drills.list({ group, limit: 5 })], [[DRILL], [DRILL]]);
  assert.deepEqual(await drills.inUse(["missedMate", "allowedMate"]), ["allowedMate"]);
});

test("a set goes through a link and through PGN, which another reader also takes", async () => {
  const set = {
    fen: "8/P6k/8/8/8/8/8/K7 w - - 0 60",
    played: null,
    solution: ["a7a8q"],
    refutation: [],
    theme: null,
    title: 'Week 1, "Queens" & 50%',
  };
  const { fen, played, solution, refutation, theme } = DRILL;
  const received = [{ fen, played, solution, refutation, theme, title: `${NAME} – Tomas` }, set].map((drill) => ({
    ...drill,
    game: null,
    nodes: 0,
    received: true,
  }));
  assert.deepEqual(parseDrillLink(new URL(makeDrillLink([DRILL, set]), "https://example.org/").hash), received);
  assert.deepEqual(await parseDrillPgn(makeDrillPgn([DRILL, set])), received);
  const other = new Chess();
  other.loadPgn(makeDrillPgn([{ ...DRILL, game: null }]));
  assert.deepEqual(other.history(), ["g6", "Qf3"]);
});

test("a drill's title is whatever heads its game", async () => {
  const sets = [
    '[Event "Pins"]\n[White "Exercise 3"]\n[Black "?"]',
    '[Event "A: B"]\n[ChapterName "B"]',
    '[Event "Drill 7"]',
  ].map((tags) => parseDrillPgn(`${tags}\n[FEN "${LADDER.fen}"]\n\n1. Rd8# *`));
  assert.deepEqual(
    (await Promise.all(sets)).map(([{ title }]) => title),
    ["Pins · Exercise 3", "B", undefined],
  );
});

test("a waiting move does not solve a mate, and the answer that was given always does", async () => {
  const pgn = (fen, moves) => parseDrillPgn(`[FEN "${fen} - - 0 1"]\n\n${moves} *`);
  const cases = [
    [pgn("7k/8/6K1/8/8/8/8/R7 w", "1. Ra8#"), "a1b1", "wrong"],
    [pgn("7k/8/5K2/8/8/8/8/R7 w", "1. Kg6 Kg8 2. Ra8#"), "a1b1", "wrong"],
    [pgn("7k/8/5K2/8/8/8/8/R7 w", "1. Kg6 Kg8 2. Ra8#"), "f6f7", "solved"],
    [pgn("b2r3r/k4p1p/p2q1np1/NppP4/3p1Q2/P4PPB/1PP4P/1K1RR3 w", "1. Rxd4 cxd4 2. Re7+"), "d1d4", "solved"],
  ];
  for (const [reading, uci, status] of cases) {
    const [drills, tab] = [await reading, openTab()];
    await tab.storage.drills.add(drills);
    const session = sessionOf(tab);
    await session.resume();
    await session.current.value.attempt.play(uci);
    const [{ solution }] = await tab.storage.drills.list();
    assert.deepEqual([session.current.value.attempt.view.status, solution], [status, drills[0].solution]);
  }
});

test("a sender's comments go with the answer, and out again as PGN", async () => {
  const head = `[FEN "${LADDER.fen}"]\n\n`;
  const drills = await parseDrillPgn(
    `${head}1. Rd8# *\n\n${head}{No\nluft. [%csl Rg8]} 1. Rd8# {Well done!} (1. Kb1 {Slow.}) *`,
  );
  assert.deepEqual(
    drills.map(({ comment }) => comment),
    [undefined, "No luft. Well done!"],
  );
  assert.deepEqual(answerOf(drills[1]).slice(0, 2), ["The given answer is 1. Rd8#.", "No luft. Well done!"]);
  assert.deepEqual(await parseDrillPgn(makeDrillPgn(drills)), drills);
});

test("an answer says which move was the mistake, or where Stockfish disagrees", () => {
  assert.match(answerOf(DRILL).join(" "), /^Best is 3\.\.\. g6.*\. Not 3\.\.\. Nf6 4\. Qxf7#\. .*king/);
  assert.deepEqual(answerOf({ ...LADDER, played: null, received: true, solution: ["a1b1"], disputed: ["d1d8"] }), [
    "The given answer is 1. Kb1.",
    "Stockfish, in a short search, prefers 1. Rd8#.",
  ]);
});

test("a drill's game opens where it is stored, and else with its ratings", async () => {
  const { storage, archive } = openTab();
  const rated = { ...GAME, seats: { w: personSeat("Ann", 1410), b: personSeat("Tomas", 1380) } };
  const drill = drillOf(rated, VERDICT, 0, { id: "study", chapter: "one" });
  assert.match((await studyParams(storage, drill)).pgn, /WhiteElo "1410"[^]*BlackElo "1380"/);
  await storage.studies.save({ id: "study", name: "Mine" });
  assert.deepEqual(await studyParams(storage, drill), {
    id: "study",
    chapter: "one",
    ply: 5,
    color: "b",
    tab: "review",
  });
  const own = newGame(drill.game.moves);
  await archive.save(own);
  assert.deepEqual(await studyParams(storage, drillOf(own, VERDICT)), { game: own.id, ply: 5, color: "b" });
});

test("a lesson's lines run to their point, however far that is", () => {
  const moves = ["e2e8", "c8e8", "e1e8"];
  const missed = newDrill("2r3k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - - 0 1", {
    played: "h3",
    solution: moves,
    refutation: ["h7h6"],
  });
  const allowed = newDrill("2r3k1/p4ppp/8/8/8/8/4RPPP/4R1K1 b - - 0 1", {
    played: "a6",
    solution: ["h7h6"],
    refutation: moves,
  });
  assert.deepEqual([lessonOf(missed).better, lessonOf(allowed).wrong], [moves, ["a7a6", ...moves]]);
});

test("a damaged or oversized set is refused with the cause", async () => {
  const link = makeDrillLink([DRILL, DRILL]);
  assert.throws(() => parseDrillLink(link.slice(0, link.lastIndexOf("g7g6"))), /Drill 2 cannot be read/);
  assert.throws(() => parseDrillLink(link.replace("v=1", "v=2")), /format 2/);
  assert.throws(() => parseDrillLink(link.replace("g7g6", "g7g3")), /Drill 1 cannot be read.*g7g3/);
  assert.throws(() => makeDrillLink(Array(300).fill(DRILL)), /300 drills are too many/);
  await assert.rejects(parseDrillPgn("1. e4 *\n\n".repeat(MAX_DRILLS + 1)), /10001 drills, and the limit is 10000/);
  await assert.rejects(parseDrillPgn("1. e4 e5 *"), /no FEN tag/);
  await assert.rejects(parseDrillPgn(DRILL.fen), /no answer/);
});
