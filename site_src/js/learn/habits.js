// How often the other side plays each move: people of a rating by the model, and a rival by their games.

/** @import { Parts } from "../review/loading.js" */
/** @import { Habits, Share } from "./tasks.js" */
import { fenAt } from "../game/record.js";
import { loadPeopleModel } from "../review/loading.js";
import { analyseAt } from "../review/model-engine.js";

/** What people play counts as this many of a rival's games, so it takes over where theirs run out. */
const PRIOR_GAMES = 1;

/** @type {(parts: Parts, rating: () => number) => Habits} */
export const peoplesHabits = (parts, rating) => async (line, signal) => {
  const model = await loadPeopleModel(parts);
  return model ? (await analyseAt(model, parts.models.vocab, line, rating(), signal)).moves : [];
};

/**
 * @param {(fen: string) => Promise<{ uci: string, games: number }[]>} movesAt The rival's.
 * @param {Habits} people Those of the rival's rating.
 * @returns {Habits}
 */
export const rivalsHabits = (movesAt, people) => async (line, signal) => {
  const [seen, usual] = await Promise.all([movesAt(fenAt(line)), people(line, signal)]);
  const weights = new Map(usual.map(({ uci, probability }) => [uci, PRIOR_GAMES * probability]));
  for (const { uci, games } of seen) weights.set(uci, games + (weights.get(uci) ?? 0));
  const total = [...weights.values()].reduce((sum, weight) => sum + weight, 0);
  return [...weights]
    .map(([uci, weight]) => ({ uci, probability: weight / total }))
    .sort((a, b) => b.probability - a.probability);
};

/** @type {(habits: Habits) => Habits} It asks once about each position. */
export function remembering(habits) {
  /** @type {Map<string, Share[]>} */
  const known = new Map();
  return async (line, signal) => {
    const fen = fenAt(line);
    const shares = known.get(fen) ?? (await habits(line, signal));
    known.set(fen, shares);
    return shares;
  };
}
