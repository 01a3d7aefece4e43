// Why the reply to a move works: what the move stopped guarding, opened, blocked or ignored.

/** @import { Fact, Step } from "./facts.js" */
import { QUEEN } from "../rules/moves.js";
import {
  attackersOf,
  exchangeGain,
  gainAt,
  isBetween,
  isMate,
  passed,
  pinOn,
  played,
  reaches,
  slides,
  typeAt,
} from "./board.js";
import { factOf, isCastling, origin, promotes, stepsOf } from "./facts.js";
import { targetsOf } from "./tactics.js";

/**
 * `square` is where the reply lands. Their men, in order:
 * - `unguards`, `walksInto`, `overpays` (a capture that loses the exchange there): the man that moved.
 * - `blocks`: that man, and the one that it cuts off from the square.
 * - `opens`: the man that moved, and the enemy that it lets through. `ignores`: the enemy that already threatened it, and the man there if there is one.
 * - `brokenPin`: the pinner, the enemy that takes all the same, and the queen behind it.
 * @typedef {"brokenPin" | "unguards" | "blocks" | "opens" | "ignores" | "walksInto" | "overpays"} CauseKind
 */

/** @type {(step: Step, reply: Step, tactic?: Fact) => Fact | undefined} `tactic` is what the reply itself does. */
export function causeOf(step, reply, tactic) {
  const { before, after, from, to } = step;
  const square = reply.to;
  if (isCastling(reply)) return undefined;
  const pin = reply.taken ? pinOn(after, reply.from) : undefined;
  if (
    pin &&
    typeAt(after, pin.behind) === QUEEN &&
    square !== pin.pinner &&
    reaches(reply.after, pin.pinner, pin.behind)
  )
    return factOf("brokenPin", step, [origin(step, pin.pinner), reply.from, pin.behind], { square });
  if (square === to)
    return exchangeGain(before, step.move) < 0 && !promotes(step)
      ? factOf(step.taken ? "overpays" : "walksInto", step, [from], { square })
      : undefined;
  if (!isCastling(step) && slides(before, reply.from) && isBetween(from, reply.from, square))
    return factOf("opens", step, [from, reply.from], { square });

  const waiting = passed(before);
  if (!waiting?.legalMoves().includes(reply.move) || waiting.victim(reply.move) !== after.victim(reply.move))
    return undefined;
  const [then, now] = [waiting, after].map((position) => exchangeGain(position, reply.move));
  const [earlier] = stepsOf(waiting, [reply.uci]);
  const forked = tactic?.kind === "fork" && String(targetsOf(earlier)) === String(targetsOf(reply));
  const worked = isMate(reply.after) ? isMate(earlier.after) : then >= now && (now > 0 || (forked && then === 0));
  if (worked) return factOf("ignores", step, before.squares[square] ? [reply.from, square] : [reply.from], { square });

  if (isCastling(step)) return undefined;
  if (then >= now && !(isMate(reply.after) && gainAt(played(waiting, reply.move), square) > 0)) return undefined;
  const guard = attackersOf(before, square, step.mover).find((at) => !reaches(after, at === from ? to : at, square));
  if (guard === from) return factOf("unguards", step, [from], { square });
  return guard === undefined ? undefined : factOf("blocks", step, [from, guard], { square });
}
