/** The board network: from a position to what it says of it. */

/** @import { Run } from "../runtime/session.js" */
import { encode, TOKEN_WINDOW } from "./encoding.js";
import { styleInputs } from "./style.js";

/** @typedef {import("./encoding.js").Conditions} Conditions */
/** @typedef {import("./history.js").History} History */

/**
 * Where the network looked. Each part sums to at most 1.
 * @typedef {object} Attention
 * @property {number[]} plies A weight for each of the game's moves; 0 for those outside the window.
 * @property {number[] | null} squares (64,) in the order a1, b1 ... h8, whoever is to move.
 */

/**
 * All from the mover's side, with the M moves in the order that they were given. A plain GPT has only `policy`.
 * @typedef {object} Prediction
 * @property {ArrayLike<number>} policy (M, 4): the probability of each move with each quality.
 * @property {ArrayLike<number>} [after] (M,)
 * @property {number[]} [wdl]
 * @property {number} [chances]
 * @property {number[]} [think]
 * @property {{ games: number, shares: number[] }} [book] How often a player has been here, and the part of each move's probability that this gave it.
 * @property {() => Attention} [attention] Call it before the history moves on.
 */

/**
 * It reads the history before it returns, so the search can have several positions out at once.
 * @typedef {(history: History, legal: readonly number[], conditions: Conditions) => Promise<Prediction>} Network
 */

/**
 * @param {History} history
 * @param {Float32Array} overTokens (TOKEN_WINDOW,), oldest first.
 * @param {Float32Array} overSquares (64, 64): [looking, looked at], as the mover sees them.
 * @returns {Attention}
 */
function attentionOf({ plies, position }, overTokens, overSquares) {
  const weights = plies.map(() => 0);
  for (let ply = plies.length - 1, slot = TOKEN_WINDOW; ply >= 0 && slot > 0; ply--) {
    const first = Math.max(0, slot - plies[ply].tokens.length);
    weights[ply] = overTokens.subarray(first, slot).reduce((sum, weight) => sum + weight, 0);
    slot = first;
  }
  const flip = position.turn === "b" ? 56 : 0;
  const squares = new Array(64).fill(0);
  overSquares.forEach((weight, cell) => (squares[(cell & 63) ^ flip] += weight / 64));
  return { plies: weights, squares };
}

/**
 * @param {Run} run
 * @param {import("./manifest.js").Manifest} manifest
 * @param {ReadonlyMap<string, number>} ids
 * @returns {Network}
 */
export function boardNetwork(run, manifest, ids) {
  return async (history, legal, conditions) => {
    const outputs = await run({
      ...encode(history, legal, conditions, ids, manifest.conditions),
      ...(manifest.style && styleInputs(conditions.style)),
    });
    return {
      policy: outputs.policy.subarray(0, 4 * legal.length).map(Math.exp),
      after: outputs.after.subarray(0, legal.length),
      wdl: Array.from(outputs.wdl, Math.exp),
      chances: outputs.chances[0],
      think: Array.from(outputs.think, Math.exp),
      attention: () => attentionOf(history, outputs.token_attention, outputs.square_attention),
    };
  };
}
