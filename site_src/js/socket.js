// window.chessGpt: the page's public interface for scripts.

/** @import { App } from "./app.js" */
/** @import { Model } from "./play/types.js" */
import { fenAt } from "./game/record.js";
import { absentSeat, describeAbsence } from "./game/seats.js";

const CONFIG_NAMES = /** @type {const} */ ([
  "temperature",
  "allowNerfTokens",
  "thinkDelayMs",
  "forceMate",
  "timeoutMs",
  "manners",
]);

/**
 * @param {App} app
 * @param {() => void} showGame Brings the game in hand into view, and with that runs its clock.
 */
export function makeSocket(app, showGame) {
  /** @type {Record<string, any>} A live view of the settings. A wrong value is refused when it is set. */
  const config = {};
  for (const name of CONFIG_NAMES) {
    Object.defineProperty(config, name, {
      enumerable: true,
      get: () => app.state.settings[name],
      set(value) {
        app.settings.update({ [name]: value }, { lasting: false });
      },
    });
  }

  const state = () => {
    const { game, bot } = app.state;
    return {
      fen: fenAt(game),
      moves: game.plies.map((ply) => ply.san),
      result: game.outcome?.result ?? null,
      model: bot.name,
    };
  };

  return {
    state,

    get config() {
      return config;
    },
    set config(values) {
      Object.assign(config, values);
    },

    /** Rejects with the cause if the model cannot be loaded. After a retry, read it again. */
    get ready() {
      return app.store
        .until(({ model, failure }) => model || failure)
        .then(({ model, failure }) => {
          if (!model) throw new Error(String(failure));
        });
    },

    /** @param {Model} model */
    setModel(model) {
      if (typeof model?.predict !== "function") throw new TypeError("A model needs a predict(ctx) function.");
      const name = String(model.name || "Unnamed model");
      app.botList.add({
        id: "(script)",
        name,
        description: "Set by a script, with chessGpt.setModel.",
        manifest: model.manifest ?? null,
        load: async () => model,
      });
      if (app.state.thinking) app.botList.applyChange();
    },

    /** @param {string} pgn */
    review: async (pgn) => (await import("./review/scripting.js")).reviewPgn(app, pgn),

    /** @param {string} pgn */
    openStudy: async (pgn) => (await import("./views/study/opening.js")).importStudy(app, [pgn]),

    /** @type {(pgn: string, name?: string) => Promise<{ read: number, skipped: number }>} */
    addPlayer: async (pgn, name) => (await import("./players/scripting.js")).addPlayer(app, pgn, name),

    /** @param {{ color: "w" | "b" }} request */
    prepare: async (request) => (await import("./players/scripting.js")).prepareFor(app, request),

    /** @param {object} request */
    async forecast(request) {
      const [{ forecast }, model] = await Promise.all([import("./play/forecast.js"), app.models.load(app.state.bot)]);
      return forecast(model, request, { scales: app.state.ratingScales, vocab: app.models.vocab });
    },

    /** @param {string} fen */
    loadFen(fen) {
      app.starter.playFrom({ startFen: fen ?? "" });
      showGame();
    },

    /**
     * Resolves with the state after the reply, or as soon as none is due: the game has ended, or been taken back or replaced.
     * @param {string} text
     */
    async play(text) {
      app.actions.move(text, { mayUnrate: true });
      showGame();
      const { failure, game } = await app.store.until(({ thinking }) => !thinking);
      if (failure && !game.outcome) throw new Error(failure);
      const absent = absentSeat(app.state);
      if (absent) throw new Error(describeAbsence(absent));
      return state();
    },
  };
}
