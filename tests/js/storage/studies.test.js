import assert from "node:assert/strict";
import { test } from "node:test";

import { openTab, SmallArea } from "../support/saving.js";

const study = (pgn) => ({ id: "s", name: "Najdorf", chapters: [{ pgn }] });

async function contents({ storage: { studies } }) {
  const all = await Promise.all((await studies.list()).map(({ id }) => studies.read(id)));
  return all.map(({ name, chapters }) => `${name}: ${chapters[0].pgn}`);
}

test("a reload just after an edit has it, and the study goes on under its own name", async () => {
  const first = openTab();
  await first.storage.studies.save(study("e4"));
  first.database.gone = true;
  for (const pgn of ["e4 c5", "e4 c5 Nf3"]) first.storage.studies.save(study(pgn));
  const second = openTab(first);
  assert.deepEqual(await contents(second), ["Najdorf: e4 c5 Nf3"]);
  assert.deepEqual(await second.storage.studies.save(study("d4")), { id: "s", name: "Najdorf" });
  assert.deepEqual([await contents(second), Object.keys(first.area)], [["Najdorf: d4"], []]);
});

test("two tabs that edit one study each keep their own, and the second is told", async () => {
  const first = openTab();
  await first.storage.studies.save(study("e4"));
  const second = openTab({ area: first.area });
  await second.storage.studies.read("s");
  await first.storage.studies.save(study("e4 c5"));
  const [, kept] = await Promise.all(["e4 e5", "e4 e5 f4"].map((pgn) => second.storage.studies.save(study(pgn))));
  assert.deepEqual(await contents(first), ["Najdorf (copy): e4 e5 f4", "Najdorf: e4 c5"]);
  assert.deepEqual(await second.storage.studies.save({ ...study("e4 e5 f4 d5"), ...kept }), kept);
  await first.storage.studies.save(study("e4 c5 c3"));
  assert.deepEqual(await contents(first), ["Najdorf: e4 c5 c3", "Najdorf (copy): e4 e5 f4 d5"]);
});

test("with the database full, an edit waits and is read back", async () => {
  const tab = openTab();
  await tab.storage.studies.save(study("e4"));
  tab.database.fault = "QuotaExceededError";
  await tab.storage.studies.save(study("e4 c5"));
  assert.match(tab.notices.join(), /full/);
  assert.deepEqual([await contents(tab), await contents(openTab(tab))], [["Najdorf: e4 c5"], ["Najdorf: e4 c5"]]);
});

test("a study too big for localStorage is stored with no notice, and never costs the edit that waits there", async () => {
  const tab = openTab({ area: new SmallArea() });
  const long = "e4 ".repeat(400);
  tab.area.limit = 500;
  await tab.storage.studies.save(study(long));
  assert.deepEqual([await contents(openTab(tab)), tab.notices], [[`Najdorf: ${long}`], []]);
  tab.database.fault = "QuotaExceededError";
  for (const pgn of ["d4", `${long}a`, `${long}b`]) await tab.storage.studies.save(study(pgn));
  assert.deepEqual([await contents(tab), await contents(openTab(tab))], [[`Najdorf: ${long}b`], ["Najdorf: d4"]]);
});

test("a deleted study can be put back, and listeners hear of each change", async () => {
  const tab = openTab();
  let heard = 0;
  tab.storage.subscribe("studies", () => heard++);
  await tab.storage.studies.save(study("e4"));
  const putBack = await tab.storage.studies.remove(["s"]);
  assert.deepEqual([await contents(tab), await tab.storage.studies.read("s")], [[], null]);
  await putBack();
  assert.deepEqual([await contents(tab), heard], [["Najdorf: e4"], 3]);
});

test("a screen's state is this tab's, or in a new tab the latest of any", () => {
  const first = openTab();
  const second = openTab({ area: first.area });
  first.storage.screens.write("learn", 1);
  second.storage.screens.write("learn", 2);
  const reopened = [openTab(first), openTab({ area: first.area }), openTab()];
  assert.deepEqual(
    reopened.map(({ storage }) => storage.screens.read("learn")),
    [1, 2, null],
  );
});
