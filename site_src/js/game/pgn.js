// A game from PGN that rules/pgn.js has read, and a game as PGN.

/** @import { PgnGame } from "../rules/pgn.js" */
/** @import { Game, Result } from "./types.js" */
import { terminationOf } from "../rules/endings.js";
import { makeUci } from "../rules/moves.js";
import { checkGame } from "../rules/pgn.js";
import { START_FEN } from "../rules/position.js";
import { NERF_MARKS } from "../rules/tokens.js";
import { describeOutcome, makeGame, numberedLine, personSeat, signed } from "./record.js";

/** These are written from the game itself. */
const OWN_TAGS = ["White", "Black", "Result", "SetUp", "FEN"];

/** @type {(tags: [string, string][]) => Game["tags"]} */
export const keptTags = (tags) => Object.fromEntries(tags.filter(([tag]) => !OWN_TAGS.includes(tag)));

/**
 * @param {Map<string, string>} headers As the standard, Lichess and Chess.com write them.
 * @param {Result} result
 * @returns {string} Why a game ended, if its last position does not show it. Empty if the tags do not say.
 */
function endingOf(headers, result) {
  if (terminationOf({ headers, site: null }) === "time") return "time";
  if (!/^normal$|by (resignation|agreement)$/i.test(headers.get("Termination")?.trim() ?? "")) return "";
  return result === "1/2-1/2" ? "agreement" : "resignation";
}

/**
 * Throws the cause if it is not a legal game of standard chess.
 * @param {PgnGame} pgn
 * @returns {Game}
 */
export function gameFromPgn(pgn) {
  const { white, black, whiteElo, blackElo, fen, moves, timeControl, result, scores } = checkGame(pgn);
  const named = (/** @type {string} */ name) => name.replace(/^\?$/, "");
  const game = makeGame({
    startFen: fen ?? START_FEN,
    moves: moves.map(makeUci),
    seats: { w: personSeat(named(white) || "White", whiteElo), b: personSeat(named(black) || "Black", blackElo) },
    timeControl: timeControl && `${timeControl.baseS}+${timeControl.incrementS}`,
    outcome: result && { result, reason: endingOf(pgn.headers, result) },
    tags: keptTags([...pgn.headers]),
  });
  const plies = game.plies.map((ply, index) => ({
    ...ply,
    whiteCp: Number.isNaN(scores[index]) ? null : scores[index],
  }));
  return { ...game, plies };
}

/**
 * @param {Game} game
 * @param {object} [options]
 * @param {boolean} [options.marks] Whether nerfed moves carry `?!`, `?` and `??`.
 * @param {string | null} [options.name] The player's.
 * @returns {string}
 */
export function makePgn(game, { marks = true, name = null } = {}) {
  const { seats } = signed(game, name);
  const result = game.outcome?.result ?? "*";
  const date = new Date(game.startedAt);
  const setUp = game.startFen !== START_FEN;
  const headers = {
    Event: game.kind === "imported" ? "?" : "chess-gpt game",
    Site: "?",
    Date:
      game.kind === "imported"
        ? "????.??.??"
        : [date.getFullYear(), date.getMonth() + 1, date.getDate()]
            .map((part) => String(part).padStart(2, "0"))
            .join("."),
    Round: "-",
    White: seats.w.name,
    Black: seats.b.name,
    Result: result,
    WhiteElo: seats.w.elo,
    BlackElo: seats.b.elo,
    WhiteTitle: seats.w.modelId && "BOT",
    BlackTitle: seats.b.modelId && "BOT",
    TimeControl: game.timeControl,
    Termination: game.outcome?.reason ? (game.outcome.reason === "time" ? "Time forfeit" : "Normal") : null,
    SetUp: setUp ? "1" : null,
    FEN: setUp ? game.startFen : null,
    ...game.tags,
  };
  const tags = Object.entries(headers)
    .filter(([, value]) => value !== null)
    .map(([tag, value]) => tagPair(tag, String(value)));
  const moves = game.plies.map(({ san, quality, clockMs }) => {
    const mark = marks && quality ? NERF_MARKS[quality] : "";
    return san + mark + (clockMs === null ? "" : ` {[%clk ${clockTag(clockMs)}]}`);
  });
  const ending = game.outcome?.reason ? `{${describeOutcome(game.outcome)}}` : "";
  const movetext = [numberedLine(game.startFen, moves), ending, result].filter(Boolean).join(" ");
  return `${tags.join("\n")}\n\n${wrapped(movetext)}`;
}

/** @type {(tag: string, value: string) => string} */
export const tagPair = (tag, value) => `[${tag} "${value.replace(/["\\]/g, "\\$&").replace(/\s/g, " ")}"]`;

/**
 * The standard keeps lines under 80 characters. A clock or an eval stays whole, since some readers look for it line by line.
 * @param {string} movetext
 */
export const wrapped = (movetext) => movetext.replace(/(.{1,79})(?<!%clk|%eval)(?: |$)/g, "$1\n");

/** @param {number} ms */
export function clockTag(ms) {
  return `${Math.floor(ms / 3_600_000)}:${new Date(ms).toISOString().slice(14, 19)}`;
}
