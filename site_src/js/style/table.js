/** A bundle's style.json: everything that a style can ask for. The twin of chess_gpt/style/table.py. */

import { wordsOf } from "./words.js";

const FORMAT = 3; // 1 and 2 also have what read a text in their day, which is ignored
const VERBS = { trait: "", opening: "play the", avoid: "avoid the", player: "play like" };

/**
 * @typedef {object} Attribute
 * @property {number} number As the network takes it: its place in the file plus 1.
 * @property {string} key
 * @property {keyof typeof VERBS} kind
 * @property {string} label
 * @property {string[]} names
 * @property {string} group
 * @property {number} opposite
 * @property {number} guidance
 */

export class StyleTable {
  /** @type {[number, number][]} The least rating of each attribute, ascending. */
  #ratingFloors;

  /** @param {any} fields The parsed file. */
  constructor({ format, wishes, rating_floors }) {
    if (format > FORMAT) throw new Error(`Its styles have format ${format}, newer than this site reads (${FORMAT}).`);
    const defaults = { kind: "player", names: [], group: "", opposite: 0, guidance: 1 };
    /** @type {Attribute[]} */
    this.attributes = wishes.map((/** @type {Attribute} */ attribute, /** @type {number} */ place) =>
      Object.assign({ number: place + 1, label: `play like ${attribute.key}` }, defaults, attribute),
    );
    this.#ratingFloors = rating_floors;
    /** @type {import("./tokens.js").Names} */
    this.names = { opening: new Map(), player: new Map() };
    /** @type {Map<string, number>} The attribute of each key and label, with any of its names, as `wordsOf` gives them. */
    this.phrases = new Map();
    for (const { number, key, kind, label, names, opposite } of this.attributes) {
      for (const name of kind === "avoid" ? this.attribute(opposite).names : names) {
        if (kind === "opening" || kind === "player") this.names[kind].set(name, number);
        this.phrases.set(`${kind} ${name}`, number).set(`${VERBS[kind]} ${name}`, number);
      }
      for (const text of [kind === "trait" ? key : `${kind}:${key}`, label])
        this.phrases.set(wordsOf(text).join(" "), number);
    }
  }

  /** @param {number} number */
  attribute(number) {
    return this.attributes[number - 1];
  }

  /** @param {number} rating */
  attributeOfRating(rating) {
    return this.#ratingFloors.filter(([floor]) => floor <= rating).slice(-1)[0][1];
  }

  /** Whether two attributes cannot both hold. @param {number} a @param {number} b */
  clash(a, b) {
    const [first, second] = [this.attribute(a), this.attribute(b)];
    return a !== b && (first.opposite === b || (first.group !== "" && first.group === second.group));
  }
}
