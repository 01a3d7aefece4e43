// What is written on a move: words, glyphs, and Lichess's arrows and circles, which PGN keeps inside comments.

/** @import { Node } from "./tree.js" */

/** @typedef {{ uci: string, kind: typeof COLORS[number] }} Shape An arrow or, from a square to itself, a circle. */

const COLORS = /** @type {const} */ (["green", "red", "yellow", "blue"]);
const COMMAND = /\[%\w+\s[^\]]*\]/g;
const SHAPES = /\[%c(?:al|sl)\s[^\]]*\]/g;

/** By number, from the PGN standard and ChessBase. Pairs are for White and for Black. Few fonts have ⩲ or ⨀. */
export const GLYPHS = new Map([
  [1, { sign: "!", name: "Good move" }],
  [2, { sign: "?", name: "Mistake" }],
  [3, { sign: "!!", name: "Brilliant move" }],
  [4, { sign: "??", name: "Blunder" }],
  [5, { sign: "!?", name: "Interesting move" }],
  [6, { sign: "?!", name: "Dubious move" }],
  [7, { sign: "□", name: "Only move" }],
  [10, { sign: "=", name: "Equal" }],
  [13, { sign: "∞", name: "Unclear" }],
  [14, { sign: "+=", name: "White is slightly better" }],
  [15, { sign: "=+", name: "Black is slightly better" }],
  [16, { sign: "±", name: "White is better" }],
  [17, { sign: "∓", name: "Black is better" }],
  [18, { sign: "+−", name: "White is winning" }],
  [19, { sign: "−+", name: "Black is winning" }],
  ...[
    { nag: 22, sign: "⊙", name: "Zugzwang" },
    { nag: 32, sign: "⟳", name: "Lead in development" },
    { nag: 36, sign: "↑", name: "Initiative" },
    { nag: 40, sign: "→", name: "Attack" },
    { nag: 44, sign: "=∞", name: "Compensation" },
    { nag: 132, sign: "⇆", name: "Counterplay" },
    { nag: 138, sign: "⊕", name: "Time trouble" },
  ].flatMap(({ nag, ...glyph }) => [nag, nag + 1].map((each) => /** @type {const} */ ([each, glyph]))),
  [140, { sign: "∆", name: "With the idea" }],
  [146, { sign: "N", name: "Novelty" }],
]);
/** A move has at most one glyph of each group. */
export const GLYPH_GROUPS = [
  [3, 1, 5, 6, 2, 4],
  [18, 16, 14, 10, 13, 15, 17, 19],
];
export const QUALITY_NAGS = { inaccuracy: 6, mistake: 2, blunder: 4 };

/** @type {(nags: readonly number[], nag: number) => number[]} */
export function toggledNag(nags, nag) {
  const rivals = GLYPH_GROUPS.find((group) => group.includes(nag)) ?? [nag];
  const others = nags.filter((other) => !rivals.includes(other));
  return nags.includes(nag) ? others : [...others, nag].sort((a, b) => a - b);
}

/** @type {(comments: readonly string[], pattern: RegExp) => string[]} */
const without = (comments, pattern) => comments.map((comment) => comment.replace(pattern, "").trim()).filter(Boolean);

/** @type {(comments: readonly string[]) => string} The words alone. */
export const textOf = (comments) => without(comments, COMMAND).join("\n");

/**
 * @param {readonly string[]} comments
 * @param {string} text
 * @returns {string[]} With other words, and the same commands. PGN has no way to write a brace in a comment.
 */
export function withText(comments, text) {
  const words = text.trim().replaceAll("{", "(").replaceAll("}", ")");
  return [words, (comments.join(" ").match(COMMAND) ?? []).join(" ")].filter(Boolean);
}

/** @type {(node: Pick<Node, "comments">) => Shape[]} */
export function shapesOf({ comments }) {
  const written = (comments.join(" ").match(SHAPES) ?? []).join(" ");
  return Array.from(written.matchAll(/\b([GRYB])([a-h][1-8])([a-h][1-8])?\b/g), ([, letter, from, to = from]) => ({
    uci: from + to,
    kind: COLORS["GRYB".indexOf(letter)],
  }));
}

/** @type {(comments: readonly string[], shapes: readonly Shape[]) => string[]} */
export function withShapes(comments, shapes) {
  const codes = shapes.map(({ uci, kind }) => kind[0].toUpperCase() + uci.replace(/^(..)\1$/, "$1"));
  const command = (/** @type {string} */ name, /** @type {number} */ length) => {
    const own = codes.filter((code) => code.length === length);
    return own.length > 0 ? `[%${name} ${own.join(",")}]` : "";
  };
  return [...without(comments, SHAPES), command("csl", 3) + command("cal", 5)].filter(Boolean);
}

/** @type {(shapes: readonly Shape[], drawn: Shape) => Shape[]} Drawing one again removes it, or gives it the new colour. */
export function toggledShape(shapes, drawn) {
  const others = shapes.filter(({ uci }) => uci !== drawn.uci);
  return shapes.some(({ uci, kind }) => uci === drawn.uci && kind === drawn.kind) ? others : [...others, drawn];
}
