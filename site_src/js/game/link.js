// A game and its settings in a URL's fragment, which no server sees. See docs/playing.md for the format.

/** @import { Color } from "../rules/moves.js" */
/** @import { Settings } from "./settings.js" */
/** @import { Game, Result, Seat } from "./types.js" */
import { COLOR_NAMES, opposite } from "../rules/moves.js";
import { START_FEN } from "../rules/position.js";
import { makeGame, personSeat, PLAYER_NAME } from "./record.js";
import { botSettingsOf, checkSetting, defaultSettings, validSettings } from "./settings.js";

/**
 * @typedef {object} Link
 * @property {Game} game
 * @property {Color | null} color The side to play.
 * @property {boolean} toReview Whether the game is there to be looked at, not played on.
 * @property {Partial<Settings>} settings To play on with.
 */

const LINK_FORMAT = 1;
export const MAX_LINK_LENGTH = 20_000;
const RESULTS = ["1-0", "0-1", "1/2-1/2", "*"];
/** Those that the moves do not show. */
const ENDINGS = ["resignation", "time", "agreement"];
const COLORS = /** @type {const} */ (["w", "b"]);

const asText = (/** @type {string} */ text) => text;
const asNumber = (/** @type {string} */ text) => (/^\d*\.?\d+(e-\d+)?$/.test(text) ? Number(text) : text);
const asFlag = (/** @type {string} */ text) => (text === "true" || text === "false" ? text === "true" : text);
// A "+" typed into a URL arrives as a space.
const asTimeControl = (/** @type {string} */ text) => text.replace(" ", "+");
const sideName = (/** @type {Color} */ color) => COLOR_NAMES[color].toLowerCase();

/** @type {[parameter: string, setting: keyof Settings, parse: (text: string) => unknown][]} */
const SHARED = [
  ["bot", "botId", asText],
  ["character", "character", asText],
  ["level", "level", asNumber],
  ["clock", "timeControl", asTimeControl],
  ["style", "style", asText],
  ["temperature", "temperature", asNumber],
  ["nerfs", "allowNerfTokens", asFlag],
  ["goal", "goal", asText],
  ["manners", "manners", asFlag],
];

/**
 * @param {Game} game
 * @param {Color} color
 * @param {Partial<Settings>} [settings] By default those of the game's own opponent, whatever has been chosen since.
 * @returns {string} A fragment, with its "#", from which that side plays on.
 */
export function linkToPlay(game, color, settings = opponentOf(game, color)) {
  const times = game.plies.length > 0 && game.clocksMs ? `${game.clocksMs.w / 1000} ${game.clocksMs.b / 1000}` : null;
  return makeLink(game, { color, times }, settings);
}

/** @param {Game} game @param {Color} color @returns {Partial<Settings>} */
export function opponentOf({ seats, timeControl }, color) {
  const { modelId, character, elo, settings } = seats[opposite(color)];
  return { ...settings, botId: modelId, character: character ?? null, level: elo, timeControl };
}

/**
 * @param {Game} game
 * @returns {string} A fragment, with its "#", that shows the game as it was played.
 */
export function linkToReview(game) {
  const { seats, outcome, timeControl } = game;
  const bots = COLORS.filter((color) => seats[color].settings);
  const fields = {
    white: seats.w.name,
    black: seats.b.name,
    whiteElo: seats.w.elo,
    blackElo: seats.b.elo,
    result: outcome?.result ?? "*",
    ending: outcome && ENDINGS.includes(outcome.reason) ? outcome.reason : null,
    color: bots.length === 1 ? opposite(bots[0]) : null,
  };
  return makeLink(game, fields, { timeControl, ...(bots.length === 1 ? seats[bots[0]].settings : {}) });
}

/**
 * @param {Game} game
 * @param {Record<string, string | number | null>} fields
 * @param {Partial<Settings>} settings One that no link could open with, such as an imported game's 0+1 clock, is left out.
 */
function makeLink(game, fields, settings) {
  const parameters = new URLSearchParams({ v: String(LINK_FORMAT) });
  if (game.startFen !== START_FEN) parameters.set("fen", game.startFen);
  if (game.plies.length > 0) parameters.set("moves", game.plies.map((ply) => ply.san.replace(/[+#]/, "")).join(" "));
  for (const [parameter, value] of Object.entries(fields)) if (value !== null) parameters.set(parameter, String(value));
  const [valid, defaults] = [validSettings(settings), defaultSettings()];
  for (const [parameter, name] of SHARED) {
    if (name in valid && valid[name] !== defaults[name]) parameters.set(parameter, String(valid[name]));
  }
  return `#${parameters}`;
}

/**
 * @param {string} text As pasted, perhaps with the words and signs that stood around it in a message.
 * @returns {string | null} The fragment, if the text holds a link of this page or of any other chess-gpt site.
 */
export function pastedLink(text) {
  // A PGN may name a link in a tag or a comment, and is still a PGN.
  if (/\[\w+\s+"|\{[^{}]*#\w+=/.test(text)) return null;
  return /#\w+=[^\s<>"”]*(?<![.,;:!?)\]'’»…。])/.exec(text)?.[0] ?? null;
}

/**
 * Throws the cause if the link is damaged.
 * @param {string} fragment
 * @returns {Link | null} Null if it shares nothing.
 */
export function parseLink(fragment) {
  if (fragment.length > MAX_LINK_LENGTH) throw new Error(`It is over the limit of ${MAX_LINK_LENGTH} characters.`);
  const parameters = new URLSearchParams(fragment.replace(/^#/, ""));
  if (!["v", "fen", "moves", "color", ...SHARED.map(([parameter]) => parameter)].some((name) => parameters.has(name)))
    return null;
  const format = parameters.get("v") ?? String(LINK_FORMAT);
  if (format !== String(LINK_FORMAT))
    throw new Error(`It has format ${format.slice(0, 10)}, but this page reads format ${LINK_FORMAT}.`);

  const settings = parseSettings(parameters);
  const color = parseChoice(parameters, "color", COLORS);
  const result = parseChoice(parameters, "result", RESULTS);
  const reason = parseChoice(parameters, "ending", ENDINGS) ?? "";
  const game = makeGame({
    startFen: parameters.get("fen") ?? undefined,
    moves: parameters
      .get("moves")
      ?.split(/[\s,]+/)
      .filter(Boolean),
    seats: parseSeats(parameters, color, { ...defaultSettings(), ...settings }),
    timeControl: settings.timeControl,
    clocksMs: settings.timeControl ? parseTimes(parameters.get("times")) : null,
    outcome: result && result !== "*" ? { result: /** @type {Result} */ (result), reason } : null,
  });
  return { game, color, toReview: result !== null || game.outcome !== null, settings };
}

/** @param {URLSearchParams} parameters @returns {Partial<Settings>} Those that are absent have their defaults. */
function parseSettings(parameters) {
  const defaults = defaultSettings();
  const entries = SHARED.map(([parameter, name, parse]) => {
    const text = parameters.get(parameter);
    const value = text ? parse(text) : defaults[name];
    checkSetting(name, value, parameter);
    return [name, value];
  });
  return Object.fromEntries(entries);
}

/**
 * @template {string} T
 * @param {URLSearchParams} parameters
 * @param {string} parameter
 * @param {readonly T[]} choices
 */
function parseChoice(parameters, parameter, choices) {
  const text = parameters.get(parameter);
  const choice = choices.find((known) => known === text);
  if (text !== null && !choice)
    throw new Error(`The ${parameter} must be one of ${choices.join(", ")}, not ${text.slice(0, 20)}.`);
  return choice ?? null;
}

/**
 * @param {URLSearchParams} parameters
 * @param {Color | null} color
 * @param {Settings} settings They describe the side that the sharer played against.
 * @returns {Record<Color, Seat>}
 */
function parseSeats(parameters, color, settings) {
  const sharer = color ?? COLORS.find((side) => parameters.get(sideName(side)) === PLAYER_NAME);
  const [w, b] = COLORS.map((side) => {
    const [name, elo] = [parameters.get(sideName(side)), parameters.get(`${sideName(side)}Elo`)];
    if (elo && !/^\d{1,5}$/.test(elo))
      throw new Error(`The ${sideName(side)}Elo must be a whole number, not ${elo.slice(0, 20)}.`);
    const seat = personSeat(name || COLOR_NAMES[side], Number(elo) || null);
    return sharer === opposite(side)
      ? { ...seat, elo: seat.elo ?? settings.level, settings: botSettingsOf(settings) }
      : seat;
  });
  return { w, b };
}

/** @param {string | null} text */
function parseTimes(text) {
  if (!text) return null;
  const timesMs = text.split(/[\s,+]+/).map((seconds) => Math.round(1000 * Number(seconds)));
  if (timesMs.length !== 2 || !timesMs.every((ms) => ms > 0 && ms < 1e9))
    throw new Error(`The times must be White's and Black's seconds left, such as 95+140, not ${text.slice(0, 20)}.`);
  return { w: timesMs[0], b: timesMs[1] };
}
