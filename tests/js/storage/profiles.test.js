import assert from "node:assert/strict";
import { test } from "node:test";

import { restoreBackup, writeBackup } from "../../../site_src/js/storage/backup.js";
import { newService } from "../support/players.js";
import { newDrill, newGame, openTab, savedMoves, SmallArea } from "../support/saving.js";

const names = ({ storage }) => storage.profiles.list().map(({ name }) => name);
const backupOf = async ({ storage }) => new File([(await writeBackup(storage, newService())).file], "b.json");
const restore = (file, { storage }) => restoreBackup(file, storage, newService());

/** A new tab, for the person of that name. */
function tabOf({ storage: { profiles }, area }, name) {
  profiles.choose(profiles.list().find((profile) => profile.name === name)?.id ?? profiles.add(name));
  return openTab({ area });
}

async function alone(name, moves) {
  const tab = openTab();
  if (name) tab.storage.local.write("settings", { name });
  tab.archive.save(newGame(moves));
  await tab.storage.drills.add([newDrill(moves)]);
  return tab;
}

async function family() {
  const ann = await alone("Ann", "e4");
  const kim = tabOf(ann, "Kim");
  kim.archive.save(newGame("d4"));
  kim.storage.local.write("puzzlesSolved", ["a"]);
  await kim.storage.drills.add([newDrill("d4")]);
  return { ann, kim };
}

async function holdings(tab) {
  const drills = (await tab.storage.drills.list()).map(({ fen }) => fen).sort();
  return [await savedMoves(tab), drills, tab.storage.local.read("puzzlesSolved")];
}
const [ANNS, KIMS] = [
  [["e4"], ["e4"], null],
  [["d4"], ["d4"], ["a"]],
];

test("each person has their own things, a tab stays with its person, and a new tab opens for the latest", async () => {
  const { ann, kim } = await family();
  assert.deepEqual([await holdings(ann), await holdings(kim)], [ANNS, KIMS]);
  assert.deepEqual(await holdings(openTab({ area: ann.area })), KIMS);
  ann.storage.device.write("profile", "gone");
  assert.deepEqual(await holdings(openTab({ area: ann.area })), ANNS);
  tabOf(ann, "Ann");
  assert.deepEqual(await holdings(openTab({ area: kim.area, tabArea: kim.tabArea })), KIMS);
});

test("removing a person deletes all that was theirs, and nothing else", async () => {
  const { ann, kim } = await family();
  ann.storage.device.write("players", ["shared"]);
  await kim.storage.profiles.remove(ann.storage.profiles.currentId);
  const reloaded = openTab({ area: ann.area, tabArea: ann.tabArea });
  assert.deepEqual([names(reloaded), await holdings(reloaded)], [["Kim"], KIMS]);
  assert.deepEqual(reloaded.storage.device.read("players"), ["shared"]);
  assert.deepEqual(await holdings(ann), [[], [], null]);
});

test("a name that is taken, a crowd and full storage are refused", () => {
  const tab = openTab({ area: new SmallArea() });
  const { profiles } = tab.storage;
  profiles.add("Zoë");
  assert.throws(() => profiles.add("zoë"), /already here/);
  tab.area.limit = 0;
  assert.throws(() => profiles.add("Kim"), /full or blocked/);
  assert.deepEqual(names(tab), [null, "Zoë"]);
  tab.area.limit = Infinity;
  assert.throws(() => Array.from({ length: 49 }, (_, index) => profiles.add(`P${index}`)), /At most 50/);
});

test("a backup holds everyone, and gives each their own back, even after a change of name", async () => {
  const { ann, kim } = await family();
  const [file, fresh] = [await backupOf(kim), openTab()];
  const { added, faults } = await restore(file, fresh);
  assert.deepEqual([added.people, added.games, faults, names(fresh)], [1, 2, [], ["Ann", "Kim"]]);
  assert.deepEqual([await holdings(fresh), await holdings(tabOf(fresh, "Kim"))], [ANNS, KIMS]);
  kim.storage.local.write("settings", { name: "Kimberly" });
  for (const again of [fresh, ann])
    assert.ok(Object.values((await restore(file, again)).added).every((count) => !count));
});

test("one person's backup goes to their namesake, to a new person, or with no name to whoever restores it", async () => {
  const { ann, kim } = await family();
  await restore(await backupOf(await alone("KIM", "c4")), ann);
  await restore(await backupOf(await alone("Bo", "b3")), ann);
  await restore(await backupOf(await alone(null, "g3")), kim);
  assert.deepEqual(names(ann), ["Ann", "Kim", "Bo"]);
  const moves = await Promise.all([ann, kim, tabOf(ann, "Bo")].map(savedMoves));
  assert.deepEqual(moves, [["e4"], ["c4", "d4", "g3"], ["b3"]]);
});
