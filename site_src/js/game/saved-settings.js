/** @import { Stores } from "../storage/stores.js" */
/** @import { Settings } from "./settings.js" */
/** @import { Store } from "./store.js" */
import { checkSetting, defaultSettings, validSettings } from "./settings.js";

/**
 * @param {Stores} storage
 * @returns {Settings} This tab's, over the site's, over the defaults.
 */
export const readSettings = ({ local, tab }) => ({
  ...defaultSettings(),
  ...validSettings(local.read("settings")),
  ...validSettings(tab.read("settings")),
});

/** Changes the settings, in the state and in the browser's storage. */
export class SavedSettings {
  /** @type {((patch: Partial<Settings>) => void)[]} */
  #listeners = [];
  #store;
  #storage;
  #tab;

  /** @param {{ store: Store, storage: Stores }} parts */
  constructor({ store, storage }) {
    this.#store = store;
    this.#storage = storage.local;
    this.#tab = storage.tab;
  }

  /**
   * Changes settings, and has the game on the board follow them. Throws, naming the setting, if a value is wrong.
   * @param {Partial<Settings>} patch
   * @param {{ lasting?: boolean }} [options] Unless lasting, the change ends with this tab.
   */
  update(patch, options) {
    this.remember(patch, options);
    for (const listener of this.#listeners) listener(patch);
  }

  /** @returns {Partial<Settings>} Those that were set in this tab. */
  ofTab() {
    return validSettings(this.#tab.read("settings"));
  }

  /** @param {(patch: Partial<Settings>) => void} listener Called at once by each `update`. */
  onUpdate(listener) {
    this.#listeners.push(listener);
  }

  /**
   * As `update`, for a caller that sees to the game itself.
   * @param {Partial<Settings>} patch
   * @param {{ lasting?: boolean }} [options]
   */
  remember(patch, { lasting = true } = {}) {
    for (const [name, value] of Object.entries(patch)) checkSetting(name, value);
    this.#store.change({ settings: { ...this.#store.state.settings, ...patch } });
    for (const area of lasting ? [this.#tab, this.#storage] : [this.#tab])
      area.write("settings", { ...area.read("settings"), ...patch });
  }
}
