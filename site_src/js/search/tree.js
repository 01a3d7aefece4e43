/**
 * The tree of a Monte Carlo search: the twin of chess_gpt/search/tree.py. A playout is `descend`, `open` and `backUp`.
 * Values run from -1 to 1, for the side to move at the node that holds them.
 */

import { lacksMaterial } from "../rules/outcome.js";
import { checkMark, makeSan } from "../rules/san.js";

/** @typedef {import("../rules/moves.js").Move} Move */
/** @typedef {import("../bundle/history.js").History} History */
/** @typedef {(history: History, legal: Move[], depth: number) => Promise<import("../bundle/network.js").Prediction>} Evaluate */

/** docs/search.md says how these were chosen. */
const SEARCH_CONFIG = {
  cPuct: 1.3,
  priorTemperature: 1.6,
  chancesShare: 0.85,
  afterShare: 0.6,
  fpuReduction: 0.05,
  valueWeight: 12,
};

/**
 * What a move's visits count for in the final choice.
 * @param {number} visits
 * @param {number} value
 */
export const weightOf = (visits, value) => visits * Math.exp(SEARCH_CONFIG.valueWeight * value);

/** As a proof. Any other is the number of plies to mate, negative if the mover is the one mated. */
const DRAW = 0;

/** @param {number | null} proof */
const worth = (proof) => (proof ? 1 / proof : 0);

/**
 * A position's proof, as that of the move which led to it.
 * @param {number} proof
 */
const proofAbove = (proof) => (proof === DRAW ? DRAW : -proof - Math.sign(proof));

/**
 * @typedef {object} Edge
 * @property {Move} move
 * @property {number} prior
 * @property {number} offset Until the move is tried, its value less the node's.
 * @property {number} visits
 * @property {number} ahead Visits that speculation.js imagines. Always 0 during a real playout, as is a node's.
 * @property {number} total
 * @property {number | null} proof
 * @property {string} [san] Kept from the first visit.
 * @property {Node} [child]
 */

/** @type {(move: Move, prior: number, offset: number) => Edge} */
const makeEdge = (move, prior, offset) => ({
  move,
  prior,
  offset,
  visits: 0,
  ahead: 0,
  total: 0,
  proof: null,
  san: undefined,
  child: undefined,
});

export class Node {
  count = 1;
  ahead = 0;
  /** @type {number | null} */
  proof = null;

  /**
   * @param {Edge[]} edges Likeliest first.
   * @param {number} value
   */
  constructor(edges, value) {
    this.edges = edges;
    this.total = value;
  }

  select() {
    const exploration = SEARCH_CONFIG.cPuct * Math.sqrt(this.count + this.ahead);
    let best = this.edges[0];
    let bestScore = -Infinity;
    for (const edge of this.edges) {
      if ((edge.proof ?? DRAW) < 0) continue;
      const score = this.#estimate(edge) + (edge.prior / (1 + edge.visits + edge.ahead)) * exploration;
      if (score > bestScore) [best, bestScore] = [edge, score];
    }
    return best;
  }

  /** @param {Edge} edge */
  valueOfMove(edge) {
    return edge.proof === null ? Math.max(-1, Math.min(1, this.#estimate(edge))) : Math.sign(edge.proof);
  }

  /**
   * @param {Edge} edge
   * @param {number} value
   */
  record(edge, value) {
    this.count++;
    this.total += value;
    edge.visits++;
    edge.total += value;
  }

  /**
   * One winning move wins the node; otherwise it is settled only once every move is.
   * @param {Edge} edge
   * @param {number} proof
   */
  prove(edge, proof) {
    edge.proof = proof;
    if (proof > 0 || this.edges.every((other) => other.proof !== null)) this.proof = this.ranking()[0].proof;
  }

  /** Best first: quick wins, then by visits and value or else by prior, then slow losses. */
  ranking() {
    const weight = (/** @type {Edge} */ edge) => weightOf(edge.visits, this.valueOfMove(edge));
    return [...this.edges].sort((a, b) => worth(b.proof) - worth(a.proof) || weight(b) - weight(a));
  }

  /** @param {Edge} edge */
  #estimate(edge) {
    return edge.visits > 0 ? edge.total / edge.visits : edge.offset + this.total / this.count;
  }
}

/**
 * @param {Move[]} legal
 * @param {import("../bundle/network.js").Prediction} prediction
 */
function evaluatedNode(legal, { policy, after, wdl, chances }) {
  if (!after || !wdl || chances === undefined)
    throw new Error("This model cannot search: a plain GPT has no value head.");
  const { priorTemperature, chancesShare, afterShare, fpuReduction } = SEARCH_CONFIG;
  const weights = legal.map(
    (_, i) => (policy[4 * i] + policy[4 * i + 1] + policy[4 * i + 2] + policy[4 * i + 3]) ** (1 / priorTemperature),
  );
  const total = weights.reduce((sum, weight) => sum + weight);
  const meanAfter = weights.reduce((sum, weight, i) => sum + weight * after[i], 0) / total;
  const edges = legal.map((move, i) =>
    makeEdge(move, weights[i] / total, afterShare * (after[i] - meanAfter) - fpuReduction),
  );
  edges.sort((a, b) => b.prior - a.prior);
  return new Node(edges, chancesShare * chances + (1 - chancesShare) * (wdl[0] - wdl[2]));
}

/**
 * @param {History} history
 * @param {Evaluate} evaluate
 */
export async function makeRoot(history, evaluate) {
  const legal = history.position.legalMoves();
  const root = evaluatedNode(legal, await evaluate(history, legal, 0));
  for (const edge of root.edges.filter(({ move }) => checkMark(history.position, move) === "#")) {
    root.prove(edge, 1);
    root.record(edge, 1);
  }
  return root;
}

/** @typedef {{ node: Node, edge: Edge }[]} Path From the root. */
/** @typedef {{ child?: Node, proof: number | null }} Leaf What an edge leads to, and the edge's proof. */

/**
 * The path of the next playout. Its last edge is proven, or else has yet to be opened.
 * @param {Node} root Not yet proven.
 * @param {(edge: Edge) => Node | undefined} [childOf]
 */
export function descend(root, childOf = (edge) => edge.child) {
  /** @type {Path} */
  const path = [];
  for (let /** @type {Node | undefined} */ node = root; node;) {
    const edge = node.select();
    path.push({ node, edge });
    node = edge.proof === null ? childOf(edge) : undefined;
  }
  return path;
}

/**
 * @param {History} history
 * @param {number} depth
 * @param {Evaluate} evaluate
 * @returns {Promise<Leaf>}
 */
async function leafAt(history, depth, evaluate) {
  const { position } = history;
  const legal = position.legalMoves();
  if (legal.length === 0) return { proof: position.inCheck() ? 1 : DRAW };
  // Within the tree one repetition is enough: whoever could repeat once can do so again.
  const repeated = position.earlierPlacements(depth) > 0 || position.earlierPlacements() >= 2;
  if (position.halfmoves >= 100 || repeated || lacksMaterial(position)) return { proof: DRAW };
  const mate = legal.find((move) => checkMark(position, move) === "#");
  if (mate !== undefined) {
    const child = new Node([makeEdge(mate, 1, 0)], 1);
    child.prove(child.edges[0], 1);
    return { child, proof: proofAbove(1) };
  }
  return { child: evaluatedNode(legal, await evaluate(history, legal, depth)), proof: null };
}

/**
 * Looks at the position at the end of a path, and leaves the tree as it is.
 * @param {Path} path
 * @param {History} history At the root, and there again as soon as this returns.
 * @param {Evaluate} evaluate
 */
export function open(path, history, evaluate) {
  for (const { edge } of path) history.push(edge.move, (edge.san ??= makeSan(history.position, edge.move)));
  const leaf = leafAt(history, path.length, evaluate);
  path.forEach(() => history.pop());
  return leaf;
}

/**
 * @param {Path} path
 * @param {Leaf} leaf
 */
export function backUp(path, { child, proof }) {
  path[path.length - 1].edge.child = child;
  let value = child ? -child.total : 0;
  for (const { node, edge } of path.toReversed()) {
    if (proof !== null) {
      node.prove(edge, proof);
      value = Math.sign(proof);
      proof = node.proof === null ? null : proofAbove(node.proof);
    }
    node.record(edge, value);
    value = -value;
  }
}
