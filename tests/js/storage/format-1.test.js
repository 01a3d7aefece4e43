// What the first release stored and linked opens whole.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Drafts } from "../../../site_src/js/game/drafts.js";
import { parseLink } from "../../../site_src/js/game/link.js";
import { ratingHistory } from "../../../site_src/js/game/rating-estimate.js";
import { botOf, openApp, preferring } from "../support/app.js";
import { readJson, sans } from "../support/games.js";
import { MemoryArea } from "../support/storage.js";

const { links, localStorage, sessionStorage } = readJson("tests/fixtures/page-format-1.json");
const SITE_ID = "chess-gpt:/chess/";
const stored = (key, area = localStorage) => JSON.parse(area[`${SITE_ID}#${key}`]).value;

const open = (local = {}, session = {}) =>
  openApp({
    bots: [botOf(preferring(), { id: "default", name: "chess-gpt" })],
    siteId: SITE_ID,
    area: Object.assign(new MemoryArea(), local),
    tabArea: Object.assign(new MemoryArea(), session),
  });

/** Later releases may add fields. */
function assertHolds(found, expected, path = "") {
  if (typeof expected !== "object" || expected === null) return assert.equal(found, expected, path);
  if (Array.isArray(expected)) assert.equal(found.length, expected.length, path);
  for (const key in expected) assertHolds(found[key], expected[key], `${path}/${key}`);
}

test("every game opens with its seats, clocks, marks, outcome and the model's output", async () => {
  // The current game would be seated anew, on the tests' own rating scales.
  const { [`${SITE_ID}#current`]: current, ...others } = localStorage;
  const { app, notices } = open(others);
  const ids = Object.keys(localStorage).flatMap((key) => key.split("#game:").slice(1));
  const rows = await app.storage.games.list();
  assert.deepEqual(rows.map(({ id }) => id).sort(), ids);
  // What follows is read from the database.
  for (const id of ids) app.storage.games.discard(id);
  assert.equal(ids.length, 4);
  for (const id of ids) {
    const { revision, moves, qualities, plyClocksMs, ...fields } = stored(`game:${id}`);
    const outputs = fields.kind === "imported" ? [] : stored(`output:${id}`);
    const plies = moves.map((san, ply) => ({
      san,
      quality: qualities[ply],
      clockMs: plyClocksMs[ply],
      output: outputs[ply] ?? null,
    }));
    assertHolds(await app.archive.read(id), { ...fields, plies });
  }
  assert.equal((await app.archive.read(rows.find(({ rated }) => rated).id)).seats.b.settings.temperature, 1);
  assert.equal(ratingHistory(rows, 1500).length, 1);
  assert.deepEqual(notices, []);
});

test("a reloaded tab has its settings, and goes on with its game", async () => {
  const { app, socket, moves, notices, area } = open(localStorage, sessionStorage);
  assertHolds(app.state.settings, stored("settings", sessionStorage));
  assertHolds(app.state.game, { id: stored("current"), clocksMs: { w: 302295, b: 302493 } });
  await socket.play("d4");
  app.actions.resign();
  assert.equal(JSON.parse(area[`${SITE_ID}#game:${stored("current")}`]).format, 2);
  assert.match(moves(), /^e4 c5 Nf3 d6 d4 \S+$/);
  assert.deepEqual(notices, []);
});

test("a new tab has the lasting settings, the latest game, the mistakes, the solved puzzles and the Python code", async () => {
  const { app } = open(localStorage);
  assertHolds(app.state.settings, { rating: 1350, site: "chess.com", sound: false, theme: "dark", style: null });
  assert.equal(app.state.game.id, stored("current"));
  assertHolds(await app.storage.drills.list(), stored("mistakes"));
  for (const key of ["puzzlesSolved", "firstBot"]) assert.deepEqual(app.storage.local.read(key), stored(key));
  const drafts = new Drafts(app.storage);
  assert.equal(drafts.current().code, stored("python"));
  drafts.save("pass");
  assert.deepEqual(
    drafts.list().map(({ code }) => code),
    ["pass", stored("python")],
  );
});

const ALTERED = {
  botId: "default",
  level: 2200,
  timeControl: "300+3",
  style: "Trade queens early",
  temperature: 0.5,
  allowNerfTokens: false,
  goal: "win",
  manners: false,
};
const finished = (white, black, result) => ({ seats: { w: { name: white }, b: { name: black } }, outcome: { result } });
const LINKED = [
  ["a resigned game", "e4 e5", finished("You", "chess-gpt", "0-1"), { level: null }],

  ["an imported game", "d4 Nf6 c4 e6", finished("Ünal & Co", "O'Kelly", "1/2-1/2"), {}],
  [
    "a position",
    "",
    { startFen: "rnbqkbnr/pp2pppp/3p4/2p5/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 0 3", player: "w" },
    ALTERED,
  ],
  ["a game under way", "e4 c5 Nf3 d6", { player: "w", timeControl: "300+3", seats: { b: { elo: 2200 } } }, ALTERED],
];

test("the link to a resigned game gives its bot's level", () => {
  assert.equal(parseLink(links[0]).game.seats.b.elo, 1713);
});

LINKED.forEach(([name, moves, game, settings], index) => {
  test(`the link to ${name} opens`, async () => {
    const { app, notices } = open();
    const link = parseLink(links[index]);
    if (!link.toReview) app.starter.follow(link);
    const opened = link.toReview ? await app.archive.read(await app.archive.add(link.game, null)) : app.state.game;
    assert.equal(sans(opened).join(" "), moves);
    assertHolds({ game: opened, settings: app.state.settings }, { game, settings });
    assert.deepEqual(notices, []);
  });
});
