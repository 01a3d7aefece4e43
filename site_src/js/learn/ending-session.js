// Which ending to set, and when each comes back.

/** @import { CardInput } from "ts-fsrs" */
/** @import { Stores } from "../storage/stores.js" */
/** @import { Progress } from "./attempt.js" */
/** @import { Ending } from "./endings.js" */
import { dueAt } from "../storage/drills.js";
import { endingTask } from "./ending-task.js";
import { ENDINGS, fenOf, SYMMETRIES } from "./endings.js";
import { nextCard } from "./schedule.js";
import { Session } from "./session.js";

/** New endings are set from this far below the player's rating to this far above it. */
const REACH = { below: 500, above: 200 };

/** @extends {Session<Ending>} */
export class EndingSession extends Session {
  /** @type {Set<Ending>} In this visit. */
  #offered = new Set();
  #parts;

  /**
   * @param {Stores} storage
   * @param {Parameters<typeof endingTask>[2] & { elo: () => number }} parts
   */
  constructor(storage, parts) {
    super(storage, "endings");
    this.#parts = parts;
  }

  /** @returns {Record<string, CardInput | undefined>} By id. */
  get cards() {
    return this.storage.local.read("endings") ?? {};
  }

  /** Goes on with this tab's ending, or else sets the next. */
  resume() {
    if (this.current.peek()) return;
    const { id = "", progress } = this.place;
    const [name, symmetry] = id.split(" ");
    const ending = ENDINGS.find((known) => known.id === name);
    if (ending) this.set(ending, Number(symmetry), progress);
    else this.next();
  }

  /** One that is due, or else a new one that suits the player, or else the one that is due soonest. */
  next(now = Date.now()) {
    const [{ cards }, elo] = [this, this.#parts.elo()];
    const dueOf = (/** @type {Ending} */ { id }) => dueAt({ card: cards[id] });
    const tried = ENDINGS.filter(dueOf).sort((a, b) => dueOf(a) - dueOf(b));
    const fresh = ENDINGS.filter(
      (ending) => !dueOf(ending) && ending.rating <= Math.max(elo, ENDINGS[0].rating) + REACH.above,
    );
    const inOrder = [
      ...tried.filter((ending) => dueOf(ending) <= now),
      ...fresh.filter(({ rating }) => rating >= elo - REACH.below),
      ...fresh.toReversed(),
      ...tried,
    ];
    if (inOrder.every((ending) => this.#offered.has(ending))) this.#offered.clear();
    this.set(inOrder.find((ending) => !this.#offered.has(ending)) ?? inOrder[0]);
  }

  /** @type {(ending: Ending, symmetry?: number, progress?: Progress) => void} */
  set(ending, symmetry = Math.floor(SYMMETRIES * this.#parts.random()), progress = undefined) {
    this.#offered.add(ending);
    const onResult = (/** @type {boolean} */ clean) => {
      const card = nextCard(this.cards[ending.id], clean, Date.now());
      this.storage.local.write("endings", { ...this.cards, [ending.id]: card });
    };
    const task = endingTask(ending, fenOf(ending, symmetry), this.#parts);
    this.begin(ending, task, { id: `${ending.id} ${symmetry}`, progress, onResult });
  }
}
