/** From a style's text to its attributes. The twin of chess_gpt/style/parsing.py. */

/** @import { Reading } from "./reader.js" */
/** @import { StyleTable } from "./table.js" */
/** @import { ParsedStyle } from "./traits.js" */
import { MAX_ATTRIBUTES } from "./traits.js";
import { wordsOf } from "./words.js";

/** @typedef {{ probability: number, place: number, attribute: number }} Wish */

const MIN_TRAIT = 0.3; // the probability at which a trait is applied: a chip too many is seen, and one too few is not
const MIN_WISH = 0.5; // and at which a wish is reported as beyond the attributes
const MIN_STYLE = 0.9; // and at which a text is taken to hold some wish; below it, no trait is applied
const MIN_LIKENESS = 0.5; // of a name that is offered in place of an unknown one
const BETWEEN_CLAUSES = new Set([...",;:.!?()-–—&", "...", "and", "but", "then"]);

/**
 * Of two attributes that cannot both hold, the later is kept.
 * @param {number[]} numbers
 * @param {StyleTable} table
 * @param {string[]} [problems]
 * @returns {ParsedStyle}
 */
export function styleOf(numbers, table, problems = []) {
  const [said, label] = [[...problems], (/** @type {number} */ number) => table.attribute(number).label];
  /** @type {number[]} */
  let attributes = [];
  for (const number of new Set(numbers)) {
    const earlier = attributes.filter((other) => table.clash(other, number));
    said.push(...earlier.map((other) => `"${label(other)}" gives way to "${label(number)}".`));
    attributes = [...attributes.filter((other) => !earlier.includes(other)), number];
  }
  for (const number of attributes.splice(MAX_ATTRIBUTES))
    said.push(`"${label(number)}" is left out: a style has at most ${MAX_ATTRIBUTES} parts.`);
  const strength = Math.max(1, ...attributes.map((number) => table.attribute(number).guidance));
  return { attributes, strength, understood: attributes.map(label), problems: [...new Set(said)] };
}

/**
 * The style of a text that is only attributes' keys or labels with commas between, and so needs no reader.
 * @param {string} text
 * @param {StyleTable} table
 */
export function listedStyle(text, table) {
  const phrases = text.split(/[,;\n]/).map((part) => wordsOf(part).join(" "));
  const numbers = phrases.filter(Boolean).map((phrase) => table.phrases.get(phrase) ?? 0);
  return numbers.length > 0 && numbers.every(Boolean) ? styleOf(numbers, table) : null;
}

/** The share of letter pairs that two names have in common. @param {string} a @param {string} b */
function likeness(a, b) {
  const [first, second] = [a, b].map((name) => new Set(Array.from(`${name} `, (_, i) => ` ${name} `.slice(i, i + 2))));
  return (2 * [...first].filter((pair) => second.has(pair)).length) / (first.size + second.size);
}

/** @param {string} typed @param {"opening" | "player"} kind @param {StyleTable} table */
function unknownName(typed, kind, table) {
  const name = wordsOf(typed).join(" ");
  const known = [...table.names[kind]].map(([other, number]) => [likeness(name, other), number]);
  const [likest, number] = known.reduce((best, pair) => (pair[0] > best[0] ? pair : best), [0, 0]);
  const hint = likest >= MIN_LIKENESS ? ` Did you mean ${table.attribute(number).key}?` : "";
  return `This model knows no ${kind} called "${typed}".${hint}`;
}

/** Each run of equal values. @template T @param {T[]} values */
function runsOf(values) {
  const firsts = [...values.keys()].filter((place) => values[place] !== values[place - 1]);
  return firsts.map((first, index) => ({ value: values[first], first, end: firsts[index + 1] ?? values.length }));
}

/** @param {string} text @param {Reading} reading @param {{ first: number, end: number }} run */
const quote = (text, { words }, { first, end }) => text.slice(words[first].start, words[end - 1].end);

/**
 * The openings, players and ratings that the reader takes to be wishes, and a message for each that is not met.
 * @param {string} text @param {Reading} reading @param {StyleTable} table
 */
function namedIn(text, reading, table) {
  /** @type {[Wish[], string[]]} */
  const [named, problems] = [[], []];
  for (const run of runsOf(reading.roles).filter(({ value }) => value !== "none")) {
    const role = run.value;
    const kind = role === "rating" ? role : role.endsWith("player") ? "player" : "opening";
    const touched = reading.mentions.filter((each) => each[kind] && each.first < run.end && each.end > run.first);
    if (touched.length === 0 && kind !== "rating") problems.push(unknownName(quote(text, reading, run), kind, table));
    for (const mention of touched.filter(({ first }) => first >= run.first)) {
      const number = kind === "rating" ? table.attributeOfRating(mention.rating) : mention[kind];
      const { label, opposite } = table.attribute(number);
      if (role === "unwanted_player") problems.push(`There is no opposite of "${label}".`);
      else named.push({ probability: 1, place: mention.first, attribute: role === "avoid" ? opposite : number });
    }
  }
  return { named, problems };
}

/**
 * A message for each clause with a wish that no attribute stands for, unless its name has had one.
 * @param {string} text @param {Reading} reading @param {number} least @param {boolean} namesReported
 */
const unmet = (text, reading, least, namesReported) =>
  runsOf(reading.words.map((word) => BETWEEN_CLAUSES.has(word.text)))
    .filter(({ value, first, end }) => !value && Math.max(...reading.wishes.other.slice(first, end)) >= least)
    .filter(({ first, end }) => !namesReported || reading.roles.slice(first, end).every((role) => role === "none"))
    .map((run) => `"${quote(text, reading, run)}" is not something that a style can ask for.`);

/**
 * Of two attributes that cannot both hold, the one that the reader is surer of is kept.
 * @param {string} text @param {Reading} reading @param {StyleTable} table
 */
export function readStyle(text, reading, table) {
  const peak = (/** @type {string} */ key) => Math.max(0, ...reading.wishes[key]);
  const { named, problems } = namedIn(text, reading, table);
  const wishes = table.attributes.filter(({ kind }) => kind === "trait");
  const hasWish = peak("any") >= MIN_STYLE;
  // If the text holds some wish, the likeliest is better than none.
  const isEmpty = hasWish && named.length === 0 && problems.length === 0;
  const best = isEmpty ? Math.max(peak("other"), ...wishes.map(({ key }) => peak(key))) : 1;
  const traits = wishes
    .map(({ key, number }) => ({
      probability: peak(key),
      place: reading.wishes[key].indexOf(peak(key)),
      attribute: number,
    }))
    .filter(({ probability }) => hasWish && probability >= Math.min(best, MIN_TRAIT));
  /** @type {Wish[]} */
  const kept = [];
  /** @type {(a: Wish, b: Wish) => number} */
  const surerFirst = (a, b) => b.probability - a.probability || b.place - a.place || b.attribute - a.attribute;
  for (const wish of [...named, ...traits].sort(surerFirst))
    if (!kept.some(({ attribute }) => table.clash(wish.attribute, attribute))) kept.push(wish);
  problems.push(...unmet(text, reading, Math.min(best, MIN_WISH), problems.length > 0));
  if (kept.length === 0 && problems.length === 0) problems.push(`"${text.trim()}" asks for no style.`);
  const inOrder = kept.sort((a, b) => a.place - b.place).map(({ attribute }) => attribute);
  return styleOf(inOrder, table, problems);
}
