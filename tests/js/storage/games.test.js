import assert from "node:assert/strict";
import { test } from "node:test";

import { truncated } from "../../../site_src/js/game/record.js";
import { GAMES_WITH_OUTPUT } from "../../../site_src/js/storage/games.js";
import { newDrill, newGame, openTab, played, savedMoves, SmallArea } from "../support/saving.js";
import { databaseName, MemoryArea } from "../support/storage.js";

const OUTPUT = { steps: [], outlook: null, search: null };
const withOutput = (game) => ({ ...game, plies: game.plies.map((ply) => ({ ...ply, output: OUTPUT })) });
const keysOf = (area, kind) => Object.keys(area).filter((key) => key.includes(`#${kind}:`));

async function playMany({ archive, storage }, count, outcome = { result: "1-0", reason: "resignation" }) {
  for (let game = 0; game < count; game++) {
    archive.save({ ...withOutput(newGame("d4 d5")), outcome });
    await storage.journal.flush();
  }
}

test("a reload just after a move has the game at once, and the database has it later", async () => {
  const first = openTab();
  first.database.gone = true;
  const game = first.archive.save(withOutput(newGame("e4 e5")));
  const second = openTab(first);
  assert.deepEqual(second.archive.loadCurrent(), game);
  await playMany(second, 10, null);
  assert.equal(second.storage.games.atHand(game.id), null);
  assert.deepEqual(await second.archive.load(game.id), game);
  assert.deepEqual(openTab(second).archive.loadCurrent(), game);
});

test("localStorage holds only the latest games, and only the latest hundred keep the model's output", async () => {
  const tab = openTab();
  await playMany(tab, GAMES_WITH_OUTPUT + 3);
  const games = await tab.archive.readAll((await tab.storage.games.list()).map(({ id }) => id));
  assert.deepEqual([keysOf(tab.area, "game").length, keysOf(tab.area, "output").length], [5, 5]);
  assert.deepEqual(
    games.map(({ plies }) => plies[0].output),
    [...Array(GAMES_WITH_OUTPUT).fill(OUTPUT), null, null, null],
  );
  assert.deepEqual(await tab.storage.games.list({ limit: 2 }), (await tab.storage.games.list()).slice(0, 2));
});

for (const others of [0, 12]) {
  test(`two tabs that go on with one game each keep their own, with ${others} games played between`, async () => {
    const first = openTab();
    const game = first.archive.save(newGame("e4 e5"));
    const second = openTab({ area: first.area });
    second.archive.save(played(second.archive.loadCurrent(), "Nf3"));
    await playMany(second, others, null);
    const fork = first.archive.save(played(game, "Bc4"));
    assert.deepEqual([fork.rated, fork.unratedBy], [false, "fork"]);
    assert.deepEqual((await savedMoves(first)).slice(others), ["e4 e5 Bc4", "e4 e5 Nf3"]);
    assert.deepEqual(openTab(first).archive.loadCurrent(), fork);
  });
}

test("a game that waits in one tab goes on as it was, however many are finished in another", async () => {
  const first = openTab();
  const game = first.archive.save(newGame("e4 e5"));
  await playMany(openTab({ area: first.area }), 12);
  const next = played(game, "Nf3");
  assert.deepEqual([openTab(first).archive.loadCurrent(), first.archive.save(next)], [game, next]);
});

test("a move is kept although the device's clock was put back", async () => {
  const first = openTab();
  const game = first.archive.save(newGame("e4 e5"));
  const key = `site#game:${game.id}`;
  const record = JSON.parse(first.area[key]);
  record.value.revision = `${(Date.now() + 1e9).toString(36)}-ahead`;
  first.area[key] = JSON.stringify(record);
  await first.storage.journal.flush();
  const second = openTab(first);
  second.archive.save(played(second.archive.loadCurrent(), "Nf3"));
  assert.equal((await second.storage.games.list())[0].plies, 3);
});

test("games that nobody played in leave nothing behind, nor does one that was taken back", async () => {
  const tab = openTab();
  for (let game = 0; game < 5; game++) tab.archive.save(newGame());
  const game = tab.archive.save(newGame("e4"));
  assert.equal((await tab.storage.games.list()).length, 1);
  tab.archive.save(truncated(game, 0));
  assert.deepEqual([await tab.storage.games.list(), keysOf(tab.area, "game").length], [[], 1]);
});

test("deleted games come back whole", async () => {
  const tab = openTab();
  await playMany(tab, 8);
  const ids = (await tab.storage.games.list()).map(({ id }) => id).slice(1);
  const before = await tab.archive.readAll(ids);
  const putBack = await tab.storage.games.remove(ids);
  assert.deepEqual([await tab.archive.readAll(ids), await savedMoves(openTab(tab))], [[], ["d4 d5"]]);
  await putBack();
  assert.deepEqual(await tab.archive.readAll(ids), before);
});

test("the finished rated games are listed apart, whether or not they have been filed", async () => {
  const tab = openTab();
  await playMany(tab, 2);
  await playMany(tab, 2, null);
  tab.archive.save({ ...newGame("e4", { rated: false }), outcome: { result: "1-0", reason: "" } });
  await tab.storage.journal.flush();
  tab.database.fault = "QuotaExceededError";
  await playMany(tab, 1);
  await playMany(tab, 1, null);
  const wanted = (await tab.storage.games.list()).filter(({ rated, outcome }) => rated && outcome);
  assert.equal(wanted.length, 3);
  assert.deepEqual(await tab.storage.games.list({ rated: true }), wanted);
  assert.deepEqual(await tab.storage.games.list({ rated: true, limit: 2 }), wanted.slice(0, 2));
});

test("a link's game is stored once, and does not become the game in hand", async () => {
  const tab = openTab();
  const inHand = tab.archive.save(newGame("e4"));
  const linked = () => newGame("c4 e5", { kind: "imported", player: null });
  const id = await tab.archive.add(linked(), null);
  assert.equal(await tab.archive.add(linked(), null), id);
  assert.deepEqual([await savedMoves(tab), openTab(tab).archive.loadCurrent()], [["c4 e5", "e4"], inHand]);
});

for (const [fault, words] of [
  ["QuotaExceededError", /full/],
  ["SecurityError", /blocks storage/],
]) {
  test(`after a ${fault} of the database, games wait, are listed, and are filed when it works`, async () => {
    const tab = openTab();
    tab.database.fault = fault;
    await playMany(tab, 8);
    assert.equal((await savedMoves(tab)).length, 8);
    await assert.rejects(tab.storage.drills.add([newDrill("a")]), words);
    assert.deepEqual([tab.notices.length, words.test(tab.notices[0])], [1, true]);
    assert.deepEqual([(await savedMoves(openTab(tab))).length, keysOf(tab.area, "game").length], [8, 5]);
  });
}

test("when localStorage fills in mid-game, the database has the later moves, and a reload does not undo them", async () => {
  const area = new SmallArea();
  const tab = openTab({ area });
  const game = tab.archive.save(newGame("e4 e5"));
  area.limit = 0;
  tab.archive.save(played(game, "Nf3 Nc6"));
  await tab.storage.journal.flush();
  assert.deepEqual([tab.notices.length, /full/.test(tab.notices[0])], [1, true]);
  const reloaded = openTab(tab);
  assert.equal(reloaded.archive.loadCurrent(), null);
  assert.deepEqual(await savedMoves(reloaded), ["e4 e5 Nf3 Nc6"]);
});

test("what a newer page stored is refused by name, and left as it is", async () => {
  const area = Object.assign(new MemoryArea(), { "site#game:1": '{"format":3,"value":{}}' });
  await new Promise((resolve) => (indexedDB.open(databaseName(area), 2).onsuccess = resolve));
  const tab = openTab({ area });
  tab.archive.save(newGame("e4"));
  assert.deepEqual(await savedMoves(tab), ["e4"]);
  assert.match(tab.notices.join(), /format 3.*newer version/);
  assert.equal(area["site#game:1"], '{"format":3,"value":{}}');
});

test("whichever record is damaged, and however, the others are filed", async () => {
  const wrapped = [null, 7, "x", [], [null], {}, { seats: {} }].map((value) => JSON.stringify({ format: 1, value }));
  for (const key of ["game:1", "output:1", "review:1", "study:1", "practice:1", "mistakes", "mistakesDeleted"]) {
    for (const text of ["", "{", "7", ...wrapped]) {
      const tab = openTab({ area: Object.assign(new MemoryArea(), { [`site#${key}`]: text }) });
      tab.archive.save(newGame("e4"));
      assert.equal(await tab.storage.journal.read(({ games }) => games.count()), 1, `${key} = ${text}`);
    }
  }
});

test("a page that is put away in mid-transaction holds up no other, and finishes its work when it is back", async () => {
  const first = openTab();
  let comeBack, began;
  const running = new Promise((resolve) => (began = resolve));
  const writing = first.storage.journal.change("drills", async ({ deletedDrills }) => {
    began();
    for (let key = 0; key < 50; key++) await deletedDrills.put(true, String(key));
  });
  await running;
  first.database.suspend(new Promise((resolve) => (comeBack = resolve)));
  const count = () => openTab({ area: first.area }).storage.journal.read(({ deletedDrills }) => deletedDrills.count());
  assert.equal(await count(), 0);
  comeBack();
  await writing;
  assert.deepEqual([await count(), first.notices], [50, []]);
});

test("a site sees nothing of one that lies below it", () => {
  const area = new MemoryArea();
  const [outer, inner] = ["chess-gpt:/", "chess-gpt:/game:x/"].map((siteId) => openTab({ area, siteId }).storage.local);
  inner.write("game:1", 1);
  assert.deepEqual([outer.keys(""), inner.keys("")], [[], ["game:1"]]);
});
