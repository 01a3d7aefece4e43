// An account's games from Chess.com, a month at a time, newest first. See https://www.chess.com/news/view/published-data-api.
//
// A game is filed under the month in which it ended. Requests made one after another are not limited.

/** @import { Batch, Wishes } from "./download.js" */
import { parseAnswer, Refusal, streamText } from "./requests.js";

/**
 * Months are written like "2024/01".
 * @typedef {object} Cursor
 * @property {string | null} oldest Of those fetched.
 * @property {string[]} complete Those that were over when they were asked for.
 * @property {Record<string, number>} [withheld] Those that it lists but does not send, with the status that it gave.
 */

const ORIGIN = "https://api.chess.com";
/** An answer may come from a cache that is a day old. */
const SETTLING_MS = 2 * 86_400_000;
/** Chess.com means a 410 to be final. A month that gave a 404 may come back. */
export const NOT_FOUND = 404;
const GONE = 410;

/**
 * @param {string} url
 * @param {string} field
 * @param {AbortSignal} signal
 * @returns {Promise<any[]>}
 */
async function getList(url, field, signal) {
  let text = "";
  for await (const part of streamText("chess.com", url, { signal })) text += part;
  return parseAnswer("chess.com", text, (answer) => Array.isArray(answer[field]))[field];
}

/** @param {string} month */
function isSettled(month) {
  const [year, number] = month.split("/").map(Number);
  return Date.now() > Date.UTC(year, number) + SETTLING_MS;
}

/**
 * @param {string} user
 * @param {Cursor | null} saved
 * @param {Wishes} wishes
 * @returns {AsyncGenerator<Batch>}
 */
export async function* chessComGames(user, saved, { signal, hasEnough, askAgain }) {
  let { oldest, complete, withheld = {} } = saved ?? /** @type {Cursor} */ ({ oldest: null, complete: [] });
  if (askAgain) complete = complete.filter((month) => withheld[month] !== NOT_FOUND);
  const base = `${ORIGIN}/pub/player/${encodeURIComponent(user.toLowerCase())}/games`;
  // Only the month is taken from each address, so that no answer can send the page elsewhere.
  const archives = await getList(`${base}/archives`, "archives", signal);
  const months = archives.flatMap((url) => /\d{4}\/\d\d$/.exec(url)?.[0] ?? []).sort();
  for (const month of months.toReversed().filter((listed) => !complete.includes(listed))) {
    const isOlder = oldest === null || month < oldest;
    if (isOlder && hasEnough()) break;
    withheld = Object.fromEntries(Object.entries(withheld).filter(([other]) => other !== month));
    const games = await getList(`${base}/${month}`, "games", signal).catch((error) => {
      if (!(error instanceof Refusal && [NOT_FOUND, GONE].includes(error.status))) throw error;
      withheld = { ...withheld, [month]: error.status };
      return [];
    });
    if (isOlder) oldest = month;
    if (isSettled(month)) complete = [...complete, month];
    const pgns = games.flatMap((game) => (game?.rules === "chess" && game.pgn ? [game.pgn] : [])).reverse();
    yield { pgns, others: games.length - pgns.length, cursor: { oldest, complete, withheld } };
  }
}
