/**
 * Spreads forward passes over this thread and, while they are wanted, further workers with a session each. Threads
 * that share memory would need cross-origin isolation, which static hosts do not give.
 */

/** @import { Inputs, Run } from "./session.js" */
import { Channel } from "./channel.js";

/** @typedef {Record<string, Float32Array>} Outputs */
/** @typedef {{ inputs: Inputs, resolve: (outputs: Outputs) => void, reject: (reason: unknown) => void }} Job */
/** @typedef {{ ready: Promise<unknown>, run: Run, close: () => void }} Core */
/** @typedef {() => (() => Core)[]} Starters */
/** @typedef {{ core: Core, free: number }} Lane `free` is how many more batches it can take. */

/** A pass costs less in a batch, but a search must guess further ahead to fill it. */
const BATCH = 2;
/** A worker holds a second batch, so as not to idle while this thread computes. */
const BATCHES_OUT = 2;
const IDLE_MS = 60_000;
/** Each worker has its own copy of the runtime and the model. */
const MAX_WORKERS = { phone: 1, other: 3 };
const MAX_MODEL_BYTES = 20e6;

/**
 * @param {Uint8Array} model
 * @param {Uint8Array} wasm The runtime.
 * @returns {Starters} One for each core that this device can spare.
 */
export function spareCores(model, wasm) {
  if (model.length > MAX_MODEL_BYTES) return () => [];
  /** @returns {Core} */
  function start() {
    /** @type {Channel<import("./pool-worker.js").Request>} */
    const channel = new Channel(new Worker(new URL("./pool-worker.js", import.meta.url), { type: "module" }));
    return {
      ready: channel.ask({ model, wasm }),
      run: (inputs) => channel.ask({ inputs }),
      close: () => channel.close(new Error("it is no longer needed")),
    };
  }
  const most = /Mobi|Android/.test(navigator.userAgent) ? MAX_WORKERS.phone : MAX_WORKERS.other;
  return () => Array.from({ length: Math.min(navigator.hardwareConcurrency - 1, most) }, () => start);
}

/**
 * @param {Inputs[]} rows Each a batch of one. Where they differ, it is in their second axis, which zeros pad.
 * @returns {Inputs}
 */
function stack(rows) {
  const stacked = Object.keys(rows[0]).map((name) => {
    const longest = rows.map((row) => row[name]).reduce((a, b) => (b.data.length > a.data.length ? b : a));
    const { length } = longest.data;
    const data = new (longest.data instanceof Int32Array ? Int32Array : Float32Array)(rows.length * length);
    rows.forEach((row, i) => data.set(/** @type {ArrayLike<number>} */ (row[name].data), i * length));
    return [name, { data, dims: [rows.length, ...longest.dims.slice(1)] }];
  });
  return Object.fromEntries(stacked);
}

/**
 * @param {Run} run
 * @param {Job[]} jobs
 */
async function answer(run, jobs) {
  const outputs = Object.entries(await run(stack(jobs.map(({ inputs }) => inputs))));
  jobs.forEach(({ resolve }, i) => {
    const row = (/** @type {Float32Array} */ data, size = data.length / jobs.length) =>
      data.subarray(i * size, (i + 1) * size);
    resolve(Object.fromEntries(outputs.map(([name, data]) => [name, row(data)])));
  });
}

export class Pool {
  #run;
  #starters;
  /** @type {Set<Lane>} */
  #lanes = new Set();
  /** @type {Job[]} */
  #queue = [];
  #serving = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} Set for as long as the pool is wide. */
  #narrowing;
  #usedMs = 0;

  /**
   * @param {Run} run On this thread.
   * @param {Starters} starters
   */
  constructor(run, starters) {
    this.#run = run;
    this.#starters = starters;
  }

  /** Starts the other cores, which stop a minute after they were last used. Work never waits for them to start. */
  widen() {
    this.#usedMs = Date.now();
    if (this.#narrowing !== undefined) return;
    this.#narrowIfIdle();
    for (const start of this.#starters()) this.#addLane(start);
  }

  /** How many more passes can start now. */
  room() {
    return this.#batch() * [...this.#lanes].reduce((sum, { free }) => sum + free, 1);
  }

  /**
   * Passes that are asked for together are shared out, and the first are done on this thread.
   * @type {Run} Outputs that have an axis of moves may come padded.
   */
  run(inputs) {
    return new Promise((resolve, reject) => this.#enqueue([{ inputs, resolve, reject }]));
  }

  #batch() {
    return this.#lanes.size > 0 ? BATCH : 1;
  }

  /** @param {Job[]} jobs */
  async #enqueue(jobs) {
    this.#queue.push(...jobs);
    if (this.#serving) return;
    this.#serving = true;
    await null; // for the others that are asked for with these
    while (this.#queue.length > 0) {
      const own = this.#queue.splice(0, this.#batch());
      for (let free = BATCHES_OUT; free > 0; free--)
        for (const lane of this.#lanes) if (lane.free === free && this.#queue.length > 0) this.#handOut(lane);
      await answer(this.#run, own).catch((error) => own.forEach(({ reject }) => reject(error)));
    }
    this.#serving = false;
  }

  /** @param {Lane} lane */
  async #handOut(lane) {
    const jobs = this.#queue.splice(0, BATCH);
    this.#usedMs = Date.now();
    lane.free--;
    try {
      await answer(lane.core.run, jobs);
      lane.free++;
    } catch {
      this.#dropLane(lane);
      this.#enqueue(jobs);
    }
  }

  /**
   * A worker that cannot start, as on a phone that is short of memory, is done without.
   * @param {() => Core} start
   */
  async #addLane(start) {
    /** @type {Lane | undefined} */
    let lane;
    try {
      this.#lanes.add((lane = { core: start(), free: 0 }));
      await lane.core.ready;
      lane.free = BATCHES_OUT;
    } catch {
      if (lane) this.#dropLane(lane);
    }
  }

  /** @param {Lane} lane */
  #dropLane(lane) {
    this.#lanes.delete(lane);
    lane.core.close();
  }

  #narrowIfIdle() {
    const leftMs = this.#usedMs + IDLE_MS - Date.now();
    this.#narrowing = leftMs > 0 ? setTimeout(() => this.#narrowIfIdle(), leftMs) : undefined;
    if (leftMs <= 0) this.#lanes.forEach((lane) => this.#dropLane(lane));
  }
}
