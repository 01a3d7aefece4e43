import assert from "node:assert/strict";
import { test } from "node:test";

import { ALL_GAMES } from "../../../site_src/js/players/games.js";
import { makePlayerLink, parsePlayerLink } from "../../../site_src/js/players/link.js";
import { isAccount, parseAccount } from "../../../site_src/js/players/sites/accounts.js";
import { describeWithheld, downloadGames } from "../../../site_src/js/players/sites/download.js";
import { newService } from "../support/players.js";
import { pgnOf, siteGame, Sites, START_MS } from "../support/sites.js";

const range = (from, to) => Array.from({ length: to - from }, (_, index) => siteGame(from + index));

function setUp(t, site, games) {
  const [service, sites] = [newService(), Object.assign(new Sites(), { games })];
  t.mock.method(globalThis, "fetch", sites.fetch);
  const player = async () => (await service.list())[0] ?? null;
  const saved = new Map();
  const keys = {
    read: (key) => saved.get(key) ?? null,
    write: saved.set.bind(saved),
    remove: saved.delete.bind(saved),
  };
  async function download({ user = "ANN", onProgress, ...request } = {}) {
    let last;
    const note = (progress) => ((last = progress), onProgress?.(progress));
    const defaults = { wanted: 20_000, signal: new AbortController().signal };
    await downloadGames({ service, keys }, { site, user }, { ...defaults, ...request, onProgress: note });
    return last;
  }
  return { service, sites, saved, download, player, stored: async () => (await player())?.games ?? 0 };
}

for (const site of ["lichess", "chess.com"]) {
  test(`${site}: the next download fetches only new games, and older ones when asked`, async (t) => {
    const { sites, download, stored, player } = setUp(t, site, range(0, 60));
    await download({ wanted: 20 });
    assert.ok((await stored()) >= 20 && (await stored()) <= 23);
    assert.equal((await player()).name, "Ann");
    sites.games.push(...range(61, 70));
    sites.sent = 0;
    assert.equal((await download({ wanted: 0 })).added, 9);
    assert.ok(sites.sent <= 10, `${sites.sent} were sent`);
    await download();
    assert.equal(await stored(), 69);
    assert.ok(sites.requests.every(({ searchParams }) => !searchParams.has("perfType")));
  });

  test(`${site}: a failure names its cause and loses nothing, wherever it falls`, async (t) => {
    const { sites, download, stored } = setUp(t, site, range(0, 30));
    const before = site === "lichess" ? [] : [null, null];
    for (const [fault, cause] of [
      [0.5, /cut short/],
      ["offline", /could not be reached/],
      [503, /error 503/],
    ]) {
      sites.faults = [...before, fault];
      await assert.rejects(download(), cause);
      assert.ok((await stored()) > 0);
    }
    sites.games.push(...range(34, 50));
    sites.faults = [...before, 0.4];
    await assert.rejects(download(), /cut short/);
    await download();
    assert.equal(await stored(), 46);
  });

  test(`${site}: a stop keeps what has arrived`, async (t) => {
    const { download, stored } = setUp(t, site, range(0, 450));
    const stop = new AbortController();
    await assert.rejects(download({ signal: stop.signal, onProgress: ({ added }) => added && stop.abort() }), /abort/);
    assert.ok((await stored()) > 0 && (await stored()) < 450);
    await download();
    assert.equal(await stored(), 450);
  });

  for (const [cause, fault] of [
    ["a cut", 0.3],
    ["a rate limit", 429],
  ]) {
    test(`${site}: after ${cause}, asking for new games finishes the first download`, async (t) => {
      const { sites, download, stored, player, saved } = setUp(t, site, range(0, 450));
      sites.faults = site === "lichess" ? [0.3] : [...Array(41).fill(null), fault];
      await assert.rejects(download({ wanted: 400 }));
      if (site === "lichess" && fault === 429) {
        sites.faults = [429];
        await assert.rejects(download({ wanted: 0 }), /too many requests/);
        saved.clear();
      }
      assert.ok((await stored()) > 100 && (await stored()) < 140);
      assert.deepEqual((await player()).unfinished, { wanted: 400 });
      await download({ wanted: 0 });
      assert.ok((await stored()) >= 400 && (await stored()) <= 403);
      assert.equal((await player()).unfinished, null);
    });
  }

  test(`${site}: a reload at any save finds the download marked, with the link's choice of games`, async (t) => {
    const { download, player } = setUp(t, site, range(0, 450));
    const filter = { ...ALL_GAMES, color: "w" };
    const found = [];
    await download({ filter, onProgress: ({ added }) => added && found.push(player()) });
    assert.ok(found.length > 1);
    const first = await found[0];
    assert.deepEqual([first.unfinished, first.filter], [{ wanted: 20_000 }, filter]);
    await download({ filter: ALL_GAMES });
    assert.deepEqual((await player()).filter, ALL_GAMES);
  });

  test(`${site}: an unknown or closed account is named as such, and makes no player`, async (t) => {
    const { download, player } = setUp(t, site, range(0, 3));
    await assert.rejects(download({ user: "nobody" }), /no account of that name, or it is closed/);
    assert.equal(await player(), null);
  });
}

test("variants and aborted games are counted and left out", async (t) => {
  const odd = [{ variant: "chess960" }, { status: "aborted" }, { status: "noStart" }, { variant: "fromPosition" }];
  const { download } = setUp(
    t,
    "lichess",
    odd.map((fields, number) => siteGame(number, fields)),
  );
  assert.deepEqual(await download(), { added: 1, others: 3, waitS: 0 });
});

test("Lichess's status tells a player who left from a fallen flag", async (t) => {
  const lost = (status, number) => {
    const tags = { Site: "https://lichess.org/abcdefgh", Black: status, Result: "0-1", Termination: "Time forfeit" };
    return siteGame(number, { status, pgn: pgnOf(tags) });
  };
  const { download, service } = setUp(t, "lichess", ["outoftime", "timeout"].map(lost));
  await download();
  const { endings } = await service.report("lichess:ann");
  assert.deepEqual(endings.map(({ name }) => name).sort(), ["abandoned", "time"]);
});

test("a correspondence game that ends after later ones is fetched when it has, and one that vanishes is forgotten", async (t) => {
  const underWay = (number) => siteGame(number, { status: "started" });
  const { sites, download, stored } = setUp(t, "lichess", [underWay(0), ...range(1, 5), underWay(5)]);
  await download();
  await download();
  assert.equal(await stored(), 4);
  sites.games[0].status = "mate";
  sites.games.pop();
  await download();
  assert.equal(await stored(), 5);
  sites.requests = [];
  await download();
  assert.equal(sites.requests.length, 1);
});

test("games that began in one millisecond are not lost between two downloads", async (t) => {
  const { download, stored } = setUp(
    t,
    "lichess",
    [0, 1, 2].map((number) => siteGame(number, { createdAt: START_MS })),
  );
  await download({ wanted: 1 });
  assert.equal(await stored(), 1);
  await download();
  assert.equal(await stored(), 3);
});

test("Chess.com's current month is fetched again, even if it was not found", async (t) => {
  const today = (number) => siteGame(number, { createdAt: Date.now() });
  const games = [...range(0, 6), today(6), siteGame(7, { variant: "bughouse" })];
  const { sites, download, stored, player } = setUp(t, "chess.com", games);
  sites.faults = [null, 404];
  await download();
  assert.equal(await stored(), 6);
  await download();
  sites.games.push(today(8));
  await download();
  assert.deepEqual([await stored(), (await player()).cursor.withheld], [8, {}]);
});

test("a month that Chess.com withholds is named and passed over, and only a 404 is ever asked for again", async (t) => {
  const { sites, download, stored, player } = setUp(t, "chess.com", range(0, 12));
  const asked = async (request) => {
    sites.requests = [];
    await download(request);
    return sites.requests.slice(1).map(({ pathname }) => pathname.slice(-7));
  };
  sites.faults = [null, 410, null, 404];
  assert.deepEqual(await asked(), ["2024/04", "2024/03", "2024/02", "2024/01"]);
  const { games, unfinished, cursor } = await player();
  assert.deepEqual([games, unfinished], [8, null]);
  assert.match(describeWithheld(cursor), /games for 2024\/02, 2024\/04, but/);
  assert.deepEqual(await asked(), []);
  assert.deepEqual(await asked({ askAgain: true }), ["2024/02"]);
  assert.deepEqual([await stored(), (await player()).cursor.withheld], [10, { "2024/04": 410 }]);
});

test("an account that gives no game says why", async (t) => {
  const { sites, download } = setUp(t, "chess.com", [siteGame(0, { variant: "bughouse" })]);
  await assert.rejects(download(), /ANN has no finished games of standard chess on Chess.com/);
  sites.faults = [null, 404];
  await assert.rejects(download(), /lists games for 2024\/01/);
});

test("after Lichess's rate limit, the next download counts down what is left of the stored minute", async (t) => {
  const { sites, download, stored } = setUp(t, "lichess", range(0, 3));
  t.mock.timers.enable({ apis: ["setTimeout", "Date"], now: START_MS });
  sites.faults = [429];
  await assert.rejects(download(), /too many requests/);
  t.mock.timers.tick(57_000);
  const counted = [];
  const onProgress = ({ waitS }) =>
    waitS && setImmediate(() => (counted.push([waitS, sites.requests.length]), t.mock.timers.tick(1000)));
  await download({ onProgress });
  assert.deepEqual(counted, [
    [3, 1],
    [2, 1],
    [1, 1],
  ]);
  assert.equal(await stored(), 3);
});

test("an account is read from a name, a prefix or a profile's address", () => {
  const cases = {
    " @Ann_9 ": [null, "Ann_9"],
    "lichess:Ann": ["lichess", "Ann"],
    "Chess.com: ann": ["chess.com", "ann"],
    "https://lichess.org/@/Ann/all?x=1": ["lichess", "Ann"],
    "www.chess.com/member/ann": ["chess.com", "ann"],
    "https://www.chess.com/de/member/ann#games": ["chess.com", "ann"],
    "https://www.chess.com/stats/live/rapid/ann": ["chess.com", "ann"],
  };
  for (const [text, [site, user]] of Object.entries(cases)) assert.deepEqual(parseAccount(text), { site, user }, text);
  for (const text of ["", "a b", "../ann", "https://lichess.org/abcdefgh", "https://example.org/@/ann", "<b>"])
    assert.equal(parseAccount(text), null, text);
});

test("what is pasted into Import is an account only if it is no move", () => {
  assert.ok(["Ann", "DrNykterstein", "ann_e4", "lichess:e4"].every(isAccount));
  assert.ok(!["e4", "Ke2", "e2-e4", "exd8Q", "O-O", "1-0", "1. e4 e5"].some(isAccount));
});

test("a link holds the account and the choice of games, and a damaged one says what is wrong", () => {
  const filter = { speeds: ["blitz", "rapid"], color: "b", since: "2024-01-31", until: null };
  const link = { account: { site: "chess.com", user: "Ann" }, games: 750, filter };
  assert.deepEqual(parsePlayerLink(makePlayerLink(link)), link);
  assert.deepEqual(parsePlayerLink("#v=1&player=lichess:Ann").account, { site: "lichess", user: "Ann" });
  assert.throws(() => parsePlayerLink("#v=1&player=Ann"), /lichess:NAME/);
  assert.throws(() => parsePlayerLink("#v=2&player=lichess:Ann"), /format 2/);
  assert.throws(() => parsePlayerLink("#player=lichess:Ann&since=May"), /since must be a date/);
});
