// From the judge's two lines to the facts that explain a move.

/** @import { Position } from "../rules/position.js" */
/** @import { Fact, Step } from "./facts.js" */
import { moveTo } from "../rules/moves.js";
import { MATE, MAX_CP } from "../rules/score.js";
import { causeOf } from "./causes.js";
import { changeOf } from "./changes.js";
import { factOf, stepsOf } from "./facts.js";
import { drawOf, gainOf, mateOf, winOf, worthOf } from "./outcomes.js";
import { pressureOf, purposeOf } from "./purposes.js";
import { tacticsOf } from "./tactics.js";

/**
 * @typedef {object} Judged A verdict, or as much of one as a drill keeps.
 * @property {string} uci
 * @property {readonly string[]} line
 * @property {readonly string[]} refutation
 * @property {number} [before]
 * @property {number} [after]
 */

/**
 * @typedef {object} Combination A line that mates or wins material.
 * @property {number} first The index of the winner's first move.
 * @property {Fact[]} tactics
 * @property {Fact} key The tactic that explains it best, or else its outcome.
 * @property {Fact} outcome Its line ends at the point.
 */

/**
 * @typedef {object} Reason Why a move is wrong. At most one of the first five is there.
 * @property {Combination} [allowed]
 * @property {Combination} [missed]
 * @property {Fact} [draw]
 * @property {Fact} [change]
 * @property {Fact} [pressure] What the reply does.
 * @property {Fact} [cause] Of what is allowed.
 * @property {Fact} [purpose] What the better move does.
 * @property {Step[]} wrong The move and its refutation.
 * @property {Step[]} better
 */

/** A score this near to 0 is a draw's. */
const DRAWN_CP = 15;
/** A tactic that comes later than this many plies into a line is not what the line is about. */
const KEY_PLIES = 5;

/**
 * @param {readonly Step[]} steps
 * @param {number} first
 * @param {{ score?: number, base?: number }} options The winner's score, and the first step whose capture counts.
 * @returns {Combination | undefined}
 */
export function combinationOf(steps, first, { score, base = 0 }) {
  if (steps.length <= first) return undefined;
  const mates = score !== undefined && score > MAX_CP;
  const mate = mateOf(steps, first);
  // A line that is shorter than the judge's mate leaves out the best defence.
  const shown = mate && (score === undefined || (mate.count ?? 0) >= MATE - score) ? mate : undefined;
  const king = steps[first].before.kingSquare(steps[first].after.turn);
  const outcome = shown ?? (mates ? factOf("longMate", steps[first], [king]) : winOf(steps, first, base));
  if (!outcome) return undefined;
  const tactics = tacticsOf(outcome.kind === "longMate" ? steps : steps.slice(0, outcome.line.length), first);
  const early = tactics.filter(({ line }) => line.length <= first + KEY_PLIES);
  const hanging = early.find(({ kind }) => kind === "hangingPiece");
  const key = hanging ?? early.find(({ kind }) => kind !== "capture") ?? early[0];
  return { first, tactics, key: (outcome.kind === "wins" && key) || outcome, outcome };
}

/** @type {(combination?: Combination) => boolean} */
export const isMating = (combination) => combination !== undefined && combination.outcome.kind !== "wins";

/**
 * @param {Position} position Before the move, with the game's history.
 * @param {Judged} judged
 * @param {number} [takenOn] The square on which the move before it took.
 * @returns {Reason}
 */
export function reasonOf(position, { uci, line, refutation, before, after }, takenOn) {
  const [wrong, better] = [stepsOf(position, [uci, ...refutation]), stepsOf(position, line)];
  const [step, reply] = wrong;
  const lines = { wrong, better, purpose: better[0] && purposeOf(better[0], wrong) };
  const [couldGain, gains] = [better, wrong].map((steps) => gainOf(steps, step.mover));

  // What a move takes back was never won, and what it lets go is a loss even if it first took as much.
  const exchanged = reply && moveTo(reply.move) === step.to;
  const base = !exchanged && step.taken && (step.to === takenOn || gains >= 0) ? 1 : 0;
  const allowed = combinationOf(wrong, 1, { score: after === undefined ? after : -after, base });
  const missed = combinationOf(better, 0, { score: before });
  const allow = (/** @type {Combination} */ combination) => {
    const own = combination.tactics.find((tactic) => tactic.line.length === 2);
    return { ...lines, allowed: combination, cause: causeOf(step, reply, own) };
  };

  if (allowed && isMating(allowed) && (before ?? 0) >= -MAX_CP) return allow(allowed);
  const drawn = (before ?? Infinity) > DRAWN_CP && Math.abs(after ?? 0) <= DRAWN_CP;
  const draw = drawn ? drawOf(position, wrong) : undefined;
  if (draw && draw.line.length <= 2) return { ...lines, draw };
  const lost =
    allowed && !isMating(allowed) && (gains < couldGain || better.length === 0) ? worthOf(allowed.outcome) : 0;
  if (missed && isMating(missed) && lost < 3) return { ...lines, missed };
  const forgone = missed && !isMating(missed) ? Math.min(worthOf(missed.outcome), couldGain - Math.max(gains, 0)) : 0;
  if (allowed && lost > 0 && (lost >= forgone || lost >= 2)) return allow(allowed);
  if (draw) return { ...lines, draw };
  if (missed && forgone > 0) return { ...lines, missed };

  const change = changeOf(wrong, better);
  const pressure = !change && reply && reply.uci !== better[1]?.uci ? pressureOf(reply) : undefined;
  return { ...lines, change, pressure };
}
