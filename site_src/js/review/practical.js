// Practical chances: how likely people are to go wrong in a position. The model says what they play, and the judge
// which of it is a mistake.

/** @import { MoveProbability } from "../play/types.js" */
/** @import { Evaluation, Line, SearchOptions } from "./engine.js" */
/** @import { Judge } from "./judge.js" */
import { followedBy } from "../game/record.js";
import { chancesOf } from "../rules/score.js";
import { isSerious, moveQuality } from "./marks.js";

/** @typedef {Pick<MoveProbability, "uci" | "probability" | "qualities">} Reply */
/** @typedef {{ uci: string, chance: number }} Slip A move, and the chance that it is played and is a mistake. */

/**
 * @typedef {object} Risk To the side to move. A mistake here is a mistake or a blunder.
 * @property {number} chance Of a mistake.
 * @property {Slip | null} likeliest Null if none of the likely moves proves to be one.
 * @property {"trap" | "hard" | null} mark One mistake tempts many; or the position is equal, and many go wrong.
 */

/** The replies that are searched. For the rest, the network's own guess at their quality stands. */
const [MAX_REPLIES, MIN_SHARE] = [6, 0.03];
/** For each reply: at first, and again if mistakes seem to have this share. */
const [FIRST_NODES, SECOND_NODES, SECOND_LOOK_SHARE] = [2500, 10_000, 0.2];
/** How much the search's verdict and the network's own guess count. `benchmarks/practical_chances.py --fit` gives them. */
const WEIGHTS = { searched: 0.63, guessed: 0.26 };
/** A mistake is named only once it is borne out at this many nodes. So many are tried. */
const [NAMING_NODES, MAX_NAMING_TRIES] = [30_000, 3];
const [TRAP_CHANCE, HARD_CHANCE, EQUAL_CHANCES] = [0.25, 0.25, 0.2];

/** @type {(values: readonly number[]) => number} */
const sum = (values) => values.reduce((total, value) => total + value, 0);

/**
 * @param {Line} line
 * @param {readonly Reply[]} replies Every legal move, likeliest first.
 * @param {Pick<Judge, "lines">} judge
 * @param {SearchOptions} options
 * @returns {Promise<(Slip & { searched: number, guessed: number })[]>} For each reply, with the two parts of its chance.
 */
export async function slipsOf(line, replies, judge, options) {
  const likely = replies.filter(({ probability }, rank) => rank < MAX_REPLIES && (!rank || probability >= MIN_SHARE));
  const only = likely.map(({ uci }) => uci);
  async function mistakesAt(/** @type {number} */ nodes) {
    const [best] = await judge.lines(line, 2 * nodes, 1, options);
    const found = await judge.lines(line, only.length * nodes, only.length, { ...options, only });
    const qualityOf = (/** @type {number} */ score) => moveQuality(Math.max(best.score, found[0].score), score);
    const wrong = found.filter(
      ({ score, line }) => line[0] !== best.line[0] && isSerious({ quality: qualityOf(score) }),
    );
    return likely.filter(({ uci }) => wrong.some(({ line }) => line[0] === uci));
  }
  let mistakes = await mistakesAt(FIRST_NODES);
  if (sum(mistakes.map(({ probability }) => probability)) >= SECOND_LOOK_SHARE)
    mistakes = await mistakesAt(SECOND_NODES);
  return replies.map((reply) => {
    const guessed = reply.qualities[2] + reply.qualities[3];
    const searched = mistakes.includes(reply) ? reply.probability : likely.includes(reply) ? 0 : guessed;
    return { uci: reply.uci, searched, guessed, chance: WEIGHTS.searched * searched + WEIGHTS.guessed * guessed };
  });
}

/**
 * @param {Line} line
 * @param {(line: Line) => Promise<readonly Reply[]>} predict What people play, likeliest first.
 * @param {Judge} judge
 * @param {SearchOptions} options
 * @returns {Promise<Risk | null>} Null if the game is over there.
 */
export async function riskOf(line, predict, judge, options) {
  const deeper = { ...options, nodes: NAMING_NODES };
  const best = await judge.evaluate(line, deeper);
  if (best.line.length === 0) return null;
  const slips = await slipsOf(line, await predict(line), judge, options);
  const chance = sum(slips.map((slip) => slip.chance));
  const suspects = slips.filter(({ uci, searched }) => searched > 0 && uci !== best.line[0]);
  let likeliest = null;
  for (const { uci, chance } of suspects.sort((a, b) => b.chance - a.chance).slice(0, MAX_NAMING_TRIES)) {
    const { score } = await judge.evaluate(followedBy(line, uci), deeper);
    if (!isSerious({ quality: moveQuality(best.score, -score) })) continue;
    likeliest = { uci, chance };
    break;
  }
  const hard = chance >= HARD_CHANCE && Math.abs(chancesOf(best.score)) <= EQUAL_CHANCES;
  return { chance, likeliest, mark: (likeliest?.chance ?? 0) >= TRAP_CHANCE ? "trap" : hard ? "hard" : null };
}

/** @type {(lines: readonly Evaluation[]) => Evaluation[]} Those that lose less than an inaccuracy to the first. */
export const goodLines = (lines) => lines.filter(({ score }) => moveQuality(lines[0].score, score) === "good");
