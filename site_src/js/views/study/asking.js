// What the panels share in asking an engine or a model about the position on the board.

/** @import { App } from "../../app.js" */
/** @import { Line } from "../../review/engine.js" */
import { h } from "preact";
import { useEffect, useState } from "preact/hooks";
import { scaleName, shownLevel } from "../../game/scale.js";
import { loadPeopleModel } from "../../review/loading.js";
import { analyseAt } from "../../review/model-engine.js";
import { Progress, Select } from "../controls.js";

/**
 * @typedef {object} Asking
 * @property {App} app
 * @property {Line} line The same object for as long as the position is the same.
 * @property {number} rating
 * @property {(rating: number) => void} onRating
 * @property {(moves: readonly string[]) => void} play From the position on the board.
 */

/** No work is begun for the positions that a held key passes through. */
const SETTLE_MS = 100;
export const RATINGS = Array.from({ length: 21 }, (_, index) => 600 + 100 * index);

/**
 * The latest answer of a job that gives better ones as it goes. That to the last question stays until then, as `stale`.
 * @template T
 * @param {(signal: AbortSignal) => AsyncIterable<T>} job
 * @param {readonly unknown[]} inputs
 * @returns {{ value?: T, error?: unknown, stale: boolean }}
 */
export function useAnswers(job, inputs) {
  const [answer, setAnswer] = useState(/** @type {{ inputs?: readonly unknown[], value?: T, error?: unknown }} */ ({}));
  useEffect(() => {
    const run = new AbortController();
    const timer = setTimeout(async () => {
      try {
        for await (const value of job(run.signal)) {
          if (run.signal.aborted) return;
          setAnswer({ inputs, value });
        }
      } catch (error) {
        if (!run.signal.aborted) setAnswer({ inputs, error });
      }
    }, SETTLE_MS);
    return () => (clearTimeout(timer), run.abort());
  }, inputs);
  return { ...answer, stale: !answer.inputs?.every((input, index) => input === inputs[index]) };
}

/** @type {(app: App, line: Line, rating: number, signal: AbortSignal) => Promise<import("../../play/types.js").MoveProbability[]>} */
export async function peoplesMoves(app, line, rating, signal) {
  const model = await loadPeopleModel(app);
  if (!model) throw new Error(`${app.state.bot.name} offers no analysis. Choose another opponent to see this.`);
  return (await analyseAt(model, app.models.vocab, line, rating, signal)).moves;
}

/** @param {Pick<Asking, "app" | "rating" | "onRating"> & { title: string }} props */
export function RatedHeading({ app, title, rating, onRating }) {
  const options = RATINGS.map((value) => ({ value, label: `Rated ${shownLevel(app.state, value)}` }));
  return h(
    "div",
    { class: "spread study-heading" },
    h("h3", null, title),
    h(Select, {
      label: `Rating on ${scaleName(app.state)}`,
      hideLabel: true,
      options,
      value: rating,
      onChange: onRating,
    }),
  );
}

/** @param {{ label: string }} props */
export const Working = ({ label }) =>
  h("div", { class: "study-stage" }, h("span", { class: "muted small" }, label), h(Progress, { label }));
