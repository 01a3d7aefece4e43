/** Translates ratings to Lichess's scale, which is the one that models use. The twin of chess_gpt/core/ratings.py. */

/** @typedef {"lichess" | "chess.com" | "fide"} Site */
/** @typedef {Record<string, number[][]>} Scales For each site, ascending pairs: a rating there, and on Lichess. */

/**
 * A rating of unknown site is taken as it stands. Beyond the ends of a scale, the gap stays the same.
 * @param {number} elo
 * @param {Site | null | undefined} site
 * @param {Scales} scales
 */
export function toLichess(elo, site, scales) {
  const points = scales[site ?? "lichess"];
  const above = points.findIndex(([there]) => there > elo);
  const [low, lowHere] = points[above < 0 ? points.length - 1 : Math.max(0, above - 1)];
  if (above <= 0) return Math.round(elo + lowHere - low);
  const [high, highHere] = points[above];
  return Math.round(lowHere + ((elo - low) / (high - low)) * (highHere - lowHere));
}

/**
 * The reverse of `toLichess`, which only the page needs.
 * @type {typeof toLichess}
 */
export function fromLichess(elo, site, scales) {
  return toLichess(elo, "lichess", { lichess: scales[site ?? "lichess"].map(([there, here]) => [here, there]) });
}
