// A study as it is stored: a name and chapters, each the PGN of one tree. See docs/storage.md for the format.

/** @import { Tree } from "./reading.js" */
import { tagPair } from "../game/pgn.js";
import { START_FEN } from "../rules/position.js";
import { splitSections } from "../rules/sections.js";
import { newId } from "../storage/ids.js";
import { makeNode } from "./tree.js";
import { writePgn } from "./writing.js";

export const FORMAT = 1;
export const MAX_NAME_CHARS = 200;

/**
 * @typedef {object} Chapter
 * @property {string} id
 * @property {string} name
 * @property {string} pgn
 * @property {string} [gameId] The played game that these are notes on. Its moves are the main line, and stay so.
 */

/**
 * @typedef {object} Study
 * @property {number} version
 * @property {string} id
 * @property {string} name
 * @property {readonly Chapter[]} chapters At least one.
 * @property {string} [gameId] The played game that it began as notes on.
 */

/** @type {(text: string | undefined) => string} */
const known = (text = "") => (/^[?\s-]*$/.test(text) ? "" : text.trim().slice(0, MAX_NAME_CHARS));
/** @type {(tags: Tree["tags"]) => string} */
const playersOf = ({ White, Black }) =>
  known(White) || known(Black) ? `${known(White) || "?"} – ${known(Black) || "?"}` : "";

/** @type {(tags: Tree["tags"], index: number) => string} */
const chapterName = (tags, index) =>
  known(tags.ChapterName) || playersOf(tags) || known(tags.Event) || `Chapter ${index + 1}`;

/** @type {(first: Tree["tags"], chapters: number) => string} */
function studyName(first, chapters) {
  const names = [playersOf(first), known(first.Event)];
  return known(first.StudyName) || (chapters > 1 ? names.reverse() : names).find(Boolean) || "Untitled study";
}

/** @type {(fen?: string) => Tree} */
export const emptyTree = (fen = START_FEN) => ({
  tags: { Result: "*", ...(fen === START_FEN ? {} : { SetUp: "1", FEN: fen }) },
  root: makeNode(fen),
});

/** @type {(tree: Tree, index: number) => Chapter} */
export const makeChapter = (tree, index) => ({ id: newId(), name: chapterName(tree.tags, index), pgn: writePgn(tree) });

/** @type {(trees: readonly Tree[], id?: string) => Study} */
export const makeStudy = (trees, id = newId()) => ({
  version: FORMAT,
  id,
  name: studyName(trees[0].tags, trees.length),
  chapters: trees.map(makeChapter),
});

/**
 * @param {Study} study
 * @returns {string} A game for each chapter. Names that its tags would not give back are written as Lichess writes them.
 */
export function exportPgn({ name, chapters }) {
  const sections = chapters.map(({ pgn }) => [...splitSections(pgn)][0]);
  const renamed = name !== studyName(Object.fromEntries(sections[0].tags), chapters.length);
  const games = sections.map(({ tags, text }, index) => {
    if (renamed) tags.set("StudyName", name);
    if (chapters[index].name !== chapterName(Object.fromEntries(tags), index))
      tags.set("ChapterName", chapters[index].name);
    return `${Array.from(tags, ([tag, value]) => tagPair(tag, value)).join("\n")}\n\n${text.trim()}\n`;
  });
  return games.join("\n");
}
