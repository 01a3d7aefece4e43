// What preparation finds, and in which order it is worth trying.

/** @import { Color } from "../../rules/moves.js" */
/** @import { Loss } from "./checking.js" */
/** @import { Repeat, Way } from "./repeats.js" */
import { chancesOf } from "../../rules/score.js";
import { sum } from "../statistics.js";

/**
 * An error of theirs, and the way to it. `times` is 0 for a predicted one. `costsCp` has what each move of yours loses
 * to best play, and `corrected` the sound move that they play now.
 * @typedef {Way & Loss & Pick<Repeat, "times" | "of"> & { costsCp: number[], corrected: string | null }} Find
 */

/** @typedef {{ color: Color, signature: string, finds: Find[] }} Plan As stored. `signature` names all that it was made from. */

/** The most that one move of yours may lose in a sound way, and all of them together. */
const SOUND_CP = { move: 50, way: 80 };
export const PLAN_LINES = 6;

/** @type {(find: Pick<Find, "costsCp">) => boolean} */
export const isSound = ({ costsCp }) => costsCp.every((cp) => cp <= SOUND_CP.move) && sum(costsCp) <= SOUND_CP.way;

/** @type {(find: Find) => "sound" | "risky" | "corrected"} */
export const kindOf = (find) => (find.corrected ? "corrected" : isSound(find) ? "sound" : "risky");

/** @param {Find} find What is won, less what the way cost, times the chance of getting there. */
const worthOf = ({ chance, before, after, costsCp }) => chance * (chancesOf(before - sum(costsCp)) - chancesOf(after));

/** @type {(finds: readonly Find[]) => Find[]} Those that are worth playing for come first. */
export function ranked(finds) {
  const rank = (/** @type {Find} */ find) => ["sound", "risky", "corrected"].indexOf(kindOf(find));
  return finds.toSorted((a, b) => rank(a) - rank(b) || worthOf(b) - worthOf(a));
}
