// What only a model of people can say of a game: how common a mistake is, and which good move a player would find.

/** @import { Model } from "../play/types.js" */
/** @import { Color } from "../rules/moves.js" */
/** @import { Line } from "./engine.js" */
/** @import { Judge } from "./judge.js" */
/** @import { Verdict } from "./marks.js" */
import { fenAt, followedBy, turnOf } from "../game/record.js";
import { chancesOf } from "../rules/score.js";
import { isSerious, moveQuality, NODES } from "./marks.js";
import { analyseAt } from "./model-engine.js";
import { estimateRating, RATINGS } from "./rating.js";

/**
 * @typedef {object} Explanation Of a mistake, for players of one rating.
 * @property {number} rating
 * @property {number} share How often they make it.
 * @property {number | null} stopsAt The rating from which it is made less than half as often; null if there is none.
 * @property {{ uci: string, share: number }} findable The good move that they play most often.
 * @property {number} avoidable How often players a step above find a good move.
 */

/** @typedef {{ ply: number, rating: number, share: number }} Find A good move, where only `share` of players find any. */

const STEP_ABOVE = 200;
const MAX_CANDIDATES = 8;
const MIN_CANDIDATE_SHARE = 0.01;
const MAX_LESSONS = 3;
/** A mistake that few avoid even a step above is no lesson yet. */
const MIN_AVOIDABLE = 0.15;
/** A move is a find if fewer than this play it or any other good one. */
const FEW = 0.3;
const FIND_MAX_LOSS = 0.05;
/** With chances under these the game is lost anyway, and no move is a find. */
const LOST = -0.8;

/**
 * @param {readonly number[]} shares One for each of RATINGS.
 * @param {number} rating
 */
export function shareAt(shares, rating) {
  const place = Math.max(0, Math.min(RATINGS.length - 1, (rating - RATINGS[0]) / (RATINGS[1] - RATINGS[0])));
  const [below, above] = [shares[Math.floor(place)], shares[Math.ceil(place)]];
  return below + (place % 1) * (above - below);
}

/**
 * @template {{ verdict: Verdict, explanation: Explanation }} T
 * @param {readonly T[]} mistakes
 * @returns {T[]} The few that are most worth learning from: costly, and avoidable a step above the player's level.
 */
export function lessons(mistakes) {
  const worth = (/** @type {T} */ { verdict, explanation }) => verdict.loss * explanation.avoidable;
  return mistakes
    .filter(({ verdict, explanation }) => isSerious(verdict) && explanation.avoidable >= MIN_AVOIDABLE)
    .sort((a, b) => worth(b) - worth(a))
    .slice(0, MAX_LESSONS);
}

/** Asks a model and a judge about one game. */
export class Insight {
  /** @type {Map<number, Map<string, number[]>>} */
  #shares = new Map();
  #game;
  #judge;
  #model;
  #vocab;

  /**
   * @param {Line} game
   * @param {{ judge: Judge, model: Model, vocab: readonly string[] }} parts The model has `analyse`.
   */
  constructor(game, { judge, model, vocab }) {
    this.#game = game;
    this.#judge = judge;
    this.#model = model;
    this.#vocab = vocab;
  }

  /**
   * @param {Color} color
   * @param {AbortSignal} signal
   * @returns {Promise<number[][]>} What `estimateRating` takes, which may be joined with that of other games.
   */
  async probabilities(color, signal) {
    const probabilities = [];
    for (const [ply, { uci }] of this.#game.plies.entries()) {
      const shares = turnOf(fenAt(this.#game, ply)) === color && (await this.#sharesAt(ply, signal)).get(uci);
      if (shares) probabilities.push(shares);
    }
    return probabilities;
  }

  /** @type {(color: Color, signal: AbortSignal) => Promise<import("./rating.js").Estimate | null>} Null before a move. */
  async rating(color, signal) {
    const probabilities = await this.probabilities(color, signal);
    return probabilities.length > 0 ? estimateRating(probabilities) : null;
  }

  /** @type {(verdict: Verdict, rating: number, signal: AbortSignal) => Promise<Explanation>} */
  async explain(verdict, rating, signal) {
    const shares = await this.#sharesAt(verdict.ply, signal);
    const shareOf = (/** @type {string} */ uci, at = rating) => shareAt(shares.get(uci) ?? RATINGS.map(() => 0), at);
    const [best] = verdict.line;
    const good = [];
    for (const { uci } of await this.#candidates(verdict, rating, signal))
      if (uci !== best && (await this.#seemsGood(verdict, uci, signal))) good.push(uci);

    let findable = best;
    for (const uci of good.filter((other) => shareOf(other) > shareOf(best))) {
      const { before, after } = await this.#attempt(verdict, uci, signal);
      if (moveQuality(before, after) !== "good") continue;
      findable = uci;
      break;
    }
    const share = shareOf(verdict.uci);
    const higher = Array.from({ length: RATINGS[RATINGS.length - 1] / 100 }, (_, index) => 100 * (index + 1));
    return {
      rating,
      share,
      stopsAt: higher.find((at) => at > rating && shareOf(verdict.uci, at) < share / 2) ?? null,
      findable: { uci: findable, share: shareOf(findable) },
      avoidable: [best, ...good].reduce((sum, uci) => sum + shareOf(uci, rating + STEP_ABOVE), 0),
    };
  }

  /** @type {(verdict: Verdict, rating: number, signal: AbortSignal) => Promise<Find | null>} Null for most moves. */
  async credit(verdict, rating, signal) {
    const { ply, uci, quality, book, loss, before } = verdict;
    if (quality !== "good" || book || loss > FIND_MAX_LOSS || chancesOf(before) < LOST) return null;
    let good = shareAt((await this.#sharesAt(ply, signal)).get(uci) ?? RATINGS.map(() => 1), rating);
    const faults = [];
    for (const candidate of await this.#candidates(verdict, rating, signal)) {
      if (good >= FEW) return null;
      if (await this.#seemsGood(verdict, candidate.uci, signal)) good += candidate.share;
      else faults.push(candidate);
    }
    // Whatever is not shown to be a fault counts as good.
    const share = faults.reduce((rest, fault) => rest - fault.share, 1);
    const confirmed = share < FEW && (await this.#attempt(verdict, faults[0].uci, signal)).quality !== "good";
    return confirmed ? { ply, rating, share } : null;
  }

  /** @type {(ply: number, signal: AbortSignal) => Promise<Map<string, number[]>>} Each move's, at each of RATINGS. */
  async #sharesAt(ply, signal) {
    const known = this.#shares.get(ply);
    if (known) return known;
    const line = { ...this.#game, plies: this.#game.plies.slice(0, ply) };
    /** @type {Map<string, number[]>} */
    const shares = new Map();
    for (const [index, rating] of RATINGS.entries()) {
      for (const { uci, probability } of (await analyseAt(this.#model, this.#vocab, line, rating, signal)).moves)
        shares.set(uci, (shares.get(uci) ?? RATINGS.map(() => 0)).with(index, probability));
    }
    this.#shares.set(ply, shares);
    return shares;
  }

  /** @type {(verdict: Verdict, rating: number, signal: AbortSignal) => Promise<{ uci: string, share: number }[]>} The likeliest other moves. */
  async #candidates(verdict, rating, signal) {
    return [...(await this.#sharesAt(verdict.ply, signal))]
      .map(([uci, shares]) => ({ uci, share: shareAt(shares, rating) }))
      .filter(({ uci, share }) => uci !== verdict.uci && share >= MIN_CANDIDATE_SHARE)
      .sort((a, b) => b.share - a.share)
      .slice(0, MAX_CANDIDATES);
  }

  /** @type {(verdict: Verdict, uci: string, signal: AbortSignal) => Promise<boolean>} By a short search. */
  async #seemsGood({ ply, before }, uci, signal) {
    const line = followedBy({ startFen: fenAt(this.#game, ply), plies: [] }, uci);
    return moveQuality(before, -(await this.#judge.evaluate(line, { nodes: NODES.usual, signal })).score) === "good";
  }

  /** @type {(verdict: Verdict, uci: string, signal: AbortSignal) => Promise<Verdict>} As Retry would judge it. */
  #attempt({ ply }, uci, signal) {
    return this.#judge.attempt(fenAt(this.#game, ply), uci, { signal });
  }
}
