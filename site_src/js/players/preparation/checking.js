// Asks the judge whether a move is an error, and what the way to it costs.

/** @import { Evaluation, Line } from "../../review/engine.js" */
/** @import { Judge } from "../../review/judge.js" */
/** @import { Way } from "./repeats.js" */
import { fenAt, makeGame } from "../../game/record.js";
import { sum } from "../statistics.js";
import { isSound } from "./finds.js";

/**
 * @typedef {object} Loss What a move gives away. Scores are the mover's.
 * @property {number} lossCp
 * @property {number} before
 * @property {number} after
 * @property {string[]} better Best play in its place, as UCI.
 * @property {string[]} refutation Best play after it.
 */

/** A move goes on to the next search only while it seems to lose this much, and is an error if it passes the last. */
const SIEVES = [
  { nodes: 3000, cp: 45 },
  { nodes: 25_000, cp: 65 },
  { nodes: 100_000, cp: 80 },
];
/** For a move of yours. One that loses less than `cp` is free. */
const COST_SIEVES = [
  { nodes: 3000, cp: 20 },
  { nodes: 25_000, cp: 10 },
];
/** A mate counts as this much. */
const DECISIVE_CP = 1000;

/** @type {(score: number) => number} */
const bounded = (score) => Math.max(-DECISIVE_CP, Math.min(score, DECISIVE_CP));

export class Checker {
  #judge;
  #signal;
  /** @type {Map<string, Evaluation & { nodes: number }>} The deepest of each position, by whatever move order. */
  #known = new Map();

  /**
   * @param {Pick<Judge, "lines" | "evaluate">} judge
   * @param {AbortSignal} signal
   */
  constructor(judge, signal) {
    this.#judge = judge;
    this.#signal = signal;
  }

  /**
   * @param {readonly string[]} moves As UCI from the start.
   * @returns {Promise<Loss | null>} Null unless the last of them is an error.
   */
  errorIn(moves) {
    return this.#sieve(makeGame({ moves }), SIEVES);
  }

  /**
   * @param {readonly Way[]} ways The likeliest first.
   * @returns {Promise<Way & { costsCp: number[] }>} The first that is sound, or else the cheapest, with the cost of each move of yours.
   */
  async bestWay(ways) {
    const costed = [];
    for (const way of ways) {
      const { startFen, plies } = makeGame({ moves: way.line });
      const costsCp = [];
      for (let ply = plies.length % 2; ply < plies.length; ply += 2)
        costsCp.push((await this.#sieve({ startFen, plies: plies.slice(0, ply + 1) }, COST_SIEVES))?.lossCp ?? 0);
      if (isSound({ costsCp })) return { ...way, costsCp };
      costed.push({ ...way, costsCp });
    }
    return costed.sort((a, b) => sum(a.costsCp) - sum(b.costsCp))[0];
  }

  /**
   * @param {Line} line
   * @param {typeof SIEVES} sieves
   * @returns {Promise<Loss | null>}
   */
  async #sieve(line, sieves) {
    const { startFen, plies } = line;
    let loss = null;
    for (const { nodes, cp } of sieves) {
      const best = await this.#evaluate({ startFen, plies: plies.slice(0, -1) }, nodes);
      if (best.line[0] === plies[plies.length - 1].uci) return null;
      const reply = await this.#evaluate(line, nodes);
      const lossCp = bounded(best.score) + bounded(reply.score);
      if (lossCp < cp) return null;
      loss = { lossCp, before: best.score, after: -reply.score, better: best.line, refutation: reply.line };
    }
    return loss;
  }

  /**
   * @param {Line} line
   * @param {number} nodes At least.
   */
  async #evaluate(line, nodes) {
    const key = fenAt(line).split(" ", 4).join(" ");
    const known = this.#known.get(key);
    if (known && known.nodes >= nodes) return known;
    const options = { signal: this.#signal, background: true };
    // `evaluate` clears the engine's memory, which takes longer than a short search. But only it scores an ending.
    const [found = await this.#judge.evaluate(line, options)] = await this.#judge.lines(line, nodes, 1, options);
    this.#known.set(key, { ...found, nodes });
    return found;
  }
}
