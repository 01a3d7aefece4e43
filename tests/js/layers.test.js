// The lint's rules on imports and on the oldest browsers can fail.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { ESLint } from "eslint";

import { LAYERS } from "../../eslint.config.js";

const eslint = new ESLint({ cwd: fileURLToPath(new URL("../..", import.meta.url)) });

for (const [fault, file, source, rule] of [
  [
    "an import from a higher layer",
    "bundle/plain.js",
    'export { resigns } from "../play/etiquette.js";',
    "no-restricted-paths",
  ],
  ["a lazy import from a higher layer", "game/clock.js", 'import("../views/router.js");', "no-restricted-paths"],
  ["one screen's import of another", "views/lab/index.js", 'import "../play/seats.js";', "no-restricted-paths"],
  ["a shared view's import of a screen", "views/scores.js", 'import "./play/seats.js";', "no-restricted-paths"],
  ["a circle within a layer", "rules/moves.js", 'export { parseFen } from "./fen.js";', "no-cycle"],
  ["a circle through a lazy import", "style/words.js", 'import("./parsing.js");', "no-cycle"],
]) {
  test(`the lint refuses ${fault}`, async () => {
    const [{ messages }] = await eslint.lintText(source, { filePath: `site_src/js/${file}` });
    assert.deepEqual(
      messages.map(({ ruleId }) => ruleId),
      [`import-x/${rule}`],
    );
  });
}

for (const [file, source, rule] of [
  ["js/runtime/errors.js", "AbortSignal.any([]);", "baseline-js/use-baseline"],
  ["js/runtime/errors.js", "Object.groupBy([], String);", "baseline-js/use-baseline"],
  ["css/app.css", "p { & b { color: red } }", "css/use-baseline"],
  ["css/app.css", "p { --ink: light-dark(black, white) }", "no-restricted-syntax"],
]) {
  test(`the lint refuses ${source}, which Safari 16.4 lacks`, async () => {
    const [{ messages }] = await eslint.lintText(source, { filePath: `site_src/${file}` });
    assert.deepEqual(
      messages.map(({ ruleId }) => ruleId),
      [rule],
    );
  });
}

test("every folder and top-level module of the page has its place among the layers", () => {
  const entries = readdirSync(new URL("../../site_src/js", import.meta.url));
  assert.deepEqual(
    entries.filter((entry) => !LAYERS.includes(entry)),
    [],
  );
});
