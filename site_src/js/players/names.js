// Finding a player among the names in PGN.

import { nameKey } from "../rules/copies.js";
import { quoted } from "../rules/report.js";
import { splitSections } from "../rules/sections.js";
import { isEngine, respellTags } from "../rules/tags.js";

/** @typedef {{ name: string, games: number, engine: boolean }} NameCount */

const NOBODY = ["", "?", "nn", "anonymous"];
const SIDES = /** @type {const} */ (["White", "Black"]);
const SUGGESTIONS = 5;

/**
 * From the tags alone, which is quick.
 * @param {readonly string[]} texts
 * @returns {{ games: number, names: NameCount[] }} People come before engines, and then those with the most games.
 */
export function countNames(texts) {
  /** @type {Map<string, NameCount>} */
  const counts = new Map();
  let games = 0;
  for (const text of texts) {
    for (const section of splitSections(text.replace(/\r\n?/g, "\n"))) {
      const tags = respellTags(section.tags);
      const sides = SIDES.map((side) => ({ name: tags.get(side)?.trim() ?? "", engine: isEngine(tags, side) }));
      games += Number(tags.size > 0);
      for (const [key, side] of new Map(sides.map((side) => [nameKey(side.name), side]))) {
        const count = counts.get(key) ?? { ...side, games: 0 };
        if (!NOBODY.includes(key)) counts.set(key, { ...count, games: count.games + 1 });
      }
    }
  }
  return {
    games,
    names: [...counts.values()].sort((a, b) => Number(a.engine) - Number(b.engine) || b.games - a.games),
  };
}

/**
 * @param {ReturnType<typeof countNames>} counts
 * @returns {string | null} The one person who played nearly all of the games, if there is one.
 */
export function ownerOf({ games, names }) {
  const [first, second] = names.filter(({ engine }) => !engine);
  return first?.games >= 0.9 * games && first.games > (second?.games ?? 0) ? first.name : null;
}

/**
 * @param {ReturnType<typeof countNames>} counts
 * @param {string | null} wanted Null for the games' owner.
 * @returns {NameCount}
 * @throws {Error} With the likeliest names.
 */
export function findName(counts, wanted) {
  const { names } = counts;
  if (names.length === 0) throw new Error("No games with names were found. Give PGN with White and Black tags.");
  const key = nameKey(wanted ?? ownerOf(counts) ?? "");
  const found = names.find(({ name }) => nameKey(name) === key);
  if (found) return found;
  const likeliest = [...new Set([...names.filter(({ name }) => nameKey(name).includes(key)), ...names])];
  const listed = likeliest.slice(0, SUGGESTIONS).map(({ name, games }) => `${quoted(name)} (${games})`);
  const cause = wanted === null ? "Say whose games these are." : `Nobody in these games is named ${quoted(wanted)}.`;
  throw new Error(`${cause} The likeliest are ${listed.join(", ")}.`);
}
