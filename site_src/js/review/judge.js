// The one judge of moves, for the review, Retry, My mistakes and the hint.

/** @import { Engine, Evaluation, Line, SearchOptions } from "./engine.js" */
/** @import { Known, Verdict } from "./marks.js" */
/** @import { Theory } from "./theory.js" */
import { followedBy, positionAfter } from "../game/record.js";
import { outcome } from "../rules/outcome.js";
import { qualityOf } from "../rules/quality.js";
import { MATE } from "../rules/score.js";
import { givenScores, judgeMoves, lossOf, NODES, SURE_MATE } from "./marks.js";

/** @typedef {"quick" | "usual" | "deep"} Look */

/**
 * @typedef {object} Review
 * @property {"reading" | "sharpening" | "checking" | "deepening" | "done"} stage
 * @property {number} progress Of the stage, 0 to 1.
 * @property {(Known | null)[]} known For each position. A later review can go on from it.
 * @property {(number | null)[]} scores The mover's, in each position.
 * @property {(Verdict | null)[]} verdicts One for each move. None is null once the review is done.
 */

/** For a single position: an answer, or a try at one. */
export const ANSWER_NODES = 150_000;
/** A try this near the line between right and wrong is searched again, with NODES.deep. */
const CLOSE_CALL = [0.08, 0.16];
/** Two searches differ by about this much, and a right move should never be refused. */
const BENEFIT_OF_DOUBT = 0.02;
/** A loss in this range might be another mark with more nodes. */
const IN_DOUBT = [0.06, 0.4];
/** A move cannot gain, so one that seems to gain this much shows that a search missed something. */
const SURPRISE = 0.1;
const MAX_REMEMBERED = 2000;

/**
 * @param {Line} line
 * @returns {Evaluation | null} Null unless the game is over there.
 */
function endingOf({ startFen, plies }) {
  const ending = outcome(positionAfter(startFen, plies));
  return ending && { score: ending.reason === "checkmate" ? -MATE : 0, line: [], nodes: Infinity };
}

export class Judge {
  #engine;
  #theory;
  /** @type {Map<string, Evaluation[]>} */
  #remembered = new Map();

  /**
   * @param {Engine} engine
   * @param {Theory} theory
   * @param {string | null} [caveat] Why the engine is not Stockfish.
   */
  constructor(engine, theory, caveat = null) {
    this.name = engine.name;
    this.caveat = caveat;
    this.#engine = engine;
    this.#theory = theory;
  }

  /**
   * Yields the review as it grows: first from what is known, then after each search, and last with the stage "done".
   * @param {Line} game
   * @param {{ signal: AbortSignal, look?: Look, known?: readonly (Known | null)[], background?: boolean }} options
   * @returns {AsyncGenerator<Review>}
   */
  async *review(game, { signal, look = "usual", known: earlier = [], background }) {
    const { startFen, plies } = game;
    const upTo = (/** @type {number} */ ply) => ({ startFen, plies: plies.slice(0, ply) });
    // From the end, so that the engine remembers how things turned out when it comes to their causes.
    const backwards = Array.from({ length: plies.length + 1 }, (_, index) => plies.length - index);
    /** @type {(Known | null)[]} */
    const known = [...plies.map((_, ply) => earlier[ply] ?? null), endingOf(game) ?? earlier[plies.length] ?? null];
    const listings = this.#theory.listings(game);
    /** @type {(stage: Review["stage"], progress: number) => Review} */
    const report = (stage, progress) => ({ stage, progress, known: [...known], ...judgeMoves(game, known, listings) });
    /** @type {(ply: number, nodes: number, only?: string[]) => Promise<Evaluation>} */
    const search = (ply, nodes, only) => this.#engine.search(upTo(ply), nodes, { signal, background, only });

    /** @type {(stage: Review["stage"], wanted: number[], nodes: number) => AsyncGenerator<Review>} */
    async function* pass(stage, wanted, nodes) {
      const due = wanted.filter((ply) => (known[ply]?.nodes ?? 0) < nodes);
      for (const [count, ply] of due.entries()) {
        yield report(stage, (wanted.length - due.length + count) / wanted.length);
        known[ply] = { ...known[ply], ...(await search(ply, nodes)) };
      }
    }

    if (look !== "quick") yield* pass("reading", backwards, NODES.first);
    yield* pass("sharpening", backwards, NODES.usual);
    // A correction can put its neighbour in doubt.
    for (let round = 0; round < 2 && look !== "quick"; round++) {
      const doubtful = doubtfulPositions(game, report("checking", 0), round === 0);
      const wanted = backwards.filter((ply) => doubtful.has(ply));
      yield* pass("checking", wanted, NODES.doubt);
    }
    if (look === "deep") yield* pass("deepening", backwards, NODES.deep);
    for (const { ply, quality } of report("checking", 1).verdicts.flatMap((verdict) => verdict ?? [])) {
      const [here, listed] = [known[ply], quality === "good" ? [] : this.#theory.movesAfter(upTo(ply))];
      if (here && here.listedScore === undefined && listed.length > 0)
        known[ply] = { ...here, listedScore: (await search(ply, NODES.usual, listed)).score };
    }
    yield report("done", 1);
  }

  /**
   * @param {Line} game
   * @param {Parameters<Judge["review"]>[1]} options
   * @returns {Promise<Verdict[]>} Those of the finished review.
   */
  async verdicts(game, options) {
    /** @type {Review["verdicts"]} */
    let verdicts = [];
    for await (const review of this.review(game, options)) verdicts = review.verdicts;
    return verdicts.flatMap((verdict) => verdict ?? []);
  }

  /**
   * The same question always has the same answer, so that a move is right or wrong wherever it is tried.
   * @param {Line} line
   * @param {Pick<SearchOptions, "signal" | "urgent" | "background"> & { nodes?: number }} options
   * @returns {Promise<Evaluation>}
   */
  async evaluate(line, { nodes = ANSWER_NODES, ...options }) {
    const search = async () => [
      endingOf(line) ?? (await this.#engine.search(line, nodes, { ...options, fresh: true })),
    ];
    return (await this.#remember(line, [nodes], search))[0];
  }

  /** @type {Engine["lines"]} None if the game is over. */
  lines(line, nodes, count, options) {
    const search = async () => (endingOf(line) ? [] : this.#engine.lines(line, nodes, count, options));
    return this.#remember(line, [nodes, count, options.only], search);
  }

  /**
   * Judges one move. It is right if its quality is "good".
   * @param {string | Line} from A FEN, or the moves so far, which a repetition needs.
   * @param {string} move SAN or UCI. Throws the cause if it cannot be played.
   * @param {Parameters<Judge["evaluate"]>[1] & { exact?: boolean }} options With `exact`, a move that puts off a short mate is wrong.
   * @returns {Promise<Verdict>}
   */
  async attempt(from, move, { exact = false, ...options }) {
    const start = typeof from === "string" ? { startFen: from, plies: [] } : from;
    const line = followedBy(start, move);
    const known = [
      ...start.plies.map(() => null),
      await this.evaluate(start, options),
      await this.evaluate(line, options),
    ];
    const verdict = /** @type {Verdict} */ (judgeMoves(line, known, this.#theory.listings(line)).verdicts.at(-1));
    if (exact && verdict.before >= MATE - SURE_MATE && verdict.after <= verdict.before && verdict.quality === "good")
      return { ...verdict, quality: "inaccuracy", line: known[verdict.ply]?.line ?? [] };
    const close = !options.nodes && verdict.loss > CLOSE_CALL[0] && verdict.loss < CLOSE_CALL[1];
    if (close) return this.attempt(from, move, { ...options, exact, nodes: NODES.deep });
    const borderline = qualityOf(verdict.loss) && !qualityOf(verdict.loss - BENEFIT_OF_DOUBT);
    return borderline && verdict.quality === "inaccuracy" ? { ...verdict, quality: "good" } : verdict;
  }

  /** @type {(line: Line, question: unknown[], search: () => Promise<Evaluation[]>) => Promise<Evaluation[]>} */
  async #remember({ startFen, plies }, question, search) {
    const key = [question, startFen, ...plies.map(({ uci }) => uci)].join(" ");
    const found = this.#remembered.get(key) ?? (await search());
    if (this.#remembered.size >= MAX_REMEMBERED) this.#remembered.clear();
    this.#remembered.set(key, found);
    return found;
  }
}

/**
 * @param {Line} game
 * @param {Review} review
 * @param {boolean} nearMisses Whether to count moves that just escape a mark.
 * @returns {Set<number>} The positions on which a mark, or the better move that goes with it, depends.
 */
function doubtfulPositions(game, { known, verdicts }, nearMisses) {
  const given = givenScores(game);
  const doubts = verdicts.flatMap((verdict) => {
    if (!verdict || verdict.book) return [];
    const { ply, quality } = verdict;
    const marked = quality !== "good";
    if (!marked && (!nearMisses || (given[ply] !== null && given[ply + 1] !== null))) return [];
    const loss = lossOf(known[ply]?.score ?? 0, -(known[ply + 1]?.score ?? 0));
    const clear = loss >= IN_DOUBT[1];
    if (marked) return clear ? [ply] : [ply, ply + 1];
    return loss > IN_DOUBT[0] || loss < -SURPRISE ? [ply, ply + 1] : [];
  });
  return new Set(doubts);
}
