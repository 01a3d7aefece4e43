// A try at a task: it has the player's moves judged, answers them or takes them back, and gives hints.

/** @import { Ply } from "../game/types.js" */
/** @import { Line } from "../review/engine.js" */
/** @import { Note, Ruling, Task } from "./tasks.js" */
import { signal } from "@preact/signals";
import { fenAt, makePlyAndPlay, turnOf } from "../game/record.js";
import { parseFen } from "../rules/fen.js";
import { messageOf } from "../runtime/errors.js";

/** Long enough to see one's own move land before it is answered or taken back. */
const REPLY_MS = 450;

/** @typedef {"start" | "checking" | "unchecked" | "hinting" | "hinted" | Ruling["status"]} Status */
/** @typedef {{ moves: readonly string[], clean: boolean, ended?: "solved" | "lost" }} Progress All that a reload needs. */

/**
 * @typedef {object} View
 * @property {readonly Ply[]} plies With a move that is still to be answered, or taken back.
 * @property {Status} status
 * @property {Note | null} note A hint, or what there is to say of the last move.
 * @property {number} hintsLeft In this position, once the first has been given.
 */

/** @type {(fen: string, moves: readonly string[]) => Line} Throws the cause if a move cannot be played. */
export function lineOf(fen, moves) {
  const position = parseFen(fen);
  return { startFen: fen, plies: moves.map((move) => makePlyAndPlay(position, move)) };
}

export class Attempt {
  /** @type {Progress} */
  progress;
  #view;
  #task;
  #onChange;
  /** Of the work for the latest move or hint. */
  #working = new AbortController();

  /**
   * Throws the cause if the moves so far cannot be played.
   * @param {Task} task
   * @param {(progress: Progress, before: Progress) => void} onChange
   * @param {Progress} [progress]
   */
  constructor(task, onChange, progress = { moves: task.given, clean: true }) {
    this.#task = task;
    this.#onChange = onChange;
    this.progress = progress;
    this.startFen = task.fen;
    this.player = turnOf(fenAt(lineOf(task.fen, task.given)));
    const { plies } = lineOf(task.fen, progress.moves);
    this.#view = signal(/** @type {View} */ ({ plies, status: progress.ended ?? "start", note: null, hintsLeft: 0 }));
  }

  get view() {
    return this.#view.value;
  }

  /** Whether it waits for the player's move. */
  get asking() {
    return turnOf(fenAt({ startFen: this.startFen, plies: this.view.plies })) === this.player && !this.progress.ended;
  }

  /** Gives the next step of the hint, which counts as help. */
  async hint() {
    if (!this.asking) return;
    const { plies, status, hintsLeft } = this.view;
    if (status !== "hinted") this.#show({ status: "hinting", note: null });
    await this.#work(async (signal) => {
      const steps = await this.#task.hints({ startFen: this.startFen, plies }, signal);
      signal.throwIfAborted();
      const left = Math.max(0, (status === "hinted" ? hintsLeft : steps.length) - 1);
      this.#keep({ clean: false });
      this.#show({ status: "hinted", note: steps[steps.length - 1 - left], hintsLeft: left });
    });
  }

  /** @param {string} uci A legal move. Resolves once it has been answered or explained. */
  async play(uci) {
    if (!this.asking) return;
    const tried = [...this.progress.moves, uci];
    const line = lineOf(this.startFen, tried);
    this.#show({ plies: line.plies, status: "checking", note: null });
    await this.#work(async (signal) => {
      const pause = new Promise((resolve) => setTimeout(resolve, REPLY_MS));
      const { status, reply, note = null } = await this.#task.rule(line, signal);
      signal.throwIfAborted();
      const ended = status === "solved" || status === "lost" ? status : undefined;
      const moves = ended || status === "right" ? tried.concat(reply ?? []) : this.progress.moves;
      this.#keep({ moves, ended, clean: this.progress.clean && status !== "wrong" && status !== "lost" });
      this.#show({ status, note });
      if (ended && !reply) return;
      const explaining = status === "wrong" && this.#task.explain?.(line, signal).catch(() => null);
      await pause;
      this.#show({ plies: lineOf(this.startFen, moves).plies });
      const why = await explaining;
      if (why && !signal.aborted) this.#show({ note: why });
    });
  }

  /** Calls off whatever is being judged. */
  abandon() {
    this.#working.abort();
  }

  /** @param {(signal: AbortSignal) => Promise<void>} work It calls off the work before it. */
  async #work(work) {
    this.#working.abort();
    const { signal } = (this.#working = new AbortController());
    try {
      await work(signal);
    } catch (error) {
      if (signal.aborted) return;
      const { plies } = lineOf(this.startFen, this.progress.moves);
      this.#show({ plies, status: "unchecked", note: { text: messageOf(error) } });
    }
  }

  /** @param {Partial<Progress>} patch */
  #keep(patch) {
    const before = this.progress;
    this.#onChange((this.progress = { ...before, ...patch }), before);
  }

  /** @param {Partial<View>} patch */
  #show(patch) {
    this.#view.value = { ...this.#view.peek(), ...patch };
  }
}
