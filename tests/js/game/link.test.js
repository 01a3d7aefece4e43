import assert from "node:assert/strict";
import { test } from "node:test";

import { linkToPlay, linkToReview, parseLink, pastedLink } from "../../../site_src/js/game/link.js";
import { signed } from "../../../site_src/js/game/record.js";
import { defaultSettings } from "../../../site_src/js/game/settings.js";
import { openApp, trained } from "../support/app.js";
import { NAME, randomGame, sans } from "../support/games.js";

const viaUrl = (fragment) => parseLink(new URL(fragment, "http://127.0.0.1/").hash);

test("a link to play on carries the game, its settings and the time left", () => {
  const settings = {
    ...defaultSettings(),
    botId: "a b",
    level: 1234,
    timeControl: "180+2",
    style: `${NAME} 100% #1`,
    temperature: 1e-7,
    allowNerfTokens: false,
    goal: "lose",
  };
  const game = { ...randomGame(1), clocksMs: { w: 12_345, b: 170_000 } };
  const link = viaUrl(linkToPlay(game, "b", settings));
  assert.deepEqual([link.game.startFen, sans(link.game), link.color], [game.startFen, sans(game), "b"]);
  assert.deepEqual({ ...defaultSettings(), ...link.settings }, settings);
  const { app } = openApp();
  app.starter.follow(link);
  assert.deepEqual([app.state.game.timeControl, app.state.game.clocksMs], ["180+2", game.clocksMs]);
});

test("a finished game is shown as it was played, saved once, and changes nothing of the viewer's", async () => {
  const sharer = openApp();
  sharer.app.settings.update({ name: NAME, rating: 1300, level: 2200, timeControl: "300+3", goal: "win" });
  await sharer.socket.play("e4");
  sharer.app.actions.resign();
  const fragment = linkToReview(signed(sharer.app.state.game, NAME));

  const { app } = openApp();
  app.settings.update({ level: 900, timeControl: "60+0" });
  const { settings } = app.state;
  let id;
  for (let opening = 0; opening < 3; opening++) id = await app.archive.add(viaUrl(fragment).game, null);
  const { seats, outcome, timeControl } = await app.archive.read(id);
  assert.deepEqual(
    [seats.w.name, seats.w.elo, seats.b.name, seats.b.elo, seats.b.settings.goal, timeControl, outcome],
    [NAME, 1300, "Stub", 2200, "win", "300+3", { result: "0-1", reason: "resignation" }],
  );
  assert.deepEqual([app.state.settings, (await app.storage.games.list()).length], [settings, 1]);
  assert.equal(await sharer.app.archive.add(viaUrl(fragment).game, NAME), sharer.app.state.game.id);
  assert.equal(signed(sharer.app.state.game, null).seats.w.name, "Anonymous");
});

test("a link carries the game's own opponent, and not the one that has been chosen since", async () => {
  const { app, socket } = openApp({ bots: [trained("First"), trained("Other")] });
  app.settings.update({ level: 1100, temperature: 0.5 });
  await socket.play("e4");
  app.settings.update({ botId: "Other", level: 2000, temperature: 1, style: "attack", timeControl: "60+0" });
  const { botId, level, temperature, style, timeControl } = viaUrl(linkToPlay(app.state.game, "w")).settings;
  assert.deepEqual([botId, level, temperature, style, timeControl], ["First", 1100, 0.5, null, null]);
});

test("the link to a game opens whatever clock it was played with", () => {
  const kept = { "0+1": null, "86400+3600": null, "5400+30": "5400+30" };
  for (const [timeControl, linked] of Object.entries(kept)) {
    const game = { ...randomGame(1), timeControl };
    const opened = viaUrl(linkToReview(game)).game;
    assert.deepEqual([sans(opened), opened.timeControl], [sans(game), linked]);
  }
});

test("a link's level reaches a bot of one person, named or not, unless it was meant for a bot that is absent", () => {
  const levels = { "#level=1200": 1200, "#level=1200&bot=Ann": 1200, "#v=1": 1650, "#level=1200&bot=other": 1650 };
  for (const [fragment, level] of Object.entries(levels)) {
    const { app } = openApp({ bots: [{ ...trained("Ann"), manifest: { levels: [], persona: { elo: 1650 } } }] });
    app.starter.follow(parseLink(fragment));
    assert.equal(app.state.game.seats.b.elo, level, fragment);
  }
});

test("a link, a setting or a game at a level that is no longer offered goes on at the nearest", async () => {
  const upTo = (top) => {
    const levels = [800, top].map((rating) => ({ rating, condition_elo: rating }));
    return [{ ...trained("Bot"), manifest: { levels, persona: null } }];
  };
  const { app: linked } = openApp({ bots: upTo(2400) });
  linked.starter.follow(parseLink("#level=2600"));
  assert.equal(linked.state.game.seats.b.elo, 2400);

  const before = openApp({ bots: upTo(2600) });
  before.app.settings.update({ level: 2600 });
  await before.socket.play("e4");
  const after = openApp({ bots: upTo(2400), area: before.area, tabArea: before.tabArea });
  await after.socket.play("d4");
  assert.equal(after.socket.state().moves.length, 4);
  after.app.starter.newGame();
  assert.deepEqual([after.app.state.game.seats.b.elo, after.notices], [2400, []]);
});

test("a pasted link is told from a game", () => {
  const fragment = "#v=1&moves=e4+e5";
  for (const text of [
    fragment,
    ` https://example.org/chess/${fragment}\n`,
    `<http://localhost:4173/${fragment}>`,
    `"example.org/${fragment}"`,
    `https://example.org/${fragment}.`,
    `Game #3 (see https://example.org/${fragment}), and tell me\nwhat you think!`,
    `[my game](https://example.org/${fragment})`,
    `Did you see “https://example.org/${fragment}”?`,
  ])
    assert.equal(pastedLink(text), fragment, text);
  assert.equal(pastedLink("example.org/#v=1&result=*."), "#v=1&result=*");
  for (const text of [
    "1. f3 e5 2. g4 Qh4#",
    `[Site "https://example.org/${fragment}"]\n1. e4`,
    `1. e4 {from example.org/${fragment}} e5`,
  ])
    assert.equal(pastedLink(text), null);
});

test("a damaged link is refused with its cause, in its own words, and another fragment is left alone", () => {
  const causes = {
    "#v=2": /format 2/,
    "#level=high": /level must be/,
    "#moves=e4+e4": /Black's move 1/,
    "#color=red": /color/,
    "#fen=8/8": /8 ranks/,
    "#clock=5": /The clock must be .*600\+5/,
    "#nerfs=no": /The nerfs must be/,
    "#clock=60%2B0&times=5": /The times must be/,
    "#v=1&ending=boredom": /The ending must be/,
    "#v=1&whiteElo=high": /The whiteElo must be/,
  };
  for (const [fragment, cause] of Object.entries(causes)) assert.throws(() => parseLink(fragment), cause);
  assert.equal(parseLink("#board"), null);
});
