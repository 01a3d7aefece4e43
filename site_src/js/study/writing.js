// A tree as PGN, with its variations, comments and glyphs.

/** @import { Tree } from "./reading.js" */
/** @import { Node } from "./tree.js" */
import { tagPair } from "../game/pgn.js";
import { numberedLine, turnOf } from "../game/record.js";

const WIDTH = 79;

/** @type {(comment: string) => string} */
const braced = (comment) => `{ ${comment} }`;
/** @type {(node: Node) => string[]} */
const notesOf = ({ nags, comments }) => [...nags.map((nag) => `$${nag}`), ...comments.map(braced)];

/**
 * @param {string[]} parts Added to.
 * @param {Node} parent
 * @param {number} index Of the child with which the line begins.
 */
function writeLine(parts, parent, index) {
  let interrupted = true;
  for (let node = parent.children[index]; node; [parent, node, index] = [node, node.children[0], 0]) {
    const numbered = interrupted || node.startingComments.length > 0 || turnOf(parent.fen) === "w";
    parts.push(...node.startingComments.map(braced));
    parts.push(numbered ? numberedLine(parent.fen, [node.san]) : node.san, ...notesOf(node));
    interrupted = node.comments.length > 0;
    for (let other = 1; index === 0 && other < parent.children.length; other++) {
      parts.push("(");
      writeLine(parts, parent, other);
      parts.push(")");
      interrupted = true;
    }
  }
}

/**
 * Lines are kept under 80 characters, but a comment is never broken, since readers would keep the break.
 * @param {Tree} tree
 */
export function writePgn({ tags, root }) {
  const parts = notesOf(root);
  writeLine(parts, root, 0);
  const lines = [];
  let line = "";
  for (const part of [...parts, tags.Result ?? "*"]) {
    const full = line !== "" && line.length + 1 + part.length > WIDTH;
    if (full) lines.push(line);
    line = line && !full ? `${line} ${part}` : part;
  }
  const pairs = Object.entries(tags).map(([name, value]) => tagPair(name, value));
  return `${[...pairs, "", ...lines, line].join("\n")}\n`;
}
