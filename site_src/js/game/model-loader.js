/** @import { Context, Model } from "../play/types.js" */
/** @import { Store } from "./store.js" */
/** @import { Bot, Game, Ply, State } from "./types.js" */
import { makeContext } from "../play/context.js";
import { messageOf } from "../runtime/errors.js";
import { situationOf } from "./seats.js";

/** Each loaded bundle holds a worker with its own copy of the runtime. Two are needed for model against model. */
const MAX_LOADED_BUNDLES = 3;

/** Loads the bots' models, and keeps the chosen one's in the state with its progress or failure. */
export class ModelLoader {
  /** @type {readonly string[]} Empty until a model has loaded. */
  vocab = [];
  #cache = new ModelCache();
  #store;
  #loadVocab;

  /**
   * @param {Store} store
   * @param {() => Promise<readonly string[]>} loadVocab
   */
  constructor(store, loadVocab) {
    this.#store = store;
    this.#loadVocab = loadVocab;
  }

  /** @param {Bot} bot It becomes the chosen one, and its model starts to load. */
  choose(bot) {
    this.#store.change({ bot, model: null, download: null, failure: null });
    // Its failure is in the state.
    this.load(bot).catch(() => {});
  }

  /**
   * @param {Bot} bot
   * @returns {Promise<Model>} Rejects with an error fit to show.
   */
  async load(bot) {
    const report = (/** @type {Partial<State>} */ patch) => this.#store.state.bot === bot && this.#store.change(patch);
    try {
      const loading = this.#cache.load(bot, (loaded, total) => report({ download: { loaded, total } }));
      // The code that plays a model comes with it, and not with the board.
      const [model, vocab] = await Promise.all([loading, this.#loadVocab(), import("./reply.js")]);
      this.vocab = vocab;
      if (this.#store.state.model !== model) report({ model, download: null });
      return model;
    } catch (cause) {
      const failure = `${bot.name} could not be loaded. ${messageOf(cause)}`;
      report({ model: null, download: null, failure });
      throw new Error(failure, { cause });
    }
  }

  /** @param {Bot} bot */
  unload(bot) {
    this.#cache.unload(bot);
  }

  /**
   * What a model needs to analyse the position after `plies`.
   * @param {Game} game
   * @param {readonly Ply[]} [plies] The first of the game's, or a line that leaves it.
   * @param {{ level?: number | null, signal?: AbortSignal }} [options]
   * @returns {Context}
   */
  context(game, plies = game.plies, { level, signal } = {}) {
    const situation = situationOf(game, plies, this.#store.state);
    return makeContext({ ...situation, level: level ?? situation.level, signal }, this.vocab);
  }
}

class ModelCache {
  /** @type {Map<Bot, Promise<Model>>} The latest to be asked for comes last. */
  #models = new Map();

  /**
   * @param {Bot} bot
   * @param {(loaded: number, total: number) => void} onProgress
   * @returns {Promise<Model>} The same one each time, unless loading failed.
   */
  load(bot, onProgress) {
    const loading = this.#models.get(bot) ?? Promise.resolve().then(() => bot.load(onProgress));
    this.#models.delete(bot);
    this.#models.set(bot, loading);
    loading.catch(() => this.#models.get(bot) === loading && this.#models.delete(bot));
    const bundles = [...this.#models.keys()].filter((other) => other.reloadable);
    for (const oldest of bundles.slice(0, -MAX_LOADED_BUNDLES)) this.unload(oldest);
    return loading;
  }

  /** @param {Bot} bot */
  unload(bot) {
    // A failure to load has already gone to whoever asked for the model.
    if (bot.reloadable)
      this.#models.get(bot)?.then(
        (model) => model.dispose?.(),
        () => {},
      );
    this.#models.delete(bot);
  }
}
