// Taking in PGN or FEN, pasted or from files.

import { h } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../../runtime/errors.js";
import { textsOf } from "../alphabet.js";
import { Button, ErrorText, FileButton, Progress, TextField } from "../controls.js";

/** @param {{ action: string, onTexts: (texts: string[]) => Promise<unknown> }} props What `onTexts` throws is shown. */
export function ImportForm({ action, onTexts }) {
  const [text, setText] = useState("");
  const [{ busy, error }, setWork] = useState({ busy: false, error: "" });
  /** @param {string[] | Promise<string[] | null>} reading */
  async function take(reading) {
    setWork({ busy: true, error: "" });
    try {
      const texts = await reading;
      if (texts) await onTexts(texts);
      setWork({ busy: false, error: "" });
    } catch (cause) {
      setWork({ busy: false, error: messageOf(cause) });
    }
  }
  return h(
    "div",
    { class: "stack" },
    h(TextField, { label: "Paste a PGN, moves or a FEN", rows: 4, value: text, onInput: setText }),
    h(ErrorText, null, error),
    busy && h(Progress, { label: "Reading" }),
    h(
      "div",
      { class: "row" },
      h(Button, { disabled: busy, onClick: () => take([text]) }, action),
      h(FileButton, { multiple: true, onFiles: (files) => take(textsOf(files)) }, "Choose files"),
    ),
  );
}
