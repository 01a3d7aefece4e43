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
  typeAt,
  WORTH,
  worthAt,
} from "./board.js";
import { factOf, isCastling, isCheck, origin, promotes, victimSquare } from "./facts.js";

/**
 * Their men, in order:
 * - `hangingPiece`, `capture`: the taker and the taken. `promotion`: the pawn.
 * - `fork`, `doubleAttack` (where a pawn is one of two targets, or the king attacks): the attacker and its targets.
 * - `pin`, `pinnedGuard` (which cannot go to `square`), `skewer`: the attacker, the man in front and the one behind.
 * - `discoveredAttack`, `doubleCheck`: the two men between which it stood. `trappedPiece`: its attacker, and the piece.
 * - `capturingDefender`, `deflection`: the man that guarded `square`.
 * @typedef {"hangingPiece" | "capture" | "promotion" | "fork" | "doubleAttack" | "pin" | "pinnedGuard" | "skewer"
 *   | "discoveredAttack" | "doubleCheck" | "trappedPiece" | "capturingDefender" | "deflection"} TacticKind
 */

/** @typedef {(step: Step, rest: readonly Step[]) => Fact | false | undefined} Finder `rest` begins with the reply. */

/** @type {(step: Pick<Step, "after" | "to">) => number[]} What the man that moved now attacks, and could take with profit. */
export const targetsOf = ({ after, to }) =>
  reachOf(after, to)
    .filter((square) => holds(after, square, after.turn))
    .filter((square) => worthAt(after, square) > worthAt(after, to) || isLoose(after, square))
    .sort((a, b) => worthAt(after, b) - worthAt(after, a));

/** @type {(step: Pick<Step, "after" | "to">) => number[]} Those of them that count towards a fork. */
export const piecesHitBy = (step) => targetsOf(step).filter((square) => typeAt(step.after, square) !== PAWN);

/** @type {(square: number, rest: readonly Step[]) => boolean} Whether the man there is soon taken, there or where it takes. */
const falls = (square, [reply, next, second, later]) =>
  reply?.from === square
    ? next?.to === reply.to
    : next?.to === square || (later?.to === square && second.from !== square);

/** @type {Finder} */
function fork(step, rest) {
  const [reply, next] = rest;
  if (!next || (reply.to === step.to && exchangeGain(step.after, reply.move) >= 0)) return false;
  const pieces = piecesHitBy(step);
  const mates = isMate(rest[rest.length - 1].after) && gainAt(step.after, step.to) === 0;
  if (
    pieces.length >= 2 &&
    step.type !== KING &&
    (mates || reply.to === step.to || pieces.some((square) => falls(square, rest)))
  )
    return factOf("fork", step, [step.from, ...pieces]);
  const targets = targetsOf(step);
  const fallen = targets.find((square) => next.from === step.to && next.to === square && reply.from !== square);
  const other = targets.find((square) => square !== fallen);
  return fallen !== undefined && other !== undefined && factOf("doubleAttack", step, [step.from, other, fallen]);
}

/** @type {Finder} */
function skewer(step, [reply, next]) {
  if (!next?.taken || reply.to === next.to || reply.to === step.to || !isBetween(reply.from, next.from, next.to))
    return false;
  if (!reaches(step.after, next.from, reply.from) || !holds(step.after, next.to, reply.mover)) return false;
  const men = [origin(step, next.from), reply.from, next.to];
  if (WORTH[reply.type] > WORTH[next.taken]) return !isMate(next.after) && factOf("skewer", step, men);
  return WORTH[reply.type] < WORTH[next.taken] && next.from === step.to && factOf("pin", step, men);
}

/** @type {Finder} */
function pin(step, rest) {
  const { after, before, to, mover } = step;
  for (const square of menOf(after, after.turn)) {
    const found = typeAt(after, square) !== KING && pinOn(after, square);
    if (!found) continue;
    const { pinner, behind } = found;
    const men = [origin(step, pinner), square, behind];
    const absolute = typeAt(after, behind) === KING;
    const spared = reachOf(after, square).filter(
      (at) =>
        holds(after, at, mover) &&
        at !== pinner &&
        at !== rest[0]?.to &&
        (worthAt(after, at) > worthAt(after, square) || isLoose(after, at)),
    );

    if (isMate(after)) spared.push(...reachOf(after, square).filter((at) => isBetween(at, to, behind)));
    const attacked = reaches(after, to, square) && !reaches(before, step.from, square);
    const stuck = rest[0]?.from !== square || rest[0].to === pinner || isBetween(rest[0].to, pinner, behind);
    const binding = absolute || (typeAt(after, square) !== PAWN && !isCheck(step));
    const traded = step.taken > 0 && rest[0]?.to === to && worthAt(after, square) <= WORTH[step.type];
    const lost =
      falls(square, rest) || rest.some((later) => later.mover === mover && later.to === square && later.taken);
    if (attacked && stuck && binding && !traded && lost) return factOf("pin", step, men);
    if (absolute && spared.length > 0)
      return factOf("pinnedGuard", step, men, { square: spared.includes(to) ? to : spared[0] });
  }
  return false;
}

/** @type {Finder} */
function discoveredAttack(step, [reply, next]) {
  const { after, from, to, mover } = step;
  if (isCastling(step)) return false;
  const king = after.kingSquare(after.turn);
  const checker = attackersOf(after, king, mover).find((square) => square !== to);
  if (checker !== undefined)
    return factOf(reaches(after, to, king) ? "doubleCheck" : "discoveredAttack", step, [checker, king]);
  if (!next?.taken || next.from === to || next.to === reply.to || !isBetween(from, next.from, next.to)) return false;
  return holds(after, next.to, after.turn) && factOf("discoveredAttack", step, [next.from, next.to]);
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

/** @type {(steps: readonly Step[], index: number) => boolean} Whether that step takes something, other than as part of a trade. */
export function collects(steps, index) {
  const [previous, step, next] = [steps[index - 1], steps[index], steps[index + 1]];
  if (!step?.taken || (previous?.to === step.to && WORTH[previous.taken] >= WORTH[step.taken])) return false;
  return next?.to !== step.to || exchangeGain(step.before, step.move) > 0;
}

/** @type {(step: Step, previous?: Step) => Fact} */
function captureOf(step, previous) {
  const traded = WORTH[previous?.to === step.to ? previous.taken : 0] >= WORTH[step.taken];
  const free = step.taken > PAWN && !traded && !step.after.attacks(step.to, opposite(step.mover));
  return factOf(free ? "hangingPiece" : "capture", step, [step.from, victimSquare(step)]);
}
