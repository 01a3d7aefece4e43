/** @import { ComponentChildren } from "preact" */
import { signal } from "@preact/signals";
import { h } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Button, IconButton } from "./controls.js";

/** Whatever is to show above these must be drawn inside the last. */
export const openDialogs = signal(/** @type {readonly HTMLDialogElement[]} */ ([]));

/**
 * Modal for as long as it is drawn. Escape, its button and a press outside it call `onClose`.
 * @param {{ title: string, onClose: () => unknown, children?: ComponentChildren }} props
 */
export function Dialog({ title, onClose, children }) {
  const [ref, id] = [useRef(/** @type {HTMLDialogElement | null} */ (null)), useId()];
  useLayoutEffect(() => {
    const dialog = /** @type {HTMLDialogElement} */ (ref.current);
    dialog.showModal();
    openDialogs.value = [...openDialogs.peek(), dialog];
    return () => {
      // Closing it gives the focus back to whatever opened it.
      dialog.close();
      openDialogs.value = openDialogs.peek().filter((other) => other !== dialog);
    };
  }, []);
  const onCancel = (/** @type {Event} */ event) => {
    // A file input that is left empty also sends this.
    if (event.target !== ref.current) return;
    event.preventDefault();
    onClose();
  };
  // A drag that selects text may also end outside it.
  const pressed = useRef(/** @type {EventTarget | null} */ (null));
  const onPointerDown = (/** @type {Event} */ { target }) => void (pressed.current = target);
  const onMouseDown = (/** @type {Event} */ event) => event.target === ref.current && event.preventDefault();
  const onClick = (/** @type {Event} */ { target }) =>
    target === ref.current && pressed.current === target && onClose();
  return h(
    "dialog",
    { ref, "aria-labelledby": id, onCancel, onPointerDown, onMouseDown, onClick },
    h(
      "div",
      { class: "dialog-head" },
      h("h2", { id }, title),
      h(IconButton, { icon: "close", label: "Close", onClick: onClose }),
    ),
    h("div", { class: "dialog-body stack" }, children),
  );
}

/** @typedef {{ title: string, text?: string, action: string, cancel?: string, danger?: boolean }} Question */

const asked = signal(/** @type {(Question & { resolve: (yes: boolean) => void }) | null} */ (null));

/**
 * @param {Question} question
 * @returns {Promise<boolean>} Whether the user chose the action.
 */
export function confirm(question) {
  asked.peek()?.resolve(false);
  return new Promise((resolve) => (asked.value = { ...question, resolve }));
}

/** Draws the question that `confirm` is asking. */
export function Confirmation() {
  if (!asked.value) return null;
  const { title, text, action, cancel = "Cancel", danger, resolve } = asked.value;
  const answer = (/** @type {boolean} */ yes) => () => ((asked.value = null), resolve(yes));
  return h(
    Dialog,
    { title, onClose: answer(false) },
    text && h("p", null, text),
    h(
      "div",
      { class: "row end" },
      h(Button, { onClick: answer(false), autofocus: true }, cancel),
      h(Button, { onClick: answer(true), kind: danger ? "danger" : "primary" }, action),
    ),
  );
}
