/** @import { Game } from "../game/types.js" */
import { summarise } from "../coach/summary.js";
import { GameReview } from "./game-review.js";

/**
 * The one thing to learn from a finished game of the player's. Its review is stored, and its mistakes become drills.
 * @param {ConstructorParameters<typeof GameReview>[0]} parts
 * @param {Game} game
 * @param {AbortSignal} signal
 * @returns {Promise<{ text: string, lesson: import("../coach/summary.js").Summary["lesson"] }>} With no lesson if there was no mistake.
 */
export async function lessonOf(parts, game, signal) {
  const review = new GameReview(parts, game);
  await review.judge(signal);
  const verdicts = review.state.review?.verdicts.flatMap((verdict) => verdict ?? []) ?? [];
  const { lesson, well } = summarise(game, verdicts, game.player ?? "w");
  return { text: lesson?.text ?? well, lesson };
}
