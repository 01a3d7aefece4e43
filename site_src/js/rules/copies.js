/** Tells when two names are one person's, and two games are one game. Its twins are in chess_gpt/games/names.py. */

/**
 * @typedef {object} Comparable
 * @property {Record<string, string>} tags
 * @property {string | null} date
 * @property {string | null} startFen
 * @property {string} moves
 */

/**
 * The same whatever the case and accents, and for "Carlsen, Magnus" and "Magnus Carlsen".
 * Stored players' ids are made of it.
 * @param {string} name
 */
export function nameKey(name) {
  const plain = name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return plain
    .split(/[\s,]+/)
    .filter(Boolean)
    .sort()
    .join(" ");
}

/** @type {(game: Comparable) => string} */
const keyOf = ({ tags, date, startFen, moves }) =>
  [nameKey(tags.White ?? "?"), nameKey(tags.Black ?? "?"), date, startFen, moves].join("\n");

/**
 * Copies have the same players, date and moves, and do not differ in the time of day. Ids play no part.
 * @template {Comparable} Game
 * @param {readonly Comparable[]} known
 * @param {readonly Game[]} given One file's. Equal games in it with no date or time may be a trap that worked twice.
 * @returns {Game[]} Those that are new.
 */
export function withoutCopies(known, given) {
  /** @type {Map<string, { time: string | undefined }[]>} */
  const seen = new Map();
  /** @param {Comparable} game */
  const alike = (game) => {
    const key = keyOf(game);
    if (!seen.has(key)) seen.set(key, []);
    return seen.get(key) ?? [];
  };
  for (const game of known) alike(game).push({ time: game.tags.UTCTime });
  return given.filter((game) => {
    const [earlier, time] = [alike(game), game.tags.UTCTime];
    if (!time && !game.date) return !earlier.pop();
    const original = earlier.find((other) => !time || !other.time || other.time === time);
    if (original) original.time ??= time;
    else earlier.push({ time });
    return !original;
  });
}
