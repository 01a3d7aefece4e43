// The page's preparation, for preparation.py: stdin holds some players. Prints each one's plans, one for a colour.

import { readFileSync } from "node:fs";
import { json } from "node:stream/consumers";

import { boardNetwork } from "../site_src/js/bundle/network.js";
import { imitationOf } from "../site_src/js/play/imitation.js";
import { Player } from "../site_src/js/play/player.js";
import { visitsTo } from "../site_src/js/players/position-search.js";
import { kindOf } from "../site_src/js/players/preparation/finds.js";
import { repeatsOf } from "../site_src/js/players/preparation/repeats.js";
import { findErrors } from "../site_src/js/players/preparation/search.js";
import { branchesOf } from "../site_src/js/players/tree.js";
import { Judge } from "../site_src/js/review/judge.js";
import { tokenIds } from "../site_src/js/rules/tokens.js";
import { openSession } from "../site_src/js/runtime/session.js";
import { startEngine, THEORY } from "../tests/js/support/engine.js";

const { script, folder, players } = await json(process.stdin);
const engine = startEngine(process.execPath, script);
const judge = new Judge(engine, THEORY);

async function botOf(repertoire) {
  const [manifest, vocab] = ["manifest", "vocab"].map((name) => JSON.parse(readFileSync(`${folder}/${name}.json`)));
  const wasm = new URL("../node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.wasm", import.meta.url);
  const session = await openSession(readFileSync(`${folder}/model.onnx`), readFileSync(wasm));
  const network = boardNetwork(session, manifest, tokenIds(vocab));
  return new Player(network, manifest, imitationOf(network, Buffer.from(repertoire)));
}

for (const { repertoire, persona, games } of players) {
  const bot = repertoire && (await botOf(repertoire));
  const plans = [];
  for (const color of ["w", "b"]) {
    const own = games.filter((game) => game.color === color);
    const sources = {
      judge,
      model: bot && (async () => bot),
      movesAt: async (fen) => branchesOf(visitsTo(own, fen)),
      signal: new AbortController().signal,
    };
    let finds = [];
    for await (const progress of findErrors({ color, persona, ...repeatsOf(own) }, sources)) ({ finds } = progress);
    plans.push(finds.map((find) => ({ ...find, kind: kindOf(find) })));
  }
  console.log(JSON.stringify(plans));
}
engine.close(new Error("The work is done."));
