// Facts: all that the coach may say. Each can be checked by playing its moves on a board.

/** @import { Color, Move } from "../rules/moves.js" */
/** @import { Position } from "../rules/position.js" */
import { moveFrom, moveTo, PIECE_LETTERS, pieceType, squareName } from "../rules/moves.js";
import { pushRecorded } from "../rules/parse-move.js";
import { played } from "./board.js";

/**
 * @typedef {object} Fact Something true of the last move of a line.
 * @property {Kind} kind
 * @property {{ uci: string, san: string }[]} line
 * @property {string[]} men Such as "Ne5" and "qd8", as they stand before that move. The kind says what each does.
 * @property {string} [square]
 * @property {number} [count]
 * @property {string} [won] With `lost` and `made`, the FEN letters of what a side has taken, given and promoted to.
 *   An "m" is a knight or a bishop, where both kinds have been taken.
 * @property {string} [lost]
 * @property {string} [made]
 * @property {boolean} [declined] The last capture could be answered, but the judge's line does not.
 * @property {Color} [side]
 */

/**
 * @typedef {import("./tactics.js").TacticKind | import("./outcomes.js").OutcomeKind | import("./causes.js").CauseKind
 *   | import("./changes.js").ChangeKind | import("./purposes.js").PurposeKind} Kind
 */

/**
 * @typedef {object} Step A move of a line, with the board on either side of it.
 * @property {Move} move
 * @property {string} uci
 * @property {string} san
 * @property {Color} mover
 * @property {number} from
 * @property {number} to
 * @property {number} type Of the man that moves.
 * @property {number} taken The type that it takes, or 0.
 * @property {Position} before
 * @property {Position} after
 * @property {Fact["line"]} line Up to and with it.
 */

/**
 * Throws the cause if a move cannot be played.
 * @param {Position} start
 * @param {readonly string[]} moves SAN or UCI.
 * @returns {Step[]}
 */
export function stepsOf(start, moves) {
  const position = start.clone();
  /** @type {Step[]} */
  const steps = [];
  for (const text of moves) {
    const { after: before, line } = steps.at(-1) ?? { after: start, line: [] };
    const { move, uci, san } = pushRecorded(position, text);
    const [from, to] = [moveFrom(move), moveTo(move)];
    const [type, taken] = [before.squares[from], before.victim(move)].map(pieceType);
    const boards = { before, after: played(before, move) };
    steps.push({ move, uci, san, mover: before.turn, from, to, type, taken, ...boards, line: [...line, { uci, san }] });
  }
  return steps;
}

/**
 * @param {Kind} kind
 * @param {Step} step
 * @param {readonly number[]} [squares] Of its men, before the step.
 * @param {Omit<Fact, "kind" | "line" | "men" | "square"> & { square?: number }} [details]
 * @returns {Fact}
 */
export const factOf = (kind, { line, before }, squares = [], { square, ...details } = {}) => ({
  kind,
  line,
  men: squares.map((at) => PIECE_LETTERS[before.squares[at]] + squareName(at)),
  ...(square !== undefined && { square: squareName(square) }),
  ...details,
});

/** @type {(step: Step, square: number) => number} Where the man that is there after the step stood before it. */
export function origin(step, square) {
  if (square === step.to) return step.from;
  // Only a castling rook arrives without being the man that moves.
  return step.before.squares[square] ? square : (square & 56) + ((square & 7) === 5 ? 7 : 0);
}

/** @type {(step: Step) => number} The square of the man that it takes, which en passant is not its own. */
export const victimSquare = ({ before, to }) => (before.squares[to] ? to : to ^ 8);

/** @type {(step: Step) => boolean} */
export const isCheck = ({ after }) => after.inCheck();
/** @type {(step: Step) => boolean} */
export const isCastling = ({ san }) => san.startsWith("O-O");
/** @type {(step: Step) => boolean} */
export const promotes = ({ uci }) => uci.length > 4;

/** @type {(fact: Fact, man: string) => string} The square that one of its men is on after its last move. */
export function landing({ line }, man) {
  const { uci } = line[line.length - 1];
  return uci.startsWith(man.slice(1)) ? uci.slice(2, 4) : man.slice(1);
}
