/** Reads PGN as people have it, and keeps each game's tags and main line. The twin of chess_gpt/games/pgn.py. */

/** @import { Guess } from "./charset.js" */
/** @import { Move } from "./moves.js" */
/** @import { MainLine } from "./movetext.js" */
/** @import { Report } from "./report.js" */
/** @import { GameInfo } from "./tags.js" */
import { decodeText } from "./charset.js";
import { parseFen } from "./fen.js";
import { emptyLine, readMainLines } from "./movetext.js";
import { AmbiguousMoveError, findRecorded } from "./parse-move.js";
import { START_FEN } from "./position.js";
import { SkipError } from "./report.js";
import { MATE } from "./score.js";
import { splitSections } from "./sections.js";
import { gameInfo, isPractice, respellTags } from "./tags.js";

export const MAX_IMPORT_BYTES = 2_000_000;

/** @typedef {MainLine & { headers: Map<string, string> }} PgnGame A game as written, with all its tags in order. */
/** @typedef {GameInfo & { moves: Move[], scores: number[], clocks: number[] }} CheckedGame A legal game. */

const FEN_START = /^(FEN:? *)?"?[a-z\d]+(\/[a-z\d]*){2}/i;
const HINT = "Give a PGN, a list of moves or a FEN.";

/** @type {(text: string) => string} */
const withPlainLines = (text) => text.replace(/\r\n?/g, "\n");

/**
 * @param {string} text
 * @returns {Generator<PgnGame>}
 */
function* writtenGames(text) {
  for (const section of splitSections(withPlainLines(text))) {
    let headers = respellTags(section.tags);
    for (const line of readMainLines(section.text, { afterTags: headers.size > 0 })) {
      yield { ...line, headers };
      headers = new Map();
    }
  }
}

/**
 * Plays a game through. One with no moves passes, since it may be a position.
 * @param {PgnGame} pgn
 * @returns {CheckedGame}
 * @throws {SkipError} Unless it is legal, standard chess.
 */
export function checkGame({ headers, moves: written, scores: stated, clocks, result, fault }) {
  const info = gameInfo(headers, result);
  if (fault) throw fault;
  const position = parseFen(info.fen ?? START_FEN);
  const first = position.turn === "w" ? 0 : 1;
  // "#0" follows checkmate, and has no sign to say whose.
  const scores = stated.map((score, ply) => (Math.abs(score) === MATE ? (-1) ** (first + ply) * MATE : score));
  try {
    const moves = written.map((text) => {
      const move = findRecorded(position, position.legalMoves(), text);
      position.push(move);
      return move;
    });
    return { ...info, moves, scores, clocks };
  } catch (error) {
    const { cause, message } = /** @type {Error} */ (error);
    throw new SkipError(cause instanceof AmbiguousMoveError ? "ambiguous move" : "illegal move", message);
  }
}

/**
 * Yields the legal games of standard chess one at a time, and counts them and the others as `chess-gpt games` does.
 * @param {string} text
 * @param {Report} report
 * @returns {Generator<CheckedGame>}
 */
export function* readGames(text, report) {
  for (const pgn of writtenGames(text)) {
    let game;
    try {
      game = checkGame(pgn);
      if (game.moves.length === 0) throw new SkipError("no moves", "That game has no moves.");
      if (isPractice(game.headers)) throw new SkipError("against a coach or computer", "That game was practice.");
    } catch (error) {
      if (!(error instanceof SkipError)) throw error;
      report.skip(error.reason);
      continue;
    }
    report.read++;
    report.plies += game.moves.length;
    yield game;
  }
}

/**
 * Splits PGN, a bare list of moves, or FEN or EPD lines into games, for `checkGame`.
 * @param {string} text
 * @returns {PgnGame[]} At least one.
 */
export function splitGames(text) {
  checkSize(text.length, MAX_IMPORT_BYTES);
  const trimmed = withPlainLines(text.trim());
  if (trimmed === "") throw new Error(`It is empty. ${HINT}`);
  if (FEN_START.test(trimmed)) {
    const lines = trimmed.split(/\n\s*/);
    const fens = lines.every((line) => FEN_START.test(line)) ? lines : [trimmed];
    return fens.map((fen) => ({ ...emptyLine(), headers: new Map([["FEN", fen]]) }));
  }
  const games = [...writtenGames(trimmed)];
  if (games.length > 0) return games;
  const [bare] = readMainLines(trimmed, { afterTags: true });
  if (bare.moves.length === 0 && !bare.fault) throw new Error(`No moves were found. ${HINT}`);
  return [{ ...bare, headers: new Map() }];
}

/**
 * @param {number} bytes
 * @param {number} maxBytes
 */
function checkSize(bytes, maxBytes) {
  if (bytes > maxBytes) throw new Error(`That is over the limit of ${maxBytes / 1e6} MB. Split it into smaller files.`);
}

/**
 * @param {File} file
 * @param {number} [maxBytes]
 * @param {object} [options]
 * @param {string | null} [options.encoding] For what is neither UTF-8 nor UTF-16: a value of `CODE_PAGES`.
 * @param {(guess: Guess) => void} [options.onGuess] Called if the file needed one, so that the user can name another.
 * @returns {Promise<string>}
 */
export async function readPgnFile(file, maxBytes = MAX_IMPORT_BYTES, { encoding, onGuess } = {}) {
  checkSize(file.size, maxBytes);
  const { text, guess } = decodeText(new Uint8Array(await file.arrayBuffer()), encoding);
  if (text.slice(0, 1024).includes("\0"))
    throw new Error(`${file.name} is not text. Unpack it if it is compressed, or export the games as PGN.`);
  if (guess) onGuess?.(guess);
  return text;
}
