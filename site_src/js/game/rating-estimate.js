/** @import { GameRow } from "../storage/games.js" */

/** Each game counts this much less than the one after it, so the estimate follows a player who improves. */
const DECAY = 0.97;
/** Older ones would count for next to nothing. */
export const RATING_GAMES = 150;
const PRIOR_SPREAD = 350;
const CANDIDATES = Array.from({ length: 341 }, (_, index) => 10 * index);

/**
 * The posterior of the player's rating under Elo's formula, given their results against the levels.
 * @param {readonly GameRow[]} games Newest first.
 * @param {number} priorElo On Lichess's scale, like the result.
 * @returns {{ elo: number, spread: number, games: number } | null} `spread` is one standard deviation.
 */
export function estimateRating(games, priorElo) {
  const results = games.flatMap(({ rated, outcome, player, seats }) => {
    const level = player && seats[player === "w" ? "b" : "w"].elo;
    if (!rated || !outcome || !level) return [];
    const whiteScore = { "1-0": 1, "0-1": 0, "1/2-1/2": 0.5 }[outcome.result];
    return [{ level, score: player === "w" ? whiteScore : 1 - whiteScore }];
  });
  if (results.length === 0) return null;
  const recent = results.slice(0, RATING_GAMES);
  const weights = CANDIDATES.map((elo) => {
    const logLikelihood = recent.reduce((sum, { level, score }, age) => {
      const expected = 1 / (1 + 10 ** ((level - elo) / 400));
      return sum + DECAY ** age * (score * Math.log(expected) + (1 - score) * Math.log(1 - expected));
    }, 0);
    return Math.exp(logLikelihood - 0.5 * ((elo - priorElo) / PRIOR_SPREAD) ** 2);
  });
  const total = weights.reduce((sum, weight) => sum + weight);
  const mean = (/** @type {(elo: number) => number} */ of) =>
    weights.reduce((sum, weight, index) => sum + weight * of(CANDIDATES[index]), 0) / total;
  const elo = mean((value) => value);
  return {
    elo: Math.round(elo),
    spread: Math.round(Math.sqrt(mean((value) => (value - elo) ** 2))),
    games: recent.length,
  };
}
