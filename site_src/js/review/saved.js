/** @import { Reviewed, SavedReview } from "../storage/reviews.js" */
/** @import { Stores } from "../storage/stores.js" */
/** @import { Line } from "./engine.js" */
/** @import { Known } from "./marks.js" */

/** One game's review by one judge. It shares what is known with the saved games that begin with the same moves. */
export class ReviewRecord {
  /** @type {(Known | null)[]} */
  known = [];
  deep = false;
  #storage;
  #game;

  /**
   * @param {Stores} storage
   * @param {Line} line
   * @param {string} judge Its name.
   */
  static async open(storage, { startFen, plies }, judge) {
    const game = { judge, startFen, moves: plies.map(({ uci }) => uci) };
    return new ReviewRecord(storage, game, await storage.reviews.near(game));
  }

  /**
   * @param {Stores} storage
   * @param {Reviewed} game
   * @param {readonly SavedReview[]} near
   */
  constructor(storage, game, near) {
    this.#storage = storage;
    this.#game = game;
    for (const saved of near) {
      const parting = saved.moves.findIndex((uci, ply) => uci !== game.moves[ply]);
      const shared = parting < 0 ? saved.moves.length : parting;
      for (const [ply, found] of saved.known.slice(0, shared + 1).entries())
        if ((found?.nodes ?? 0) > (this.known[ply]?.nodes ?? 0)) this.known[ply] = found;
      if (parting < 0 && shared === game.moves.length) this.deep = saved.deep;
    }
  }

  /** @param {Partial<Pick<SavedReview, "known" | "deep">>} changes */
  save(changes) {
    Object.assign(this, changes);
    // The end of a game is found again at no cost, and a longer game may play on from a draw that nobody claimed.
    const known = Array.from(this.known, (found) => (found?.line.length ? found : null));
    return this.#storage.reviews.save({ ...this.#game, known, deep: this.deep });
  }
}
