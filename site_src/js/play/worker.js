/** Holds one bundle's network, off the main thread. Each request gets one reply with its id, unless it is aborted. */

import { boardNetwork } from "../bundle/network.js";
import { plainNetwork } from "../bundle/plain.js";
import { tokenIds } from "../rules/tokens.js";
import { messageOf } from "../runtime/errors.js";
import { Pool, spareCores } from "../runtime/pool.js";
import { openSession } from "../runtime/session.js";
import { Player } from "./player.js";

/** @typedef {import("./player.js").Question} Question */

/**
 * @typedef {{ type: "open", manifest: import("../bundle/manifest.js").Manifest, vocab: string[], model: Uint8Array, wasm: Uint8Array, repertoire: Uint8Array | null }
 *   | { type: "analyse", question: Question }
 *   | { type: "consider", question: Question }
 *   | { type: "forecast", question: Question, conditions: import("../bundle/encoding.js").Conditions }
 *   | { type: "learn", games: import("./imitation.js").OwnGame[] }
 *   | { type: "search", question: Question, budget: import("../search/mcts.js").Budget }} Request
 */
/** @typedef {{ id: number, request: Request | { type: "abort" } }} Message */

/** @type {Player} */
let player;
/** @type {ReturnType<typeof import("./imitation.js").imitationOf> | null} Its code loads only for a bot of one player. */
let imitation;
/** @type {Map<number, AbortController>} */
const running = new Map();

/**
 * @param {Request} request
 * @param {AbortSignal} signal
 */
async function answer(request, signal) {
  switch (request.type) {
    case "open": {
      const { manifest, vocab, model, wasm, repertoire } = request;
      const pool = new Pool(await openSession(model, wasm), spareCores(model, wasm));
      const run = pool.run.bind(pool);
      const ids = tokenIds(vocab);
      const network = (manifest.kind === "board" ? boardNetwork : plainNetwork)(run, manifest, ids);
      imitation = repertoire && (await import("./imitation.js")).imitationOf(network, repertoire);
      player = new Player(network, manifest, imitation, pool);
      // The first pass is slow, and shows that the graph takes our inputs.
      const unknown = { level: null, opponentElo: null, timeControl: null, clockS: null, goal: null, style: null };
      return player.analyse({ startFen: null, moves: [], manners: false, ...unknown });
    }
    case "analyse":
      return player.analyse(request.question);
    case "consider":
      return player.consider(request.question, signal);
    case "forecast":
      return player.forecast(request.question, request.conditions);
    case "learn":
      // As text, which the page can pass on without a long pause.
      return JSON.stringify(await imitation?.learnHabits(request.games, signal));
    case "search":
      return player.search(request.question, request.budget, signal);
  }
}

addEventListener("message", async (/** @type {MessageEvent<Message>} */ { data: { id, request } }) => {
  if (request.type === "abort") return running.get(id)?.abort();
  const controller = new AbortController();
  running.set(id, controller);
  try {
    postMessage({ id, result: await answer(request, controller.signal) });
  } catch (error) {
    // After a trap the runtime's memory cannot be trusted, so the page is told of a crash and starts a new worker.
    if (error instanceof WebAssembly.RuntimeError) reportError(error);
    else if (!controller.signal.aborted) postMessage({ id, error: messageOf(error) });
  } finally {
    running.delete(id);
  }
});
