/** @import { GameRow } from "../storage/games.js" */

/** Each game counts this much less than the one after it, so the estimate follows a player who improves. */
const DECAY = 0.97;
/** Older ones would count for next to nothing. */
export const RATING_GAMES = 250;
const PRIOR_SPREAD = 350;
const CANDIDATES = Array.from({ length: 341 }, (_, index) => 10 * index);

/** @typedef {Pick<GameRow, "id" | "startedAt" | "rated" | "outcome" | "player" | "seats">} Played */
/** @typedef {{ elo: number, spread: number, game: Played }} Estimate After that game. `spread` is one standard deviation. */

/** @type {(game: Pick<Played, "outcome" | "player">) => number} The player's, in a finished game. */
export const scoreOf = ({ outcome, player }) =>
  outcome?.result === "1/2-1/2" ? 0.5 : Number((outcome?.result === "1-0") === (player === "w"));

/**
 * The posterior of the player's rating under Elo's formula, after each of their rated games.
 * @param {readonly Played[]} games Newest first.
 * @param {number} priorElo On Lichess's scale, like the result.
 * @returns {Estimate[]} Oldest first.
 */
export function ratingHistory(games, priorElo) {
  let logLikelihoods = CANDIDATES.map(() => 0);
  return [...games].reverse().flatMap((game) => {
    const level = game.player && game.seats[game.player === "w" ? "b" : "w"].elo;
    if (!game.rated || !game.outcome || !level) return [];
    const score = scoreOf(game);
    logLikelihoods = CANDIDATES.map((elo, index) => {
      const gap = ((level - elo) * Math.LN10) / 400;
      return DECAY * logLikelihoods[index] + (1 - score) * gap - Math.log1p(Math.exp(gap));
    });
    const weights = CANDIDATES.map((elo, index) =>
      Math.exp(logLikelihoods[index] - 0.5 * ((elo - priorElo) / PRIOR_SPREAD) ** 2),
    );
    const total = weights.reduce((sum, weight) => sum + weight);
    const mean = (/** @type {(elo: number) => number} */ of) =>
      weights.reduce((sum, weight, index) => sum + weight * of(CANDIDATES[index]), 0) / total;
    const elo = mean((value) => value);
    return { elo: Math.round(elo), spread: Math.round(Math.sqrt(mean((value) => (value - elo) ** 2))), game };
  });
}
