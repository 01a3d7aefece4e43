// The one queue for Stockfish. What the user is watching goes first, and interrupts whatever is less urgent.

import { anySignal, unlessAborted } from "../runtime/async.js";

/** Work comes as a run of searches, so less urgent work leaves this long a gap for the next of them. */
const GAP_MS = 300;

/**
 * @typedef {object} Job
 * @property {number} rank The lowest goes first.
 * @property {(interruption: AbortSignal) => Promise<boolean>} attempt Resolves with whether it is done with.
 */

export class SearchQueue {
  /** @type {Job[]} The first to come is first, and the one that is running stays until it is done with. */
  #jobs = [];
  /** @type {{ rank: number, interrupter: AbortController } | null} */
  #running = null;
  /** @type {number[]} For each rank, when its latest job ended. */
  #endedMs = [];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @template T
   * @param {(stop: AbortSignal) => Promise<T>} task It should end soon after `stop`. If it was interrupted, it is run again.
   * @param {{ rank: number, signal: AbortSignal }} options
   * @returns {Promise<T>}
   */
  run(task, { rank, signal }) {
    /** @type {Promise<T>} */
    const result = new Promise((resolve, reject) => {
      /** @type {Job["attempt"]} */
      async function attempt(interruption) {
        const over = new AbortController();
        try {
          signal.throwIfAborted();
          const value = await task(anySignal(signal, interruption, over.signal));
          if (interruption.aborted) return false;
          resolve(value);
        } catch (error) {
          reject(error);
        } finally {
          over.abort();
        }
        return true;
      }
      this.#jobs.push({ rank, attempt });
    });
    if (this.#running && rank < this.#running.rank) this.#running.interrupter.abort();
    this.#next();
    return unlessAborted(result, signal);
  }

  async #next() {
    clearTimeout(this.#timer);
    if (this.#running || this.#jobs.length === 0) return;
    const job = this.#jobs.reduce((first, other) => (other.rank < first.rank ? other : first));
    const waitMs = Math.max(0, ...this.#endedMs.slice(0, job.rank).flatMap((ms) => ms + GAP_MS - performance.now()));
    if (waitMs > 0) return void (this.#timer = setTimeout(() => this.#next(), waitMs));
    const interrupter = new AbortController();
    this.#running = { rank: job.rank, interrupter };
    if (await job.attempt(interrupter.signal)) this.#jobs = this.#jobs.filter((other) => other !== job);
    [this.#running, this.#endedMs[job.rank]] = [null, performance.now()];
    this.#next();
  }
}
