// The coach: why a move is wrong, and what a right one does, in words and arrows.

/** @import { Line } from "../review/engine.js" */
/** @import { Color } from "../rules/moves.js" */
/** @import { Arrow } from "../views/board/arrows.js" */
/** @import { Fact } from "./facts.js" */
/** @import { Combination, Judged, Reason } from "./reasons.js" */
/** @import { Theme } from "./themes.js" */
import { fenAt, positionAfter } from "../game/record.js";
import { parseSquare } from "../rules/moves.js";
import { MATE } from "../rules/score.js";
import { arrowsOf } from "./arrows.js";
import { gainOf, worthOf } from "./outcomes.js";
import { stepsOf } from "./facts.js";
import { purposeOf } from "./purposes.js";
import { combinationOf, isMating, reasonOf } from "./reasons.js";
import { sentence, Voice } from "./sentences.js";
import { motifsOf, themeOfReason } from "./themes.js";

/**
 * @typedef {object} Explanation
 * @property {string} text One or two sentences.
 * @property {Theme} theme
 * @property {string[]} motifs Lichess's names for what was allowed or missed.
 * @property {string[]} shown The moves to play before `arrows` are drawn: the wrong one, or none if they show a better.
 * @property {string} fen The position after `shown`.
 * @property {Arrow[]} arrows
 * @property {string[]} wrong The move and its refutation, as UCI, up to the point.
 * @property {string[]} better Likewise.
 * @property {Fact[]} facts All that it rests on.
 */

/** Of a line that has no point: a move, the reply, and how it goes on. */
const QUIET_PLIES = 3;
const NEAR_MATE = 3;
/** A piece is given away if this much is lost this soon, and the judge too sees a loss. */
const GIFT = { pawns: 2, plies: 5, cp: 100 };

/** @type {(line: Fact["line"]) => string[]} */
const ucis = (line) => line.map(({ uci }) => uci);
/** @type {(steps: Reason["wrong"], point?: Fact) => string[]} */
const upTo = (steps, point) => ucis(point?.kind === "longMate" ? steps : (point?.line ?? steps.slice(0, QUIET_PLIES)));
/** @type {(combination?: Combination) => Fact[]} */
const factsOf = (combination) =>
  combination ? [...new Set([combination.key, ...combination.tactics, combination.outcome])] : [];

/** @type {(line: Line, verdict: Judged & { ply: number }) => Reason} */
export function reasonAt(line, verdict) {
  const plies = line.plies.slice(0, verdict.ply);
  const last = plies.at(-1);
  const takenOn = last?.san.includes("x") ? parseSquare(last.uci.slice(2, 4)) : undefined;
  // No position from before a capture can be repeated, so the replay begins there.
  const first = plies.findLastIndex(({ san }) => san.includes("x")) + 1;
  return reasonOf(positionAfter(fenAt(line, first), plies.slice(first)), verdict, takenOn);
}

/**
 * @param {Line} line Its first `verdict.ply` moves lead to the position.
 * @param {Judged & { ply: number }} verdict
 * @param {{ secret?: boolean, you?: Color }} [options] With `secret`, the text and arrows do not give the better move away.
 * @returns {Explanation}
 */
export function explain(line, verdict, { secret = false, you } = {}) {
  const reason = reasonAt(line, verdict);
  const { allowed, missed, draw, change, pressure, cause, purpose, wrong, better } = reason;
  const harm = allowed?.key ?? draw ?? change ?? pressure;
  const good = secret || harm ? undefined : (missed?.key ?? purpose);
  /** @type {Arrow[]} */
  const plain = secret || !better[0] ? [] : [{ uci: better[0].uci, kind: "good" }];
  const onBetter = !harm && !secret;
  const long = (/** @type {Fact | undefined} */ fact) => (fact && fact.line.length > QUIET_PLIES ? fact : undefined);
  const [wrongPoint, betterPoint] = [
    allowed?.outcome,
    (missed ?? combinationOf(better, 0, { score: verdict.before }))?.outcome,
  ];
  return {
    text: new Voice(you).reason(reason, secret),
    theme: themeOfReason(reason),
    motifs: motifsOf(reason),
    shown: onBetter ? [] : [wrong[0].uci],
    fen: (onBetter ? wrong[0].before : wrong[0].after).fen(),
    arrows: harm ? arrowsOf(harm, 1, "bad") : good ? arrowsOf(good, 0, "good") : plain,
    wrong: upTo(wrong, wrongPoint ?? draw ?? long(harm)),
    better: upTo(better, betterPoint ?? long(purpose)),
    facts: [cause, ...factsOf(allowed ?? missed), draw, change, pressure, !missed && purpose].flatMap(
      (fact) => fact || [],
    ),
  };
}

/**
 * @param {Line} line
 * @param {readonly string[]} moves Best play from its last position.
 * @param {number} [score] The mover's, if it is known.
 */
export function ideaOf({ startFen, plies }, moves, score) {
  const steps = stepsOf(positionAfter(startFen, plies), moves);
  const [step, last] = [steps[0], plies.at(-1)];
  const found = combinationOf(steps, 0, { score });
  const takesBack = last?.san.includes("x") && last.uci.slice(2, 4) === step.uci.slice(2, 4);
  // Taking back wins nothing.
  const combination =
    takesBack && !isMating(found) && found?.key.line.length === 1 && /^(capture|hangingPiece)$/.test(found.key.kind)
      ? undefined
      : found;
  return { steps, combination, key: combination?.key ?? purposeOf(steps) };
}

/**
 * What a good line does.
 * @param {Line} line
 * @param {readonly string[]} moves From its last position, as UCI or SAN. There is at least one.
 * @param {{ you?: Color, score?: number }} [options]
 * @returns {Pick<Explanation, "text" | "motifs" | "arrows" | "facts"> & { moves: string[] }} `moves` end at the point.
 */
export function explainBest(line, moves, { you, score } = {}) {
  const { steps, combination, key } = ideaOf(line, moves, score);
  const [voice, [{ san, uci }]] = [new Voice(you), steps];
  const said = combination
    ? voice.wins(combination)
    : [sentence(key ? `${san} ${voice.does(key)}` : `the best move is ${san}`)];
  return {
    text: said.filter(Boolean).join(" "),
    motifs: motifsOf({ missed: combination }),
    arrows: key ? arrowsOf(key, 0, "good") : [{ uci, kind: "good" }],
    facts: combination ? factsOf(combination) : key ? [key] : [],
    moves: upTo(steps, combination?.outcome),
  };
}

/**
 * What the side to move would do, said to the other.
 * @param {string} fen
 * @param {{ line: readonly string[], score: number }} evaluation
 * @returns {Pick<Explanation, "text" | "arrows" | "facts"> | null} Null unless it mates, or wins two pawns' worth, in a few moves.
 */
export function explainThreat(fen, { line, score }) {
  const { steps, combination } = ideaOf({ startFen: fen, plies: [] }, line, score);
  if (!combination || combination.key.kind === "longMate" || combination.outcome.line.length > 2 * NEAR_MATE)
    return null;
  if (!isMating(combination) && worthOf(combination.outcome) < 2) return null;
  const [text] = new Voice(steps[0].after.turn).offers(combination, "Watch out for");
  return { text, arrows: arrowsOf(combination.key, 0, "bad"), facts: factsOf(combination) };
}

/**
 * In a game that is already decided no move costs many chances, so the marks miss a piece that is simply given away.
 * @param {Line} line
 * @param {import("../review/marks.js").Verdict} verdict
 */
export function givesAway(line, verdict) {
  const { uci, before, after, book } = verdict;
  if (book || verdict.line[0] === uci || verdict.line.length === 0 || before - after < GIFT.cp) return false;
  const { allowed, wrong, better } = reasonAt(line, verdict);
  if (
    !allowed ||
    isMating(allowed) ||
    allowed.outcome.line.length > GIFT.plies ||
    worthOf(allowed.outcome) < GIFT.pawns
  )
    return false;
  return gainOf(better, wrong[0].mover) - gainOf(wrong, wrong[0].mover) >= GIFT.pawns;
}

/**
 * Whether the coach has something to say of a move: it is marked, gives a piece away, or comes just before a mate.
 * @type {(line: Line, verdict: import("../review/marks.js").Verdict) => boolean}
 */
export function callsForWords(line, verdict) {
  if (verdict.line.length === 0) return false;
  return verdict.quality !== "good" || verdict.after <= NEAR_MATE - MATE || givesAway(line, verdict);
}
