// What a game is taken for. test_games.py holds Python to the same games.json.

import assert from "node:assert/strict";
import { test } from "node:test";

import { CODE_PAGES, decodeText } from "../../site_src/js/rules/charset.js";
import { withoutCopies } from "../../site_src/js/rules/copies.js";
import { terminationOf, withLichessStatus } from "../../site_src/js/rules/endings.js";
import { readGames, readPgnFile } from "../../site_src/js/rules/pgn.js";
import { Report } from "../../site_src/js/rules/report.js";
import { isEngine } from "../../site_src/js/rules/tags.js";
import { readJson } from "../js/support/games.js";

const SHARED = readJson("tests/parity/games.json");

const pgnOf = (tags) =>
  `${Object.entries(tags)
    .map(([name, value]) => `[${name} "${value}"]\n`)
    .join("")}\n1. e4 e5 1-0\n\n`;
const read = (text, report = new Report()) => [...readGames(text, report)];
const gameOf = (tags) => read(pgnOf(tags))[0];

function saved({ encoding, mark, white }, lineEnd) {
  const text = (mark ? "\ufeff" : "") + pgnOf({ Event: "Club", White: white }).replaceAll("\n", lineEnd);
  const bytes = Buffer.from(text, { "utf-8": "utf8", "latin-1": "latin1" }[encoding] ?? "utf16le");
  return encoding === "utf-16-be" ? bytes.swap16() : bytes;
}

test("files joined in any encodings keep every game and name", () => {
  for (const lineEnd of ["\n", "\r\n", "\r"])
    for (const outer of SHARED.encodings)
      for (const inner of SHARED.encodings) {
        const parts = [outer, inner, outer];
        const { text, guess } = decodeText(Buffer.concat(parts.map((part) => saved(part, lineEnd))));
        const report = new Report();
        assert.deepEqual(
          [read(text, report).map(({ white }) => white), report.skipped, guess !== null],
          [parts.map(({ white }) => white), 0, parts.some(({ encoding }) => encoding === "latin-1")],
          JSON.stringify([lineEnd, outer, inner]),
        );
      }
});

test("the code page that was taken is told, and another leaves UTF-8 alone", async () => {
  const file = new File([pgnOf({ White: "Müller" }), Buffer.from(pgnOf({ White: "Òàëü" }), "latin1")], "a.pgn");
  for (const [named, encoding, white] of [
    [null, "windows-1252", "Òàëü"],
    ["windows-1251", "windows-1251", "Таль"],
  ]) {
    const guesses = [];
    const text = await readPgnFile(file, Infinity, { encoding: named, onGuess: (guess) => guesses.push(guess) });
    assert.deepEqual(
      read(text).map((game) => game.white),
      ["Müller", white],
    );
    assert.deepEqual(guesses, [{ encoding, example: `[White "${white}"]` }]);
  }
  for (const { value } of CODE_PAGES) assert.equal(decodeText(Uint8Array.of(0xe0, 0xe0), value).guess.encoding, value);
});

test("ratings are FIDE's only where the game is not Lichess's own", () => {
  for (const [tags, site] of SHARED.sites) assert.equal(gameOf(tags).site, site, JSON.stringify(tags));
});

test("engines are told from people, and practice games are skipped", () => {
  for (const [tags, engines] of SHARED.engines) {
    const found = ["White", "Black"].map((side) => isEngine(gameOf(tags).headers, side));
    assert.deepEqual(found, engines, JSON.stringify(tags));
  }
  for (const [tags, practice] of SHARED.practice) {
    const report = new Report();
    read(pgnOf(tags), report);
    assert.deepEqual([...report.reasons], practice ? [["against a coach or computer", 1]] : []);
  }
});

test("delays and minutes are read as time controls", () => {
  for (const [Site, TimeControl, expected] of SHARED.time_controls) {
    const { timeControl } = gameOf({ Site, TimeControl });
    assert.deepEqual(timeControl && [timeControl.baseS, timeControl.incrementS], expected, TimeControl);
  }
});

test("a copy is found whatever its round and the spelling of its names", () => {
  const stored = (tags) => ({ tags, date: tags.Date ?? null, startFen: null, moves: "e2e4 e7e5" });
  const original = stored(SHARED.original);
  for (const [changes, isCopy] of SHARED.copies) {
    const other = stored({ ...SHARED.original, ...changes });
    assert.deepEqual(withoutCopies([original], [other]), isCopy ? [] : [other]);
    assert.deepEqual(withoutCopies([other], [original]), isCopy ? [] : [original]);
    assert.deepEqual(withoutCopies([], [original, other]), isCopy ? [original] : [original, other]);
  }
  const [first, second] = ["10:00:00", "10:01:00"].map((UTCTime) => stored({ ...SHARED.original, UTCTime }));
  assert.deepEqual(withoutCopies([original], [first, second, second]), [second]);
  const undated = stored({ White: "Ann" });
  assert.equal(withoutCopies([undated], [undated, undated, undated]).length, 2);
});

test("Lichess's status tells a fallen flag from a player who left", () => {
  const pgn = pgnOf({ Site: "https://lichess.org/abcdefgh", Termination: "Time forfeit" });
  assert.deepEqual(
    ["outoftime", "timeout", undefined].map((status) => terminationOf(read(withLichessStatus(pgn, status))[0])),
    ["time", "abandoned", "time or abandoned"],
  );
  assert.deepEqual(
    ["time forfeit", "Ann won on time", "Ann won - game abandoned", "on time won by resignation"].map((Termination) =>
      terminationOf(gameOf({ Termination })),
    ),
    ["time", "time", "abandoned", "resignation"],
  );
});
