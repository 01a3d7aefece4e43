// What a player's reviewed games add up to. A weakness is named only where chance does not explain it.

/** @import { Verdict } from "../review/marks.js" */
/** @import { Theme } from "../coach/themes.js" */
/** @import { PlayerGame } from "./games.js" */
/** @import { Estimate } from "./statistics.js" */
import { pointsOf } from "./games.js";
import { chanceOfAtLeast, designEffect, groups, isBeyondChance, proportion, sum } from "./statistics.js";

/** @typedef {"opening" | "middlegame" | "endgame"} Phase */
/** @typedef {"plenty" | "some" | "little"} TimeLeft */
/** @typedef {{ verdict: Verdict, fen: string, san: string, theme: Theme }} Mistake A mistake or a blunder. */

/**
 * @typedef {object} ReviewedMove One of the player's.
 * @property {Phase} phase
 * @property {TimeLeft | null} timeLeft
 * @property {number} expected The model's chance that someone of their rating makes a mistake or a blunder here.
 * @property {Mistake | null} mistake
 */

/** @typedef {{ id: string, judge: string, moves: ReviewedMove[], lastCp: number }} GameReview `lastCp` is the player's. */
/** @typedef {{ game: PlayerGame, review: GameReview }} Reviewed */
/** @typedef {{ name: string, count: number, share: Estimate }} Part */

/**
 * @typedef {object} Rate Of mistakes, among some of the moves.
 * @property {string} name
 * @property {number} mistakes
 * @property {number} moves
 * @property {Estimate} rate
 * @property {number} expected
 * @property {number} effect How many of the moves are worth one independent trial.
 * @property {boolean} [weak]
 */

/** @typedef {ReturnType<typeof makeReport>} Report */

/** @type {readonly Phase[]} */
const PHASES = ["opening", "middlegame", "endgame"];
/** @type {readonly TimeLeft[]} */
const TIMES_LEFT = ["plenty", "some", "little"];
/** The model's expectation is itself this rough, so a rate must be shown to lie beyond it. */
const MODEL_MARGIN = 1.25;
const HOLDABLE_CP = -150;

/**
 * @param {string} name
 * @param {readonly Reviewed[]} reviewed
 * @param {(move: ReviewedMove) => boolean} [counts]
 * @returns {Rate}
 */
function rateOf(name, reviewed, counts = () => true) {
  const byGame = reviewed.map(({ review }) => review.moves.filter(counts));
  const tallies = byGame.map((moves) => ({
    hits: moves.filter(({ mistake }) => mistake).length,
    trials: moves.length,
  }));
  const [mistakes, moves] = [sum(tallies.map(({ hits }) => hits)), sum(tallies.map(({ trials }) => trials))];
  const effect = designEffect(tallies);
  const expected = sum(byGame.flat().map((move) => move.expected)) / (moves || 1);
  return { name, mistakes, moves, rate: proportion(mistakes / effect, moves / effect), expected, effect };
}

/** @type {(names: readonly string[]) => Part[]} The commonest first. */
const partsOf = (names) =>
  groups(names, String)
    .map((alike) => ({ name: alike[0], count: alike.length, share: proportion(alike.length, names.length) }))
    .sort((a, b) => b.count - a.count);

/** @param {Reviewed} loss */
function causeOf({ game, review }) {
  if (review.lastCp >= HOLDABLE_CP) return game.ending.startsWith("time") ? game.ending : "gave up";
  const turned = review.moves.some(
    ({ mistake }) => mistake && mistake.verdict.before >= HOLDABLE_CP && mistake.verdict.after < HOLDABLE_CP,
  );
  return turned ? "mistake" : "outplayed";
}

/**
 * Had nothing changed, the mistakes would fall between the halves as the model's expectation does.
 * @param {readonly Reviewed[]} reviewed
 */
function trendOf(reviewed) {
  const middle = reviewed.length >> 1;
  const halves = [rateOf("earlier", reviewed.slice(0, middle)), rateOf("later", reviewed.slice(middle))];
  const effect = Math.max(...halves.map((half) => half.effect));
  const [mistakes, expected] = [
    sum(halves.map((half) => half.mistakes)),
    sum(halves.map((half) => half.expected * half.moves)),
  ];
  const [better, worse] = halves.map((half) =>
    isBeyondChance(
      chanceOfAtLeast(half.mistakes / effect, mistakes / effect, (half.expected * half.moves) / expected),
      2,
    ),
  );
  return { halves: middle > 0 ? halves : [], change: better ? "better" : worse ? "worse" : null };
}

/**
 * @param {readonly PlayerGame[]} games All the chosen ones.
 * @param {readonly Reviewed[]} reviewed Some of them, oldest first.
 */
export function makeReport(games, reviewed) {
  const rates = [
    rateOf("all", reviewed),
    ...PHASES.map((name) => rateOf(name, reviewed, ({ phase }) => phase === name)),
    ...TIMES_LEFT.map((name) => rateOf(name, reviewed, ({ timeLeft }) => timeLeft === name)),
  ].filter(({ moves }) => moves > 0);
  for (const row of rates) {
    const chance = chanceOfAtLeast(row.mistakes / row.effect, row.moves / row.effect, MODEL_MARGIN * row.expected);
    row.weak = isBeyondChance(chance, rates.length);
  }
  const mistakes = reviewed.flatMap(({ game, review }) =>
    review.moves.flatMap(({ mistake }) => (mistake ? [{ ...mistake, gameId: game.id }] : [])),
  );
  const losses = games.filter((game) => pointsOf(game) === 0);
  return {
    games: games.length,
    reviewed: reviewed.length,
    judges: [...new Set(reviewed.map(({ review }) => review.judge))],
    losses: losses.length,
    endings: partsOf(losses.map(({ ending }) => ending)),
    causes: partsOf(reviewed.filter(({ game }) => pointsOf(game) === 0).map(causeOf)),
    rates,
    themes: partsOf(mistakes.map(({ theme }) => theme)),
    repeated: groups(mistakes, ({ fen }) => fen.split(" ", 4).join(" "))
      .map((alike) => ({ ...alike[alike.length - 1], games: new Set(alike.map(({ gameId }) => gameId)).size }))
      .filter(({ games }) => games > 1)
      .sort((a, b) => b.games - a.games),
    trend: trendOf(reviewed),
  };
}
