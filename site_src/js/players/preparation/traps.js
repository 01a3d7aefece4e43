// Where a player's games run out: lines in which their bot is likely to go wrong. The judge has yet to see them.

/** @import { Persona } from "../../play/imitation.js" */
/** @import { Analysis, Model, MoveProbability, Situation } from "../../play/types.js" */
/** @import { Color } from "../../rules/moves.js" */
/** @import { Way, Weights } from "./repeats.js" */
import { replay } from "../../rules/parse-move.js";
import { placeOf } from "../tree.js";
import { shareOf } from "./repeats.js";

/** @typedef {{ color: Color, persona: Persona | null, weights: Weights }} Rival */
/** @typedef {Required<Pick<Model, "forecast">> & { analyse(situation: Situation): Promise<Analysis> }} Forecaster */
/** @typedef {Way & { promise: number }} Suspect `promise` is its chance times the network's doubt of the move. */
/** @typedef {Way & { appeal: number }} Step A position to look at. The greater its `appeal`, the sooner. */

const MAX_PLIES = 24;
/** A move of theirs is followed, or suspected, if it has this share. */
const LIKELY = 0.12;
/** Yours are those that strong people play, and that the network takes for good. */
const YOURS = { elo: 2200, most: 5, share: 0.03, doubt: 0.2 };

/** @param {MoveProbability} move The network's chance that it is a fault, with an inaccuracy as half of one. */
const doubtOf = ({ qualities: [, inaccuracy, mistake, blunder], probability }) =>
  (inaccuracy / 2 + mistake + blunder) / probability;

/** A best-first search, in which you choose your moves and they draw theirs. */
export class TrapSearch {
  /** @type {Step[]} */
  #frontier = [{ line: [], chance: 1, appeal: 1 }];
  /** @type {Suspect[]} */
  #suspects = [];
  #visited = new Set();
  #rival;
  #model;
  #signal;

  /**
   * @param {Rival} rival
   * @param {() => Promise<Forecaster>} model Asked for each time, since the page unloads models that are not in use.
   * @param {AbortSignal} signal
   */
  constructor(rival, model, signal) {
    this.#rival = rival;
    this.#model = model;
    this.#signal = signal;
  }

  /**
   * Looks at more positions, and gives the most promising suspects that it has not given before.
   * @param {{ positions: number, suspects: number }} budget
   */
  async next({ positions, suspects }) {
    for (let left = positions; left > 0 && this.#frontier.length > 0;) {
      const [step] = this.#frontier.sort((a, b) => b.appeal - a.appeal).splice(0, 1);
      if (await this.#expand(step)) left--;
    }
    return this.#suspects.sort((a, b) => b.promise - a.promise).splice(0, suspects);
  }

  /** @param {Step} step @returns {Promise<boolean>} Whether the position was new. */
  async #expand({ line, chance, appeal }) {
    const position = replay(null, line);
    const place = placeOf(position);
    if (this.#visited.has(place) || line.length >= MAX_PLIES || position.legalMoves().length === 0) return false;
    this.#visited.add(place);
    const { color, persona, weights } = this.#rival;
    const [model, situation] = [await this.#model(), { moves: line, signal: this.#signal }];
    if (position.turn === color) {
      const { elo, site, time_control: timeControl } = persona ?? {};
      const { moves } = await model.forecast(situation, { moverElo: elo, opponentElo: elo, site, timeControl });
      for (const move of moves) {
        const share = shareOf(weights[place], move.uci, move.probability);
        if (share < LIKELY) continue;
        const way = { line: [...line, move.uci], chance: chance * share };
        this.#suspects.push({ ...way, promise: way.chance * doubtOf(move) });
        this.#frontier.push({ ...way, appeal: appeal * share * (1 - doubtOf(move)) });
      }
    } else {
      const moves = (await model.analyse({ ...situation, level: YOURS.elo })).moves.filter(
        (move) => doubtOf(move) <= YOURS.doubt,
      );
      for (const { uci, probability } of moves.slice(0, YOURS.most).filter((move) => move.probability >= YOURS.share)) {
        const ease = (probability / moves[0].probability) ** 0.3;
        this.#frontier.push({ line: [...line, uci], chance, appeal: appeal * ease });
      }
    }
    return true;
  }
}
