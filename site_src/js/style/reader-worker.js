/** Holds the reader of styles, off the main thread. */

import { messageOf } from "../runtime/errors.js";
import { openSession } from "../runtime/session.js";
import { makeReader, SESSION_OPTIONS } from "./reader.js";

/**
 * `parts` are the runtime, the reader's graph and its vocabulary.
 * @typedef {{ type: "open", parts: Uint8Array<ArrayBuffer>[] }
 *   | { type: "read", text: string, names: import("./tokens.js").Names }} Request
 */

/** @type {import("../runtime/session.js").Run} */
let run;
/** @type {import("./reader.js").Vocabulary} */
let vocabulary;

/** @param {Request} request */
async function answer(request) {
  if (request.type === "read") return makeReader(run, vocabulary, request.names)(request.text);
  const [wasm, graph, json] = request.parts;
  vocabulary = await new Response(json).json();
  run = await openSession(graph, wasm, SESSION_OPTIONS);
  return null;
}

addEventListener(
  "message",
  async (/** @type {MessageEvent<{ id: number, request: Request }>} */ { data: { id, request } }) => {
    try {
      postMessage({ id, result: await answer(request) });
    } catch (error) {
      postMessage({ id, error: messageOf(error) });
    }
  },
);
