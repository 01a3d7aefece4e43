/** @import { GameRow } from "../storage/games.js" */
/** @import { Stores } from "../storage/stores.js" */
/** @import { Store } from "./store.js" */
import { computed, signal } from "@preact/signals";
import { RATING_GAMES, ratingHistory } from "./rating-estimate.js";
import { DEFAULT_LEVEL, playerElo } from "./seats.js";

/** The player's rating, now and after each game, on Lichess's scale. A view that reads it is drawn again when it changes. */
export class Standing {
  #rows = signal(/** @type {readonly GameRow[] | null} */ (null));
  #prior;
  #history;
  #storage;

  /** @param {{ store: Store, storage: Stores }} parts */
  constructor({ store, storage }) {
    this.#storage = storage;
    this.#prior = computed(() => playerElo(store.state) ?? DEFAULT_LEVEL);
    this.#history = computed(() => ratingHistory(this.#rows.value ?? [], this.#prior.value));
    storage.subscribe("results", () => this.refresh());
  }

  /** Whether the games have been read. Until then the rating is the one that the player gave. */
  get known() {
    return this.#rows.value !== null;
  }

  /** Oldest first. */
  get history() {
    return this.#history.value;
  }

  /** The estimate; or, before any rated game, what the player gave or else the default level. */
  get elo() {
    return this.history.at(-1)?.elo ?? this.#prior.value;
  }

  async refresh() {
    this.#rows.value = await this.#storage.games.list({ rated: true, limit: RATING_GAMES });
  }

  /**
   * @param {string} id A game's.
   * @returns {number | null} What the rating would be without it, if it counts.
   */
  without(id) {
    if (!this.history.some(({ game }) => game.id === id)) return null;
    const others = this.#rows.value?.filter((row) => row.id !== id) ?? [];
    return ratingHistory(others, this.#prior.value).at(-1)?.elo ?? this.#prior.value;
  }
}
