/** @import { Summary } from "../coach/summary.js" */
/** @import { Game } from "../game/types.js" */
import { summarise } from "../coach/summary.js";
import { GameReview } from "./game-review.js";

/**
 * The one thing to learn from a finished game of the player's. Its review is stored, and its mistakes become drills.
 * @param {ConstructorParameters<typeof GameReview>[0]} parts
 * @param {Game} game
 * @param {AbortSignal} signal
 * @returns {Promise<{ text: string, lesson: Summary["lesson"], byModel: boolean }>} With no lesson if no mistake was found.
 */
export async function lessonOf(parts, game, signal) {
  // Stockfish would take a first game past its budget for downloads, so a model that can judge does.
  const isFirst = (await parts.storage.games.list({ limit: 2 })).every(({ id }) => id === game.id);
  const mayFetch = !isFirst || parts.store.state.bot.manifest?.kind !== "board";
  const review = new GameReview(parts, game);
  const byModel = (await review.judge(signal, { mayFetch })).caveat !== null;
  const verdicts = review.state.review?.verdicts.flatMap((verdict) => verdict ?? []) ?? [];
  const { lesson, well } = summarise(game, verdicts, game.player ?? "w");
  return { text: lesson?.text ?? well, lesson, byModel };
}
