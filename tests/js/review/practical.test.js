// The queue, the top lines and practical chances, on the installed Stockfish.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { makeGame, positionAfter } from "../../../site_src/js/game/record.js";
import { Judge } from "../../../site_src/js/review/judge.js";
import { goodLines, riskOf } from "../../../site_src/js/review/practical.js";
import { SearchQueue } from "../../../site_src/js/review/queue.js";
import { describeMoves } from "../../../site_src/js/rules/san.js";
import { MATE } from "../../../site_src/js/rules/score.js";
import { startEngine, THEORY } from "../support/engine.js";

const engine = startEngine();
after(() => engine.close(new Error("The tests are over.")));
const judge = new Judge(engine, THEORY);
const signal = new AbortController().signal;

test("what is watched interrupts other work, which is then done again in its order", async () => {
  const [queue, log] = [new SearchQueue(), []];
  const job = (name, rank, until) =>
    queue.run(async (stop) => (log.push(name), await until?.(stop), `${name} ${log.length}`), { rank, signal });
  const interrupted = (stop) => log.length === 1 && new Promise((resolve) => stop.addEventListener("abort", resolve));
  const jobs = [job("report", 2, interrupted), job("next report", 2), job("review", 1), job("board", 0)];
  assert.deepEqual(await Promise.all(jobs), ["report 4", "next report 5", "review 3", "board 2"]);
});

test("an urgent search does not wait for an endless one, and gets its own top three lines", async () => {
  const stopper = new AbortController();
  await engine.ready;
  const endless = engine.search(makeGame({}), 1e12, { signal: stopper.signal, background: true });
  const twoMates = makeGame({ startFen: "6k1/5ppp/8/8/8/8/8/K2RR3 w - - 0 1" });
  const lines = await judge.lines(twoMates, 20_000, 3, { signal, urgent: true });
  stopper.abort(new Error("called off"));
  await assert.rejects(endless, /called off/);
  assert.deepEqual(
    lines
      .slice(0, 2)
      .map(({ score, line }) => `${line} ${MATE - score}`)
      .sort(),
    ["d1d8 1", "e1e8 1"],
  );
  assert.ok(lines.length === 3 && lines[2].score < MATE - 1);
  const oneMove = makeGame({ startFen: "7k/8/8/8/8/8/1q6/K7 w - - 0 1" });
  assert.equal((await judge.lines(oneMove, 1000, 3, { signal })).length, 1);
});

/** People who play these moves this often, and a network that sees no fault in any. */
const people = (shares) => async (line) =>
  describeMoves(positionAfter(line.startFen, line.plies))
    .map(({ san, uci }) => ({ uci, probability: shares[san] ?? 0, qualities: [shares[san] ?? 0, 0, 0, 0] }))
    .sort((a, b) => b.probability - a.probability);
const riskAfter = (moves, shares) => riskOf(makeGame({ moves: moves.split(" ") }), people(shares), judge, { signal });

test("one tempting mistake is a trap, several make a position hard, and good replies are no risk", async () => {
  const scholars = "e4 e5 Qh5 Nc6 Bc4";
  const trap = await riskAfter(scholars, { Nf6: 0.7, g6: 0.2, d6: 0.1 });
  assert.deepEqual([trap.mark, trap.likeliest.uci], ["trap", "g8f6"]);
  assert.ok(trap.likeliest.chance < trap.chance && trap.chance <= 0.8);
  const hard = await riskAfter(scholars, { Nf6: 0.26, d6: 0.25, a6: 0.25, Nd4: 0.24 });
  assert.deepEqual([hard.mark, hard.likeliest.uci], ["hard", "g8f6"]);
  assert.deepEqual(await riskAfter(scholars, { g6: 0.6, Qe7: 0.4 }), { chance: 0, likeliest: null, mark: null });
  assert.equal(await riskAfter(`${scholars} Nf6 Qxf7#`, {}), null);
});

test("a good move loses less than an inaccuracy to the best", () => {
  assert.deepEqual(goodLines([{ score: 30 }, { score: -10 }, { score: -40 }]), [{ score: 30 }, { score: -10 }]);
});
