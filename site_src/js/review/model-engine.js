// A model in Stockfish's place, for a site or a position that has no Stockfish.

/** @import { Model, MoveProbability } from "../play/types.js" */
/** @import { Engine, Line, SearchOptions } from "./engine.js" */
import { positionAfter } from "../game/record.js";
import { makeContext } from "../play/context.js";
import { pushRecorded } from "../rules/parse-move.js";
import { MATE, whiteCpOf } from "../rules/score.js";
import { NODES } from "./marks.js";

/** The rating at which the model judges: its moves are then the likeliest to be good ones. */
const JUDGE_RATING = 2400;
/** The network's value for a move that it would hardly play is a guess, and the best of thirty guesses is too high. */
const MIN_PROBABILITY = 0.05;
/** About how many nodes Stockfish searches in the time of one forward pass. */
const NODES_A_PASS = 3000;

/**
 * @param {Model} model
 * @param {readonly string[]} vocab
 * @param {Line} line
 * @param {number} rating Of both players.
 * @param {AbortSignal} signal
 */
export async function analyseAt(model, vocab, line, rating, signal) {
  // A bundle answers from its worker. Any other model runs right here, and must let the page breathe.
  if (!model.manifest) await new Promise((resolve) => setTimeout(resolve));
  const analysis = await model.analyse?.(contextOf(vocab, line, rating, signal));
  signal.throwIfAborted();
  if (!Array.isArray(analysis?.moves)) throw new Error(`${model.name} gave no list of moves.`);
  return analysis;
}

/** @type {(vocab: readonly string[], line: Line, rating: number, signal: AbortSignal) => import("../play/types.js").Context} */
function contextOf(vocab, { startFen, plies, timeControl }, rating, signal) {
  const situation = { startFen, timeControl, moves: plies.map(({ san }) => san), level: rating, signal };
  return makeContext({ ...situation, opponent: { rating, site: "lichess" } }, vocab, positionAfter(startFen, plies));
}

/**
 * @param {Model} model One with `analyse`.
 * @param {readonly string[]} vocab
 * @returns {Engine}
 */
export function modelEngine(model, vocab) {
  /** @type {(line: Line, options: SearchOptions) => Promise<{ chances: number, moves: MoveProbability[] }>} */
  async function evaluate(line, { signal, only }) {
    const { chances, moves } = await analyseAt(model, vocab, line, JUDGE_RATING, signal);
    if (typeof chances !== "number")
      throw new Error(`${model.name} predicts moves but does not evaluate positions. Choose another opponent.`);
    return { chances, moves: moves.filter(({ uci }) => only?.includes(uci) ?? true) };
  }

  return {
    name: model.name,
    async lines(line, nodes, count, options) {
      const { chances, moves } = await evaluate(line, options);
      const scored = moves.flatMap(({ san, uci, after, probability }, rank) => {
        const score = san.endsWith("#") ? MATE - 1 : whiteCpOf(after ?? chances, "w");
        return rank < count || probability >= MIN_PROBABILITY || score === MATE - 1
          ? { score, line: [uci], nodes }
          : [];
      });
      return scored.sort((a, b) => b.score - a.score).slice(0, count);
    },
    async search(line, nodes, { signal, only }) {
      const { chances, moves } = await evaluate(line, { signal, only });
      const mate = moves.find(({ san }) => san.endsWith("#"));
      if (mate) return { score: MATE - 1, line: [mate.uci], nodes };
      if (model.search && !only && nodes >= NODES.doubt) {
        const budget = { nodes: Math.round(nodes / NODES_A_PASS) };
        const report = await model.search(contextOf(vocab, line, JUDGE_RATING, signal), budget);
        const position = positionAfter(line.startFen, line.plies);
        return {
          score: whiteCpOf(report.value, "w"),
          line: report.line.map((san) => pushRecorded(position, san).uci),
          nodes,
        };
      }
      const likely = moves.filter(({ probability }, rank) => rank < 2 || probability >= MIN_PROBABILITY);
      const best = likely.reduce((first, second) => ((second.after ?? -1) > (first.after ?? -1) ? second : first));
      return { score: whiteCpOf((only && best.after) ?? chances, "w"), line: [best.uci], nodes };
    },
  };
}
