/** @import { ModelLoader } from "./model-loader.js" */
/** @import { Referee } from "./referee.js" */
/** @import { SavedSettings } from "./saved-settings.js" */
/** @import { Settings } from "./settings.js" */
/** @import { Store } from "./store.js" */
/** @import { Bot } from "./types.js" */
import { isBegun, isPlayersTurn } from "./record.js";
import { opponentSeat, seated, seatedIfHarmless, settingsToKeep } from "./seats.js";

/** Keeps the list of bots, and decides when the chosen one and its settings reach the game in hand. */
export class BotList {
  #store;
  #settings;
  #models;
  #referee;

  /** @param {{ store: Store, settings: SavedSettings, models: ModelLoader, referee: Referee }} parts */
  constructor({ store, settings, models, referee }) {
    this.#store = store;
    this.#settings = settings;
    this.#models = models;
    this.#referee = referee;
    settings.onUpdate((patch) => this.#applySettings(patch));
  }

  /** Loads the bot that the settings name or, while that one is absent, the site's first. */
  loadChosen() {
    const { bots, bot, model, settings } = this.#store.state;
    const chosen = bots.find(({ id }) => id === settings.botId) ?? bots[0];
    if (chosen !== bot || !model) this.#models.choose(chosen);
  }

  /**
   * @param {Bot} bot It replaces any with its id. A game that was waiting for it goes on.
   * @param {{ choose?: boolean }} [options] Whether it becomes the opponent.
   */
  add(bot, { choose = true } = {}) {
    this.#setBot(bot.id, [bot]);
    if (choose) this.#settings.update({ botId: bot.id }, { lasting: false });
    else if (this.#hasPartFor(bot.id)) this.#changeOpponent();
  }

  /** @param {string} id A game against it waits, as after a reload. */
  remove(id) {
    this.#setBot(id, []);
    if (this.#hasPartFor(id)) this.#changeOpponent();
  }

  /** The chosen bot and its settings take over the game at once, even if that unrates it. */
  applyChange() {
    this.#referee.commit(seated(this.#referee.gameNow(), this.#store.state));
  }

  /** Sets the settings back to those of the game's opponent. */
  undoChange() {
    this.#settings.update(settingsToKeep(this.#store.state.game, this.#store.state), { lasting: false });
  }

  /** @param {string} id @param {[Bot] | []} replacement */
  #setBot(id, replacement) {
    const old = this.#store.state.bots.find((bot) => bot.id === id);
    if (old) this.#models.unload(old);
    this.#store.change({ bots: [...this.#store.state.bots.filter((bot) => bot !== old), ...replacement] });
  }

  /** @param {string} id */
  #hasPartFor(id) {
    const { settings, game } = this.#store.state;
    return [settings.botId, game.seats.w.modelId, game.seats.b.modelId].includes(id);
  }

  /**
   * A game under way takes up a harmless change with the player's next move, so one that is left keeps its opponent.
   * @param {Partial<Settings>} patch Settings that have just changed.
   */
  #applySettings(patch) {
    const game = this.#referee.gameNow();
    const unbegun = opponentSeat(game) && !isBegun(game);
    if ("botId" in patch && !("personalLevel" in patch))
      this.#settings.remember({ personalLevel: null }, { lasting: false });
    if ("botId" in patch && !("character" in patch)) this.#settings.remember({ character: null }, { lasting: false });
    if ("botId" in patch) this.#changeOpponent();
    // After a failure there is no next move to wait for, and the change may be the cure.
    if (unbegun || (this.#store.state.failure && !isPlayersTurn(game))) this.#reseat();
  }

  /** On the bot's turn, the new one answers in its place. */
  #changeOpponent() {
    this.loadChosen();
    const game = this.#referee.gameNow();
    const next = isBegun(game) && isPlayersTurn(game) ? game : seatedIfHarmless(game, this.#store.state);
    this.#referee.commit(next, { save: next !== this.#store.state.game });
  }

  #reseat() {
    const game = this.#referee.gameNow();
    const next = seatedIfHarmless(game, this.#store.state);
    if (next !== game) this.#referee.commit(next);
  }
}
