// A game as a value: pure functions that make one, add to it and read it.

/** @import { Color } from "../rules/moves.js" */
/** @import { Position } from "../rules/position.js" */
/** @import { Game, Ply, Result, Seat } from "./types.js" */
import { parseFen } from "../rules/fen.js";
import { outcome } from "../rules/outcome.js";
import { parseMove, pushRecorded } from "../rules/parse-move.js";
import { START_FEN } from "../rules/position.js";
import { newId } from "../storage/ids.js";

/** The most that an imported game or a link may hold. The longest tournament game had 538. */
export const MAX_PLIES = 2000;
/** What a game's record calls the person at the page. */
export const PLAYER_NAME = "You";

/** @type {(winner: Color) => Result} */
export const winFor = (winner) => (winner === "w" ? "1-0" : "0-1");
/** @type {(fen: string) => Color} */
export const turnOf = (fen) => (fen.split(" ")[1] === "b" ? "b" : "w");
/** @type {(game: Pick<Game, "startFen" | "plies">, ply?: number) => string} The position after that many plies. */
export const fenAt = (game, ply = game.plies.length) => game.plies[ply - 1]?.fen ?? game.startFen;
/** @type {(game: Game) => Color} */
export const sideToMove = (game) => turnOf(fenAt(game));
/** @type {(game: Game, index: number) => Color} Who played `game.plies[index]`. */
export const moverOf = (game, index) => turnOf(fenAt(game, index));
/** @type {(game: Game) => boolean} */
export const isPlayersTurn = (game) => !game.outcome && game.player === sideToMove(game);
/** @type {(name: string, elo?: number | null) => Seat} */
export const personSeat = (name, elo = null) => ({ name, modelId: null, elo });

/**
 * @param {Game} game
 * @returns {number} The index of the player's latest move, not counting those that were set up; -1 if there is none.
 */
export function lastPlayerPly(game) {
  return game.plies.findLastIndex((_, index) => index >= game.givenPlies && moverOf(game, index) === game.player);
}

/** @type {(game: Game) => boolean} Whether the player has moved. */
export const isBegun = (game) => lastPlayerPly(game) >= 0;

/**
 * @template {Pick<Game, "player" | "seats">} G
 * @param {G} game
 * @param {string | null} name
 * @returns {G} As others are to see it: with the player's name in their seat.
 */
export function signed(game, name) {
  if (!game.player) return game;
  return {
    ...game,
    seats: { ...game.seats, [game.player]: { ...game.seats[game.player], name: name ?? "Anonymous" } },
  };
}

/**
 * @param {string} fenBefore
 * @returns {string} "12." or "12…", for the move that is played from it.
 */
export function moveNumber(fenBefore) {
  return `${fenBefore.split(" ")[5]}${turnOf(fenBefore) === "w" ? "." : "…"}`;
}

/**
 * @param {string} fenBefore
 * @param {readonly string[]} sans
 * @returns {string} As in PGN: "12... Nf6 13. e5".
 */
export function numberedLine(fenBefore, sans) {
  const first = 2 * Number(fenBefore.split(" ")[5]) + (turnOf(fenBefore) === "b" ? 1 : 0);
  const number = (/** @type {number} */ ply) =>
    ply % 2 === 0 ? `${ply / 2}. ` : ply === first ? `${(ply - 1) / 2}... ` : "";
  return sans.map((san, index) => number(first + index) + san).join(" ");
}

/** @type {WeakMap<readonly Ply[], Position>} Spares each move of a long game a replay from its start. */
const finalPositions = new WeakMap();

/**
 * @param {string} startFen
 * @param {readonly Ply[]} plies
 * @returns {Position} With its history, and the caller's to change.
 */
export function positionAfter(startFen, plies) {
  const known = finalPositions.get(plies);
  if (known) return known.clone();
  const position = parseFen(startFen);
  for (const { uci } of plies) pushRecorded(position, uci);
  return position;
}

/**
 * @param {Position} position
 * @param {string} text SAN or UCI.
 * @returns {Ply}
 */
export function makePlyAndPlay(position, text) {
  const { san, uci } = pushRecorded(position, text);
  return { san, uci, fen: position.fen(), quality: null, clockMs: null, whiteCp: null, output: null };
}

/** @type {(line: Pick<Game, "startFen" | "plies">, move: string) => Pick<Game, "startFen" | "plies">} */
export const followedBy = (line, move) => ({
  startFen: line.startFen,
  plies: [...line.plies, makePlyAndPlay(parseFen(fenAt(line)), move)],
});

/**
 * Throws the cause if the move cannot be played.
 * @param {Game} game
 * @param {string} text SAN or UCI.
 * @param {Partial<Ply>} [details]
 * @returns {Game}
 */
export function withMove(game, text, details = {}) {
  if (game.outcome) throw new Error(`The game is over. ${describeOutcome(game.outcome)}`);
  const position = positionAfter(game.startFen, game.plies);
  const plies = [...game.plies, { ...makePlyAndPlay(position, parseMove(position, text).uci), ...details }];
  finalPositions.set(plies, position);
  return { ...game, plies, outcome: outcome(position) };
}

/** @type {(game: Game, length: number) => Game} */
export const truncated = (game, length) => ({ ...game, plies: game.plies.slice(0, length), outcome: null });

/**
 * Throws the cause if the position is impossible, or a move cannot be played.
 * @param {Partial<Game> & { moves?: readonly string[] }} setup By default, all its moves count as set up.
 * @returns {Game}
 */
export function makeGame({ moves = [], startFen = START_FEN, ...fields }) {
  if (moves.length > MAX_PLIES)
    throw new Error(`The game has ${moves.length} half-moves, and the limit is ${MAX_PLIES}.`);
  const position = parseFen(startFen);
  const cleanFen = position.fen();
  const plies = moves.map((text) => makePlyAndPlay(position, text));
  const [onBoard, stated] = [outcome(position), fields.outcome];
  // A recorded game may have been won in a position where a draw could have been claimed.
  const statedStands = stated && stated.result !== onBoard?.result && onBoard?.reason !== "checkmate";
  finalPositions.set(plies, position);
  return {
    id: newId(),
    kind: "imported",
    startedAt: Date.now(),
    givenPlies: plies.length,
    seats: { w: personSeat("White"), b: personSeat("Black") },
    player: null,
    timeControl: null,
    clocksMs: null,
    rated: false,
    unratedBy: null,
    tags: {},
    ...fields,
    startFen: cleanFen,
    plies,
    outcome: statedStands ? stated : onBoard,
  };
}

/**
 * @param {NonNullable<Game["outcome"]>} outcome
 * @returns {string} "White wins by checkmate."
 */
export function describeOutcome({ result, reason }) {
  const verdict = { "1-0": "White wins", "0-1": "Black wins", "1/2-1/2": "Draw" }[result];
  if (reason === "time")
    return result === "1/2-1/2" ? "Draw: time ran out, but the other side cannot mate." : `${verdict} on time.`;
  return reason ? `${verdict} by ${reason === "fifty-move rule" ? "the " : ""}${reason}.` : `${verdict}.`;
}
