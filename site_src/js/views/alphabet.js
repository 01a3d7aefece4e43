// Reading files of PGN, and showing the user the alphabet that had to be guessed. A screen that reads them draws the dialog.

import { signal } from "@preact/signals";
import { h } from "preact";
import { CODE_PAGES } from "../rules/charset.js";
import { MAX_IMPORT_BYTES, readPgnFile } from "../rules/pgn.js";
import { Button, Select } from "./controls.js";
import { Dialog } from "./dialog.js";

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
