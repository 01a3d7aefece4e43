// The page's preparation, for preparation.py: stdin holds a player's games and repertoire. Prints a plan for each colour.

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

const { script, folder, repertoire, persona, games } = await json(process.stdin);
const [manifest, vocab] = ["manifest", "vocab"].map((name) => JSON.parse(readFileSync(`${folder}/${name}.json`)));
const wasm = readFileSync(new URL("../node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.wasm", import.meta.url));
const network = boardNetwork(await openSession(readFileSync(`${folder}/model.onnx`), wasm), manifest, tokenIds(vocab));
const bot = new Player(network, manifest, imitationOf(network, Buffer.from(repertoire)));
const engine = startEngine(process.execPath, script);
const judge = new Judge(engine, THEORY);

for (const color of ["w", "b"]) {
  const own = games.filter((game) => game.color === color);
  const sources = {
    judge,
    model: async () => bot,
    movesAt: async (fen) => branchesOf(visitsTo(own, fen)),
    signal: new AbortController().signal,
  };
  let finds = [];
  for await (const progress of findErrors({ color, persona, ...repeatsOf(own) }, sources)) ({ finds } = progress);
  console.log(JSON.stringify({ finds, sound: finds.some((find) => kindOf(find) === "sound") }));
}
engine.close(new Error("The work is done."));
