// Reviews games for the players' reports, whichever screen is open. Each is saved as it is done, so it can stop anywhere.

/** @import { App } from "../app.js" */
/** @import { Player } from "./service.js" */
import { computed, effect, signal, untracked } from "@preact/signals";
import { loadJudge, loadPeopleModel } from "../review/loading.js";
import { messageOf } from "../runtime/errors.js";
import { reviewGame } from "./game-review.js";
import { playerListOf } from "./player-list.js";

/** @typedef {{ caveat?: string | null, failure?: string }} News `caveat` says why the judge is not Stockfish. */

/** By player. Theirs is a new object after each game. */
export const reviewNews = signal(/** @type {Record<string, News>} */ ({}));
let started = false;

/**
 * From now on, the reports that are `running` are worked through, one at a time.
 * @param {App} app
 */
export function keepReviewing(app) {
  if (started) return;
  started = true;
  const list = playerListOf(app);
  const next = () => list.players.value?.find(({ report }) => report.running);
  const task = computed(() => [next()?.id, next()?.summary.signature, next()?.report.games].join());
  effect(() => {
    const [player, stop] = [task.value && untracked(next), new AbortController()];
    if (player) untracked(() => runReport(app, player, stop.signal));
    return () => stop.abort();
  });
}

/**
 * @param {App} app
 * @param {Player} player
 * @param {AbortSignal} signal
 */
async function runReport(app, { id, report }, signal) {
  const list = playerListOf(app);
  const tell = (/** @type {News} */ news) => (reviewNews.value = { ...reviewNews.peek(), [id]: news });
  const fail = (/** @type {unknown} */ error) => signal.aborted || tell({ failure: messageOf(error) });
  tell({});
  try {
    for (const { game, review } of (await list.service.reportGames(id)).toReversed()) {
      if (review?.judge === "Stockfish") continue;
      const judge = await loadJudge(app, game.startFen ?? undefined);
      if (review?.judge === judge.name) continue;
      const model = await loadPeopleModel(app);
      if (!model) throw new Error("This site has no model to say what is expected at a rating.");
      const helpers = { judge, model, vocab: app.models.vocab, scales: app.state.ratingScales, signal };
      await list.service.keepReview(id, await reviewGame(game, helpers));
      signal.throwIfAborted();
      tell({ caveat: judge.caveat });
    }
  } catch (error) {
    fail(error);
  }
  if (!signal.aborted) await list.update(id, { report: { ...report, running: false } }).catch(fail);
}
