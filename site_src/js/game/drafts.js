/** @import { Stores } from "../storage/stores.js" */
import { newId } from "../storage/ids.js";

/** @typedef {{ id: string, code: string, savedAt: number | null }} Draft */

const KEY = "python";

/** The saved Python code. A tab overwrites only the version that it wrote itself, so no tab loses another's. */
export class Drafts {
  #storage;
  #tab;

  /** @param {Stores} storage */
  constructor({ local, tab }) {
    this.#storage = local;
    this.#tab = tab;
  }

  /** @returns {Draft[]} The latest to be saved comes first. */
  list() {
    const stored = this.#storage.read(KEY);
    return Array.isArray(stored) ? stored.filter((draft) => typeof draft?.code === "string") : [];
  }

  /** @returns {Draft | undefined} This tab's or, in a new tab, the latest of any. */
  current() {
    return this.#own() ?? this.list()[0];
  }

  /** @param {string} code */
  save(code) {
    const draft = { id: this.#own()?.id ?? newId(), code, savedAt: Date.now() };
    this.#storage.write(KEY, [draft, ...this.list().filter(({ id }) => id !== draft.id)]);
    this.#tab.write(KEY, [draft]);
  }

  /** Keeps this tab's version as it stands: the next save starts another. */
  setAside() {
    this.#tab.remove(KEY);
  }

  /**
   * @param {Draft} draft
   * @returns {() => void} Puts it back.
   */
  remove(draft) {
    this.#storage.write(
      KEY,
      this.list().filter(({ id }) => id !== draft.id),
    );
    return () => this.#storage.write(KEY, [...this.list(), draft]);
  }

  /** A duplicated tab starts with a copy of this one's storage, so the id alone does not show whose a version is. */
  #own() {
    const written = this.#tab.read(KEY)?.[0];
    return this.list().find(({ id, code }) => id === written?.id && code === written.code);
  }
}
