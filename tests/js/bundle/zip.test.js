import assert from "node:assert/strict";
import { test } from "node:test";

import { strToU8, zipSync } from "fflate";

import { unzipBundle } from "../../../site_src/js/bundle/zip.js";
import { identityOf } from "../../../site_src/js/game/site-bots.js";

const bytesOf = (...names) => zipSync(Object.fromEntries(names.map((name) => [name, strToU8(name)])));
const unzipped = (bytes) => unzipBundle(new File([bytes], "bot.zip"));

test("a bundle is found in any folder of a zip, whoever packed it", async () => {
  for (const folder of ["", "models/bot/", "bot\\"]) {
    const names = ["manifest.json", "model.onnx", "weights.safetensors"].map((name) => folder + name);
    const files = await unzipped(bytesOf("other/model.onnx", ...names, "__MACOSX/._manifest.json"));
    assert.deepEqual(await Promise.all(files.map(async (file) => [file.name, await file.text()])), [
      ["manifest.json", names[0]],
      ["model.onnx", names[1]],
    ]);
  }
});

test("a zip with no bundle, two of them, or cut short is refused by name", async () => {
  await assert.rejects(unzipped(bytesOf("games.pgn")), /bot.zip is not a model bundle.*unpack it/);
  await assert.rejects(unzipped(bytesOf("a/manifest.json", "b/manifest.json")), /holds 2 model bundles/);
  await assert.rejects(unzipped(bytesOf("manifest.json").slice(0, -30)), /bot.zip cannot be unzipped/);
});

test("two bundles are one only if every file that plays is the same", () => {
  const manifest = (hashes, fields) => ({
    name: "Ann",
    files: Object.fromEntries(
      Object.entries({ "model.onnx": "a", ...hashes }).map(([file, sha256]) => [file, { sha256 }]),
    ),
    ...fields,
  });
  assert.equal(identityOf(manifest({ "weights.safetensors": "w" }, { levels: [] })), identityOf(manifest()));
  assert.equal(
    identityOf(manifest({}, { levels: [{ rating: 900, nodes: 0 }] })),
    identityOf(manifest({}, { levels: [{ nodes: 0, rating: 900 }] })),
  );
  const others = [
    manifest(),
    manifest({}, { name: "Bo" }),
    manifest({}, { levels: [{ rating: 900 }] }),
    manifest({ "model.onnx": "b" }),
    manifest({ "style.json": "c" }),
    manifest({ "repertoire.json": "d" }),
    manifest({ "repertoire.json": "e" }),
  ];
  assert.equal(new Set(others.map(identityOf)).size, others.length);
});
