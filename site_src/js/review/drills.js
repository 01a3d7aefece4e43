// A drill: a position to practise, with its answer and what went wrong there. See docs/storage.md for how it is stored.

/** @import { CardInput } from "ts-fsrs" */
/** @import { Game, Result } from "../game/types.js" */
/** @import { Stores } from "../storage/stores.js" */
/** @import { Judge } from "./judge.js" */
/** @import { Verdict } from "./marks.js" */
/** @import { Theme } from "../coach/themes.js" */
import { makePgn } from "../game/pgn.js";
import { fenAt, makeGame, personSeat, positionAfter, turnOf } from "../game/record.js";
import { pushRecorded } from "../rules/parse-move.js";
import { ANSWER_NODES } from "./judge.js";
import { isSerious } from "./marks.js";
import { themeOf } from "../coach/themes.js";

/**
 * @typedef {object} Source
 * @property {string} white
 * @property {string} black
 * @property {number | null} [whiteElo]
 * @property {number | null} [blackElo]
 * @property {Result | null} result
 * @property {string} startFen
 * @property {string} moves SAN with spaces.
 * @property {number} ply
 * @property {Place} [place]
 */

/** @typedef {{ id: string, chapter: string }} Place The study that holds a game which was not played here. */

/**
 * @typedef {object} Drill
 * @property {string} fen
 * @property {string | null} played The mistake, as SAN. Null in a position that someone set.
 * @property {string[]} solution Best play as UCI, of which the first move is asked for.
 * @property {string[]} refutation Best play after the mistake.
 * @property {Theme | null} theme
 * @property {Source | null} game Where the mistake was made.
 * @property {number} nodes How far Stockfish searched for the solution; 0 if it has not.
 * @property {string[]} [disputed] Stockfish's line, where it finds fault with an answer that a person gave.
 * @property {string} [title] From whoever sent it.
 * @property {string} [comment] Theirs too, shown once it is solved.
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
 * @param {Place} [place]
 * @returns {Drill}
 */
export function drillOf(game, verdict, nodes = 0, place) {
  const { ply } = verdict;
  const { seats, outcome, startFen, plies } = game;
  const moves = plies.map(({ san }) => san).join(" ");
  const sides = { white: seats.w.name, black: seats.b.name, whiteElo: seats.w.elo, blackElo: seats.b.elo };
  return {
    fen: fenAt(game, ply),
    played: plies[ply].san,
    ...findingOf(fenAt(game, ply), verdict, nodes),
    game: { ...sides, result: outcome?.result ?? null, startFen, moves, ply, ...(place && { place }) },
  };
}

/**
 * An inaccuracy seldom has a clear enough answer. And a drill has no history, so it cannot show a draw by repetition.
 * @type {(game: Game, verdict: Verdict) => boolean}
 */
export function makesDrill(game, verdict) {
  if (!isSerious(verdict)) return false;
  const position = positionAfter(game.startFen, game.plies.slice(0, verdict.ply));
  return ![verdict.uci, ...verdict.refutation.slice(0, 2)].some((uci) => {
    pushRecorded(position, uci);
    return position.repetitions() >= 3;
  });
}

/** @type {(source: Source) => Game} */
export const gameOf = ({ white, black, whiteElo, blackElo, result, startFen, moves }) =>
  makeGame({
    startFen,
    moves: moves.split(" "),
    seats: { w: personSeat(white, whiteElo), b: personSeat(black, blackElo) },
    outcome: result && { result, reason: "" },
  });

/**
 * @param {Stores} storage
 * @param {Drill} drill
 * @returns {Promise<Record<string, string | number>>} Study's address for it: in its stored game, if that is still there.
 */
export async function studyParams({ games, studies }, { fen, game, solution }) {
  const color = turnOf(fen);
  if (!game) return { fen, moves: solution.join(" "), ply: 0, color };
  const { place, ply, moves, startFen } = game;
  if (place && "id" in place && (await studies.read(place.id))) return { ...place, ply, color, tab: "review" };
  const length = moves.split(" ").length;
  const alike = (await games.list()).filter(({ plies }) => plies === length).map(({ id }) => id);
  const stored = (await games.read(alike)).find(
    ({ saved }) => saved.startFen === startFen && saved.moves.join(" ") === moves,
  );
  return { ...(stored ? { game: stored.saved.id } : { pgn: makePgn(gameOf(game)) }), ply, color };
}

/** @type {(drill: Drill) => boolean} */
export const needsJudging = ({ nodes }) => nodes < ANSWER_NODES;

/**
 * @param {Drill} drill
 * @param {Judge} judge One that has Stockfish.
 * @param {{ signal: AbortSignal, background?: boolean }} options
 * @returns {Promise<Drill>} An answer that a person gave is never replaced.
 */
export async function judgeAgain(drill, judge, options) {
  const { fen, played, solution, received } = drill;
  if (played !== null && !received)
    return { ...drill, ...findingOf(fen, await judge.attempt(fen, played, options), ANSWER_NODES) };
  const { quality, line } = await judge.attempt(fen, solution[0], options);
  return { ...drill, nodes: ANSWER_NODES, ...(quality !== "good" && { disputed: line }) };
}
