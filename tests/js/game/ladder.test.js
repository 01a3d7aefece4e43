// The cast in a game: who is offered, what the model is told, and which wins count.

import assert from "node:assert/strict";
import { test } from "node:test";

import { linkToPlay, parseLink } from "../../../site_src/js/game/link.js";
import { shownLevel, shownRating } from "../../../site_src/js/game/scale.js";
import { botOf, openApp, preferring, trained } from "../support/app.js";

const cast = Object.entries({ chick: 400, snail: 550, frog: 700, duck: 850, boar: 1400, fox: 1600, owl: 2200 }).map(
  ([id, rating]) => ({
    id,
    name: id,
    rating,
    botId: "Fool",
    plays: { level: rating + 30, w: "as White", b: "as Black" },
  }),
);

/** Its model walks into the fool's mate as Black. */
function open(options) {
  const told = [];
  const model = { name: "Fool", predict: (ctx) => (told.push(ctx), preferring("f6", "g5").predict(ctx)) };
  const bots = [botOf(model, { manifest: { levels: [], persona: null } }), trained("Other")];
  const { app, socket, ...rest } = openApp({ bots, cast, ...options });
  const opponent = () => app.state.game.seats.b;
  async function face(id, before = () => {}) {
    app.starter.chooseCharacter(id);
    app.starter.newGame("w");
    await socket.play("e4");
    before();
    await socket.play("d4");
  }
  const beat = async (id, before) => (await face(id, before), await socket.play("Qh5"), app.standing.refresh());
  const winOver = (id) => app.ladder.winOver({ id });
  return { app, socket, told, opponent, face, beat, winOver, ...rest };
}

test("a character plays a rated game under its label, at its own level and style, whatever style was typed", async () => {
  const { app, socket, told, opponent } = open();
  app.settings.update({ style: "attack" });
  await socket.play("e4");
  assert.deepEqual([opponent().name, opponent().elo, app.state.game.rated], ["fox", 1600, true]);
  assert.deepEqual([told[0].level, told[0].style], [1630, "as Black"]);
  app.starter.newGame("b");
  await app.store.until(({ thinking }) => !thinking);
  assert.equal(told.at(-1).style, "as White");
});

test("a site that leads with a bot of its own starts with that", () => {
  const { opponent } = open({ bots: [trained("Mine"), trained("Fool")] });
  assert.deepEqual([opponent().name, opponent().character], ["Mine", undefined]);
});

test("a custom opponent is still there in a new tab, and a game keeps its character when it is reopened", async () => {
  const { app, area, face, opponent } = open();
  await face("frog");
  const { id } = app.state.game;
  app.starter.newGame();
  app.settings.update({ character: null, level: 900 });
  assert.deepEqual([open({ area }).opponent().name, open({ area }).opponent().elo], ["Fool", 900]);
  await app.starter.openSaved(id);
  assert.deepEqual([opponent().character, app.state.settings.character, app.state.game.rated], ["frog", "frog", true]);
});

test("a win raises the rating, leads up the ladder, and outlasts its game", async () => {
  const { app, area, beat, winOver } = open();
  await beat("fox");
  const { id } = app.state.game;
  assert.deepEqual([winOver("fox"), winOver("owl"), app.ladder.next.id], ["alone", null, "owl"]);
  assert.ok(app.standing.elo > 1500);
  assert.equal(app.standing.without(id), 1500);
  app.starter.newGame();
  await app.storage.games.remove([id]);
  assert.equal(open({ area }).winOver("fox"), "alone");
});

test("a beginner who is always coached climbs all the same", async () => {
  const { app, beat, winOver } = open();
  app.settings.update({ rating: 400, coach: true });
  const climbed = [];
  for (let game = 0; game < 5; game++) {
    climbed.push(app.ladder.next.id);
    await beat(climbed.at(-1));
  }
  assert.deepEqual(climbed, ["chick", "snail", "frog", "duck", "boar"]);
  assert.deepEqual([winOver("chick"), app.standing.elo, app.state.game.unratedBy], ["helped", 400, "coach"]);
  app.settings.update({ coach: false });
  await beat("chick");
  assert.equal(winOver("chick"), "alone");
});

test("a loss leads to nobody stronger, and marks nobody as beaten", async () => {
  const { app, face } = open();
  app.settings.update({ coach: true });
  await face("boar");
  app.actions.resign();
  assert.deepEqual([app.ladder.next.id, app.ladder.beatenCount], ["boar", 0]);
});

test("a win counts for nothing over a character that was altered, or that took a game over", async () => {
  const { app, beat } = open();
  await beat("fox", () => app.settings.update({ botId: "Fool", character: "owl" }));
  assert.equal(app.state.game.outcome.result, "1-0");
  app.settings.update({ goal: "lose" });
  await beat("fox");
  assert.equal(app.ladder.beatenCount, 0);
});

test("a link brings its character, or says that the site lacks it", async () => {
  const sender = open();
  await sender.face("duck");
  const link = parseLink(linkToPlay(sender.app.state.game, "w"));
  const [friend, stranger] = [open(), open({ cast: [] })];
  for (const { app } of [friend, stranger]) app.starter.follow(link);
  assert.deepEqual([friend.opponent().name, friend.notices], ["duck", []]);
  assert.deepEqual([stranger.opponent().name, stranger.opponent().elo], ["Fool", 850]);
  assert.match(stranger.notices[0], /not on this site/);
  friend.app.starter.follow(parseLink("#level=1200"));
  assert.deepEqual([friend.opponent().name, friend.opponent().elo], ["Fool", 1200]);
});

test("any rating that the player gives comes back as they gave it, and a bot's is round", () => {
  const { app } = open();
  for (let rating = 100; rating <= 3000; rating += 7) {
    app.settings.remember({ rating, site: "chess.com" }, { lasting: false });
    assert.equal(shownRating(app.state, app.standing.elo), rating);
  }
  assert.deepEqual(
    [1400, 1600].map((elo) => shownLevel(app.state, elo)),
    [970, 1200],
  );
});
