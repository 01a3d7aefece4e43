/** @import { App } from "../app.js" */
/** @import { Topic } from "../storage/journal.js" */
import { useLayoutEffect, useState } from "preact/hooks";

/**
 * Reads from storage, and again after each change in any tab. The last answer stays until the next has come.
 * @template T
 * @param {App} app
 * @param {readonly Topic[]} topics
 * @param {() => Promise<T>} read
 * @param {readonly unknown[]} [inputs]
 * @returns {T | undefined}
 */
export function useStored({ storage }, topics, read, inputs = []) {
  const [answer, setAnswer] = useState(/** @type {{ value: T } | null} */ (null));
  useLayoutEffect(() => {
    let [live, reading, changed] = [true, false, false];
    async function refresh() {
      changed = true;
      if (reading) return;
      for (reading = true; changed && live;) {
        changed = false;
        const value = await read();
        if (live) setAnswer({ value });
      }
      reading = false;
    }
    const stops = topics.map((topic) => storage.subscribe(topic, refresh));
    refresh();
    return () => {
      live = false;
      for (const stop of stops) stop();
    };
  }, inputs);
  return answer?.value;
}
