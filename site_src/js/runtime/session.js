/** Runs an ONNX graph on onnxruntime-web's WebAssembly backend, on one thread. */

import * as ort from "onnxruntime-web/wasm";

import { makeQueue } from "./async.js";
import { withMemoryFor } from "./memory.js";

/** @typedef {Record<string, { data: Int32Array | Float32Array | BigInt64Array, dims: number[] }>} Inputs */
/** @typedef {(inputs: Inputs) => Promise<Record<string, Float32Array>>} Run One forward pass. */

/**
 * @param {Uint8Array} model
 * @param {Uint8Array} wasm The runtime.
 * @param {import("onnxruntime-web/wasm").InferenceSession.SessionOptions} [options]
 * @returns {Promise<Run>}
 */
export async function openSession(model, wasm, options) {
  // More threads need cross-origin isolation, which static hosts do not give.
  Object.assign(ort.env.wasm, { numThreads: 1, wasmBinary: wasm });
  // The web build leaves both kinds of memory reuse off. With hundreds of small tensors a pass, they save a tenth.
  const reuse = { enableCpuMemArena: true, enableMemPattern: true };
  const session = await withMemoryFor(model.length, () =>
    ort.InferenceSession.create(model, {
      executionProviders: ["wasm"],
      logSeverityLevel: 4,
      ...reuse,
      ...options,
    }),
  );
  const inTurn = makeQueue();
  return (inputs) =>
    inTurn(async () => {
      const feeds = Object.entries(inputs).map(([name, { data, dims }]) => [name, new ort.Tensor(data, dims)]);
      const outputs = await session.run(Object.fromEntries(feeds));
      return Object.fromEntries(
        Object.entries(outputs).map(([name, { data }]) => [name, /** @type {Float32Array} */ (data)]),
      );
    });
}
