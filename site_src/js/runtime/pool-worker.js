/** One of a pool's workers: it opens a session, then runs batches on it. */

import { messageOf } from "./errors.js";
import { openSession } from "./session.js";

/** @typedef {{ model: Uint8Array, wasm: Uint8Array } | { inputs: import("./session.js").Inputs }} Request */

/** @type {import("./session.js").Run} */
let run;

addEventListener("message", async (/** @type {MessageEvent<{ id: number, request: Request }>} */ { data }) => {
  const { id, request } = data;
  try {
    if ("model" in request) run = await openSession(request.model, request.wasm);
    postMessage({ id, result: "inputs" in request ? await run(request.inputs) : null });
  } catch (error) {
    postMessage({ id, error: messageOf(error) });
  }
});
