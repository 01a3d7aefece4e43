/**
 * A repertoire: what one player's games add to a network. The twin of chess_gpt/bundle/repertoire.py.
 *
 * The book counts their moves by position. Habits weigh each move that they choose more or less often than the
 * network expects, in each of a few contexts. play/imitation.js learns both.
 */

/** @import { Color, Move } from "../rules/moves.js" */
/** @import { Position } from "../rules/position.js" */
/** @import { History } from "./history.js" */
/** @import { Network, Prediction } from "./network.js" */
import { makeUci, moveFrom, PIECE_LETTERS } from "../rules/moves.js";

/** @typedef {Record<string, Record<string, number>>} Book By `bookKey` and UCI move, the times played. */
/** @typedef {Record<string, Record<string, number>>} Habits By context and `moveKey`, a weight. */
/** @typedef {{ name: string, book: Book, habits: Habits }} Repertoire `name` is the player's. */

const FORMAT = 1;
export const HABIT_PLIES = 24;
const PRIOR_GAMES = 8; // in a position of the book, the network's opinion counts as this many games
const FLOOR = 1e-12;

/** @param {Repertoire} repertoire */
export const writeRepertoire = (repertoire) =>
  new TextEncoder().encode(JSON.stringify({ format: FORMAT, ...repertoire }));

/**
 * @param {Uint8Array} bytes
 * @returns {Repertoire}
 */
export function readRepertoire(bytes) {
  const { format, ...repertoire } = JSON.parse(new TextDecoder().decode(bytes));
  if (format > FORMAT) throw new Error(`its repertoire has format ${format}, newer than this site reads`);
  return repertoire;
}

/**
 * A piece's letter or a dot for each square, from a1 to h8.
 * @param {Position} position
 */
export function squaresOf(position) {
  let squares = "";
  for (const piece of position.squares) squares += PIECE_LETTERS[piece];
  return squares;
}

/** @type {(squares: string, others: RegExp) => string} With each run of the other squares as its length. */
const without = (squares, others) => squares.replace(others, (run) => String(run.length));

/** @type {(squares: string, turn: Color) => string} */
export const bookKey = (squares, turn) => `${without(squares, /\.+/g)} ${turn}`;

/** @type {(squares: string, move: Move) => string} */
export const moveKey = (squares, move) => squares[moveFrom(move)] + makeUci(move).slice(0, 4);

/**
 * From the narrowest to the widest. People keep to their own plans, much whatever the opponent does.
 * @param {string} squares
 * @param {Color} turn
 * @param {readonly Move[]} played
 */
export function contextsOf(squares, turn, played) {
  const [ownLast, otherLast] = ["-", "-", ...played.slice(-2).map(makeUci)].slice(-2);
  const [butOwn, butPawns, butPieces] =
    turn === "w" ? [/[^A-Z]+/g, /[^P]+/g, /[^NBRQK]+/g] : [/[^a-z]+/g, /[^p]+/g, /[^nbrqk]+/g];
  return [
    `setup ${without(squares, butOwn)}`,
    `pawns ${without(squares, butPawns)}`,
    `after ${ownLast}`,
    `against ${otherLast}`,
    `pieces ${without(squares, butPieces)}`,
    `middle ${without(squares.replace(/..(....)../g, "$1"), butPawns)}`,
    `centre ${without(squares.replace(/...(..).../g, "$1"), /[^Pp]+/g)}`,
    `stage ${played.length >> 2}`,
    "always",
  ];
}

/** @param {readonly number[]} values */
const sum = (values) => values.reduce((total, value) => total + value, 0);

/**
 * @param {Prediction} prediction
 * @returns {number[]} The probability of each move, whatever its quality.
 */
export const probabilitiesOf = ({ policy }) =>
  Array.from({ length: policy.length / 4 }, (_, i) => sum([0, 1, 2, 3].map((quality) => policy[4 * i + quality])));

/**
 * Each legal move's times played and weight, or null where the repertoire has nothing to say.
 * @param {Repertoire} repertoire
 * @param {History} history
 * @param {readonly Move[]} legal
 */
function lookup({ book, habits }, { position, fromStart }, legal) {
  const squares = squaresOf(position);
  const played = book[bookKey(squares, position.turn)];
  const early = fromStart && position.stack.length < HABIT_PLIES;
  const contexts = early ? contextsOf(squares, position.turn, position.stack) : [];
  const tables = contexts.map((context) => habits[context]).filter(Boolean);
  if (!played && tables.length === 0) return null;
  return {
    times: legal.map((move) => played?.[makeUci(move)] ?? 0),
    weights: legal
      .map((move) => moveKey(squares, move))
      .map((key) => tables.reduce((product, table) => product * (table[key] ?? 1), 1)),
  };
}

/**
 * A style turns the player from a move as often as it turns the network from it, and toward the same moves. So
 * "play the Sicilian" is obeyed by someone who has never played it, and a mild style leaves their openings alone.
 * @param {{ times: number[], weights: number[] }} found
 * @param {Prediction} plain
 * @param {Prediction} asked It differs from `plain` by a style.
 * @returns {Prediction}
 */
function blended({ times, weights }, plain, asked) {
  const [usual, wished] = [plain, asked].map((prediction) => probabilitiesOf(prediction).map((part) => part + FLOOR));
  const prior = usual.map((share, i) => share * weights[i]);
  const [priorTotal, games] = [sum(prior), sum(times)];
  const kept = usual.map((share, i) => Math.min(wished[i] / share, 1) / (games + PRIOR_GAMES));
  const own = kept.map((share, i) => share * (times[i] + (PRIOR_GAMES * prior[i]) / priorTotal));
  const favoured = usual.map((share, i) => Math.max(wished[i] - share, 0));
  const turned = Math.max(1 - sum(own), 0) / (sum(favoured) + FLOOR);
  const policy = Array.from(asked.policy, (part, cell) => {
    const i = cell >> 2;
    return ((part + (cell % 4 === 0 ? FLOOR : 0)) * (own[i] + turned * favoured[i])) / wished[i];
  });
  return { ...asked, policy, book: { games, shares: kept.map((share, i) => share * times[i]) } };
}

/**
 * @param {Network} network
 * @param {Repertoire} repertoire Its habits may be replaced later.
 * @returns {Network}
 */
export function withRepertoire(network, repertoire) {
  return async (history, legal, conditions) => {
    const found = lookup(repertoire, history, legal);
    const asked = network(history, legal, conditions);
    if (!found) return asked;
    const plain = conditions.style ? network(history, legal, { ...conditions, style: null }) : asked;
    return blended(found, ...(await Promise.all([plain, asked])));
  };
}
