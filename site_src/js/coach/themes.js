// What kind of mistake a move was, told from the judge's two lines.

/** @import { Position } from "../rules/position.js" */
/** @import { Verdict } from "../review/marks.js" */
import { PAWN_CAPTURES, RAYS } from "../rules/attacks.js";
import { parseFen } from "../rules/fen.js";
import { moveFrom, moveTo, opposite, PAWN, pieceColor, pieceType } from "../rules/moves.js";
import { pushRecorded } from "../rules/parse-move.js";
import { MAX_CP } from "../rules/score.js";

export const THEME_NAMES = {
  allowedMate: "Allowed a mate",
  missedMate: "Missed a mate",
  hungPiece: "Left a piece hanging",
  allowedFork: "Allowed a fork",
  lostMaterial: "Lost material",
  missedFreePiece: "Missed a free piece",
  missedFork: "Missed a fork",
  missedMaterial: "Missed a win of material",
  positional: "Worsened the position",
};
/** @typedef {keyof typeof THEME_NAMES} Theme */

/** In pawns, by piece type. The king's only matters as a target. */
const WORTH = [0, 1, 3, 3, 5, 9, 100];
/** A line may break off in the middle of an exchange, so material is counted when it is quiet, within this many plies. */
const HORIZON = 7;

/** @type {(position: Position, square: number) => number} */
const worthAt = ({ squares }, square) => WORTH[pieceType(squares[square])];

/** @param {Position} position White's, in pawns. */
const materialLead = ({ squares }) =>
  squares.reduce((sum, piece) => sum + (pieceColor(piece) === "w" ? 1 : -1) * WORTH[pieceType(piece)], 0);

/**
 * @param {string} fen
 * @param {readonly string[]} line
 * @returns {number} The pawns' worth that the side to move gains along it.
 */
function gainOf(fen, line) {
  const position = parseFen(fen);
  const [sign, start] = [position.turn === "w" ? 1 : -1, materialLead(position)];
  const leads = [start];
  for (const uci of line.slice(0, HORIZON)) {
    pushRecorded(position, uci);
    leads.push(materialLead(position));
  }
  return sign * ((leads.findLast((lead, ply) => lead === leads[ply - 1]) ?? leads[leads.length - 1]) - start);
}

/**
 * @param {Position} position After the piece has moved there.
 * @param {number} square
 * @returns {boolean} Whether it attacks two pieces that are worth more than it, or are undefended.
 */
function forks(position, square) {
  const { squares, turn } = position;
  const type = pieceType(squares[square]);
  const reached =
    type === PAWN
      ? PAWN_CAPTURES[opposite(turn)][square]
      : RAYS[type][square].flatMap((ray) => ray.find((other) => squares[other] !== 0) ?? []);
  const targets = reached.filter((other) => worthAt(position, other) > 1 && pieceColor(squares[other]) === turn);
  return (
    targets.filter((other) => worthAt(position, other) > WORTH[type] || !position.attacks(other, turn)).length >= 2
  );
}

/**
 * @param {Position} position It is played on.
 * @param {readonly string[]} line One that wins material for the side to move.
 * @returns {"free" | "fork" | "other"}
 */
function motifOf(position, line) {
  if (line.length === 0) return "other";
  const before = position.clone();
  const { move } = pushRecorded(position, line[0]);
  const [taken, to] = [worthAt(before, moveTo(move)), moveTo(move)];
  if (taken > 1 && (taken > worthAt(before, moveFrom(move)) || !position.attacks(to, position.turn))) return "free";
  return forks(position, to) && line[2]?.startsWith(line[0].slice(2, 4)) ? "fork" : "other";
}

/**
 * @param {string} fen Before the mistake.
 * @param {Pick<Verdict, "uci" | "before" | "after" | "line" | "refutation">} verdict
 * @returns {Theme}
 */
export function themeOf(fen, { uci, before, after, line, refutation }) {
  if (after < -MAX_CP) return "allowedMate";
  if (before > MAX_CP) return "missedMate";
  const [couldGain, gained] = [gainOf(fen, line), gainOf(fen, [uci, ...refutation])];
  if (gained >= couldGain) return "positional";
  const position = parseFen(fen);
  if (-gained < couldGain) {
    const motif = motifOf(position, line);
    return motif === "free" ? "missedFreePiece" : motif === "fork" ? "missedFork" : "missedMaterial";
  }
  const traded = pushRecorded(position, uci).captured !== null && -gained < 2;
  const motif = motifOf(position, refutation);
  return motif === "free" && !traded ? "hungPiece" : motif === "fork" ? "allowedFork" : "lostMaterial";
}
