// One player's games out of PGN, and back into it.

/** @import { Guess } from "../rules/charset.js" */
/** @import { PlayerGame } from "./games.js" */
import { clockTag, tagPair } from "../game/pgn.js";
import { numberedLine } from "../game/record.js";
import { nameKey, withoutCopies } from "../rules/copies.js";
import { parseFen } from "../rules/fen.js";
import { readGames, readPgnFile } from "../rules/pgn.js";
import { START_FEN } from "../rules/position.js";
import { Report } from "../rules/report.js";
import { makeSanLine } from "../rules/san.js";
import { breathe } from "../runtime/async.js";
import { moveOfUci, playerGame } from "./games.js";

/** @typedef {{ signal?: AbortSignal, onProgress?: (games: number) => void }} Job */

/** @typedef {string | File | { file: File, encoding: string }} Source PGN. The encoding serves for what is not Unicode. */

/** @typedef {Omit<PlayerGame, "order">} NewGame */

const MAX_MB = 200;
const GAMES_A_BREATH = 200;

/**
 * @param {readonly Source[]} sources
 * @returns {Promise<{ texts: string[], guesses: (Guess | null)[] }>} A guess for each file that needed a code page.
 */
export async function textsOf(sources) {
  const files = sources.map((source) =>
    typeof source === "string" || source instanceof Blob ? { file: source, encoding: null } : source,
  );
  const bytes = files.reduce((sum, { file }) => sum + (typeof file === "string" ? file.length : file.size), 0);
  if (bytes > MAX_MB * 1e6) throw new Error(`That is over the limit of ${MAX_MB} MB. Give fewer games at a time.`);
  const guesses = files.map(() => /** @type {Guess | null} */ (null));
  const texts = files.map(async ({ file, encoding }, index) =>
    typeof file === "string"
      ? file
      : readPgnFile(file, Infinity, { encoding, onGuess: (guess) => (guesses[index] = guess) }),
  );
  return { texts: await Promise.all(texts), guesses };
}

/**
 * @param {readonly string[]} texts
 * @param {string} name
 * @param {Job} [job]
 * @returns {Promise<{ byText: NewGame[][], report: Report }>} The report counts everyone's games.
 */
export async function readPlayerGames(texts, name, { signal, onProgress } = {}) {
  const [report, key] = [new Report(), nameKey(name)];
  const byText = [];
  for (const text of texts) {
    /** @type {NewGame[]} */
    const games = [];
    /** @type {Map<string, number>} */
    const copies = new Map();
    for (const read of readGames(text, report)) {
      const color = nameKey(read.white) === key ? "w" : nameKey(read.black) === key ? "b" : null;
      if (color) {
        const game = playerGame(read, color);
        // Equal games need ids of their own, in case they are not copies.
        const copy = game.tags.UTCTime ? 0 : (copies.get(game.id) ?? 0);
        copies.set(game.id, copy + 1);
        games.push(copy ? { ...game, id: `${game.id}-${copy}` } : game);
      }
      if (report.read % GAMES_A_BREATH > 0) continue;
      onProgress?.(report.read);
      await breathe();
      signal?.throwIfAborted();
    }
    byText.push(games);
  }
  return { byText, report };
}

/**
 * @param {readonly PlayerGame[]} stored
 * @param {readonly NewGame[][]} byText
 * @returns {NewGame[]} Those that are no copy of a stored game, or of one in an earlier text.
 */
export const newAmong = (stored, byText) =>
  byText.reduce((fresh, games) => [...fresh, ...withoutCopies([...stored, ...fresh], games)], []);

/**
 * With its tags and clocks.
 * @param {PlayerGame} game
 */
export function writeGame({ tags, startFen, moves, clocksS, result }) {
  const fen = startFen ?? START_FEN;
  const sans = makeSanLine(parseFen(fen), moves.split(" ").map(moveOfUci));
  const timed = sans.map((san, ply) =>
    clocksS[ply] == null ? san : `${san} {[%clk ${clockTag(1000 * clocksS[ply])}]}`,
  );
  const head = Object.entries(tags).map(([tag, value]) => `${tagPair(tag, value)}\n`);
  return `${head.join("")}\n${numberedLine(fen, timed)} ${result ?? "*"}\n\n`;
}
