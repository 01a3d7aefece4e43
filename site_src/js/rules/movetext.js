/** Reads the main line of a game's move text, with its evals and clocks. The twin of chess_gpt/games/movetext.py. */

import { quoted, SkipError } from "./report.js";
import { MATE, MAX_CP } from "./score.js";

export const MAX_PLIES = 2000;
export const MAX_COMMENT_CHARS = 100_000;
export const MAX_NESTING = 100;

/** @typedef {"1-0" | "0-1" | "1/2-1/2"} Result */

/**
 * One game's moves as written, not yet checked against the rules. The arrays have an entry for each ply.
 * @typedef {object} MainLine
 * @property {string[]} moves
 * @property {number[]} scores White's centipawns after the ply, or NaN.
 * @property {number[]} clocks The mover's seconds left after the ply, or NaN.
 * @property {Result | null} result
 * @property {SkipError | null} fault
 */

/** @type {Map<string, Result>} */
const RESULTS = new Map([
  ["1-0", "1-0"],
  ["0-1", "0-1"],
  ["1/2-1/2", "1/2-1/2"],
  ["1/2", "1/2-1/2"],
]);

const TYPOGRAPHY = new Map([
  ...Array.from("♔♕♖♗♘♚♛♜♝♞×‐‑–—−", (sign, i) => /** @type {const} */ ([sign, "KQRBNKQRBNx-----"[i]])),
  ...Array.from("♙♟\ufe0f", (sign) => /** @type {const} */ ([sign, ""])),
  ["…", "..."],
  ["½", "1/2"],
  ["˝", "1/2"], // One byte is ½ in Windows-1252 and ˝ in Windows-1250.
]);
const END = String.raw`(?![\p{L}\p{N}_])`;
const TOKEN = new RegExp(
  [
    String.raw`(?<brace>\{)|;(?<remark>.*)|(?<open>\()|(?<close>\))`,
    String.raw`(?<castle>[O0o]-?[O0o](?:-?[O0o])?)${END}`,
    String.raw`(?<result>1 ?[-:] ?0|0 ?[-:] ?1|1/2(?: ?[-:] ?1/2)?|0\.5-0\.5|\*)${END}`,
    String.raw`(?<number>\d+) ?(?<dots>\.*)`,
    String.raw`(?<move>[NBRQKPnrqk]?[a-h]?[1-8]?[-x:]?[a-h][1-8])(?:[=/(]?(?<promotion>[NBRQnbrq])\)?)?(?:e\.?p\.?|N)?${END}`,
    String.raw`(?<pass>(?<![-+=/])--(?![-+=/])|Z0|@@@@)`,
    String.raw`^%.*|\$\d+|\[%[^\][]*\]|e\.p\.|(?:ep|N|TN|D|RR|mate)${END}`,
    String.raw`(?<word>\p{L}[^\s{}();]{0,200}|\})`,
  ].join("|"),
  "gmu",
);
const GAME_START = /\s*(?:[a-h][34]|N[acfh]3|[a-h]2-?[a-h][34]|N?[bg]1-?[acfh]3)(?!\w)/y;
const BRACE = /[{}]/g;
const EVAL = /\[%eval\s+(#?)([-+]?[.\d]{1,12})/;
const CLOCK = /\[%clk\s+([:.\d]{1,16})/;

/** @type {Record<string, [reason: string, message: string]>} */
export const FAULTS = {
  pass: ["null move", "The game has a null move, which the rules do not allow."],
  long: ["comment too long", `A comment is over the limit of ${MAX_COMMENT_CHARS} characters.`],
  deep: ["nested too deeply", `Variations or comments lie over ${MAX_NESTING} deep.`],
  unclosed: ["unclosed comment", "A comment is opened with { and never closed."],
  endless: ["game too long", `The game has too many half-moves: the limit is ${MAX_PLIES}.`],
  unfinished: ["unclosed side line", "A variation is opened with ( and never closed."],
};

/** @type {(fault?: SkipError | null) => MainLine} */
export const emptyLine = (fault = null) => ({ moves: [], scores: [], clocks: [], result: null, fault });

/** @type {(text: string) => boolean} Whether the text is only space and comments. */
export const holdsNoGame = (text) => text.replace(/\{[^{}]*\}|[;%].*/g, "").trim() === "";

/** @type {(text: string) => string} */
export const plain = (text) => text.replace(/[^\0-\x7f]/g, (sign) => TYPOGRAPHY.get(sign) ?? sign);

/**
 * A result in its standard spelling, or null for an unfinished game.
 * @param {string} text
 */
export function parseResult(text) {
  return RESULTS.get(plain(text).replaceAll(" ", "").replaceAll(":", "-").replaceAll("0.5", "1/2")) ?? null;
}

/**
 * Yields the game that follows the tags, if there were any, then each game that has none. Prose is passed over.
 * @param {string} text
 * @param {{ afterTags: boolean }} options
 * @returns {Generator<MainLine>}
 */
export function* readMainLines(text, { afterTags }) {
  let line = afterTags ? emptyLine() : null;
  let depth = 0;
  for (const [kind, value] of tokens(plain(text))) {
    if (kind === "first" && depth === 0) {
      if (line?.moves.length) yield line;
      if (!line || line.moves.length > 0) line = emptyLine();
    } else if (!line) {
      continue;
    } else if (kind === "result" && depth === 0) {
      yield { ...line, result: parseResult(value) };
      line = null;
    } else if (kind === "open" || kind === "close") {
      depth = Math.max(0, depth + (kind === "open" ? 1 : -1));
      if (depth > MAX_NESTING) return yield withFault(line, "deep");
    } else if (depth === 0 || ["long", "deep", "unclosed"].includes(kind)) {
      take(line, kind, value);
      if (line.moves.length > MAX_PLIES) return yield withFault(line, "endless");
    }
  }
  if (line) yield depth > 0 ? withFault(line, "unfinished") : line;
}

/** @type {(line: MainLine, kind: string) => MainLine} A line keeps its first fault. */
const withFault = (line, kind) => Object.assign(line, { fault: line.fault ?? new SkipError(...FAULTS[kind]) });

/**
 * @param {MainLine} line Added to.
 * @param {string} kind
 * @param {string} value
 */
function take(line, kind, value) {
  const last = line.moves.length - 1;
  if (kind === "move") {
    line.moves.push(value);
    line.scores.push(NaN);
    line.clocks.push(NaN);
  } else if (kind === "remark" && last >= 0) {
    const [score, clock] = [EVAL.exec(value), CLOCK.exec(value)];
    if (score) line.scores[last] = (score[1] ? mateScore : pawnScore)(Number(score[2]));
    if (clock) line.clocks[last] = clock[1].split(":").reduce((seconds, part) => seconds * 60 + Number(part), 0);
  } else if (kind === "word") {
    line.fault ??= new SkipError("unreadable move", `${quoted(value)} is not a move in English notation.`);
  } else if (kind in FAULTS) {
    withFault(line, kind);
  }
}

/** @type {(moves: number) => number} */
const mateScore = (moves) => (moves < 0 ? -1 : 1) * (MATE - Math.min(Math.abs(moves), 1000));
/** @type {(pawns: number) => number} */
const pawnScore = (pawns) => Math.max(-MAX_CP, Math.min(MAX_CP, Math.round(pawns * 100))) + 0;

/**
 * Signs such as `+=` and `±` match nothing, and so drop out.
 * @param {string} text
 * @param {{ signs?: boolean }} [options] Whether to yield what would drop out, as the kind "signs".
 * @returns {Generator<[kind: string, value: string]>}
 */
export function* tokens(text, { signs = false } = {}) {
  // The standard has no comments within comments, but people type them.
  const nested = text.split("{").length === text.split("}").length;
  let at = 0;
  for (let token; (token = matchFrom(TOKEN, text, at));) {
    const groups = token.groups ?? {};
    if (signs) yield ["signs", text.slice(at, token.index)];
    at = token.index + token[0].length;
    if (groups.move) {
      yield moveToken(groups.move, groups.promotion);
    } else if (groups.number) {
      if (groups.number === "1" && groups.dots.length < 2 && matchFrom(GAME_START, text, at)) yield ["first", ""];
    } else if (groups.brace) {
      const [kind, end] = commentEnd(text, at, nested);
      yield [kind, text.slice(at, end)];
      at = end;
    } else if (groups.castle) {
      yield ["move", groups.castle.replaceAll("-", "").length === 2 ? "O-O" : "O-O-O"];
    } else {
      const kind = ["remark", "open", "close", "result", "pass", "word"].find((name) => groups[name]);
      if (kind) yield [kind, groups[kind]];
      else if (signs) yield ["signs", token[0]];
    }
  }
  if (signs) yield ["signs", text.slice(at)];
}

/**
 * @param {string} written
 * @param {string | undefined} promotion
 * @returns {[kind: string, value: string]}
 */
function moveToken(written, promotion) {
  const move = written.replace("-", "").replace(":", "x").replace(/^P/, "");
  if (/^([ac-h])\1\d$/.test(move)) return ["word", move]; // No pawn's step is written cc3.
  const spelled = /^[nrqk]/.test(move) ? move[0].toUpperCase() + move.slice(1) : move;
  // Off the last ranks, an N marks a novelty.
  return ["move", promotion && /[18]$/.test(move) ? `${spelled}=${promotion.toUpperCase()}` : spelled];
}

/**
 * @param {string} text
 * @param {number} start
 * @param {boolean} nested
 * @returns {[kind: string, end: number]}
 */
function commentEnd(text, start, nested) {
  let depth = 1;
  for (let brace = matchFrom(BRACE, text, start); brace; brace = BRACE.exec(text)) {
    depth += brace[0] === "}" ? -1 : Number(nested);
    if (depth > MAX_NESTING) return ["deep", text.length];
    if (depth === 0) return [brace.index - start > MAX_COMMENT_CHARS ? "long" : "remark", brace.index + 1];
  }
  return ["unclosed", text.length];
}

/**
 * @param {RegExp} pattern Global to search from `start`, or sticky to match there.
 * @param {string} text
 * @param {number} start
 */
export function matchFrom(pattern, text, start) {
  pattern.lastIndex = start;
  return pattern.exec(text);
}
