// What a line comes to, and the move at which that is plain: its point.

/** @import { Color } from "../rules/moves.js" */
/** @import { Position } from "../rules/position.js" */
/** @import { Fact, Step } from "./facts.js" */
import { BISHOP, KING, KNIGHT, makeUci, opposite, PAWN, QUEEN, ROOK, typeLetter } from "../rules/moves.js";
import { outcome } from "../rules/outcome.js";
import {
  captureAt,
  exchangeGain,
  played,
  gainAt,
  holds,
  isMate,
  leadOf,
  menOf,
  rankFor,
  reaches,
  reachOf,
  spoilsIn,
  WORTH,
} from "./board.js";
import { factOf, isCheck, promotes, stepsOf } from "./facts.js";

/**
 * A mate's man is the king, and its `count` the winner's moves. A `longMate` runs past the end of the line, so it rests on
 * the judge's word. `wins` counts from the position after `count` plies.
 * @typedef {"mate" | "backRankMate" | "smotheredMate" | "longMate" | "wins" | DrawKind} OutcomeKind
 * @typedef {"stalemate" | "repetition" | "deadDraw" | "fiftyMoves" | "checks"} DrawKind
 */

/** A short search's line is not to be trusted, or followed by a reader, beyond this many plies. */
const HORIZON = 9;
/** A single pawn is a reason only if it falls this soon. */
const PAWN_HORIZON = 5;
/** @type {Record<string, DrawKind>} */
const DRAWS = {
  stalemate: "stalemate",
  "threefold repetition": "repetition",
  "insufficient material": "deadDraw",
  "fifty-move rule": "fiftyMoves",
};

/** @type {(steps: readonly Step[], first: number) => Fact | undefined} By the side that plays `steps[first]`. */
export function mateOf(steps, first) {
  const last = steps.at(-1);
  if (!last || last.mover !== steps[first]?.mover || !isMate(last.after)) return undefined;
  const { after, to } = last;
  const [color, king] = [after.turn, after.kingSquare(after.turn)];
  const open = reachOf(after, king).filter((square) => !holds(after, square, color));
  const wall = reachOf(after, king).filter((square) => rankFor(square, color) === 1);
  const walledIn = wall.every((square) => holds(after, square, color) && !after.attacks(square, last.mover));
  const alongBackRank = walledIn && [king, to].every((square) => rankFor(square, color) === 0);
  const kind =
    last.type === KNIGHT && open.length === 0
      ? "smotheredMate"
      : alongBackRank && reaches(after, to, king)
        ? "backRankMate"
        : "mate";
  return factOf(kind, last, [king], { count: (steps.length - first + 1) / 2 });
}

/**
 * @param {Position} start With the game's history, for a repetition.
 * @param {readonly Step[]} steps A move and its refutation.
 * @returns {Fact | undefined}
 */
export function drawOf(start, steps) {
  const position = start.clone();
  for (const step of steps.slice(0, HORIZON)) {
    position.push(step.move);
    const kind = DRAWS[outcome(position)?.reason ?? ""];
    if (kind) return factOf(kind, step, [step.before.kingSquare(position.turn)]);
  }
  const replies = steps.filter((_, index) => index % 2 === 1);
  const checks = replies.length >= 3 && replies.every(isCheck);
  return checks ? factOf("checks", replies[2], [replies[2].before.kingSquare(start.turn)]) : undefined;
}

/** @type {(steps: readonly Step[], color: Color, base?: number) => number} In pawns, from `steps[base]` to the line's end. */
export function gainOf(steps, color, base = 0) {
  if (steps.length <= base) return 0;
  const calm = steps.findLastIndex((_, index) => index >= base && index <= HORIZON && isCalm(steps, index));
  // A line may break off in the middle of an exchange.
  const { after } = steps[calm < 0 ? steps.length - 1 : calm];
  const pending = calm < 0 ? (spoilsIn(after)[0]?.gain ?? 0) * (after.turn === color ? 1 : -1) : 0;
  return leadOf(after, color) + pending - leadOf(steps[base].before, color);
}

/** @type {(steps: readonly Step[], index: number) => boolean} Whether the material can be counted after that step. */
function isCalm(steps, index) {
  const [step, next] = [steps[index], steps[index + 1]];
  if (!next) return spoilsIn(step.after).length === 0 && !(isCheck(step) && !step.taken);
  if (next.taken || promotes(next)) return false;
  // A check may only put off taking back.
  const putOff = isCheck(next) ? steps[index + 3] : isCheck(step) ? steps[index + 2] : undefined;
  return !putOff?.taken;
}

/**
 * @param {readonly Step[]} steps
 * @param {number} first The index of the winner's first move.
 * @param {number} base That of the first move whose capture counts.
 * @param {number} kept What the winner is up at the end of the judge's line.
 * @param {boolean} [trusting] Counts a capture that the line shows cannot be answered, though it looks as if it could.
 * @returns {Fact | undefined} What it wins and keeps, at the first move that shows it.
 */
export function winOf(steps, first, base, kept, trusting = false) {
  const side = steps[first].mover;
  const points = steps.slice(0, HORIZON + 1).flatMap((step, index) => {
    const gain = leadOf(step.after, side) - leadOf(steps[base].before, side);
    const next = steps[index + 1];
    const consolation = next?.taken === PAWN && next.to !== step.to && gain >= 4;
    const over = step.mover === side ? !next?.taken || consolation : next?.to !== step.to;
    const declined = trusting && step.mover === side && gain <= kept && index + 3 < steps.length;
    const safe = !step.taken || declined || gainAt(step.after, step.to) === 0;
    const counts = index >= first && (step.taken || promotes(step)) && over && safe;
    const stays = gain >= (index < first + PAWN_HORIZON ? 1 : 2) && (gain <= kept || (kept >= 2 && gain <= kept + 2));
    return counts && stays && !(step.mover !== side && promotes(step)) ? { index, gain } : [];
  });
  let point = points.find(({ gain }) => gain >= Math.min(kept, 2)) ?? points[0];
  if (!point) return undefined;
  const { index, gain } = point;
  // A capture that brings a much bigger one with it is only half of the story.
  const follows = isCheck(steps[index]) || steps[index + 2]?.from === steps[index].to;
  const more = points.filter((later) => later.index > index && later.index <= index + 3 && later.gain >= gain + 2);
  point = more.find((later) => later.gain >= 2 * gain + 1 || follows) ?? point;
  const step = steps[point.index];
  const declined = step.mover === side && gainAt(step.after, step.to) > 0;
  return factOf("wins", step, [], { side, count: base, declined, ...balance(steps[base].before, step.after, side) });
}

/**
 * The judge may put off taking back, or not bother. A reader counts the exchange.
 * @param {readonly Step[]} steps
 * @param {number} first
 * @returns {Step[] | undefined} The line up to a winning capture that is not answered, and then the exchange on that square.
 */
export function settled(steps, first) {
  const index = steps.findIndex(
    (step, at) =>
      [first, first + 2, first + 4].includes(at) &&
      step.taken &&
      steps[at + 1]?.to !== step.to &&
      gainAt(step.after, step.to) > 0 &&
      exchangeGain(step.before, step.move) > 0,
  );
  if (index < 0) return undefined;
  const { to, line } = steps[index];
  const moves = line.map(({ uci }) => uci);
  for (let { after } = steps[index]; gainAt(after, to) > 0;) {
    const move = /** @type {number} */ (captureAt(after, to));
    moves.push(makeUci(move));
    after = played(after, move);
  }
  return stepsOf(steps[0].before, moves);
}

/** @type {(before: Position, after: Position, side: Color) => { won: string, lost: string, made: string }} Less even trades. */
function balance(before, after, side) {
  const gone = (/** @type {Color} */ color, /** @type {number} */ type) =>
    menOf(before, color, type).length - menOf(after, color, type).length;
  const net = Array.from({ length: KING }, (_, type) => type && gone(opposite(side), type) - gone(side, type));
  let made = "";
  for (const type of [QUEEN, ROOK, BISHOP, KNIGHT]) {
    const promoted = Math.max(0, -gone(side, type));
    made += typeLetter(type).repeat(promoted);
    [net[type], net[PAWN]] = [net[type] - promoted, net[PAWN] + promoted];
  }
  const mixed = [KNIGHT, BISHOP].every((type) => gone("w", type) > 0 || gone("b", type) > 0);
  const traded =
    mixed &&
    gone(side, KNIGHT) + gone(side, BISHOP) > 0 &&
    gone(opposite(side), KNIGHT) + gone(opposite(side), BISHOP) > 0;
  const minors = traded ? { m: net[KNIGHT] + net[BISHOP] } : { b: net[BISHOP], n: net[KNIGHT] };
  const counts = Object.entries({ q: net[QUEEN], r: net[ROOK], ...minors, p: net[PAWN] });
  const letters = (/** @type {number} */ sign) =>
    counts.map(([letter, count]) => letter.repeat(Math.max(0, sign * count))).join("");
  return { won: letters(1), lost: letters(-1), made };
}

/** @type {(fact: Fact) => number} What a `wins` comes to, in pawns. */
export function worthOf({ won = "", lost = "", made = "" }) {
  const sum = (/** @type {string} */ letters) =>
    [...letters].reduce((total, letter) => total + WORTH[".pnbrq".indexOf(letter.replace("m", "n"))], 0);
  return sum(won) + sum(made) - made.length - sum(lost);
}
