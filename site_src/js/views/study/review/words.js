// How the review says things.

/** @import { Game } from "../../../game/types.js" */
/** @import { Explanation } from "../../../review/insight.js" */
/** @import { Verdict } from "../../../review/marks.js" */
import { fenAt, moveNumber } from "../../../game/record.js";
import { THEME_NAMES, themeOf } from "../../../coach/themes.js";
import { chancesOf } from "../../../rules/score.js";
import { NERF_MARKS } from "../../../rules/tokens.js";
import { chancesText } from "../../scores.js";

/** @type {(game: Game, verdict: Pick<Verdict, "ply" | "quality">) => string} "14… Qb6??" */
export const moveName = (game, { ply, quality }) =>
  `${moveNumber(fenAt(game, ply))} ${game.plies[ply].san}${quality === "good" ? "" : NERF_MARKS[quality]}`;

/** @type {(game: Game, verdict: Verdict) => string} Empty until the judge has its lines. */
export const themeText = (game, verdict) =>
  verdict.line.length > 0 ? THEME_NAMES[themeOf(fenAt(game, verdict.ply), verdict)] : "";

/** @param {number} score */
export const scoreChancesText = (score) => chancesText(chancesOf(score));

/** @param {Verdict} verdict */
export const dropText = ({ before, after }) => `${scoreChancesText(before)} → ${scoreChancesText(after)}`;

/** The model's shares are estimates, so they get no decimals. @param {number} share */
export const shareText = (share) => (share < 0.01 ? "under 1%" : `${Math.round(100 * share)}%`);

/** @param {Explanation} explanation It does not give the answer away. */
export function commonText({ rating, share, stopsAt }) {
  const made = `Played by ${shareText(share)} of players rated ${rating} on Lichess.`;
  if (share < 0.01) return made;
  return `${made} ${stopsAt ? `Most have stopped by ${stopsAt}.` : "Stronger players make it too."}`;
}
