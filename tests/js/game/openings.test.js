import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { openingSearch } from "../../../site_src/js/game/opening-search.js";
import { OpeningBook, openingMoves } from "../../../site_src/js/game/openings.js";
import { fenAt, makeGame } from "../../../site_src/js/game/record.js";

const TSV = readFileSync(new URL("../../../site_src/data/openings.tsv", import.meta.url), "utf8");
const BOOK = await OpeningBook.parse(TSV);
const search = openingSearch(BOOK);
const nameOf = (line) => BOOK.nameAt(makeGame({ moves: line.split(" ") }), line.split(" ").length)?.name;

test("every opening's line is legal and reaches its listed position", () => {
  const rows = TSV.trim().split("\n").slice(1);
  assert.ok(rows.length > 3000);
  for (const [, name, pgn, epd] of rows.map((row) => row.split("\t"))) {
    assert.ok(fenAt(makeGame({ moves: openingMoves({ pgn }) })).startsWith(epd), name);
  }
});

test("an opening is named by position, and keeps its name out of the book", () => {
  assert.equal(nameOf("Nf3 Nc6 e4 e5 Bb5"), "Ruy Lopez");
  assert.equal(nameOf("e4 e5 Nf3 Nc6 Bb5 h5 Rg1"), "Ruy Lopez");
});

test("openings are found without accents or apostrophes, and in British spelling", () => {
  assert.deepEqual(
    ["grunfeld defence", "kings gambit", "najdorf"].map((query) => search(query)[0].name),
    ["Grünfeld Defense", "King's Gambit", "Sicilian Defense: Najdorf Variation"],
  );
});

test("openings are found by their other names, and by their moves in any order", () => {
  const expected = {
    Petroff: "Petrov's Defense",
    QGD: "Queen's Gambit Declined",
    Spanish: "Ruy Lopez",
    "caro kann": "Caro-Kann Defense",
    "1. e4": "King's Pawn Game",
    "1.e4 c5": "Sicilian Defense",
    "Nf3 Nc6 e4 e5 Bb5": "Ruy Lopez",
    b4: "Polish Opening",
    C42: "Petrov's Defense",
    dragon: "Sicilian Defense: Dragon Variation",
    sveshnikov: "Sicilian Defense: Lasker-Pelikan Variation, Sveshnikov Variation",
    marshall: "Ruy Lopez: Marshall Attack",
  };
  for (const [query, name] of Object.entries(expected)) assert.equal(search(query)[0]?.name, name, query);
  assert.ok(search("B4").every(({ eco }) => eco.startsWith("B4")));
});

test("a query that matches no name finds nothing, in any script", () => {
  for (const query of ["Сицилианская", "西西里", "?!", "1. e5"]) assert.deepEqual(search(query), [], query);
});
