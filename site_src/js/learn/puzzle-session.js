// Solving puzzles near the player's rating, one after another.

/** @import { Line } from "../review/engine.js" */
/** @import { Stores } from "../storage/stores.js" */
/** @import { Attempt, Progress } from "./attempt.js" */
/** @import { PuzzleRecord } from "./puzzle-record.js" */
/** @import { Puzzle } from "./puzzles.js" */
/** @import { LoadJudge, Task } from "./tasks.js" */
import { explainBest, ideaOf } from "../coach/explain.js";
import { hintSteps } from "../coach/hints.js";
import { messageOf } from "../runtime/errors.js";
import { lineOf } from "./attempt.js";
import { hintOf } from "./puzzle-themes.js";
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

  /** @type {(attempt: Attempt, signal: AbortSignal) => Promise<string>} What its solution does, once it is solved. */
  async lesson({ startFen, progress, player }, signal) {
    const [first, ...played] = progress.moves;
    const line = lineOf(startFen, [first]);
    return explainBest(line, await this.#toThePoint(line, played, signal), { you: player }).text;
  }

  /**
   * A puzzle ends with its last hard move, which may come before anything is won. Stockfish then plays on.
   * @type {(line: Line, moves: string[], signal: AbortSignal) => Promise<string[]>}
   */
  async #toThePoint(line, moves, signal) {
    if (ideaOf(line, moves).combination) return moves;
    const judge = await this.#loadJudge(line.startFen).catch(() => null);
    if (!judge || judge.caveat) return moves;
    const end = lineOf(line.startFen, [...line.plies.map(({ uci }) => uci), ...moves]);
    return [...moves, ...(await judge.evaluate(end, { signal, urgent: true })).line];
  }

  /** @type {(puzzle: Puzzle) => Task} */
  #taskOf({ fen, moves, themes }) {
    return {
      ...setLine(fen, moves, 1),
      explain: explainerOf(this.#loadJudge),
      hints: async (line, signal) => {
        const onward = await this.#toThePoint(line, moves.slice(line.plies.length), signal);
        const steps = hintSteps(line, onward);
        return ideaOf(line, onward).combination ? steps : steps.with(0, { text: hintOf(themes), arrows: [] });
      },
    };
  }

  /** @type {(offer: Offer, progress?: Progress) => void} */
  #set(offer, progress) {
    const { id, fen, moves } = offer.puzzle;
    this.#offered.add(id);
    const onResult = (/** @type {boolean} */ clean) => ({ ...offer, change: this.record.note(offer.puzzle, clean) });
    try {
      lineOf(fen, moves);
      this.begin(offer, this.#taskOf(offer.puzzle), { id, progress, onResult });
      this.caveat.value = "";
    } catch (error) {
      this.show(null);
      this.caveat.value = `Puzzle ${id} is damaged. ${messageOf(error)}`;
    }
  }
}
