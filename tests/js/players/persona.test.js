import assert from "node:assert/strict";
import { test } from "node:test";

import { botOf, openApp, preferring } from "../support/app.js";

/** A player's bot that always has this outlook, and whose network expects people to think for ten seconds. */
function appWith(persona, outlook) {
  const manifest = { levels: [], persona, think_edges_s: [10, 10] };
  const analyse = async () => ({ moves: [{ san: "d4", uci: "d2d4" }], think: [1], wdl: null, chances: 0, ...outlook });
  return openApp({ bots: [botOf({ ...preferring("e5", "Nc6", "Nf6"), manifest, analyse }, { manifest })] });
}

test("a player's bot spends its clock at their pace, without the wait, and never most of what is left", async () => {
  async function spentS(pace, baseS) {
    const { app, socket } = appWith({ pace });
    app.settings.update({ timeControl: `${baseS}+0` });
    await socket.play("e4");
    app.actions.resign();
    return baseS - app.state.game.plies[1].clockMs / 1000;
  }
  assert.deepEqual([await spentS(0.5, 600), await spentS(2, 600), await spentS(2, 80)].map(Math.round), [5, 20, 10]);
  assert.ok((await spentS(null, 600)) < 5);
});

test("a player's bot resigns its share of lost games, and plays the others on", async () => {
  async function resignations(resigns, games) {
    const { app, socket } = appWith({ resigns }, { wdl: [0, 0, 1], chances: -1 });
    let count = 0;
    for (let game = 0; game < games; game++) {
      app.starter.newGame();
      for (const san of ["a3", "b3", "c3"]) await socket.play(san);
      count += Number(socket.state().result === "1-0");
    }
    return count;
  }
  assert.deepEqual([await resignations(0, 3), await resignations(1, 3)], [0, 3]);
  const some = await resignations(0.5, 30);
  assert.ok(some > 0 && some < 30);
});
