// What arrives later: components whose code is fetched when they are first drawn, style sheets, and answers.

/** @import { ComponentType, FunctionComponent } from "preact" */
import { signal } from "@preact/signals";
import { h } from "preact";
import { useEffect, useState } from "preact/hooks";
import { siteConfig } from "../config.js";
import { messageOf } from "../runtime/errors.js";
import { Button, ErrorText } from "./controls.js";

/** @type {Map<string, Promise<unknown>>} */
const sheets = new Map();

/**
 * @param {string} name Of a sheet in css/, without the extension.
 * @returns {Promise<unknown>} Resolves once it applies, or has failed: an unstyled screen still works.
 */
export function loadCss(name) {
  const loading =
    sheets.get(name) ??
    new Promise((resolve) => {
      const link = { rel: "stylesheet", href: `${siteConfig().assets}css/${name}.css` };
      document.head.append(Object.assign(document.createElement("link"), link, { onload: resolve, onerror: resolve }));
    });
  sheets.set(name, loading);
  return loading;
}

/**
 * @template {object} P
 * @param {() => Promise<ComponentType<P>>} load
 * @param {string} [sheet] Loaded with it.
 * @returns {FunctionComponent<P>}
 */
export function lazy(load, sheet) {
  const loaded = signal(/** @type {ComponentType<P> | null} */ (null));
  /** @type {Promise<unknown> | undefined} */
  let loading;
  return (props) => {
    loading ??= Promise.all([load(), sheet && loadCss(sheet)]).then(
      ([component]) => (loaded.value = component),
      (error) => (loaded.value = () => h(Failure, { lead: "This part could not be loaded.", error })),
    );
    return loaded.value && h(loaded.value, props);
  };
}

/**
 * A browser never fetches a failed module again, so only a reload can help. The player's work is saved.
 * @param {{ lead: string, error: unknown }} props
 */
export function Failure({ lead, error }) {
  return h(
    "div",
    { class: "empty" },
    h(ErrorText, null, `${lead} ${messageOf(error)}`),
    h(Button, { onClick: () => location.reload() }, "Reload the page"),
  );
}

/**
 * Runs `job` whenever `inputs` change, and aborts the last run, whose answer is never given.
 * @template T
 * @param {(signal: AbortSignal) => T | Promise<T>} job
 * @param {readonly unknown[]} inputs
 * @returns {{ value: T | undefined, error: unknown, loading: boolean }}
 */
export function useAsync(job, inputs) {
  const [answer, setAnswer] = useState(
    /** @type {{ inputs: readonly unknown[], value?: T, error?: unknown } | null} */ (null),
  );
  useEffect(() => {
    const run = new AbortController();
    (async () => job(run.signal))().then(
      (value) => run.signal.aborted || setAnswer({ inputs, value }),
      (error) => run.signal.aborted || setAnswer({ inputs, error }),
    );
    return () => run.abort();
  }, inputs);
  const current = answer?.inputs.every((input, index) => Object.is(input, inputs[index])) ? answer : null;
  return { value: current?.value, error: current?.error, loading: !current };
}
