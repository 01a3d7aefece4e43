// Where a repertoire falls short: the likeliest replies that it has no answer to, and where the player's games left it.

/** @import { Line } from "../review/engine.js" */
/** @import { Place, Repertoire } from "./repertoire.js" */
/** @import { Habits } from "./tasks.js" */
import { fenAt, followedBy, makePlyAndPlay, turnOf } from "../game/record.js";
import { parseFen } from "../rules/fen.js";
import { positionOf } from "../storage/drills.js";

/** @typedef {{ line: Line, place: Place, chance: number }} Gap `line` ends on the reply, which comes in that share of games. */

/** A reply that is rarer than this is not worth preparing. */
const MIN_CHANCE = 0.002;
/** A game may take so much longer than the repertoire to reach one of its positions. */
const DETOUR_PLIES = 4;

/**
 * It looks at the likeliest positions first, and stops once none that is left could hold a likelier gap. The end of a line is no gap.
 * @param {Repertoire} repertoire
 * @param {Habits} habits The other side's.
 * @param {{ count: number, signal: AbortSignal }} options
 * @returns {Promise<Gap[]>} The likeliest first.
 */
export async function gapsIn(repertoire, habits, { count, signal }) {
  /** @type {Gap[]} */
  let gaps = [];
  /** @type {{ line: Line, chance: number }[]} */
  const open = repertoire.starts.map((startFen) => ({ line: { startFen, plies: [] }, chance: 1 }));
  const seen = new Set();
  for (let next; (next = open.sort((a, b) => a.chance - b.chance).pop());) {
    const { line, chance } = next;
    if (chance < (gaps[count - 1]?.chance ?? MIN_CHANCE)) break;
    const fen = fenAt(line);
    const place = repertoire.at(fen);
    if (!place || seen.has(positionOf(fen))) continue;
    seen.add(positionOf(fen));
    const own = turnOf(fen) === repertoire.color;
    const shares = own
      ? [...place.moves.keys()].map((uci) => ({ uci, probability: 1 / place.moves.size }))
      : await habits(line, signal);
    for (const { uci, probability } of shares.filter((share) => chance * share.probability >= MIN_CHANCE)) {
      const reached = { line: followedBy(line, uci), chance: chance * probability };
      if (own || repertoire.at(reached.line.plies[line.plies.length].fen)) open.push(reached);
      else gaps.push({ ...reached, place });
    }
    gaps = gaps.sort((a, b) => b.chance - a.chance).slice(0, count);
  }
  return gaps;
}

/** @typedef {{ id: string, startFen: string, moves: readonly string[] }} OwnGame The moves are SAN or UCI. */

/**
 * @typedef {object} Departure
 * @property {Line} line As in the first of the games. It ends on the move that left.
 * @property {Place} place From which it was played.
 * @property {boolean} own Whether the player made it.
 * @property {string[]} games Their ids.
 */

/**
 * A game that comes back by another move order has not left, and nor has one that reaches the end of a line.
 * @param {Repertoire} repertoire
 * @param {readonly OwnGame[]} games In the repertoire's colour.
 * @returns {Departure[]} The player's own first, and the commonest first.
 */
export function departuresOf(repertoire, games) {
  const lastFens = repertoire.lines.map(({ nodes }) => nodes[nodes.length - 1].fen);
  const ends = new Set(lastFens.map(positionOf));
  const depth = 2 * Math.max(0, ...lastFens.map((fen) => Number(fen.split(" ")[5]))) + DETOUR_PLIES;
  /** @type {Map<string, Departure>} */
  const departures = new Map();
  for (const { id, startFen, moves } of games) {
    const position = parseFen(startFen);
    const plies = moves.slice(0, depth).map((move) => makePlyAndPlay(position, move));
    const fens = [startFen, ...plies.map(({ fen }) => fen)];
    const ply = fens.findLastIndex((fen) => repertoire.at(fen) ?? ends.has(positionOf(fen)));
    const place = ply >= 0 && ply < plies.length && repertoire.at(fens[ply]);
    if (!place) continue;
    const key = `${positionOf(fens[ply])} ${plies[ply].uci}`;
    const line = { startFen, plies: plies.slice(0, ply + 1) };
    /** @type {Departure} */
    const found = departures.get(key) ?? { line, place, own: turnOf(fens[ply]) === repertoire.color, games: [] };
    found.games.push(id);
    departures.set(key, found);
  }
  return [...departures.values()].sort((a, b) => Number(b.own) - Number(a.own) || b.games.length - a.games.length);
}
