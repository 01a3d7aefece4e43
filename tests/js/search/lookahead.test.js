import assert from "node:assert/strict";
import { test } from "node:test";

import { History } from "../../../site_src/js/bundle/history.js";
import { withRepertoire } from "../../../site_src/js/bundle/repertoire.js";
import { Search } from "../../../site_src/js/search/mcts.js";

/** Arbitrary but fixed opinions, so that a prediction given to the wrong position changes the search. */
function opinionOf({ position }, legal, { style }) {
  let seed = [...position.fen()].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 2147483647, 1);
  const random = () => (seed = (seed * (style ? 16807 : 48271)) % 2147483647) / 2147483647;
  const chances = (random() - 0.5) / 3;
  const policy = legal.flatMap(() => [random() ** 8 / 4, 0, 0, 0]);
  return { policy, after: legal.map(() => chances + random() / 9), wdl: [0.4, 0.2, 0.4], chances };
}

/** Of the passes asked for together, the first two are done at once, and `elsewhere` is given the rest. */
function spread(elsewhere) {
  let together = 0;
  const network = (...question) => {
    network.passes++;
    if (together++ === 0) queueMicrotask(() => (together = 0));
    return together <= 2 ? Promise.resolve(opinionOf(...question)) : elsewhere(opinionOf(...question));
  };
  network.passes = 0;
  return network;
}

const SIX = { room: () => 6, widen() {} };
const late = (opinion) => new Promise((resolve) => setTimeout(resolve, 1, opinion));
const alone = async (...question) => opinionOf(...question);

/** Two moves of a game with repetitions and mates in reach. The second search goes on from the first one's tree. */
async function reportsOf(search, conditions = {}, fen = "6k1/5ppp/8/8/8/8/r4PPP/1R2R1K1 b - - 0 1") {
  const first = await search.run(new History(fen, []), conditions, { nodes: 250 });
  return [first, await search.run(new History(fen, first.line.slice(0, 2)), conditions, { nodes: 250 })];
}

for (const [how, elsewhere] of Object.entries({
  "answer at once": async (opinion) => opinion,
  "answer late": late,
  "never answer": () => new Promise(() => {}),
  fail: () => Promise.reject(new Error("trap")),
})) {
  test(`the search makes the same playouts when other cores ${how}`, async () => {
    assert.deepEqual(await reportsOf(new Search(spread(elsewhere), SIX)), await reportsOf(new Search(alone)));
  });
}

test("so does a player's bot with a style, which takes two passes for a position", async () => {
  const personal = (network) => withRepertoire(network, { book: {}, habits: { always: {} } });
  const game = [{ style: { attributes: [1], strength: 1 } }, null];
  assert.deepEqual(
    await reportsOf(new Search(personal(spread(late)), SIX), ...game),
    await reportsOf(new Search(personal(alone)), ...game),
  );
});

test("most guesses are used, and only a large search asks for more cores", async () => {
  let [guessed, widened] = [0, 0];
  const network = spread(async (opinion) => (guessed++, opinion));
  const search = new Search(network, { ...SIX, widen: () => widened++ });
  await search.run(new History(null, []), {}, { nodes: 60 });
  assert.equal(widened, 0);
  await search.run(new History(null, []), {}, { nodes: 600 });
  assert.equal(widened, 1);
  assert.ok(guessed > 300 && network.passes < 900, `${guessed} of ${network.passes}`);
});
