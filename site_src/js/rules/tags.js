/** Interprets a game's PGN tags. The twin of chess_gpt/games/tags.py. */

/** @import { Result } from "./movetext.js" */
/** @import { Site } from "./ratings.js" */
import { parseTimeControl } from "./clocks.js";
import { parseFen, VariantError } from "./fen.js";
import { parseResult } from "./movetext.js";
import { START_FEN } from "./position.js";
import { quoted, SkipError } from "./report.js";

/**
 * What a game's tags say. Ratings are as in the file, on the scale of `site`.
 * @typedef {object} GameInfo
 * @property {Map<string, string>} headers
 * @property {string} white
 * @property {string} black
 * @property {number | null} whiteElo
 * @property {number | null} blackElo
 * @property {Site | null} site
 * @property {Result | null} result
 * @property {string | null} fen Null for the usual starting position.
 * @property {import("./clocks.js").TimeControl | null} timeControl
 */

const STANDARD = ["", "?", "-", "standard", "chess", "normal", "regular", "orthodox", "classical", "fromposition"];
const PRACTICE = /^(?:play vs\.? (?:coach|bot)|computer opponent|vs\.? computer)$/i;
const SPELLINGS = new Map(
  "Event Site Date White Black Result WhiteElo BlackElo FEN Variant TimeControl UTCDate UTCTime ECO Opening"
    .split(" ")
    .map((name) => [name.toLowerCase(), name]),
);

/** @type {(tags: Map<string, string>) => Map<string, string>} With `whiteelo` as `WhiteElo`, and so on. */
export const respellTags = (tags) =>
  new Map(Array.from(tags, ([name, value]) => [SPELLINGS.get(name.toLowerCase()) ?? name, value]));

/**
 * @param {Map<string, string>} headers
 * @param {Result | null} result The one that ends the moves.
 * @returns {GameInfo}
 * @throws {SkipError}
 */
export function gameInfo(headers, result) {
  const tag = (/** @type {string} */ name, absent = "") => (headers.get(name) ?? absent).trim();
  if (!STANDARD.includes(tag("Variant").toLowerCase().replaceAll(" ", "")))
    throw new SkipError("variant", `This is a game of ${quoted(tag("Variant"))}. Only standard chess can be opened.`);
  const site = siteOf(headers);
  return {
    headers,
    white: tag("White", "?"),
    black: tag("Black", "?"),
    whiteElo: parseRating(tag("WhiteElo")),
    blackElo: parseRating(tag("BlackElo")),
    site,
    result: parseResult(tag("Result")) ?? result,
    fen: startFen(tag("FEN")),
    timeControl: parseTimeControl(tag("TimeControl"), site === "fide"),
  };
}

/**
 * Null for the many ways to write that there is no rating. "1500?" is a provisional one.
 * @param {string} text
 */
function parseRating(text) {
  const rating = Number(
    text
      .replace(/[,.'\s](?=\d{3}$)/, "")
      .replace(/\?$/, "")
      .replace(",", "."),
  );
  return rating >= 100 && rating <= 4000 ? Math.round(rating) : null;
}

/** @param {string} text */
function startFen(text) {
  try {
    const fen = text === "" || text === "?" ? START_FEN : parseFen(text).fen();
    return fen === START_FEN ? null : fen;
  } catch (error) {
    throw new SkipError(error instanceof VariantError ? "variant" : "bad FEN", /** @type {Error} */ (error).message);
  }
}

/**
 * Whose ratings these are. Masters' events carry FIDE's even when they are played online.
 * @param {Map<string, string>} headers
 * @returns {Site | null}
 */
export function siteOf(headers) {
  const site = (headers.get("Site") ?? "").trim().toLowerCase();
  const exported = site.includes("/") || headers.has("TimeControl");
  // Lichess also gives FIDE ids in its own games of titled players, beside its own ratings.
  const onLichess = /lichess\.org\/\w{8}\b/.test(site) && !headers.has("BroadcastURL");
  const relayed = (headers.has("WhiteFideId") || headers.has("BlackFideId")) && !onLichess;
  if (site.includes("/broadcast/") || relayed || site.endsWith(" int")) return "fide";
  if (site.includes("lichess.org") && exported) return "lichess";
  if (site.includes("chess.com") && (exported || headers.has("Link"))) return "chess.com";
  return /^[?-]?$|https?:|freechess|\bfics\b/.test(site) ? null : "fide";
}

/**
 * Lichess titles an engine's account BOT. PGN's standard has Type for this, and FICS has IsComp.
 * @param {Map<string, string>} headers
 * @param {"White" | "Black"} side
 */
export const isEngine = (headers, side) =>
  headers.get(`${side}Title`)?.trim().toLowerCase() === "bot" ||
  headers.get(`${side}Type`)?.trim().toLowerCase() === "program" ||
  headers.get(`${side}IsComp`)?.trim().toLowerCase() === "yes" ||
  (headers.get(side) ?? "").startsWith("lichess AI level");

/**
 * Chess.com's games against its coach or its bots allow hints and takebacks, so neither side's moves are a person's own.
 * @param {Map<string, string>} headers
 */
export const isPractice = (headers) => PRACTICE.test(headers.get("Event")?.trim() ?? "");
