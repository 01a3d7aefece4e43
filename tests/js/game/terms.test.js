// A game keeps its own opponent and settings, and counts toward the rating once at most.

import assert from "node:assert/strict";
import { test } from "node:test";

import { distinctFrom, identityOf } from "../../../site_src/js/game/site-bots.js";
import { botOf, openApp, preferring, settle, spy, trained } from "../support/app.js";

const CHANGES = [
  [{ level: 900 }, "change"],
  [{ rating: 2000 }, "change"],
  [{ botId: "Other" }, "change"],
  [{ style: "attack" }, "altered"],
  [{ goal: "lose" }, "altered"],
  [{ temperature: 2 }, "altered"],
  [{ manners: false }, "altered"],
];

async function begun(options = {}) {
  const opened = openApp({ bots: [trained("First"), trained("Other")], ...options });
  await opened.socket.play("e4");
  return opened;
}

for (const [change, cause] of CHANGES) {
  test(`${JSON.stringify(change)} leaves a game alone until a script goes on with it`, async () => {
    for (const leave of [(app) => app.starter.newGame(), (app) => app.actions.resign()]) {
      const { app } = await begun();
      const { id, seats } = app.state.game;
      app.settings.update(change);
      leave(app);
      const saved = await app.archive.read(id);
      assert.deepEqual([saved.seats, saved.rated], [seats, true]);
    }
    const { app, socket } = await begun();
    app.settings.update(change);
    await socket.play("d4");
    assert.deepEqual([app.state.game.rated, app.state.game.unratedBy], [false, cause]);
  });

  test(`${JSON.stringify(change)} unrates no game at the board until the player agrees`, async () => {
    const { app } = await begun();
    const { b } = app.state.game.seats;
    app.actions.move("d4");
    app.settings.update(change);
    await app.store.until(({ thinking }) => !thinking);
    app.actions.move("a3");
    await app.store.until(({ thinking }) => !thinking);
    assert.deepEqual([app.state.game.seats.b, app.state.game.rated, app.state.game.plies.length], [b, true, 6]);
    app.botList.applyChange();
    assert.deepEqual([app.state.game.rated, app.state.game.unratedBy], [false, cause]);
  });

  test(`${JSON.stringify(change)} can be undone before the next move`, async () => {
    const { app, socket } = await begun();
    const { b } = app.state.game.seats;
    app.settings.update(change);
    app.botList.undoChange();
    await socket.play("d4");
    assert.deepEqual([app.state.game.seats.b, app.state.game.rated], [b, true]);
  });
}

test("a level that is changed while the bot thinks does not reach that move", async () => {
  const { bot, told } = spy();
  const { app, socket } = openApp({ bots: [bot] });
  const played = socket.play("e4");
  app.settings.update({ level: 900 });
  await played;
  assert.deepEqual([told.at(-1).level, app.state.game.seats.b.elo], [1500, 1500]);
});

test("a game goes on with its own settings, in a new tab and from the past games", async () => {
  const own = { level: 2100, goal: "lose", temperature: 0.5, style: "attack", timeControl: "300+3" };
  const { bot, told } = spy();
  const first = openApp({ bots: [bot] });
  first.app.settings.update(own, { lasting: false });
  await first.socket.play("e4");
  const { id } = first.app.state.game;
  first.app.referee.clockHeld = true;
  first.app.referee.resume();

  const { app, socket } = openApp({ bots: [bot], area: first.area });
  assert.deepEqual({ ...app.state.settings, ...own }, app.state.settings);
  app.settings.update({ level: 800, goal: null, temperature: 1, style: null, timeControl: null });
  app.starter.newGame();
  await app.starter.openSaved(id);
  await socket.play("d4");
  app.actions.resign();
  const { level, goal, style, timeControl } = told.at(-1);
  const { temperature } = app.state.game.plies.at(-1).output;
  assert.deepEqual({ level, goal, temperature, style, timeControl }, own);
});

test("a reload keeps what was chosen for the next game", async () => {
  const first = await begun();
  first.app.settings.update({ timeControl: "60+0", level: 900 });
  const { settings, game } = openApp({ ...first, bots: first.app.state.bots }).app.state;
  assert.deepEqual(
    [settings.timeControl, settings.level, game.timeControl, game.seats.b.elo],
    ["60+0", 900, null, 1500],
  );
});

test("help unrates a game for good, even before the first move or across a reload", async () => {
  const aids = {
    hint: (app) => app.referee.unrate("hint"),
    analysis: (app) => app.referee.unrate("analysis"),
    takeback: (app) => app.actions.takeBack(),
  };
  for (const [cause, aid] of Object.entries(aids)) {
    const first = await begun();
    await first.socket.play("d4");
    await aid(first.app);
    const { app, socket } = openApp({ ...first, bots: first.app.state.bots });
    await socket.play("a3");
    assert.deepEqual([app.state.game.rated, app.state.game.unratedBy], [false, cause]);
  }
  for (const cause of ["hint", "analysis"]) {
    const { app, socket } = openApp({ bots: [trained("First")] });
    app.referee.unrate(cause);
    await socket.play("e4");
    assert.equal(app.state.game.unratedBy, cause);
  }
});

const results = async (app) => (await app.storage.games.list()).map(({ outcome, rated }) => [outcome?.reason, rated]);

test("a timed game that goes on in a second tab is not also lost on time in the first", async (t) => {
  const bots = [trained("First")];
  const first = openApp({ bots });
  first.app.settings.update({ timeControl: "600+0" });
  await first.socket.play("e4");
  const second = openApp({ bots, area: first.area });
  first.app.referee.saveClock();
  await second.socket.play("d4");
  second.app.actions.resign();
  const later = performance.now() + 700_000;
  t.mock.method(performance, "now", () => later);
  first.app.referee.saveClock();
  assert.deepEqual(await results(first.app), [["resignation", true]]);
  assert.deepEqual([first.app.state.game.outcome, first.app.state.clock], [null, null]);
});

test("of two versions of a game only the first is rated, unless they share no move", async () => {
  const bots = [trained("First")];
  for (const [shared, expected] of [
    [["e4"], [false, true]],
    [[], [true, true]],
  ]) {
    const first = openApp({ bots });
    for (const san of shared) await first.socket.play(san);
    const second = openApp({ bots, area: first.area });
    for (const { app, socket } of [second, first]) {
      await socket.play("d4");
      app.actions.resign();
    }
    assert.deepEqual([first.app.state.game.rated, second.app.state.game.rated], expected);
    assert.equal((await first.app.storage.games.list()).length, 2);
  }
});

test("a game whose bot is gone waits, for that bot or for one that the player chooses", async () => {
  const mine = { ...preferring("c5", "d6"), name: "Mine" };
  const returns = {
    "e4 c5 Nf3 d6": ({ socket }) => socket.setModel(mine),
    "e4 c5 Nf3 e5": ({ app }) => app.settings.update({ botId: "Stub" }),
    "e4 c5 Nf3 a6": ({ app }) => app.botList.add(botOf(preferring("a6"), { id: "(script)" }), { choose: false }),
  };
  for (const [expected, comeBack] of Object.entries(returns)) {
    const first = openApp();
    first.socket.setModel(mine);
    await first.socket.play("e4");
    const second = openApp({ area: first.area });
    await second.socket.ready;
    second.app.settings.update({ level: 900 });
    await assert.rejects(second.socket.play("Nf3"), /Mine is no longer loaded/);
    await settle();
    assert.deepEqual([second.moves(), second.app.state.game.seats.b.name], ["e4 c5 Nf3", "Mine"]);
    comeBack(second);
    await second.app.store.until(({ thinking }) => !thinking);
    assert.equal(second.moves(), expected);
  }
});

test("the clock stands still while the game is out of view", async () => {
  const { app, socket } = openApp();
  app.settings.update({ timeControl: "600+0" });
  await socket.play("e4");
  await socket.play("d4");
  app.referee.setWatched(false);
  await settle();
  assert.equal(app.state.clock, null);
  app.actions.takeBack();
  assert.equal(app.state.clock, null);
  app.referee.setWatched(true);
  await settle();
  assert.equal(app.state.clock.color, "w");
  app.actions.resign();
});

test("no two bundles are offered under one name, and a copy is known for one", () => {
  const manifest = (sha256) => ({ name: "Ada", files: { "model.onnx": { sha256 } } });
  const bots = ["Ada", "Ada (2)"].map((name) => ({ id: name, name, manifest: manifest(name) }));
  assert.equal(distinctFrom(bots, { id: "new", name: "Ada" }).name, "Ada (3)");
  assert.equal(distinctFrom(bots, bots[0]).name, "Ada");
  assert.equal(identityOf(manifest("Ada (2)")), identityOf(bots[1].manifest));
  assert.notEqual(identityOf(manifest("other")), identityOf(bots[1].manifest));
});
