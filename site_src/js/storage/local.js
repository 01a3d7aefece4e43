import { describeFault } from "./faults.js";
import { formatOf, migrated } from "./formats.js";

/** One site's share of localStorage or sessionStorage. It never throws: a fault is reported once, and play goes on from memory. */
export class SiteStorage {
  /** @type {Map<string, unknown>} What could not be written. */
  #unsaved = new Map();
  /** @type {Set<string>} */
  #reported = new Set();
  #area;
  #prefix;
  #report;

  /**
   * @param {() => Storage} area A function, because even naming `localStorage` throws where it is blocked.
   * @param {string} siteId
   * @param {(message: string) => void} report
   */
  constructor(area, siteId, report) {
    this.#area = area;
    // A path cannot hold a "#", so no site's prefix begins another's.
    this.#prefix = `${siteId}#`;
    this.#report = report;
  }

  /**
   * @param {string} key
   * @returns {any} Migrated if it is of an older format. Null if it is absent, damaged or of a newer one.
   */
  read(key) {
    if (this.#unsaved.has(key)) return this.#unsaved.get(key);
    const record = this.#record(key);
    return record && !this.#isNewer(key, record) ? (migrated(key, record) ?? null) : null;
  }

  /**
   * A record of a newer format is left as it is.
   * @param {string} key
   * @param {unknown} value
   * @param {{ quiet?: boolean }} [options] If quiet, a refusal is not reported.
   * @returns {boolean} Whether it will outlast the page.
   */
  write(key, value, { quiet = false } = {}) {
    const old = this.#record(key);
    const saved =
      !(old && this.#isNewer(key, old)) && this.#put(key, JSON.stringify({ format: formatOf(key), value }), quiet);
    if (saved) this.#unsaved.delete(key);
    else this.#unsaved.set(key, value);
    return Boolean(saved);
  }

  /**
   * @param {string} key
   * @returns {unknown} The same thing, by `===`, until the record is written again. It is quicker than a read.
   */
  stamp(key) {
    return this.#unsaved.get(key) ?? this.#attempt((area) => area.getItem(this.#prefix + key));
  }

  /** @param {string} key If its value is only in memory, the older one that a reload would find is dropped. */
  dropOutdated(key) {
    const old = this.#unsaved.has(key) && this.#record(key);
    if (old && !this.#isNewer(key, old)) this.#attempt((area) => area.removeItem(this.#prefix + key));
  }

  /** @param {string} key */
  remove(key) {
    this.#unsaved.delete(key);
    this.#attempt((area) => area.removeItem(this.#prefix + key));
  }

  /**
   * @param {string} start
   * @returns {string[]} The keys that begin with `start`, in order.
   */
  keys(start) {
    const stored = (this.#attempt((area) => Object.keys(area)) ?? [])
      .filter((key) => key.startsWith(this.#prefix))
      .map((key) => key.slice(this.#prefix.length));
    return [...new Set([...stored, ...this.#unsaved.keys()])].filter((key) => key.startsWith(start)).sort();
  }

  /** @param {string} message Shown at most once in a visit. */
  warn(message) {
    if (this.#reported.has(message)) return;
    this.#reported.add(message);
    this.#report(message);
  }

  /** @param {string} key @param {string} text @param {boolean} quiet */
  #put(key, text, quiet) {
    return this.#attempt((area) => {
      area.setItem(this.#prefix + key, text);
      return true;
    }, quiet);
  }

  /** @param {string} key @returns {{ format: number, value: unknown } | null} */
  #record(key) {
    const text = this.#attempt((area) => area.getItem(this.#prefix + key));
    try {
      return JSON.parse(text ?? "null");
    } catch {
      this.warn("Something saved in this browser is damaged, and was skipped.");
      return null;
    }
  }

  /** @param {string} key @param {{ format: number }} record */
  #isNewer(key, { format }) {
    if (!(format > formatOf(key))) return false;
    this.warn(
      `Some saved data has format ${format}, but this page reads format ${formatOf(key)}. Reload to update the page.`,
    );
    return true;
  }

  /**
   * @template T
   * @param {(area: Storage) => T} action
   * @returns {T | null}
   */
  #attempt(action, quiet = false) {
    try {
      return action(this.#area());
    } catch (error) {
      // Browsers that block storage do so in several ways, such as a `localStorage` that is null.
      const full = error instanceof Error && error.name === "QuotaExceededError";
      if (!quiet) this.warn(describeFault(full ? error : { name: "SecurityError", message: "" }));
      return null;
    }
  }
}
