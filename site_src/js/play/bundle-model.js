/** A bundle's model as the page sees it: each call is a request to the worker that holds the network. */

/** @import { Bundle } from "../bundle/loading.js" */
import { MODEL_FILE, REPERTOIRE_FILE, STYLE_FILE, VOCAB_FILE } from "../bundle/manifest.js";
import { bundleStyles } from "../bundle/style.js";
import { toLichess } from "../rules/ratings.js";
import { anySignal, unlessAborted } from "../runtime/async.js";
import { Channel } from "../runtime/channel.js";
import { download } from "../runtime/download.js";
import { nextTokenProbabilities } from "./decoding.js";

/** @typedef {Channel<import("./worker.js").Request>} PlayChannel */
/** @typedef {import("./types.js").Situation} Situation */
/** @typedef {import("./types.js").Thought} Thought */
/** @typedef {{ file: "model" | "runtime", loaded: number, total: number }} Progress Bytes, summed over both files. */

/**
 * @typedef {object} LoadOptions
 * @property {string} wasmUrl
 * @property {number} wasmBytes
 * @property {import("../rules/ratings.js").Scales} scales
 * @property {(progress: Progress) => void} [onProgress]
 * @property {AbortSignal} [signal]
 */

/** After a failure, a cache may be holding the bad copy. */
let lastLoadFailed = false;

/**
 * @param {Bundle} bundle
 * @param {LoadOptions} options
 */
async function startWorker({ manifest, read }, { wasmUrl, wasmBytes, onProgress, signal }) {
  const channel = new Channel(new Worker(new URL("./worker.js", import.meta.url), { type: "module" }));
  const failed = new AbortController();
  const shared = { fresh: lastLoadFailed, signal: anySignal(signal, failed.signal) };
  const loaded = { model: 0, runtime: 0 };
  const total = manifest.files[MODEL_FILE].bytes + wasmBytes;
  const tracking = (/** @type {keyof typeof loaded} */ file) => ({
    ...shared,
    onProgress(/** @type {number} */ bytes) {
      loaded[file] = bytes;
      onProgress?.({ file, loaded: loaded.model + loaded.runtime, total });
    },
  });
  try {
    const [model, vocabBytes, wasm, repertoire] = await Promise.all([
      read(MODEL_FILE, tracking("model")),
      read(VOCAB_FILE, shared),
      download(wasmUrl, wasmBytes, tracking("runtime")),
      REPERTOIRE_FILE in manifest.files ? read(REPERTOIRE_FILE, shared) : null,
    ]);
    try {
      const vocab = await new Response(vocabBytes).json();
      const buffers = [model, wasm, repertoire].flatMap((bytes) => bytes?.buffer ?? []);
      await channel.ask({ type: "open", manifest, vocab, model, wasm, repertoire }, signal, buffers);
    } catch (cause) {
      signal?.throwIfAborted();
      throw new Error(`The model bundle "${manifest.name}" does not run: ${/** @type {Error} */ (cause).message}`, {
        cause,
      });
    }
    lastLoadFailed = false;
    return channel;
  } catch (error) {
    lastLoadFailed ||= !signal?.aborted;
    failed.abort();
    channel.close(/** @type {Error} */ (error));
    throw error;
  }
}

/**
 * @param {Bundle} bundle
 * @param {LoadOptions} options
 * @returns {Promise<import("./types.js").Model>}
 * @throws {Error} Fit to show, if a download fails or the bundle is damaged or incomplete.
 */
export async function loadModel(bundle, options) {
  const restart = () => startWorker(bundle, { ...options, onProgress: undefined, signal: undefined });
  let tableFailed = false;
  const styles = bundleStyles(bundle.manifest, async () => {
    const fresh = tableFailed;
    tableFailed = true;
    const bytes = await bundle.read(STYLE_FILE, { fresh });
    tableFailed = false;
    return bytes;
  });
  return remoteModel(bundle.manifest, await startWorker(bundle, options), restart, options.scales, styles);
}

/**
 * @param {import("../bundle/manifest.js").Manifest} manifest
 * @param {PlayChannel} channel To a worker that has opened the bundle.
 * @param {() => Promise<PlayChannel>} restart Opens it in a new worker. The first request after a crash does so.
 * @param {import("../rules/ratings.js").Scales} scales
 * @param {ReturnType<typeof bundleStyles>} styles
 * @returns {import("./types.js").Model}
 */
export function remoteModel(manifest, channel, restart, scales, styles) {
  /** @type {Promise<void> | null} */
  let restarting = null;
  /** @type {Error | null} */
  let disposal = null;
  /** @type {{ key: string, thought: Thought } | null} All the tokens of one move are drawn from one thought. */
  let latest = null;

  async function replaceWorker() {
    try {
      channel = await restart();
      if (disposal) channel.close(disposal);
    } finally {
      restarting = null;
    }
  }

  /**
   * @param {import("./worker.js").Request} request
   * @param {AbortSignal} [signal]
   */
  async function ask(request, signal = new AbortController().signal) {
    if (channel.closed && !disposal) await unlessAborted((restarting ??= replaceWorker()), signal);
    return channel.ask(request, signal);
  }

  /**
   * @param {Situation} situation
   * @returns {Promise<import("./player.js").Question>}
   */
  async function questionOf({ startFen, moves, level, opponent, timeControl, clockS, goal, manners, style, signal }) {
    const parsed = style ? await unlessAborted(styles.readStyle(style), signal ?? new AbortController().signal) : null;
    return {
      startFen: startFen ?? null,
      moves,
      level: level ?? null,
      opponentElo: opponent?.rating == null ? null : toLichess(opponent.rating, opponent.site, scales),
      timeControl: timeControl ?? null,
      clockS: clockS ?? null,
      goal: goal ?? null,
      manners: manners ?? true,
      style: parsed?.attributes.length ? { attributes: parsed.attributes, strength: parsed.strength } : null,
    };
  }

  /** @param {Situation} situation */
  async function consider(situation) {
    const question = await questionOf(situation);
    const key = JSON.stringify(question);
    if (latest?.key !== key) latest = { key, thought: await ask({ type: "consider", question }, situation.signal) };
    return latest.thought;
  }

  /** @type {import("./types.js").Model["search"]} */
  const search = async (situation, budget) =>
    ask({ type: "search", question: await questionOf(situation), budget }, situation.signal);

  return {
    name: manifest.name,
    manifest,
    consider,
    ...styles,
    predict: async (ctx) => nextTokenProbabilities((await consider(ctx)).moves, ctx),
    analyse: async (situation) => ask({ type: "analyse", question: await questionOf(situation) }, situation.signal),
    forecast: async (situation, conditions) =>
      ask({ type: "forecast", question: await questionOf(situation), conditions }, situation.signal),
    learnHabits: (games) => ask({ type: "learn", games }),
    ...(manifest.kind === "board" ? { search } : {}),
    dispose: () => channel.close((disposal = new Error("it has been unloaded"))),
  };
}
