// The screen's one long job at a time. It goes on while another screen is open.

import { signal } from "@preact/signals";
import { h } from "preact";
import { messageOf } from "../../runtime/errors.js";
import { Button, ErrorText, IconButton, Progress } from "../controls.js";

/**
 * @typedef {object} JobState
 * @property {AbortController | null} running
 * @property {string} text How far it has come, and then its result.
 * @property {number} [share] Of the work that is done, if that is known.
 * @property {string} error
 */

/** @type {JobState} */
const IDLE = { running: null, text: "", error: "" };
export const job = signal(IDLE);

/** @param {Partial<JobState>} changes */
const change = (changes) => void (job.value = { ...job.peek(), ...changes });

/** @type {(text: string, share?: number) => void} */
export const say = (text, share) => change({ text, share });
/** @param {unknown} error */
export const fail = (error) => change({ error: messageOf(error) });
export const dismissJob = () => job.peek().running || change(IDLE);

/** @param {(signal: AbortSignal) => Promise<unknown>} work */
export async function runJob(work) {
  if (job.peek().running) return fail("Wait for this to finish, or stop it.");
  const running = new AbortController();
  job.value = { ...IDLE, running };
  try {
    await work(running.signal);
    change({ running: null, error: "" });
  } catch (error) {
    change({ running: null, error: running.signal.aborted ? "" : messageOf(error) });
  }
}

export function JobStatus() {
  const { running, text, share, error } = job.value;
  if (!running && !text && !error) return null;
  return h(
    "div",
    { class: "callout players-job" },
    h(
      "div",
      null,
      h(ErrorText, null, error),
      h("p", { role: "status" }, text),
      running && h(Progress, { label: "Progress", value: share }),
    ),
    running
      ? h(Button, { small: true, onClick: () => running.abort() }, "Stop")
      : h(IconButton, { icon: "close", label: "Dismiss", onClick: dismissJob }),
  );
}
