// A tree of variations as a value. A change makes new nodes along one path and shares the rest, so undo keeps old roots.

import { MAX_PLIES } from "../game/record.js";
import { parseFen } from "../rules/fen.js";
import { MAX_NESTING } from "../rules/movetext.js";
import { pushRecorded } from "../rules/parse-move.js";

/**
 * @typedef {object} Node A move and the position after it. The root has no move.
 * @property {string} san
 * @property {string} uci
 * @property {string} fen
 * @property {readonly string[]} startingComments Those that lead into a variation.
 * @property {readonly string[]} comments As written, with commands such as `[%cal Ge2e4]` in them.
 * @property {readonly number[]} nags
 * @property {readonly Node[]} children The first goes on with the line, and the others are its variations.
 */

/** @typedef {readonly number[]} Path From the root: which child is taken at each ply. */

/** Annotators pass the move to show a threat. */
export const NULL_MOVE = { san: "--", uci: "0000" };

/** @type {(fen: string, move?: { san: string, uci: string }) => Node} */
export const makeNode = (fen, { san, uci } = { san: "", uci: "" }) => ({
  san,
  uci,
  fen,
  startingComments: [],
  comments: [],
  nags: [],
  children: [],
});

/**
 * @param {Node} root
 * @param {Path} path
 * @returns {Node[]} The root and each node on the path, as far as the tree has it.
 */
export function nodesAlong(root, path) {
  const nodes = [root];
  for (const index of path) {
    const child = nodes[nodes.length - 1].children[index];
    if (!child) break;
    nodes.push(child);
  }
  return nodes;
}

/** @type {(root: Node, path: Path) => Node} */
export const nodeAt = (root, path) => path.reduce((node, index) => node.children[index], root);
/** @type {(path: Path) => boolean} */
export const isMainLine = (path) => path.every((index) => index === 0);
/** @type {(ply: number) => Path} */
export const mainPath = (ply) => Array(ply).fill(0);

/**
 * @param {Node} node
 * @returns {Node[]} The moves that go on from it, to the end of its line.
 */
export function lineAfter(node) {
  const nodes = [];
  for (let next = node.children[0]; next; next = next.children[0]) nodes.push(next);
  return nodes;
}

/**
 * @param {Node} root
 * @returns {number} How many moves lie below it, in all variations.
 */
export function countMoves(root) {
  const nodes = [root];
  for (const node of nodes) nodes.push(...node.children);
  return nodes.length - 1;
}

/**
 * @param {Node} root
 * @param {Node} target
 * @returns {Path | null}
 */
export function pathTo(root, target) {
  if (root === target) return [];
  for (const [index, child] of root.children.entries()) {
    const rest = pathTo(child, target);
    if (rest) return [index, ...rest];
  }
  return null;
}

/**
 * @param {Node} root
 * @param {Path} path
 * @param {(node: Node) => Partial<Node>} change
 * @returns {Node} The new root.
 */
export function changed(root, path, change) {
  const nodes = nodesAlong(root, path);
  const last = nodes[path.length];
  return path.reduceRight(
    (child, index, ply) => ({ ...nodes[ply], children: nodes[ply].children.with(index, child) }),
    {
      ...last,
      ...change(last),
    },
  );
}

/** @typedef {{ root: Node, path: Path }} Place A tree, and a position in it. */

/**
 * Plays moves, following those that the tree has and adding the others as last variations.
 * @param {Place} place
 * @param {readonly string[]} moves SAN or UCI. Throws the cause if one cannot be played.
 * @param {{ closed?: boolean }} [options] A closed main line is a game, and never grows. As in books, what might have
 *   followed is a variation that repeats its last move.
 * @returns {Place} With the same root if nothing was new.
 */
export function withMoves({ root, path: from }, moves, { closed = false } = {}) {
  const path = [...from];
  let node = nodeAt(root, path);
  const position = parseFen(node.fen);
  /** @type {(child: Node, first?: number) => void} */
  function enter(child, first = 0) {
    const index = node.children.findIndex(({ uci }, place) => place >= first && uci === child.uci);
    if (index < 0) root = changed(root, path, ({ children }) => ({ children: [...children, child] }));
    path.push(index < 0 ? node.children.length : index);
    node = node.children[index] ?? child;
  }
  for (const text of moves) {
    const move = pushRecorded(position, text);
    if (closed && node.children.length === 0 && path.length > 0 && isMainLine(path)) {
      const last = makeNode(node.fen, node);
      path.pop();
      node = nodeAt(root, path);
      enter(last, 1);
    }
    enter(makeNode(position.fen(), move));
  }
  if (path.length > MAX_PLIES) throw new Error(`A line can have at most ${MAX_PLIES} half-moves.`);
  if (path.filter(Boolean).length > MAX_NESTING) throw new Error(`Variations can lie at most ${MAX_NESTING} deep.`);
  return { root, path };
}

/** @type {(place: Place) => Place} Without the move there, and all that follows it. */
export function withoutMove({ root, path }) {
  const [before, index] = [path.slice(0, -1), path[path.length - 1]];
  return { root: changed(root, before, ({ children }) => ({ children: children.toSpliced(index, 1) })), path: before };
}

/** @type {(place: Place) => Place} The innermost variation that it lies in takes the place of the line it branched from. */
export function promoted({ root, path }) {
  const ply = path.findLastIndex(Boolean);
  const first = (/** @type {Node} */ { children }) => ({
    children: [children[path[ply]], ...children.toSpliced(path[ply], 1)],
  });
  return ply < 0 ? { root, path } : { root: changed(root, path.slice(0, ply), first), path: path.with(ply, 0) };
}

/** @type {(place: Place) => Place} */
export const madeMainLine = (place) => (isMainLine(place.path) ? place : madeMainLine(promoted(place)));

/** @type {(path: Path) => string} Where it leaves the first child, for an address: "4-1.9-2". */
export const makeTurns = (path) => path.flatMap((index, ply) => (index > 0 ? `${ply}-${index}` : [])).join(".");

/**
 * @param {Node} root
 * @param {number} plies
 * @param {string} [turns] From `makeTurns`.
 * @returns {Path} As much of it as the tree has.
 */
export function parsePath(root, plies, turns = "") {
  const taken = new Map(turns.split(".").map((turn) => /** @type {[number, number]} */ (turn.split("-").map(Number))));
  const path = Array.from({ length: Math.min(plies, MAX_PLIES) }, (_, ply) => taken.get(ply) ?? 0);
  return path.slice(0, nodesAlong(root, path).length - 1);
}
