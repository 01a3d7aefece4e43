/** The reader of styles as the page sees it: fetched from this site on first use, and run in a worker of its own. */

import { siteConfig } from "../config.js";
import { Channel } from "../runtime/channel.js";
import { download } from "../runtime/download.js";

const FILES = ["reader.onnx", "reader.json"];
/** Its worker holds far more memory than the chess model's, and starts again from the cache. */
const IDLE_MS = 120_000;

/** Sends "progress" events, whose detail is `{ loaded, total }` while the reader downloads and then null. */
export const readerEvents = new EventTarget();

/** @type {Promise<Channel<import("./reader-worker.js").Request>> | null} */
let opening = null;
let lastFailed = false;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let idle;

/** @param {NonNullable<import("../config.js").SiteConfig["encoder"]>} encoder */
async function open({ url, files }) {
  const { runtime } = siteConfig();
  const failed = new AbortController();
  const shared = { fresh: lastFailed, signal: failed.signal };
  const announce = (/** @type {unknown} */ detail) =>
    readerEvents.dispatchEvent(new CustomEvent("progress", { detail }));
  const loaded = FILES.map(() => 0);
  const total = FILES.reduce((sum, name) => sum + files[name].bytes, 0);
  const fetchFile = (/** @type {string} */ name, /** @type {number} */ index) =>
    download(url + name, files[name].bytes, {
      ...shared,
      onProgress(bytes) {
        loaded[index] = bytes;
        announce({ loaded: loaded.reduce((sum, part) => sum + part), total });
      },
    });
  const channel = new Channel(new Worker(new URL("./reader-worker.js", import.meta.url), { type: "module" }));
  announce({ loaded: 0, total });
  try {
    const parts = await Promise.all([download(runtime.url, runtime.bytes, shared), ...FILES.map(fetchFile)]);
    await channel.ask(
      { type: "open", parts },
      undefined,
      parts.map(({ buffer }) => buffer),
    );
    return channel;
  } catch (error) {
    failed.abort();
    channel.close(/** @type {Error} */ (error));
    throw error;
  } finally {
    announce(null);
  }
}

function release() {
  // A failure to open has already gone to whoever asked.
  opening?.then(
    (channel) => channel.close(new Error("it was not in use")),
    () => {},
  );
  opening = null;
}

/**
 * @param {string} text
 * @param {import("./tokens.js").Names} names
 * @returns {Promise<import("./reader.js").Reading | null>} Null in a site that was built without the reader.
 */
export async function readInWorker(text, names) {
  const { encoder } = siteConfig();
  if (!encoder) return null;
  clearTimeout(idle);
  try {
    const reading = await (await (opening ??= open(encoder))).ask({ type: "read", text, names });
    lastFailed = false;
    clearTimeout(idle);
    idle = setTimeout(release, IDLE_MS);
    return reading;
  } catch (cause) {
    lastFailed = true;
    release();
    throw new Error(`The sentence reader did not load. ${/** @type {Error} */ (cause).message}`, { cause });
  }
}
