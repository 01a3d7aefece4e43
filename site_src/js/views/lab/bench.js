// A board of Lab's own: a line of moves, and the model that looks at each side's or plays them.

/** @import { App } from "../../app.js" */
/** @import { Bot, Game } from "../../game/types.js" */
/** @import { Color } from "../../rules/moves.js" */
import { signal } from "@preact/signals";
import { siteConfig } from "../../config.js";
import { makeGame, sideToMove, truncated, winFor, withMove } from "../../game/record.js";
import { reply } from "../../game/reply.js";
import { botSeat, describeAbsence, situationOf } from "../../game/seats.js";
import { opposite } from "../../rules/moves.js";
import { messageOf } from "../../runtime/errors.js";

/**
 * @typedef {object} Side
 * @property {string | null} botId Null follows the player's opponent.
 * @property {number | null} level Null is the level that Play would give it.
 * @property {string} [name] Of a model for which no other may stand in.
 * @property {boolean} styled Whether it takes the style that is set in Play.
 */

/**
 * @typedef {object} BenchState
 * @property {Game} game
 * @property {number} cursor How many of its plies the board shows.
 * @property {Record<Color, Side>} sides
 * @property {boolean} flipped
 * @property {AbortController | null} running While a model is to move.
 * @property {string | null} failure
 */

/** @type {Side} */
const OPPONENT = { botId: null, level: null, styled: false };

export class Bench {
  /** @type {import("@preact/signals").Signal<BenchState>} */
  #state;
  #app;
  #key;
  #kind;

  /**
   * @param {App} app
   * @param {string} key Under which it outlasts a reload, less the models' output.
   * @param {Game["kind"]} kind A "drill" is played out, while in a "watch" a model may resign.
   */
  constructor(app, key, kind) {
    this.#app = app;
    this.#key = key;
    this.#kind = kind;
    const fresh = { game: makeGame({ kind }), cursor: 0, sides: { w: OPPONENT, b: OPPONENT }, flipped: false };
    this.#state = signal({ ...fresh, ...restored(app.storage.screens.read(key), kind), running: null, failure: null });
  }

  get state() {
    return this.#state.value;
  }

  /** @param {Partial<BenchState>} changes */
  change(changes) {
    const { game, cursor, sides, flipped } = (this.#state.value = { ...this.#state.peek(), ...changes });
    const { startFen, outcome, plies } = game;
    const [moves, qualities] = [plies.map(({ uci }) => uci), plies.map(({ quality }) => quality)];
    this.#app.storage.screens.write(this.#key, { startFen, outcome, moves, qualities, cursor, sides, flipped });
  }

  /**
   * @param {Color} color
   * @returns {Bot} The player's opponent stands in for one that is no longer loaded.
   */
  botOf(color) {
    const { bots, bot } = this.#app.state;
    return bots.find(({ id }) => id === this.state.sides[color].botId) ?? bot;
  }

  /** @returns {Game} With its models in their seats, under today's settings. */
  seated() {
    const { state } = this.#app;
    const seat = (/** @type {Color} */ color) => {
      const { level, styled, name } = this.state.sides[color];
      const settings = { ...state.settings, style: styled ? state.settings.style : null };
      return { ...botSeat({ ...state, bot: this.botOf(color), settings }, level ?? undefined), ...(name && { name }) };
    };
    return { ...this.state.game, player: null, seats: { w: seat("w"), b: seat("b") } };
  }

  /** @param {Game} game @param {Partial<BenchState>} [changes] */
  show(game, changes) {
    this.stop();
    this.change({ game: { ...game, kind: this.#kind }, cursor: game.plies.length, failure: null, ...changes });
  }

  /** @param {string} uci Played on the board. It replaces the rest of the line, unless it is the next move. */
  move(uci) {
    const { game, cursor } = this.state;
    if (game.plies[cursor]?.uci === uci) this.change({ cursor: cursor + 1 });
    else this.show(withMove(truncated(game, cursor), uci));
  }

  /** The model moves at once, in the position on the board. */
  step() {
    this.show(truncated(this.state.game, this.state.cursor));
    return this.#whileRunning((signal) => this.#reply({ thinkDelayMs: [0, 0] }, signal));
  }

  /** The models play on to the end, and the game joins the past games. */
  playOut() {
    return this.#whileRunning(async (signal) => {
      for (const { botId, name } of Object.values(this.state.sides))
        if (name && !this.#app.state.bots.some(({ id }) => id === botId)) throw new Error(describeAbsence({ name }));
      while (!this.state.game.outcome) await this.#reply({}, signal);
      await this.#app.archive.add(this.seated(), null);
    });
  }

  stop() {
    const { running } = this.#state.peek();
    running?.abort();
    if (running) this.change({ running: null });
  }

  /** @param {(signal: AbortSignal) => Promise<void>} work */
  async #whileRunning(work) {
    this.stop();
    const running = new AbortController();
    this.change({ running, failure: null });
    const failure = await work(running.signal).then(() => null, messageOf);
    if (!running.signal.aborted) this.change({ running: null, failure });
  }

  /** @param {Partial<App["state"]["settings"]>} overrides @param {AbortSignal} signal */
  async #reply(overrides, signal) {
    const { models, state } = this.#app;
    const game = this.seated();
    const mover = sideToMove(game);
    const model = await models.load(this.botOf(mover));
    signal.throwIfAborted();
    const { decision, output, resigned } = await reply(
      model,
      game,
      { ...situationOf(game, game.plies, state), signal },
      {
        settings: { ...state.settings, ...game.seats[mover].settings, ...overrides },
        vocab: models.vocab,
        thinkEdgesS: siteConfig().thinkEdgesS,
      },
    );
    signal.throwIfAborted();
    const next = resigned
      ? { ...game, outcome: { result: winFor(opposite(mover)), reason: "resignation" } }
      : withMove(game, decision.uci, { quality: decision.quality, output });
    const { cursor } = this.state;
    this.change({ game: next, cursor: cursor === game.plies.length ? next.plies.length : cursor });
  }
}

/**
 * @param {any} saved
 * @param {Game["kind"]} kind
 * @returns {Partial<BenchState>} Nothing, unless all of it can be used.
 */
function restored(saved, kind) {
  try {
    const { startFen, outcome, moves, qualities, cursor, sides, flipped } = saved;
    const game = makeGame({ kind, startFen, moves, outcome });
    return {
      game: { ...game, outcome, plies: game.plies.map((ply, index) => ({ ...ply, quality: qualities[index] })) },
      cursor: Math.min(cursor, moves.length),
      sides: { w: { ...OPPONENT, ...sides.w }, b: { ...OPPONENT, ...sides.b } },
      flipped,
    };
  } catch {
    return {};
  }
}
