// The player's puzzle rating, by Glicko-2, and the puzzles that they have met.

/** @import { SiteStorage } from "../storage/local.js" */
/** @import { Puzzle } from "./puzzles.js" */
import rate from "glicko2-lite";

/** @typedef {{ rating: number, deviation: number, volatility: number, count: number }} PuzzleRating */

/** Glickman starts a newcomer at 350, but here their rating in games is a fair first guess. */
const FIRST_DEVIATION = 250;
const FIRST_VOLATILITY = 0.06;
/** The median among Lichess's puzzles. */
const PUZZLE_DEVIATION = 80;
/** Lichess's mark for a rating that is not yet settled. */
export const PROVISIONAL_DEVIATION = 110;

export class PuzzleRecord {
  #storage;
  #firstRating;

  /**
   * @param {SiteStorage} storage
   * @param {() => number} firstRating For one who has tried no rated puzzle.
   */
  constructor(storage, firstRating) {
    this.#storage = storage;
    this.#firstRating = firstRating;
  }

  /** @returns {PuzzleRating} */
  get standing() {
    const stored = this.#storage.read("puzzleRating");
    if ([stored?.rating, stored?.deviation, stored?.volatility, stored?.count].every(Number.isFinite)) return stored;
    return { rating: this.#firstRating(), deviation: FIRST_DEVIATION, volatility: FIRST_VOLATILITY, count: 0 };
  }

  /** With those of any earlier set of puzzles. */
  solved() {
    return this.#read("puzzlesSolved");
  }

  /** Those solved, and those that never can be, since a move was hinted or found wrong. */
  met() {
    return new Set([...this.solved(), ...this.#read("puzzlesSeen")]);
  }

  /**
   * Only the first try at a puzzle counts.
   * @param {Puzzle} puzzle
   * @param {boolean} clean
   * @returns {number | null} The change in the rating as it is shown, if it was rated.
   */
  note(puzzle, clean) {
    if (this.met().has(puzzle.id)) return null;
    const key = clean ? "puzzlesSolved" : "puzzlesSeen";
    this.#storage.write(key, [...this.#read(key), puzzle.id]);
    if (puzzle.rating === null) return null;
    const { rating: before, deviation, volatility, count } = this.standing;
    const { rating, rd, vol } = rate(before, deviation, volatility, [[puzzle.rating, PUZZLE_DEVIATION, Number(clean)]]);
    this.#storage.write("puzzleRating", { rating, deviation: rd, volatility: vol, count: count + 1 });
    return Math.round(rating) - Math.round(before);
  }

  /** @param {string} key @returns {Set<string>} */
  #read(key) {
    const stored = this.#storage.read(key);
    return new Set(Array.isArray(stored) ? stored : []);
  }
}
