import assert from "node:assert/strict";
import { test } from "node:test";

import { makeGame } from "../../../site_src/js/game/record.js";
import { annotated } from "../../../site_src/js/review/annotation.js";
import { Editor } from "../../../site_src/js/study/editor.js";
import { readImport } from "../../../site_src/js/study/reading.js";
import { emptyTree, exportPgn, makeStudy } from "../../../site_src/js/study/record.js";
import { makeTurns, parsePath } from "../../../site_src/js/study/tree.js";
import { writePgn } from "../../../site_src/js/study/writing.js";

const movetext = (pgn) => pgn.split("\n\n")[1].trim().replaceAll("\n", " ");

/** `saved()` is the move text of the chapter in view, as it was last given to be saved. */
async function open(text, chapter = {}) {
  const study = makeStudy((await readImport(text)).trees);
  const saves = [];
  const chapters = study.chapters.map((each) => ({ ...each, ...chapter }));
  const editor = await Editor.open({ ...study, chapters }, undefined, (edited) => saves.push(edited));
  return { editor, saves, saved: () => movetext(saves.at(-1).chapters[editor.state.index].pgn) };
}

test("variations are added, promoted and deleted, and each step is undone and redone", async () => {
  const { editor, saves, saved } = await open("1. e4 e5 2. Nf3 *");
  editor.play(["e4", "e7e5"]);
  assert.equal(saves.length, 0, "following the moves that are there is no edit");
  const steps = [
    [() => editor.play(["c5", "Nf3"], [0]), "1. e4 e5 ( 1... c5 2. Nf3 ) 2. Nf3 *"],
    [() => editor.play(["c3", "d5"], [0, 1]), "1. e4 e5 ( 1... c5 2. Nf3 ( 2. c3 d5 ) ) 2. Nf3 *"],
    [() => editor.promote(), "1. e4 e5 ( 1... c5 2. c3 ( 2. Nf3 ) 2... d5 ) 2. Nf3 *"],
    [() => editor.makeMainLine(), "1. e4 c5 ( 1... e5 2. Nf3 ) 2. c3 ( 2. Nf3 ) 2... d5 *"],
    [() => (editor.step("back"), editor.delete()), "1. e4 c5 ( 1... e5 2. Nf3 ) 2. Nf3 *"],
  ];
  for (const [step, expected] of steps) assert.equal((step(), saved()), expected);
  assert.equal(editor.node.san, "c5");
  for (const [, expected] of steps.toReversed().slice(1)) assert.equal((editor.undo(), saved()), expected);
  editor.redo();
  assert.equal(saved(), steps[1][1]);
  editor.toggleGlyph(1);
  assert.equal(editor.can.redo, false);
  assert.throws(() => editor.play(["Ke3"]), /illegal/);
});

test("words, glyphs and shapes leave each other and the clock alone, and typing is undone at once", async () => {
  const { editor, saved } = await open("1. e4 $2 $146 { Old [%clk 0:05:00] } *");
  editor.step("end");
  for (const shape of ["green e2e4", "red d5d5", "blue e2e4", "green a1a8", "green a1a8"])
    editor.draw({ kind: shape.split(" ")[0], uci: shape.split(" ")[1] });
  for (const nag of [3, 16, 14]) editor.toggleGlyph(nag);
  for (const text of ["N", "New {x} "]) editor.write(text);
  assert.equal(saved(), "1. e4 $3 $14 $146 { New (x) } { [%clk 0:05:00] [%csl Rd5] [%cal Be2e4] } *");
  editor.undo();
  editor.clearShapes();
  assert.equal(saved(), "1. e4 $3 $14 $146 { Old [%clk 0:05:00] } *");
});

test("a played game's moves stay its main line, also when the game goes on", async () => {
  const { editor, saves, saved } = await open("1. e4 e5 *", { gameId: "g" });
  editor.step("end");
  editor.delete();
  editor.play(["Nf3"]);
  editor.play(["Bc4"], [0, 0]);
  for (const action of ["promote", "promote", "makeMainLine"]) editor[action]();
  assert.deepEqual([saves.length, saved()], [3, "1. e4 e5 ( 1... e5 2. Bc4 ( 2. Nf3 ) ) *"]);
  editor.follow(makeGame({ moves: ["e4", "c5", "c3"], outcome: { result: "1-0", reason: "" } }));
  assert.equal(movetext(editor.chapter.pgn), "1. e4 c5 ( 1... e5 ) ( 1... e5 2. Bc4 ( 2. Nf3 ) ) 2. c3 1-0");
  assert.equal(editor.node.san, "c3");
});

test("chapters are added, named, moved and deleted, and an export carries the names", async () => {
  const { editor, saved } = await open('[White "Venn"]\n[Black "Quill"]\n1. e4 *');
  const names = () => editor.state.study.chapters.map(({ name }) => name);
  editor.addChapters([emptyTree(), emptyTree()]);
  editor.play(["d4"]);
  editor.renameChapter('The "main" line');
  editor.moveChapter(0);
  editor.rename("Thursday");
  const again = makeStudy((await readImport(exportPgn(editor.state.study))).trees);
  assert.deepEqual(
    [again.name, ...again.chapters.map(({ name }) => name)],
    ["Thursday", 'The "main" line', "Venn – Quill", "Chapter 3"],
  );
  await editor.deleteChapter();
  assert.deepEqual([names(), saved()], [["Venn – Quill", "Chapter 3"], "1. e4 *"]);
  await editor.select(1);
  editor.undo();
  assert.deepEqual([names().length, saved()], [3, "1. d4 *"]);
  await assert.rejects(Editor.open({ ...again, version: 2 }), /newer version/);
});

test("an address names a place in the tree, and a stale one leads as far as it can", async () => {
  const { editor } = await open("1. e4 e5 (1... c5 2. Nf3 (2. c3) (2. d4 cxd4)) *");
  const { root } = editor.state.tree;
  assert.deepEqual(parsePath(root, 4, makeTurns([0, 1, 2, 0])), [0, 1, 2, 0]);
  assert.deepEqual(
    [parsePath(root, 1e12, "1-1.2-9"), parsePath(root, 2, "x-.-")],
    [
      [0, 1],
      [0, 0],
    ],
  );
  editor.goTo([0, 1, 0]);
  editor.sidestep(-1);
  editor.step("end");
  assert.equal(editor.node.san, "cxd4");
});

test("a review is written beside the notes, and writing it twice adds nothing", async () => {
  const [tree] = (await readImport("1. f3 $5 {Mine [%eval 9]} e5 2. g4 (2. e4) Qh4# 0-1")).trees;
  const game = makeGame({ moves: ["f3", "e5", "g4", "Qh4#"] });
  const scores = [20, 60, -60, 99_999, -100_000];
  const verdict = (ply, quality, line, refutation) => {
    return { ply, uci: game.plies[ply].uci, quality, before: scores[ply], after: -scores[ply + 1], line, refutation };
  };
  const verdicts = [
    verdict(0, "inaccuracy", ["e2e4"], ["e7e5"]),
    null,
    verdict(2, "blunder", ["e2e4"], ["d8h4"]),
    null,
  ];
  const review = { scores, verdicts };
  const once = annotated(tree, game, review);
  const [first, rest] = movetext(writePgn(once)).split(" } ( 1. e4 ) ");
  assert.match(first, /^1\. f3 \$5 \{ \[%eval -0\.60\] .*Mine Inaccuracy\. .*Better was e4/);
  assert.equal(
    rest,
    "1... e5 { [%eval -0.60] } 2. g4 $4 { [%eval #-1] [%csl Ye1] [%cal Rd8h4] Blunder. " +
      "This allows Qh4#, which mates the king on e1. Better was e4. } ( 2. e4 ) 2... Qh4# 0-1",
  );
  assert.deepEqual(annotated(once, game, review), once);
});

test("a finished game does not grow by what is tried after it, but its score can be corrected", async () => {
  const { editor, saved } = await open("1. e4 e6 1-0");
  editor.play(["d4"], [0, 0]);
  assert.equal(saved(), "1. e4 e6 ( 1... e6 2. d4 ) 1-0");
  editor.undo();
  editor.step("end");
  editor.delete();
  editor.play(["e5", "Nf3"]);
  assert.equal(saved(), "1. e4 e5 2. Nf3 1-0");
});
