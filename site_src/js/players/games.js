// A player's game as it is stored, and the ways to choose among them. See docs/storage.md for the format.

/** @import { Result } from "../game/types.js" */
/** @import { OwnGame } from "../play/imitation.js" */
/** @import { Color, Move } from "../rules/moves.js" */
/** @import { CheckedGame } from "../rules/pgn.js" */
/** @import { Scales, Site } from "../rules/ratings.js" */
import { withoutCopies } from "../rules/copies.js";
import { terminationOf } from "../rules/endings.js";
import { parseFen } from "../rules/fen.js";
import { makeMove, makeUci, PIECE_LETTERS } from "../rules/moves.js";
import { START_FEN } from "../rules/position.js";
import { toLichess } from "../rules/ratings.js";
import { gameInfo, isPractice } from "../rules/tags.js";
import { fingerprint } from "../runtime/fingerprint.js";

/** @typedef {"bullet" | "blitz" | "rapid" | "classical" | "untimed"} Speed */
/** @typedef {"checkmate" | import("../rules/endings.js").Termination} Ending Of a game that someone won. */

/**
 * @typedef {object} PlayerGame
 * @property {string} id The same wherever the game is read from.
 * @property {number} order Sorts games of the same date and time.
 * @property {Color} color The player's.
 * @property {Record<string, string>} tags
 * @property {string | null} startFen
 * @property {string} moves UCI, with spaces.
 * @property {(number | null)[]} clocksS The mover's time left after each ply. Empty if the game has none.
 * @property {(number | null)[]} whiteCps The eval after each ply. Empty if the game has none.
 * @property {Result | null} result
 * @property {Ending} ending
 * @property {string | null} date Like "2024-01-31"; null unless the whole date is known.
 * @property {Site | null} site
 * @property {number | null} elo On the scale of `site`, as is the opponent's.
 * @property {number | null} opponentElo
 * @property {string | null} timeControl
 */

/** @typedef {{ speeds: Speed[], color: Color | null, since: string | null, until: string | null }} Filter No speeds means all. */

/** @type {readonly Speed[]} */
export const SPEEDS = ["bullet", "blitz", "rapid", "classical", "untimed"];
/** @type {Filter} */
export const ALL_GAMES = { speeds: [], color: null, since: null, until: null };

/** @param {Record<string, string>} tags */
function dateOf(tags) {
  const dates = [tags.UTCDate, tags.Date].map((text) => /^\s*(\d{4})[-./](\d\d?)[-./](\d\d?)(?!\d)/.exec(text ?? ""));
  const [, ...parts] = dates.find(Boolean) ?? [];
  return parts.map((part) => part.padStart(2, "0")).join("-") || null;
}

/**
 * @param {CheckedGame} game
 * @returns {Ending}
 */
function endingOf(game) {
  const position = parseFen(game.fen ?? START_FEN);
  for (const move of game.moves) position.push(move);
  return position.inCheck() && position.legalMoves().length === 0 ? "checkmate" : terminationOf(game);
}

/** @type {(game: Pick<CheckedGame, "timeControl">) => string | null} */
const timeControlOf = ({ timeControl }) => timeControl && `${timeControl.baseS}+${timeControl.incrementS}`;

/** @type {(values: readonly number[]) => (number | null)[]} */
const whereKnown = (values) =>
  values.some(Number.isFinite) ? values.map((value) => (isNaN(value) ? null : value)) : [];

/**
 * @param {CheckedGame} game
 * @param {Color} color
 * @returns {Omit<PlayerGame, "order">}
 */
export function playerGame(game, color) {
  const { white, black, fen, result, site, whiteElo, blackElo } = game;
  const tags = Object.fromEntries(game.headers);
  const [moves, date] = [game.moves.map(makeUci).join(" "), dateOf(tags)];
  return {
    id: fingerprint([white, black, date, tags.UTCTime ?? tags.Round, fen, moves].join("\n")),
    color,
    tags,
    startFen: fen,
    moves,
    clocksS: whereKnown(game.clocks),
    whiteCps: whereKnown(game.scores),
    result,
    ending: endingOf(game),
    date,
    site,
    elo: color === "w" ? whiteElo : blackElo,
    opponentElo: color === "w" ? blackElo : whiteElo,
    timeControl: timeControlOf(game),
  };
}

/**
 * A game keeps its tags, so one that an earlier release stored is read by today's rules.
 * @param {readonly PlayerGame[]} stored
 * @returns {PlayerGame[]} Less copies and practice games.
 */
export function asReadToday(stored) {
  return withoutCopies([], stored).flatMap((game) => {
    const info = gameInfo(new Map(Object.entries(game.tags)), game.result);
    if (isPractice(info.headers)) return [];
    const ending = game.ending === "checkmate" ? game.ending : terminationOf(info);
    return { ...game, ending, site: info.site, timeControl: timeControlOf(info) };
  });
}

/** @type {(game: PlayerGame) => string} */
const timeOf = ({ date, tags }) => (date ? `${date} ${tags.UTCTime ?? ""}` : "");

/** @type {(a: PlayerGame, b: PlayerGame) => number} Undated games count as oldest. */
export const oldestFirst = (a, b) => Number(timeOf(a) > timeOf(b)) - Number(timeOf(a) < timeOf(b)) || a.order - b.order;

/** @type {(game: PlayerGame) => number | null} The player's: 1, 0.5 or 0. */
export const pointsOf = ({ result, color }) =>
  result === null ? null : result === "1/2-1/2" ? 0.5 : Number((result === "1-0") === (color === "w"));

/**
 * Lichess's classes, by the time that 40 moves may take.
 * @param {PlayerGame} game
 * @returns {Speed}
 */
export function speedOf({ timeControl }) {
  if (!timeControl) return "untimed";
  const [baseS, incrementS] = timeControl.split("+").map(Number);
  return SPEEDS[[180, 480, 1500].filter((limitS) => baseS + 40 * incrementS >= limitS).length];
}

/** @type {(game: PlayerGame, filter: Filter) => boolean} A game with no date fails a filter by date. */
export const passes = (game, { speeds, color, since, until }) =>
  (speeds.length === 0 || speeds.includes(speedOf(game))) &&
  (!color || game.color === color) &&
  (!since || (game.date !== null && game.date >= since)) &&
  (!until || (game.date !== null && game.date <= until));

/** @param {string} uci */
export function moveOfUci(uci) {
  const square = (/** @type {number} */ at) => uci.charCodeAt(at) - 97 + 8 * (uci.charCodeAt(at + 1) - 49);
  return makeMove(square(0), square(2), uci[4] ? PIECE_LETTERS.indexOf(uci[4].toUpperCase()) : 0);
}

/** @type {(game: PlayerGame, plies: number) => Move[]} Its first moves, or none unless it began as usual. */
export const openingOf = ({ startFen, moves }, plies) => (startFen ? [] : moves.split(" ", plies).map(moveOfUci));

/**
 * @param {PlayerGame} game
 * @param {number} plies How many to keep.
 * @param {Scales} scales
 * @returns {OwnGame}
 */
export function ownGame(game, plies, scales) {
  const { color, site, timeControl } = game;
  const [elo, opponentElo] = [game.elo, game.opponentElo].map((rating) => rating && toLichess(rating, site, scales));
  const first = Number(color !== (game.startFen?.split(" ")[1] ?? "w"));
  const clocksS = game.clocksS.filter((_, ply) => ply % 2 === first);
  const onBoard = pointsOf(game) === 0 && ["resignation", "checkmate"].includes(game.ending);
  const resigned = onBoard ? game.ending === "resignation" : null;
  return { color, moves: openingOf(game, plies), elo, opponentElo, site, timeControl, clocksS, resigned };
}
