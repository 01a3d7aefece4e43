/** From what the network predicts to what the bot plays from. The twin of chess_gpt/play/policy.py. */

import { makeUci } from "../rules/moves.js";
import { weightOf } from "../search/tree.js";
import { levelFor } from "./levels.js";
import { mannerFactors } from "./manners.js";
import { overlooking } from "./oversights.js";

/** @typedef {import("../rules/position.js").Position} Position */
/** @typedef {import("./levels.js").Level} Level */
/** @typedef {import("./types.js").MoveProbability} MoveProbability */
/** @typedef {{ moves: readonly { uci: string, visits: number, value: number, mate: number | null }[], mate: number | null }} Searched */

const OPENING_MOVES = 4;
const OPENING_PIECES = 28; // a pasted FEN often says move 1, whatever is on the board
const OPENING_PRIOR = 100; // visits that the policy is worth there; a few visits alone would keep only two or three moves
const FLOOR = 1e-12; // so that a move which manners insist on has weight, and can be played with the nerfs off
const GOAL_GUIDANCE = 5; // how many more times a goal's change to the policy is applied in play
const GOAL_LIMIT = 1.5; // on that change, lest a move that nobody plays be lifted from nowhere
const STYLE_LIMIT = 20; // on what a style counts for after a search, so that it cannot outweigh the loss of a piece
const STYLE_NODES = 30; // at these, half of a style is put back after the search

/** @param {readonly number[]} weights */
const sum = (weights) => weights.reduce((total, weight) => total + weight, 0);

/** @param {readonly number[]} weights */
const argmax = (weights) => weights.indexOf(Math.max(...weights));

/**
 * Winners' and losers' moves differ too little to decide a game, so the difference is magnified.
 * @param {ArrayLike<number>} neutral The policy with no winner named.
 * @param {ArrayLike<number>} aiming
 */
export function goalPolicy(neutral, aiming) {
  const policy = Array.from(aiming, (aimed, i) => {
    const change = Math.min(Math.max(aimed / Math.max(neutral[i], FLOOR), 1 / GOAL_LIMIT), GOAL_LIMIT);
    return aimed * change ** GOAL_GUIDANCE;
  });
  const total = sum(policy);
  return policy.map((part) => part / total);
}

/**
 * The level to play at, and what the network is told. A level that searches is told of an untimed game between
 * equals: told of a rating gap, the value head would expect one side to win whatever is played.
 * @param {import("./levels.js").Offer} manifest
 * @param {object} game
 * @param {number | null} [game.level]
 * @param {number | null} [game.opponentElo] On Lichess's scale.
 * @param {string | null} [game.timeControl]
 * @param {number | null} [game.clockS]
 * @param {"win" | "lose" | null} [game.goal]
 */
export function planMove(manifest, game) {
  const offered = levelFor(manifest, game.level);
  const level = game.goal === "lose" ? { ...offered, nodes: 0 } : offered;
  const given = level.nodes > 0 ? {} : game;
  const conditions = {
    moverElo: level.condition_elo,
    opponentElo: given.opponentElo ?? level.condition_elo,
    site: level.site,
    timeControl: given.timeControl ?? level.time_control,
    clockS: given.clockS ?? null,
  };
  return { level, conditions };
}

/**
 * At 0 only the best move counts, so a search may stop as soon as that is settled.
 * @param {Position} position
 * @param {Level} level
 */
export function temperatureIn(position, level) {
  return isOpening(position) ? level.opening_temperature : level.temperature;
}

/** @param {Position} position */
function isOpening(position) {
  return position.fullmove <= OPENING_MOVES && position.squares.filter(Boolean).length >= OPENING_PIECES;
}

/**
 * Visits, weighted by value as the search ranks them, with the prior to order the unvisited moves.
 * The prior also keeps an opening varied. Moves proved to lose keep next to nothing.
 * @param {readonly MoveProbability[]} moves
 * @param {readonly number[]} priors
 * @param {Searched} search
 * @param {boolean} varied
 */
function searched(moves, priors, search, varied) {
  const found = new Map(search.moves.map((move) => [move.uci, move]));
  const scale = (varied ? OPENING_PRIOR : 1) / sum(priors);
  const weights = moves.map(({ uci }, i) => {
    const { visits = 0, value = 0, mate = null } = found.get(uci) ?? {};
    return (mate ?? 0) < 0 ? FLOOR : priors[i] * scale + weightOf(visits, value - search.moves[0].value);
  });
  const best = moves.findIndex(({ uci }) => uci === search.moves[0].uci);
  if (!varied && argmax(weights) !== best) weights[best] = Math.max(...weights) + 1;
  return weights;
}

/**
 * A search forgets its prior as it grows, and the style with it. These put back the style's change to each move.
 * @param {readonly MoveProbability[]} styled
 * @param {readonly MoveProbability[]} unstyled
 * @param {number} nodes
 */
function styleFactors(styled, unstyled, nodes) {
  const plain = new Map(unstyled.map(({ uci, qualities }) => [uci, sum(qualities)]));
  return styled.map(({ uci, qualities }) => {
    const change = (sum(qualities) + FLOOR) / ((plain.get(uci) ?? 0) + FLOOR);
    return Math.min(Math.max(change, 1 / STYLE_LIMIT), STYLE_LIMIT) ** (nodes / (nodes + STYLE_NODES));
  });
}

/**
 * @param {readonly number[]} weights
 * @param {number} temperature
 * @param {number} cutoff
 */
function sharpened(weights, temperature, cutoff) {
  const best = argmax(weights);
  if (temperature === 0) return weights.map((_, i) => Number(i === best));
  const kept = weights
    .map((weight) => weight / weights[best])
    .map((relative) => (relative >= cutoff ? relative ** (1 / temperature) : 0));
  const total = sum(kept);
  return kept.map((weight) => weight / total);
}

/**
 * @param {Position} position
 * @param {readonly MoveProbability[]} moves
 * @returns {number[]} The same moves, as the rules know them.
 */
function legalMovesOf(position, moves) {
  const legal = position.legalMoves();
  const ucis = legal.map(makeUci);
  return moves.map(({ uci }) => legal[ucis.indexOf(uci)]);
}

/**
 * Scales the nerfs, hands over to the search if there was one, applies manners, then the cut-off and temperature.
 * A player's book keeps its share at every level: the level shapes only the rest.
 * @param {object} thought
 * @param {Position} thought.position With its history.
 * @param {import("./types.js").Analysis} thought.analysis
 * @param {Searched | null} thought.search
 * @param {Level} thought.level
 * @param {boolean} thought.manners
 * @param {"win" | "lose" | null} [thought.goal] A bot that is trying to lose has no manners.
 * @param {import("./types.js").Analysis | null} [thought.unstyled] A search with a style needs it.
 * @returns {MoveProbability[]} Every legal move, likeliest first.
 */
export function playingPolicy({ position, analysis, search, level, manners, goal, unstyled }) {
  const { moves } = analysis;
  const policy = moves.map(({ qualities }) =>
    qualities.map((part, quality) => (quality === 0 ? part + FLOOR : part * level.nerf_scale)),
  );
  const totals = policy.map(sum);
  let shares;
  if (search && search.mate !== null) {
    shares = moves.map(({ uci }) => Number(uci === search.moves[0].uci));
  } else {
    const varied = isOpening(position) && level.opening_temperature > 0;
    const rest = moves.map(
      ({ book = 0, qualities }, i) => totals[i] * Math.max(1 - book / (sum(qualities) + FLOOR), FLOOR),
    );
    const style = unstyled ? styleFactors(moves, unstyled.moves, level.nodes) : [];
    const weights = search ? searched(moves, rest, search, varied).map((weight, i) => weight * (style[i] ?? 1)) : rest;
    const legal = legalMovesOf(position, moves);
    const factors = manners && goal !== "lose" ? mannerFactors(position, legal, analysis.chances) : [];
    const mannered = weights.map((weight, i) => weight * (factors[i] ?? 1));
    const book = moves.map((move, i) => (move.book ?? 0) * (factors[i] ?? 1));
    const [temperature, left] = [temperatureIn(position, level), 1 - sum(book)];
    const chosen = sharpened(mannered, temperature, level.cutoff);
    const blind = level.oversight > 0 ? overlooking(position, legal) : null;
    const oblivious = blind
      ? sharpened(
          weights.map((weight, i) => weight * Number(blind[i])),
          temperature,
          level.cutoff,
        )
      : chosen;
    shares = chosen.map((share, i) => book[i] + left * (share + level.oversight * (oblivious[i] - share)));
    if (temperature === 0) shares = sharpened(shares, 0, 0);
  }
  return moves
    .map((move, i) => ({
      ...move,
      probability: shares[i],
      qualities: policy[i].map((part) => (part / totals[i]) * shares[i]),
    }))
    .sort((a, b) => b.probability - a.probability);
}
