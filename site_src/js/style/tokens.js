/**
 * From a text to the reader's inputs: word pieces, marked where they may name an opening, a player or a rating.
 * The twin of chess_gpt/style/tokens.py.
 */

/** @import { Word } from "./words.js" */
import { Speller, splitWords } from "./words.js";

/** @typedef {Record<"opening" | "player", Map<string, number>>} Names The attribute that each name stands for. */
/**
 * Words, from `first` up to `end`, that are a known name or a rating, unless they are meant in another sense.
 * @typedef {{ first: number, end: number, opening: number, player: number, rating: number }} Mention
 */

const LONGEST_NAME = 6; // words
const MAX_TOKENS = 256;
const RATING = /^([1-9][0-9]{2}|[12][0-9]{3}|3[0-5][0-9]{2})$/;

export class Tokenizer {
  #ids;
  #names;
  #speller;

  /**
   * @param {string[]} tokens An entry may have several words, with spaces between, that are all read alike.
   * @param {string[]} commonWords
   * @param {Names} names
   */
  constructor(tokens, commonWords, names) {
    this.#ids = new Map(tokens.flatMap((alike, index) => alike.split(" ").map((token) => [token, index])));
    this.#names = names;
    const inNames = [...names.opening.keys(), ...names.player.keys()].flatMap((name) => name.split(" "));
    this.#speller = new Speller([...commonWords, ...inNames]);
  }

  /** @param {string} token */
  #id(token) {
    return /** @type {number} */ (this.#ids.get(token));
  }

  /** WordPiece: the longest token that fits, again and again. @param {string} word */
  #pieces(word) {
    /** @type {number[]} */
    const pieces = [];
    while (word) {
      const prefix = pieces.length > 0 ? "##" : "";
      let length = word.length;
      while (length > 0 && !this.#ids.has(prefix + word.slice(0, length))) length--;
      if (length === 0) return [this.#id("[UNK]")];
      pieces.push(this.#id(prefix + word.slice(0, length)));
      word = word.slice(length);
    }
    return pieces;
  }

  /** @param {string[]} words @param {number} first @returns {Mention | null} */
  #mention(words, first) {
    for (let end = Math.min(first + LONGEST_NAME, words.length); end > first; end--) {
      const name = words.slice(first, end).join(" ");
      const [opening, player] = [this.#names.opening, this.#names.player].map(
        (names) => names.get(name) ?? names.get(name.replace(/s$/, "")) ?? 0,
      );
      if (opening || player) return { first, end, opening, player, rating: 0 };
    }
    return RATING.test(words[first]) ? { first, end: first + 1, opening: 0, player: 0, rating: +words[first] } : null;
  }

  /** `marks` has one for each token, and `firsts` each word's first token. @param {string} text */
  encode(text) {
    /** @type {[Word[], Mention[], number[], number[]]} */
    const [words, mentions, tokens, firsts] = [[], [], [this.#id("[CLS]")], []];
    for (const word of splitWords(text)) {
      const spelt = this.#ids.has(word.text) ? word.text : this.#speller.correct(word.text);
      const pieces = this.#pieces(spelt);
      if (tokens.length + pieces.length >= MAX_TOKENS) break;
      words.push({ ...word, text: spelt });
      firsts.push(tokens.length);
      tokens.push(...pieces);
    }
    const [bounds, spellings] = [[...firsts, tokens.length], words.map((word) => word.text)];
    const marks = new Int32Array(tokens.length + 1);
    for (let place = 0; place < words.length;) {
      const mention = this.#mention(spellings, place);
      if (mention) {
        mentions.push(mention);
        const mark = mention.rating ? 4 : Math.sign(mention.opening) + 2 * Math.sign(mention.player);
        marks.fill(mark, bounds[place], bounds[mention.end]);
      }
      place = mention?.end ?? place + 1;
    }
    return { words, mentions, tokens: Int32Array.of(...tokens, this.#id("[SEP]")), marks, firsts };
  }
}
