// The repertoires that the player drills, and their lines' schedules. It reads no PGN, so Home can count what is due.

/** @import { CardInput } from "ts-fsrs" */
/** @import { Color } from "../rules/moves.js" */
/** @import { Stores } from "../storage/stores.js" */
import { dueAt } from "../storage/drills.js";

/**
 * @typedef {object} Choice A study as a repertoire.
 * @property {string} study Its id.
 * @property {Color} color The side that the player takes.
 * @property {string | null} player The id of the rival whose habits the other side has.
 */

/** @type {(choice: Choice) => string} */
const cardsKey = ({ study, color }) => `lines:${color}:${study}`;

/** @type {(storage: Stores, choice: Choice) => Record<string, CardInput>} By line, for those that have been practised. */
export const cardsOf = ({ local }, choice) => local.read(cardsKey(choice)) ?? {};

/** @type {(storage: Stores, choice: Choice, cards: Record<string, CardInput>) => unknown} */
export const keepCards = ({ local }, choice, cards) => local.write(cardsKey(choice), cards);

/**
 * @param {Stores} storage
 * @param {string} study
 * @param {(Omit<Choice, "study"> & { total: number }) | null} terms Null ends it, and keeps its schedule.
 */
export function follow(storage, study, terms) {
  storage.local.write("repertoires", { ...storage.local.read("repertoires"), [study]: terms });
  storage.announce("local");
}

/**
 * @param {Stores} storage
 * @param {number} now
 * @returns {Promise<(Choice & { name: string, total: number, due: number })[]>} With the lines that each had when it was last opened.
 */
export async function followed(storage, now) {
  const all = storage.local.read("repertoires");
  if (!all) return [];
  return (await storage.studies.list()).flatMap(({ id: study, name }) => {
    if (!all[study]) return [];
    const repertoire = { ...all[study], study, name };
    const resting = Object.values(cardsOf(storage, repertoire)).filter((card) => dueAt({ card }) > now);
    return { ...repertoire, due: Math.max(0, repertoire.total - resting.length) };
  });
}
