/** @import { Line } from "./engine.js" */
/** @import { Parts } from "./loading.js" */
import { loadJudge } from "./loading.js";

/**
 * The judge's choice, in a game that is not over.
 * @param {Parts} parts
 * @param {Line} game
 * @returns {Promise<{ uci: string, caveat: string | null }>} `caveat` says why the judge is not Stockfish.
 */
export async function bestMove(parts, game) {
  const judge = await loadJudge(parts, game.startFen);
  const { line } = await judge.evaluate(game, { signal: new AbortController().signal, urgent: true });
  return { uci: line[0], caveat: judge.caveat };
}
