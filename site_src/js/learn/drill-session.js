// Practising drills: sets those that are due, has the judge check each one first, and schedules the next try.

/** @import { Drill } from "../review/drills.js" */
/** @import { Line } from "../review/engine.js" */
/** @import { Stores } from "../storage/stores.js" */
/** @import { Progress } from "./attempt.js" */
/** @import { LoadJudge, Task } from "./tasks.js" */
import { judgeAgain, needsJudging } from "../review/drills.js";
import { sansFrom } from "../review/lines.js";
import { messageOf } from "../runtime/errors.js";
import { graded } from "./schedule.js";
import { Session } from "./session.js";
import { explainerOf, lastMoveOf, setLine } from "./tasks.js";

/** @extends {Session<Drill>} */
export class DrillSession extends Session {
  /** @type {Drill[]} Those that the browser would not store. Each is set once. */
  unstored = [];
  /** @type {Set<string>} The positions that have been set in this round. */
  #passed = new Set();
  #setting = new AbortController();
  #loadJudge;

  /**
   * @param {Stores} storage
   * @param {LoadJudge} loadJudge
   */
  constructor(storage, loadJudge) {
    super(storage, "drills");
    this.#loadJudge = loadJudge;
  }

  /** Goes on with this tab's drill, or else sets the first that is due. */
  async resume() {
    if (this.current.peek()?.attempt) return;
    const { id: fen, progress } = this.place;
    const [drill] = typeof fen === "string" ? await this.storage.drills.at([fen]) : [];
    await (drill ? this.set(drill, progress) : this.next());
  }

  /**
   * @param {Drill} drill
   * @param {Progress} [progress]
   */
  set(drill, progress) {
    return this.#replace(async (signal) => this.#begin(await this.#present(drill, signal), progress));
  }

  /** Sets the next that is due, going round if the player passes them over. */
  next() {
    return this.#replace(async (signal) => {
      for (let stored; (stored = this.unstored.shift() ?? (await this.#firstDue()));) {
        const drill = await this.#present(stored, signal);
        if (!drill.cleared) return this.#begin(drill);
        // If the finding could not be stored, it would come round for ever.
        if (!(await this.storage.drills.at([drill.fen])).every(({ cleared }) => cleared)) return this.#begin(drill);
      }
      signal.throwIfAborted();
      this.show(null);
    });
  }

  /** Calls off the check of a drill that is about to be set. */
  pause() {
    this.#setting.abort();
    const current = this.current.peek();
    if (!current || current.attempt) return;
    this.#passed.delete(current.item.fen);
    this.current.value = null;
  }

  /**
   * @param {Drill} drill
   * @param {{ signal: AbortSignal, background?: boolean }} options
   * @returns {Promise<Drill>} Corrected, here and in storage, if it needed a closer look and Stockfish can be had.
   */
  async check(drill, options) {
    const judge = needsJudging(drill) ? await this.#loadJudge(drill.fen).catch(() => null) : null;
    options.signal.throwIfAborted();
    if (!judge || judge.caveat) return drill;
    const judged = await judgeAgain(drill, judge, options);
    await this.storage.drills.correct([judged]);
    return judged;
  }

  async #firstDue() {
    const due = await this.storage.drills.due(Date.now(), this.#passed.size + 1);
    const fresh = due.find(({ fen }) => !this.#passed.has(fen));
    if (!fresh) this.#passed.clear();
    return fresh ?? due[0];
  }

  /** @param {(signal: AbortSignal) => Promise<void>} work It calls off the work before it. */
  async #replace(work) {
    this.#setting.abort();
    const { signal } = (this.#setting = new AbortController());
    this.caveat.value = "";
    try {
      await work(signal);
    } catch (error) {
      if (signal.aborted) return;
      this.show(null);
      this.caveat.value = `That drill could not be set. ${messageOf(error)}`;
    }
  }

  /** @type {(drill: Drill, signal: AbortSignal) => Promise<Drill>} */
  async #present(drill, signal) {
    signal.throwIfAborted();
    this.#passed.add(drill.fen);
    // A damaged one throws here, and not on the board.
    sansFrom(drill.fen, drill.solution);
    this.show({ item: drill, attempt: null });
    const checked = await this.check(drill, { signal });
    signal.throwIfAborted();
    return checked;
  }

  /** @type {(drill: Drill, progress?: Progress) => void} */
  #begin(drill, progress) {
    const onResult = (/** @type {boolean} */ clean) => {
      const next = graded(drill, clean, Date.now());
      if (next !== drill) this.storage.drills.reschedule(next);
      return next;
    };
    /** @type {Task} */
    const task = {
      ...setLine(drill.fen, drill.solution, 0),
      rule: async (tried, signal) => ({ status: (await this.#isRight(drill, tried, signal)) ? "solved" : "wrong" }),
      explain: explainerOf(this.#loadJudge),
    };
    this.begin(drill, task, { id: drill.fen, progress, onResult });
  }

  /** @type {(drill: Drill, tried: Line, signal: AbortSignal) => Promise<boolean>} */
  async #isRight({ fen, solution, played, cleared }, tried, signal) {
    const { uci, san } = lastMoveOf(tried);
    if (uci === solution[0] || san.endsWith("#")) return true;
    if (!cleared && san === played) return false;
    // Where the answer mates at once, no judge is needed to see that this does not.
    if (sansFrom(fen, solution)[0].endsWith("#")) return false;
    const judge = await this.#loadJudge(fen);
    this.caveat.value = judge.caveat ? `${judge.caveat} So the model judges your moves, and it is often wrong.` : "";
    return (await judge.attempt(fen, uci, { signal, exact: true })).quality === "good";
  }
}
