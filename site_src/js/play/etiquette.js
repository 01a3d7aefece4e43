/**
 * The manners that are not moves: resigning, draws and think time. The twin of chess_gpt/play/etiquette.py.
 * A model without value heads never resigns or agrees a draw.
 */

import { makeUci } from "../rules/moves.js";
import { isRecapture } from "./oversights.js";

/** @typedef {{ wdl: readonly number[] | null, chances: number | null }} Prediction The value heads at one of the bot's turns. */
/** @typedef {{ think: readonly number[], edgesS: readonly number[] }} ThinkTime A probability for each band between the edges. */

const PATIENCE = 3; // turns that a verdict must last, so that the middle of an exchange does not decide it
const HOPELESS_CHANCES = -0.85; // about seven pawns down
const HOPELESS_LOSS = 0.85;
const LEVEL_CHANCES = 0.15;
const DRAWISH = 0.5;
const EARLIEST_DRAW_PLY = 60;
// The think-time head hardly knows an obvious move, so its time is squeezed under these.
const [FORCED_S, RECAPTURE_S] = [4, 10];
const CLOCK_SHARE = 1 / 20;
const PACED_CLOCK_SHARE = 1 / 8;
const MIDDLING_THINK_S = 6;

/**
 * @param {readonly Prediction[]} predictions
 * @param {(prediction: Prediction) => boolean} verdict
 */
const lasts = (predictions, verdict) => predictions.length >= PATIENCE && predictions.slice(-PATIENCE).every(verdict);

/** @param {Prediction} prediction */
const hopeless = ({ wdl, chances }) =>
  wdl !== null && chances !== null && chances <= HOPELESS_CHANCES && wdl[2] >= HOPELESS_LOSS;

/** @param {Prediction} prediction */
const deadLevel = ({ wdl, chances }) =>
  wdl !== null && chances !== null && Math.abs(chances) <= LEVEL_CHANCES && wdl[1] >= DRAWISH;

/**
 * Whether the game is lost both on the board and against this opponent.
 * @param {readonly Prediction[]} predictions Oldest first.
 */
export const resigns = (predictions) => lasts(predictions, hopeless);

/**
 * True once, when a long game has settled into a draw.
 * @param {readonly Prediction[]} predictions
 * @param {number} ply
 */
export function offersDraw(predictions, ply) {
  const settled = lasts(predictions, deadLevel);
  const offeredBefore = ply - 2 >= EARLIEST_DRAW_PLY && lasts(predictions.slice(0, -1), deadLevel);
  return ply >= EARLIEST_DRAW_PLY && settled && !offeredBefore;
}

/**
 * Yes when clearly worse, and in a long game also when no better.
 * @param {Prediction} prediction
 * @param {number} ply
 */
export const acceptsDraw = ({ chances }, ply) =>
  chances !== null && chances <= (ply >= EARLIEST_DRAW_PLY ? LEVEL_CHANCES : -2 * LEVEL_CHANCES);

/**
 * @param {ThinkTime} thinkTime
 * @param {() => number} random
 */
function drawnSeconds({ think, edgesS }, random) {
  let left = random() * think.reduce((total, share) => total + share, 0);
  for (const [band, share] of think.entries()) {
    if (left < share) return edgesS[band] + (left / share) * (edgesS[band + 1] - edgesS[band]);
    left -= share;
  }
  return edgesS[think.length];
}

/**
 * How long a person might take over this move: a draw from the think-time head, or less for an obvious one.
 * @param {import("../rules/position.js").Position} position
 * @param {string} uci
 * @param {ThinkTime} thinkTime
 * @param {() => number} random
 */
export function thinkSeconds(position, uci, thinkTime, random) {
  const drawnS = drawnSeconds(thinkTime, random);
  const legal = position.legalMoves();
  const recaptures = legal.some((move) => makeUci(move) === uci && isRecapture(position, move));
  const longestS = legal.length === 1 ? FORCED_S : recaptures ? RECAPTURE_S : Infinity;
  return drawnS / (1 + drawnS / longestS);
}

/**
 * How long the page waits before a reply. Nobody wants to wait as long as a person thinks, so that time is squeezed
 * into the range given, and never takes more than a small share of the clock.
 * @param {number | null} thinkS Null draws evenly from the range.
 * @param {readonly number[]} rangeMs
 * @param {number | null} clockS
 * @param {() => number} random
 */
export function thinkMs(thinkS, [minMs, maxMs], clockS, random) {
  const share = thinkS === null ? random() : thinkS / (thinkS + MIDDLING_THINK_S);
  return Math.min(minMs + share * (maxMs - minMs), Math.max(clockS ?? Infinity, 0) * 1000 * CLOCK_SHARE);
}

/** @type {(thinkS: number, clockS: number) => number} What a move takes off the clock of a player's bot. */
export const pacedMs = (thinkS, clockS) => 1000 * Math.min(thinkS, clockS * PACED_CLOCK_SHARE);
