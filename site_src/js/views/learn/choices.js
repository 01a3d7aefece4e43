// The screen's state. It outlasts leaving the screen, and a reload.

/** @import { Signal } from "@preact/signals" */
/** @import { App } from "../../app.js" */
import { signal } from "@preact/signals";

/** An empty text stands for no choice. `self` is a stored player who is the user, and `fen` and `moves` are the line under Openings. */
const DEFAULTS = { part: "", group: "", offset: 0, theme: "", self: "", query: "", fen: "", moves: "", flipped: false };

/** @typedef {typeof DEFAULTS} Choices */

/** @type {Signal<Choices> | undefined} */
let choices;

/** @param {App} app */
export function choicesOf({ storage }) {
  if (choices) return choices;
  const saved = storage.screens.read("learn");
  const entries = Object.entries(DEFAULTS).map(([name, value]) => [
    name,
    typeof saved?.[name] === typeof value ? saved[name] : value,
  ]);
  return (choices = signal(/** @type {Choices} */ (Object.fromEntries(entries))));
}

/**
 * @param {App} app
 * @param {Partial<Choices>} patch
 */
export function choose(app, patch) {
  const chosen = choicesOf(app);
  chosen.value = { ...chosen.peek(), ...patch };
  app.storage.screens.write("learn", chosen.peek());
}
