/** Learning to play like one person with no training. The twin of chess_gpt/play/imitation.py. */

/** @import { Network } from "../bundle/network.js" */
/** @import { Book, Habits } from "../bundle/repertoire.js" */
/** @import { Color, Move } from "../rules/moves.js" */
/** @import { Site } from "../rules/ratings.js" */
import { History } from "../bundle/history.js";
import {
  bookKey,
  contextsOf,
  HABIT_PLIES,
  moveKey,
  probabilitiesOf,
  readRepertoire,
  squaresOf,
  withRepertoire,
} from "../bundle/repertoire.js";
import { parseFen } from "../rules/fen.js";
import { makeUci } from "../rules/moves.js";
import { START_FEN } from "../rules/position.js";
import { breathe } from "../runtime/async.js";

/**
 * A game from one player's side. Ratings are on Lichess's scale.
 * @typedef {object} OwnGame
 * @property {Color} color
 * @property {readonly Move[]} moves From the usual start; none if the game began elsewhere.
 * @property {number | null} elo
 * @property {number | null} opponentElo
 * @property {Site | null} site
 * @property {string | null} timeControl
 * @property {readonly (number | null)[]} clocksS Theirs, after each of their moves.
 * @property {boolean | null} resigned False if they were mated; null unless they lost in one of the two ways.
 */

/** @typedef {{ elo: number | null, site: Site | null, time_control: string | null, pace: number | null, resigns: number | null }} Persona */

/**
 * @typedef {object} Choice
 * @property {string[]} contexts
 * @property {string[]} moves The key of each legal move.
 * @property {string} played
 * @property {number[]} expected The probability of each, by the network and the habits found so far.
 */

export const BOOK_ENDS = [24, 36, 48, 60]; // a game is followed past each of these plies only if another shares its position
export const HABIT_GAMES = 1000;
const PERSONA_GAMES = 200;
const PACE_MOVES = 30;
const PACE_RANGE = [0.25, 4];
// People's mean time for each of those moves is factor * (seconds for 40 moves) ** power, fitted to Lichess's games.
const [USUAL_THINK_FACTOR, USUAL_THINK_POWER] = [0.0424, 0.868];
const [MIN_TIMED_MOVES, MIN_LOSSES] = [50, 5];
// For each of `contextsOf`: what is added to the times played and the times expected, to keep a few games from counting for much.
const SMOOTHING = [2, 4, 4, 4, 5, 6, 6, 15, 30];
const MIN_EFFECT = 0.05; // weights whose logarithm is smaller are dropped

/** @type {(table: Record<string, Record<string, number>>, row: string, column: string, amount: number) => void} */
function add(table, row, column, amount) {
  const cells = (table[row] ??= {});
  cells[column] = (cells[column] ?? 0) + amount;
}

/** @type {(value: number) => number} */
const hundredths = (value) => Math.round(100 * value) / 100;

/**
 * Their think time, as a multiple of people's. Berserk games are left out.
 * @param {readonly Omit<OwnGame, "moves">[]} games
 */
function paceOf(games) {
  let [spent, moves] = [0, 0];
  for (const game of games) {
    const clocksS = game.clocksS.slice(0, PACE_MOVES).map((clockS) => clockS ?? NaN);
    const [baseS, incrementS] = String(game.timeControl).split("+").map(Number);
    const last = clocksS.length - 1;
    if (!(last > 0 && clocksS[0] > 0.75 * baseS && clocksS[last] >= 0)) continue;
    const usualS = USUAL_THINK_FACTOR * (baseS + 40 * incrementS) ** USUAL_THINK_POWER;
    spent += (clocksS[0] - clocksS[last] + incrementS * last) / usualS;
    moves += last;
  }
  return moves >= MIN_TIMED_MOVES ? hundredths(Math.min(Math.max(spent / moves, PACE_RANGE[0]), PACE_RANGE[1])) : null;
}

/**
 * The player's usual site and time control of late, their median rating there, their pace and their resigning.
 * @param {readonly Omit<OwnGame, "moves">[]} games Oldest first; at least one.
 * @returns {Persona}
 */
export function personaOf(games) {
  const recent = games.slice(-PERSONA_GAMES);
  const usual = recent
    .map(({ site, timeControl }) => recent.filter((game) => game.site === site && game.timeControl === timeControl))
    .reduce((most, alike) => (alike.length > most.length ? alike : most));
  const [alike, all] = [usual, recent].map((some) => some.flatMap(({ elo }) => elo ?? []).sort((a, b) => a - b));
  const elos = alike.length > 0 ? alike : all;
  const losses = recent.flatMap(({ resigned }) => resigned ?? []);
  return {
    elo: elos[elos.length >> 1] ?? null,
    site: usual[0].site,
    time_control: usual[0].timeControl,
    pace: paceOf(recent),
    resigns: losses.length >= MIN_LOSSES ? hundredths(losses.filter(Boolean).length / losses.length) : null,
  };
}

/**
 * Counts the player's moves between two plies, once in a position, and returns the key of their last position.
 * @param {Book} book
 * @param {OwnGame} game
 * @param {number} start
 * @param {number} end
 */
function noteMoves(book, { moves, color }, start, end) {
  const [position, seen] = [parseFen(START_FEN), new Set()];
  let last = null;
  for (const [ply, move] of moves.slice(0, end).entries()) {
    if (position.turn === color) {
      const key = bookKey(squaresOf(position), color);
      if (ply >= start) last = key;
      if (ply >= start && !seen.has(key)) add(book, key, makeUci(move), 1);
      seen.add(key);
    }
    position.push(move);
  }
  return last;
}

/** @param {readonly OwnGame[]} games */
export function makeBook(games) {
  /** @type {Book} */
  const book = {};
  for (const [stage, end] of BOOK_ENDS.entries()) {
    const keys = games.map((game) => noteMoves(book, game, BOOK_ENDS[stage - 1] ?? 0, end));
    const shared = keys.map((key) => key && Object.values(book[key]).reduce((sum, times) => sum + times) > 1);
    games = games.filter((_, index) => shared[index]);
  }
  return book;
}

/**
 * @param {OwnGame} game
 * @param {Network} network
 */
async function choicesOf({ color, moves, elo, opponentElo, site, timeControl }, network) {
  const history = new History(null, []);
  const { position } = history;
  /** @type {Choice[]} */
  const choices = [];
  for (const move of moves.slice(0, HABIT_PLIES)) {
    if (position.turn === color) {
      const [squares, legal] = [squaresOf(position), position.legalMoves()];
      choices.push({
        contexts: contextsOf(squares, color, position.stack),
        moves: legal.map((option) => moveKey(squares, option)),
        played: moveKey(squares, move),
        expected: probabilitiesOf(await network(history, legal, { moverElo: elo, opponentElo, site, timeControl })),
      });
    }
    history.push(move);
  }
  return choices;
}

/**
 * Each kind of context explains what the narrower ones left: a weight is times played over times expected. It gives way
 * to other work after each game.
 * @param {readonly OwnGame[]} games Oldest first.
 * @param {Network} network
 * @param {AbortSignal} [signal]
 */
export async function learnHabits(games, network, signal) {
  /** @type {Choice[]} */
  const choices = [];
  for (const game of games.slice(-HABIT_GAMES)) {
    signal?.throwIfAborted();
    choices.push(...(await choicesOf(game, network)));
    await breathe();
  }
  /** @type {Habits} */
  const habits = {};
  for (const [kind, smoothing] of SMOOTHING.entries()) {
    /** @type {Habits[]} */
    const [played, expected] = [{}, {}];
    for (const choice of choices) {
      add(played, choice.contexts[kind], choice.played, 1);
      choice.moves.forEach((move, i) => add(expected, choice.contexts[kind], move, choice.expected[i]));
    }
    for (const [context, moves] of Object.entries(expected)) {
      for (const [move, times] of Object.entries(moves)) {
        const weight = ((played[context][move] ?? 0) + smoothing) / (times + smoothing);
        if (Math.abs(Math.log(weight)) >= MIN_EFFECT) add(habits, context, move, Number(weight.toPrecision(3)));
      }
    }
    for (const choice of choices) {
      const table = habits[choice.contexts[kind]];
      const weights = choice.moves.map((move, i) => choice.expected[i] * (table?.[move] ?? 1));
      const total = weights.reduce((sum, weight) => sum + weight);
      choice.expected = weights.map((weight) => weight / total);
    }
    await breathe();
  }
  return habits;
}

/**
 * A network that plays like one person. New habits take the place of the old as soon as they are learned.
 * @param {Network} network
 * @param {Uint8Array} stored A repertoire.
 */
export function imitationOf(network, stored) {
  const repertoire = readRepertoire(stored);
  return {
    name: repertoire.name,
    network: withRepertoire(network, repertoire),
    /** @type {(games: readonly OwnGame[], signal?: AbortSignal) => Promise<Habits>} */
    learnHabits: async (games, signal) => (repertoire.habits = await learnHabits(games, network, signal)),
  };
}
