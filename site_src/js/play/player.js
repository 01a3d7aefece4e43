/** What the worker does with a network: analyse a position, search it, or settle on the policy to play from. */

import { History } from "../bundle/history.js";
import { describeMove } from "../rules/san.js";
import { whiteCpOf } from "../rules/score.js";
import { makeQueue } from "../runtime/async.js";
import { Search, STRONGEST } from "../search/mcts.js";
import { goalPolicy, planMove, playingPolicy, temperatureIn } from "./policy.js";

/** @typedef {import("../bundle/encoding.js").Conditions} Conditions */
/** @typedef {import("./types.js").Analysis} Analysis */

/**
 * A Situation as plain data, with both ratings on Lichess's scale.
 * @typedef {object} Question
 * @property {string | null} startFen
 * @property {readonly string[]} moves
 * @property {number | null} level
 * @property {number | null} opponentElo
 * @property {string | null} timeControl
 * @property {number | null} clockS
 * @property {"win" | "lose" | null} goal
 * @property {boolean} manners
 * @property {import("../style/traits.js").Style | null} style
 */

// A level's search is cut short only on a slow device, or when the clock runs low.
const LONGEST_SEARCH_MS = 8000;
const SHARE_OF_CLOCK = 1 / 30;

/** @param {Question} question */
function historyOf({ startFen, moves }) {
  const history = new History(startFen, moves);
  if (history.position.legalMoves().length === 0)
    throw new Error(`There is no legal move in ${history.position.fen()}; the game is over.`);
  return history;
}

export class Player {
  #network;
  /** The network with a player's repertoire, if it has one. Analysis and advice go without. */
  #personal;
  #owner;
  #manifest;
  // The bot and the player's hints keep a tree each, so that neither waits for the other or discards its work.
  #playing;
  #advising;

  /**
   * @param {import("../bundle/network.js").Network} network
   * @param {import("../bundle/manifest.js").Manifest} manifest
   * @param {{ name: string, network: import("../bundle/network.js").Network } | null} [imitation] Of one player.
   * @param {import("../search/mcts.js").Cores} [cores] Those that the network runs on.
   */
  constructor(network, manifest, imitation = null, cores = undefined) {
    this.#network = network;
    this.#owner = imitation?.name;
    this.#personal = imitation?.network ?? network;
    this.#manifest = manifest;
    this.#playing = { search: new Search(this.#personal, cores), inTurn: makeQueue() };
    this.#advising = { search: new Search(network, cores), inTurn: makeQueue() };
  }

  /** @param {Question} question */
  async analyse(question) {
    const { level, opponentElo, clockS, goal } = question;
    const style = question.style && { ...question.style, strength: 1 }; // guidance is for playing
    const { persona } = this.#manifest;
    const timeControl = question.timeControl ?? persona?.time_control;
    return this.#analysis(
      historyOf(question),
      { moverElo: level, opponentElo, site: persona?.site, timeControl, clockS, style },
      goal,
    );
  }

  /**
   * @param {Question} question
   * @param {Conditions} conditions
   */
  async forecast(question, conditions) {
    const style = question.style && { ...question.style, strength: 1 };
    return this.#analysis(historyOf(question), { ...conditions, style }, null, { personal: true });
  }

  /**
   * @param {Question} question
   * @param {import("../search/mcts.js").Budget} budget
   * @param {AbortSignal} [signal]
   */
  async search(question, budget, signal) {
    const { search, inTurn } = this.#advising;
    return inTurn(async () => {
      signal?.throwIfAborted();
      return search.run(historyOf(question), STRONGEST, budget, signal);
    });
  }

  /**
   * @param {Question} question
   * @param {AbortSignal} [signal]
   * @returns {Promise<import("./types.js").Thought>}
   */
  async consider(question, signal) {
    const { goal, manners, clockS, style } = question;
    const history = historyOf(question);
    const { level, conditions: planned } = planMove(this.#manifest, question);
    const conditions = { ...planned, style };
    const analysis = await this.#analysis(history, conditions, goal, { guided: true, personal: true });
    const budget = {
      nodes: level.nodes,
      timeMs: Math.min(LONGEST_SEARCH_MS, (clockS ?? Infinity) * 1000 * SHARE_OF_CLOCK),
      smartStop: temperatureIn(history.position, level) === 0,
    };
    const searches = level.nodes > 0 && analysis.wdl !== null;
    const search = searches
      ? await this.#playing.inTurn(() => this.#playing.search.run(history, conditions, budget, signal))
      : null;
    const unstyled =
      search && style ? await this.#analysis(history, planned, goal, { guided: true, personal: true }) : null;
    return {
      analysis,
      search,
      moves: playingPolicy({ position: history.position, analysis, search, level, manners, goal, unstyled }),
    };
  }

  /**
   * @param {History} history
   * @param {Conditions} conditions
   * @param {Question["goal"]} goal
   * @param {{ guided?: boolean, personal?: boolean }} [options] Whether to magnify the goal, as in play, and to use the repertoire.
   * @returns {Promise<Analysis>}
   */
  async #analysis(history, conditions, goal, { guided = false, personal = false } = {}) {
    const network = personal ? this.#personal : this.#network;
    const { position } = history;
    const legal = position.legalMoves();
    const neutral = await network(history, legal, conditions);
    // The value heads mean nothing once the winner is given, so only the moves come from that pass.
    const aiming = goal
      ? await network(history, legal, { ...conditions, winner: goal === "win" ? "mover" : "opponent" })
      : neutral;
    const policy = goal && guided ? goalPolicy(neutral.policy, aiming.policy) : aiming.policy;
    const moves = legal.map((move, i) => {
      const { san, uci } = describeMove(position, move, legal);
      const qualities = [0, 1, 2, 3].map((quality) => policy[4 * i + quality]);
      return {
        san,
        uci,
        qualities,
        probability: qualities.reduce((sum, part) => sum + part),
        after: neutral.after?.[i] ?? null,
        ...(neutral.book && { book: neutral.book.shares[i] }),
      };
    });
    if (moves.some(({ probability }) => !Number.isFinite(probability))) throw new Error("its network returned NaN");
    const { wdl = null, chances = null, think = null } = neutral;
    return {
      moves: moves.sort((a, b) => b.probability - a.probability),
      wdl,
      chances,
      whiteCp: chances === null ? null : whiteCpOf(chances, position.turn),
      think,
      attention: neutral.attention?.() ?? null,
      ...(personal && this.#owner && { book: { name: this.#owner, games: neutral.book?.games ?? 0 } }),
    };
  }
}
