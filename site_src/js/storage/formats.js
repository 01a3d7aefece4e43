// The formats of what the page stores, which docs/storage.md describes. Each kind of record has its own.

/** @typedef {(value: any) => unknown} Migration From one format to the next. The value may be damaged. */

/** Format 1 did not keep a bot's settings, but a game was rated only if they were these. */
const UNALTERED = { style: null, temperature: 1, allowNerfTokens: true, forceMate: false, goal: null, manners: true };

/** @type {Migration} */
function gameFromFormat1(game) {
  if (!game?.seats) return null;
  const withSettings = (/** @type {any} */ seat) =>
    game.rated && seat?.modelId ? { ...seat, settings: UNALTERED } : seat;
  const seats = { w: withSettings(game.seats.w), b: withSettings(game.seats.b) };
  return { ...game, seats, tags: {}, unratedBy: null, plyWhiteCps: [] };
}

/** @type {Record<string, readonly Migration[]>} By kind. The first starts from format 1. */
const MIGRATIONS = {
  game: [gameFromFormat1],
  mistakes: [
    (list) =>
      list?.map?.((/** @type {object} */ old) => ({ refutation: [], theme: null, game: null, nodes: 0, ...old })),
  ],
  python: [(code) => [{ id: "first", code, savedAt: null }]],
};

/** @type {(key: string) => string} "game", for "game:ID". */
export const kindOf = (key) => key.split(":")[0];

const migrationsOf = (/** @type {string} */ key) =>
  Object.hasOwn(MIGRATIONS, kindOf(key)) ? MIGRATIONS[kindOf(key)] : [];

/** @type {(key: string) => number} The format that this page writes. */
export const formatOf = (key) => migrationsOf(key).length + 1;

/**
 * @param {string} key
 * @param {{ format: number, value: unknown }} record
 * @returns {unknown} Its value in the format that this page writes.
 */
export function migrated(key, { format, value }) {
  return migrationsOf(key)
    .slice(format - 1)
    .reduce((older, migrate) => migrate(older), value);
}
