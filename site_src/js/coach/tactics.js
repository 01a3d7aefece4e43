// The tactics in a line that wins, under Lichess's names. A pattern counts only if the line goes on to use it.

/** @import { Fact, Step } from "./facts.js" */
import { KING, moveFrom, moveTo, opposite, PAWN } from "../rules/moves.js";
import {
  attackersOf,
  exchangeGain,
  gainAt,
  holds,
  isBetween,
  isLoose,
  isMate,
  menOf,
  passed,
  pinOn,
  reaches,
  reachOf,
  slides,
  typeAt,
  WORTH,
  worthAt,
} from "./board.js";
import { factOf, isCastling, isCheck, origin, promotes, victimSquare } from "./facts.js";

/**
 * Their men, in order:
 * - `hangingPiece`, `capture`: the taker and the taken. `promotion`: the pawn.
 * - `fork`, `doubleAttack` (where a pawn is one of two targets, or the king attacks): the attacker and its targets.
 * - `pin`, `pinnedGuard` (which cannot take the man that moved), `skewer`: the attacker, the man in front and the one behind.
 * - `discoveredAttack`: the man uncovered and its target. `trappedPiece`: its attacker, and the piece.
 * - `capturingDefender`, `deflection`: the man that guarded `square`.
 * @typedef {"hangingPiece" | "capture" | "promotion" | "fork" | "doubleAttack" | "pin" | "pinnedGuard" | "skewer"
 *   | "discoveredAttack" | "trappedPiece" | "capturingDefender" | "deflection"} TacticKind
 */

/** @typedef {(step: Step, rest: readonly Step[]) => Fact | false | undefined} Finder `rest` begins with the reply. */

/** @type {(step: Step) => number[]} What the man that moved now attacks, and could take with profit. */
export const targetsOf = ({ after, to }) =>
  reachOf(after, to)
    .filter((square) => holds(after, square, after.turn))
    .filter((square) => worthAt(after, square) > worthAt(after, to) || isLoose(after, square))
    .sort((a, b) => worthAt(after, b) - worthAt(after, a));

/** @type {(square: number, rest: readonly Step[]) => boolean} Whether the man there is soon taken, there or where it takes. */
const falls = (square, [reply, next, second, later]) =>
  reply?.from === square
    ? next?.to === reply.to
    : next?.to === square || (later?.to === square && second.from !== square);

/** @type {Finder} */
function fork(step, rest) {
  const [reply, next] = rest;
  if (!next || reply.to === step.to) return false;
  const targets = targetsOf(step);
  const pieces = targets.filter((square) => typeAt(step.after, square) !== PAWN);
  const used = (/** @type {number} */ square) => falls(square, rest);
  if (pieces.length >= 2 && step.type !== KING && pieces.some(used))
    return factOf("fork", step, [step.from, ...pieces]);
  const fallen = targets.find((square) => next.from === step.to && next.to === square && reply.from !== square);
  const other = targets.find((square) => square !== fallen);
  return fallen !== undefined && other !== undefined && factOf("doubleAttack", step, [step.from, other, fallen]);
}

/** @type {Finder} */
function skewer(step, [reply, next]) {
  if (!next?.taken || reply.to === next.to || !isBetween(reply.from, next.from, next.to)) return false;
  if (!reaches(step.after, next.from, reply.from) || !holds(step.after, next.to, reply.mover)) return false;
  const men = [origin(step, next.from), reply.from, next.to];
  if (WORTH[reply.type] > WORTH[next.taken]) return !isMate(next.after) && factOf("skewer", step, men);
  return WORTH[reply.type] < WORTH[next.taken] && next.from === step.to && factOf("pin", step, men);
}

/** @type {Finder} */
function pin(step, rest) {
  const { after, before, to } = step;
  for (const square of menOf(after, after.turn)) {
    const found = typeAt(after, square) !== KING && pinOn(after, square);
    if (!found) continue;
    const men = [origin(step, found.pinner), square, found.behind];
    const absolute = typeAt(after, found.behind) === KING;
    const guards = reaches(after, square, to) && to !== found.pinner && !isBetween(to, found.pinner, found.behind);
    const matters = worthAt(after, to) > worthAt(after, square) || isLoose(after, to);
    if (absolute && guards && matters && rest[0]?.to !== to) return factOf("pinnedGuard", step, men);
    const attacked = reaches(after, to, square) && !reaches(before, step.from, square);
    const stuck = rest[0]?.from !== square || rest[0].to === found.pinner;
    const enough = absolute || typeAt(after, square) !== PAWN;
    if (attacked && stuck && enough && (absolute || !isCheck(step)) && falls(square, rest))
      return factOf("pin", step, men);
  }
  return false;
}

/** @type {Finder} */
function discoveredAttack(step, [reply, next]) {
  const { after, from, to, mover } = step;
  for (const slider of menOf(after, mover)) {
    if (slider === to || !slides(after, slider) || isCastling(step)) continue;
    const target = reachOf(after, slider).find((at) => holds(after, at, after.turn) && isBetween(from, slider, at));
    if (target === undefined) continue;
    const taken = next?.from === slider && next.to === target && reply.from !== target;
    if (taken || typeAt(after, target) === KING) return factOf("discoveredAttack", step, [slider, target]);
  }
  return false;
}

/** @type {Finder} */
function trappedPiece(step, rest) {
  const { after } = step;
  const [reply, next] = rest;
  if (!next || next.taken <= PAWN || isCheck(step)) return false;
  const square = next.to === reply.to ? reply.from : next.to;
  const pinned = pinOn(after, square);
  if (typeAt(after, square) !== next.taken || (pinned && typeAt(after, pinned.behind) === KING)) return false;
  if (gainAt(passed(after), square) === 0) return false;
  const moves = after.legalMoves().filter((move) => moveFrom(move) === square);
  if (moves.some((move) => exchangeGain(after, move) >= 0 || worthAt(after, moveTo(move)) >= WORTH[next.taken]))
    return false;
  return factOf("trappedPiece", step, [origin(step, attackersOf(after, square, step.mover)[0]), square]);
}

/** @type {(next: Step) => boolean} Whether it mates, or takes or promotes where nothing can take back. */
const profits = (next) =>
  isMate(next.after) || ((next.taken > 0 || promotes(next)) && !next.after.attacks(next.to, next.after.turn));

/** @type {Finder} */
function capturingDefender(step, [reply, next]) {
  if (!next || !step.taken || reply.to !== step.to || next.to === step.to || !profits(next)) return false;
  const guard = victimSquare(step);
  return reaches(step.before, guard, next.to) && factOf("capturingDefender", step, [guard], { square: next.to });
}

/** @type {Finder} */
function deflection(step, [reply, next]) {
  if (!next || [step.to, reply.to, reply.from].includes(next.to) || next.from === step.to) return false;
  const forced = reply.to === step.to || isCheck(step);
  const drawn = reaches(step.after, reply.from, next.to) && !reaches(reply.after, reply.to, next.to);
  return forced && drawn && profits(next) && factOf("deflection", step, [reply.from], { square: next.to });
}

/** @type {Finder} */
const promotion = (step) => promotes(step) && factOf("promotion", step, [step.from]);

/** The one that best explains a move comes first. */
const FINDERS = [fork, skewer, discoveredAttack, pin, trappedPiece, capturingDefender, deflection, promotion];

/**
 * @param {readonly Step[]} steps Up to the line's point.
 * @param {number} first The index of the winner's first move.
 * @returns {Fact[]} In the order in which they are played. A first move that takes has a fact for that too, after its others.
 */
export function tacticsOf(steps, first) {
  return steps.flatMap((step, index) => {
    if (index < first || step.mover !== steps[first].mover) return [];
    const found = FINDERS.flatMap((find) => find(step, steps.slice(index + 1)) || []);
    return index === first && step.taken ? [...found, captureOf(step, steps[first - 1])] : found;
  });
}

/** @type {(step: Step, previous?: Step) => Fact} */
function captureOf(step, previous) {
  const traded = previous?.to === step.to && WORTH[previous.taken] >= WORTH[step.taken];
  const free = step.taken > PAWN && !traded && !step.after.attacks(step.to, opposite(step.mover));
  return factOf(free ? "hangingPiece" : "capture", step, [step.from, victimSquare(step)]);
}
