// Reads PGN whole: variations, comments and glyphs too. It shares its tokens with rules/pgn.js, and so its tolerance.

/** @import { Position } from "../rules/position.js" */
/** @import { Node } from "./tree.js" */
import { parseFen } from "../rules/fen.js";
import { FAULTS, MAX_NESTING, MAX_PLIES, parseResult, plain, tokens } from "../rules/movetext.js";
import { pushRecorded } from "../rules/parse-move.js";
import { splitGames } from "../rules/pgn.js";
import { START_FEN } from "../rules/position.js";
import { quoted } from "../rules/report.js";
import { splitSections } from "../rules/sections.js";
import { gameInfo, respellTags } from "../rules/tags.js";
import { breathe } from "../runtime/async.js";
import { messageOf } from "../runtime/errors.js";
import { GLYPHS } from "./notes.js";
import { makeNode, NULL_MOVE } from "./tree.js";

/** @typedef {{ tags: Record<string, string>, root: Node }} Tree One game of a PGN. */

/** The page gets a turn after so many tokens, which take a few milliseconds. */
const TOKENS_A_SLICE = 1000;
const TYPED_SIGNS = {
  "⩲": 14,
  "+/=": 14,
  "⩱": 15,
  "=/+": 15,
  "+/-": 16,
  "-/+": 17,
  "+-": 18,
  "-+": 19,
  "⨀": 22,
  TN: 146,
};
const NAG_OF_SIGN = new Map([
  ...[...GLYPHS].reverse().map(([nag, { sign }]) => /** @type {const} */ ([sign, nag])),
  ...Object.entries(TYPED_SIGNS),
]);
const SIGNS = [...NAG_OF_SIGN.keys()].sort((a, b) => b.length - a.length);
const SIGN = new RegExp(`\\$\\d+|${SIGNS.map((sign) => sign.replace(/[+?]/g, "\\$&")).join("|")}`, "g");

/**
 * @typedef {object} Branch A line that is being read.
 * @property {Node} node Its latest move or, before the first, the position that it starts from.
 * @property {Node | null} parent Of its latest move; null before the first.
 * @property {Position} position
 * @property {number} ply
 * @property {string[]} leading The comments before its first move.
 */

/** Builds one game's tree. The nodes are its own until `finish`, so it changes them in place. */
class TreeBuilder {
  /** @type {string | null} Why the game cannot be kept. */
  fault = null;
  /** @type {string[]} Why variations were kept only as words. */
  flaws = [];
  hasMoves = false;
  /** As written after the moves. */
  result = "";
  /** How many variations are open. */
  depth = 0;
  /** @type {Branch[]} */
  #branches = [];
  /** @type {string[] | null} The rest of a variation that cannot be played. */
  #words = null;
  #afterCheck = false;

  /** @param {Map<string, string>} tags */
  constructor(tags) {
    this.tags = Object.fromEntries(tags);
    let fen = START_FEN;
    try {
      fen = gameInfo(tags, null).fen ?? fen;
    } catch (error) {
      this.fault = messageOf(error);
    }
    this.root = makeNode(fen);
    this.#branches.push({ node: this.root, parent: null, position: parseFen(fen), ply: 0, leading: [] });
  }

  get #branch() {
    return this.#branches[this.#branches.length - 1];
  }

  /** @type {(kind: string, value: string) => void} */
  take(kind, value) {
    if (kind === "open") this.depth++;
    if (kind === "close") this.depth = Math.max(0, this.depth - 1);
    if (kind === "move" || kind === "pass") this.hasMoves = true;
    if (this.depth > MAX_NESTING) this.fault ??= FAULTS.deep[1];
    if (kind !== "pass" && kind in FAULTS) this.fault ??= FAULTS[kind][1];
    if (this.fault) return;
    if (kind === "close" && this.depth === this.#branches.length - 2) this.#close();
    else if (this.#words) this.#words.push(value);
    else if (kind === "open") this.#open();
    else if (kind === "remark") this.#comment(value);
    else if (kind === "signs") this.#glyphs(value);
    else if (kind === "move" || kind === "pass") this.#move(kind, value);
    else if (kind === "word") this.#refuse(value, `${quoted(value)} is not a move in English notation.`);
  }

  /** @returns {Tree} */
  finish() {
    if (this.depth > 0) this.fault ??= FAULTS.unfinished[1];
    const tags = { ...this.tags, Result: parseResult(this.tags.Result ?? "") ?? parseResult(this.result) ?? "*" };
    return { tags: this.root.fen === START_FEN ? tags : { ...tags, SetUp: "1", FEN: this.root.fen }, root: this.root };
  }

  #open() {
    const { node, parent, ply } = this.#branch;
    const from = parent ?? node;
    this.#branches.push({ node: from, parent: null, position: parseFen(from.fen), ply: ply - 1, leading: [] });
    if (!parent) this.#refuse("", "A variation has no move before it.");
  }

  #close() {
    const { parent, leading } = this.#branch;
    const words = this.#words
      ?.join(" ")
      .replace(/\s+/g, " ")
      .replace(/ (?=[+#!?])/g, "")
      .trim();
    this.#words = null;
    if (words && parent) this.#comment(words);
    this.#branches.pop();
    if (!parent) for (const comment of words ? [...leading, words] : leading) this.#comment(comment);
  }

  /** @param {string} comment */
  #comment(comment) {
    const { node, parent, leading } = this.#branch;
    if (parent || this.#branches.length === 1) node.comments = [...node.comments, comment];
    else leading.push(comment);
  }

  /** @param {string} text */
  #glyphs(text) {
    const signs = this.#afterCheck ? text.replace(/^\+/, "") : text;
    this.#afterCheck = false;
    if (signs.startsWith("%")) return;
    if (signs.startsWith("[%")) return this.#comment(signs);
    const { node } = this.#branch;
    for (const sign of signs.match(SIGN) ?? []) {
      const nag = NAG_OF_SIGN.get(sign) ?? Number(sign.slice(1));
      if (!node.nags.includes(nag)) node.nags = [...node.nags, nag];
    }
  }

  /** @type {(kind: string, text: string) => void} */
  #move(kind, text) {
    const branch = this.#branch;
    if (branch.ply >= MAX_PLIES) return void (this.fault = FAULTS.endless[1]);
    let move = NULL_MOVE;
    try {
      if (kind === "pass") branch.position = passed(branch.position);
      else move = pushRecorded(branch.position, text);
    } catch (error) {
      return this.#refuse(text, messageOf(error));
    }
    const node = { ...makeNode(branch.position.fen(), move), startingComments: branch.leading };
    branch.node.children = [...branch.node.children, node];
    Object.assign(branch, { parent: branch.node, node, ply: branch.ply + 1, leading: [] });
    this.#afterCheck = /[+#]$/.test(node.san);
  }

  /** @type {(text: string, cause: string) => void} A fault costs the game only if it is in the main line. */
  #refuse(text, cause) {
    if (this.depth === 0) this.fault = cause;
    else [this.#words, this.flaws] = [[text], [...this.flaws, cause]];
  }
}

/** @param {Position} position */
function passed(position) {
  if (position.inCheck()) throw new Error(`Move ${position.fullmove} is a null move, made in check.`);
  const [placement, turn, castling] = position.fen().split(" ");
  const counters = [position.halfmoves + 1, position.fullmove + (turn === "b" ? 1 : 0)];
  return parseFen([placement, turn === "w" ? "b" : "w", castling, "-", ...counters].join(" "));
}

/**
 * Moves are read with their typography made plain, and comments just as they were written.
 * @param {string} text
 * @returns {Generator<[kind: string, value: string]>}
 */
function* tokensWithComments(text) {
  const simple = plain(text);
  const written = simple === text ? null : [...tokens(text)].filter(([kind]) => kind === "remark").reverse();
  for (const [kind, value] of tokens(simple, { signs: true })) {
    if (kind !== "remark") yield [kind, value];
    else yield [kind, withoutBraces((written?.pop()?.[1] ?? value).replace(/^ | ?\}$/g, ""))];
  }
}

/** @type {(comment: string) => string} The standard has no comments within comments. */
const withoutBraces = (text) => (text.includes("}") ? text.replaceAll("{", "(").replaceAll("}", ")") : text);

/**
 * @param {string} text
 * @param {boolean} bare Whether it is one game, though it has no tags or move numbers.
 * @returns {AsyncGenerator<TreeBuilder>} One for each game.
 */
async function* builders(text, bare) {
  let count = 0;
  for (const section of splitSections(text)) {
    let builder = new TreeBuilder(respellTags(section.tags));
    // Before a game and after its result there may be prose, of which only comments are kept.
    let inGame = section.tags.size > 0 || bare;
    for (const [kind, value] of tokensWithComments(section.text)) {
      if (++count % TOKENS_A_SLICE === 0) await breathe();
      if (kind === "first" && builder.depth === 0) {
        if (builder.hasMoves || builder.result) {
          yield builder;
          builder = new TreeBuilder(new Map());
        }
        inGame = true;
      } else if (kind === "result" && builder.depth === 0) {
        if (inGame) builder.result = value;
        inGame = false;
      } else if (inGame || kind === "remark") {
        builder.take(kind, value);
      }
    }
    if (inGame || builder.result) yield builder;
  }
}

/**
 * @param {string} text PGN, of any size.
 * @param {{ bare?: boolean }} [options]
 * @returns {Promise<{ trees: Tree[], skipped: string[], flaws: string[] }>} With why each other game was left out,
 *   and why any variation was kept only as a comment.
 */
export async function readPgn(text, { bare = false } = {}) {
  /** @type {Awaited<ReturnType<typeof readPgn>>} */
  const read = { trees: [], skipped: [], flaws: [] };
  for await (const builder of builders(text.replace(/\r\n?/g, "\n").trim(), bare)) {
    const tree = builder.finish();
    const where = `Game ${read.trees.length + read.skipped.length + 1}`;
    if (builder.fault) read.skipped.push(`${where}: ${builder.fault}`);
    else read.trees.push(tree);
    if (!builder.fault) read.flaws.push(...builder.flaws.map((flaw) => `${where}: ${flaw}`));
  }
  return read;
}

/**
 * Reads what a user gives: PGN, a bare list of moves, or FEN or EPD lines. Throws the cause if none of it can be kept.
 * @param {string} text
 * @returns {ReturnType<typeof readPgn>}
 */
export async function readImport(text) {
  const games = splitGames(text);
  const fens = games.map(({ headers, moves }) =>
    headers.size === 1 && moves.length === 0 ? headers.get("FEN") : null,
  );
  const positions = !/\[ *FEN/i.test(text) && fens.every(Boolean);
  if (positions) text = fens.map((fen) => `[FEN "${parseFen(fen ?? "").fen()}"]\n*`).join("\n");
  let read = await readPgn(text);
  if (read.trees.length + read.skipped.length === 0) read = await readPgn(text, { bare: true });
  if (read.trees.length === 0) throw new Error(read.skipped[0].replace(games.length === 1 ? /^Game 1: / : "", ""));
  return read;
}
