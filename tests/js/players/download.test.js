import assert from "node:assert/strict";
import { test } from "node:test";

import { makePlayerLink, parsePlayerLink } from "../../../site_src/js/players/link.js";
import { isAccount, parseAccount } from "../../../site_src/js/players/sites/accounts.js";
import { downloadGames } from "../../../site_src/js/players/sites/download.js";
import { newService } from "../support/players.js";
import { siteGame, Sites, START_MS } from "../support/sites.js";

const range = (from, to) => Array.from({ length: to - from }, (_, index) => siteGame(from + index));

function setUp(t, site, games) {
  const [service, sites] = [newService(), Object.assign(new Sites(), { games })];
  t.mock.method(globalThis, "fetch", sites.fetch);
  const player = async () => (await service.list())[0] ?? null;
  async function download({ user = "ANN", wanted = 20_000, signal = new AbortController().signal, onProgress } = {}) {
    let last;
    const note = (progress) => ((last = progress), onProgress?.(progress));
    await downloadGames(service, { site, user }, await player(), { wanted, signal, onProgress: note });
    return last;
  }
  return { service, sites, download, player, stored: async () => (await player())?.games ?? 0 };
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
  assert.deepEqual(await download(), { added: 1, others: 3, waitingUntil: null });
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

test("Chess.com's current month is fetched again, and a month that it withholds does not block the rest", async (t) => {
  const today = (number) => siteGame(number, { createdAt: Date.now() });
  const { sites, download, stored } = setUp(t, "chess.com", [
    ...range(0, 6),
    today(6),
    siteGame(7, { variant: "bughouse" }),
  ]);
  sites.faults = [null, null, null, 404];
  await assert.rejects(download(), /lists games for 2024\/02, but will not send them/);
  assert.equal(await stored(), 5);
  sites.games.push(today(8));
  await download();
  assert.equal(await stored(), 8);
});

test("after Lichess's rate limit, the next download waits out the minute", async (t) => {
  const { sites, download, stored } = setUp(t, "lichess", range(0, 3));
  sites.faults = [429];
  await assert.rejects(download(), /too many requests/);
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const onProgress = ({ waitingUntil }) => {
    if (!waitingUntil) return;
    assert.ok(waitingUntil > Date.now() + 30_000);
    setImmediate(() => (assert.equal(sites.requests.length, 1), t.mock.timers.tick(60_000)));
  };
  await download({ onProgress });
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
