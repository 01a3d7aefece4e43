// What a bot does on its turn, and its answer to a draw offer.

/** @import { Analysis, Decision, Model, Situation } from "../play/types.js" */
/** @import { Color } from "../rules/moves.js" */
/** @import { Settings } from "./settings.js" */
/** @import { Game, Output } from "./types.js" */
import { makeContext } from "../play/context.js";
import { decodeMove } from "../play/decoding.js";
import { acceptsDraw, offersDraw, pacedMs, resigns, thinkMs, thinkSeconds } from "../play/etiquette.js";
import { replay } from "../rules/parse-move.js";
import { materialLead } from "../rules/pieces.js";
import { fingerprint } from "../runtime/fingerprint.js";
import { fenAt, moverOf, sideToMove } from "./record.js";

/** A bundle's worker reports its own crashes, so this only has to outlast a search on a slow phone. */
const BUNDLE_TIMEOUT_MS = 120_000;

/**
 * `owedMs` comes off the clock besides the wait, so that a player's bot spends its time as they do.
 * @typedef {{ decision: Decision, output: Output, owedMs: number, resigned: boolean, drawOffered: boolean }} Reply
 */

/**
 * Resolves when the move is due. Rejects with an error fit to show, or at once if the signal aborts.
 * @param {Model} model
 * @param {Game} game
 * @param {Situation & { signal: AbortSignal }} situation
 * @param {{ settings: Settings, vocab: readonly string[], thinkEdgesS: readonly number[] }} options
 *   `thinkEdgesS` serves a model whose manifest has none.
 * @returns {Promise<Reply>}
 */
export async function reply(model, game, situation, { settings, vocab, thinkEdgesS }) {
  const startMs = performance.now();
  const timeoutMs = model.manifest ? BUNDLE_TIMEOUT_MS : settings.timeoutMs;
  const decision = await decodeMove(model, situation, { vocab, config: settings, timeoutMs });
  const thought = await model.consider?.(situation);
  const analysis = thought?.analysis ?? (await analysisInTime(model, makeContext(situation, vocab), timeoutMs));
  const { line, nodes, whiteCp, mate } = thought?.search ?? {};
  const output = {
    steps: decision.steps,
    temperature: settings.temperature,
    outlook: analysis && { wdl: analysis.wdl ?? null, chances: analysis.chances ?? null },
    search: line ? { line, nodes: nodes ?? 0, whiteCp: whiteCp ?? 0, mate: mate ?? null } : null,
    ...(thought?.analysis.book && { book: thought.analysis.book }),
  };

  const [minMs, maxMs] = settings.thinkDelayMs;
  const edgesS = model.manifest?.think_edges_s?.length ? model.manifest.think_edges_s : thinkEdgesS;
  const thinkTime = settings.manners && analysis?.think ? { think: analysis.think, edgesS } : null;
  const persona = model.manifest?.persona;
  const position = replay(situation.startFen, situation.moves);
  const thinkS = thinkTime && (persona?.pace ?? 1) * thinkSeconds(position, decision.uci, thinkTime, Math.random);
  const dueMs = startMs + thinkMs(thinkS, [minMs, maxMs], situation.clockS ?? null, Math.random);
  await pause(dueMs - performance.now(), situation.signal);
  const spentMs = persona?.pace && thinkS ? pacedMs(thinkS, situation.clockS ?? 0) : 0;

  // A position that was set up is there to be played out.
  const courteous = settings.manners && game.kind !== "drill" && output.outlook !== null && !decision.san.endsWith("#");
  const predictions = [...predictionsOf(game, sideToMove(game)), ...(output.outlook ? [output.outlook] : [])];
  return {
    decision,
    output,
    owedMs: Math.max(0, spentMs - (performance.now() - startMs)),
    resigned: courteous && resigns(predictions) && luckOf(game) < (persona?.resigns ?? 1),
    drawOffered: courteous && offersDraw(predictions, game.plies.length),
  };
}

/**
 * @param {Game} game
 * @param {Color} color The bot's.
 */
export function botAcceptsDraw(game, color) {
  const prediction = predictionsOf(game, color).at(-1);
  return prediction ? acceptsDraw(prediction, game.plies.length) : materialLead(fenAt(game), color).points < 0;
}

/** @type {(game: Game) => number} One draw from 0 up to 1 for the whole game, which outlasts a reload. */
const luckOf = ({ id }) => (parseInt(fingerprint(id), 36) % 1000) / 1000;

/** @param {Game} game @param {Color} color */
function predictionsOf(game, color) {
  return game.plies.flatMap(({ output }, index) =>
    output?.outlook && moverOf(game, index) === color ? [output.outlook] : [],
  );
}

/**
 * The move is already chosen, so a faulty `analyse` costs only the bot's manners.
 * @param {Model} model
 * @param {import("../play/types.js").Context} ctx
 * @param {number} timeoutMs
 * @returns {Promise<Analysis | null>}
 */
async function analysisInTime(model, ctx, timeoutMs) {
  if (!model.analyse) return null;
  const done = new AbortController();
  try {
    return (await Promise.race([model.analyse(ctx), pause(timeoutMs, done.signal)])) ?? null;
  } catch (error) {
    if (!ctx.signal.aborted) console.warn(`${model.name}'s analyse(ctx) failed.`, error);
    return null;
  } finally {
    done.abort();
  }
}

/**
 * Always yields to the event loop, so that two instant models cannot freeze the page.
 * @param {number} ms
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
function pause(ms, signal) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const timer = setTimeout(resolve, ms);
    signal.addEventListener("abort", () => {
      clearTimeout(timer);
      reject(signal.reason);
    });
  });
}
