import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Drafts } from "../../../site_src/js/game/drafts.js";
import { graded } from "../../../site_src/js/learn/schedule.js";
import { ALL_GAMES } from "../../../site_src/js/players/games.js";
import { restoreBackup, writeBackup } from "../../../site_src/js/storage/backup.js";
import { newService } from "../support/players.js";
import { newDrill, newGame, openTab, played, savedMoves, SmallArea } from "../support/saving.js";
import { pgnOf } from "../support/sites.js";

const NOTHING = { people: 0, games: 0, reviews: 0, drills: 0, studies: 0, playersGames: 0 };
const STUDY = { id: "s", name: "Najdorf", chapters: [{ pgn: "e4 c5" }] };
const REVIEW = {
  judge: "Stockfish",
  startFen: "f",
  moves: ["e2e4"],
  known: [{ score: 1, line: ["e2e4"], nodes: 9 }],
  deep: false,
};
const asFile = (content) => new File([content], "backup.json");
const browser = (options) => ({ ...openTab(options), players: newService() });
const backupOf = async ({ storage, players }) => asFile((await writeBackup(storage, players)).file);
const restore = (file, { storage, players }) => restoreBackup(file, storage, players);

async function furnished() {
  const old = browser();
  await old.players.addFiles([pgnOf({})], "Ann");
  await old.players.update("name:ann", { filter: { ...ALL_GAMES, color: "w" } });
  const [{ game }] = await old.players.reportGames("name:ann");
  await old.players.keepReview("name:ann", { id: game.id, judge: "Stockfish", moves: [], lastCp: 0 });
  old.archive.save(newGame("e4 e5"));
  await old.storage.drills.add([newDrill("a"), newDrill("b")]);
  await old.storage.studies.save(STUDY);
  await old.storage.reviews.save(REVIEW);
  old.storage.local.write("settings", { level: 900, sound: false });
  return old;
}

test("a backup restores everything, replaces nothing, and adds nothing a second time", async () => {
  const [old, fresh] = [await furnished(), browser()];
  const file = await backupOf(old);
  fresh.storage.local.write("settings", { level: 1200 });
  await fresh.storage.drills.add([newDrill("b", { solved: true })]);
  const added = { people: 0, games: 1, reviews: 1, drills: 1, studies: 1, playersGames: 1 };
  assert.deepEqual(await restore(file, fresh), { added, faults: [] });
  assert.deepEqual(await fresh.players.reportGames("name:ann"), await old.players.reportGames("name:ann"));
  assert.deepEqual(await fresh.storage.drills.list(), [newDrill("a"), newDrill("b", { solved: true })]);
  assert.deepEqual(
    [await fresh.storage.studies.read("s"), await fresh.storage.reviews.near(REVIEW)],
    [STUDY, [REVIEW]],
  );
  assert.deepEqual(
    [await savedMoves(fresh), fresh.storage.local.read("settings")],
    [["e4 e5"], { level: 1200, sound: false }],
  );
  for (const again of [fresh, old]) assert.deepEqual(await restore(file, again), { added: NOTHING, faults: [] });
});

test("what went on differently on two devices is kept both ways, and a later schedule is taken", async () => {
  const [here, there] = [await furnished(), browser()];
  await restore(await backupOf(here), there);
  const [{ id }] = await here.storage.games.list();
  for (const [device, san] of [
    [here, "Nf3"],
    [there, "Bc4"],
  ]) {
    device.archive.save({ ...played(await device.archive.load(id), san), outcome: { result: "1-0", reason: "" } });
    await device.storage.studies.save({ ...(await device.storage.studies.read("s")), name: san });
  }
  await there.storage.drills.reschedule(graded(newDrill("a"), true, Date.now()));
  const file = await backupOf(there);
  assert.deepEqual((await restore(file, here)).added, { ...NOTHING, games: 1, studies: 1 });
  assert.deepEqual((await restore(file, here)).added, NOTHING);
  assert.deepEqual(await savedMoves(here), ["e4 e5 Bc4", "e4 e5 Nf3"]);
  assert.deepEqual((await here.storage.games.list()).map(({ rated }) => rated).sort(), [false, true]);
  assert.deepEqual(
    (await here.storage.studies.list()).map(({ name }) => name),
    ["Bc4 (copy)", "Nf3"],
  );
  assert.equal((await here.storage.drills.counts(Date.now())).due, 1);
});

test("with storage full, a restore says what it could not keep, and claims none of it", async () => {
  const [file, full] = [await backupOf(await furnished()), browser({ area: new SmallArea() })];
  [full.database.fault, full.area.limit] = ["QuotaExceededError", 0];
  const { added, faults } = await restore(file, full);
  assert.deepEqual(added, { ...NOTHING, playersGames: 1 });
  assert.deepEqual(
    faults.map((fault) => /^Its (.*) (could not be kept\. .*full|last only)/.exec(fault)[1]),
    ["1 study", "2 drills", "1 game", "1 review", "settings, puzzle counts or Python code"],
  );
  assert.deepEqual(await full.storage.drills.list(), []);
});

for (const fault of ["QuotaExceededError", "SecurityError"]) {
  test(`after a ${fault}, a backup still holds what waits to be stored`, async () => {
    const [old, fresh] = [await furnished(), browser()];
    old.database.fault = fault;
    old.archive.save(newGame("d4"));
    await old.storage.studies.save({ ...STUDY, name: "Later" });
    const { file, faults } = await writeBackup(old.storage, old.players);
    assert.match(faults.join(), fault === "SecurityError" ? /^It lacks what earlier visits stored/ : /^$/);
    await restore(asFile(file), fresh);
    assert.deepEqual(await savedMoves(fresh), ["d4", "e4 e5"]);
    assert.deepEqual(
      (await fresh.storage.studies.list()).map(({ name }) => name),
      ["Later"],
    );
  });
}

test("damaged parts are counted, and the rest is restored", async () => {
  const backup = JSON.parse(await (await backupOf(await furnished())).text());
  backup.people[0].records.mistakes.value.push(null, { fen: 7 });
  Object.assign(backup.people[0].records, { "game:x": { format: 2, value: {} }, "review:x": null, python: null });
  backup.players.push({ ...backup.players[0], name: "Cy", games: [{}] }, null);
  assert.deepEqual(await restore(asFile(JSON.stringify(backup)), browser()), {
    added: { people: 0, games: 1, reviews: 1, drills: 2, studies: 1, playersGames: 1 },
    faults: [
      ...["2 drills", "1 game", "1 review", "1 other record"].map((what) => `Damaged, and left out: ${what}.`),
      ...["Cy", "with no name"].map(
        (name) => `The player ${name} could not be kept. Their part of the file is damaged.`,
      ),
    ],
  });
});

test("Python code that was edited after a backup comes back as a version of its own, once", async () => {
  const here = browser();
  const drafts = new Drafts(here.storage);
  drafts.save("old");
  const file = await backupOf(here);
  drafts.save("new");
  await restore(file, here);
  await restore(file, here);
  drafts.save("newer");
  assert.deepEqual(
    drafts.list().map(({ code }) => code),
    ["newer", "old"],
  );
});

test("a backup of format 1 opens whole, and a cut or newer one changes nothing", async () => {
  const text = readFileSync(new URL("../../fixtures/backup-format-1.json", import.meta.url), "utf8");
  const here = browser();
  for (const [spoiled, cause] of [
    [text.slice(0, -9), /not a backup .* or it is cut short/],
    [text.replace('"format":1', '"format":99'), /newer version/],
    [text.replace('"format":1,"value"', '"format":9,"value"'), /newer version/],
    [text.replace('"records"', '"other"'), /damaged/],
  ])
    await assert.rejects(restore(asFile(spoiled), here), cause);
  assert.match((await restore(asFile(text.replace("e2e4", "e9e4")), here)).faults.join(), /Ann could not be kept/);
  assert.deepEqual(await here.players.list(), []);
  await restore(asFile(`\ufeff${text}`), here);
  const [{ id, name, games, cursor }] = await here.players.list();
  assert.deepEqual([id, name, games, cursor.gaps], ["lichess:ann", "Ann", 2, []]);
  assert.equal((await here.players.report(id)).themes[0].name, "allowedMate");
});
