// A player's opening tree. Games meet in a position whatever their move order, and each counts there once.

/** @import { Theory } from "../review/theory.js" */
/** @import { Position } from "../rules/position.js" */
/** @import { PlayerGame } from "./games.js" */
/** @import { Visit } from "./position-search.js" */
/** @import { Estimate } from "./statistics.js" */
import { squaresOf } from "../bundle/repertoire.js";
import { makeGame } from "../game/record.js";
import { parseFen } from "../rules/fen.js";
import { makeUci } from "../rules/moves.js";
import { START_FEN } from "../rules/position.js";
import { openingOf, pointsOf } from "./games.js";
import { chanceOfAtLeast, groups, isBeyondChance, proportion, sum } from "./statistics.js";

/**
 * @typedef {object} Tally
 * @property {number} games
 * @property {number[]} results The player's wins, draws and losses.
 * @property {Estimate | null} score The player's, if any of the games has a result.
 */

/** @typedef {Tally & { uci: string }} Branch The games in which one move was played from a position. */

/**
 * @typedef {object} Line
 * @property {string[]} line As UCI: one way to a position, and then a move.
 * @property {number} expected The score that the ratings and their other games lead one to expect.
 * @property {number} chance Of scoring so badly by luck alone.
 */

/** @typedef {Tally & Line} Highlight */

const HIGHLIGHT_PLIES = 20;
const MAX_HIGHLIGHTS = 5;
const MIN_GAMES = { toLeaveTheory: 2, toScoreBadly: 8 };

/** @type {(position: Position) => string} The pieces and the side to move. */
export const placeOf = (position) => squaresOf(position) + position.turn;

/** @type {(visits: readonly Visit[]) => Visit[][]} */
export const byMove = (visits) => groups(visits, ({ uci }) => String(uci));

/** @param {PlayerGame} game Elo's formula, or an even game. */
const eloScore = ({ elo, opponentElo }) => (elo && opponentElo ? 1 / (1 + 10 ** ((opponentElo - elo) / 400)) : 0.5);

/** @type {(values: readonly number[]) => number} */
const mean = (values) => sum(values) / (values.length || 1);

/**
 * @param {readonly Visit[]} visits
 * @returns {Tally}
 */
export function tallyOf(visits) {
  const results = [1, 0.5, 0].map((points) => visits.filter(({ game }) => pointsOf(game) === points).length);
  const score = sum(results) > 0 ? proportion(results[0] + results[1] / 2, sum(results)) : null;
  return { games: visits.length, results, score };
}

/**
 * @param {readonly Visit[]} visits To one position.
 * @returns {Branch[]} The moves played there, most often first.
 */
export const branchesOf = (visits) =>
  byMove(visits)
    .flatMap((alike) => (alike[0].uci ? { uci: alike[0].uci, ...tallyOf(alike) } : []))
    .sort((a, b) => b.games - a.games);

/**
 * @param {readonly PlayerGame[]} games All in one colour.
 * @param {Theory} theory
 * @returns {{ departures: Highlight[], weakLines: Highlight[] }} The player's commonest first moves outside the opening
 *   list, and the lines in which they score worse than chance explains.
 */
export function highlightsOf(games, theory) {
  const form = mean(games.flatMap((game) => (game.result ? Number(pointsOf(game)) - eloScore(game) : [])));
  const common = [...openingVisits(games, HIGHLIGHT_PLIES).values()]
    .flatMap(byMove)
    .filter(({ length }) => length >= MIN_GAMES.toLeaveTheory)
    .map((visits) => highlightOf(visits, form));
  const tested = common.filter(({ games }) => games >= MIN_GAMES.toScoreBadly);
  /** @type {Highlight[]} */
  const weakLines = [];
  for (const found of tested
    .filter(({ chance }) => isBeyondChance(chance, tested.length))
    .sort((a, b) => a.chance - b.chance))
    if (!weakLines.some(({ line }) => line.every((uci, ply) => uci === (found.line[ply] ?? uci))))
      weakLines.push(found);

  const ownParity = games[0]?.color === "w" ? 1 : 0;
  const departures = [];
  for (const found of common.filter(({ line }) => line.length % 2 === ownParity).sort((a, b) => b.games - a.games)) {
    const listed = theory.listings(makeGame({ moves: found.line })).map(Boolean);
    if (!listed.at(-1) && (listed.at(-2) ?? true)) departures.push(found);
    if (departures.length === MAX_HIGHLIGHTS) break;
  }
  return { departures, weakLines: weakLines.slice(0, MAX_HIGHLIGHTS) };
}

/**
 * @param {readonly PlayerGame[]} games
 * @param {number} plies How far into each to look.
 * @returns {Map<string, Visit[]>} By `placeOf`, in the order of the games.
 */
export function openingVisits(games, plies) {
  /** @type {Map<string, Visit[]>} */
  const byPlace = new Map();
  for (const game of games) {
    const position = parseFen(START_FEN);
    for (const [ply, move] of openingOf(game, plies).entries()) {
      const [place, visit] = [placeOf(position), { game, ply, uci: makeUci(move) }];
      const visits = byPlace.get(place);
      if (!visits) byPlace.set(place, [visit]);
      else if (visits[visits.length - 1].game !== game) visits.push(visit);
      position.push(move);
    }
  }
  return byPlace;
}

/**
 * @param {readonly Visit[]} visits
 * @param {number} form How far the player's score in all their games is above Elo's formula.
 * @returns {Highlight}
 */
function highlightOf(visits, form) {
  const tally = tallyOf(visits);
  const [wins, draws, losses] = tally.results;
  const expected = Math.min(
    Math.max(mean(visits.flatMap(({ game }) => (game.result ? eloScore(game) : []))) + form, 0),
    1,
  );
  const { game, ply } = visits.reduce((shortest, visit) => (visit.ply <= shortest.ply ? visit : shortest));
  return {
    ...tally,
    line: game.moves.split(" ", ply + 1),
    expected,
    chance: chanceOfAtLeast(losses + draws / 2, wins + draws + losses, 1 - expected),
  };
}
