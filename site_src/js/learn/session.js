// One task after another: the one on the board outlasts a reload, and each that is tried counts toward the daily set.

/** @import { Stores } from "../storage/stores.js" */
/** @import { Progress } from "./attempt.js" */
/** @import { Kind } from "./daily.js" */
/** @import { Task } from "./tasks.js" */
import { signal } from "@preact/signals";
import { Attempt } from "./attempt.js";
import { countToday } from "./daily.js";

/** @template T What is practised. */
export class Session {
  /** It has no attempt while it is being made ready. */
  current = signal(/** @type {{ item: T, attempt: Attempt | null } | null} */ (null));
  /** What has failed, or why the judge is not to be trusted. */
  caveat = signal("");
  #kind;
  #key;

  /**
   * @param {Stores} storage
   * @param {Kind} kind
   * @param {string} [name] Under which this tab keeps its place.
   */
  constructor(storage, kind, name = kind) {
    this.storage = storage;
    this.#kind = kind;
    this.#key = `screen:learn-${name}`;
  }

  /** @returns {{ id?: string, progress?: Progress }} The task that this tab was at. */
  get place() {
    return this.storage.tab.read(this.#key) ?? {};
  }

  /**
   * Throws the cause if it is damaged.
   * @param {T} item
   * @param {Task} task
   * @param {object} options
   * @param {string} options.id By which it is found again.
   * @param {Progress} [options.progress]
   * @param {(clean: boolean) => T | void} options.onResult Called once: at a clean solution, or else at the first error
   *   or help. It may give a new item.
   */
  begin(item, task, { id, progress, onResult }) {
    /** @type {(now: Progress, before: Progress) => void} */
    const onChange = (now, before) => {
      this.storage.tab.write(this.#key, { id, progress: now });
      if (!before.clean || (now.clean && !now.ended)) return;
      this.current.value = { item: onResult(now.clean) ?? item, attempt };
      // A miss ends its being due just as a solution does, so both count.
      countToday(this.storage, this.#kind, Date.now());
    };
    const attempt = new Attempt(task, onChange, progress);
    this.show({ item, attempt });
    this.storage.tab.write(this.#key, { id, progress: attempt.progress });
  }

  /** @param {{ item: T, attempt: Attempt | null } | null} next */
  show(next) {
    this.current.peek()?.attempt?.abandon();
    this.current.value = next;
    if (!next) this.storage.tab.remove(this.#key);
  }
}
