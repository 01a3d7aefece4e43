// From the evaluations of a game's positions to a verdict on each move.

/** @import { Nerf } from "../rules/tokens.js" */
/** @import { Evaluation, Line } from "./engine.js" */
/** @import { Listing } from "./theory.js" */
import { fenAt, turnOf } from "../game/record.js";
import { START_FEN } from "../rules/position.js";
import { qualityOf } from "../rules/quality.js";
import { chancesOf, MATE, MAX_CP } from "../rules/score.js";

/** @typedef {"good" | Nerf} Quality */

/**
 * @typedef {object} Verdict Scores are the mover's, and moves are UCI.
 * @property {number} ply The index of the move.
 * @property {string} uci
 * @property {Quality} quality
 * @property {number} before The score with best play.
 * @property {number} after The score after this move.
 * @property {number} loss The drop in chances between the two.
 * @property {string[]} line Best play instead of it or, if it is best, from it. Empty until the position is searched.
 * @property {string[]} refutation Best play after it.
 * @property {boolean} book Whether it is in the opening list, or as good as a move that is.
 */

/** @typedef {Evaluation & { listedScore?: number }} Known `listedScore` is that of the best move in the opening list. */

/** The nodes for each position: at first sight, in the usual look, where a mark is in doubt, and to look deeper. */
export const NODES = { first: 3000, usual: 14_000, doubt: 60_000, deep: 400_000 };
const START_CP = 15;
/** A short search finds every mate in this many moves. A longer one comes and goes from one search to the next. */
export const SURE_MATE = 3;
/** With so few men left, kings included, a lead of WON_CP is a mate that is still too far off to see. */
const [FEW_MEN, WON_CP] = [6, 250];

/** @type {(before: number, after: number) => number} */
export const lossOf = (before, after) => chancesOf(before) - chancesOf(after);
/** @type {(verdict: { quality: Quality }) => boolean} */
export const isSerious = ({ quality }) => quality === "mistake" || quality === "blunder";
/** @type {(replierScore: number) => number} A position's score, if its best move leaves the other side that score. */
export const backedUp = (replierScore) => -replierScore - (replierScore < -MAX_CP ? 1 : 0);

/**
 * Lichess's rule, as `move_quality` in chess_gpt/core/quality.py has it.
 * @param {number} before
 * @param {number} after
 * @returns {Quality}
 */
export function moveQuality(before, after) {
  if (before < -MAX_CP || after > MAX_CP) return "good";
  if (before <= MAX_CP && after >= -MAX_CP) return qualityOf(lossOf(before, after)) ?? "good";
  // Losing or allowing a mate matters less when the game is decided anyway.
  const lead = before > MAX_CP ? after : -before;
  return lead > 999 ? "inaccuracy" : lead > 700 ? "mistake" : "blunder";
}

/**
 * `moveQuality`, for scores that come from short searches.
 * @param {string} fen Before the move.
 * @param {number} before
 * @param {number} after
 * @returns {Quality}
 */
function searchedQuality(fen, before, after) {
  const quality = moveQuality(before, after);
  if (quality === "good") return quality;
  const [far, near] = [Math.max, Math.min].map((pick) => pick(Math.abs(before), Math.abs(after)));
  if (before * after <= 0 || near < WON_CP) return quality;
  const [men] = fen.split(" ");
  if (!/[pnbrq]/.test(men) || !/[PNBRQ]/.test(men)) return "good";
  if (far <= MAX_CP || MATE - far <= SURE_MATE) return quality;
  return men.replace(/[\d/]/g, "").length <= FEW_MEN ? "good" : (qualityOf(lossOf(before, after)) ?? "good");
}

/**
 * @param {Line} game
 * @returns {(number | null)[]} The mover's score in each position, from the evals that the game came with.
 */
export function givenScores({ startFen, plies }) {
  const scores = plies.map(({ whiteCp = null, fen }) => whiteCp && (turnOf(fen) === "w" ? whiteCp : -whiteCp));
  return [startFen === START_FEN && typeof scores[0] === "number" ? START_CP : null, ...scores];
}

/**
 * Works from the last position back, because the game itself is the deepest line that anyone looked at: a position is
 * worth at least what the move played led to, and just that if the engine would have played it too.
 * @param {Line} game
 * @param {readonly (Known | null)[]} known One for the position before each move, and one after the last.
 * @param {readonly Listing[]} listings One for each move.
 * @returns {{ scores: (number | null)[], verdicts: (Verdict | null)[] }} Null where nothing is known yet.
 */
export function judgeMoves(game, known, listings) {
  const own = known.map((evaluation) => evaluation?.score ?? null);
  for (let ply = game.plies.length - 1; ply >= 0; ply--) {
    const [here, next] = [known[ply], own[ply + 1]];
    if (here && next !== null && (here.line[0] === game.plies[ply].uci || backedUp(next) > here.score))
      own[ply] = backedUp(next);
  }
  const nodesAt = (/** @type {number} */ ply) => known[ply]?.nodes ?? 0;
  const given = givenScores(game).map((score, ply) => (known[ply]?.line.length === 0 ? own[ply] : score));

  const verdicts = game.plies.map(({ uci }, ply) => {
    const trusted = given[ply] !== null && given[ply + 1] !== null && nodesAt(ply) < NODES.deep;
    const [before, reply] = (trusted ? given : own).slice(ply, ply + 2);
    if (before === null || reply === null) return null;
    const [after, line, refutation] = [-reply, known[ply]?.line ?? [], known[ply + 1]?.line ?? []];
    const fen = fenAt(game, ply);
    const quality = line[0] === uci && nodesAt(ply) >= NODES.doubt ? "good" : searchedQuality(fen, before, after);
    const book = isBook(listings[ply], quality, after, known[ply]?.listedScore);
    const proved = quality === "good" && own[ply] !== known[ply]?.score && line.length > 0;
    return {
      ply,
      uci,
      quality: book ? "good" : quality,
      before,
      after,
      loss: lossOf(before, after),
      line: proved ? [uci, ...refutation] : line,
      refutation,
      book,
    };
  });
  return { scores: own.map((score, ply) => (nodesAt(ply) < NODES.deep ? given[ply] : null) ?? score), verdicts };
}

/**
 * The list also names traps, jokes and the Fool's Mate, so it excuses no blunder.
 * @param {Listing} listing
 * @param {Quality} quality
 * @param {number} after
 * @param {number} [listedScore]
 */
function isBook(listing, quality, after, listedScore) {
  if (quality === "blunder") return false;
  return listing !== null || (listedScore !== undefined && moveQuality(listedScore, after) === "good");
}
