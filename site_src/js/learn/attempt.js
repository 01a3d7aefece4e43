// A try at a puzzle or a drill: it judges the player's moves, and answers them or takes them back.

/** @import { Ply } from "../game/types.js" */
import { signal } from "@preact/signals";
import { makePlyAndPlay, turnOf } from "../game/record.js";
import { parseFen } from "../rules/fen.js";

/** Long enough to see one's own move land before it is answered or taken back. */
const REPLY_MS = 450;

/** @typedef {"start" | "checking" | "unchecked" | "shown" | "right" | "wrong" | "solved"} Status */

/**
 * @typedef {object} Task
 * @property {string} fen
 * @property {readonly string[]} moves As UCI.
 * @property {number} given How many of them are played before the player's first.
 * @property {(uci: string) => Promise<boolean>} [isRight] With it, one move is asked for, and others may do as well.
 */

/** @typedef {{ moves: readonly string[], clean: boolean, solved: boolean }} Progress All that a reload needs. */

/** @type {(fen: string, moves: readonly string[]) => Ply[]} Throws the cause if a move cannot be played. */
export function pliesOf(fen, moves) {
  const position = parseFen(fen);
  return moves.map((move) => makePlyAndPlay(position, move));
}

export class Attempt {
  /** @type {Progress} */
  progress;
  #state;
  #task;
  #onChange;

  /**
   * Throws the cause if the task's moves cannot be played.
   * @param {Task} task
   * @param {(attempt: Attempt) => void} onChange
   * @param {Progress} [progress]
   */
  constructor(task, onChange, progress = { moves: task.moves.slice(0, task.given), clean: true, solved: false }) {
    this.#task = task;
    this.#onChange = onChange;
    this.progress = progress;
    this.startFen = task.fen;
    this.player = turnOf(pliesOf(task.fen, task.moves)[task.given - 1]?.fen ?? task.fen);
    const status = /** @type {Status} */ (progress.solved ? "solved" : "start");
    this.#state = signal({ plies: pliesOf(task.fen, progress.moves), status });
  }

  /** @returns {readonly Ply[]} With a move that is still to be answered, or taken back. */
  get plies() {
    return this.#state.value.plies;
  }

  get status() {
    return this.#state.value.status;
  }

  /** Whether it has gone without a wrong move or help. */
  get clean() {
    return this.progress.clean;
  }

  /** @returns {string | null} The move that is wanted now, as UCI. */
  get wanted() {
    const asking = this.status !== "solved" && turnOf(this.plies.at(-1)?.fen ?? this.startFen) === this.player;
    return asking ? this.#task.moves[this.plies.length] : null;
  }

  /** Counts as help. */
  reveal() {
    if (!this.wanted) return;
    this.progress = { ...this.progress, clean: false };
    this.#show(this.progress.moves, "shown");
  }

  /** @param {string} uci A legal move. Resolves once it has been answered. */
  async play(uci) {
    const { wanted, progress } = this;
    if (!wanted) return;
    const { fen, moves: line, isRight } = this.#task;
    const tried = [...progress.moves, uci];
    // Any mate will do, as on Lichess.
    const mate = pliesOf(fen, tried)[tried.length - 1].san.endsWith("#");
    /** @type {boolean | null} Null if the judge failed. */
    let right = mate || uci === wanted;
    if (!right && isRight) {
      this.#show(tried, "checking");
      right = await isRight(uci).catch(() => null);
    }
    const solved = Boolean(right && (mate || isRight || tried.length >= line.length - 1));
    const moves = solved ? tried : right ? [...tried, line[tried.length]] : progress.moves;
    this.progress = { moves, solved, clean: progress.clean && right !== false };
    this.#show(tried, solved ? "solved" : right ? "right" : right === null ? "unchecked" : "wrong");
    if (solved) return;
    await new Promise((resolve) => setTimeout(resolve, REPLY_MS));
    this.#state.value = { plies: pliesOf(fen, moves), status: this.status };
  }

  /** @type {(moves: readonly string[], status: Status) => void} */
  #show(moves, status) {
    this.#state.value = { plies: pliesOf(this.#task.fen, moves), status };
    this.#onChange(this);
  }
}
