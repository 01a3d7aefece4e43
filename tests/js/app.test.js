import assert from "node:assert/strict";
import { test } from "node:test";

import { formatClock } from "../../site_src/js/game/clock.js";
import { parsePremove } from "../../site_src/js/game/premove.js";
import { describeOutcome, positionAfter } from "../../site_src/js/game/record.js";
import { botOf, openApp, preferring, settle } from "./support/app.js";
import { seededRandom } from "./support/games.js";

/** Answers only when told to, and ignores its abort signal. */
function slowModel(...preferred) {
  const waiting = [];
  const predict = (ctx) => new Promise((resolve) => waiting.push(() => resolve(preferring(...preferred).predict(ctx))));
  return { name: "Slow", predict, waiting, answer: () => waiting.splice(0).forEach((release) => release()) };
}

const judging = (outlook) => ({
  ...preferring("e5", "Nc6", "Nf6", "d6"),
  analyse: async () => ({ moves: [{ san: "d4", uci: "d2d4" }], think: null, ...outlook }),
});

const INTERRUPTIONS = {
  "a takeback": [(app) => app.actions.takeBack(), ""],
  "a new game": [(app) => app.starter.newGame(), ""],
  "a resignation": [(app) => app.actions.resign(), "e4"],
  "a change of model": [(app) => app.botList.add(botOf(preferring("c5"))), "e4 c5"],
  "a new game that reaches the same position": [
    (app) => (app.botList.add(botOf(preferring("c5"))), app.starter.newGame(), app.actions.move("e4")),
    "e4 c5",
  ],
};

for (const [name, [interrupt, expected]] of Object.entries(INTERRUPTIONS)) {
  test(`${name} discards the pending reply`, async () => {
    const slow = slowModel("e5");
    const { app, socket, moves } = openApp({ bots: [botOf(slow)] });
    const played = socket.play("e4");
    await settle();
    assert.equal(slow.waiting.length, 1);
    interrupt(app);
    slow.answer();
    await played;
    await settle();
    assert.equal(moves(), expected);
  });
}

test("whatever the player does and whenever, each reply was asked for in its own position", async () => {
  const random = seededRandom(5);
  let landed = 0;
  const model = {
    name: "Late",
    async predict(ctx) {
      await new Promise((resolve) => setTimeout(resolve, 3 * random()));
      return preferring().predict(ctx);
    },
  };
  const { app } = openApp({ bots: [botOf(model)] });
  app.store.subscribe(({ game, failure }) => {
    assert.equal(failure, null);
    if (!game.plies.at(-1)?.output) return;
    landed++;
    assert.equal(game.plies.at(-1).san, app.models.context(game, game.plies.slice(0, -1)).legalMoves[0]);
  });
  const move = () => {
    const { legalMoves } = app.models.context(app.state.game);
    if (!app.state.thinking && !app.state.game.outcome)
      app.actions.move(legalMoves[Math.floor(random() * legalMoves.length)]);
  };
  const acts = [
    move,
    move,
    move,
    move,
    () => app.actions.takeBack(),
    () => app.starter.rematch(),
    () => app.settings.update({ level: 900 }),
    () => app.referee.retry(),
  ];
  for (let round = 0; round < 300; round++) {
    acts[Math.floor(random() * acts.length)]();
    await new Promise((resolve) => setTimeout(resolve, 4 * random()));
  }
  assert.ok(landed > 10);
});

test("a premove is played after the reply if it is still legal", async () => {
  for (const [premove, expected] of [
    ["e4e5", "e4 d5 e5"],
    ["e4f5", "e4 d5"],
  ]) {
    const slow = slowModel("d5");
    const { app, moves } = openApp({ bots: [botOf(slow)] });
    app.actions.move("e4");
    app.actions.setPremove(premove);
    await settle();
    slow.answer();
    await app.store.until(({ game }) => game.plies.length > 1);
    assert.equal(moves(), expected);
    assert.equal(app.state.premove, null);
    app.actions.resign();
  }
});

test("a move that is typed while the bot thinks is a premove, or is refused with its cause", async () => {
  const slow = slowModel("d5");
  const { app, moves } = openApp({ bots: [botOf(slow)] });
  app.actions.move("e4");
  const read = (text) => parsePremove(positionAfter(app.state.game.startFen, app.state.game.plies), text);
  const causes = { Nf6: /no White knight can move to f6/, hello: /not a move/, "O-O": /a piece is in the way/ };
  for (const [text, cause] of Object.entries(causes)) assert.throws(() => read(text), cause);
  app.actions.setPremove(read("exd5"));
  assert.equal(app.state.premove, "e4d5");
  await settle();
  slow.answer();
  await app.store.until(({ game }) => game.plies.length > 1);
  assert.equal(moves(), "e4 d5 exd5");
  assert.throws(() => app.actions.move("d4"), /not your turn/);
  app.actions.resign();
});

test("the clock starts at the player's first move, adds the increment, and goes back with a takeback", async () => {
  const { app, socket } = openApp();
  app.settings.update({ timeControl: "60+5" });
  assert.equal(app.state.clock, null);
  await socket.play("e4");
  assert.equal(app.state.game.clocksMs.w, 65_000);
  assert.equal(app.state.clock.color, "w");
  const before = app.state.game.clocksMs;
  await socket.play("Nf3");
  assert.ok(app.state.game.clocksMs.w > 65_000 && app.state.game.clocksMs.w <= 70_000);
  app.actions.takeBack();
  assert.deepEqual(app.state.game.clocksMs, before);
  app.actions.resign();
  assert.equal(app.state.clock, null);
});

test("a clock that is chosen after the bot's first move is the same for both sides", async () => {
  const { app } = openApp();
  app.settings.update({ timeControl: "600+1", color: "b" });
  await app.store.until(({ game }) => game.plies.length === 1);
  const clocks = (timeControl) => {
    app.settings.update({ timeControl });
    return [app.state.game.clocksMs, app.state.game.plies[0].clockMs];
  };
  assert.deepEqual(clocks("180+1"), [{ w: 181_000, b: 180_000 }, 181_000]);
  assert.deepEqual(clocks(null), [null, null]);
  assert.deepEqual(clocks("60+0"), [{ w: 60_000, b: 60_000 }, 60_000]);
});

test("a game is dated by the player's first move, however long its board stood empty", async (t) => {
  const { app, socket } = openApp();
  const weeksLater = Date.now() + 21 * 86_400_000;
  const now = t.mock.method(Date, "now", () => weeksLater);
  await socket.play("e4");
  now.mock.mockImplementation(() => weeksLater + 86_400_000);
  await socket.play("d4");
  assert.equal((await app.storage.games.list())[0].startedAt, weeksLater);
});

test("a fallen flag loses, or draws against a bare king", async () => {
  const flag = async (fen) => {
    const { app, socket } = openApp();
    app.settings.update({ timeControl: "1+0" });
    socket.loadFen(fen);
    await socket.play("Ra2");
    return describeOutcome((await app.store.until(({ game }) => game.outcome)).game.outcome);
  };
  const endings = await Promise.all(["4k3/7p/8/8/8/8/8/R3K3 w", "4k3/8/8/8/8/8/8/R3K3 w"].map(flag));
  assert.deepEqual(endings, ["Black wins on time.", "Draw: time ran out, but the other side cannot mate."]);
});

test("clocks read as on a chess clock", () => {
  assert.deepEqual([0, 9_999, 10_000, 187_900, 3_900_000].map(formatClock), [
    "0:00.0",
    "0:09.9",
    "0:10",
    "3:07",
    "1:05:00",
  ]);
});

test("the bot resigns a lost game, but not a drill and not without manners", async () => {
  const resultAfter = async (prepare) => {
    const { app, socket } = openApp({ bots: [botOf(judging({ wdl: [0, 0, 1], chances: -1 }))] });
    prepare(app);
    for (const san of ["a3", "b3", "c3"]) await socket.play(san);
    return socket.state().result;
  };
  assert.equal(await resultAfter(() => {}), "1-0");
  assert.equal(await resultAfter((app) => app.starter.playFrom({})), null);
  assert.equal(await resultAfter((app) => app.settings.update({ manners: false })), null);
});

test("a draw offer is taken only by a bot that stands worse", async () => {
  for (const [chances, result] of [
    [-0.5, "1/2-1/2"],
    [0.5, null],
  ]) {
    const { app, socket } = openApp({ bots: [botOf(judging({ wdl: [0.3, 0.3, 0.4], chances }))] });
    await socket.play("e4");
    await app.actions.offerDraw();
    assert.equal(socket.state().result, result);
  }
});

test("the bot offers a draw in a long, level game, and the player can take it", async () => {
  const { app, socket } = openApp({ bots: [botOf(judging({ wdl: [0.1, 0.8, 0.1], chances: 0 }))] });
  const random = seededRandom(2);
  while (!app.state.drawOffered) {
    const { legalMoves } = app.models.context(app.state.game);
    await socket.play(legalMoves[Math.floor(random() * legalMoves.length)]);
  }
  assert.equal(socket.state().moves.length, 62);
  assert.ok(await app.actions.offerDraw());
  assert.equal(describeOutcome(app.state.game.outcome), "Draw by agreement.");
});

test("a failing analyse does not cost the move", async (t) => {
  t.mock.method(console, "warn", () => {});
  for (const analyse of [() => Promise.reject(new Error("no")), () => new Promise(() => {})]) {
    const { socket } = openApp({ bots: [botOf({ ...preferring("e5"), analyse })] });
    socket.config.timeoutMs = 200;
    assert.deepEqual((await socket.play("e4")).moves, ["e4", "e5"]);
  }
});

test("the level follows the translated rating until it is set apart, and the model is told the settings", async () => {
  let told;
  const { app, socket } = openApp({
    bots: [botOf({ name: "Spy", predict: (ctx) => preferring().predict((told = ctx)) })],
  });
  await socket.play("a3");
  assert.deepEqual([told.level, told.opponent], [1500, { rating: null, site: null }]);
  app.settings.update({ rating: 1200, site: "chess.com", style: "attack", goal: "win" });
  await socket.play("b3");
  assert.deepEqual(
    [told.level, told.opponent, told.style, told.goal],
    [1600, { rating: 1200, site: "chess.com" }, "attack", "win"],
  );
  app.settings.update({ level: 900 });
  await socket.play("c3");
  assert.deepEqual([told.level, told.opponent.rating], [900, 1200]);
});

test("a model that cannot load is named, nothing plays in its place, and a retry goes on", async () => {
  let broken = true;
  const load = async () => (broken ? Promise.reject(new Error("No network.")) : preferring("e5"));
  const { app, socket, moves } = openApp({ bots: [botOf(preferring(), { name: "Tal", load })] });
  await assert.rejects(socket.ready, /Tal could not be loaded. No network/);
  await assert.rejects(socket.play("e4"), /No network/);
  assert.equal(moves(), "e4");
  broken = false;
  app.referee.retry();
  await socket.ready;
  await app.store.until(({ thinking }) => !thinking);
  assert.equal(moves(), "e4 e5");
});

test("the socket refuses wrong values by name", () => {
  const { socket } = openApp();
  assert.throws(() => (socket.config.temperature = -1), /temperature must be/);
  assert.throws(() => (socket.config.thinkDelayMs = [5, 1]), /thinkDelayMs must be/);
  assert.throws(() => socket.setModel({ name: "x" }), /predict/);
  assert.throws(() => socket.loadFen(), /empty/);
});

test("taking back a finished game keeps it, and a rematch swaps colours", async () => {
  const { app, socket, moves } = openApp();
  await socket.play("e4");
  await socket.play("Nf3");
  app.actions.resign();
  app.actions.takeBack();
  assert.equal(moves(), "e4 e5");
  assert.deepEqual((await app.storage.games.list()).map(({ outcome }) => outcome?.result ?? "*").sort(), ["*", "0-1"]);
  app.starter.rematch();
  assert.equal(app.state.game.player, "b");
});
