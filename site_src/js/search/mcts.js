/** Monte Carlo tree search, with the policy as prior. The twin of chess_gpt/search/mcts.py. */

import { makeUci } from "../rules/moves.js";
import { makeSan, makeSanLine } from "../rules/san.js";
import { whiteCpOf } from "../rules/score.js";
import { breathe } from "../runtime/async.js";
import { Speculation } from "./speculation.js";
import { makeRoot } from "./tree.js";

/** @typedef {import("../bundle/encoding.js").Conditions} Conditions */
/** @typedef {import("../bundle/history.js").History} History */
/** @typedef {import("./tree.js").Node} Node */
/** @typedef {Pick<import("../runtime/pool.js").Pool, "room" | "widen">} Cores */

/**
 * Search ends at whichever comes first.
 * @typedef {object} Budget
 * @property {number} [nodes]
 * @property {number} [timeMs]
 * @property {boolean} [smartStop] Also once the nodes that are left could not overtake the best move's visits.
 */

/**
 * @typedef {object} SearchedMove
 * @property {string} san
 * @property {string} uci
 * @property {number} prior
 * @property {number} visits
 * @property {number} value The mover's chances after it, -1 to 1.
 * @property {number | null} mate Proven: the mover mates in this many moves, or is mated if negative.
 */

/**
 * @typedef {object} SearchReport
 * @property {SearchedMove[]} moves Every legal move, best first.
 * @property {string[]} line The main line, as SAN.
 * @property {number} value The best move's.
 * @property {number} whiteCp
 * @property {number | null} mate The best move's.
 * @property {number} nodes
 */

/** @type {Conditions} Under which the search plays best. */
export const STRONGEST = { moverElo: 2600, opponentElo: 2600 };
const MAX_NODES = 50_000;
const BREATH_MS = 10;
/** A smaller search would be over before another core could start. */
const NODES_FOR_MORE_CORES = 100;
/** @type {Cores} */
const ONE_CORE = { room: () => 1, widen() {} };

/**
 * @param {Node} root
 * @param {import("../rules/position.js").Position} position
 * @returns {SearchReport}
 */
function reportOf(root, position) {
  const legal = position.legalMoves();
  const moves = root.ranking().map((edge) => ({
    san: makeSan(position, edge.move, legal),
    uci: makeUci(edge.move),
    prior: edge.prior,
    visits: edge.visits,
    value: root.valueOfMove(edge),
    mate: edge.proof ? Math.ceil(edge.proof / 2) : null,
  }));
  const line = [];
  for (let /** @type {Node | undefined} */ node = root; node && (node === root || node.count > 1 || node.proof);) {
    /** @type {import("./tree.js").Edge} */
    const best = node.ranking()[0];
    line.push(best.move);
    node = best.child;
  }
  const { value, mate } = moves[0];
  return {
    moves,
    line: makeSanLine(position, line),
    value,
    whiteCp: whiteCpOf(value, position.turn),
    mate,
    nodes: root.count - 1,
  };
}

/**
 * Whether the best move is also the most visited, and would stay so if its rival got every playout that is left.
 * @param {Node} root
 * @param {number} playoutsLeft
 */
function isDecided(root, playoutsLeft) {
  let [most, second] = [-Infinity, -Infinity];
  for (const { visits, proof } of root.edges) {
    if ((proof ?? 0) >= 0) [most, second] = [Math.max(most, visits), Math.max(second, Math.min(most, visits))];
  }
  if (root.count === 1 || second === -Infinity) return root.count > 1;
  return most - second > playoutsLeft && root.ranking()[0].visits === most;
}

/** Keep one for a whole game: each run goes on from the part of the last tree that is still in play. */
export class Search {
  #network;
  #cores;
  /** @type {{ root: Node, startFen: string, played: number[], sides: string[] } | null} */
  #last = null;

  /**
   * @param {import("../bundle/network.js").Network} network
   * @param {Cores} [cores] Those that the network runs on. They change the search's speed, not its playouts.
   */
  constructor(network, cores = ONE_CORE) {
    this.#network = network;
    this.#cores = cores;
  }

  /**
   * Searches until the tree has `nodes` playouts, `timeMs` have passed or the result is proven. One run at a time.
   * @param {History} history Must have a legal move.
   * @param {Conditions} conditions
   * @param {Budget} budget
   * @param {AbortSignal} [signal] Makes the run reject, within one playout and a breath.
   */
  async run(history, conditions, { nodes = MAX_NODES, timeMs = Infinity, smartStop = false }, signal) {
    const startMs = performance.now();
    // The value heads mean nothing once a winner is named, and the clock would differ at every move of the tree.
    const { moverElo = null, opponentElo = null, site = null, timeControl = null, style = null } = conditions;
    const own = { moverElo, opponentElo, site, timeControl, style };
    const sides = [own, { ...own, moverElo: opponentElo, opponentElo: moverElo, style: null }];
    /** @type {import("./tree.js").Evaluate} */
    const evaluate = (at, legal, depth) => this.#network(at, legal, sides[depth % 2]);
    const place = {
      startFen: history.startFen,
      played: [...history.position.stack],
      sides: sides.map((side) => JSON.stringify(side)),
    };
    const root = this.#kept(place) ?? (await makeRoot(history, evaluate));
    this.#last = { root, ...place };

    let breathedMs = startMs;
    const playoutsLeft = () => Math.min(nodes, MAX_NODES) - (root.count - 1);
    if (root.proof === null && playoutsLeft() >= NODES_FOR_MORE_CORES) this.#cores.widen();
    const speculation = new Speculation(root, history, evaluate, () => this.#cores.room());
    while (root.proof === null && playoutsLeft() > 0 && performance.now() - startMs < timeMs) {
      if (smartStop && isDecided(root, playoutsLeft())) break;
      if (performance.now() - breathedMs > BREATH_MS) {
        await breathe();
        breathedMs = performance.now();
      }
      signal?.throwIfAborted();
      await speculation.playOut(playoutsLeft());
    }
    return reportOf(root, history.position);
  }

  /** @param {{ startFen: string, played: number[], sides: string[] }} place */
  #kept({ startFen, played, sides }) {
    const last = this.#last;
    if (last?.startFen !== startFen || last.played.some((move, ply) => played[ply] !== move)) return undefined;
    const since = played.slice(last.played.length);
    if (sides.some((side, i) => side !== last.sides[(since.length + i) % 2])) return undefined;
    /** @type {Node | undefined} */
    let node = last.root;
    for (const move of since) node = node?.edges.find((edge) => edge.move === move)?.child;
    // A node that mates in one holds no other move, and a root must hold them all.
    return node?.proof === 1 ? undefined : node;
  }
}
