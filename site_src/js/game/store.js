/** @import { State } from "./types.js" */
import { signal } from "@preact/signals";

/** Holds the game in hand, the settings and the bots. A view that reads `state` is drawn again when it changes. */
export class Store {
  /** @type {import("@preact/signals").Signal<State>} */
  #state;

  /** @param {Pick<State, "game" | "settings" | "ratingScales" | "bots" | "cast" | "bot">} start */
  constructor(start) {
    this.#state = signal({
      ...start,
      model: null,
      download: null,
      failure: null,
      thinking: false,
      clock: null,
      premove: null,
      drawOffered: false,
    });
  }

  get state() {
    return this.#state.value;
  }

  /**
   * @param {(state: State) => void} listener Called soon, and after each batch of changes: never halfway through one.
   * @returns {() => void} Unsubscribes.
   */
  subscribe(listener) {
    let [due, subscribed] = [false, true];
    const stop = this.#state.subscribe(() => {
      if (due) return;
      due = true;
      queueMicrotask(() => {
        due = false;
        if (subscribed) listener(this.state);
      });
    });
    return () => {
      subscribed = false;
      stop();
    };
  }

  /**
   * @param {(state: State) => unknown} holds
   * @returns {Promise<State>}
   */
  until(holds) {
    if (holds(this.state)) return Promise.resolve(this.state);
    return new Promise((resolve) => {
      const stop = this.subscribe((state) => holds(state) && (stop(), resolve(state)));
    });
  }

  /** @param {Partial<State>} patch Views leave this to the other parts of the app. */
  change(patch) {
    this.#state.value = { ...this.#state.peek(), ...patch };
  }
}
