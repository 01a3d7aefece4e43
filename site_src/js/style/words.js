/** A text's words, in the one spelling that names and the reader's vocabulary have. The twin of chess_gpt/style/words.py. */

/** @typedef {{ text: string, start: number, end: number }} Word A word or a mark, and where it was typed. */

const SHORTEST_CORRECTED = 5; // letters; a shorter word is one slip away from too many others
// The number in "1500elo", a word, or a mark that is not a hyphen.
const WORD = /[0-9]{3,4}(?![0-9])|[\p{L}\p{N}](?:[\u0300-\u036f]|[\p{L}\p{N}'‘’`])*|[^\s_-]|\n| -(?= )/gu;

const fold = (/** @type {string} */ text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]|\ufe0f|['‘’`]/g, "")
    .replace(/[👎🚫❌⛔🤮]/gu, " no ")
    .replaceAll("defense", "defence");

/**
 * Lower case, with no accents, apostrophes or punctuation: "Réti's" is "retis".
 * @param {string} text
 * @returns {string[]}
 */
export const wordsOf = (text) => fold(text).match(/[\p{L}\p{N}]+/gu) ?? [];

/** @type {(text: string) => Word[]} */
export const splitWords = (text) =>
  [...text.matchAll(WORD)]
    .map(({ 0: typed, index }) => ({
      text: fold(typed).replace("\n", ".").trim(),
      start: index,
      end: index + typed.length,
    }))
    .filter((word) => word.text);

/** Two words share one of these if a letter after the first was added, dropped, changed or moved. */
const slips = (/** @type {string} */ word) =>
  Array.from(word, (_, place) => (place === 0 ? word : word.slice(0, place) + word.slice(place + 1)));

export class Speller {
  #words;
  #meant;

  /** @param {string[]} words Where a slip could be of several, the first is taken. */
  constructor(words) {
    this.#words = new Set(words);
    this.#meant = new Map([...this.#words].reverse().flatMap((word) => slips(word).map((slip) => [slip, word])));
  }

  /** @param {string} word */
  correct(word) {
    if (word.length < SHORTEST_CORRECTED || this.#words.has(word) || !/^[a-z]+$/.test(word)) return word;
    return this.#meant.get(slips(word).find((slip) => this.#meant.has(slip)) ?? "") ?? word;
  }
}
