import assert from "node:assert/strict";
import { after, test } from "node:test";

import { EndingSession } from "../../../site_src/js/learn/ending-session.js";
import { ENDINGS, fenOf } from "../../../site_src/js/learn/endings.js";
import { Judge } from "../../../site_src/js/review/judge.js";
import { startEngine, THEORY } from "../support/engine.js";
import { openTab } from "../support/saving.js";

const engine = startEngine();
after(() => engine.close(new Error("The tests are over.")));
const judge = new Judge(engine, THEORY);
const { signal } = new AbortController();

const named = (id) => ENDINGS.find((ending) => ending.id === id);

function sessionOf({ elo = 1500, played = {}, tab = openTab() } = {}) {
  const habits = async () => Object.entries(played).map(([uci, probability]) => ({ uci, probability }));
  return new EndingSession(tab.storage, { loadJudge: async () => judge, habits, elo: () => elo, random: () => 0 });
}

function playing(id, moves = "", played = {}) {
  const session = sessionOf({ played });
  session.set(named(id), 0, { moves: moves.split(" ").filter(Boolean), clean: true });
  return session.current.value.attempt;
}

test("Stockfish bears out each ending's goal, however it is turned", async () => {
  for (const [index, ending] of ENDINGS.entries()) {
    const { score } = await judge.evaluate(
      { startFen: fenOf(ending, index % 4), plies: [] },
      { signal, nodes: 60_000 },
    );
    assert.ok(ending.goal === "win" ? score > 200 : Math.abs(score) < 80, `${ending.id}: ${score}`);
  }
  assert.equal(fenOf(named("lucena"), 3), "5r2/7R/8/8/8/8/6p1/4K1k1 b - - 0 1");
});

test("a move that gives up the win or the draw is taken back, and so is a stalemate", async () => {
  const tries = [
    ["key-squares", "", "e2e4", /you can no longer win/],
    ["reti", "", "h8h7", /they win|queen|promot/],
    ["king-on-sixth", "e6d6 e8d8 e5e6 d8e8 d6e5 e8e7 e5d5 e7e8 d5d6 e8d8 e6e7 d8e8", "d6e6", /stalemate/],
  ];
  for (const [id, moves, uci, said] of tries) {
    const attempt = playing(id, moves);
    const { plies } = attempt.view;
    await attempt.play(uci);
    assert.deepEqual([attempt.view.status, attempt.view.plies, attempt.progress.clean], ["wrong", plies, false]);
    assert.match(attempt.view.note.text, said);
  }
});

test("the other side plays what people do, unless it throws the game away", async () => {
  const attempt = playing("philidor", "", { h2h3: 0.7, h2b2: 0.3 });
  await attempt.play("a3g3");
  assert.deepEqual([attempt.view.status, attempt.progress.moves], ["right", ["a3g3", "h2b2"]]);
});

test("an ending is won with a new queen or their last pawn, and held by a draw on the board", async () => {
  const won = playing("king-on-sixth", "e6d6 e8d8 e5e6 d8e8 e6e7 e8f7 d6d7 f7f6");
  const held = playing("rook-pawn", "e1f1 g4g3 f1g1 h3h2 g1h1 g3g4");
  const taken = playing("rook-against-pawn", "f2e2 c4b5 e2d3 b5b6");
  await Promise.all([won.play("e7e8q"), held.play("h1h2"), taken.play("d3d4")]);
  for (const { view, progress } of [won, held, taken])
    assert.deepEqual([view.status, progress.clean], ["solved", true]);
});

test("endings suit the rating, and one that was missed is back on the next day", async () => {
  const first = (session, now) => (session.next(now), session.current.value.item.id);
  assert.deepEqual(
    [100, 1500, 2900].map((elo) => first(sessionOf({ elo }))),
    ["two-rooks", "opposition", "queen-against-rook"],
  );
  const tab = openTab();
  const session = sessionOf({ tab });
  session.set(named("reti"));
  await session.current.value.attempt.hint();
  assert.deepEqual(
    [first(sessionOf({ tab })), first(sessionOf({ tab }), Date.now() + 1.5 * 86_400_000)],
    ["opposition", "reti"],
  );
});
