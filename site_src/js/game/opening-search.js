// Finding an opening by its name, as people say and spell it, or by its ECO code or moves.

/** @import { Opening, OpeningBook } from "./openings.js" */
import { replay } from "../rules/parse-move.js";
import { makeSanLine } from "../rules/san.js";
import { openingMoves } from "./openings.js";

/** Other names and spellings, and what the list calls them. */
const ALIASES = Object.entries({
  defence: "defense",
  centre: "center",
  "petroffs?|russian (?:game|defense)": "petrov",
  "spanish(?: game| opening)?": "ruy lopez",
  qgd: "queens gambit declined",
  qga: "queens gambit accepted",
  kgd: "kings gambit declined",
  kga: "kings gambit accepted",
  kid: "kings indian defense",
  kia: "kings indian attack",
  qid: "queens indian defense",
  nid: "nimzo indian defense",
  "center counter": "scandinavian",
  volga: "benko",
  gruenfeld: "grunfeld",
  "saemisch|saemish|samish": "samisch",
  "nimzovich|nimzovitch|nimzowitch": "nimzowitsch",
  aljechin: "alekhine",
  "orangutan|sokolsky opening": "polish opening",
}).map(([others, name]) => ({ pattern: new RegExp(`\\b(?:${others})\\b`, "g"), name }));

/** Lets "grunfeld" find "Grünfeld", and "kings indian" find "King's Indian". @param {string} text */
const plain = (text) =>
  text
    .normalize("NFD")
    .replace(/[\p{M}'’`]/gu, "")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .toLowerCase()
    .trim();

/**
 * @param {string} query
 * @returns {{ sans: string[], fen: string } | null} Null unless it is legal moves from the start.
 */
function lineOf(query) {
  const moves = query.split(/\d+\s*(?:\.+|…)|[\s,]+/).filter(Boolean);
  if (moves.length === 0) return null;
  try {
    const position = replay(null, moves);
    return { sans: makeSanLine(replay(null, []), position.stack), fen: position.fen() };
  } catch {
    return null;
  }
}

/**
 * @param {OpeningBook} book
 * @returns {(query: string) => Opening[]} Main lines first, and each name once.
 */
export function openingSearch(book) {
  /** @type {Map<string, number>} How many lines are listed under each beginning of a name. The main line has most. */
  const sizes = new Map();
  for (const { name } of book.all()) {
    for (const { index: end } of name.matchAll(/[:,]| (?=Accepted|Declined)|$/g))
      sizes.set(name.slice(0, end), (sizes.get(name.slice(0, end)) ?? 0) + 1);
  }
  const isVariation = (/** @type {Opening} */ { name }) => Number(name.includes(":"));
  const sizeOf = (/** @type {Opening} */ { name }) => sizes.get(name) ?? 0;
  const index = book
    .all()
    .sort((a, b) => isVariation(a) - isVariation(b) || sizeOf(b) - sizeOf(a) || a.pgn.length - b.pgn.length)
    .map((opening) => ({
      opening,
      words: plain(`${opening.eco} ${opening.name}`),
      line: `${openingMoves(opening).join(" ")} `,
    }));

  /** @param {string} text */
  function named(text) {
    const wanted = plain(text).split(" ");
    return wanted[0]
      ? index.filter(({ words }) => wanted.every((word) => words.includes(word))).map(({ opening }) => opening)
      : [];
  }

  /** @param {string} query */
  function matches(query) {
    // "B4" is half an ECO code, and "b4" a move.
    if (/^[A-E]\d\d?$/.test(query)) return named(query).filter(({ eco }) => eco.startsWith(query));
    const played = lineOf(query);
    if (played) {
      const onward = index.filter(({ line }) => line.startsWith(`${played.sans.join(" ")} `));
      return [book.at(played.fen) ?? [], onward.map(({ opening }) => opening)].flat();
    }
    if (/^\d+\s*\./.test(query)) return [];
    const listed = ALIASES.reduce((text, { pattern, name }) => text.replace(pattern, name), plain(query));
    return [...named(listed), ...named(query)];
  }

  return (query) => {
    const names = new Set();
    return matches(query.trim()).filter(({ name }) => !names.has(name) && names.add(name));
  };
}
