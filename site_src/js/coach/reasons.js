// From the judge's two lines to the facts that explain a move.

/** @import { Position } from "../rules/position.js" */
/** @import { Fact, Step } from "./facts.js" */
import { typeLetter } from "../rules/moves.js";
import { MATE, MAX_CP } from "../rules/score.js";
import { causeOf } from "./causes.js";
import { changeOf, gainedBy } from "./changes.js";
import { factOf, stepsOf, victimSquare } from "./facts.js";
import { drawOf, gainOf, mateOf, settled, winOf, worthOf } from "./outcomes.js";
import { pressureOf, purposeOf } from "./purposes.js";
import { collects, tacticsOf } from "./tactics.js";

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
 * @property {Fact} key The tactic, threat or capture that explains it best, or else its outcome.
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
 * @property {Fact} [purpose] What the better move does, or brings about.
 * @property {boolean} [doomed] The mate that is allowed could not be stopped.
 * @property {boolean} [slower] The move still mates, but later.
 * @property {Step[]} wrong The move and its refutation.
 * @property {Step[]} better
 */

/** A score this near to 0 is a draw's. */
const DRAWN_CP = 15;
/** A tactic that comes later than this many plies into a line is not what the line is about. */
const KEY_PLIES = 5;
/** After a move that loses something, whatever else the better move does is beside the point. */
const DEFENCES = [
  "stopsMate",
  "rescues",
  "protects",
  "guards",
  "sidesteps",
  "unpins",
  "takes",
  "takesWith",
  "trades",
  "makesRoom",
];
/** These say more of a move than what changes later on. */
const URGENT = [
  "stopsMate",
  "rescues",
  "protects",
  "threatensMate",
  "threatensFork",
  "uncovers",
  "hunts",
  "fork",
  "pins",
];

/**
 * @param {readonly Step[]} steps
 * @param {number} first
 * @param {{ score?: number, base?: number }} options The winner's score, and the first step whose capture counts.
 * @returns {Combination | undefined}
 */
export function combinationOf(steps, first, { score, base = 0 }) {
  if (steps.length <= first) return undefined;
  const mate = mateOf(steps, first);
  // A line that is shorter than the judge's mate leaves out the best defence.
  if (mate && (score === undefined || (mate.count ?? 0) >= MATE - score))
    return { first, tactics: tacticsOf(steps, first), key: mate, outcome: mate };
  if (score !== undefined && score > MAX_CP) {
    const outcome = factOf("longMate", steps[first], [steps[first].before.kingSquare(steps[first].after.turn)]);
    return { first, tactics: tacticsOf(steps.slice(0, first + KEY_PLIES), first), key: outcome, outcome };
  }

  const kept = gainOf(steps, steps[first].mover, base);
  if (kept < 1) return undefined;
  const winIn = (/** @type {readonly Step[] | undefined} */ line, trusting = false) => {
    const outcome = line && winOf(line, first, base, kept, trusting);
    if (!outcome) return [];
    // What can be counted on the board is worth a move more than what must be taken on trust.
    const length = outcome.line.length + (trusting ? 2.5 : 0);
    return { outcome, line: line.slice(0, outcome.line.length), size: Math.min(worthOf(outcome), 2), length };
  };
  const wins = [winIn(steps), winIn(settled(steps, first)), winIn(steps, true)].flat();
  const [win] = wins.sort((a, b) => b.size - a.size || a.length - b.length);
  if (!win) return undefined;
  const tactics = tacticsOf(win.line, first).filter(({ line }) => line.length <= first + KEY_PLIES);
  return { first, tactics, key: keyOf(win.line, first, tactics) ?? win.outcome, outcome: win.outcome };
}

/** @type {(steps: readonly Step[], first: number, tactics: readonly Fact[]) => Fact | undefined} */
function keyOf(steps, first, tactics) {
  const hanging = steps.length === first + 1 && tactics.find(({ kind }) => kind === "hangingPiece");
  // A pin that spares some other piece is true, but it is not the story. Nor is a pawn that falls after the first.
  const aside = (/** @type {Fact} */ { kind, line, square }) =>
    (kind === "pinnedGuard" && line.at(-1)?.uci.slice(2, 4) !== square) ||
    (kind === "doubleAttack" && line.length > first + 1 && collects(steps, first));
  const tactic = hanging || tactics.find((fact) => fact.kind !== "capture" && !aside(fact));
  const taking = steps[[first, first + 2, first + 4].find((index) => collects(steps, index)) ?? steps.length];
  const capture = taking && factOf("capture", taking, [taking.from, victimSquare(taking)]);
  const threat = steps[first].taken ? undefined : pressureOf([steps[first]]);
  return tactic ?? threat ?? capture;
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
  const [couldGain, gains] = [better, wrong].map((steps) => gainOf(steps, step.mover));

  // What a move takes back was never won, and what it lets go is a loss even if it first took as much.
  const base = reply?.to !== step.to && step.taken && (step.to === takenOn || gains >= 0) ? 1 : 0;
  const [score, lostCp] = [after === undefined ? after : -after, (before ?? 0) - (after ?? 0)];
  const allowed = combinationOf(wrong, 1, { score, base });
  const missed = combinationOf(better, 0, { score: before });
  const mate = isMating(missed) ? missed?.outcome : undefined;
  const lines = { wrong, better, purpose: mate ?? purposeOf(better, wrong) };
  const allow = (/** @type {Combination} */ combination) => {
    const own = combination.tactics.find((tactic) => tactic.line.length === 2);
    const cause = causeOf(step, reply, own);
    const beside = isMating(combination) && reply.to === step.to;
    const purpose = mate || DEFENCES.includes(lines.purpose?.kind ?? "") ? lines.purpose : undefined;
    return { wrong, better, purpose, allowed: combination, cause: beside ? undefined : cause };
  };

  if (isMating(allowed) && (before ?? 0) < -MAX_CP) return { wrong, better, allowed, doomed: true };
  if (allowed && isMating(allowed)) return allow(allowed);
  const drawn = (before ?? Infinity) > DRAWN_CP && Math.abs(after ?? 0) <= DRAWN_CP;
  const draw = drawn ? drawOf(position, wrong) : undefined;
  if (draw && draw.line.length <= 2) return { ...lines, draw };
  if (isMating(missed) && (after ?? 0) > MAX_CP) return { ...lines, missed, slower: true };

  const prize = allowed?.outcome.won?.[0];
  const lostAnyway =
    gains >= couldGain &&
    better.some(({ mover, taken }) => mover !== step.mover && taken && typeLetter(taken) === prize);
  const lost = allowed && !lostAnyway ? worthOf(allowed.outcome) : 0;
  if (isMating(missed) && lost < 3) return { ...lines, missed };
  const forgone = missed && !isMating(missed) ? Math.min(worthOf(missed.outcome), couldGain - Math.max(gains, 0)) : 0;
  const change = changeOf(wrong, better, lostCp);
  // In a pawn ending, the pawn that falls is a symptom.
  const symptom = lost === 1 && change?.kind === "pawnEnding";
  if (allowed && lost > 0 && !symptom && (lost >= forgone || lost >= 2)) return allow(allowed);
  if (draw && (after !== undefined || draw.kind !== "checks")) return { ...lines, draw };
  if (forgone > 0) return { ...lines, missed };

  const urgent = URGENT.includes(lines.purpose?.kind ?? "");
  const purpose = (urgent ? undefined : gainedBy(better, wrong, lostCp)) ?? lines.purpose;
  const fresh = reply && reply.uci !== better[1]?.uci && !(step.taken && reply.to === step.to);
  const pressure = fresh ? pressureOf(wrong.slice(1)) : undefined;
  return { ...lines, purpose, ...(change && !URGENT.includes(pressure?.kind ?? "") ? { change } : { pressure }) };
}
