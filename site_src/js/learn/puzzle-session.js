// Solving puzzles, one after another.

/** @import { Stores } from "../storage/stores.js" */
/** @import { Progress } from "./attempt.js" */
/** @import { Puzzle } from "./puzzles.js" */
import { signal } from "@preact/signals";
import { messageOf } from "../runtime/errors.js";
import { Attempt } from "./attempt.js";
import { choosePuzzle, PuzzleRecord } from "./puzzles.js";

/** @typedef {{ rating: number, theme: string | null }} Wanted */

const KEY = "screen:learn-puzzle";
/** A puzzle further than this from the rating asked for comes with the reason. */
const NEAR_RATING = 150;

export class PuzzleSession {
  /** `reason` says why the puzzle is not quite what was asked for. */
  current = signal(/** @type {{ puzzle: Puzzle, attempt: Attempt, reason: string } | null} */ (null));
  fault = signal("");
  /** @type {Set<string>} In this visit, so that one that was passed over does not come straight back. */
  #offered = new Set();
  #tab;

  /**
   * @param {Stores} storage
   * @param {readonly Puzzle[]} puzzles
   */
  constructor({ local, tab }, puzzles) {
    this.puzzles = puzzles;
    this.record = new PuzzleRecord(local);
    this.#tab = tab;
  }

  /** @param {Wanted} wanted Goes on with this tab's puzzle, or else sets one. */
  resume(wanted) {
    if (this.current.peek()) return;
    const { id, reason, progress } = this.#tab.read(KEY) ?? {};
    const puzzle = this.puzzles.find((known) => known.id === id);
    if (puzzle) this.#set(puzzle, reason, progress);
    else this.next(wanted);
  }

  /** @param {Wanted} wanted */
  next(wanted) {
    const met = new Set([...this.record.solved(), ...this.record.seen(), ...this.#offered]);
    const puzzle = choosePuzzle(this.puzzles, { ...wanted, met, lastId: this.current.peek()?.puzzle.id }, Math.random);
    if (!puzzle) return;
    const kind = wanted.theme ? "puzzle with this theme" : "puzzle";
    const far = Math.abs((puzzle.rating ?? wanted.rating) - wanted.rating) > NEAR_RATING;
    const distance = far ? `No new ${kind} is near ${wanted.rating}` : "";
    this.#set(puzzle, met.has(puzzle.id) ? `You have met every ${kind}` : distance);
  }

  /** @type {(puzzle: Puzzle, reason: string, progress?: Progress) => void} */
  #set(puzzle, reason, progress) {
    const { id, fen, moves } = puzzle;
    this.#offered.add(id);
    const onChange = (/** @type {Attempt} */ attempt) => {
      this.record.note(id, attempt);
      this.#tab.write(KEY, { id, reason, progress: attempt.progress });
    };
    try {
      const attempt = new Attempt({ fen, moves, given: 1 }, onChange, progress);
      onChange(attempt);
      [this.current.value, this.fault.value] = [{ puzzle, attempt, reason }, ""];
    } catch (error) {
      [this.current.value, this.fault.value] = [null, `Puzzle ${id} is damaged. ${messageOf(error)}`];
    }
  }
}
