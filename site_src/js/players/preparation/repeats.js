// The opening moves that a player repeats, and the chance of bringing each about. No engine is asked here.

/** @import { PlayerGame } from "../games.js" */
/** @import { Visit } from "../position-search.js" */
import { sum } from "../statistics.js";
import { byMove, openingVisits } from "../tree.js";

/**
 * @typedef {object} Way One move order to a move of theirs.
 * @property {string[]} line As UCI from the start, ending in that move.
 * @property {number} chance That they play all of their moves in it, if you play yours.
 */

/**
 * @typedef {object} Repeat
 * @property {Way[]} ways The likeliest first.
 * @property {number} times In how many games they played it.
 * @property {number} of In how many they had the position.
 * @property {string | null} instead What they play now, if they seem to have given it up.
 */

/** @typedef {Record<string, Record<string, number>>} Weights By `placeOf` and UCI move: their games, with older ones counting for less. */

export const MAX_PLIES = 30;
const MIN_TIMES = 2;
const MAX_REPEATS = 1500;
const MAX_WAYS = 3;
/** A game's weight halves over half of the games, or over this many. */
const LONGEST_HALF_LIFE = 500;
/** What is known of a position besides their games counts as this many of them. */
const PRIOR_GAMES = 1;
/** A move is given up once they have passed it over this often, and that would be this unlikely at its old rate. */
const GIVEN_UP = { visits: 2, chance: 0.1 };

/**
 * @param {Record<string, number> | undefined} played The weights in one position.
 * @param {string} uci
 * @param {number} [expected] Its probability by their bot.
 */
export const shareOf = (played = {}, uci, expected = 0) =>
  ((played[uci] ?? 0) + PRIOR_GAMES * expected) / (sum(Object.values(played)) + PRIOR_GAMES);

/**
 * @param {readonly PlayerGame[]} games All in one colour, oldest first.
 * @returns {{ repeats: Repeat[], weights: Weights }} The likeliest repeats, and each position that they had twice.
 */
export function repeatsOf(games) {
  const halfLife = Math.min(games.length / 2, LONGEST_HALF_LIFE);
  const weightOf = new Map(games.map((game, index) => [game, 0.5 ** ((games.length - 1 - index) / halfLife)]));
  const places = [...openingVisits(games, MAX_PLIES)].filter(([place]) => place.endsWith(games[0].color));
  /** @type {Weights} */
  const weights = {};
  /** The share of the move at each ply. */
  const shares = new Map(games.map((game) => [game, Array(MAX_PLIES).fill(1)]));
  for (const [place, visits] of places) {
    /** @type {Record<string, number>} */
    const played = {};
    for (const { game, uci } of visits) played[String(uci)] = (played[String(uci)] ?? 0) + Number(weightOf.get(game));
    for (const { game, ply, uci } of visits) shares.get(game)?.splice(ply, 1, shareOf(played, String(uci)));
    if (visits.length >= MIN_TIMES) weights[place] = played;
  }

  /** @type {(visit: Visit) => Way} */
  const wayOf = ({ game, ply }) => ({
    line: game.moves.split(" ", ply + 1),
    chance: shares.get(game)?.reduce((product, share, at) => (at <= ply ? product * share : product), 1),
  });
  const repeats = places.flatMap(([, visits]) =>
    byMove(visits)
      .filter(({ length }) => length >= MIN_TIMES)
      .map((alike) => ({
        ways: likeliest(alike.map(wayOf)),
        times: alike.length,
        of: visits.length,
        instead: replacementOf(alike, visits),
      })),
  );
  return { repeats: repeats.sort((a, b) => b.ways[0].chance - a.ways[0].chance).slice(0, MAX_REPEATS), weights };
}

/** @type {(ways: readonly Way[]) => Way[]} */
const likeliest = (ways) =>
  [...new Map(ways.map((way) => [way.line.join(), way])).values()]
    .sort((a, b) => b.chance - a.chance || a.line.length - b.line.length)
    .slice(0, MAX_WAYS);

/**
 * @param {readonly Visit[]} alike Those with the move.
 * @param {readonly Visit[]} visits All to its position.
 */
function replacementOf(alike, visits) {
  const until = visits.indexOf(alike[alike.length - 1]) + 1;
  const since = visits.length - until;
  const luck = (1 - alike.length / (until + PRIOR_GAMES)) ** since;
  return since >= GIVEN_UP.visits && luck < GIVEN_UP.chance ? visits[visits.length - 1].uci : null;
}
