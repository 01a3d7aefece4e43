// The screen's state. It outlasts leaving the screen, and a reload.

/** @import { Signal } from "@preact/signals" */
/** @import { App } from "../../app.js" */
import { signal } from "@preact/signals";
import { DrillSession } from "../../learn/drill-session.js";
import { loadJudge } from "../../review/loading.js";

/** An empty text, and a rating of 0, stand for no choice. `fen` and `moves` are the line under Openings. */
const DEFAULTS = { part: "", group: "", rating: 0, theme: "", query: "", fen: "", moves: "", flipped: false };

/** @typedef {typeof DEFAULTS} Choices */

/** @type {Signal<Choices> | undefined} */
let choices;
/** @type {DrillSession | undefined} */
let drills;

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

/** @param {App} app */
export const drillSessionOf = (app) => (drills ??= new DrillSession(app.storage, (fen) => loadJudge(app, fen)));
