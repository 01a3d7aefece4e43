/**
 * Turns any model's next-token weights into one legal move: mask, renormalise, sample, repeat.
 * The twin of chess_gpt/play/decoding.py.
 */

import { replay } from "../rules/parse-move.js";
import { describeMoves } from "../rules/san.js";
import { NERF_TOKENS, NERFS, sanToTokens, tokenIds } from "../rules/tokens.js";
import { anySignal } from "../runtime/async.js";
import { askModel } from "./answers.js";
import { makeContext } from "./context.js";

/** @typedef {import("../rules/san.js").MoveInfo} MoveInfo */
/** @typedef {import("./types.js").Decision} Decision */
/** @typedef {import("./types.js").Step} Step */

/**
 * A move decoded up to some token.
 * @typedef {object} Prefix
 * @property {import("../rules/tokens.js").Nerf | null} quality
 * @property {string[]} tokens
 * @property {{ info: MoveInfo, tokens: string[] }[]} moves The legal moves that begin so.
 * @property {number} probability
 * @property {Step[]} steps
 */

/** @typedef {(prefix: Prefix) => Promise<Prefix[]>} Extend The prefixes one token longer that have any probability. */

const TOP_TOKENS = 8;
const DEFAULT_TIMEOUT_MS = 15_000;

/** @param {Prefix} prefix */
const isComplete = ({ tokens, moves }) => tokens.length === moves[0].tokens.length;

/** @param {readonly { probability: number }[]} items */
const massOf = (items) => items.reduce((sum, { probability }) => sum + probability, 0);

/**
 * @template {{ probability: number }} T
 * @param {readonly T[]} items
 */
const ranked = (items) => [...items].sort((a, b) => b.probability - a.probability);

/**
 * @template {{ probability: number }} T
 * @param {readonly T[]} items Their probabilities need not sum to 1.
 * @param {() => number} random
 */
export function draw(items, random) {
  let left = random() * massOf(items);
  return items.find(({ probability }) => (left -= probability) < 0) ?? ranked(items)[0];
}

/**
 * @param {Prefix} prefix
 * @param {import("./answers.js").Answer} answer
 * @param {boolean} allowNerfTokens
 * @param {Map<string, number>} ids
 * @returns {Prefix[]} In the vocabulary's order, so that the same random numbers draw the same move as in Python.
 */
function maskedExtensions(prefix, { weightOf, total }, allowNerfTokens, ids) {
  const depth = prefix.tokens.length;
  const nerfTokens = prefix.steps.length === 0 ? NERF_TOKENS : [];
  const allowed = [...new Set(prefix.moves.map(({ tokens }) => tokens[depth])), ...(allowNerfTokens ? nerfTokens : [])];
  allowed.sort((a, b) => (ids.get(a) ?? 0) - (ids.get(b) ?? 0));
  const weights = allowed.map((token) => ({ token, probability: weightOf(token) }));
  const mass = massOf(weights);
  const uniform = mass === 0;
  const shares = weights.map(({ token, probability }) => ({
    token,
    probability: uniform ? 1 / allowed.length : probability / mass,
  }));
  const possible = shares.filter(({ probability }) => probability > 0);
  // Nerf tokens that the player has switched off are masked, but they are not illegal.
  const switchedOff = allowNerfTokens ? 0 : nerfTokens.reduce((sum, token) => sum + weightOf(token), 0);
  const maskedMass = total > 0 ? Math.max(0, 1 - (mass + switchedOff) / total) : 0;
  const trace = { top: ranked(possible).slice(0, TOP_TOKENS), allowed: allowed.length, maskedMass, uniform };
  return possible.map(({ token, probability }) => {
    const longer = {
      ...prefix,
      probability: prefix.probability * probability,
      steps: [...prefix.steps, { token, probability, ...trace }],
    };
    if (NERF_TOKENS.includes(token)) return { ...longer, quality: NERFS[NERF_TOKENS.indexOf(token)] };
    return {
      ...longer,
      tokens: [...prefix.tokens, token],
      moves: prefix.moves.filter(({ tokens }) => tokens[depth] === token),
    };
  });
}

/**
 * @param {Prefix} start
 * @param {Extend} extend
 * @param {() => number} random
 */
async function sampleTokens(start, extend, random) {
  let prefix = start;
  while (!isComplete(prefix)) prefix = draw(await extend(prefix), random);
  return prefix;
}

/**
 * Applies a temperature to whole moves, each summed over its qualities. Applied to each token, it would favour
 * captures, whose mass is pooled in one "x". At 0 the model is asked only until the leader cannot be caught.
 * @param {Prefix} start
 * @param {Extend} extend
 * @param {number} temperature
 * @param {() => number} random
 */
async function sampleWholeMove(start, extend, temperature, random) {
  /** @type {Map<string, Prefix[]>} */
  const waysOfSan = new Map();
  /** @type {{ ways: Prefix[], probability: number }[]} */
  let moves = [];
  let open = [start];
  while (open.length > 0) {
    const [next, ...rest] = open;
    const longer = await extend(next);
    for (const prefix of longer.filter(isComplete)) {
      const { san } = prefix.moves[0].info;
      waysOfSan.set(san, [...(waysOfSan.get(san) ?? []), prefix]);
    }
    open = ranked([...rest, ...longer.filter((prefix) => !isComplete(prefix))]);
    moves = ranked([...waysOfSan.values()].map((ways) => ({ ways, probability: massOf(ways) })));
    const lead = (moves[0]?.probability ?? 0) - (moves[1]?.probability ?? 0);
    if (temperature === 0 && lead > massOf(open) && ranked(moves[0].ways)[0].probability > massOf(open)) break;
  }
  if (temperature === 0) {
    const [best] = ranked(moves[0].ways);
    return withSharesAmong(best, [best]);
  }
  const tempered = moves.map(({ ways, probability }) => ({
    ways,
    probability: (probability / moves[0].probability) ** (1 / temperature),
  }));
  const all = tempered.flatMap(({ ways, probability }) =>
    ways.map((way) => ({ ...way, probability: (probability * way.probability) / massOf(ways) })),
  );
  return withSharesAmong(draw(draw(tempered, random).ways, random), all);
}

/**
 * @param {Prefix} drawn
 * @param {readonly Prefix[]} all Every whole move that could have been drawn, with its weight after the temperature.
 * @returns {Prefix} Its steps give each token the chance that it really had.
 */
function withSharesAmong(drawn, all) {
  let rivals = all.filter(({ probability }) => probability > 0);
  const steps = drawn.steps.map((step, index) => {
    const [reached, mass] = [rivals, massOf(rivals)];
    const taking = (/** @type {string} */ token) => reached.filter((way) => way.steps[index].token === token);
    const tokens = [...new Set(reached.map((way) => way.steps[index].token))];
    const shares = tokens.map((token) => ({ token, probability: massOf(taking(token)) / mass }));
    rivals = taking(step.token);
    return { ...step, probability: massOf(rivals) / mass, top: ranked(shares).slice(0, TOP_TOKENS) };
  });
  return { ...drawn, steps };
}

/**
 * Decodes the model's move. The model's `ctx.signal` aborts when the situation's does, or the time runs out.
 * @param {import("./types.js").Model} model
 * @param {import("./types.js").Situation} situation
 * @param {object} options
 * @param {readonly string[]} options.vocab
 * @param {import("./types.js").DecoderConfig} options.config
 * @param {() => number} [options.random] Uniform in [0, 1).
 * @param {number} [options.timeoutMs] For each call of `predict`.
 * @returns {Promise<Decision>}
 * @throws {Error} Fit to show to the player; or the reason of the situation's signal, as soon as that aborts.
 */
export async function decodeMove(
  model,
  situation,
  { vocab, config, random = Math.random, timeoutMs = DEFAULT_TIMEOUT_MS },
) {
  const { temperature, allowNerfTokens, forceMate } = config;
  if (!(Number.isFinite(temperature) && temperature >= 0)) {
    throw new Error(`config.temperature is ${temperature}, but must be a number, 0 or more.`);
  }
  situation.signal?.throwIfAborted();
  const position = replay(situation.startFen, situation.moves);
  const legal = describeMoves(position);
  if (legal.length === 0) throw new Error(`There is no legal move in ${position.fen()}; the game is over.`);
  const mate = forceMate && legal.find(({ san }) => san.endsWith("#"));
  if (mate) return { san: mate.san, uci: mate.uci, quality: null, steps: [] };

  const timeout = new AbortController();
  const signal = anySignal(situation.signal, timeout.signal);
  const ctx = makeContext({ ...situation, signal }, vocab, position);
  const giveUp = () =>
    timeout.abort(new Error(`The model "${model.name}" timed out: no answer within ${timeoutMs / 1000} s.`));
  /** @type {Extend} */
  const extend = async (prefix) => {
    const timer = setTimeout(giveUp, timeoutMs);
    try {
      const answer = await askModel(model, { ...ctx, moveTokens: [...prefix.tokens], quality: prefix.quality });
      return maskedExtensions(prefix, answer, allowNerfTokens, tokenIds(vocab));
    } finally {
      clearTimeout(timer);
    }
  };
  const moves = legal.map((info) => ({ info, tokens: sanToTokens(info.san) }));
  const start = { quality: null, tokens: [], moves, probability: 1, steps: [] };
  const decoded = await (temperature === 1
    ? sampleTokens(start, extend, random)
    : sampleWholeMove(start, extend, temperature, random));
  if (decoded.steps.some(({ uniform }) => uniform)) {
    console.warn(
      `The model "${model.name}" gave no weight to any allowed token in ${ctx.fen}; choosing uniformly among them.`,
    );
  }
  const { san, uci } = decoded.moves[0].info;
  return { san, uci, quality: decoded.quality, steps: decoded.steps };
}

/**
 * The probability of each legal move, for any model, by asking it for every token of each.
 * @param {import("./types.js").Model} model
 * @param {import("./types.js").Situation} situation
 * @param {readonly string[]} vocab
 * @returns {Promise<{ uci: string, probability: number }[]>} Likeliest first.
 */
export async function moveProbabilities(model, situation, vocab) {
  const position = replay(situation.startFen, situation.moves);
  const ctx = makeContext(situation, vocab, position);
  const moves = describeMoves(position).map((info) => ({ info, tokens: sanToTokens(info.san), probability: 0 }));
  /** @type {Prefix[]} */
  const open = [{ quality: null, tokens: [], moves, probability: 1, steps: [] }];
  for (let prefix; (prefix = open.pop());) {
    const [move] = /** @type {typeof moves} */ (prefix.moves);
    if (isComplete(prefix)) {
      move.probability += prefix.probability;
    } else {
      const answer = await askModel(model, { ...ctx, moveTokens: [...prefix.tokens], quality: prefix.quality });
      open.push(...maskedExtensions(prefix, answer, true, tokenIds(vocab)));
    }
  }
  return ranked(moves).map(({ info, probability }) => ({ uci: info.uci, probability }));
}

/**
 * Answers `predict` for a model that knows the probabilities of whole moves: the exact distribution of the next
 * token, given the quality and the tokens drawn so far.
 * @param {readonly import("./types.js").MoveProbability[]} moves
 * @param {Pick<import("./types.js").Context, "moveTokens" | "quality">} ctx
 * @returns {Record<string, number>}
 */
export function nextTokenProbabilities(moves, { moveTokens, quality }) {
  const column = quality === null ? 0 : NERFS.indexOf(quality) + 1;
  const first = quality === null && moveTokens.length === 0;
  /** @type {Record<string, number>} */
  const weights = {};
  let total = 0;
  /** @type {(token: string, weight: number) => void} */
  const add = (token, weight) => {
    weights[token] = (weights[token] ?? 0) + weight;
    total += weight;
  };
  for (const { san, qualities } of moves) {
    const tokens = sanToTokens(san);
    if (tokens.length > moveTokens.length && moveTokens.every((token, i) => tokens[i] === token)) {
      add(tokens[moveTokens.length], qualities[column]);
    }
    if (first) NERF_TOKENS.forEach((token, i) => add(token, qualities[i + 1]));
  }
  if (total > 0) for (const token in weights) weights[token] /= total;
  return weights;
}
