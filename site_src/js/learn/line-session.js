// Drilling a repertoire's lines: those that are due, met as often as the other side plays them.

/** @import { Stores } from "../storage/stores.js" */
/** @import { Progress } from "./attempt.js" */
/** @import { Choice } from "./followed.js" */
/** @import { Repertoire, WholeLine } from "./repertoire.js" */
/** @import { Habits, LoadJudge, Task } from "./tasks.js" */
import { turnOf } from "../game/record.js";
import { draw } from "../play/decoding.js";
import { messageOf } from "../runtime/errors.js";
import { dueAt } from "../storage/drills.js";
import { lineOf } from "./attempt.js";
import { cardsOf, follow, keepCards } from "./followed.js";
import { commentOf } from "./repertoire.js";
import { nextCard } from "./schedule.js";
import { Session } from "./session.js";
import { explainerOf, lastMoveOf, setLine } from "./tasks.js";

/** Added to each reply's probability, so that one that nobody is known to play can still be drawn. */
const LEAST_PROBABILITY = 1e-4;

/** @type {(line: WholeLine) => string[]} */
const movesOf = ({ nodes }) => nodes.map(({ uci }) => uci);

/** @type {(san: string) => string} */
const unlisted = (san) => `${san} is not in your repertoire.`;

/**
 * Follows the lines move by move. Where they part on the other side's move, each has the odds that it is played.
 * @param {readonly WholeLine[]} lines At least one.
 * @param {{ color: string, habits: Habits, random: () => number, signal: AbortSignal }} parts
 */
export async function drawLine(lines, { color, habits, random, signal }) {
  const { root } = lines[Math.floor(random() * lines.length)].chapter;
  let left = lines.filter(({ chapter }) => chapter.root.fen === root.fen);
  for (let ply = 0; left.length > 1; ply++) {
    const moves = [...new Set(left.map(({ nodes }) => nodes[ply].uci))];
    if (moves.length === 1) continue;
    const theirs = turnOf(left[0].nodes[ply].fen) === color;
    const shares = theirs ? await habits(lineOf(root.fen, movesOf(left[0]).slice(0, ply)), signal) : [];
    const odds = (/** @type {string} */ uci) => shares.find((share) => share.uci === uci)?.probability ?? 0;
    const { uci } = draw(
      moves.map((uci) => ({ uci, probability: odds(uci) + LEAST_PROBABILITY })),
      random,
    );
    left = left.filter(({ nodes }) => nodes[ply].uci === uci);
  }
  return left[0];
}

/** @type {(line: WholeLine, repertoire: Repertoire, loadJudge: LoadJudge) => Task} */
function lineTask(line, repertoire, loadJudge) {
  const { fen } = line.chapter.root;
  const task = setLine(fen, movesOf(line), turnOf(fen) === repertoire.color ? 0 : 1);
  return {
    ...task,
    // A move of a repertoire is remembered, and has no idea to be found.
    hints({ plies: { length } }) {
      const { uci, san } = line.nodes[length];
      const from = uci.slice(0, 2);
      return [
        { text: `Move the piece on ${from}.`, arrows: [{ uci: from + from, kind: "good" }] },
        { text: `Play ${san}.`, arrows: [{ uci, kind: "good" }] },
      ];
    },
    async explain(tried, signal) {
      const why = await explainerOf(loadJudge)(tried, signal);
      return why?.shows ? { ...why, text: `${unlisted(lastMoveOf(tried).san)} ${why.text}` } : null;
    },
    rule(tried) {
      const [ruling, { fen: from, uci, san }, { length }] = [task.rule(tried), lastMoveOf(tried), tried.plies];
      if (ruling.status !== "wrong") {
        const text = line.nodes
          .slice(length - 1, length + 1)
          .map(commentOf)
          .filter(Boolean)
          .join("\n");
        return { ...ruling, note: text ? { text } : null };
      }
      if (!repertoire.at(from)?.moves.has(uci)) return { status: "wrong", note: { text: unlisted(san) } };
      return { status: "other", note: { text: `${san} is in your repertoire too, but this line has another move.` } };
    },
  };
}

/** @extends {Session<WholeLine>} */
export class LineSession extends Session {
  /** Whether the line on the board was due when it was set. */
  wasDue = true;
  #drawing = new AbortController();
  #random;
  #loadJudge;

  /**
   * @param {Stores} storage
   * @param {{ choice: Choice, repertoire: Repertoire, habits: Habits, loadJudge: LoadJudge, random: () => number }} parts
   */
  constructor(storage, { choice, repertoire, habits, loadJudge, random }) {
    super(storage, "lines");
    this.choice = choice;
    this.repertoire = repertoire;
    this.habits = habits;
    this.#random = random;
    this.#loadJudge = loadJudge;
    // The schedules of lines that the study no longer has would be counted.
    const [cards, keys] = [Object.entries(cardsOf(storage, choice)), new Set(repertoire.lines.map(({ key }) => key))];
    const kept = cards.filter(([key]) => keys.has(key));
    if (kept.length < cards.length) keepCards(storage, choice, Object.fromEntries(kept));
  }

  /** @returns {{ repeats: WholeLine[], fresh: WholeLine[], nextAt: number }} Those due, those never tried, and when the next comes due. */
  standing(now = Date.now()) {
    const [cards, { lines }] = [cardsOf(this.storage, this.choice), this.repertoire];
    const times = lines.map(({ key }) => dueAt({ card: cards[key] }));
    return {
      repeats: lines.filter((_, index) => times[index] > 0 && times[index] <= now),
      fresh: lines.filter((_, index) => times[index] === 0),
      nextAt: Math.min(...times.filter((time) => time > now)),
    };
  }

  /** Goes on with this tab's line, or else sets one that is due. From now on its lines count toward the daily set. */
  async resume() {
    const { study, color, player } = this.choice;
    follow(this.storage, study, { color, player, total: this.repertoire.lines.length });
    if (this.current.peek()) return;
    const { id, progress } = this.place;
    const line = this.repertoire.lines.find((line) => this.#idOf(line) === id);
    if (line) this.#set(line, progress);
    else await this.next();
  }

  /** @param {{ any?: boolean }} [options] Repeats come before new lines. With `any`, it goes on when none is due. */
  async next({ any = false } = {}) {
    this.#drawing.abort();
    const { signal } = (this.#drawing = new AbortController());
    const { repeats, fresh } = this.standing();
    const last = this.current.peek()?.item;
    const others = [repeats, fresh].map((lines) => lines.filter((line) => line !== last));
    const lines = [...others, repeats, fresh, any ? this.repertoire.lines : []].find(({ length }) => length > 0);
    if (!lines) return this.show(null);
    this.caveat.value = "";
    /** @type {Habits} */
    const habits = (line) =>
      this.habits(line, signal).catch((error) => {
        if (!signal.aborted) this.caveat.value = `The replies come at even odds for now. ${messageOf(error)}`;
        return [];
      });
    const line = await drawLine(lines, { color: this.choice.color, habits, random: this.#random, signal });
    if (signal.aborted) return;
    this.wasDue = lines !== this.repertoire.lines;
    this.#set(line);
  }

  /** @param {WholeLine} line Against another rival, a line is drawn anew. */
  #idOf({ key }) {
    return `${this.choice.study} ${this.choice.player} ${key}`;
  }

  /** @type {(line: WholeLine, progress?: Progress) => void} */
  #set(line, progress) {
    const onResult = (/** @type {boolean} */ clean) => {
      const cards = cardsOf(this.storage, this.choice);
      keepCards(this.storage, this.choice, { ...cards, [line.key]: nextCard(cards[line.key], clean, Date.now()) });
    };
    this.begin(line, lineTask(line, this.repertoire, this.#loadJudge), { id: this.#idOf(line), progress, onResult });
  }
}
