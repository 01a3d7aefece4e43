/** Beginners' errors: what a new player may fail to see. The twin of chess_gpt/play/oversights.py. */

import { KING, moveFrom, moveTo, opposite, PAWN, pieceColor, pieceType } from "../rules/moves.js";
import { each, isMate, PIECE_VALUES } from "./manners.js";

/** @typedef {import("../rules/position.js").Position} Position */

const WORTH_SEEING = 2; // in pawns: a piece for a pawn, or the exchange

/**
 * @param {Position} position
 * @param {number} move
 */
export function isRecapture({ stack, halfmoves, squares }, move) {
  const last = stack.at(-1);
  if (last === undefined || halfmoves > 0 || moveTo(move) !== moveTo(last)) return false;
  const pawnPush = pieceType(squares[moveTo(last)]) === PAWN && moveFrom(last) % 8 === moveTo(last) % 8;
  return !pawnPush;
}

/**
 * Whether it takes a piece that is undefended, or worth more than the one that takes.
 * @param {Position} position
 * @param {number} move
 */
function winsMaterial(position, move) {
  const [victim, taker] = [moveTo(move), moveFrom(move)].map((at) => PIECE_VALUES[pieceType(position.squares[at])]);
  if (victim < WORTH_SEEING) return false;
  const [defended] = each({ position, moves: [move] }, (after) => after.attacks(moveTo(move), after.turn));
  return victim - taker * defended >= WORTH_SEEING;
}

/**
 * The moves that mate, or else take a hanging piece, or else meet a threat to one.
 * @param {Position} position
 * @param {readonly number[]} moves
 */
function noticing(position, moves) {
  const where = (/** @type {(after: Position) => boolean} */ holds) => {
    const verdicts = each({ position, moves }, holds);
    return moves.filter((_, i) => verdicts[i]);
  };
  const mates = where(isMate);
  if (mates.length > 0) return mates;
  if (moves.some((move) => isRecapture(position, move))) return []; // nobody overlooks that a piece was just taken
  const captures = moves.filter((move) => winsMaterial(position, move));
  if (captures.length > 0) return captures;
  const { squares, turn } = position;
  const attacked = [...squares].map(
    (piece, square) => piece !== 0 && pieceColor(piece) === turn && position.attacks(square, opposite(turn)),
  );
  const safe = where(
    (after) => !after.legalMoves().some((reply) => attacked[moveTo(reply)] && winsMaterial(after, reply)),
  );
  return 2 * safe.length < moves.length ? safe : []; // if most moves are safe, nothing is threatened
}

/**
 * For each move, whether a player might make it who has missed the point. Null if there is none to miss.
 * A check is always seen, and the king stays where it is, since a wandering king looks like no one's mistake.
 * @param {Position} position
 * @param {readonly number[]} moves
 */
export function overlooking(position, moves) {
  const seen = position.inCheck() ? [] : noticing(position, moves);
  const isKingStep = (/** @type {number} */ move) =>
    pieceType(position.squares[moveFrom(move)]) === KING && Math.abs(moveTo(move) - moveFrom(move)) !== 2;
  const blind = moves.map((move) => !seen.includes(move) && !isKingStep(move));
  return seen.length > 0 && blind.includes(true) ? blind : null;
}
