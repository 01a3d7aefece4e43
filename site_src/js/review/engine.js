// Stockfish, asked over UCI, one search at a time.

/** @import { Game } from "../game/types.js" */
import { piecesOf } from "../rules/pieces.js";
import { MATE } from "../rules/score.js";
import { SearchQueue } from "./queue.js";

/** @typedef {Pick<Game, "startFen" | "plies"> & { timeControl?: string | null }} Line The position after some moves, with its history. */

/**
 * @typedef {object} Evaluation
 * @property {number} score The mover's, in centipawns. A mate in n is MATE - n, negated for the side being mated.
 * @property {string[]} line The best play, as UCI. Empty if the game is over.
 * @property {number} nodes How far it was searched.
 */

/**
 * @typedef {object} SearchOptions
 * @property {AbortSignal} signal
 * @property {readonly string[]} [only] Chooses among these moves.
 * @property {boolean} [fresh] Forgets earlier searches, so that the same question always has the same answer.
 * @property {boolean} [urgent] It is about the position on the board, and goes before a game's review.
 * @property {boolean} [background] Nobody is watching it, so it goes last.
 */

/**
 * @typedef {object} Engine
 * @property {string} name
 * @property {(line: Line, nodes: number, options: SearchOptions) => Promise<Evaluation>} search Where there is a legal move.
 * @property {(line: Line, nodes: number, count: number, options: SearchOptions) => Promise<Evaluation[]>} lines Of that many moves, best first.
 */

/** @typedef {{ send: (command: string) => void, close: () => void }} Connection */
/** @typedef {(hear: (text: string) => void, fail: (error: Error) => void) => Connection} Connect Starts the program. */

/**
 * Lichess's curve and thresholds were fitted to older Stockfishes, which gave the same advantage more centipawns.
 * On Lichess's analysed games the two agree near equality, and part by this ratio beyond it.
 */
const [EQUAL_CP, CP_RATIO] = [50, 1.3];
const LINE_PLIES = 12;

/** @param {string} fen Stockfish refuses more promoted pieces than there are missing pawns. */
export function stockfishAccepts(fen) {
  const pieces = [...piecesOf(fen).values()];
  return ["w", "b"].every((color) => {
    const beyond = (/** @type {string} */ kind, /** @type {number} */ usual) =>
      Math.max(0, pieces.filter((piece) => piece === color + kind).length - usual);
    return beyond("p", 0) + beyond("n", 2) + beyond("b", 2) + beyond("r", 2) + beyond("q", 1) <= 8;
  });
}

/** @param {Line} line */
function positionCommand({ startFen, plies }) {
  // It also refuses counters that no game reaches.
  const fields = startFen.split(" ");
  const fen = [...fields.slice(0, 4), Math.min(Number(fields[4]), 100), 1].join(" ");
  return `position fen ${fen} moves ${plies.map(({ uci }) => uci).join(" ")}`;
}

/**
 * @param {readonly string[]} output Of one search.
 * @param {number} nodes
 * @param {number} count
 * @returns {Evaluation[]}
 */
function parseSearch(output, nodes, count) {
  const reports = output.flatMap((text) => {
    const match = / multipv (\d+) score (cp|mate) (-?\d+)( \w+bound)? .*?\bpv (.+)/.exec(text);
    if (!match) return [];
    const [, place, unit, written, bound, line] = match;
    const value = Number(written);
    const cp = value + Math.sign(value) * Math.round((CP_RATIO - 1) * Math.max(0, Math.abs(value) - EQUAL_CP));
    return { place, bound, score: unit === "cp" ? cp : Math.sign(value) * MATE - value, line: line.split(" ") };
  });
  const best = output[output.length - 1].split(" ")[1];
  const placed = new Map(reports.map(({ place, line }) => [place, line[0]]));
  const found = [...new Set([best, ...placed.values()])].slice(0, count).map((uci) => {
    // A search that is cut short may end on a bound, with a line of two moves.
    const own = reports.filter(({ line }) => line[0] === uci);
    const report = own.findLast(({ bound }) => !bound) ?? own.at(-1);
    if (!report) throw new Error("Stockfish gave no evaluation.");
    return { score: report.score, line: report.line.slice(0, LINE_PLIES), nodes };
  });
  return found.sort((a, b) => b.score - a.score);
}

/** @implements {Engine} */
export class Stockfish {
  name = "Stockfish";
  /** @type {Error | null} Why it takes no more requests. */
  closed = null;
  #connection;
  #queue = new SearchQueue();
  /** @type {{ last: string, output: string[], resolve: (output: string[]) => void, reject: (error: Error) => void } | null} */
  #pending = null;

  /** @param {Connect} connect */
  constructor(connect) {
    this.#connection = connect(
      (text) => this.#hear(text),
      (error) => this.close(error),
    );
    /** Rejects if the program does not start. */
    this.ready = this.#ask(["uci"], "uciok");
  }

  /** @type {Engine["search"]} */
  async search(line, nodes, options) {
    return (await this.lines(line, nodes, 1, options))[0];
  }

  /** @type {Engine["lines"]} */
  async lines(line, nodes, count, { signal, only, fresh, urgent, background }) {
    const commands = [
      ...(fresh ? ["ucinewgame"] : []),
      `setoption name MultiPV value ${count}`,
      positionCommand(line),
      `go nodes ${nodes}${only ? ` searchmoves ${only.join(" ")}` : ""}`,
    ];
    const stop = () => this.closed || this.#connection.send("stop");
    const task = async (/** @type {AbortSignal} */ stopping) => {
      stopping.addEventListener("abort", stop);
      return this.#ask(commands, "bestmove").finally(() => stopping.removeEventListener("abort", stop));
    };
    await this.ready;
    return parseSearch(await this.#queue.run(task, { signal, rank: urgent ? 0 : background ? 2 : 1 }), nodes, count);
  }

  /** @param {Error} reason Given to the searches that are pending, and to later ones. */
  close(reason) {
    this.closed ??= reason;
    this.#connection.close();
    this.#pending?.reject(reason);
  }

  /**
   * @param {readonly string[]} commands
   * @param {string} last How the last line of the answer begins.
   * @returns {Promise<string[]>}
   */
  #ask(commands, last) {
    return new Promise((resolve, reject) => {
      if (this.closed) throw this.closed;
      this.#pending = { last, output: [], resolve, reject };
      for (const command of commands) this.#connection.send(command);
    });
  }

  /** @param {string} text */
  #hear(text) {
    if (text.includes("CRITICAL ERROR")) return this.close(new Error(`Stockfish stopped: ${text}`));
    this.#pending?.output.push(text);
    if (this.#pending && text.startsWith(this.#pending.last)) this.#pending.resolve(this.#pending.output);
  }
}
