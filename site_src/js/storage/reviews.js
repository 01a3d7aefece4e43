// What the judge has found, by the moves of the game, so that no search is made twice.

/** @import { Known } from "../review/marks.js" */
/** @import { Entry, Journal } from "./journal.js" */
/** @import { Tables } from "./schema.js" */
import { firstOf } from "./database.js";
import { newId } from "./ids.js";

/**
 * @typedef {object} SavedReview
 * @property {string} judge
 * @property {string} startFen
 * @property {string[]} moves UCI.
 * @property {(Known | null)[]} known
 * @property {boolean} deep Whether a deeper look was asked for, and not stopped.
 */

/** @typedef {Pick<SavedReview, "judge" | "startFen" | "moves">} Reviewed */

/** The games that share most moves with one lie next to it in the order of the keys. */
const NEIGHBOURS = 4;

/** @type {(review: Reviewed) => string[]} */
const keyOf = ({ judge, startFen, moves }) => [judge, startFen, moves.join(" ")];
/** @type {(known: Known | null | undefined) => number} */
const nodesOf = (known) => known?.nodes ?? 0;

export class Reviews {
  #journal;

  /** @param {Journal} journal */
  constructor(journal) {
    this.#journal = journal;
    journal.filings.review = { isWhole, file: fileReviews };
  }

  /**
   * @param {Reviewed} game
   * @returns {Promise<SavedReview[]>} By the same judge, of the games that begin most like it.
   */
  async near(game) {
    const key = keyOf(game);
    const stored = await this.#journal.read(async ({ reviews }) => [
      ...(await firstOf(reviews.iterate(IDBKeyRange.upperBound(key, true), "prev"), NEIGHBOURS)),
      ...(await firstOf(reviews.iterate(IDBKeyRange.lowerBound(key)), NEIGHBOURS)),
    ]);
    return [...(stored ?? []), ...this.#journal.waiting("review").map(([, review]) => review)].filter(
      ({ judge, startFen }) => judge === game.judge && startFen === game.startFen,
    );
  }

  /** @param {SavedReview} review */
  save(review) {
    this.#journal.write(String(keyOf(review)), `review:${newId()}`, review);
    return this.#journal.flush();
  }
}

/** @param {any} review */
const isWhole = (review) =>
  [review?.judge, review?.startFen].every((text) => typeof text === "string") &&
  [review.moves, review.known].every(Array.isArray);

/** @type {(review: SavedReview, other: SavedReview) => boolean} Whether it has all that the other has. */
const covers = (review, other) =>
  other.judge === review.judge &&
  other.startFen === review.startFen &&
  other.moves.every((uci, ply) => uci === review.moves[ply]) &&
  other.known.every((known, ply) => nodesOf(known) <= nodesOf(review.known[ply]));

/**
 * Each position keeps its deepest search.
 * @param {Tables} tables
 * @param {SavedReview} review
 * @returns {Promise<boolean>} Whether it is new.
 */
export async function mergeReview({ reviews }, review) {
  const old = await reviews.get(keyOf(review));
  const known = Array.from({ length: Math.max(review.known.length, old?.known.length ?? 0) }, (_, ply) =>
    old && nodesOf(old.known[ply]) > nodesOf(review.known[ply]) ? old.known[ply] : (review.known[ply] ?? null),
  );
  await reviews.put({ ...review, known }, keyOf(review));
  return !old;
}

/** @type {(tables: Tables, entries: Entry[]) => Promise<void>} */
async function fileReviews(tables, entries) {
  for (const [, review] of entries) {
    await mergeReview(tables, review);
    // A game that is reviewed as it goes on would leave a review for each move.
    const shorter = await tables.reviews.openCursor(IDBKeyRange.upperBound(keyOf(review), true), "prev");
    if (shorter && covers(review, shorter.value)) await shorter.delete();
  }
}
