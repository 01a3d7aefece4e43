// A game's clocks. `Game.clocksMs` holds the times as last settled, and `State.clock` says which has run since when.

/** @import { Color } from "../rules/moves.js" */
/** @import { Game, State } from "./types.js" */
import { opposite } from "../rules/moves.js";
import { canMate } from "../rules/outcome.js";
import { moverOf, positionAfter, sideToMove, winFor, withMove } from "./record.js";

/** @type {(timeControl: string) => number[]} The starting time and the increment. */
const timesMs = (timeControl) => timeControl.split("+").map((seconds) => 1000 * Number(seconds));

/**
 * @param {Game} game
 * @returns {Game} With each clock as it stood after that side's latest move.
 */
export function withClocksReset(game) {
  if (!game.timeControl) return { ...game, clocksMs: null };
  const [startMs] = timesMs(game.timeControl);
  const left = (/** @type {Color} */ color) =>
    game.plies.findLast((_, index) => moverOf(game, index) === color)?.clockMs ?? startMs;
  return { ...game, clocksMs: { w: left("w"), b: left("b") } };
}

/**
 * @param {Game} game One in which the player has not moved.
 * @param {string | null} timeControl
 * @returns {Game} As if it had begun with that clock, which waits for the player: the bot's first move took no time.
 */
export function withTimeControl(game, timeControl) {
  const clockMs = timeControl ? timesMs(timeControl).reduce((start, increment) => start + increment) : null;
  const retimed = game.plies.map((ply, index) => (index < game.givenPlies ? ply : { ...ply, clockMs }));
  return withClocksReset({ ...game, timeControl, plies: retimed });
}

/**
 * @param {Game} game
 * @param {State["clock"]} running
 * @param {number} nowMs
 * @returns {Game} With the time that has passed taken off.
 */
export function withClockSettled(game, running, nowMs) {
  if (!game.clocksMs || !running) return game;
  const left = Math.max(0, Math.round(game.clocksMs[running.color] - (nowMs - running.sinceMs)));
  return { ...game, clocksMs: { ...game.clocksMs, [running.color]: left } };
}

/**
 * `withMove`, and the mover gains the increment.
 * @type {typeof withMove}
 */
export function withTimedMove(game, text, details = {}) {
  if (!game.clocksMs || !game.timeControl) return withMove(game, text, details);
  const mover = sideToMove(game);
  const clockMs = game.clocksMs[mover] + timesMs(game.timeControl)[1];
  return { ...withMove(game, text, { ...details, clockMs }), clocksMs: { ...game.clocksMs, [mover]: clockMs } };
}

/**
 * @param {Game} game
 * @returns {Game} Ended, if the side to move has no time left.
 */
export function withFlagChecked(game) {
  const mover = sideToMove(game);
  if (game.outcome || game.clocksMs?.[mover] !== 0) return game;
  const winner = opposite(mover);
  const result = canMate(positionAfter(game.startFen, game.plies), winner) ? winFor(winner) : "1/2-1/2";
  return { ...game, outcome: { result, reason: "time" } };
}

/**
 * @param {number} ms
 * @returns {string} "1:05:00", "3:07", or with tenths in the last ten seconds.
 */
export function formatClock(ms) {
  if (ms < 10_000) return `0:0${(Math.floor(ms / 100) / 10).toFixed(1)}`;
  const seconds = Math.floor(ms / 1000);
  const two = (/** @type {number} */ part) => String(Math.floor(part) % 60).padStart(2, "0");
  return seconds < 3600
    ? `${Math.floor(seconds / 60)}:${two(seconds)}`
    : `${Math.floor(seconds / 3600)}:${two(seconds / 60)}:${two(seconds)}`;
}
