// When a drill, a line or an ending comes back, by spaced repetition.

/** @import { CardInput } from "ts-fsrs" */
/** @import { Drill } from "../review/drills.js" */
import { createEmptyCard, fsrs, Rating } from "ts-fsrs";
import { dueAt } from "../storage/drills.js";

// A position is remembered for minutes whether or not it is understood, so the shortest wait is a day.
const scheduler = fsrs({ enable_short_term: false });

/**
 * @param {CardInput | undefined} card
 * @param {boolean} clean Whether it was solved with no wrong move or help.
 * @param {number} now
 * @returns {CardInput} The same one if it was not due, since the answer may be fresh in mind.
 */
export function nextCard(card, clean, now) {
  if (card && dueAt({ card }) > now) return card;
  return scheduler.next(card ?? createEmptyCard(now), now, clean ? Rating.Good : Rating.Again).card;
}

/** @type {(drill: Drill, clean: boolean, now: number) => Drill} The same one if it was not due. */
export function graded(drill, clean, now) {
  const card = nextCard(drill.card, clean, now);
  return card === drill.card ? drill : { ...drill, card, solved: clean || drill.solved };
}
