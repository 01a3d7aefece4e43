// What an attempt needs to know of a puzzle, a drill, a line or an ending, and the parts that those share.

/** @import { Line } from "../review/engine.js" */
/** @import { Judge } from "../review/judge.js" */
/** @import { Verdict } from "../review/marks.js" */
import { explain } from "../coach/explain.js";
import { hintSteps } from "../coach/hints.js";
import { fenAt, turnOf } from "../game/record.js";

/**
 * @typedef {object} Note
 * @property {string} text
 * @property {import("../views/board/arrows.js").Arrow[]} [arrows] For the position on the board, or the one after the first of `shows`.
 * @property {string[]} [shows] A wrong move and what follows it, as UCI.
 */

/**
 * @typedef {object} Ruling
 * @property {"right" | "solved" | "lost" | "wrong" | "other"} status The last two are taken back, and only "wrong" counts as an error.
 * @property {string} [reply] The other side's move.
 * @property {Note | null} [note]
 */

/**
 * @typedef {object} Task Moves are UCI.
 * @property {string} fen
 * @property {readonly string[]} given The moves that are played before the player's first.
 * @property {(tried: Line, signal: AbortSignal) => Ruling | Promise<Ruling>} rule On the last move of `tried`.
 * @property {(line: Line, signal: AbortSignal) => Note[] | Promise<Note[]>} hints Each gives more away than the last.
 * @property {(tried: Line, signal: AbortSignal) => Promise<Note | null>} [explain] Why a move was wrong, which may take a while.
 */

/** @typedef {(fen: string) => Promise<Judge>} LoadJudge */
/** @typedef {{ uci: string, probability: number }} Share */
/** @typedef {(line: Line, signal: AbortSignal) => Promise<Share[]>} Habits What is played there, likeliest first. Empty if it is not known. */

/** @type {(tried: Line) => { fen: string, uci: string, san: string }} The last move, and the position before it. */
export const lastMoveOf = (tried) => ({
  ...tried.plies[tried.plies.length - 1],
  fen: fenAt(tried, tried.plies.length - 1),
});

/**
 * A task with one answer at each turn, though any mate will do, as on Lichess.
 * @param {string} fen
 * @param {readonly string[]} moves Both sides'.
 * @param {number} given How many of them are played before the player's first.
 * @returns {Task & { rule: (tried: Line) => Ruling }}
 */
export const setLine = (fen, moves, given) => ({
  fen,
  given: moves.slice(0, given),
  hints: (line) => hintSteps(line, moves.slice(line.plies.length)),
  rule(tried) {
    const [{ uci, san }, { length }] = [lastMoveOf(tried), tried.plies];
    if (san.endsWith("#")) return { status: "solved" };
    if (uci !== moves[length - 1]) return { status: "wrong" };
    return length < moves.length - 1 ? { status: "right", reply: moves[length] } : { status: "solved" };
  },
});

/**
 * @param {Line} tried
 * @param {Pick<Verdict, "uci" | "line" | "refutation" | "before" | "after">} verdict On its last move.
 * @returns {Note & { motifs: string[] }} Why it is wrong, without giving the right one away.
 */
export function whyWrong(tried, verdict) {
  const options = { secret: true, you: turnOf(lastMoveOf(tried).fen) };
  const { text, arrows, wrong, motifs } = explain(tried, { ...verdict, ply: tried.plies.length - 1 }, options);
  return { text, arrows, shows: wrong, motifs };
}

/** @type {(loadJudge: LoadJudge) => NonNullable<Task["explain"]>} Only Stockfish's lines are sound enough to explain. */
export const explainerOf = (loadJudge) => async (tried, signal) => {
  const { fen, uci, san } = lastMoveOf(tried);
  const judge = await loadJudge(fen);
  if (judge.caveat) return null;
  const verdict = await judge.attempt(fen, uci, { signal, exact: true });
  if (verdict.quality !== "good") return whyWrong(tried, verdict);
  return { text: `A short search finds no fault with ${san}, but another move is wanted.` };
};
