/** Fetching the site's own files. */

import { anySignal } from "./async.js";

const STALL_MS = 60_000;
/** For all of a file that `lazyFile` fetches. The largest is under a megabyte. */
const SMALL_FILE_MS = 120_000;

/**
 * Downloads a file of known size, with progress.
 * @param {string} url
 * @param {number} size In bytes, once decompressed; the response's own header counts compressed bytes.
 * @param {object} options
 * @param {(loaded: number) => void} [options.onProgress]
 * @param {AbortSignal} [options.signal]
 * @param {boolean} [options.fresh] Goes past every cache, for a retry.
 * @returns {Promise<Uint8Array<ArrayBuffer>>}
 * @throws {Error} Naming the file and the cause.
 */
export async function download(url, size, { onProgress, signal, fresh }) {
  const stalled = new AbortController();
  const watch = () => setTimeout(() => stalled.abort(new Error(`nothing arrived for ${STALL_MS / 1000} s`)), STALL_MS);
  let watchdog = watch();
  try {
    const response = await fetch(url, {
      signal: anySignal(stalled.signal, signal),
      cache: fresh ? "reload" : "default",
    });
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
    const reader = response.body.getReader();
    const bytes = new Uint8Array(size);
    let loaded = 0;
    for (let chunk; (chunk = (await reader.read()).value);) {
      clearTimeout(watchdog);
      watchdog = watch();
      if (loaded + chunk.length > size) {
        await reader.cancel();
        throw new Error(`the file is damaged, being longer than the ${size} bytes expected`);
      }
      bytes.set(chunk, loaded);
      loaded += chunk.length;
      onProgress?.(loaded);
    }
    if (loaded < size) throw new Error(`the file is incomplete, with ${loaded} of ${size} bytes`);
    return bytes;
  } catch (cause) {
    signal?.throwIfAborted();
    throw new Error(`Could not download ${url.split("/").at(-1)}: ${/** @type {Error} */ (cause).message}.`, { cause });
  } finally {
    clearTimeout(watchdog);
  }
}

/**
 * @template T
 * @param {string} url One of the site's own files.
 * @param {(text: string) => T | Promise<T>} parse
 * @returns {() => Promise<T>} Fetches it on the first call, and again only after a failure.
 */
export function lazyFile(url, parse) {
  /** @type {Promise<T> | null} */
  let loading = null;
  const load = async () => {
    const [name, slow] = [url.split("/").pop(), new AbortController()];
    const late = new Error(`${name} did not arrive within ${SMALL_FILE_MS / 1000} s.`);
    const timer = setTimeout(() => slow.abort(late), SMALL_FILE_MS);
    try {
      const response = await fetch(url, { signal: slow.signal });
      if (!response.ok) throw new Error(`${name} could not be fetched (HTTP ${response.status}).`);
      return parse(await response.text());
    } finally {
      clearTimeout(timer);
    }
  };
  return () =>
    (loading ??= load().catch((error) => {
      loading = null;
      throw error;
    }));
}

/**
 * The service worker keeps what passes through it, but on a first visit it may not have been in charge yet.
 * @param {readonly string[]} urls
 */
export function keepOffline(urls) {
  const fetchAll = () => Promise.allSettled(urls.map(async (url) => (await fetch(url)).arrayBuffer()));
  if (navigator.serviceWorker?.controller) fetchAll();
  else navigator.serviceWorker?.addEventListener("controllerchange", fetchAll, { once: true });
}
