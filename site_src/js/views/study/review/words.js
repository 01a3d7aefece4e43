// How the review says things.

/** @import { Scaled } from "../../../game/scale.js" */
/** @import { Game } from "../../../game/types.js" */
/** @import { Explanation } from "../../../review/insight.js" */
/** @import { Verdict } from "../../../review/marks.js" */
import { fenAt, moveNumber } from "../../../game/record.js";
import { scaleName, shownLevel } from "../../../game/scale.js";
import { chancesOf } from "../../../rules/score.js";
import { NERF_MARKS } from "../../../rules/tokens.js";
import { chancesText } from "../../scores.js";

/** @type {(game: Game, verdict: Pick<Verdict, "ply" | "quality">) => string} "14… Qb6??" */
export const moveName = (game, { ply, quality }) =>
  `${moveNumber(fenAt(game, ply))} ${game.plies[ply].san}${quality === "good" ? "" : NERF_MARKS[quality]}`;

/** @param {number} score */
const scoreChancesText = (score) => chancesText(chancesOf(score));

/** @param {Verdict} verdict */
export const dropText = ({ before, after }) => `${scoreChancesText(before)} → ${scoreChancesText(after)}`;

/** The model's shares are estimates, so they get no decimals. @param {number} share */
export const shareText = (share) => (share < 0.01 ? "under 1%" : `${Math.round(100 * share)}%`);

/** @type {(state: Scaled, rating: number) => string} "players rated 1200 on Lichess", on the player's own scale. */
export const peersText = (state, rating) => `players rated ${shownLevel(state, rating)} on ${scaleName(state)}`;

/** @type {(state: Scaled, explanation: Explanation) => string} It does not give the answer away. */
export function commonText(state, { rating, share, stopsAt }) {
  const made = `Played by ${shareText(share)} of ${peersText(state, rating)}.`;
  if (share < 0.01) return made;
  return `${made} ${stopsAt ? `Most have stopped by ${shownLevel(state, stopsAt)}.` : "Stronger players make it too."}`;
}
