// Practising drills: sets those that are due, has the judge check each one first, and schedules the next try.

/** @import { Drill } from "../review/drills.js" */
/** @import { Judge } from "../review/judge.js" */
/** @import { Stores } from "../storage/stores.js" */
/** @import { Progress } from "./attempt.js" */
import { signal } from "@preact/signals";
import { judgeAgain, needsJudging } from "../review/drills.js";
import { sansFrom } from "../review/lines.js";
import { messageOf } from "../runtime/errors.js";
import { Attempt } from "./attempt.js";
import { graded } from "./schedule.js";

const KEY = "screen:learn-drill";

export class DrillSession {
  /** The drill on the board. It has no attempt until its answer has been checked. */
  current = signal(/** @type {{ drill: Drill, attempt: Attempt | null } | null} */ (null));
  /** Why the judge is not to be trusted, or what has failed. */
  caveat = signal("");
  /** @type {Drill[]} Those that the browser would not store. Each is set once. */
  unstored = [];
  /** @type {Set<string>} The positions that have been set in this round. */
  #passed = new Set();
  #setting = new AbortController();
  #storage;
  #loadJudge;

  /**
   * @param {Stores} storage
   * @param {(fen: string) => Promise<Judge>} loadJudge
   */
  constructor(storage, loadJudge) {
    this.#storage = storage;
    this.#loadJudge = loadJudge;
  }

  /** Goes on with this tab's drill, or else sets the first that is due. */
  async resume() {
    if (this.current.peek()?.attempt) return;
    const { fen, progress } = this.#storage.tab.read(KEY) ?? {};
    const [drill] = typeof fen === "string" ? await this.#storage.drills.at([fen]) : [];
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
        if (!(await this.#storage.drills.at([drill.fen])).every(({ cleared }) => cleared)) return this.#begin(drill);
      }
      signal.throwIfAborted();
      this.#clear();
    });
  }

  /** Calls off the check of a drill that is about to be set. */
  pause() {
    this.#setting.abort();
    const current = this.current.peek();
    if (!current || current.attempt) return;
    this.#passed.delete(current.drill.fen);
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
    await this.#storage.drills.correct([judged]);
    return judged;
  }

  async #firstDue() {
    const due = await this.#storage.drills.due(Date.now(), this.#passed.size + 1);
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
      this.#clear();
      this.caveat.value = `That drill could not be set. ${messageOf(error)}`;
    }
  }

  /** @type {(drill: Drill, signal: AbortSignal) => Promise<Drill>} */
  async #present(drill, signal) {
    signal.throwIfAborted();
    this.#passed.add(drill.fen);
    // A damaged one throws here, and not on the board.
    sansFrom(drill.fen, drill.solution);
    this.current.value = { drill, attempt: null };
    const checked = await this.check(drill, { signal });
    signal.throwIfAborted();
    return checked;
  }

  /** @type {(set: Drill, progress?: Progress) => void} */
  #begin(set, progress) {
    let drill = set;
    const onChange = (/** @type {Attempt} */ attempt) => {
      const before = drill;
      if (attempt.status === "solved" || !attempt.clean) drill = graded(drill, attempt.clean, Date.now());
      if (drill !== before) this.#storage.drills.reschedule(drill);
      if (this.current.peek()?.attempt === attempt) this.#show(drill, attempt);
    };
    const isRight = (/** @type {string} */ uci) => this.#isRight(drill, uci);
    this.#show(drill, new Attempt({ fen: drill.fen, moves: drill.solution, given: 0, isRight }, onChange, progress));
  }

  /** @type {(drill: Drill, attempt: Attempt) => void} */
  #show(drill, attempt) {
    this.current.value = { drill, attempt };
    this.#storage.tab.write(KEY, { fen: drill.fen, progress: attempt.progress });
  }

  #clear() {
    this.current.value = null;
    this.#storage.tab.remove(KEY);
  }

  /** @type {(drill: Drill, uci: string) => Promise<boolean>} */
  async #isRight({ fen, played, cleared }, uci) {
    if (!cleared && sansFrom(fen, [uci])[0] === played) return false;
    const judge = await this.#loadJudge(fen);
    this.caveat.value = judge.caveat ? `${judge.caveat} So the model judges your moves, and it is often wrong.` : "";
    return (await judge.attempt(fen, uci, { signal: new AbortController().signal })).quality === "good";
  }
}
