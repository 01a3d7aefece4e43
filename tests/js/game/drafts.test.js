import assert from "node:assert/strict";
import { test } from "node:test";

import { Drafts } from "../../../site_src/js/game/drafts.js";
import { MemoryArea, openStores } from "../support/storage.js";

const open = (area, tabArea) => new Drafts(openStores({ area, tabArea }));
const codes = (drafts) => drafts.list().map(({ code }) => code);

test("each tab keeps its own Python code, a duplicated one too, and a new tab starts from the latest", () => {
  const [area, firstTab, secondTab] = [new MemoryArea(), new MemoryArea(), new MemoryArea()];
  const [first, second] = [open(area, firstTab), open(area, secondTab)];
  for (const code of ["a", "ab"]) first.save(code);
  second.save("x");
  assert.deepEqual(
    [firstTab, secondTab, new MemoryArea()].map((tab) => open(area, tab).current().code),
    ["ab", "x", "x"],
  );
  const duplicate = open(area, Object.assign(new MemoryArea(), firstTab));
  first.save("abc");
  duplicate.save("abd");
  assert.deepEqual(codes(first), ["abd", "abc", "x"]);
});

test("a version that is set aside stays, and a deleted one can be put back", () => {
  const drafts = open(new MemoryArea(), new MemoryArea());
  drafts.save("a");
  drafts.setAside();
  drafts.save("b");
  const putBack = drafts.remove(drafts.list()[1]);
  assert.deepEqual(codes(drafts), ["b"]);
  putBack();
  assert.deepEqual(codes(drafts), ["b", "a"]);
});
