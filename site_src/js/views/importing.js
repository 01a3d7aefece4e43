// Taking in PGN or FEN, pasted or from files. A screen that reads files draws `AlphabetDialog`.

/** @import { App } from "../app.js" */
/** @import { Tree } from "../study/reading.js" */
import { signal } from "@preact/signals";
import { h } from "preact";
import { useState } from "preact/hooks";
import { CODE_PAGES } from "../rules/charset.js";
import { MAX_IMPORT_BYTES, readPgnFile } from "../rules/pgn.js";
import { messageOf } from "../runtime/errors.js";
import { readImport } from "../study/reading.js";
import { Button, ErrorText, FileButton, Progress, Select, TextField } from "./controls.js";
import { Dialog } from "./dialog.js";
import { sendTo } from "./screens.js";

const MAX_CAUSES = 3;
/** How Learn marks a PGN of drills: by a tag of its own or, with no title, by the event. */
const DRILL_TAG = /^\[(Drill "|Event "Drill )\d+"\]/m;

/** @typedef {{ encoding: string, example: string, answer: (encoding: string | null) => void }} Question */

const asked = signal(/** @type {Question | null} */ (null));

/**
 * Where a file's alphabet has to be guessed, the user is shown the guess and may choose another.
 * @param {readonly File[]} files
 * @param {string} [encoding]
 * @returns {Promise<string[] | null>} Null if they call it off.
 */
export async function textsOf(files, encoding) {
  /** @type {import("../rules/charset.js").Guess[]} */
  const guesses = [];
  const options = { encoding, onGuess: guesses.push.bind(guesses) };
  const texts = await Promise.all(files.map((file) => readPgnFile(file, MAX_IMPORT_BYTES, options)));
  if (guesses.length === 0) return texts;
  const guess = { ...guesses[0], encoding: encoding ?? CODE_PAGES[0].value };
  /** @type {string | null} */
  const chosen = await new Promise((answer) => (asked.value = { ...guess, answer }));
  if (chosen && chosen !== guess.encoding) return textsOf(files, chosen);
  asked.value = null;
  return chosen ? texts : null;
}

export function AlphabetDialog() {
  if (!asked.value) return null;
  const { encoding, example, answer } = asked.value;
  return h(
    Dialog,
    { title: "Does this look right?", onClose: () => answer(null) },
    h("p", null, "The file does not say which alphabet it is in. This is a line of it:"),
    h("p", { class: "callout" }, h("code", null, example)),
    h(Select, { label: "Alphabet", options: CODE_PAGES, value: encoding, onChange: answer }),
    h("div", { class: "row end" }, h(Button, { kind: "primary", onClick: () => answer(encoding) }, "It looks right")),
  );
}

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

/**
 * Says in a notice what could not be kept, and throws the cause if nothing could.
 * @param {App} app
 * @param {readonly string[]} texts
 * @returns {Promise<Tree[]>}
 */
export async function readTrees(app, texts) {
  const read = [];
  for (const text of texts) read.push(await readImport(text));
  /** @type {(causes: string[], one: string, many: string) => unknown} */
  const tell = (causes, one, many) =>
    causes.length > 0 &&
    app.notify([causes.length > 1 ? `${causes.length} ${many}` : one, ...causes.slice(0, MAX_CAUSES)].join(" "), {
      kind: "error",
    });
  const [skipped, flaws] = [read.flatMap((each) => each.skipped), read.flatMap((each) => each.flaws)];
  tell(skipped, "One game was left out.", "games were left out.");
  tell(flaws, "One variation is kept only as a comment.", "variations are kept only as comments.");
  return read.flatMap(({ trees }) => trees);
}

/**
 * A study would show the answers to a PGN of drills, so Learn is given it.
 * @param {App} app
 * @param {readonly string[]} texts
 * @returns {Promise<boolean>} Whether they were drills.
 */
export async function offerDrills(app, texts) {
  if (!texts.every((text) => DRILL_TAG.test(text))) return false;
  await sendTo(app, "learn", { pgn: texts.join("\n\n") });
  return true;
}
