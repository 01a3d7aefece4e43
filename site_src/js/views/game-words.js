// How a game's level, clock and result are put to the player.

/** @import { Game, Seat, State } from "../game/types.js" */
import { winFor } from "../game/record.js";
import { shownLevel } from "../game/scale.js";

/** @type {[below: number, name: string][]} */
const LEVEL_NAMES = [
  [1000, "Beginner"],
  [1400, "Casual"],
  [1800, "Club"],
  [2100, "Strong club"],
  [2400, "Expert"],
  [Infinity, "Master"],
];

/** @type {(state: State, level: number) => string} "Club · 1500" */
export const levelLabel = (state, level) =>
  `${LEVEL_NAMES.find(([below]) => level < below)?.[1]} · ${shownLevel(state, level)}`;

/** @type {(state: State, seat: Seat) => string} A bot's name and rating. */
export const opponentLabel = (state, { name, elo }) => (elo ? `${name} ${shownLevel(state, elo)}` : name);

/** @param {string | null} timeControl */
export function clockLabel(timeControl) {
  if (!timeControl) return "No clock";
  const [seconds, increment] = timeControl.split("+").map(Number);
  return `${seconds % 60 ? `${seconds} s` : `${seconds / 60} min`}${increment ? ` + ${increment} s` : ""}`;
}

/** @param {Pick<Game, "outcome" | "player">} game A finished one of the player's. */
export function verdictOf({ outcome, player }) {
  if (outcome?.result === "1/2-1/2") return "Drawn";
  return player && outcome?.result === winFor(player) ? "You won" : "You lost";
}
