// An account's games from Lichess, newest first. See https://lichess.org/api#tag/Games.
//
// It sends no filter: with one, Lichess answers from its search index, in another order and with a cap.

/** @import { Batch, Wishes } from "./download.js" */
import { withLichessStatus } from "../../rules/endings.js";
import { parseAnswer, streamText } from "./requests.js";

/**
 * What is still to be fetched. Times are those at which games began, in milliseconds.
 * @typedef {object} Cursor
 * @property {number | null} newest Of the games seen.
 * @property {{ since: number | null, until: number | null }[]} gaps Newest first. Null is no bound.
 * @property {string[]} ongoing The ids of games that were under way, which may end after later ones.
 */

const ORIGIN = "https://lichess.org";
const DETAILS = { pgnInJson: "true", clocks: "true", evals: "true" };
const HEADERS = { Accept: "application/x-ndjson" };
const MAX_IDS = 300;
const UNDER_WAY = ["created", "started"];
const UNPLAYED = ["aborted", "noStart"];
const STANDARD = ["standard", "fromPosition"];

/** @param {any} game */
const isDocumented = ({ id, createdAt }) => typeof id === "string" && Number.isFinite(createdAt);

/**
 * @param {string} url
 * @param {RequestInit & { signal: AbortSignal }} options
 * @returns {AsyncGenerator<any>}
 */
async function* streamGames(url, options) {
  let rest = "";
  for await (const text of streamText("lichess", url, { ...options, headers: HEADERS })) {
    const lines = (rest + text).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) if (line.trim()) yield parseAnswer("lichess", line, isDocumented);
  }
  if (rest.trim()) yield parseAnswer("lichess", rest, isDocumented);
}

/**
 * @param {string} user
 * @param {Cursor | null} saved
 * @param {Wishes} wishes
 * @returns {AsyncGenerator<Batch>}
 */
export async function* lichessGames(user, saved, { signal, hasEnough }) {
  let { newest, gaps, ongoing } = saved ?? { newest: null, gaps: [], ongoing: [] };
  /** @type {(game?: any) => Batch} */
  const batchOf = (game) => {
    const underWay = UNDER_WAY.includes(game?.status);
    ongoing = [...ongoing.filter((id) => id !== game?.id), ...(underWay ? [game.id] : [])];
    const played = game && !underWay && !UNPLAYED.includes(game.status) && STANDARD.includes(game.variant) && game.pgn;
    const pgns = played ? [withLichessStatus(game.pgn, game.status)] : [];
    return { pgns, others: game && !played ? 1 : 0, cursor: { newest, gaps, ongoing } };
  };

  for (let ids = [...ongoing]; ids.length > 0;) {
    const asked = ids.splice(0, MAX_IDS);
    const url = `${ORIGIN}/api/games/export/_ids?${new URLSearchParams(DETAILS)}`;
    const missing = new Set(asked);
    for await (const game of streamGames(url, { method: "POST", body: asked.join(","), signal })) {
      missing.delete(game.id);
      yield batchOf(game);
    }
    ongoing = ongoing.filter((id) => !missing.has(id));
  }

  gaps = [{ since: newest, until: null }, ...gaps.filter(({ until }) => until !== null)];
  while (gaps.length > 0) {
    const { since, until } = gaps[0];
    // Games played since the last download are always wanted.
    const isEnough = () => since === null && hasEnough();
    if (isEnough()) return;
    const bounds = Object.entries({ since, until }).flatMap(([name, ms]) => (ms === null ? [] : [[name, String(ms)]]));
    const query = new URLSearchParams([...Object.entries(DETAILS), ["ongoing", "true"], ...bounds]);
    for await (const game of streamGames(`${ORIGIN}/api/games/user/${encodeURIComponent(user)}?${query}`, { signal })) {
      newest = Math.max(newest ?? 0, game.createdAt);
      // `until` leaves its own millisecond out, in which another game may have begun.
      gaps = [{ since, until: game.createdAt + 1 }, ...gaps.slice(1)];
      yield batchOf(game);
      if (isEnough()) return;
    }
    gaps = gaps.slice(1);
    yield batchOf();
  }
}
