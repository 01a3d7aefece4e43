/**
 * Speculative evaluation. The search makes its playouts one after another, so it is the same on every device and in
 * Python. Other cores speed it up by evaluating the leaves that the next playouts are likely to reach.
 */

import { breathe } from "../runtime/async.js";
import { backUp, descend, open } from "./tree.js";

/** @import { Edge, Evaluate, Leaf, Node, Path } from "./tree.js" */

/** How many playouts are imagined, at most, for each leaf that there is room for. */
const HORIZON = 8;
/** How many rounds of other work a playout waits for its leaf from another core, which may be slow or gone. */
const PATIENCE = 3;

export class Speculation {
  #root;
  #history;
  #evaluate;
  #room;
  /** @type {Map<Edge, Leaf | null>} What has been opened ahead of its playout; null until the answer comes. */
  #opened = new Map();

  /**
   * @param {Node} root
   * @param {import("../bundle/history.js").History} history At the root.
   * @param {Evaluate} evaluate
   * @param {() => number} room How many evaluations would keep every core busy. The first is done soonest.
   */
  constructor(root, history, evaluate, room) {
    this.#root = root;
    this.#history = history;
    this.#evaluate = evaluate;
    this.#room = room;
  }

  /**
   * The tree is left as it was if an evaluation fails.
   * @param {number} playoutsLeft With this one.
   */
  async playOut(playoutsLeft) {
    const path = descend(this.#root);
    const { edge } = path[path.length - 1];
    /** @type {Leaf | null | undefined} */
    let leaf = edge.proof === null ? this.#opened.get(edge) : edge;
    for (let round = 0; !leaf; round++) {
      if (this.#room() > 1) await breathe(); // for the other cores' answers
      if ((leaf = this.#opened.get(edge))) break;
      const awaited = leaf === null && round < PATIENCE;
      this.#opened.set(edge, null);
      const guesses = this.#guesses(this.#room() - (awaited ? 0 : 1), playoutsLeft);
      const [first] = (awaited && guesses.length > 0 ? guesses : [path, ...guesses]).map((each) => this.#open(each));
      await first;
      leaf = this.#opened.get(edge);
    }
    this.#opened.delete(edge);
    backUp(path, leaf);
  }

  /** @param {Path} path */
  #open(path) {
    const { edge } = path[path.length - 1];
    const opening = open(path, this.#history, this.#evaluate).then((leaf) => {
      if (this.#opened.get(edge) === null) this.#opened.set(edge, leaf);
    });
    opening.catch(() => {}); // a failed guess matters only to the playout that reaches it, which asks again
    return opening;
  }

  /**
   * The new leaves that the next playouts would reach if no value changed. They are marked as opened.
   * @param {number} count At most this many.
   * @param {number} playoutsLeft
   */
  #guesses(count, playoutsLeft) {
    /** @type {Path[][]} */
    const [imagined, guesses] = [[], []];
    const childOf = (/** @type {Edge} */ edge) => {
      if (edge.child) return edge.child;
      const leaf = this.#opened.get(edge);
      return leaf?.proof === null ? leaf.child : undefined;
    };
    while (guesses.length < count && imagined.length < Math.min(HORIZON * count, playoutsLeft)) {
      const path = descend(this.#root, childOf);
      const last = path[path.length - 1].edge;
      // A leaf's first playout ends at it, though its moves be known.
      const reached = path.findIndex(({ edge }) => !edge.child && edge.ahead === 0);
      if (reached >= 0 && reached < path.length - 1) path.length = reached + 1;
      else if (last.proof === null && !this.#opened.has(last)) {
        this.#opened.set(last, null);
        guesses.push(path);
      }
      for (const { node, edge } of path) [node.ahead, edge.ahead] = [node.ahead + 1, edge.ahead + 1];
      imagined.push(path);
    }
    for (const path of imagined) for (const { node, edge } of path) node.ahead = edge.ahead = 0;
    return guesses;
  }
}
