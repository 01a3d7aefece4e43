/**
 * Manners: the few rules of thumb that keep play believable. The twin of chess_gpt/play/manners.py.
 * A manner gives each legal move a factor for its weight, or null where it has nothing to say.
 */

import {
  KING,
  makeMove,
  moveFrom,
  moveTo,
  opposite,
  PAWN,
  pieceColor,
  pieceType,
  QUEEN,
  ROOK,
} from "../rules/moves.js";
import { movesToMate, NO_MATE } from "./bare-king.js";

/** @typedef {import("../rules/position.js").Position} Position */
/** @typedef {{ position: Position, moves: readonly number[], winning: boolean, losing: boolean }} MoveChoice */
/** @typedef {(choice: MoveChoice) => number[] | null} Manner */

export const PIECE_VALUES = [0, 1, 3, 3, 5, 9, 0];
const CLEAR_CHANCES = 0.3; // about a pawn and a half
const DISCOURAGED = 0.05;
const STALLED_PLIES = 10; // with more than one piece, the model has this long to mate a bare king its own way
const DRIFTING_PLIES = 40;

/**
 * Judges the position after each move.
 * @param {Pick<MoveChoice, "position" | "moves">} choice
 * @param {(after: Position) => number | boolean} judge
 */
export function each({ position, moves }, judge) {
  return moves.map((move) => {
    position.push(move);
    const verdict = Number(judge(position));
    position.pop();
    return verdict;
  });
}

/** @param {Position} position */
const materialLead = ({ squares, turn }) =>
  squares.reduce((lead, piece) => lead + PIECE_VALUES[pieceType(piece)] * (pieceColor(piece) === turn ? 1 : -1), 0);

/**
 * For each move: 3 if it or a reply can repeat a position for the third time, 2 if it repeats one, else 1.
 * @param {MoveChoice} choice
 */
function repetitionCounts(choice) {
  if (choice.position.halfmoves < 3) return choice.moves.map(() => 1);
  return each(choice, (position) => {
    const thirds = each({ position, moves: position.legalMoves() }, (after) => after.repetitions() >= 3);
    return thirds.includes(1) ? 3 : Math.min(position.repetitions(), 3);
  });
}

/** @param {Position} position */
export const isMate = (position) => position.inCheck() && position.legalMoves().length === 0;

/** @type {Manner} */
const takeMateInOne = (choice) => each(choice, isMate);

/**
 * Gives nothing away, and keeps to the shortest mates that a queen or a rook and the king can force.
 * @type {Manner}
 */
function convertAgainstBareKing(choice) {
  const winner = choice.position.turn;
  const pieces = [...choice.position.squares].filter((piece) => piece !== 0 && pieceType(piece) !== KING);
  const isMajor = (/** @type {number} */ piece) => [ROOK, QUEEN].includes(pieceType(piece));
  if (pieces.some((piece) => pieceColor(piece) !== winner) || !pieces.some(isMajor)) return null;

  const distances = each(choice, (after) => {
    const replies = after.legalMoves();
    if (replies.length === 0) return 10 * NO_MATE;
    const [king, bareKing] = [after.kingSquare(winner), after.kingSquare(after.turn)];
    // The tables know nothing of the other pieces, which may stand in the way of a mate that they promise.
    const mates = [...after.squares].map(
      (piece, square) => (isMajor(piece) && movesToMate(pieceType(piece), king, square, bareKing)) || NO_MATE,
    );
    return Math.min(...mates) + (replies.some((reply) => after.victim(reply)) ? 2 * NO_MATE : 0);
  });
  // Any mate that is still there beats a repetition, and a second occurrence beats giving the win away.
  const costs = repetitionCounts(choice).map((count, i) => distances[i] + [0, 20, NO_MATE][count - 1]);
  const ownWay = pieces.length > 1 && choice.position.halfmoves < STALLED_PLIES;
  const most = Math.max(Math.min(...costs), ownWay ? NO_MATE : 0);
  return costs.map((cost) => Number(cost <= most));
}

/** @type {Manner} */
const avoidStalemate = (choice) =>
  choice.winning ? each(choice, (after) => after.inCheck() || after.legalMoves().length > 0) : null;

/** @type {Manner} */
const avoidRepetition = (choice) =>
  choice.winning ? repetitionCounts(choice).map((count) => [1, DISCOURAGED, 0][count - 1]) : null;

/**
 * Discourages sending the piece just moved straight back, unless it is attacked or it captures.
 * @type {Manner}
 */
function avoidShuffling({ position, moves, losing }) {
  const last = position.stack.at(-2);
  if (losing || last === undefined || position.inCheck()) return null;
  if (position.attacks(moveTo(last), opposite(position.turn)) || position.squares[moveFrom(last)]) return null;
  const back = makeMove(moveTo(last), moveFrom(last));
  return moves.map((move) => (move === back ? DISCOURAGED : 1));
}

/**
 * When winning and the fifty-move rule draws near, favours captures and pawn moves.
 * @type {Manner}
 */
function makeProgress({ position, moves, winning }) {
  if (!winning || position.halfmoves < DRIFTING_PLIES) return null;
  return moves.map((move) =>
    position.victim(move) || pieceType(position.squares[moveFrom(move)]) === PAWN ? 1 : DISCOURAGED,
  );
}

// In order of precedence: a manner that would rule out every move left by those before it is passed over.
const MANNERS = [takeMateInOne, convertAgainstBareKing, avoidStalemate, avoidRepetition, avoidShuffling, makeProgress];

/**
 * A factor for each legal move, at least one of them positive.
 * @param {Position} position With its history; moves are tried on it and taken back.
 * @param {readonly number[]} moves
 * @param {number | null} chances The mover's, if the model has any.
 */
export function mannerFactors(position, moves, chances) {
  const lead = materialLead(position);
  const standing = chances ?? lead / 6;
  // A rook up counts as winning unless the model objects, since one trained without evals says 0 everywhere.
  const winning = standing > CLEAR_CHANCES || (lead >= PIECE_VALUES[ROOK] && standing > -0.1);
  const choice = { position, moves, winning, losing: standing < -CLEAR_CHANCES };
  let factors = moves.map(() => 1);
  for (const manner of MANNERS) {
    const left = manner(choice)?.map((factor, i) => factor * factors[i]);
    if (left?.some((factor) => factor > 0)) factors = left;
  }
  return factors;
}
