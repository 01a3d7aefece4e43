// Players, their games, reviews, habits and plans, as they lie in the database.

/** @import { Filter, PlayerGame } from "./games.js" */
/** @import { GameReview } from "./report.js" */
/** @import { Account } from "./sites/accounts.js" */
import { Database } from "../storage/database.js";
import { ALL_GAMES, oldestFirst } from "./games.js";

/**
 * @typedef {object} PlayerRecord
 * @property {string} id "lichess:ann", "chess.com:ann", or "name:ann" for games from files.
 * @property {string} name
 * @property {Account | null} account
 * @property {any} cursor Where the next download goes on from.
 * @property {{ wanted: number } | null} [unfinished] A download that has not ended, and how many games it was to leave them with.
 * @property {number} games How many are stored.
 * @property {string} revision It changes when they do.
 * @property {Filter} filter Chooses the games for the bot, the tree and the report.
 * @property {{ games: number, running: boolean }} report How many of the latest games it covers, and whether to go on reviewing them.
 * @property {import("./service.js").Summary | null} summary Null until it is worked out again.
 */

export const MAX_GAMES = 20_000;
const FIRST_REPORT = { games: 50, running: false };

const KEYS = { players: "id", games: ["player", "id"], reviews: ["player", "id"], habits: "player" };
/** @type {((database: import("idb").IDBPDatabase<unknown>) => void)[]} See docs/storage.md for the format. */
const UPGRADES = [
  (database) => Object.entries(KEYS).forEach(([name, keyPath]) => database.createObjectStore(name, { keyPath })),
  (database) => database.createObjectStore("plans", { keyPath: ["player", "color"] }),
];

/** @type {(player: string) => IDBKeyRange} All of one player's games, reviews or plans. */
const rangeOf = (player) => IDBKeyRange.bound([player], [player, []]);

/** @type {(name: string, games: number) => string} */
export const overLimit = (name, games) =>
  `${name} would have ${games.toLocaleString("en")} games, and the limit is ${MAX_GAMES.toLocaleString("en")} a player. ` +
  "None of these was added: give only the latest.";

export class PlayerStore {
  #database;
  /** @type {Map<string, { revision: string, games: Promise<PlayerGame[]> }>} By player. */
  #cached = new Map();

  /** @param {string} databaseName */
  constructor(databaseName) {
    this.#database = new Database(databaseName, UPGRADES);
  }

  /** @returns {Promise<PlayerRecord[]>} */
  players() {
    return this.#database.transact("readonly", ({ players }) => players.getAll());
  }

  /**
   * @param {string} id
   * @returns {Promise<PlayerRecord>}
   */
  async player(id) {
    const player = await this.#database.transact("readonly", ({ players }) => players.get(id));
    if (!player) throw new Error("That player is no longer stored in this browser.");
    return player;
  }

  /**
   * @param {string} id
   * @returns {Promise<readonly PlayerGame[]>} Oldest first.
   */
  async games(id) {
    const { revision } = await this.player(id);
    let cached = this.#cached.get(id);
    if (cached?.revision !== revision) {
      const reading = this.#database.transact("readonly", ({ games }) => games.getAll(rangeOf(id)));
      this.#cached.set(id, (cached = { revision, games: reading.then((games) => games.sort(oldestFirst)) }));
      reading.catch(() => this.#cached.delete(id));
    }
    return cached.games;
  }

  /**
   * @param {string} id
   * @returns {Promise<GameReview[]>}
   */
  reviews(id) {
    return this.#database.transact("readonly", ({ reviews }) => reviews.getAll(rangeOf(id)));
  }

  /**
   * @param {string} id
   * @returns {Promise<{ signature: string, json: string } | undefined>}
   */
  habits(id) {
    return this.#database.transact("readonly", ({ habits }) => habits.get(id));
  }

  /**
   * @param {string} id
   * @param {string} color The player's.
   * @returns {Promise<import("./preparation/finds.js").Plan | undefined>}
   */
  plan(id, color) {
    return this.#database.transact("readonly", ({ plans }) => plans.get([id, color]));
  }

  /**
   * Adds the games that are new. The first of them make the player.
   * @param {Pick<PlayerRecord, "id" | "name" | "account"> & Partial<PlayerRecord>} newcomer
   * @param {readonly (Omit<PlayerGame, "order"> & { order?: number })[]} given
   * @param {{ whole?: boolean, cursor?: unknown, reviews?: readonly GameReview[] }} options Past the limit, a `whole`
   *   set is refused. Otherwise the first games are kept, but not the cursor. A review replaces none that is here.
   */
  add(newcomer, given, { whole = false, cursor, reviews: brought = [] }) {
    const { id } = newcomer;
    const unique = [...new Map(given.map((game) => [game.id, game])).values()];
    return this.#database.transact("readwrite", async ({ players, games, reviews }) => {
      /** @type {PlayerRecord | undefined} */
      const stored = await players.get(id);
      const old = stored ?? { cursor: null, filter: ALL_GAMES, report: FIRST_REPORT, ...newcomer, games: 0 };
      const known = stored ? await Promise.all(unique.map((game) => games.getKey([id, game.id]))) : [];
      const fresh = unique.filter((_, index) => !known[index]);
      const kept = fresh.slice(0, MAX_GAMES - old.games);
      const full = kept.length < fresh.length;
      if (full && whole) throw new Error(overLimit(old.name, old.games + fresh.length));
      await Promise.all(kept.map((game, index) => games.put({ order: old.games + index, ...game, player: id })));
      for (const review of brought)
        if ((await games.getKey([id, review.id])) && !(await reviews.getKey([id, review.id])))
          await reviews.put({ ...review, player: id });
      const grown = kept.length > 0 && {
        games: old.games + kept.length,
        revision: String(Math.random()),
        summary: null,
      };
      if (stored || grown) await players.put({ ...old, ...grown, ...(cursor !== undefined && !full && { cursor }) });
      return { added: kept.length, full };
    });
  }

  /**
   * @param {string} id
   * @param {(old: PlayerRecord) => Partial<PlayerRecord>} changesTo
   */
  update(id, changesTo) {
    return this.#database.transact("readwrite", async ({ players }) => {
      const old = await players.get(id);
      if (old) await players.put({ ...old, ...changesTo(old) });
    });
  }

  /**
   * Does nothing if the player has been deleted.
   * @param {"reviews" | "habits" | "plans"} store
   * @param {string} id
   * @param {object} record
   */
  keep(store, id, record) {
    return this.#database.transact("readwrite", async (stores) => {
      if (await stores.players.getKey(id)) await stores[store].put({ ...record, player: id });
    });
  }

  /** @param {string} id */
  remove(id) {
    this.#cached.delete(id);
    return this.#database.transact("readwrite", ({ players, habits, games, reviews, plans }) =>
      Promise.all([
        players.delete(id),
        habits.delete(id),
        ...[games, reviews, plans].map((store) => store.delete(rangeOf(id))),
      ]),
    );
  }
}
