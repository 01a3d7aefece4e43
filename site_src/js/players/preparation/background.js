// Runs each preparation once, whichever screen is open, and stores it when it is finished.

/** @import { App } from "../../app.js" */
/** @import { Color } from "../../rules/moves.js" */
/** @import { Player } from "../service.js" */
/** @import { Find } from "./finds.js" */
/** @import { Progress } from "./search.js" */
/** @import { Forecaster } from "./traps.js" */
import { effect, signal } from "@preact/signals";
import { MODEL_FILE } from "../../bundle/manifest.js";
import { loadJudge } from "../../review/loading.js";
import { breathe } from "../../runtime/async.js";
import { messageOf } from "../../runtime/errors.js";
import { playerListOf } from "../player-list.js";
import { findErrors } from "./search.js";

/** @typedef {Omit<Progress, "stage"> & { stage: Progress["stage"] | "ended", caveat?: string | null, failure?: string }} State */
/** @typedef {{ state: import("@preact/signals").Signal<State>, finished: Promise<Find[]> }} Preparation */

/** Raise it when the same games would give other finds. */
const RULES = 1;

/** @type {Map<string, Preparation>} By player and colour. */
const preparations = new Map();

/**
 * Starts it, unless it is under way or Stockfish has finished it. It stops if the player's games change.
 * @param {App} app
 * @param {Player} player
 * @param {Color} color Theirs.
 * @returns {Preparation}
 */
export function prepare(app, player, color) {
  const key = `${color} ${player.id}`;
  const known = preparations.get(key);
  const { stage, failure, caveat } = known?.state.peek() ?? {};
  if (known && (stage !== "ended" || !(failure || caveat))) return known;

  const state = signal(/** @type {State} */ ({ stage: "seen", progress: 0, finds: [] }));
  const tell = (/** @type {Partial<State>} */ news) => void (state.value = { ...state.peek(), ...news });
  const stop = new AbortController();
  const finished = findAll(app, player, color, stop.signal, tell);
  finished.then(
    (finds) => tell({ stage: "ended", finds }),
    (error) => tell({ stage: "ended", failure: messageOf(error) }),
  );
  const preparation = { state, finished };
  preparations.set(key, preparation);
  effect(function () {
    if (playerListOf(app).find(player.id)?.summary.signature === player.summary.signature) return;
    stop.abort(new Error(`The games of ${player.name} changed meanwhile.`));
    preparations.delete(key);
    this.dispose();
  });
  return preparation;
}

/**
 * @param {App} app
 * @param {Player} player
 * @param {Color} color
 * @param {AbortSignal} signal
 * @param {(news: Partial<State>) => void} tell
 */
async function findAll(app, { id, summary }, color, signal, tell) {
  const list = playerListOf(app);
  const [{ service }, bot] = [list, list.botOf(id)];
  const signature = [RULES, summary.signature, bot?.manifest?.files[MODEL_FILE].sha256].join();
  const stored = await service.plan(id, color);
  if (stored?.signature === signature) return stored.finds;

  const [judge, repeated] = await Promise.all([loadJudge(app), service.repeats(id, color)]);
  tell({ caveat: judge.caveat });
  const sources = {
    judge,
    model: bot && (() => /** @type {Promise<Forecaster>} */ (app.models.load(bot))),
    movesAt: async (/** @type {string} */ fen) => (await service.tree(id, color, fen)).moves,
    signal,
  };
  /** @type {Find[]} */
  let finds = [];
  let told = { stage: "", progress: 0 };
  for await (const news of findErrors({ color, persona: summary.persona, ...repeated }, sources)) {
    if (news.finds !== finds || news.stage !== told.stage || news.progress > told.progress + 0.02) tell((told = news));
    finds = news.finds;
    await breathe();
    signal.throwIfAborted();
  }
  // If it cannot be stored, it is worked out again next time.
  if (!judge.caveat) await service.keepPlan(id, { color, signature, finds }).catch(console.warn);
  return finds;
}
