// What the second release stored opens whole, in the browser that stored it and from its backup.

import assert from "node:assert/strict";
import { test } from "node:test";

import { openDB } from "idb";

import { Drafts } from "../../../site_src/js/game/drafts.js";
import { makeGame } from "../../../site_src/js/game/record.js";
import { PlayerStore } from "../../../site_src/js/players/player-store.js";
import { ReviewRecord } from "../../../site_src/js/review/saved.js";
import { restoreBackup } from "../../../site_src/js/storage/backup.js";
import { botOf, openApp, preferring } from "../support/app.js";
import { readJson } from "../support/games.js";
import { newService } from "../support/players.js";
import { newGame, openTab } from "../support/saving.js";
import { MemoryArea } from "../support/storage.js";

const { localStorage, sessionStorage, indexedDB: players, backup } = readJson("tests/fixtures/page-format-2.json");
const siteId = "chess-gpt:/chess/";
const stored = (key) => JSON.parse(localStorage[`${siteId}#${key}`]).value;
const storedOfKind = (kind) =>
  Object.keys(localStorage).flatMap((key) => (key.includes(`#${kind}:`) ? stored(key.split("#")[1]) : []));
const areaWith = (items) => Object.assign(new MemoryArea(), items);

async function assertWhole({ storage, archive, notices }) {
  const games = storedOfKind("game");
  assert.deepEqual([games.length, storedOfKind("review").length, stored("mistakes").length], [3, 2, 3]);
  for (const saved of games) {
    const outputs = saved.kind === "imported" ? null : stored(`output:${saved.id}`);
    const [found] = await storage.games.read([saved.id]);
    // The clock of the game in hand ran on after the backup was made.
    assert.deepEqual({ ...found.saved, clocksMs: saved.clocksMs, outputs: found.outputs }, { ...saved, outputs });
    assert.equal((await archive.read(saved.id)).plies.length, saved.moves.length);
  }
  for (const { judge, startFen, moves, known } of storedOfKind("review")) {
    const record = await ReviewRecord.open(storage, makeGame({ startFen, moves }), judge);
    for (const [ply, found] of known.entries()) assert.ok(!found || record.known[ply].nodes >= found.nodes);
    assert.deepEqual(
      (await storage.reviews.near({ judge, startFen, moves })).find((near) => String(near.moves) === String(moves))
        .known,
      known,
    );
  }
  assert.deepEqual(await storage.drills.list(), stored("mistakes"));
  assert.equal((await storage.drills.counts(Date.parse(stored("mistakes")[0].card.last_review))).due, 2);
  assert.equal(await storage.drills.add([{ fen: `${stored("mistakesDeleted")[0]} 0 1`, solution: [] }]), 0);
  for (const key of ["settings", "puzzlesSeen"]) assert.deepEqual(storage.local.read(key), stored(key));
  assert.deepEqual(new Drafts(storage).list(), stored("python"));
  assert.deepEqual(notices, []);
}

async function assertPlayerWhole(name) {
  const [store, [player]] = [new PlayerStore(name), players.stores.players.records];
  const inOrder = (records) => records.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  assert.deepEqual(inOrder(await store.games(player.id)), players.stores.games.records);
  assert.deepEqual(await store.reviews(player.id), players.stores.reviews.records);
  const [{ id, name: shown, games, filter }] = await newService(name).list();
  assert.deepEqual([id, shown, games, filter], [player.id, player.name, 2, player.filter]);
  assert.equal((await newService(name).report(id)).themes[0].name, "allowedMate");
}

test("games, reviews and drills move to the database whole, and leave localStorage", async () => {
  const tab = openTab({ area: areaWith(localStorage), siteId });
  for (let game = 0; game < 10; game++) tab.archive.save(newGame("d4"));
  await assertWhole(tab);
  const left = Object.keys(localStorage).filter((key) => key in tab.area);
  assert.deepEqual(left.map((key) => key.split("#")[1]).sort(), [
    "current",
    "firstBot",
    "players",
    "puzzlesSeen",
    "python",
    "settings",
  ]);
});

test("two tabs that move it at once, after a try that failed, lose and double nothing", async () => {
  const area = areaWith(localStorage);
  const [failing, first, second] = [1, 2, 3].map(() => openTab({ area, siteId }));
  failing.database.fault = "QuotaExceededError";
  await failing.storage.journal.flush();
  assert.deepEqual({ ...area }, localStorage);
  await Promise.all([first, second].map(assertWhole));
});

test("a reloaded tab goes on with its game before the database is open", async () => {
  const bots = [botOf(preferring(), { id: "default", name: "chess-gpt" })];
  const { app, socket } = openApp({ bots, siteId, area: areaWith(localStorage), tabArea: areaWith(sessionStorage) });
  const { id, clocksMs, moves } = stored(`game:${stored("current")}`);
  assert.deepEqual([app.state.game.id, app.state.game.clocksMs, socket.state().moves], [id, clocksMs, moves]);
  await socket.play("a3");
  app.actions.resign();
  assert.deepEqual([app.state.game.id, (await app.archive.read(id)).plies.length], [id, moves.length + 2]);
});

test("the players' database opens as it was", async () => {
  const upgrade = (database) => {
    for (const [name, { keyPath, records }] of Object.entries(players.stores)) {
      const store = database.createObjectStore(name, { keyPath });
      for (const record of records) store.put(record);
    }
  };
  (await openDB(players.name, players.version, { upgrade })).close();
  await assertPlayerWhole(players.name);
  assert.deepEqual(await new PlayerStore(players.name).habits("name:bo"), players.stores.habits.records[0]);
});

test("it all becomes the first person's, and a second person starts with nothing", async () => {
  const area = areaWith(localStorage);
  const { profiles } = openTab({ area, siteId }).storage;
  profiles.choose(profiles.add("Kim"));
  const { storage } = openTab({ area, siteId });
  assert.deepEqual(
    [await storage.games.list(), await storage.drills.list(), storage.local.keys("")],
    [[], [], ["settings"]],
  );
  profiles.choose(profiles.ids[0]);
  await assertWhole(openTab({ area, siteId }));
});

test("its backup is restored whole", async () => {
  const tab = openTab({ siteId });
  const restored = await restoreBackup(
    new File([JSON.stringify(backup)], "b.json"),
    tab.storage,
    newService("restored"),
  );
  assert.deepEqual(restored, {
    added: { people: 0, games: 3, reviews: 2, drills: 3, studies: 0, playersGames: 2 },
    faults: [],
  });
  await assertWhole(tab);
  await assertPlayerWhole("restored");
});
