// A study as one side's repertoire: its whole lines, and its moves by position.

/** @import { Color } from "../rules/moves.js" */
/** @import { Tree } from "../study/reading.js" */
/** @import { Study } from "../study/record.js" */
/** @import { Node, Path } from "../study/tree.js" */
import { turnOf } from "../game/record.js";
import { fingerprint } from "../runtime/fingerprint.js";
import { textOf, QUALITY_NAGS } from "../study/notes.js";
import { readPgn } from "../study/reading.js";
import { NULL_MOVE } from "../study/tree.js";
import { positionOf } from "../storage/drills.js";

export const MAX_LINES = 5000;

/** @typedef {Tree & { id: string, name: string }} ReadChapter */

/**
 * @typedef {object} WholeLine It ends on the player's move.
 * @property {string} key Names its moves, so it keeps its schedule wherever it is moved in the study.
 * @property {ReadChapter} chapter
 * @property {Path} path
 * @property {Node[]} nodes One for each move.
 */

/**
 * @typedef {object} Place A position on a line, other than its last.
 * @property {ReadChapter} chapter Where it first occurs.
 * @property {Path} path
 * @property {Map<string, Node>} moves By UCI, from all chapters and move orders.
 */

/**
 * @param {Study} study
 * @returns {Promise<ReadChapter[]>}
 */
export async function readChapters({ chapters }) {
  const read = [];
  for (const { id, name, pgn } of chapters)
    read.push(...(await readPgn(pgn)).trees.map((tree) => ({ ...tree, id, name })));
  return read;
}

/**
 * The side that the chapters' tags name. Failing that, a repertoire gives the other side the choices, and its own the last word.
 * @param {readonly ReadChapter[]} chapters
 * @returns {Color}
 */
export function sideOf(chapters) {
  const named = chapters.map(({ tags }) => tags.Orientation?.toLowerCase()).find(Boolean);
  if (named) return named === "black" ? "b" : "w";
  /** @type {Map<string, Set<string>>} */
  const choices = new Map();
  const nodes = chapters.map(({ root }) => root);
  for (const { fen, children } of nodes) {
    choices.set(positionOf(fen), new Set([...(choices.get(positionOf(fen)) ?? []), ...children.map(({ uci }) => uci)]));
    nodes.push(...children);
  }
  const theirs = { w: 0, b: 0 };
  for (const [position, { size }] of choices) theirs[turnOf(position)] += size === 0 ? 0.5 : size - 1;
  return theirs.w > theirs.b ? "b" : "w";
}

/** @type {(node: Node, color: Color) => Node[]} The player is never asked for a mistake, nor for a dubious move that has a rival. */
function playable({ fen, children }, color) {
  const moves = children.filter(({ uci }) => uci !== NULL_MOVE.uci);
  if (turnOf(fen) !== color) return moves;
  const sound = moves.filter(
    ({ nags }) => !nags.includes(QUALITY_NAGS.mistake) && !nags.includes(QUALITY_NAGS.blunder),
  );
  const sure = sound.filter(({ nags }) => !nags.includes(QUALITY_NAGS.inaccuracy));
  return sure.length > 0 ? sure : sound;
}

/** @type {(node: Node) => string} */
export const commentOf = ({ startingComments, comments }) => textOf([...startingComments, ...comments]);

export class Repertoire {
  /** @type {WholeLine[]} None is the beginning of another. */
  lines = [];
  /** @type {Map<string, Place>} */
  #places = new Map();

  /**
   * Throws if it has too many lines.
   * @param {readonly ReadChapter[]} chapters
   * @param {Color} color The player's.
   */
  constructor(chapters, color) {
    this.color = color;
    /** @type {Map<string, WholeLine>} By their start and their moves, each followed by a space. */
    const found = new Map();
    /** @type {(chapter: ReadChapter, nodes: Node[], path: number[]) => boolean} Whether a line goes through the last of them. */
    const walk = (chapter, nodes, path) => {
      const node = nodes.at(-1) ?? chapter.root;
      const onward = playable(node, color).filter((child) =>
        walk(chapter, [...nodes, child], [...path, node.children.indexOf(child)]),
      );
      if (onward.length > 0) {
        const place = this.at(node.fen) ?? { chapter, path, moves: new Map() };
        for (const child of onward) if (!place.moves.has(child.uci)) place.moves.set(child.uci, child);
        this.#places.set(positionOf(node.fen), place);
        return true;
      }
      if (nodes.length === 0 || turnOf(node.fen) === color) return false;
      const text = `${positionOf(chapter.root.fen)}:${nodes.map(({ uci }) => `${uci} `).join("")}`;
      if (!found.has(text)) found.set(text, { key: fingerprint(text), chapter, path, nodes });
      return true;
    };
    for (const chapter of chapters) walk(chapter, [], []);
    const sorted = [...found.keys()].sort();
    for (const [index, text] of sorted.entries()) if (sorted[index + 1]?.startsWith(text)) found.delete(text);
    if (found.size > MAX_LINES)
      throw new Error(`That has ${found.size} lines, and the limit is ${MAX_LINES}. Split it into several studies.`);
    this.lines = [...found.values()];
  }

  /** @type {(fen: string) => Place | undefined} */
  at(fen) {
    return this.#places.get(positionOf(fen));
  }

  /** @returns {string[]} The chapters' first positions, less those to which another chapter leads. */
  get starts() {
    const starts = new Map(this.lines.map(({ chapter: { root } }) => [positionOf(root.fen), root.fen]));
    for (const { chapter, nodes } of this.lines)
      if (starts.has(positionOf(chapter.root.fen)))
        for (const { fen } of nodes)
          if (positionOf(fen) !== positionOf(chapter.root.fen)) starts.delete(positionOf(fen));
    return [...starts.values()];
  }
}
