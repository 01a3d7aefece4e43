// The work on a game that is being reviewed: judging it, keeping what was found, and asking the model about it.

/** @import { Game } from "../game/types.js" */
/** @import { Color } from "../rules/moves.js" */
/** @import { Stores } from "../storage/stores.js" */
/** @import { Explanation, Find } from "./insight.js" */
/** @import { Judge, Review } from "./judge.js" */
/** @import { Parts } from "./loading.js" */
/** @import { Verdict } from "./marks.js" */
/** @import { Estimate } from "./rating.js" */
import { computed, signal } from "@preact/signals";
import { explain, givesAway } from "../coach/explain.js";
import { moverOf } from "../game/record.js";
import { DEFAULT_LEVEL } from "../game/seats.js";
import { opposite } from "../rules/moves.js";
import { toLichess } from "../rules/ratings.js";
import { respellTags, siteOf } from "../rules/tags.js";
import { drillOf, judgeAgain, makesDrill, needsJudging } from "./drills.js";
import { Insight } from "./insight.js";
import { loadJudge, loadPeopleModel, loadTheory } from "./loading.js";
import { isSerious, judgeMoves, NODES } from "./marks.js";
import { ReviewRecord } from "./saved.js";

const [REPORT_EVERY_MS, SAVE_EVERY_MS] = [250, 1000];

/**
 * @typedef {object} Findings
 * @property {Judge | null} judge
 * @property {Review | null} review
 * @property {boolean} deep Whether a deeper look is wanted.
 * @property {Partial<Record<Color, Estimate | null>>} ratings
 * @property {ReadonlyMap<number, Explanation>} explanations By ply, for mistakes and blunders.
 * @property {readonly Find[]} finds
 * @property {boolean} explained Whether the model has said all that it will.
 */

/** @type {Findings} */
const NOTHING = {
  judge: null,
  review: null,
  deep: false,
  ratings: {},
  explanations: new Map(),
  finds: [],
  explained: false,
};

export class GameReview {
  #state = signal(NOTHING);
  /** @type {ReviewRecord | null} */
  #record = null;
  /** @type {Insight | null} */
  #insight = null;
  #parts;
  /** @type {Map<string, ReturnType<typeof explain>>} */
  #words = new Map();
  #finished = computed(() => (this.state.review?.stage === "done" ? this.state.review.verdicts : null));
  #gifts = computed(() =>
    (this.#finished.value ?? []).flatMap((verdict) =>
      verdict?.quality === "good" && givesAway(this.game, verdict) ? verdict : [],
    ),
  );

  /**
   * @param {Parts & { storage: Stores }} parts
   * @param {Game} game
   */
  constructor(parts, game) {
    this.game = game;
    this.#parts = parts;
  }

  /** Reading it in a view redraws the view when it changes. */
  get state() {
    return this.#state.value;
  }

  get searchedDeeply() {
    return this.state.review?.known.every((known) => (known?.nodes ?? 0) >= NODES.deep) ?? false;
  }

  /** @returns {Verdict[]} The marked moves. */
  get faults() {
    return this.#verdicts.filter(({ quality }) => quality !== "good");
  }

  /** @returns {Verdict[]} The moves that have no mark, and yet give a piece away. None until the judge is done. */
  get gifts() {
    return this.#gifts.value;
  }

  /**
   * @param {Verdict} verdict
   * @param {{ secret?: boolean }} [options]
   * @returns {ReturnType<typeof explain> | null} Null until the judge has its lines.
   */
  wordsOn(verdict, { secret = false } = {}) {
    if (verdict.line.length === 0) return null;
    const key = JSON.stringify([verdict, secret]);
    const words = this.#words.get(key) ?? explain(this.game, verdict, { secret, you: this.game.player ?? undefined });
    this.#words.set(key, words);
    return words;
  }

  /** @param {boolean} deep The next `run` goes by it. */
  lookDeeper(deep) {
    this.#record?.save({ deep });
    this.#set({ deep });
  }

  /**
   * Goes on from wherever the last run was called off.
   * @param {AbortSignal} signal
   */
  async run(signal) {
    const judge = await this.judge(signal);
    await this.#explain(judge, signal);
    this.#set({ explained: true });
    await this.#checkDrills(judge, signal);
  }

  /**
   * The first part of `run`: the marks and the drills.
   * @param {AbortSignal} signal
   * @param {Parameters<typeof loadJudge>[2]} [options]
   */
  async judge(signal, options) {
    const { game } = this;
    const loading = this.state.judge ?? loadJudge(this.#parts, game.startFen, options);
    const [judge] = await Promise.all([loading, this.state.review ?? this.#readEvals()]);
    const record = this.#record ?? (await ReviewRecord.open(this.#parts.storage, game, judge.name));
    signal.throwIfAborted();
    this.#record = record;
    this.#set({ judge, deep: record.deep });
    await this.#look(judge, record, signal);

    // A game in progress has not yet shown which of its last moves are mistakes.
    if (game.player && game.outcome) await this.keep(game.player, { asked: false });
    return judge;
  }

  /**
   * Makes drills of a side's mistakes and blunders.
   * @param {Color} color
   * @param {{ asked: boolean, place?: import("./drills.js").Place }} options
   * @returns {Promise<number>} How many were new.
   */
  async keep(color, { asked, place }) {
    const { game } = this;
    const own = this.faults.filter(
      (fault) =>
        moverOf(game, fault.ply) === color && (asked || fault.ply >= game.givenPlies) && makesDrill(game, fault),
    );
    const drills = own.map((fault) => this.#drillOf(fault, place));
    return drills.length > 0 ? this.#parts.storage.drills.add(drills, { asked }) : 0;
  }

  get #verdicts() {
    return this.state.review?.verdicts.flatMap((verdict) => verdict ?? []) ?? [];
  }

  get #fens() {
    return [this.game.startFen, ...this.game.plies.map(({ fen }) => fen)];
  }

  /** @param {Partial<Findings>} changes */
  #set(changes) {
    this.#state.value = { ...this.state, ...changes };
  }

  /** @type {(verdict: Verdict, place?: import("./drills.js").Place) => import("./drills.js").Drill} */
  #drillOf(verdict, place) {
    const { judge, review } = this.state;
    const nodes = (/** @type {number} */ ply) => review?.known[ply]?.nodes ?? 0;
    return drillOf(this.game, verdict, judge?.caveat ? 0 : Math.min(nodes(verdict.ply), nodes(verdict.ply + 1)), place);
  }

  /** The evals that the game came with need no engine. */
  async #readEvals() {
    const { game } = this;
    const known = this.#fens.map(() => null);
    const listings = (await loadTheory()).listings(game);
    if (!this.state.review)
      this.#set({ review: { stage: "reading", progress: 0, known, ...judgeMoves(game, known, listings) } });
  }

  /** @type {(judge: Judge, record: ReviewRecord, signal: AbortSignal) => Promise<void>} */
  async #look(judge, record, signal) {
    let [reportedMs, savedMs] = [0, Date.now()];
    try {
      const look = record.deep ? "deep" : "usual";
      for await (const review of judge.review(this.game, { look, known: record.known, signal })) {
        signal.throwIfAborted();
        record.known = review.known;
        const { stage } = review;
        if (stage === this.state.review?.stage && stage !== "done" && Date.now() - reportedMs < REPORT_EVERY_MS)
          continue;
        this.#set({ review, explained: this.state.explained && stage !== "deepening" });
        reportedMs = Date.now();
        if (Date.now() - savedMs < SAVE_EVERY_MS) continue;
        record.save({});
        savedMs = Date.now();
      }
    } finally {
      record.save({});
      await this.#correctDrills();
    }
  }

  async #correctDrills() {
    const [{ drills }, fens] = [this.#parts.storage, this.#fens];
    const stored = new Set((await drills.at(fens)).map(({ fen }) => fen));
    const found = this.#verdicts.filter(({ ply }) => stored.has(fens[ply])).map((verdict) => this.#drillOf(verdict));
    const deeper = found.filter((drill) => !needsJudging(drill));
    if (deeper.length > 0) await drills.correct(deeper);
  }

  /** @type {(judge: Judge, signal: AbortSignal) => Promise<void>} */
  async #checkDrills(judge, signal) {
    const { drills } = this.#parts.storage;
    for (const drill of judge.caveat ? [] : (await drills.at(this.#fens)).filter(needsJudging))
      await drills.correct([await judgeAgain(drill, judge, { signal, background: true })]);
  }

  /** @type {(judge: Judge, signal: AbortSignal) => Promise<void>} */
  async #explain(judge, signal) {
    if (this.state.explained) return;
    const { game } = this;
    const model = await loadPeopleModel(this.#parts);
    if (!model) return;
    const insight = (this.#insight ??= new Insight(game, { judge, model, vocab: this.#parts.models.vocab }));
    const colors = [game.player ?? "w", opposite(game.player ?? "w")];
    const movesOf = (/** @type {Color} */ color) => this.#verdicts.filter(({ ply }) => moverOf(game, ply) === color);
    const site = siteOf(respellTags(new Map(Object.entries(game.tags))));
    const ratingOf = (/** @type {Color} */ color) => {
      const { elo } = game.seats[color];
      const stated = elo && toLichess(elo, site, this.#parts.store.state.ratingScales);
      return 50 * Math.round((stated ?? this.state.ratings[color]?.rating ?? DEFAULT_LEVEL) / 50);
    };

    // A deeper look may have cleared a mistake, or changed its answer.
    this.#set({ explanations: new Map() });
    for (const color of colors) {
      const estimate = await insight.rating(color, signal);
      this.#set({ ratings: { ...this.state.ratings, [color]: estimate } });
      for (const verdict of movesOf(color).filter(isSerious)) {
        const explanation = await insight.explain(verdict, ratingOf(color), signal);
        this.#set({ explanations: new Map(this.state.explanations).set(verdict.ply, explanation) });
      }
    }
    const finds = [];
    for (const color of colors)
      for (const verdict of movesOf(color)) finds.push(await insight.credit(verdict, ratingOf(color), signal));
    this.#set({ finds: finds.flatMap((find) => find ?? []) });
  }
}
