// Runs the reviews of one player's report in the background. Each game is saved as it is done, so it can stop anywhere.

/** @import { Parts } from "../review/loading.js" */
/** @import { PlayerService } from "./service.js" */
import { loadJudge, loadPeopleModel } from "../review/loading.js";
import { reviewGame } from "./game-review.js";

/**
 * Yields after each game, newest first. Rejects with an error fit to show.
 * @param {Parts} parts
 * @param {PlayerService} service
 * @param {string} id The player's.
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<string | null>} Why the judge is not Stockfish, if it is not.
 */
export async function* reviewLatest(parts, service, id, signal) {
  for (const { game, review } of (await service.reportGames(id)).toReversed()) {
    if (review?.judge === "Stockfish") continue;
    const judge = await loadJudge(parts, game.startFen ?? undefined);
    if (review?.judge === judge.name) continue;
    const model = await loadPeopleModel(parts);
    if (!model) throw new Error("This site has no model to say what is expected at a rating.");
    const helpers = { judge, model, vocab: parts.models.vocab, scales: parts.store.state.ratingScales, signal };
    await service.keepReview(id, await reviewGame(game, helpers));
    signal.throwIfAborted();
    yield judge.caveat;
  }
}
