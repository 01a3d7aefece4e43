// When a drill comes back, by spaced repetition.

/** @import { Drill } from "../review/drills.js" */
import { createEmptyCard, fsrs, Rating } from "ts-fsrs";
import { dueAt } from "../storage/drills.js";

// A position is remembered for minutes whether or not it is understood, so the shortest wait is a day.
const scheduler = fsrs({ enable_short_term: false });

/**
 * @param {Drill} drill
 * @param {boolean} clean Whether it was solved with no wrong move or help.
 * @param {number} now
 * @returns {Drill} The same one if it was not due, since the answer may be fresh in mind.
 */
export function graded(drill, clean, now) {
  if (dueAt(drill) > now) return drill;
  const { card } = scheduler.next(drill.card ?? createEmptyCard(now), now, clean ? Rating.Good : Rating.Again);
  return { ...drill, card, solved: clean || drill.solved };
}
