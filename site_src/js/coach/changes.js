// What changes for the worse along one of two lines that lose no material, and does not along the other.

/** @import { Color } from "../rules/moves.js" */
/** @import { Position } from "../rules/position.js" */
/** @import { Fact, Step } from "./facts.js" */
import { BISHOP, KING, KNIGHT, opposite, parseSquare, PAWN, pieceColor, QUEEN, ROOK } from "../rules/moves.js";
import { filesApart, isPassed, leadOf, menOf, rankFor, reaches, scopeOf, typeAt, WORTH } from "./board.js";
import { factOf, isCastling, landing, origin } from "./facts.js";
import { develops } from "./purposes.js";

/**
 * Their men, in order:
 * - `kingCover`: the king, and the pawn that stops covering it. `noCastling`: the king.
 * - `passedPawn`: the enemy pawn. `doubledPawns`: the pawn that joins another on its file. `isolatedPawn`: that pawn.
 * - `shutIn`: the piece, left with `count` squares. `chased`: the attacker, and the piece that then moves.
 * - `undeveloped`: two knights or bishops on the back rank. `pawnEnding`, `queensOff`, `bishopPair`, `twoForRook`: none.
 * @typedef {"kingCover" | "noCastling" | "passedPawn" | "doubledPawns" | "isolatedPawn" | "shutIn" | "chased"
 *   | "undeveloped" | "pawnEnding" | "queensOff" | "bishopPair" | "twoForRook"} ChangeKind
 */

/** Further on, a change is too far from the move to be its doing. */
const PLIES = 4;
/** A slight change cannot be the reason for a loss of more than this. */
const SLIGHT_CP = 250;
const OPENING_MOVES = 14;
const CASTLING_RIGHTS = { w: 3, b: 12 };

/** @type {(position: Position, color: Color) => number[]} The pawns just in front of a king on a wing, while a queen is about. */
function coverOf(position, color) {
  const king = position.kingSquare(color);
  if (menOf(position, opposite(color), QUEEN).length === 0 || [3, 4].includes(king & 7)) return [];
  const ahead = (/** @type {number} */ pawn) => rankFor(pawn, color) - rankFor(king, color);
  return menOf(position, color, PAWN).filter((pawn) => filesApart(pawn, king) <= 1 && [1, 2].includes(ahead(pawn)));
}

/** @type {(position: Position, color: Color, alike: (pawn: number, others: number[]) => boolean) => number[]} */
function pawnsThat(position, color, alike) {
  const pawns = menOf(position, color, PAWN);
  const othersOf = (/** @type {number} */ pawn) => pawns.filter((other) => other !== pawn);
  return pawns.filter((pawn) => alike(pawn, othersOf(pawn)));
}

/** @type {(position: Position, color: Color) => number[]} */
const passers = (position, color) => pawnsThat(position, color, (pawn) => isPassed(position, pawn));
/** @type {(position: Position, color: Color) => number[]} */
const doubled = (position, color) =>
  pawnsThat(position, color, (pawn, others) => others.some((other) => filesApart(pawn, other) === 0));
/** @type {(position: Position, color: Color) => number[]} */
const isolated = (position, color) =>
  pawnsThat(position, color, (pawn, others) => others.every((other) => filesApart(pawn, other) !== 1));
/** @type {(position: Position, color: Color) => number[]} */
const minors = (position, color) => [...menOf(position, color, KNIGHT), ...menOf(position, color, BISHOP)];
/** @type {(position: Position, types: number[]) => boolean} */
const lacks = (position, types) => position.squares.every((_, square) => !types.includes(typeAt(position, square)));

/**
 * @typedef {object} Measure
 * @property {(position: Position, color: Color) => number} harm
 * @property {(step: Step, color: Color) => Fact | false} fact Of a step that raises the harm.
 */

/** @type {(kind: ChangeKind, find: (position: Position, color: Color) => number[]) => Measure} More such men do harm. */
const counting = (kind, find) => ({
  harm: (position, color) => find(position, color).length,
  fact(step, color) {
    const old = find(step.before, color);
    const added = find(step.after, color).filter((square) => !old.includes(origin(step, square)));
    const square = added.includes(step.to) ? step.to : added[0];
    return factOf(kind, step, [origin(step, square)], { count: scopeOf(step.after, square) });
  },
});

/** @type {Measure[]} Those that can decide a game, the weightiest first. */
const GRAVE = [
  {
    harm(position, color) {
      const [own, theirs] = [color, opposite(color)].map((side) => [
        minors(position, side),
        menOf(position, side, ROOK),
      ]);
      return Number(theirs[0].length - own[0].length >= 2 && own[1].length > theirs[1].length);
    },
    fact: (step, color) =>
      step.taken > 0 && step.mover !== color && factOf("twoForRook", step, [], { side: step.mover }),
  },
  {
    harm: (position) => Number(lacks(position, [KNIGHT, BISHOP, ROOK, QUEEN])),
    fact: (step, color) => factOf("pawnEnding", step, [], { side: opposite(color) }),
  },
  {
    harm: (position, color) =>
      menOf(position, opposite(color), QUEEN).length ? 3 - coverOf(position, color).length : 0,
    fact(step, color) {
      const pawn = coverOf(step.before, color).find((square) => square === step.from || square === step.to);
      const forced = step.line.length === 1 || step.taken > 0;
      return pawn !== undefined && forced && factOf("kingCover", step, [step.before.kingSquare(color), pawn]);
    },
  },
  counting("passedPawn", (position, color) => passers(position, opposite(color))),
  {
    harm: (position, color) =>
      Number(!(position.castling & CASTLING_RIGHTS[color]) && ![2, 6].includes(position.kingSquare(color) & 7)),
    fact: (step, color) =>
      step.type === KING &&
      (step.before.castling & CASTLING_RIGHTS[color]) > 0 &&
      factOf("noCastling", step, [step.from], { side: color }),
  },
  {
    harm: (position) => Number(lacks(position, [QUEEN])),
    fact: (step, color) =>
      step.line.length > 1 &&
      leadOf(step.after, color) < 0 &&
      leadOf(step.after, color) > -WORTH[QUEEN] + 2 &&
      factOf("queensOff", step, [], { side: color }),
  },
];

/** @type {Measure[]} */
const SLIGHT = [
  counting("doubledPawns", doubled),
  {
    harm: (position, color) =>
      Number(menOf(position, color, BISHOP).length < 2 && menOf(position, opposite(color), BISHOP).length === 2),
    fact: (step, color) =>
      step.mover !== color && step.taken === BISHOP && factOf("bishopPair", step, [], { side: step.mover }),
  },
  counting("isolatedPawn", isolated),
  counting("shutIn", (position, color) => minors(position, color).filter((square) => scopeOf(position, square) <= 1)),
];

/** @type {(wrong: readonly Step[], better: readonly Step[], lostCp: number) => Fact | undefined} */
export function changeOf(wrong, better, lostCp) {
  const slight = lostCp <= SLIGHT_CP;
  const harm = harmTo(wrong[0].mover, wrong, better, slight);
  return harm ?? (slight ? (chased(wrong) ?? undeveloped(wrong[0], better[0])) : undefined);
}

/** @type {(better: readonly Step[], wrong: readonly Step[], lostCp: number) => Fact | undefined} What the better move does to the other side. */
export function gainedBy(better, wrong, lostCp) {
  const harm = better[0] && harmTo(better[0].after.turn, better, wrong, lostCp <= SLIGHT_CP);
  const direct = harm && (harm.line.length <= 2 || better[2].from === better[0].to || better[0].taken > 0);
  return direct ? harm : undefined;
}

/** @type {(color: Color, line: readonly Step[], other: readonly Step[], slight: boolean) => Fact | undefined} */
function harmTo(color, line, other, slight) {
  const [{ before }] = line;
  const endOf = (/** @type {readonly Step[]} */ steps) => steps.slice(0, PLIES + 2).at(-1)?.after ?? before;
  // Where a pawn is lost, the shape of the others is not the point.
  const even = leadOf(endOf(line), color) === leadOf(endOf(other), color);
  for (const { harm, fact } of slight && even ? [...GRAVE, ...SLIGHT] : GRAVE) {
    const [start, end, otherwise] = [before, endOf(line), endOf(other)].map((position) => harm(position, color));
    if (end <= Math.max(start, otherwise)) continue;
    const step = line
      .slice(0, PLIES)
      .find((each) => harm(each.after, color) > Math.max(start, harm(each.before, color)));
    const found = step && fact(step, color);
    if (found && matters(found, step, line[step.line.length])) return found;
  }
  return undefined;
}

/** @type {(fact: Fact, step: Step, next?: Step) => boolean} Not of a man that is taken at once, or a passed pawn that is far from mattering. */
function matters(fact, { after }, next) {
  const square = fact.men.length === 1 ? parseSquare(landing(fact, fact.men[0])) : undefined;
  if (square === undefined) return true;
  const far = rankFor(square, pieceColor(after.squares[square])) < (lacks(after, [QUEEN]) ? 3 : 4);
  return next?.to !== square && !(fact.kind === "passedPawn" && far);
}

/** @type {(wrong: readonly Step[]) => Fact | undefined} */
function chased([step, reply, next]) {
  if (next?.from !== step.to || next.taken || next.type === KING || WORTH[reply.type] >= WORTH[next.type])
    return undefined;
  return reaches(reply.after, reply.to, step.to) ? factOf("chased", reply, [reply.from, step.to]) : undefined;
}

/** @type {(step: Step, better?: Step) => Fact | undefined} */
function undeveloped(step, better) {
  const helps = (/** @type {Step} */ each) => develops(each) || isCastling(each);
  if (!better || !helps(better) || helps(step) || step.before.fullmove > OPENING_MOVES) return undefined;
  const home = minors(step.before, step.mover).filter((square) => rankFor(square, step.mover) === 0);
  return home.length >= 2 && !home.includes(step.from) ? factOf("undeveloped", step, home.slice(0, 2)) : undefined;
}
