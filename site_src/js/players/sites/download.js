// Downloads an account's new games into the service. Whatever ends a download, what has arrived is kept.

/** @import { Filter } from "../games.js" */
/** @import { PlayerService, Player } from "../service.js" */
/** @import { Account } from "./accounts.js" */
import { SITE_NAMES } from "../../game/settings.js";
import { unlessAborted } from "../../runtime/async.js";
import { accountId } from "./accounts.js";
import { chessComGames } from "./chess-com.js";
import { lichessGames } from "./lichess.js";
import { Refusal } from "./requests.js";

/** @typedef {{ read(key: string): unknown, write(key: string, value: unknown): unknown, remove(key: string): unknown }} Keys They outlast a reload. */

/**
 * @typedef {object} Batch
 * @property {string[]} pgns Games of standard chess that were played out, newest first.
 * @property {number} others How many more the site sent.
 * @property {any} cursor Where to go on from, once these are stored.
 */

/**
 * @typedef {object} Wishes
 * @property {AbortSignal} signal
 * @property {() => boolean} hasEnough Asked before older games are fetched.
 * @property {boolean} [askAgain] For the months that Chess.com could not find.
 */

/**
 * @typedef {object} Request
 * @property {number} wanted Older games are fetched until the player has so many, or as many as a download that stopped was to give them.
 * @property {Filter} [filter] It becomes the player's.
 * @property {boolean} [askAgain]
 */

/** @typedef {{ added: number, others: number, waitS: number }} Progress `waitS` counts down a pause that the site asked for. */

const SAVE_EVERY = { ms: 1000, games: 200 };
/** What Lichess asks for after a 429. */
const PAUSE_S = 60;
const PAUSE_KEY = "lichess-pause";

/**
 * @param {Keys} keys
 * @param {AbortSignal} signal
 * @param {(waitS: number) => void} onTick
 */
async function waitOutPause(keys, signal, onTick) {
  const untilMs = Math.min(Number(keys.read(PAUSE_KEY)), Date.now() + 1000 * PAUSE_S);
  for (let leftMs; (leftMs = untilMs - Date.now()) > 0;) {
    onTick(Math.ceil(leftMs / 1000));
    await unlessAborted(new Promise((resolve) => setTimeout(resolve, leftMs % 1000 || 1000)), signal);
  }
  keys.remove(PAUSE_KEY);
}

/**
 * The player is marked `unfinished` until it has ended. Rejects with the cause, or with the signal's reason.
 * @param {{ service: Pick<PlayerService, "list" | "update" | "addFetched">, keys: Keys }} stores
 * @param {Account} account
 * @param {Request & { signal: AbortSignal, onProgress: (progress: Progress) => void }} request
 */
export async function downloadGames({ service, keys }, account, { wanted, filter, askAgain, signal, onProgress }) {
  const id = accountId(account);
  const known = (await service.list()).find((player) => player.id === id);
  const unfinished = { wanted: Math.max(wanted, known?.unfinished?.wanted ?? 0) };
  await service.update(id, { unfinished, ...(filter && { filter }) });

  /** @type {Progress} */
  const progress = { added: 0, others: 0, waitS: 0 };
  const isLichess = account.site === "lichess";
  if (isLichess) await waitOutPause(keys, signal, (waitS) => onProgress({ ...progress, waitS }));
  onProgress({ ...progress });

  /** @type {Batch[]} */
  const held = [];
  let [cursor, savedMs] = [known?.cursor ?? null, Date.now()];
  const missing = () => unfinished.wanted - (known?.games ?? 0) - progress.added;
  async function save() {
    const batches = held.splice(0);
    if (batches.length === 0) return;
    const pgns = batches.flatMap((batch) => batch.pgns);
    ({ cursor } = batches[batches.length - 1]);
    const { added, skipped, refusal } = await service.addFetched(account, pgns, { cursor, unfinished, filter });
    progress.added += added;
    progress.others += batches.reduce((sum, { others }) => sum + others, skipped);
    savedMs = Date.now();
    onProgress({ ...progress });
    if (!refusal) return;
    await service.update(id, { unfinished: null });
    throw new Error(refusal);
  }

  const wishes = { signal, askAgain, hasEnough: () => missing() <= 0 };
  try {
    for await (const batch of (isLichess ? lichessGames : chessComGames)(account.user, cursor, wishes)) {
      held.push(batch);
      const count = held.reduce((sum, { pgns }) => sum + pgns.length, 0);
      const due = missing() > 0 ? Math.min(missing(), SAVE_EVERY.games) : SAVE_EVERY.games;
      if (count >= due || Date.now() - savedMs >= SAVE_EVERY.ms) await save();
      signal.throwIfAborted();
    }
  } catch (error) {
    if (isLichess && error instanceof Refusal && error.status === 429)
      keys.write(PAUSE_KEY, Date.now() + 1000 * PAUSE_S);
    throw error;
  } finally {
    await save();
  }
  await service.update(id, { unfinished: null });
  if (known || progress.added > 0) return;
  const site = SITE_NAMES[account.site];
  throw new Error(describeWithheld(cursor) ?? `${account.user} has no finished games of standard chess on ${site}.`);
}

/** @param {Player["cursor"]} cursor */
export function describeWithheld(cursor) {
  const months = Object.keys(cursor?.withheld ?? {}).sort();
  return months.length > 0 ? `Chess.com lists games for ${months.join(", ")}, but does not send them.` : null;
}
