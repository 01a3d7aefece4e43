// A drill: a position to practise, with its answer and what went wrong there. See docs/storage.md for how it is stored.

/** @import { CardInput } from "ts-fsrs" */
/** @import { Game, Result } from "../game/types.js" */
/** @import { Judge } from "./judge.js" */
/** @import { Verdict } from "./marks.js" */
/** @import { Theme } from "../coach/themes.js" */
import { fenAt, makeGame, personSeat } from "../game/record.js";
import { ANSWER_NODES } from "./judge.js";
import { themeOf } from "../coach/themes.js";

/** @typedef {{ white: string, black: string, result: Result | null, startFen: string, moves: string, ply: number }} Source */

/**
 * @typedef {object} Drill
 * @property {string} fen
 * @property {string | null} played The mistake, as SAN. Null in a position that someone set.
 * @property {string[]} solution Best play as UCI, of which the first move is asked for.
 * @property {string[]} refutation Best play after the mistake.
 * @property {Theme | null} theme
 * @property {Source | null} game Where the mistake was made. `moves` is SAN with spaces.
 * @property {number} nodes How far Stockfish searched for the solution; 0 if it has not.
 * @property {boolean} [received] It came in a link or a PGN.
 * @property {boolean} [cleared] A closer look found that the move played was no mistake.
 * @property {boolean} [solved] It was once solved at the first try.
 * @property {CardInput} [card] Its schedule, once it has been practised.
 */

/** @typedef {Pick<Drill, "solution" | "refutation" | "theme" | "nodes" | "cleared">} Finding */

/** @type {(fen: string, verdict: Verdict, nodes: number) => Finding} */
const findingOf = (fen, verdict, nodes) => ({
  solution: verdict.line,
  refutation: verdict.refutation,
  theme: verdict.quality === "good" ? null : themeOf(fen, verdict),
  nodes,
  cleared: verdict.quality === "good",
});

/**
 * @param {Game} game
 * @param {Verdict} verdict
 * @param {number} [nodes] Of Stockfish, behind the verdict. With few, the drill is judged again before it is set.
 * @returns {Drill}
 */
export function drillOf(game, verdict, nodes = 0) {
  const { ply } = verdict;
  const { seats, outcome, startFen, plies } = game;
  const moves = plies.map(({ san }) => san).join(" ");
  return {
    fen: fenAt(game, ply),
    played: plies[ply].san,
    ...findingOf(fenAt(game, ply), verdict, nodes),
    game: { white: seats.w.name, black: seats.b.name, result: outcome?.result ?? null, startFen, moves, ply },
  };
}

/** @type {(source: Source) => Game} */
export const gameOf = ({ white, black, result, startFen, moves }) =>
  makeGame({
    startFen,
    moves: moves.split(" "),
    seats: { w: personSeat(white), b: personSeat(black) },
    outcome: result && { result, reason: "" },
  });

/** @type {(drill: Drill) => boolean} */
export const needsJudging = ({ nodes }) => nodes < ANSWER_NODES;

/**
 * @param {Drill} drill
 * @param {Judge} judge One that has Stockfish.
 * @param {{ signal: AbortSignal, background?: boolean }} options
 * @returns {Promise<Drill>} A set position keeps its answer if that is right.
 */
export async function judgeAgain(drill, judge, options) {
  const verdict = await judge.attempt(drill.fen, drill.played ?? drill.solution[0], options);
  if (drill.played !== null) return { ...drill, ...findingOf(drill.fen, verdict, ANSWER_NODES) };
  return { ...drill, solution: verdict.quality === "good" ? drill.solution : verdict.line, nodes: ANSWER_NODES };
}
