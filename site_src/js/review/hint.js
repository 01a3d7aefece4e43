// The coach during a game: hints, a warning of a threat, and a word after a blunder.

/** @import { Line } from "./engine.js" */
/** @import { Parts } from "./loading.js" */
import { passed } from "../coach/board.js";
import { explain, explainThreat, givesAway } from "../coach/explain.js";
import { hintSteps } from "../coach/hints.js";
import { positionAfter } from "../game/record.js";
import { loadJudge } from "./loading.js";
import { lossOf, NODES } from "./marks.js";

/** A threat must cost at least a mistake's worth of chances, or in a decided game this many centipawns. */
const [THREAT_LOSS, THREAT_CP] = [0.2, 250];

/**
 * The judge's choice, in a game that is not over.
 * @param {Parts} parts
 * @param {Line} game
 * @returns {Promise<{ uci: string, steps: ReturnType<typeof hintSteps>, caveat: string | null }>} `caveat` says why the judge is not Stockfish.
 */
export async function hintFor(parts, game) {
  const judge = await loadJudge(parts, game.startFen);
  const { line, score } = await judge.evaluate(game, { signal: new AbortController().signal, urgent: true });
  return { uci: line[0], steps: line.length > 0 ? hintSteps(game, line, score) : [], caveat: judge.caveat };
}

/**
 * What the other side would do if the side to move did nothing.
 * @param {Parts} parts
 * @param {Line} game
 * @param {AbortSignal} signal
 */
export async function threatIn(parts, game, signal) {
  const startFen = passed(positionAfter(game.startFen, game.plies))?.fen();
  if (!startFen) return null;
  const [judge, options] = [await loadJudge(parts, game.startFen), { signal, urgent: true, nodes: NODES.doubt }];
  const idle = await judge.evaluate({ startFen, plies: [] }, options);
  const threat = idle.line.length > 0 ? explainThreat(startFen, idle) : null;
  if (!threat) return null;
  const { score } = await judge.evaluate(game, options);
  return lossOf(score, -idle.score) >= THREAT_LOSS || score + idle.score >= THREAT_CP ? threat : null;
}

/**
 * @param {Parts} parts
 * @param {Line} game
 * @param {number} ply
 * @param {AbortSignal} signal
 * @returns {Promise<import("../coach/explain.js").Explanation | null>} If that move is a blunder or gives a piece away. It keeps the better move back.
 */
export async function blunderIn(parts, game, ply, signal) {
  const judge = await loadJudge(parts, game.startFen);
  const before = { startFen: game.startFen, plies: game.plies.slice(0, ply) };
  const verdict = await judge.attempt(before, game.plies[ply].uci, { signal, urgent: true, nodes: NODES.doubt });
  if (verdict.quality !== "blunder" && !givesAway(game, verdict)) return null;
  return explain(game, verdict, { secret: true, you: positionAfter(before.startFen, before.plies).turn });
}
