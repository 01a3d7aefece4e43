import assert from "node:assert/strict";
import { test } from "node:test";

import { openDB } from "idb";

import { readRepertoire } from "../../../site_src/js/bundle/repertoire.js";
import { ALL_GAMES } from "../../../site_src/js/players/games.js";
import { MAX_GAMES, PlayerStore } from "../../../site_src/js/players/player-store.js";
import { newService } from "../support/players.js";
import { pgnOf } from "../support/sites.js";

const ANN = "name:ann";
const MIXED = [
  pgnOf({ Date: "2024.01.05", TimeControl: "60+0", WhiteElo: 1000, Site: "Chess.com" }),
  pgnOf(
    { Date: "2024.03.05", TimeControl: "600+5", White: "Cy", Black: "ANN" },
    "1. d4 {[%clk 0:09:58]} d5 {[%clk 0:09:01]}",
  ),
  pgnOf({ Date: "2024.??.??", TimeControl: "1/86400", Black: "Di" }, "1. c4"),
  pgnOf({ White: "Bo", Black: "Cy" }),
  pgnOf({ Variant: "Atomic" }),
  pgnOf({}, "1. e5"),
].join("");
const summaryOf = async (service) => (await service.list())[0].summary;

test("a file's games are counted as the command line counts them, and only the player's are kept, once", async () => {
  const service = newService();
  const reasons = "variant (1), illegal move (1)";
  assert.deepEqual(await service.addFiles([MIXED], "ann"), { id: ANN, added: 3, read: 4, skipped: 2, reasons });
  assert.equal((await service.addFiles([new File([MIXED.replaceAll("\n", "\r\n")], "a.pgn")], "Ann")).added, 0);
  assert.deepEqual((await summaryOf(service)).persona, {
    elo: 1400,
    site: null,
    time_control: null,
    pace: null,
    resigns: null,
  });
});

test("equal games with no time each count, but a copy of a timed one does not", async () => {
  assert.equal((await newService().addFiles([pgnOf({}).repeat(3)], "Ann")).added, 3);
  assert.equal((await newService().addFiles([pgnOf({ UTCTime: "10:00:00" }).repeat(3)], "Ann")).added, 1);
});

test("a copy counts once whatever its round or the order of a name, in one go or in two", async () => {
  const file = (tags) =>
    ["1. e4", "1. d4", "1. c4"].map((moves) => pgnOf({ Date: "2024.03.01", ...tags }, moves)).join("");
  const files = [
    file({ White: "Rowan, Ada", Round: "1" }),
    file({ White: "Ada Rowan" }),
    file({ White: "Rowan, Ada" }),
  ];
  const service = newService();
  assert.equal((await service.addFiles(files.slice(0, 2), "Ada Rowan")).added, 3);
  assert.equal((await service.addFiles(files.slice(2), "Ada Rowan")).added, 0);
});

test("a guessed code page is told for each file, and another can be named", async () => {
  const service = newService();
  const [plain, cyrillic] = [
    pgnOf({ White: "Таль" }),
    Buffer.from(pgnOf({ White: "Òàëü", Black: "Cy" }), "latin1"),
  ].map((content) => new File([content], "games.pgn"));
  const guessed = await service.namesIn([plain, cyrillic]);
  assert.deepEqual(
    [guessed.owner, guessed.guesses],
    [null, [null, { encoding: "windows-1252", example: '[White "Òàëü"]' }]],
  );
  assert.equal((await service.addFiles([plain, { file: cyrillic, encoding: "windows-1251" }], null)).added, 2);
  assert.equal((await service.list())[0].name, "Таль");
});

test("an engine is not taken for the games' owner, and games against a coach are not the player's", async () => {
  const service = newService();
  assert.equal((await service.namesIn([pgnOf({ WhiteTitle: "BOT" })])).owner, "Bo");
  const { added, reasons } = await service.addFiles([pgnOf({ Event: "Play vs Coach" }), pgnOf({}, "1. d4")], "Ann");
  assert.deepEqual([added, reasons], [1, "against a coach or computer (1)"]);
});

test("games that an earlier release stored are read by today's rules", async () => {
  const lichess = { Site: "https://lichess.org/abcdefgh", WhiteFideId: "1", Termination: "Time forfeit" };
  const game = (id, tags, moves = "e2e4") => ({
    ...{ id, moves, color: "w", startFen: null, clocksS: [], whiteCps: [], result: "0-1", date: "2024-03-01" },
    ...{ elo: 2300, opponentElo: null, site: "fide", timeControl: null, ending: "time" },
    tags: { White: "Ann", Black: "Bo", TimeControl: "600+5d", ...lichess, ...tags },
  });
  const store = new PlayerStore("earlier");
  const games = [game("a"), game("copy", { Round: "2" }), game("coach", { Event: "Play vs Coach" }, "d2d4")];
  await store.add({ id: ANN, name: "Ann", account: null }, games, {});
  await store.update(ANN, () => ({ summary: { chosen: 3, persona: { elo: 2512 } } }));
  const service = newService("earlier");
  const { chosen, persona } = await summaryOf(service);
  assert.deepEqual(
    [chosen, persona],
    [1, { elo: 2300, site: "lichess", time_control: "600+5", pace: null, resigns: null }],
  );
  assert.equal((await service.report(ANN)).endings[0].name, "time or abandoned");
});

test("the player is found whatever the spelling, or the likeliest names are given", async () => {
  const service = newService();
  const games = [pgnOf({ White: "Müller, Jo" }), pgnOf({ White: "Cy", Black: "Jo Muller" })];
  assert.equal((await service.namesIn(games)).owner, "Müller, Jo");
  assert.equal((await service.addFiles(games, null)).added, 2);
  assert.equal((await service.namesIn([pgnOf({})])).owner, null);
  await assert.rejects(service.addFiles(games, "mull"), /Nobody .* "mull". The likeliest are "Müller, Jo" \(2\)/);
  await assert.rejects(service.addFiles(["1. e4 e5"], "Ann"), /White and Black tags/);
  await assert.rejects(service.addFiles([pgnOf({}, "1. e5")], "Ann"), /could be read: illegal move/);
});

test("games are chosen by speed, colour and date, and the book follows", async () => {
  const service = newService();
  await service.addFiles([MIXED], "Ann");
  const chosen = async (filter) => {
    await service.update(ANN, { filter: { ...ALL_GAMES, ...filter } });
    const { book } = readRepertoire(await service.repertoire(ANN));
    return [(await summaryOf(service)).chosen, Object.values(book).flatMap(Object.keys).sort().join(" ")];
  };
  assert.deepEqual(await chosen({}), [3, "c2c4 d7d5 e2e4 g1f3"]);
  assert.deepEqual(await chosen({ speeds: ["rapid", "untimed"] }), [2, "c2c4 d7d5"]);
  assert.deepEqual(await chosen({ color: "w", until: "2024-01-05" }), [1, "e2e4 g1f3"]);
  assert.deepEqual(await chosen({ since: "2024-03-06" }), [0, ""]);
  assert.equal((await summaryOf(service)).undated, 1);
});

test("habits are learned again only for other games or another network", async () => {
  const service = newService();
  await service.addFiles([MIXED], "Ann");
  const { signature } = await service.lessons(ANN, "first");
  await service.keepHabits(ANN, { signature, json: '{"always":{"Pe2e4":2}}' });
  assert.equal(await service.lessons(ANN, "first"), null);
  assert.deepEqual(readRepertoire(await service.repertoire(ANN)).habits, { always: { Pe2e4: 2 } });
  assert.notEqual(await service.lessons(ANN, "second"), null);
  await service.addFiles([pgnOf({ Black: "Ed" })], "Ann");
  assert.equal((await service.lessons(ANN, "first")).games.length, 4);
});

test("past the limit a file is refused whole, and a download keeps what fits", async () => {
  await assert.rejects(
    newService().addFiles([pgnOf({}).repeat(MAX_GAMES + 1)], "Ann"),
    /20,001 games, and the limit is 20,000/,
  );
  const [service, account] = [newService("full"), { site: "lichess", user: "ann" }];
  const games = (...rivals) => rivals.map((Black) => pgnOf({ Black }));
  await service.addFiles(games("a"), "Ann");
  await service.addFetched(account, games("a"), { cursor: "first" });
  for (const id of [ANN, "lichess:ann"]) await new PlayerStore("full").update(id, () => ({ games: MAX_GAMES - 1 }));
  await assert.rejects(service.addFiles(games("a", "b", "c"), "Ann"), /20,001 games/);
  const { added, refusal } = await service.addFetched(account, games("b", "c"), { cursor: "second" });
  assert.equal(added, 1);
  assert.match(refusal, /limit of 20,000/);
  const counts = (await service.list()).map(({ games, cursor }) => [games, cursor]);
  assert.deepEqual(counts, [
    [MAX_GAMES, "first"],
    [MAX_GAMES - 1, null],
  ]);
});

test("deleting a player leaves nothing of theirs, and the others whole", async () => {
  const service = newService("deleting");
  await service.addFiles([MIXED], "Ann");
  await service.addFiles([pgnOf({ White: "Anna" })], "Anna");
  await service.keepReview(ANN, { id: "x", moves: [] });
  await service.remove(ANN);
  await service.keepHabits(ANN, { signature: "late", json: "{}" });
  const store = new PlayerStore("deleting");
  assert.deepEqual([await store.reviews(ANN), await store.habits(ANN)], [[], undefined]);
  assert.equal((await store.games("name:anna")).length, 1);
  assert.equal((await service.addFiles([MIXED], "Ann")).added, 3);
});

test("the games are written as PGN that reads back the same", async () => {
  const [first, second] = [newService("written"), newService("read back")];
  await first.addFiles(
    [MIXED, pgnOf({ Black: 'The \\"B\\" team', FEN: "4k3/P7/8/8/8/8/8/4K3 w - - 0 9" }, "9. a8=N")],
    "Ann",
  );
  await second.addFiles([await (await first.pgn(ANN)).text()], "Ann");
  const games = async (name) => (await new PlayerStore(name).games(ANN)).map(({ order, ...game }) => game);
  assert.deepEqual(await games("read back"), await games("written"));
});

test("a database of a later version is left alone", async () => {
  await new Promise((resolve) => (indexedDB.open("later", 3).onsuccess = resolve));
  await assert.rejects(newService("later").list(), /newer version of this page/);
});

test("a database from before plans keeps its players, and takes a plan, which goes with its player", async () => {
  const keys = { players: "id", games: ["player", "id"], reviews: ["player", "id"], habits: "player" };
  const first = await openDB("first version", 1, {
    upgrade: (database) =>
      Object.entries(keys).forEach(([name, keyPath]) => database.createObjectStore(name, { keyPath })),
  });
  await newService("source").addFiles([MIXED], "Ann");
  const source = new PlayerStore("source");
  await first.put("players", await source.player(ANN));
  for (const game of await source.games(ANN)) await first.put("games", game);
  first.close();

  const service = newService("first version");
  assert.equal((await summaryOf(service)).chosen, 3);
  await service.keepPlan(ANN, { color: "b", signature: "s", finds: [] });
  assert.deepEqual([(await service.plan(ANN, "b")).signature, await service.plan(ANN, "w")], ["s", undefined]);
  await service.remove(ANN);
  assert.equal(await service.plan(ANN, "b"), undefined);
});
