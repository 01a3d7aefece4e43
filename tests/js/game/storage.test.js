import assert from "node:assert/strict";
import { test } from "node:test";

import { botOf, openApp, preferring } from "../support/app.js";
import { savedMoves } from "../support/saving.js";
import { MemoryArea } from "../support/storage.js";

test("a reload brings back the game whole, with its clock held", async () => {
  const first = openApp();
  first.app.settings.update({ timeControl: "300+2", level: 1100 });
  await first.socket.play("e4");
  const second = openApp(first);
  assert.deepEqual(second.app.state.game, first.app.state.game);
  assert.equal(second.app.state.clock, null);
  first.app.actions.resign();
});

test("two tabs that go on with one game each keep their own", async () => {
  const first = openApp();
  await first.socket.play("e4");
  const second = openApp({ area: first.area });
  await second.socket.play("Nf3");
  await first.socket.play("Bc4");
  await second.socket.play("d4");
  assert.deepEqual(await savedMoves(first.app), ["e4 e5 Bc4 Nc6", "e4 e5 Nf3 Nc6 d4 Nf6"]);
  assert.equal(openApp(first).moves(), "e4 e5 Bc4 Nc6");
});

test("two tabs keep each other's settings", () => {
  const first = openApp();
  const second = openApp({ area: first.area });
  first.app.settings.update({ sound: false });
  second.app.settings.update({ rating: 1234 });
  const { app } = openApp({ area: first.area });
  assert.deepEqual([app.state.settings.sound, app.state.settings.rating], [false, 1234]);
});

test("full storage is reported once, and play goes on", async () => {
  const area = new (class extends MemoryArea {
    setItem() {
      throw new DOMException("", "QuotaExceededError");
    }
  })();
  const { app, socket, notices } = openApp({ area });
  await socket.play("e4");
  app.starter.newGame();
  assert.equal(notices.length, 1);
  assert.match(notices[0], /full/);
  assert.deepEqual(await savedMoves(app), ["e4 e5"]);
});

test("a record of a newer format is refused by name, and left as it is", () => {
  const area = new MemoryArea();
  area.setItem("site#settings", '{"format":2,"value":{"level":900}}');
  const { app, notices } = openApp({ area });
  assert.equal(app.state.settings.level, null);
  app.settings.update({ level: 1000 });
  assert.match(notices[0], /format 2/);
  assert.equal(area.getItem("site#settings"), '{"format":2,"value":{"level":900}}');
});

test("whichever record is damaged, and however, the page starts and plays", async () => {
  const first = openApp();
  first.app.settings.update({ level: 900 });
  await first.socket.play("e4");
  const wrapped = [null, 7, "x", [], [null], {}, { seats: {} }].map((value) => JSON.stringify({ format: 1, value }));
  for (const key of Object.keys(first.area)) {
    for (const text of ["", "{", "7", ...wrapped]) {
      const { app, socket } = openApp({ area: Object.assign(new MemoryArea(), first.area, { [key]: text }) });
      assert.equal((await socket.play("d4")).moves.length % 2, 0, `${key} = ${text}`);
      assert.ok((await app.storage.games.list()).length > 0);
    }
  }
});

test("a release with a new bot preselects it, but a game under way keeps its opponent", async () => {
  const [old, fresh] = ["Old", "Fresh"].map((name) => botOf({ ...preferring("e5"), name }));
  const idle = openApp({ bots: [old] });
  assert.equal(openApp({ ...idle, bots: [fresh, old] }).socket.state().model, "Fresh");
  const busy = openApp({ bots: [old] });
  await busy.socket.play("e4");
  const { socket, notices } = openApp({ ...busy, bots: [fresh, old] });
  assert.equal(socket.state().model, "Old");
  assert.deepEqual(notices, ["This site has a new bot: Fresh."]);
});
