/** The reader, which says what each word of a text asks for. The twin of chess_gpt/style/reader.py. */

import { Tokenizer } from "./tokens.js";

/**
 * @typedef {object} Reading
 * @property {import("./words.js").Word[]} words
 * @property {import("./tokens.js").Mention[]} mentions
 * @property {Record<string, number[]>} wishes For each trait, "other" and "any": the probability that each word asks for it.
 * @property {string[]} roles Of each word, one of ROLES.
 */
/** @typedef {{ wishes: string[], tokens: string[], words: string[] }} Vocabulary reader.json */

/** The graph unpacks its weights in each pass. Folded into constants as it loads, they would take 375 MB, not 110. */
export const SESSION_OPTIONS = /** @type {const} */ ({ graphOptimizationLevel: "disabled" });
const ROLES = ["none", "opening", "avoid", "player", "unwanted_player", "rating"];

/**
 * @param {import("../runtime/session.js").Run} run The reader's graph.
 * @param {Vocabulary} vocabulary
 * @param {import("./tokens.js").Names} names
 * @returns {(text: string) => Promise<Reading>}
 */
export function makeReader(run, { wishes: keys, tokens: pieces, words: common }, names) {
  const tokenizer = new Tokenizer(pieces, common, names);
  return async (text) => {
    const { words, mentions, tokens, marks, firsts } = tokenizer.encode(text);
    const dims = [1, tokens.length];
    const { wishes, roles } = await run({ tokens: { data: tokens, dims }, marks: { data: marks, dims } });
    const byKey = keys.map((key, column) => [key, firsts.map((token) => wishes[token * keys.length + column])]);
    const rows = firsts.map((token) => roles.subarray(token * ROLES.length, (token + 1) * ROLES.length));
    const likeliest = rows.map((row) => ROLES[row.indexOf(Math.max(...row))]);
    return { words, mentions, wishes: Object.fromEntries(byKey), roles: likeliest };
  };
}
