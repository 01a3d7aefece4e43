import assert from "node:assert/strict";
import { test } from "node:test";

import { makeGame } from "../../../site_src/js/game/record.js";
import { gameAccuracy } from "../../../site_src/js/review/accuracy.js";
import { Insight, lessons } from "../../../site_src/js/review/insight.js";
import { Judge } from "../../../site_src/js/review/judge.js";
import { estimateRating, RATINGS } from "../../../site_src/js/review/rating.js";
import { THEORY } from "../support/engine.js";
import { VOCAB } from "../support/games.js";

const signal = new AbortController().signal;
const FEN = "4k3/8/8/8/8/8/PPPP4/4K3 w - - 0 1";
// a3 and b3 lose, c3 is good, and d3 is best.
const WHITE_SCORES = { a2a3: -300, b2b3: -300, c2c3: -10, d2d3: 0 };
const engine = {
  search: async ({ plies }, nodes) => ({
    score: -(WHITE_SCORES[plies[0]?.uci] ?? 0),
    line: [plies[0] ? "e8e7" : "d2d3"],
    nodes,
  }),
};
const model = {
  async analyse({ level }) {
    const a2a3 = 0.6 - (0.6 * (level - 800)) / 1600;
    const shares = { a2a3, b2b3: 0.3, c2c3: 0.65 - a2a3, d2d3: 0.05 };
    return { moves: Object.entries(shares).map(([uci, probability]) => ({ uci, probability })) };
  },
};

async function studied(move) {
  const [game, judge] = [makeGame({ startFen: FEN, moves: [move] }), new Judge(engine, THEORY)];
  return [new Insight(game, { judge, model, vocab: VOCAB }), (await judge.verdicts(game, { signal }))[0]];
}
const rounded = (value) =>
  JSON.parse(JSON.stringify(value, (_, part) => (typeof part === "number" ? +part.toFixed(3) : part)));

test("a mistake is explained by how common it is, and by the likeliest move that is also good", async () => {
  const [insight, verdict] = await studied("a3");
  assert.deepEqual(rounded(await insight.explain(verdict, 1120, signal)), {
    rating: 1120,
    share: 0.48,
    stopsAt: 1800,
    findable: { uci: "c2c3", share: 0.17 },
    avoidable: 0.295,
  });
  const [other, lasting] = await studied("b3");
  assert.equal((await other.explain(lasting, 1100, signal)).stopsAt, null);
});

test("a good move is credited only at ratings where few find any good move", async () => {
  const [insight, verdict] = await studied("d3");
  assert.deepEqual(rounded(await insight.credit(verdict, 800, signal)), { ply: 0, rating: 800, share: 0.1 });
  assert.equal(await insight.credit(verdict, 2000, signal), null);
});

test("the lessons are the costly mistakes that can be avoided", () => {
  const mistakes = [
    ["blunder", 1.5, 0.1],
    ["mistake", 0.25, 0.9],
    ["blunder", 0.8, 0.6],
    ["inaccuracy", 0.19, 1],
  ].map(([quality, loss, avoidable], ply) => ({ verdict: { ply, quality, loss }, explanation: { avoidable } }));
  assert.deepEqual(
    lessons(mistakes).map(({ verdict }) => verdict.ply),
    [2, 1],
  );
});

test("the rating is the normal posterior when the likelihood is normal, and the prior when it is flat", () => {
  assert.deepEqual(estimateRating([]), { rating: 1600, low: 1100, high: 2110 });
  // 100 moves that together say 2000 ± 400, against a prior of 1600 ± 400, give 1800 ± 283.
  const move = RATINGS.map((rating) => Math.exp(-(((rating - 2000) / 400) ** 2) / 200));
  assert.deepEqual(estimateRating(Array(100).fill(move)), { rating: 1800, low: 1440, high: 2160 });
});

test("accuracy follows Lichess's formula, from either side's first move", () => {
  assert.deepEqual(gameAccuracy([20, -20, 20], "w"), { w: 100, b: 100 });
  // From 0 to -300 loses 25.1 points, which is 32.4% accurate. The weights are 0.5 and 12, so the means are 35.1 and 48.9.
  assert.deepEqual(rounded(Object.values(gameAccuracy([0, 0, 0, 300], "b")).map(Math.round)), [100, 42]);
  assert.equal(gameAccuracy([0, 0], "w").b, null);
});
