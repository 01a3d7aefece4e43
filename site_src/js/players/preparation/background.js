// Runs each preparation once, whichever screen is open, and stores it when it is finished.

/** @import { App } from "../../app.js" */
/** @import { Model } from "../../play/types.js" */
/** @import { Color } from "../../rules/moves.js" */
/** @import { Player } from "../service.js" */
/** @import { Find } from "./finds.js" */
/** @import { Progress } from "./search.js" */
/** @import { Forecast } from "./traps.js" */
import { effect, signal } from "@preact/signals";
import { MODEL_FILE } from "../../bundle/manifest.js";
import { makeContext } from "../../play/context.js";
import { loadJudge } from "../../review/loading.js";
import { replay } from "../../rules/parse-move.js";
import { breathe } from "../../runtime/async.js";
import { messageOf } from "../../runtime/errors.js";
import { playerListOf } from "../player-list.js";
import { findErrors } from "./search.js";

/** @typedef {Omit<Progress, "stage"> & { stage: Progress["stage"] | "ended", caveat?: string | null, failure?: string }} State */
/** @typedef {{ state: import("@preact/signals").Signal<State>, finished: Promise<Find[]> }} Preparation */

/** Raise it when the same games would give other finds. */
const RULES = 1;
/** Your moves are drawn from those of people of this rating. */
const YOUR_ELO = 2200;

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
  const { elo = null, site, time_control: timeControl } = summary.persona ?? {};
  /** @type {Forecast | undefined} */
  const forecast =
    bot &&
    (async (moves, whose) => {
      const model = /** @type {Required<Model>} */ (await app.models.load(bot));
      const analysis = await (whose === "theirs"
        ? model.forecast({ moves, signal }, { moverElo: elo, opponentElo: elo, site, timeControl })
        : model.analyse(makeContext({ moves, level: YOUR_ELO, signal }, app.models.vocab)));
      return analysis.moves;
    });
  /** @param {readonly string[]} line */
  async function count(line) {
    const { games, moves } = await service.tree(id, color, replay(null, line.slice(0, -1)).fen());
    return { times: moves.find(({ uci }) => uci === line.at(-1))?.games ?? 0, of: games };
  }

  /** @type {Find[]} */
  let finds = [];
  let told = { stage: "", progress: 0 };
  for await (const news of findErrors({ color, ...repeated }, { judge, forecast, count, signal })) {
    if (news.finds !== finds || news.stage !== told.stage || news.progress > told.progress + 0.02) tell((told = news));
    finds = news.finds;
    await breathe();
    signal.throwIfAborted();
  }
  // If it cannot be stored, it is worked out again next time.
  if (!judge.caveat) await service.keepPlan(id, { color, signature, finds }).catch(console.warn);
  return finds;
}
