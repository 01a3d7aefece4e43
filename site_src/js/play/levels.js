/** Levels: the settings that make a model play like a rating. The twin of chess_gpt/play/levels.py. */

/**
 * @typedef {object} Level
 * @property {number | null} rating The label, on Lichess's scale.
 * @property {number | null} condition_elo The rating that the network is told.
 * @property {import("../rules/ratings.js").Site | null} site
 * @property {string | null} time_control What the network is told in an untimed game.
 * @property {number} temperature Applied to whole moves; 0 plays the likeliest.
 * @property {number} opening_temperature Takes its place in the first moves, where people vary on purpose.
 * @property {number} cutoff Moves below this share of the likeliest move's weight are never played.
 * @property {number} nerf_scale Multiplies the weight of inaccuracies, mistakes and blunders.
 * @property {number} oversight The chance of missing a mate, a hanging piece or a threat, where there is one.
 * @property {number} nodes The search budget.
 */

/** @typedef {Level & { rating: number, condition_elo: number }} Rung */
/** @typedef {{ value: number, low: number, high: number }} Estimate With its 95% interval. */
/** @typedef {Pick<import("../bundle/manifest.js").Manifest, "levels" | "persona">} Offer */

/**
 * What `chess-gpt eval rating --save` measured for one level. Losses are in centipawns a move.
 * @typedef {{ rating: number, below?: number } & Partial<Record<FigureName, Estimate>>} LevelFigures
 * @typedef {"blunder_rate" | "people_blunder_rate" | "loss" | "people_loss" | "nerf_rate" | "score_below" | "stockfish_elo"} FigureName
 */

const DEFAULT_RATING = 1500;
const RAW = {
  site: null,
  time_control: null,
  temperature: 1,
  opening_temperature: 1,
  cutoff: 0,
  nerf_scale: 1,
  oversight: 0,
  nodes: 0,
};
const BLENDED = /** @type {const} */ ([
  "condition_elo",
  "temperature",
  "opening_temperature",
  "cutoff",
  "nerf_scale",
  "oversight",
]);

// For bundles that were never calibrated.
const UNCALIBRATED = [
  { rating: 800, condition_elo: 800, temperature: 0.9, cutoff: 0.02 },
  { rating: 2000, condition_elo: 2000, temperature: 0.5, cutoff: 0.02, nerf_scale: 0.5 },
];

/**
 * @param {Offer} manifest
 * @returns {Rung[]} Weakest first.
 */
function ladderOf({ levels }) {
  return (levels?.length ? levels : UNCALIBRATED)
    .map((level) => ({ ...RAW, ...level }))
    .sort((a, b) => a.rating - b.rating);
}

/**
 * @param {Rung} below
 * @param {Rung} above
 * @param {number} rating
 */
function blend(below, above, rating) {
  const share = (rating - below.rating) / (above.rating - below.rating);
  // Strength grows with the logarithm of the nodes searched.
  const nodes = Math.round((below.nodes + 1) ** (1 - share) * (above.nodes + 1) ** share - 1);
  const level = { ...(share < 0.5 ? below : above), rating: Math.round(rating), nodes };
  for (const name of BLENDED) level[name] = below[name] + share * (above[name] - below[name]);
  return level;
}

/**
 * @param {Rung[]} ladder
 * @param {number} rating
 */
function onLadder(ladder, rating) {
  if (rating <= ladder[0].rating) return ladder[0];
  const above = ladder.findIndex((level) => rating < level.rating);
  return above < 0 ? ladder[ladder.length - 1] : blend(ladder[above - 1], ladder[above], rating);
}

/**
 * The ratings that a bundle offers. A personal bot's reach as far as its owner's.
 * @param {Offer} manifest
 */
export function levelRange(manifest) {
  const ratings = ladderOf(manifest).map(({ rating }) => rating);
  if (manifest.persona?.elo) ratings.push(Math.round(manifest.persona.elo));
  return { min: Math.min(...ratings), max: Math.max(...ratings) };
}

/**
 * The level nearest to a rating that a bundle offers. With no rating, a personal bot plays at its owner's, which may be unknown.
 * @param {Offer} manifest
 * @param {number | null} [rating]
 * @returns {Level}
 */
export function levelFor(manifest, rating) {
  const ladder = ladderOf(manifest);
  if (!manifest.persona) return onLadder(ladder, rating ?? DEFAULT_RATING);
  const { elo: own = null, site = null, time_control = null } = manifest.persona;
  const { min, max } = levelRange(manifest);
  const elo = rating == null ? own : Math.min(Math.max(rating, min), max);
  return {
    ...onLadder(ladder, elo ?? DEFAULT_RATING),
    rating: elo && Math.round(elo),
    condition_elo: elo,
    site,
    time_control,
  };
}

/**
 * The figures of the measured level nearest to a rating; null if none was measured.
 * @param {Pick<import("../bundle/manifest.js").Manifest, "figures">} manifest
 * @param {number | null} rating
 * @returns {LevelFigures | null}
 */
export function levelFigures({ figures }, rating) {
  const distance = (/** @type {number} */ level) => Math.abs(level - (rating ?? DEFAULT_RATING));
  const [nearest] = Object.keys(figures?.levels ?? {})
    .map(Number)
    .filter(Number.isFinite)
    .sort((a, b) => distance(a) - distance(b));
  return nearest === undefined ? null : { ...figures.levels[nearest], rating: nearest };
}
