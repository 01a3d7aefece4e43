// One file with all that the page stores. See docs/players.md for the format.

/** @import { SiteStorage } from "../game/storage.js" */
/** @import { PlayerGame } from "./games.js" */
/** @import { GameReview } from "./report.js" */
/** @import { PlayerRecord } from "./player-store.js" */
import { formatOf, migrated } from "../game/formats.js";
import { newId } from "../game/record.js";
import { PLAYERS_KEY } from "./bots.js";

/** @typedef {Record<string, { format: number, value: unknown }>} Records The site's storage, by key. */
/** @typedef {Omit<PlayerRecord, "games" | "summary"> & { games: readonly PlayerGame[], reviews: GameReview[] }} PlayerBackup */
/** @typedef {{ records: Records, players: PlayerBackup[] }} Backup */

const KIND = "chess-gpt backup";
const FORMAT = 1;
const MAX_MB = 500;
const MOVES = /^(?:[a-h][1-8][a-h][1-8][nbrq]?(?: |$))+$/;

/** @param {Backup} backup */
export const writeBackup = (backup) => new Blob([JSON.stringify({ kind: KIND, format: FORMAT, ...backup })]);

/** @param {any} game */
const isGame = (game) =>
  typeof game.id === "string" &&
  ["w", "b"].includes(game.color) &&
  MOVES.test(game.moves) &&
  Object.values(game.tags).every((value) => typeof value === "string") &&
  [game.clocksS, game.whiteCps].every(Array.isArray);

/** @param {any} player */
const isPlayer = (player) =>
  [player.id, player.name].every((text) => typeof text === "string") &&
  Array.isArray(player.filter.speeds) &&
  player.report.games > 0 &&
  player.games.every(isGame) &&
  player.reviews.every((/** @type {any} */ review) => typeof review.id === "string" && Array.isArray(review.moves));

/**
 * @param {File} file
 * @returns {Promise<Backup>} Rejects with the cause unless all of it can be restored.
 */
export async function readBackup(file) {
  if (file.size > MAX_MB * 1e6) throw new Error(`${file.name} is over the limit of ${MAX_MB} MB.`);
  const backup = await new Response(file).json().catch(() => null);
  if (backup?.kind !== KIND) throw new Error(`${file.name} is not a backup made by this page, or it is cut short.`);
  const newer = new Error(`${file.name} was made by a newer version of this page. Reload to update it.`);
  if (backup.format > FORMAT) throw newer;
  try {
    if (Object.entries(backup.records).some(([key, { format }]) => format > formatOf(key))) throw newer;
    if (backup.players.every(isPlayer)) return backup;
  } catch (error) {
    if (error === newer) throw error;
  }
  throw new Error(`${file.name} is damaged, so nothing was restored.`);
}

/**
 * @param {SiteStorage} storage
 * @returns {Records}
 */
export function recordsOf(storage) {
  const keys = storage.keys("").filter((key) => key !== PLAYERS_KEY && storage.read(key) !== null);
  return Object.fromEntries(keys.map((key) => [key, { format: formatOf(key), value: storage.read(key) }]));
}

/** @param {any} item */
const identityOf = (item) => item?.fen ?? item?.code ?? JSON.stringify(item);

/** @type {(item: any) => unknown} A Python draft may have been edited since, and two with one id would be deleted together. */
const withOwnId = (item) => (item?.id ? { ...item, id: newId() } : item);

/**
 * Replaces nothing that is here. The site's own lists and settings gain what they lack.
 * @param {SiteStorage} storage
 * @param {Records} records
 */
export function restoreRecords(storage, records) {
  for (const [key, record] of Object.entries(records)) {
    const [here, saved] = [storage.read(key), migrated(key, record)];
    if (here === null) storage.write(key, saved);
    else if (key.includes(":") || typeof here !== "object" || typeof saved !== "object") continue;
    else if (Array.isArray(here) && Array.isArray(saved)) {
      const known = new Set(here.map(identityOf));
      storage.write(key, [...here, ...saved.filter((item) => !known.has(identityOf(item))).map(withOwnId)]);
    } else storage.write(key, { ...saved, ...here });
  }
}
