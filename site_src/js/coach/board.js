// What can be seen on one board: who attacks what, and what an exchange on a square comes to.

/** @import { Color, Move } from "../rules/moves.js" */
import { PAWN_CAPTURES, RAYS } from "../rules/attacks.js";
import {
  BISHOP,
  KING,
  makePiece,
  moveFrom,
  movePromotion,
  moveTo,
  opposite,
  PAWN,
  pieceColor,
  pieceType,
  QUEEN,
} from "../rules/moves.js";
import { Position } from "../rules/position.js";

/** In pawns, by piece type. The king's only matters as a target. */
export const WORTH = [0, 1, 3, 3, 5, 9, 100];
const SQUARES = Array.from({ length: 64 }, (_, square) => square);

/** @type {(position: Position, square: number) => number} */
export const typeAt = ({ squares }, square) => pieceType(squares[square]);
/** @type {(position: Position, square: number) => number} */
export const worthAt = (position, square) => WORTH[typeAt(position, square)];
/** @type {(position: Position, square: number, color: Color) => boolean} */
export const holds = ({ squares }, square, color) => squares[square] > 0 && pieceColor(squares[square]) === color;
/** @type {(position: Position, square: number) => boolean} */
export const slides = (position, square) => typeAt(position, square) >= BISHOP && typeAt(position, square) < KING;
/** @type {(square: number, color: Color) => number} From 0, on that side's own back rank. */
export const rankFor = (square, color) => (color === "w" ? square >> 3 : 7 - (square >> 3));
/** @type {(a: number, b: number) => number} */
export const filesApart = (a, b) => Math.abs((a & 7) - (b & 7));
/** @type {(a: number, b: number) => number} In king's moves. */
export const distance = (a, b) => Math.max(filesApart(a, b), Math.abs((a >> 3) - (b >> 3)));

/** @type {(position: Position, color: Color, type?: number) => number[]} Their squares. */
export const menOf = (position, color, type) =>
  SQUARES.filter((at) => (type ? position.squares[at] === makePiece(type, color) : holds(position, at, color)));

/** @type {(position: Position, color: Color) => number} In pawns. */
export const leadOf = ({ squares }, color) =>
  squares.reduce((sum, piece) => sum + (pieceColor(piece) === color ? 1 : -1) * WORTH[pieceType(piece)], 0);

/** @type {(position: Position, square: number) => number[]} The squares that the man there attacks or guards. */
export function reachOf({ squares }, square) {
  const piece = squares[square];
  if (pieceType(piece) === PAWN) return PAWN_CAPTURES[pieceColor(piece)][square];
  return (RAYS[pieceType(piece)][square] ?? []).flatMap((ray) => {
    const blocked = ray.findIndex((other) => squares[other] !== 0);
    return blocked < 0 ? ray : ray.slice(0, blocked + 1);
  });
}

/** @type {(position: Position, from: number, to: number) => boolean} */
export const reaches = (position, from, to) => reachOf(position, from).includes(to);

/** @type {(position: Position, square: number, color: Color) => number[]} The cheapest first. */
export const attackersOf = (position, square, color) =>
  menOf(position, color)
    .filter((from) => reaches(position, from, square))
    .sort((a, b) => worthAt(position, a) - worthAt(position, b));

/** @type {(position: Position, square: number) => boolean} Whether the man there has no defender. */
export const isLoose = (position, square) => !position.attacks(square, pieceColor(position.squares[square]));

/** @type {(from: number, through: number) => number[]} Empty unless they share a rank, a file or a diagonal. */
const rayOf = (from, through) => RAYS[QUEEN][from].find((ray) => ray.includes(through)) ?? [];

/** @type {(square: number, from: number, to: number) => boolean} */
export function isBetween(square, from, to) {
  const ray = rayOf(from, to);
  return ray.slice(0, ray.indexOf(to)).includes(square);
}

/**
 * @param {Position} position
 * @param {number} square
 * @returns {{ pinner: number, behind: number } | undefined} If the man there shields its king or a more valuable piece.
 */
export function pinOn(position, square) {
  const color = pieceColor(position.squares[square]);
  const pins = attackersOf(position, square, opposite(color)).flatMap((pinner) => {
    const ray = slides(position, pinner) ? rayOf(pinner, square) : [];
    const behind = ray.slice(ray.indexOf(square) + 1).find((other) => position.squares[other] !== 0);
    if (behind === undefined || !holds(position, behind, color)) return [];
    const worth = worthAt(position, behind);
    const costly = worth > worthAt(position, pinner) || isLoose(position, behind);
    return costly && worth > worthAt(position, square) ? { pinner, behind } : [];
  });
  return pins.sort((a, b) => worthAt(position, b.behind) - worthAt(position, a.behind))[0];
}

/** @type {(position: Position, square: number) => boolean} Whether no pawn can stop or take the pawn there. */
export function isPassed(position, square) {
  const color = pieceColor(position.squares[square]);
  return !menOf(position, opposite(color), PAWN).some(
    (other) => filesApart(other, square) <= 1 && rankFor(other, color) > rankFor(square, color),
  );
}

/** @type {(position: Position, square: number) => number} How many squares the man there could move to. */
export const scopeOf = (position, square) =>
  reachOf(position, square).filter((to) => !holds(position, to, pieceColor(position.squares[square]))).length;

/** @type {(position: Position, move: Move) => Position} A new one, with no history. */
export function played(position, move) {
  const next = new Position(position);
  next.push(move);
  return next;
}

/** @type {(position: Position) => Position | null} With the other side to move, which shows its threats. Null in check. */
export const passed = (position) =>
  position.inCheck() ? null : new Position({ ...position, turn: opposite(position.turn), epSquare: -1 });

/** @type {(position: Position) => boolean} */
export const isMate = (position) => position.inCheck() && position.legalMoves().length === 0;

/** @type {(position: Position | null) => Move | undefined} */
export const mateInOne = (position) => position?.legalMoves().find((move) => isMate(played(position, move)));

/** @type {(position: Position, move: Move) => number} In pawns, once each side has taken back for as long as that pays. */
export function exchangeGain(position, move) {
  const promoted = movePromotion(move) && WORTH[movePromotion(move)] - 1;
  return WORTH[pieceType(position.victim(move))] + promoted - gainAt(played(position, move), moveTo(move));
}

/** @type {(position: Position | null, square: number) => Move | undefined} The cheapest capture there. */
export function captureAt(position, square) {
  if (!position?.attacks(square, position.turn)) return undefined;
  return position
    .legalMoves()
    .filter((move) => moveTo(move) === square && position.victim(move) && movePromotion(move) % QUEEN === 0)
    .sort((a, b) => worthAt(position, moveFrom(a)) - worthAt(position, moveFrom(b)))[0];
}

/** @type {(position: Position | null, square: number) => number} What the side to move wins by taking there; 0 if it had better not. */
export function gainAt(position, square) {
  const move = captureAt(position, square);
  return position && move !== undefined ? Math.max(0, exchangeGain(position, move)) : 0;
}

/** @type {(position: Position | null) => { square: number, gain: number }[]} What the side to move can win by taking, most first. */
export const spoilsIn = (position) =>
  (position ? menOf(position, opposite(position.turn)) : [])
    .map((square) => ({ square, gain: gainAt(position, square) }))
    .filter(({ gain }) => gain > 0)
    .sort((a, b) => b.gain - a.gain);
