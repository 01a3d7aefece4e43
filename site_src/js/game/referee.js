/** @import { Archive } from "./archive.js" */
/** @import { ModelLoader } from "./model-loader.js" */
/** @import { UnratedBy } from "./rated.js" */
/** @import { Store } from "./store.js" */
/** @import { Bot, Game } from "./types.js" */
import { opposite } from "../rules/moves.js";
import { messageOf } from "../runtime/errors.js";
import { withClockSettled, withFlagChecked, withTimedMove } from "./clock.js";
import { unrated } from "./rated.js";
import { isBegun, isPlayersTurn, sideToMove, winFor } from "./record.js";
import { absentSeat, seated, seatedIfHarmless, situationOf } from "./seats.js";

/**
 * Keeps a game going: saves it, runs the clock, and has a bot move when it is its turn.
 * Every change to the game goes through `commit`, which first calls off the turn in progress. That is why no stale move can land.
 */
export class Referee {
  /** The clock waits for the player's first move in a game that is new or has just been reopened. */
  clockHeld = true;
  #watched = true;
  #turn = new AbortController();
  #store;
  #models;
  #archive;
  #thinkEdgesS;

  /** @param {{ store: Store, models: ModelLoader, archive: Archive, thinkEdgesS: readonly number[] }} parts */
  constructor({ store, models, archive, thinkEdgesS }) {
    this.#store = store;
    this.#models = models;
    this.#archive = archive;
    this.#thinkEdgesS = thinkEdgesS;
  }

  /**
   * @param {number} [owedMs] More to take off the clock that is running.
   * @returns {Game} With its clocks as they stand now, and ended if a flag has fallen.
   */
  gameNow(owedMs = 0) {
    const { game, clock } = this.#store.state;
    return withFlagChecked(withClockSettled(game, clock, performance.now() + owedMs));
  }

  /** Saves the time that is left, for when the page is about to be hidden or closed. */
  saveClock() {
    if (!this.#store.state.clock) return;
    const game = this.gameNow();
    if (game.outcome) return this.#flagFalls();
    this.#archive.saveClock(game);
    this.#store.change({ game, clock: { ...this.#store.state.clock, sinceMs: performance.now() } });
  }

  /**
   * The game no longer counts toward the player's rating. A bot that is thinking goes on.
   * @param {UnratedBy} cause
   */
  unrate(cause) {
    const { game } = this.#store.state;
    if (game.rated && !game.outcome) this.#store.change({ game: this.#archive.save(unrated(game, cause)) });
  }

  /** @param {boolean} watched Whether the player has the game in view. The clock runs only then. */
  setWatched(watched) {
    if (watched === this.#watched) return;
    this.#watched = watched;
    const { game } = this.#store.state;
    if (!game.clocksMs || game.outcome) return;
    this.saveClock();
    this.resume();
  }

  /** Calls off the turn and stops the clock, until `resume` or `takeUp`. */
  stop() {
    this.saveClock();
    this.#turn.abort();
    this.#store.change({ clock: null });
  }

  /** Starts the turn afresh, from the game as it was last saved. */
  resume() {
    this.commit(this.#store.state.game, { save: false });
  }

  /**
   * Makes another game the one in hand.
   * @param {Game} game
   * @param {{ save?: boolean }} [options]
   */
  takeUp(game, options) {
    this.stop();
    this.clockHeld = true;
    this.commit(game, options);
  }

  /**
   * With this move the player goes on against the opponent that is now chosen, unless that would unrate the game.
   * Throws the cause if it cannot be played.
   * @param {string} text SAN or UCI.
   * @param {{ mayUnrate?: boolean }} [options]
   */
  playerMoves(text, { mayUnrate = false } = {}) {
    const game = (mayUnrate ? seated : seatedIfHarmless)(this.gameNow(), this.#store.state);
    // The board may have been set up weeks ago.
    const next = withTimedMove(isBegun(game) ? game : { ...game, startedAt: Date.now() }, text);
    this.clockHeld = false;
    this.commit(next);
  }

  /** After a failure: loads the model afresh, and lets it move if it is its turn. */
  retry() {
    const game = this.gameNow();
    const ids = [this.#store.state.bot.id, game.seats[sideToMove(game)].modelId];
    for (const bot of this.#store.state.bots) if (ids.includes(bot.id)) this.#models.unload(bot);
    this.#models.choose(this.#store.state.bot);
    this.commit(game);
  }

  /**
   * @param {Game} game Built on `gameNow()`.
   * @param {{ save?: boolean }} [options]
   */
  commit(game, { save = true } = {}) {
    this.#turn.abort();
    const { signal } = (this.#turn = new AbortController());
    const { game: old, model, failure, bots } = this.#store.state;
    const seat = game.seats[sideToMove(game)];
    const bot = game.outcome ? undefined : bots.find(({ id }) => id === seat.modelId);
    this.#store.change({
      game: save ? this.#archive.save(game) : game,
      thinking: bot !== undefined,
      failure: model || bot ? null : failure,
      clock: null,
      ...(game.plies === old.plies && !game.outcome ? {} : { premove: null, drawOffered: false }),
    });
    if (bot) this.#playTurn(bot, signal);
    else if (!game.outcome && !absentSeat(this.#store.state)) this.#startClock(signal);
  }

  /**
   * @param {Bot} bot
   * @param {AbortSignal} signal
   */
  async #playTurn(bot, signal) {
    try {
      const model = await this.#models.load(bot);
      const { reply } = await import("./reply.js");
      signal.throwIfAborted();
      this.#startClock(signal);
      const { game, settings } = this.#store.state;
      const situation = { ...situationOf(game, game.plies, this.#store.state), signal };
      const answer = await reply(model, game, situation, {
        settings: { ...settings, ...game.seats[sideToMove(game)].settings },
        vocab: this.#models.vocab,
        thinkEdgesS: this.#thinkEdgesS,
      });
      signal.throwIfAborted();
      this.#playReply(answer);
    } catch (error) {
      if (signal.aborted) return;
      // The clock stops unsettled: a broken model's lost time is given back.
      this.#turn.abort();
      this.#store.change({ thinking: false, clock: null, premove: null, failure: messageOf(error) });
    }
  }

  /** @param {import("./reply.js").Reply} answer */
  #playReply({ decision, output, owedMs, resigned, drawOffered }) {
    const game = this.gameNow(owedMs);
    if (game.outcome) return this.commit(game);
    if (resigned)
      return this.commit({ ...game, outcome: { result: winFor(opposite(sideToMove(game))), reason: "resignation" } });
    const { premove } = this.#store.state;
    const next = withTimedMove(game, decision.uci, { quality: decision.quality, output });
    this.commit(next);
    if (drawOffered && isPlayersTurn(next)) this.#store.change({ drawOffered });
    if (premove && isPlayersTurn(next)) this.#tryPremove(premove);
  }

  /** @param {string} uci */
  #tryPremove(uci) {
    try {
      this.playerMoves(uci);
    } catch {
      // The reply made it illegal, which cancels it.
    }
  }

  /** @param {AbortSignal} signal */
  #startClock(signal) {
    const { game } = this.#store.state;
    if (!game.clocksMs || this.clockHeld || !this.#watched) return;
    const color = sideToMove(game);
    this.#store.change({ clock: { color, sinceMs: performance.now() } });
    const timer = setTimeout(() => this.#flagFalls(), game.clocksMs[color]);
    signal.addEventListener("abort", () => clearTimeout(timer));
  }

  /** Nobody loses on time in a tab that they left to go on in another. */
  #flagFalls() {
    if (!this.#archive.isStale(this.#store.state.game)) return this.commit(this.gameNow());
    this.clockHeld = true;
    this.resume();
  }
}
