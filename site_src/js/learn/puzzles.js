// The site's puzzles, and choosing one.

const PUZZLE_FORMAT = 2;

/**
 * @typedef {object} Puzzle
 * @property {string} id
 * @property {string} fen
 * @property {string[]} moves As UCI. The first is the opponent's.
 * @property {number | null} rating
 * @property {string[]} themes
 */

/**
 * @param {string} json data/puzzles.json.
 * @returns {Puzzle[]}
 */
export function parsePuzzles(json) {
  const { format, puzzles } = JSON.parse(json);
  if (format !== PUZZLE_FORMAT)
    throw new Error(`The puzzle file has format ${format}, but this page reads format ${PUZZLE_FORMAT}.`);
  return puzzles.map(
    (/** @type {[string, string, string, number | null, string]} */ [id, fen, moves, rating, themes]) => ({
      id,
      fen,
      moves: moves.split(" "),
      rating,
      themes: themes.split(" ").filter(Boolean),
    }),
  );
}

/**
 * One of the few nearest to the rating, among those not yet met if any are left.
 * @param {readonly Puzzle[]} puzzles
 * @param {{ rating: number, theme: string | null, met: ReadonlySet<string>, lastId?: string }} wanted
 * @param {() => number} random
 * @returns {Puzzle | null}
 */
export function choosePuzzle(puzzles, { rating, theme, met, lastId }, random) {
  const fitting = puzzles.filter((puzzle) => !theme || puzzle.themes.includes(theme));
  const others = fitting.filter(({ id }) => id !== lastId);
  const pool = [others.filter(({ id }) => !met.has(id)), others, fitting].find((list) => list.length > 0) ?? [];
  const gap = (/** @type {Puzzle} */ puzzle) => Math.abs((puzzle.rating ?? rating) - rating);
  const nearest = pool.reduce((least, puzzle) => Math.min(least, gap(puzzle)), Infinity);
  const near = pool.filter((puzzle) => gap(puzzle) <= nearest + 75);
  return near[Math.floor(random() * near.length)] ?? null;
}
