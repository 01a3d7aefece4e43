// The daily set: how much of each kind of practice it holds, and how much of that is done. Practice anywhere in Learn counts.

/** @import { Stores } from "../storage/stores.js" */
import { counted } from "../runtime/counting.js";
import { followed } from "./followed.js";

/** The most of each in a day, which makes about ten minutes. */
const SHARES = { drills: 5, lines: 3, puzzles: 3, endings: 1 };
const NOUNS = { drills: "drill", lines: "line", puzzles: "puzzle", endings: "ending" };

/** @typedef {keyof typeof SHARES} Kind */
/** @typedef {{ kind: Kind, done: number, total: number, label: string }} Step */

/** @type {(now: number, back?: number) => string} By the player's own calendar, which a change of the clocks does not upset. */
function dayOf(now, back = 0) {
  const date = new Date(now);
  return new Date(Date.UTC(date.getFullYear(), date.getMonth(), date.getDate() - back)).toISOString().slice(0, 10);
}

/** @type {(storage: Stores, now: number) => Partial<Record<Kind, number>>} */
function doneToday({ local }, now) {
  const tally = local.read("daily");
  return tally?.day === dayOf(now) ? tally : {};
}

/** @type {(storage: Stores) => string[]} Those on which the set was finished. */
const finishedDays = ({ local }) => [local.read("dailyDays") ?? []].flat();

/**
 * @param {Stores} storage
 * @param {number} now
 * @returns {Promise<{ steps: Step[], left: number, streak: number }>} `streak` counts the days in a row, up to today or
 *   yesterday, on which the set was finished.
 */
export async function dailySet(storage, now) {
  const [drills, repertoires] = await Promise.all([storage.drills.counts(now), followed(storage, now)]);
  const [tally, days] = [doneToday(storage, now), new Set(finishedDays(storage))];
  const lines = repertoires.reduce((sum, { due }) => sum + due, 0);
  const open = { drills: drills.due, lines, puzzles: Infinity, endings: Infinity };
  const finished = days.has(dayOf(now));
  const steps = /** @type {Kind[]} */ (Object.keys(SHARES)).flatMap((kind) => {
    const done = Math.min(tally[kind] ?? 0, SHARES[kind]);
    // What comes due after the set is finished does not open it again.
    const total = finished ? done : Math.min(done + open[kind], SHARES[kind]);
    return total > 0 ? { kind, done, total, label: counted(total, NOUNS[kind]) } : [];
  });
  let streak = 0;
  while (days.has(dayOf(now, streak + (finished ? 0 : 1)))) streak++;
  return { steps, left: steps.reduce((sum, { done, total }) => sum + total - done, 0), streak };
}

/**
 * Counts one task as done, however well it went.
 * @param {Stores} storage
 * @param {Kind} kind
 * @param {number} now
 */
export function countToday(storage, kind, now) {
  const tally = doneToday(storage, now);
  storage.local.write("daily", { ...tally, day: dayOf(now), [kind]: (tally[kind] ?? 0) + 1 });
  return stepsLeft(storage, now);
}

/**
 * If there is none, it adds the day to the streak. The last may also go by ceasing to be due.
 * @param {Stores} storage
 * @param {number} now
 * @returns {Promise<Kind[]>}
 */
export async function stepsLeft(storage, now) {
  const { steps, left } = await dailySet(storage, now);
  const [days, day] = [finishedDays(storage), dayOf(now)];
  if (left === 0 && !days.includes(day)) storage.local.write("dailyDays", [...days, day]);
  storage.announce("local");
  return steps.filter(({ done, total }) => done < total).map(({ kind }) => kind);
}
