// The service as the page sees it: each call is a request to its worker.

/** @import { PlayerService } from "./service.js" */
/** @import { Job } from "./reading.js" */
import { siteConfig } from "../config.js";
import { Channel } from "../runtime/channel.js";

/** @type {Channel<import("./worker.js").Request> | null} */
let channel = null;
/** @type {Job["onProgress"]} Of the one long job at a time. */
let onProgress;

/** The first request after a crash starts a new worker. */
function openChannel() {
  if (channel && !channel.closed) return channel;
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  worker.addEventListener("message", ({ data }) => "progress" in data && onProgress?.(data.progress));
  channel = new Channel(worker);
  const { id, ratingScales } = siteConfig();
  // If it fails, so does the request that follows it.
  channel.ask({ type: "open", name: `${id}#players`, scales: ratingScales }).catch(() => {});
  return channel;
}

/**
 * @param {Job} [job]
 * @returns {PlayerService}
 */
export function playerService(job = {}) {
  /** @type {(method: any) => (...args: unknown[]) => Promise<unknown>} */
  const caller =
    (method) =>
    async (...args) => {
      onProgress = job.onProgress ?? onProgress;
      const asked = openChannel();
      try {
        return await asked.ask({ type: "call", method, args }, job.signal);
      } catch (cause) {
        if (cause !== asked.closed) throw cause;
        throw new Error(`The players could not be read: ${asked.closed?.message}.`, { cause });
      }
    };
  return /** @type {PlayerService} */ (new Proxy({}, { get: (_, method) => caller(method) }));
}
