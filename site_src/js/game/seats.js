// How the settings become a game's seats, and what a model is told about the game.

/** @import { Character } from "../config.js" */
/** @import { Situation } from "../play/types.js" */
/** @import { Color } from "../rules/moves.js" */
/** @import { UnratedBy } from "./rated.js" */
/** @import { Settings } from "./settings.js" */
/** @import { Game, Ply, Seat, State } from "./types.js" */
import { levelFor } from "../play/levels.js";
import { opposite } from "../rules/moves.js";
import { START_FEN } from "../rules/position.js";
import { toLichess } from "../rules/ratings.js";
import { unrated, wasHelped } from "./rated.js";
import { fenAt, isBegun, personSeat, PLAYER_NAME, turnOf } from "./record.js";
import { alterations, botSettingsOf, validSettings } from "./settings.js";

export const DEFAULT_LEVEL = 1500;

/** @typedef {Pick<State, "settings" | "bot" | "cast" | "ratingScales">} Setup */

/** @type {(setup: Omit<Setup, "bot">) => number | null} On Lichess's scale. */
export const playerElo = ({ settings, ratingScales }) =>
  settings.rating === null ? null : toLichess(settings.rating, settings.site, ratingScales);

/** @type {(setup: Setup) => number | null} The level chosen for other bots does not carry over to a bot of one person. */
const chosenLevel = (setup) =>
  setup.bot.manifest?.persona
    ? setup.settings.personalLevel
    : (setup.settings.level ?? playerElo(setup) ?? DEFAULT_LEVEL);

/**
 * @param {Setup} setup
 * @param {number | null} [wanted]
 * @returns {number | null} The nearest rating that the bot can play at; null for a personal bot with no known rating.
 */
export function levelOf(setup, wanted = chosenLevel(setup)) {
  return setup.bot.manifest ? levelFor(/** @type {any} */ (setup.bot.manifest), wanted).rating : wanted;
}

/** @type {(setup: Setup, level?: number | null) => Seat} */
export const botSeat = (setup, level) => ({
  name: setup.bot.name,
  modelId: setup.bot.id,
  elo: levelOf(setup, level),
  settings: botSettingsOf(setup.settings),
});

/** @type {(state: Pick<State, "cast">, seat: { character?: string | null }) => Character | undefined} */
export const characterIn = ({ cast }, { character }) => cast.find(({ id }) => id === character);

/** @type {(setup: Setup) => Character | undefined} None for a custom opponent. */
export const chosenCharacter = ({ cast, settings, bot }) =>
  cast.find(({ id, botId }) => id === settings.character && botId === bot.id);

/** @type {(setup: Setup) => Seat & Required<Pick<Seat, "settings">>} Of the character, or else of the custom opponent. */
export function chosenSeat(setup) {
  const [character, settings] = [chosenCharacter(setup), botSettingsOf(setup.settings)];
  if (!character) return { ...botSeat(setup), settings };
  const { id, name, botId, rating } = character;
  return { name, modelId: botId, elo: rating, character: id, settings: { ...settings, style: null } };
}

/** @type {(game: Game) => Seat | null} The bot's, in a game that the player has yet to finish. */
export const opponentSeat = (game) => (game.player && !game.outcome ? game.seats[opposite(game.player)] : null);

/**
 * Seats the player and the chosen bot, and decides whether the game still counts toward the rating estimate.
 * @param {Game} game
 * @param {Setup} setup
 * @returns {Game} The same object if nothing changes.
 */
export function seated(game, setup) {
  const before = opponentSeat(game);
  if (!before) return game;
  // While the bot that was asked for is absent, the site's first is loaded instead. It takes over no game unasked.
  const standsIn = setup.settings.botId !== null && setup.settings.botId !== setup.bot.id;
  if (standsIn && isBegun(game) && before.modelId !== setup.bot.id) return game;

  const [you, them] = [personSeat(PLAYER_NAME, playerElo(setup)), chosenSeat(setup)];
  const seats = game.player === "w" ? { w: you, b: them } : { w: them, b: you };
  const changed = isBegun(game) && !isSameOpponent(before, them);
  const cause = unratedSetup(game, setup) ?? (changed ? "change" : null);
  const afresh = isBegun(game) || wasHelped(game) ? {} : { rated: true, unratedBy: null };
  const next = cause ? unrated({ ...game, ...afresh, seats }, cause) : { ...game, ...afresh, seats };
  const same = next.unratedBy === game.unratedBy && next.rated === game.rated;
  return same && JSON.stringify(seats) === JSON.stringify(game.seats) ? game : next;
}

/** @type {(a: Seat, b: Seat) => boolean} Whatever their settings. */
export const isSameOpponent = (a, b) => a.modelId === b.modelId && a.elo === b.elo && a.character === b.character;

/**
 * As `seated`, but a rated game under way keeps its opponent, since the player has not agreed to unrate it.
 * @param {Game} game
 * @param {Setup} setup
 */
export function seatedIfHarmless(game, setup) {
  const next = seated(game, setup);
  return isBegun(game) && game.rated && !next.rated ? game : next;
}

/** @type {(game: Game, setup: Setup) => UnratedBy | null} */
function unratedSetup(game, setup) {
  if (game.kind !== "play") return "position";
  if (!setup.bot.manifest) return "untrained";
  if (alterations(chosenSeat(setup).settings).length > 0) return "altered";
  return setup.settings.coach ? "coach" : null;
}

/**
 * The reverse of `seated`.
 * @param {Game} game
 * @param {Setup & Pick<State, "bots">} setup
 * @returns {Partial<Settings>} The changes to the settings under which its opponent plays on as before.
 */
export function settingsToKeep(game, setup) {
  const seat = opponentSeat(game);
  if (!seat) return {};
  if (characterIn(setup, seat))
    return validSettings({ botId: seat.modelId, character: seat.character, ...seat.settings, style: undefined });
  const bot = setup.bots.find(({ id }) => id === seat.modelId);
  const sameLevel = seat.elo === null || (bot && seat.elo === levelOf({ ...setup, bot }));
  const persona = bot?.manifest?.persona;
  const level = persona
    ? { personalLevel: seat.elo === persona.elo ? null : seat.elo }
    : sameLevel
      ? {}
      : { level: seat.elo };
  return validSettings({ botId: seat.modelId, character: null, ...level, ...seat.settings });
}

/**
 * @param {Setup & Pick<State, "game" | "bots">} state
 * @returns {Seat | undefined} A bot that the game cannot go on without, and that the page does not have.
 */
export function absentSeat(state) {
  if (state.game.outcome) return undefined;
  return Object.values(seatedIfHarmless(state.game, state).seats).find(
    ({ modelId }) => modelId !== null && !state.bots.some(({ id }) => id === modelId),
  );
}

/** @type {(seat: Pick<Seat, "name">) => string} */
export const describeAbsence = ({ name }) => `${name} is no longer loaded. The game waits until you load it again.`;

/**
 * @param {Game} game
 * @param {readonly Ply[]} plies The game's, or a line that leaves it.
 * @param {Setup} setup
 * @returns {Situation} For the side to move after them. Style and goal apply only to a bot's side.
 */
export function situationOf(game, plies, setup) {
  const { settings } = setup;
  /** @type {Color} */
  const mover = turnOf(fenAt({ ...game, plies }));
  const [seat, otherSeat] = [game.seats[mover], game.seats[opposite(mover)]];
  const isBot = seat.modelId !== null;
  const { style, goal, manners } = seat.settings ?? settings;
  const plays = characterIn(setup, seat)?.plays;
  const clockMs = plies.length === game.plies.length ? game.clocksMs?.[mover] : plies.at(-2)?.clockMs;
  return {
    startFen: game.startFen === START_FEN ? null : game.startFen,
    moves: plies.map((ply) => ply.san),
    qualities: plies.map((ply) => ply.quality),
    level: plays?.level ?? seat.elo ?? (isBot ? null : (otherSeat.elo ?? levelOf(setup))),
    opponent:
      game.player === opposite(mover)
        ? { rating: settings.rating, site: settings.site }
        : { rating: otherSeat.elo, site: null },
    timeControl: game.timeControl,
    clockS: clockMs == null ? null : clockMs / 1000,
    style: isBot ? plays?.[mover] || style : null,
    goal: isBot ? goal : null,
    manners,
  };
}
