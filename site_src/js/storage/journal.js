// The way into the database. A reload cuts a transaction short, whereas a write to localStorage is done at once, so a
// record is written there first and filed a moment later. What earlier releases left there is filed in the same way.

/** @import { Database } from "./database.js" */
/** @import { SiteStorage } from "./local.js" */
/** @import { Schema, Tables } from "./schema.js" */
import { makeQueue } from "../runtime/async.js";
import { messageOf } from "../runtime/errors.js";
import { kindOf } from "./formats.js";

/** @typedef {"games" | "results" | "drills" | "studies" | "local"} Topic Games change at each move, and results seldom. */
/** @typedef {[key: string, value: any]} Entry */

/**
 * How one kind of record goes into the database.
 * @typedef {object} Filing
 * @property {(value: any) => boolean} isWhole One that is not stays where it is.
 * @property {(tables: Tables, entries: Entry[]) => Promise<unknown>} file Filing a record twice must do no harm.
 * @property {() => readonly string[]} [staying] The keys that stay in localStorage too.
 */

export class Journal {
  /** @type {Record<string, Filing>} By kind. */
  filings = {};
  /** @type {Map<string, unknown>} The stamps of the records that were filed and have stayed. */
  #filed = new Map();
  /** @type {Map<string, string[]>} For each thing, the keys under which this tab has written it. */
  #written = new Map();
  #inTurn = makeQueue();
  #database;
  #local;
  #announce;

  /**
   * @param {Database<Schema>} database
   * @param {SiteStorage} local
   * @param {(topic: Topic) => void} announce
   */
  constructor(database, local, announce) {
    this.#database = database;
    this.#local = local;
    this.#announce = announce;
  }

  /**
   * Writes a version of something, for `flush` to file. The database may well take what localStorage refuses.
   * @param {string} thing
   * @param {string} key Each version has its own, so that a tab which has filed one cannot remove the next.
   * @param {unknown} value
   */
  write(thing, key, value) {
    const earlier = this.#written.get(thing) ?? [];
    // If this one is only in memory, the last that a reload would find must stay.
    const kept = this.#local.write(key, value, { quiet: true }) ? [] : earlier.slice(0, 1);
    for (const old of earlier.slice(kept.length)) this.#local.remove(old);
    this.#written.set(thing, [...kept, key]);
  }

  /**
   * Files what has been written to localStorage. What the database refuses waits there for the next try.
   * @param {Topic} [topic] What has changed.
   */
  async flush(topic) {
    await this.#inTurn(() => this.#fileWaiting()).catch((error) => this.#local.warn(messageOf(error)));
    if (topic) this.#announce(topic);
  }

  /**
   * @param {string} kind
   * @returns {Entry[]} The records that are not yet in the database, in the order of their keys.
   */
  waiting(kind) {
    return this.#local
      .keys(kind)
      .filter((key) => kindOf(key) === kind && this.#filed.get(key) !== this.#local.stamp(key))
      .map((key) => /** @type {Entry} */ ([key, this.#local.read(key)]))
      .filter(([, value]) => this.filings[kind].isWhole(value));
  }

  /**
   * @template T
   * @param {(tables: Tables) => Promise<T>} work
   * @returns {Promise<T | undefined>} Nothing if the database cannot be read, which is reported once.
   */
  read(work) {
    return this.transact("readonly", work).catch((error) => void this.#local.warn(messageOf(error)));
  }

  /**
   * @template T
   * @param {Topic} topic
   * @param {(tables: Tables) => Promise<T>} work
   * @returns {Promise<T>} Rejects with an error fit to show.
   */
  async change(topic, work) {
    const result = await this.transact("readwrite", work);
    this.#announce(topic);
    return result;
  }

  /**
   * @template T
   * @param {"readonly" | "readwrite"} mode
   * @param {(tables: Tables) => Promise<T>} work It finds all that was written before.
   */
  async transact(mode, work) {
    await this.flush();
    return this.#database.transact(mode, work);
  }

  async #fileWaiting() {
    const batches = Object.entries(this.filings)
      .map(([kind, filing]) => ({ filing, entries: this.waiting(kind) }))
      .filter(({ entries }) => entries.length > 0);
    const stamps = batches.flatMap(({ entries }) => entries.map(([key]) => ({ key, stamp: this.#local.stamp(key) })));
    if (stamps.length === 0) return;
    await this.#database.transact("readwrite", async (tables) => {
      for (const { filing, entries } of batches) await filing.file(tables, entries);
    });
    for (const { key, stamp } of stamps) this.#filed.set(key, stamp);
    for (const [key, stamp] of this.#filed) if (stamp !== this.#local.stamp(key)) this.#filed.delete(key);
    const staying = Object.values(this.filings).flatMap((filing) => filing.staying?.() ?? []);
    for (const key of this.#filed.keys())
      if (staying.includes(key)) this.#local.dropOutdated(key);
      else this.#local.remove(key);
  }
}
