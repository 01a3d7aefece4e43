/** Holds the service, off the main thread. Each request gets one reply with its id, unless it is aborted. */

import { messageOf } from "../runtime/errors.js";
import { PlayerService } from "./service.js";

/**
 * @typedef {{ type: "open", name: string, scales: import("../rules/ratings.js").Scales }
 *   | { type: "call", method: keyof PlayerService, args: unknown[] }} Request A method is also given a Job, after `args`.
 */

/** @type {any} */
let service;
/** @type {Map<number, AbortController>} */
const running = new Map();

addEventListener(
  "message",
  async (/** @type {MessageEvent<{ id: number, request: Request | { type: "abort" } }>} */ event) => {
    const { id, request } = event.data;
    if (request.type === "abort") return running.get(id)?.abort();
    if (request.type === "open") {
      service = new PlayerService(request.name, request.scales);
      return postMessage({ id, result: null });
    }
    const controller = new AbortController();
    running.set(id, controller);
    const job = {
      signal: controller.signal,
      onProgress: (/** @type {number} */ progress) => postMessage({ progress }),
    };
    try {
      const result = await service[request.method](...request.args, job);
      postMessage({ id, result }, { transfer: result instanceof Uint8Array ? [result.buffer] : [] });
    } catch (error) {
      if (!controller.signal.aborted) postMessage({ id, error: messageOf(error) });
    } finally {
      running.delete(id);
    }
  },
);
