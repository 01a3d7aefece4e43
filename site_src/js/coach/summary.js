// A game in three sentences: where it turned, what went well, and what to practise.

/** @import { Game } from "../game/types.js" */
/** @import { Verdict } from "../review/marks.js" */
/** @import { Color } from "../rules/moves.js" */
/** @import { Explanation } from "./explain.js" */
/** @import { Theme } from "./themes.js" */
import { fenAt, moveNumber, moverOf } from "../game/record.js";
import { COLOR_NAMES, opposite } from "../rules/moves.js";
import { chancesOf } from "../rules/score.js";
import { explain, givesAway, ideaOf, reasonAt } from "./explain.js";
import { material, sentence, Voice } from "./sentences.js";
import { motifOfTheme, THEME_NAMES, themeOfReason } from "./themes.js";

/**
 * @typedef {object} Summary
 * @property {string} turn
 * @property {string} well
 * @property {string} practise
 * @property {number | null} turnPly The move that `turn` names.
 * @property {(Explanation & { ply: number }) | null} lesson The costliest mistake of the kind that cost most.
 * @property {string | null} motif The Lichess theme of the puzzles that would help.
 */

/** @type {[advice: string, ...themes: Theme[]][]} */
const ADVICE = [
  ["before each move, check what it leaves unprotected", "hungPiece"],
  ["look at every capture before you move", "missedFreePiece"],
  ["look for moves that attack two things at once, for both sides", "allowedFork", "missedFork"],
  ["watch for pins, wherever a piece stands in line with its king or queen", "allowedPin", "missedPin"],
  ["watch for skewers, wherever two pieces stand on one line", "allowedSkewer", "missedSkewer"],
  ["watch for discovered attacks, wherever one piece stands behind another", "allowedDiscovery", "missedDiscovery"],
  ["count the safe squares of any piece that is far from home", "allowedTrap", "missedTrap"],
  ["look at your opponent's checks before you move", "allowedMate"],
  ["look at every check first, in case it mates", "missedMate"],
  ["count attackers and defenders before you take", "badTrade"],
  ["ask what your opponent can take after your move", "lostMaterial"],
  ["look at your checks, captures and threats before a quiet move", "missedMaterial"],
  ["when you are winning, watch for stalemate and repetition", "allowedDraw"],
  ["compare two moves, and your opponent's best answer to each, before you choose", "positional"],
];
/** A piece given away in a decided game costs no chances, but the habit does. */
const GIFT_COST = 0.15;
/** With chances beyond this, a side is winning. */
const WINNING = 0.35;
const MIN_RUN = 4;

/** @type {(verdict: Verdict) => boolean} */
const isSerious = ({ quality }) => quality === "mistake" || quality === "blunder";
/** @type {(game: Game) => number} Moves that were set up for the player are not theirs. */
const startOf = ({ player, givenPlies }) => (player ? givenPlies : 0);
/** @type {(game: Game, ply: number) => string} */
const nameOf = (game, ply) => `${moveNumber(fenAt(game, ply))} ${game.plies[ply].san}`;
/** @type {<T>(items: readonly T[], size: (item: T) => number) => T | undefined} */
const greatest = (items, size) => items.toSorted((a, b) => size(b) - size(a))[0];

/**
 * @param {Game} game
 * @param {readonly Verdict[]} verdicts
 * @param {Color} color The side that it speaks to.
 * @returns {Summary}
 */
export function summarise(game, verdicts, color) {
  const own = verdicts.filter(({ ply }) => ply >= startOf(game) && moverOf(game, ply) === color);
  return { ...turnOf(game, verdicts, color), well: praiseOf(game, verdicts, own), ...practiceOf(game, own, color) };
}

/** @type {(game: Game, verdicts: readonly Verdict[], color: Color) => Pick<Summary, "turn" | "turnPly">} */
function turnOf(game, verdicts, color) {
  const faults = verdicts.filter((verdict) => isSerious(verdict) && verdict.ply >= startOf(game));
  // A fault that the other side soon undid turned nothing.
  const lasting = (/** @type {Verdict} */ { ply, before, loss }) => {
    const later = verdicts.filter((other) => other.ply > ply && (other.ply - ply) % 2 === 0);
    return Math.min(loss, ...later.map((other) => chancesOf(before) - chancesOf(other.before))) + loss / 10;
  };
  const fault = greatest(faults, lasting);
  if (!fault) {
    const last = verdicts.at(-1);
    const lead = last ? chancesOf(last.after) * (moverOf(game, last.ply) === color ? 1 : -1) : 0;
    const how =
      lead > WINNING
        ? "your lead grew little by little"
        : lead < -WINNING
          ? "it slipped away little by little"
          : "it stayed close";
    return { turn: `No one move turned the game: ${how}.`, turnPly: null };
  }
  const who = moverOf(game, fault.ply) === color ? "you" : COLOR_NAMES[opposite(color)];
  const what = deedOf(reasonAt(game, fault), new Voice(color));
  return { turn: `The game turned on ${nameOf(game, fault.ply)}, when ${who} ${what}.`, turnPly: fault.ply };
}

/** @type {(reason: import("./reasons.js").Reason, voice: Voice) => string} What the mover did, in a few words. */
function deedOf(reason, voice) {
  const { allowed, missed, better } = reason;
  const theme = themeOfReason(reason);
  if (theme === "positional" && better[0]) return `missed a stronger move, ${better[0].san}`;
  if (allowed && theme === "hungPiece") return `left ${voice.man(allowed.key.men[1])} hanging`;
  const { won, lost, made } = allowed?.outcome ?? {};
  if (won && !made && (theme === "lostMaterial" || theme === "badTrade"))
    return `lost ${material(won)}${lost ? ` for ${material(lost)}` : ""}`;
  const { first = 0, key } = allowed ?? missed ?? {};
  const direct = key && (key.line.length === first + 1 || theme.endsWith("Mate"));
  return THEME_NAMES[theme].toLowerCase() + (direct ? `, ${key.line[first].san}` : "");
}

/** @type {(game: Game, verdicts: readonly Verdict[], own: readonly Verdict[]) => string} */
function praiseOf(game, verdicts, own) {
  const offered = (/** @type {Verdict} */ { ply }) => verdicts.find((other) => other.ply === ply - 1)?.loss ?? 0;
  const taken = own.filter(
    (verdict) => verdict.line[0] === verdict.uci && verdict.quality === "good" && offered(verdict) >= 0.2,
  );
  for (const { ply, line, before } of taken.sort((a, b) => offered(b) - offered(a))) {
    const { key, combination } = ideaOf({ ...game, plies: game.plies.slice(0, ply) }, line, before);
    const direct = key && key.kind !== "wins" && (key.line.length === 1 || key === combination?.outcome);
    if (combination && direct)
      return `You found ${nameOf(game, ply)}, which ${new Voice(moverOf(game, ply)).does(key)}.`;
  }
  const last = own.at(-1);
  if (last && game.plies[last.ply].san.endsWith("#"))
    return `You finished the job, with mate by ${nameOf(game, last.ply)}.`;
  /** @type {Verdict[][]} */
  const runs = [[]];
  for (const verdict of own) {
    // Once a game is lost, no move can be a mistake.
    if (isSerious(verdict) || chancesOf(verdict.before) < -2 * WINNING) runs.push([]);
    else runs[runs.length - 1].push(verdict);
  }
  const run = greatest(runs, ({ length }) => length) ?? [];
  if (run.length > 0 && run.length === own.length) return "You made no mistake or blunder in the whole game.";
  if (run.length >= MIN_RUN)
    return `From ${nameOf(game, run[0].ply)} you played ${run.length} moves in a row without a mistake.`;
  const sound = own.findLast(
    (verdict) => verdict.quality === "good" && (verdict.book || verdict.line[0] === verdict.uci),
  );
  return sound
    ? sentence(`your ${nameOf(game, sound.ply)} was a sound move`)
    : "The game was too short to show your strengths.";
}

/** @type {(game: Game, own: readonly Verdict[], color: Color) => Pick<Summary, "practise" | "lesson" | "motif">} */
function practiceOf(game, own, color) {
  const faults = own
    .filter((verdict) => isSerious(verdict) || givesAway(game, verdict))
    .map((verdict) => ({ ...explain(game, verdict, { you: color }), ply: verdict.ply, loss: verdict.loss }));
  // A tactic can be practised; a better plan is harder to.
  const cost = (/** @type {(typeof faults)[number]} */ { loss, theme }) =>
    Math.max(loss, GIFT_COST) / (theme === "positional" ? 3 : 1);
  const kinds = ADVICE.map(([advice, ...themes]) => ({
    advice,
    found: faults.filter(({ theme }) => themes.includes(theme)),
  }));
  const worst = greatest(kinds, ({ found }) => found.reduce((sum, fault) => sum + cost(fault), 0));
  const lesson = worst && greatest(worst.found, cost);
  if (!lesson)
    return { practise: "There is no mistake to practise here, so try a stronger opponent.", lesson: null, motif: null };
  const others = worst.found.length - 1;
  const where = `${nameOf(game, lesson.ply)}${others > 0 ? ` and ${others} more` : ""}`;
  return { practise: `To practise: ${worst.advice} (see ${where}).`, lesson, motif: motifOfTheme(lesson.theme) };
}
