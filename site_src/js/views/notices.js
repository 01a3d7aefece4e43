/** @import { NoticeOptions, Notify } from "../game/types.js" */
import { signal } from "@preact/signals";
import { createPortal, h } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Button, IconButton } from "./controls.js";
import { openDialogs } from "./dialog.js";

/** Of what is said about a bundle that the visitor gave. */
export const BUNDLE_TOPIC = "bundle";
const INFO_MS = 5000;
const ACTION_MS = 10_000;
const MAX_SHOWN = 3;

/** @typedef {NoticeOptions & { text: string, topic: string }} Notice */

const notices = signal(/** @type {readonly Notice[]} */ ([]));

/** @type {Notify} Only errors stay until they are dismissed. */
export function notify(text, { kind = "info", action, topic = text } = {}) {
  dismissNotice(topic);
  notices.value = [...notices.peek(), { text, kind, action, topic }].slice(-MAX_SHOWN);
}

/** @param {string} topic */
export function dismissNotice(topic) {
  notices.value = notices.peek().filter((notice) => notice.topic !== topic);
}

export function Notices() {
  const region = h(
    "div",
    { id: "notices", "aria-live": "polite" },
    notices.value.map((notice) => h(Toast, { key: notice.topic, notice })),
  );
  const dialog = openDialogs.value.at(-1);
  return dialog ? createPortal(region, dialog) : region;
}

/** @param {{ notice: Notice }} props */
function Toast({ notice }) {
  const { text, kind, action, topic } = notice;
  const ref = useRef(/** @type {HTMLDivElement | null} */ (null));
  const dismiss = () => dismissNotice(topic);
  useEffect(() => {
    if (kind === "error") return;
    const timer = setInterval(() => ref.current?.matches(":focus-within") || dismiss(), action ? ACTION_MS : INFO_MS);
    return () => clearInterval(timer);
  }, [notice]);
  return h(
    "div",
    { ref, class: `notice ${kind}-notice`, role: kind === "error" ? "alert" : undefined },
    h("p", null, text),
    action && h(Button, { small: true, onClick: () => (dismiss(), action.run()) }, action.label),
    h(IconButton, { icon: "close", label: "Dismiss", onClick: dismiss }),
  );
}
