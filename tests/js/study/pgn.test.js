import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { decodeText } from "../../../site_src/js/rules/charset.js";
import { parseFen } from "../../../site_src/js/rules/fen.js";
import { describeMoves } from "../../../site_src/js/rules/san.js";
import { gameOfTree, lineTo } from "../../../site_src/js/study/games.js";
import { shapesOf, textOf } from "../../../site_src/js/study/notes.js";
import { readImport, readPgn } from "../../../site_src/js/study/reading.js";
import { emptyTree, exportPgn, makeStudy } from "../../../site_src/js/study/record.js";
import { changed, lineAfter, nodeAt, withMoves } from "../../../site_src/js/study/tree.js";
import { writePgn } from "../../../site_src/js/study/writing.js";
import { readJson, seededRandom } from "../support/games.js";

const caseText = (name) => decodeText(readFileSync(new URL(`../../cases/pgn/${name}`, import.meta.url))).text;
const treeOf = async (text) => (await readImport(text)).trees[0];
const movetext = (tree) => writePgn(tree).split("\n\n").slice(1).join().trim().replaceAll("\n", " ");
const rewritten = async (text) => movetext(await treeOf(text));

// Training cannot use a game with a null move, but a study can.
const WITH_NULL_MOVES = { "variations-and-null-moves.pgn": { games: 2, skipped: 0, plies: 14 } };
for (const [name, stated] of Object.entries(readJson("tests/cases/pgn/expected.json"))) {
  if (!name.endsWith(".pgn")) continue;
  test(`${name} is read, and comes back the same from its export`, async () => {
    const { trees, skipped } = await readImport(caseText(name));
    const { games, skipped: left, plies } = WITH_NULL_MOVES[name] ?? stated;
    const length = trees.flatMap(({ root }) => lineAfter(root)).length;
    assert.deepEqual([trees.length, skipped.length, length], [games, left, plies]);
    assert.deepEqual((await readImport(exportPgn(makeStudy(trees)))).trees, trees);
  });
}

test("glyphs are read as numbers, signs and letters, and a check is none", async () => {
  assert.equal(
    await rewritten("1. e4!? += e5?? $17 2. Bc4 N Nc6⇆ 3. Bxf7+= Kxf7 +- 4. Qh5+!±→ g6 ⩱ *"),
    "1. e4 $5 $14 e5 $4 $17 2. Bc4 $146 Nc6 $132 3. Bxf7+ $10 Kxf7 $18 4. Qh5+ $1 $16 $40 g6 $15 *",
  );
});

test("comments keep their place and their letters", async () => {
  const text = "{Go…} 1. e4 {a ♘ – ½} {two} ({or} 1. d4 ; so\n) {late} 1… e5 {x {y} z} 1-0 {resigned}";
  assert.equal(
    await rewritten(text),
    "{ Go… } 1. e4 { a ♘ – ½ } { two } { late } ( { or } 1. d4 { so } ) 1... e5 { x (y) z } { resigned } 1-0",
  );
});

test("arrows and circles are told from the words", async () => {
  const [move] = lineAfter((await treeOf("1. e4 { Look [%clk 0:01:00] } { [%csl Gd5,Rf7][%cal Be2e4] } *")).root);
  assert.equal(textOf(move.comments), "Look");
  assert.deepEqual(
    shapesOf(move).map(({ uci, kind }) => `${kind} ${uci}`),
    ["green d5d5", "red f7f7", "blue e2e4"],
  );
});

test("a variation that cannot be played is kept as words, with the cause", async () => {
  const { trees, flaws } = await readImport("1. e4 (1. d4 d5 2. Ke3 {why} e5 (2... c5)) (better is c4) 1... e5 *");
  assert.equal(movetext(trees[0]), "1. e4 { better is c4 } ( 1. d4 d5 { Ke3 why e5 ( c5 ) } ) 1... e5 *");
  assert.match(flaws.join("\n"), /"Ke3" is illegal.*\n.*"better" is not a move/);
});

test("what cannot be kept is refused with its cause", async () => {
  for (const [text, cause] of [
    ["", /empty/],
    ["1. e4 e5 2. Ke3", /^White's move 2/],
    ["1. e4 (1. d4", /never closed/],
    ["1. e4 f5 2. Qh5+ --", /null move, made in check/],
    [`1. e4 ${"(1. d4 ".repeat(101)}`, /100 deep/],
    ["Nf3 Nf6 Ng1 Ng8 ".repeat(501), /limit is 2000/],
    ["8/8/8/8/8/8/8/8 w", /king/],
    ["x".repeat(2_000_001), /2 MB/],
  ])
    await assert.rejects(readImport(text), ({ message }) => cause.test(message), text.slice(0, 30));
});

test("bare moves, games without tags, and lists of positions open too", async () => {
  assert.equal(await rewritten("e4 e5 (c5) g1f3"), "1. e4 e5 ( 1... c5 ) 2. Nf3 *");
  assert.equal((await readImport("Two games:\n1. e4 e5 1-0 and then\n1. d4 1. c4")).trees.length, 3);
  const { trees } = await readImport("4k3/8/8/8/8/8/4P3/4K3 b - - 0 40\n4k3/8/8/8/8/8/4R3/3K4 b - - bm Kd7;");
  assert.deepEqual(
    trees.map(({ tags }) => tags.FEN),
    ["4k3/8/8/8/8/8/4P3/4K3 b - - 0 40", "4k3/8/8/8/8/8/4R3/3K4 b - - 0 1"],
  );
});

test("a review gets the main line up to a null move, and an engine the line after it", async () => {
  const tree = await treeOf("1. e4 {[%eval 0.3]} e5 {[%eval #-2]} 2. -- Qh4 *");
  assert.deepEqual(
    gameOfTree(tree).plies.map(({ whiteCp }) => whiteCp),
    [30, -99_998],
  );
  const { startFen, plies } = lineTo(tree.root, [0, 0, 0, 0]);
  assert.deepEqual([startFen.split(" ").slice(1).join(" "), plies.length], ["b KQkq - 1 2", 1]);
});

test("any tree is read back as it was written", async () => {
  const random = seededRandom(5);
  const pick = (options) => options[Math.floor(random() * options.length)];
  const WORDS = ["1-0", "(", ")", "$4", ";", "\n", "\n\n% x", '[Event "x"]', "1. e4", "Ж…", " ", "[%cal Ge2e4]", "\\"];
  for (let round = 0; round < 30; round++) {
    const { tags, root: start } = emptyTree(pick([undefined, "r3k2r/1P6/8/8/8/8/1p6/R3K2R b KQkq - 3 1"]));
    let root = start;
    const paths = [[]];
    for (let count = 0; count < 40; count++) {
      const path = pick([paths.at(-1), pick(paths)]);
      const move = pick(describeMoves(parseFen(nodeAt(root, path).fen)));
      const place = withMoves({ root, path }, move ? [move.uci] : []);
      const comments = () => Array.from({ length: pick([0, 0, 1, 2]) }, () => pick(WORDS) + pick(WORDS));
      const startingComments = place.path.at(-1) > 0 ? comments() : [];
      root = changed(place.root, place.path, () => ({
        comments: comments(),
        startingComments,
        nags: pick([[], [3, 250]]),
      }));
      paths.push(place.path);
    }
    const study = makeStudy([{ tags, root }]);
    assert.deepEqual((await readPgn(exportPgn(study))).trees, [{ tags, root }], study.chapters[0].pgn);
  }
});
