/** @import { Site } from "../rules/ratings.js" */

/**
 * @typedef {object} Settings
 * @property {string | null} botId Null follows the site's first bot.
 * @property {string | null} character The id of one of the cast, who takes the place of the level and the style.
 * @property {"w" | "b" | "random"} color For the next game.
 * @property {string | null} timeControl For the next game, as in PGN: "600+5".
 * @property {string | null} name The player's, in the games that they share.
 * @property {number | null} rating The player's, on the scale of `site`.
 * @property {Site | null} site
 * @property {number | null} level On Lichess's scale. Null follows the player's rating.
 * @property {number | null} personalLevel Takes its place for a bot of one person. Null is their own rating.
 * @property {string | null} style
 * @property {number} temperature
 * @property {boolean} allowNerfTokens
 * @property {boolean} forceMate
 * @property {number[]} thinkDelayMs The least and the most that the bot takes over a move.
 * @property {number} timeoutMs How long a model from outside a bundle may take to answer.
 * @property {"win" | "lose" | null} goal
 * @property {boolean} manners
 * @property {boolean} hideSpoilers Until the game ends.
 * @property {boolean} coach Whether threats and blunders are pointed out. Games are then unrated.
 * @property {boolean} asked Whether the question about their rating has been answered or skipped.
 * @property {boolean} sound
 * @property {boolean} premoves
 * @property {"light" | "dark" | null} theme Null follows the device.
 * @property {"green" | "wood" | "blue"} board
 */

export const MIN_RATING = 100;
export const MAX_RATING = 4000;
export const MAX_STYLE_LENGTH = 500;
export const MAX_NAME_LENGTH = 60;
export const SITE_NAMES = { lichess: "Lichess", "chess.com": "Chess.com", fide: "FIDE" };

/** @returns {Settings} */
export const defaultSettings = () => ({
  botId: null,
  character: null,
  color: "w",
  timeControl: null,
  name: null,
  rating: null,
  site: null,
  level: null,
  personalLevel: null,
  style: null,
  temperature: 1,
  allowNerfTokens: true,
  forceMate: false,
  thinkDelayMs: [300, 2000],
  timeoutMs: 15_000,
  goal: null,
  manners: true,
  hideSpoilers: true,
  coach: false,
  asked: false,
  sound: true,
  premoves: true,
  theme: null,
  board: "green",
});

/** @typedef {ReturnType<typeof botSettingsOf>} BotSettings Those that alter how a bot plays at its level. */

/** @param {Settings} settings */
export function botSettingsOf({ style, temperature, allowNerfTokens, forceMate, goal, manners }) {
  return { style, temperature, allowNerfTokens, forceMate, goal, manners };
}

/**
 * @param {BotSettings} settings
 * @returns {string[]} A few words for each that is not at its default.
 */
export function alterations({ style, temperature, allowNerfTokens, forceMate, goal, manners }) {
  return [
    style ? `the style “${style}”` : "",
    goal ? `playing to ${goal}` : "",
    temperature === 1 ? "" : `temperature ${temperature}`,
    allowNerfTokens ? "" : "no nerf tokens",
    manners ? "" : "no manners",
    forceMate ? "every mate in one taken" : "",
  ].filter(Boolean);
}

/** @typedef {{ expected: string, accepts: (value: any) => boolean }} Rule */

/** @type {(...values: unknown[]) => Rule} */
const oneOf = (...values) => ({
  expected: `one of ${values.map(String).join(", ")}`,
  accepts: (value) => values.includes(value),
});
/** @type {(expected: string, accepts: Rule["accepts"]) => Rule} */
const optional = (expected, accepts) => ({ expected, accepts: (value) => value === null || accepts(value) });
const isAmount = (/** @type {any} */ value) => Number.isFinite(value) && value >= 0;
const text = (/** @type {number} */ maxLength) =>
  optional(
    `text of at most ${maxLength} characters`,
    (value) => typeof value === "string" && value.length <= maxLength,
  );
const flag = oneOf(true, false);
const rating = optional(
  `a whole number from ${MIN_RATING} to ${MAX_RATING}`,
  (value) => Number.isInteger(value) && value >= MIN_RATING && value <= MAX_RATING,
);

/** @type {Record<keyof Settings, Rule>} */
const RULES = {
  botId: optional("text", (value) => typeof value === "string"),
  character: optional("text", (value) => typeof value === "string"),
  color: oneOf("w", "b", "random"),
  timeControl: optional("seconds and an increment, such as 600+5", (value) => /^[1-9]\d{0,4}\+\d{1,3}$/.test(value)),
  name: text(MAX_NAME_LENGTH),
  rating,
  site: oneOf(...Object.keys(SITE_NAMES), null),
  level: rating,
  personalLevel: rating,
  style: text(MAX_STYLE_LENGTH),
  temperature: { expected: "a number, 0 or more", accepts: isAmount },
  allowNerfTokens: flag,
  forceMate: flag,
  thinkDelayMs: {
    expected: "[min, max] in milliseconds",
    accepts: (value) => Array.isArray(value) && value.length === 2 && value.every(isAmount) && value[0] <= value[1],
  },
  timeoutMs: {
    expected: "from 1 to 3,600,000 milliseconds",
    accepts: (value) => isAmount(value) && value >= 1 && value <= 3_600_000,
  },
  goal: oneOf("win", "lose", null),
  manners: flag,
  hideSpoilers: flag,
  coach: flag,
  asked: flag,
  sound: flag,
  premoves: flag,
  theme: oneOf("light", "dark", null),
  board: oneOf("green", "wood", "blue"),
};

/** @type {(name: string) => Rule | null} */
const ruleFor = (name) => (Object.hasOwn(RULES, name) ? RULES[/** @type {keyof Settings} */ (name)] : null);

/**
 * Throws if the value is wrong.
 * @param {string} name
 * @param {unknown} value
 * @param {string} [label] What the user knows the setting as.
 */
export function checkSetting(name, value, label = name) {
  const rule = ruleFor(name);
  if (!rule) throw new Error(`There is no setting named ${name}.`);
  if (!rule.accepts(value))
    throw new Error(`The ${label} must be ${rule.expected}, not ${String(value).slice(0, 40)}.`);
}

/**
 * @param {Record<string, unknown> | null} stored
 * @returns {Partial<Settings>} Those of its entries that are valid.
 */
export function validSettings(stored) {
  return Object.fromEntries(Object.entries(stored ?? {}).filter(([name, value]) => ruleFor(name)?.accepts(value)));
}

/**
 * Throws the cause if it is no rating.
 * @param {string} typed Lichess marks a provisional one with "?", and some people write a thousands separator.
 * @returns {number | null} Null for no text.
 */
export function parseRating(typed) {
  const text = typed
    .normalize("NFKC")
    .trim()
    .replace(/\?$/, "")
    .replace(/^(\d)[,.\s'’](\d{3})$/, "$1$2");
  if (text === "") return null;
  checkSetting("rating", /^\d+$/.test(text) ? Number(text) : text);
  return Number(text);
}
