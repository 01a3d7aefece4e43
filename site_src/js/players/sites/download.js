// Downloads an account's new games into the service. Whatever ends a download, what has arrived is kept.

/** @import { PlayerService, Player } from "../service.js" */
/** @import { Account } from "./accounts.js" */
import { unlessAborted } from "../../runtime/async.js";
import { chessComGames } from "./chess-com.js";
import { lichessGames } from "./lichess.js";
import { Refusal } from "./requests.js";

/**
 * @typedef {object} Batch
 * @property {string[]} pgns Games of standard chess that were played out, newest first.
 * @property {number} others How many more the site sent.
 * @property {any} cursor Where to go on from, once these are stored.
 */

/** @typedef {{ signal: AbortSignal, hasEnough: () => boolean }} Wishes `hasEnough` is asked before older games are fetched. */
/** @typedef {{ added: number, others: number, waitingUntil: number | null }} Progress */

const SAVE_EVERY = { ms: 1000, games: 200 };
/** What Lichess asks for after a 429. */
const PAUSE_MS = 60_000;
let lichessPausedUntil = 0;

/**
 * Rejects with the cause, or with the signal's reason.
 * @param {Pick<PlayerService, "addFetched">} service
 * @param {Account} account
 * @param {Pick<Player, "cursor" | "games"> | null} known
 * @param {{ wanted: number, signal: AbortSignal, onProgress: (progress: Progress) => void }} options
 *   Older games are fetched until the player has `wanted`.
 */
export async function downloadGames(service, account, known, { wanted, signal, onProgress }) {
  /** @type {Progress} */
  const progress = { added: 0, others: 0, waitingUntil: null };
  const isLichess = account.site === "lichess";
  if (isLichess && Date.now() < lichessPausedUntil) {
    onProgress({ ...progress, waitingUntil: lichessPausedUntil });
    await unlessAborted(new Promise((resolve) => setTimeout(resolve, lichessPausedUntil - Date.now())), signal);
  }
  onProgress(progress);

  /** @type {Batch[]} */
  const held = [];
  let savedMs = Date.now();
  const missing = () => wanted - (known?.games ?? 0) - progress.added;
  async function save() {
    const batches = held.splice(0);
    if (batches.length === 0) return;
    const pgns = batches.flatMap((batch) => batch.pgns);
    const { added, skipped, refusal } = await service.addFetched(account, pgns, batches[batches.length - 1].cursor);
    progress.added += added;
    progress.others += batches.reduce((sum, { others }) => sum + others, skipped);
    savedMs = Date.now();
    onProgress({ ...progress });
    if (refusal) throw new Error(refusal);
  }

  const wishes = { signal, hasEnough: () => missing() <= 0 };
  try {
    for await (const batch of (isLichess ? lichessGames : chessComGames)(account.user, known?.cursor ?? null, wishes)) {
      held.push(batch);
      const count = held.reduce((sum, { pgns }) => sum + pgns.length, 0);
      const due = missing() > 0 ? Math.min(missing(), SAVE_EVERY.games) : SAVE_EVERY.games;
      if (count >= due || Date.now() - savedMs >= SAVE_EVERY.ms) await save();
      signal.throwIfAborted();
    }
  } catch (error) {
    if (isLichess && error instanceof Refusal && error.status === 429) lichessPausedUntil = Date.now() + PAUSE_MS;
    throw error;
  } finally {
    await save();
  }
}
