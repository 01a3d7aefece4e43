import assert from "node:assert/strict";
import { test } from "node:test";

import { acceptsDraw, offersDraw, resigns, thinkMs, thinkSeconds } from "../../../site_src/js/play/etiquette.js";
import { replay } from "../../../site_src/js/rules/parse-move.js";
import { MANIFEST, readJson } from "../support/games.js";

const python = readJson("tests/fixtures/playing.json");
const edgesS = MANIFEST.think_edges_s;

test("resigning, draws and think time are Python's", () => {
  for (const { outlooks, ply, ...expected } of python.etiquette) {
    assert.deepEqual(
      { resigns: resigns(outlooks), offers: offersDraw(outlooks, ply), accepts: acceptsDraw(outlooks.at(-1), ply) },
      expected,
    );
  }
  const thinkTime = { think: new Array(12).fill(1 / 12), edgesS };
  for (const [moves, uci, share, seconds] of python.think)
    assert.ok(Math.abs(thinkSeconds(replay(null, moves), uci, thinkTime, () => share) - seconds) < 0.01, uci);
});

test("the wait follows the think time, within its range and the clock", () => {
  const [quick, slow] = [0.25, 200].map((thinkS) => thinkMs(thinkS, [200, 1000], null, Math.random));
  assert.ok(quick > 200 && quick < 300 && slow > 900 && slow < 1000);
  assert.equal(thinkMs(200, [200, 1000], 2, Math.random), 100);
  assert.equal(thinkMs(null, [0, 0], null, Math.random), 0);
});

test("think time is drawn between the edges that it is given", () => {
  assert.equal(
    thinkSeconds(replay(null, []), "e2e4", { think: [0, 1], edgesS: [0, 10, 30] }, () => 0.5),
    20,
  );
});
