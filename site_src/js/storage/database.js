/** @import { DBSchema, IDBPDatabase, IDBPObjectStore, StoreNames } from "idb" */
import { deleteDB, openDB } from "idb";

import { describeFault } from "./faults.js";

/**
 * @template {DBSchema | unknown} Schema
 * @typedef {{ [Name in StoreNames<Schema>]: IDBPObjectStore<Schema, StoreNames<Schema>[], Name, "readwrite"> }} Tables
 */

/**
 * A database in IndexedDB, opened when it is first needed.
 * @template {DBSchema | unknown} Schema
 */
export class Database {
  /** @type {Promise<IDBPDatabase<Schema>> | null} */
  #connection = null;
  /** @type {Set<{ abort: () => void }>} */
  #running = new Set();
  /** @type {Promise<unknown> | null} */
  #suspension = null;
  #name;
  #upgrades;

  /**
   * @param {string} name
   * @param {readonly ((database: IDBPDatabase<Schema>) => void)[]} upgrades One for each version. IndexedDB refuses to
   *   open a database of a later one, so an older page leaves it alone.
   */
  constructor(name, upgrades) {
    this.#name = name;
    this.#upgrades = upgrades;
  }

  /**
   * Does all of the work or, if it throws, none of it. It must wait for each of its requests, and for nothing else.
   * @template T
   * @param {"readonly" | "readwrite"} mode
   * @param {(tables: Tables<Schema>) => Promise<T>} work
   * @returns {Promise<T>} Rejects with an error fit to show.
   */
  async transact(mode, work) {
    await this.#suspension;
    try {
      const connection = await (this.#connection ??= this.#open());
      if (this.#suspension) return this.transact(mode, work);
      const names = [...connection.objectStoreNames];
      const transaction = connection.transaction(names, mode);
      const tables = Object.fromEntries(names.map((name) => [name, transaction.objectStore(name)]));
      this.#running.add(transaction);
      const working = work(/** @type {Tables<Schema>} */ (tables));
      const [done, ended] = await Promise.allSettled([
        working.catch((error) => {
          if (!transaction.error) transaction.abort();
          throw error;
        }),
        transaction.done,
      ]);
      const calledOff = !this.#running.delete(transaction);
      if (done.status === "fulfilled" && ended.status === "fulfilled") return done.value;
      if (calledOff) return this.transact(mode, work);
      // The work's own error is the cause, unless the browser ended the transaction under it.
      if (!transaction.error) await working;
      throw transaction.error ?? new DOMException("It was interrupted.");
    } catch (error) {
      if (!(error instanceof DOMException)) throw error;
      // Safari drops the connection of a tab that has been in the background.
      this.#close();
      throw new Error(describeFault(error), { cause: error });
    }
  }

  /**
   * A page that the browser keeps for Back runs no code, so a transaction of its own would hold up every other page.
   * @param {Promise<unknown>} until Work that was called off is done again then.
   */
  suspend(until) {
    this.#suspension = until.then(() => (this.#suspension = null));
    for (const transaction of this.#running) {
      try {
        transaction.abort();
      } catch {
        // It is already being committed, which needs no code.
      }
    }
    this.#running.clear();
    this.#close();
  }

  /** Other tabs give up their connections when they are asked to. */
  async delete() {
    this.#close();
    await deleteDB(this.#name);
  }

  async #open() {
    return openDB(this.#name, this.#upgrades.length, {
      upgrade: (/** @type {IDBPDatabase<Schema>} */ database, version) =>
        this.#upgrades.slice(version).forEach((upgrade) => upgrade(database)),
      // A later release in another tab must be able to upgrade it.
      blocking: () => this.#close(),
      terminated: () => this.#close(),
    });
  }

  #close() {
    this.#connection?.then(
      (connection) => connection.close(),
      () => {},
    );
    this.#connection = null;
  }
}

/**
 * @template C
 * @param {AsyncIterable<C>} cursors
 * @param {number} limit
 * @returns {Promise<(C extends { value: infer V } ? V : never)[]>} The first values.
 */
export async function firstOf(cursors, limit) {
  const values = [];
  if (limit > 0) for await (const cursor of cursors) if (values.push(/** @type {any} */ (cursor).value) >= limit) break;
  return values;
}
