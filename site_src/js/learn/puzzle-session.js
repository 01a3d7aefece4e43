// Solving puzzles near the player's rating, one after another.

/** @import { Stores } from "../storage/stores.js" */
/** @import { Progress } from "./attempt.js" */
/** @import { PuzzleRecord } from "./puzzle-record.js" */
/** @import { Puzzle } from "./puzzles.js" */
/** @import { LoadJudge } from "./tasks.js" */
import { messageOf } from "../runtime/errors.js";
import { lineOf } from "./attempt.js";
import { choosePuzzle } from "./puzzles.js";
import { Session } from "./session.js";
import { explainerOf, setLine } from "./tasks.js";

/** @typedef {{ offset: number, theme: string | null }} Wanted `offset` is from the player's rating. */
/** @typedef {{ puzzle: Puzzle, reason?: string, change?: number | null }} Offer `reason` says why it is not quite what was asked for. */

/** A puzzle further than this from the rating asked for comes with the reason. */
const NEAR_RATING = 150;

/** @extends {Session<Offer>} */
export class PuzzleSession extends Session {
  /** @type {Set<string>} In this visit, so that one that was passed over does not come straight back. */
  #offered = new Set();
  #loadJudge;

  /**
   * @param {Stores} storage
   * @param {{ puzzles: readonly Puzzle[], record: PuzzleRecord, loadJudge: LoadJudge, name?: string }} parts
   */
  constructor(storage, { puzzles, record, loadJudge, name }) {
    super(storage, "puzzles", name);
    this.puzzles = puzzles;
    this.record = record;
    this.#loadJudge = loadJudge;
  }

  /** @param {Wanted} wanted Goes on with this tab's puzzle, or else sets one. */
  resume(wanted) {
    if (this.current.peek()) return;
    const { id, progress } = this.place;
    const puzzle = this.puzzles.find((known) => known.id === id);
    if (puzzle) this.#set({ puzzle }, progress);
    else this.next(wanted);
  }

  /** @param {Wanted} wanted */
  next({ offset, theme }) {
    const rating = Math.round(this.record.standing.rating) + offset;
    const met = new Set([...this.record.met(), ...this.#offered]);
    const lastId = this.current.peek()?.item.puzzle.id;
    const puzzle = choosePuzzle(this.puzzles, { rating, theme, met, lastId }, Math.random);
    if (!puzzle) return;
    const kind = theme ? "puzzle with this theme" : "puzzle";
    const far = Math.abs((puzzle.rating ?? rating) - rating) > NEAR_RATING;
    const distance = far ? `No new ${kind} is near ${Math.max(0, rating)}` : "";
    this.#set({ puzzle, reason: met.has(puzzle.id) ? `You have met every ${kind}` : distance });
  }

  /** @type {(offer: Offer, progress?: Progress) => void} */
  #set(offer, progress) {
    const { id, fen, moves } = offer.puzzle;
    this.#offered.add(id);
    const onResult = (/** @type {boolean} */ clean) => ({ ...offer, change: this.record.note(offer.puzzle, clean) });
    try {
      lineOf(fen, moves);
      const task = { ...setLine(fen, moves, 1), explain: explainerOf(this.#loadJudge) };
      this.begin(offer, task, { id, progress, onResult });
      this.caveat.value = "";
    } catch (error) {
      this.show(null);
      this.caveat.value = `Puzzle ${id} is damaged. ${messageOf(error)}`;
    }
  }
}
