// Ratings as the player is shown them: on the scale of their own site. All that is stored or computed is on Lichess's.

/** @import { State } from "./types.js" */
import { fromLichess, toLichess } from "../rules/ratings.js";
import { MIN_RATING, SITE_NAMES } from "./settings.js";

/** @typedef {Pick<State, "settings" | "ratingScales">} Scaled */

/** @type {(state: Scaled) => string} */
export const scaleName = ({ settings }) => SITE_NAMES[settings.site ?? "lichess"];

/** @type {(state: Scaled, elo: number) => number} A person's. What they gave comes back as they gave it. */
export function shownRating({ settings: { rating, site }, ratingScales }, elo) {
  if (rating !== null && elo === toLichess(rating, site, ratingScales)) return rating;
  return Math.max(MIN_RATING, fromLichess(elo, site, ratingScales));
}

/** @type {(state: Scaled, elo: number) => number} A bot's, which is a round number on any scale. */
export function shownLevel(state, elo) {
  const shown = shownRating(state, elo);
  return shown === elo ? shown : 10 * Math.round(shown / 10);
}
