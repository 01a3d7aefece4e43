// The player's games. The latest few also lie in localStorage, so that the page can start without the database.

/** @import { Game, Output } from "../game/types.js" */
/** @import { Nerf } from "../rules/tokens.js" */
/** @import { Entry, Journal } from "./journal.js" */
/** @import { SiteStorage } from "./local.js" */
/** @import { Tables } from "./schema.js" */
import { firstOf } from "./database.js";

/**
 * @typedef {Omit<Game, "plies"> & {
 *   revision: string, moves: string[], qualities: (Nerf | null)[], plyClocksMs: (number | null)[],
 *   plyWhiteCps: (number | null)[]
 * }} SavedGame
 */

/**
 * @typedef {Pick<Game, "id" | "kind" | "startedAt" | "seats" | "player" | "rated" | "outcome" | "timeControl"> & {
 *   plies: number, opening: string
 * }} GameRow `opening` is its first moves, as SAN with spaces.
 */

/**
 * A row is read a third sooner as JSON than as an object. Only a finished rated game has a `ratedAt`.
 * @typedef {{ id: string, startedAt: number, ratedAt?: number, json: string }} RowEntry
 */

/** @typedef {{ saved: SavedGame, outputs: (Output | null)[] | null }} StoredGame */

const GAMES_AT_HAND = 5;
/** Another tab may still have one of these on its board. */
const UNFINISHED_AT_HAND = 10;
const OPENING_PLIES = 10;
/** The model's output is ten times the size of the moves, so only this many games keep theirs. */
export const GAMES_WITH_OUTPUT = 100;

export class Games {
  #journal;
  #local;

  /**
   * @param {Journal} journal
   * @param {SiteStorage} local
   */
  constructor(journal, local) {
    this.#journal = journal;
    this.#local = local;
    journal.filings.game = { isWhole, file: fileGames, staying: () => this.#keysAtHand() };
    journal.filings.output = { isWhole: Array.isArray, file: fileOutputs };
  }

  /**
   * @param {string} id
   * @returns {StoredGame | null} If it is one of the latest. Its record may be damaged.
   */
  atHand(id) {
    const saved = this.#local.read(`game:${id}`);
    return saved && { saved, outputs: this.#local.read(`output:${id}`) };
  }

  /**
   * It is safe from a reload as soon as this returns.
   * @param {SavedGame} saved
   * @param {StoredGame["outputs"]} [outputs] By default they stay as they are.
   */
  save(saved, outputs) {
    this.#local.write(`game:${saved.id}`, saved);
    if (outputs) this.#local.write(`output:${saved.id}`, outputs);
    this.#journal.flush("games");
    if (saved.outcome) this.#journal.flush("results");
  }

  /**
   * @param {readonly string[]} ids
   * @returns {Promise<StoredGame[]>} Those that are stored.
   */
  async read(ids) {
    const stored = await this.#journal.read((tables) => Promise.all(ids.map((id) => storedGame(tables, id))));
    const atHand = new Set(this.#local.keys("game:"));
    return ids.flatMap((id, index) => (atHand.has(`game:${id}`) ? this.atHand(id) : stored?.[index]) ?? []);
  }

  /**
   * @param {{ limit?: number, rated?: boolean }} [options] `rated` leaves only those that count toward the rating.
   * @returns {Promise<GameRow[]>} Newest first. A game that nobody has played in is not among them.
   */
  async list({ limit, rated = false } = {}) {
    const stored = await this.#journal.read(({ gameRows }) => {
      const index = gameRows.index(rated ? "ratedAt" : "startedAt");
      return limit ? firstOf(index.iterate(null, "prev"), limit) : (rated ? index : gameRows).getAll();
    });
    const waiting = this.#journal
      .waiting("game")
      .flatMap(([, saved]) => (isUnplayed(saved) ? [] : entryOf(saved)))
      .filter(({ ratedAt }) => !rated || ratedAt);
    const byId = new Map([...(stored ?? []), ...waiting].map((entry) => [entry.id, entry]));
    return [...byId.values()]
      .sort((a, b) => b.startedAt - a.startedAt || (a.id < b.id ? 1 : -1))
      .slice(0, limit)
      .map(({ json }) => JSON.parse(json));
  }

  /**
   * @param {readonly string[]} ids
   * @returns {Promise<() => Promise<unknown>>} Puts them back.
   */
  async remove(ids) {
    const removed = await this.read(ids);
    await this.#journal.change("games", async (tables) => {
      await Promise.all(ids.map((id) => deleteGame(tables, id)));
      for (const id of ids) this.discard(id);
    });
    // There may now be room for what waits.
    await this.#journal.flush("games");
    await this.#journal.flush("results");
    return async () => {
      await this.#journal.change("games", (tables) => restoreGames(tables, removed));
      await this.#journal.flush("results");
    };
  }

  /** @param {string} id It is no longer at hand. That is the end of a game that nobody has played in. */
  discard(id) {
    for (const kind of ["game", "output"]) this.#local.remove(`${kind}:${id}`);
  }

  #keysAtHand() {
    const games = this.#local.keys("game:").map((key) => this.#local.read(key));
    const latest = games.filter(isWhole).sort((a, b) => (a.revision < b.revision ? 1 : -1));
    const unfinished = latest.filter((saved) => saved.player && !saved.outcome && !isUnplayed(saved));
    const kept = [...latest.slice(0, GAMES_AT_HAND), ...unfinished.slice(0, UNFINISHED_AT_HAND)];
    const ids = [this.#local.read("current"), ...kept.map(({ id }) => id)];
    return ids.flatMap((id) => [`game:${id}`, `output:${id}`]);
  }
}

/** @param {any} saved @returns {saved is SavedGame} */
export function isWhole(saved) {
  return Boolean(
    saved?.seats?.w &&
    saved.seats.b &&
    [saved.id, saved.startFen].every((text) => typeof text === "string") &&
    [saved.moves, saved.qualities, saved.plyClocksMs, saved.plyWhiteCps].every(Array.isArray),
  );
}

/** @param {SavedGame} saved Unplayed if it holds at most the bot's opening move. */
export function isUnplayed({ kind, moves, givenPlies, startFen, player }) {
  const firstMover = startFen.includes(" w ") === (givenPlies % 2 === 0) ? "w" : "b";
  return kind !== "imported" && moves.length - givenPlies <= (firstMover === player ? 0 : 1);
}

/** @type {(moves: readonly string[]) => string} */
export const openingOf = (moves) => moves.slice(0, OPENING_PLIES).join(" ");

/** @type {(saved: SavedGame) => RowEntry} */
function entryOf({ id, kind, startedAt, seats, player, rated, outcome, timeControl, moves }) {
  const [w, b] = [seats.w, seats.b].map(({ name, modelId, elo, character }) => ({ name, modelId, elo, character }));
  const [plies, opening] = [moves.length, openingOf(moves)];
  /** @type {GameRow} */
  const row = { id, kind, startedAt, seats: { w, b }, player, rated, outcome, timeControl, plies, opening };
  return { id, startedAt, json: JSON.stringify(row), ...(rated && outcome && { ratedAt: startedAt }) };
}

/** @type {(tables: Tables, id: string) => Promise<StoredGame | undefined>} */
async function storedGame({ games, outputs }, id) {
  const [saved, output] = await Promise.all([games.get(id), outputs.get(id)]);
  return saved && { saved, outputs: output ?? null };
}

/** @type {(tables: Tables, saved: SavedGame) => Promise<unknown>} */
const putGame = ({ games, gameRows }, saved) => Promise.all([games.put(saved), gameRows.put(entryOf(saved))]);

/** @type {(tables: Tables, id: string) => Promise<unknown>} */
const deleteGame = ({ games, gameRows, outputs }, id) =>
  Promise.all([games.delete(id), gameRows.delete(id), outputs.delete(id)]);

/** @type {(tables: Tables, entries: Entry[]) => Promise<unknown>} */
function fileGames(tables, entries) {
  return Promise.all(
    entries.map(async ([, saved]) => {
      const old = await tables.games.get(saved.id);
      if (old && old.revision > saved.revision) return;
      await (isUnplayed(saved) ? deleteGame(tables, saved.id) : putGame(tables, saved));
    }),
  );
}

/** @type {(tables: Tables, entries: Entry[]) => Promise<void>} */
async function fileOutputs({ games, outputs }, entries) {
  for (const [key, output] of entries) {
    const id = key.slice("output:".length);
    if (await games.getKey(id)) await outputs.put(output, id);
  }
  const older = (await outputs.getAllKeys()).slice(0, -GAMES_WITH_OUTPUT);
  await Promise.all(older.map((id) => outputs.delete(id)));
}

/** @type {(here: SavedGame, given: SavedGame) => boolean} */
const holds = (here, given) =>
  given.moves.every((san, ply) => san === here.moves[ply]) &&
  (!given.outcome || (given.outcome.result === here.outcome?.result && given.moves.length === here.moves.length));

/**
 * Replaces nothing. A game that went on differently here is kept both ways, and counts toward the rating once.
 * @param {Tables} tables
 * @param {readonly StoredGame[]} given
 * @returns {Promise<number>} How many were new.
 */
export async function restoreGames(tables, given) {
  const played = given.filter(({ saved }) => !isUnplayed(saved));
  const added = await Promise.all(
    played.map(async ({ saved, outputs }) => {
      const here = await tables.games.get(saved.id);
      const id = here ? `${saved.id}-${saved.revision}` : saved.id;
      if (here && (holds(here, saved) || (await tables.games.getKey(id)))) return false;
      const counted = here?.outcome && saved.rated;
      const kept = { ...saved, id, ...(counted && { rated: false, unratedBy: /** @type {const} */ ("fork") }) };
      await Promise.all([putGame(tables, kept), outputs && tables.outputs.put(outputs, id)]);
      return true;
    }),
  );
  return added.filter(Boolean).length;
}
