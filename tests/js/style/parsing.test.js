import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { bundleStyles, styleInputs } from "../../../site_src/js/bundle/style.js";
import { openSession } from "../../../site_src/js/runtime/session.js";
import { readStyle } from "../../../site_src/js/style/parsing.js";
import { makeReader, SESSION_OPTIONS } from "../../../site_src/js/style/reader.js";
import { StyleTable } from "../../../site_src/js/style/table.js";

const bytesOf = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url));
const cases = JSON.parse(bytesOf("tests/fixtures/style.json"));
const tableBytes = bytesOf("site_src/models/default/style.json");
const table = new StyleTable(JSON.parse(tableBytes));
const manifest = { name: "Bot", style: { examples: [{ text: "Never castle", wishes: [2] }] } };

const outcome = ({ attributes, problems }) => [
  attributes
    .map((number) => table.attribute(number))
    .map(({ kind, key }) => (kind === "trait" ? key : `${kind}:${key}`)),
  problems,
];

test("an example, and a list of keys or labels, need no reader", async () => {
  const styles = bundleStyles(manifest, async () => tableBytes);
  for (const [text, ...expected] of [...cases.listed, [" never CASTLE ", ["king_centre"], []]])
    assert.deepEqual(outcome(await styles.readStyle(text)), expected, text);
});

test("sentences are read as in Python", async () => {
  const wasm = bytesOf("node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.wasm");
  const run = await openSession(bytesOf("chess_gpt/style/model/reader.onnx"), wasm, SESSION_OPTIONS);
  const reader = makeReader(run, JSON.parse(bytesOf("chess_gpt/style/model/reader.json")), table.names);
  for (const [text, ...expected] of cases.read)
    assert.deepEqual(outcome(readStyle(text, await reader(text), table)), expected, text);
});

test("a failed download is tried again", async () => {
  let tries = 0;
  const styles = bundleStyles(manifest, async () =>
    tries++ === 0 ? Promise.reject(new Error("offline")) : tableBytes,
  );
  await assert.rejects(styles.readStyle("play like Tal"), /offline/);
  assert.deepEqual((await styles.readStyle("play like Tal")).understood, ["play like Mikhail Tal"]);
});

test("a model with no style layers, a long text and a newer table are refused with their cause", async () => {
  const plain = bundleStyles({ name: "Bot", style: null });
  assert.deepEqual((await plain.readStyle("attack")).problems, ["Bot cannot take a style."]);
  assert.match((await bundleStyles(manifest).readStyle("a".repeat(501))).problems[0], /at most 500/);
  assert.throws(() => new StyleTable({ format: 4 }), /newer/);
});

test("attributes are padded with zeros, which alone mean no style", () => {
  assert.deepEqual([...styleInputs({ attributes: [2], strength: 2 }).style.data], [2, ...Array(11).fill(0)]);
  assert.deepEqual([...styleInputs(null).style.data], Array(12).fill(0));
});
