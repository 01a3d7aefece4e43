// Handing the user a text: as a file, or on the clipboard.

/** @import { App } from "../app.js" */
import { signal } from "@preact/signals";
import { h } from "preact";
import { TextField } from "./controls.js";
import { Dialog } from "./dialog.js";

/** @param {string} name @param {string | Blob} content @param {string} [type] */
export function download(name, content, type = "application/x-chess-pgn") {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const uncopied = signal(/** @type {{ text: string, name: string } | null} */ (null));

/**
 * Where the clipboard is refused, the text is shown to be copied by hand.
 * @param {App} app
 * @param {string} text
 * @param {string} name What it is: "Link", "PGN".
 */
export async function copy(app, text, name) {
  try {
    await navigator.clipboard.writeText(text);
    app.notify(`${name} copied.`);
  } catch {
    uncopied.value = { text, name };
  }
}

export function CopyByHand() {
  if (!uncopied.value) return null;
  const { text, name } = uncopied.value;
  return h(
    Dialog,
    { title: "Copy it yourself", onClose: () => (uncopied.value = null) },
    h("p", null, "This browser did not let the page copy it."),
    h(TextField, { label: name, value: text, rows: 5, readOnly: true, autofocus: true }),
  );
}
