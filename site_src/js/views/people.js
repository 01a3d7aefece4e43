// Who is playing: choosing among the people who share this browser, adding one and removing one.

/** @import { App } from "../app.js" */
/** @import { Profile } from "../storage/profiles.js" */
import { Fragment, h } from "preact";
import { useState } from "preact/hooks";
import { MAX_NAME_LENGTH } from "../game/settings.js";
import { messageOf } from "../runtime/errors.js";
import { Button, ErrorText, IconButton, TextField } from "./controls.js";
import { confirm } from "./dialog.js";
import { Icon } from "./icons.js";
import { go } from "./router.js";

/** @param {{ app: App }} props */
export function People({ app }) {
  const { profiles } = app.storage;
  const [name, setName] = useState("");
  const [fault, setFault] = useState({ text: "" });

  /** @param {() => unknown} work */
  async function attempt(work) {
    try {
      await work();
      setFault({ text: "" });
    } catch (error) {
      setFault({ text: messageOf(error) });
    }
  }

  /** Every part of the page is joined to one person's storage, so it starts again. @param {string} id */
  function switchTo(id) {
    profiles.choose(id);
    go("home");
    location.reload();
  }

  /** @param {string} id @param {string} label */
  async function remove(id, label) {
    const text =
      "Their games, rating, drills and studies are deleted from this browser. Only a backup brings them back.";
    if (await confirm({ title: `Remove ${label}?`, text, action: "Remove", danger: true })) await profiles.remove(id);
  }

  function add() {
    if (!name.trim()) throw new Error("Type their name first.");
    switchTo(profiles.add(name.trim()));
  }

  /** @param {Profile} profile @param {number} index */
  function row({ id, name }, index) {
    const [label, current] = [name ?? `Player ${index + 1}`, id === profiles.currentId];
    return h(
      "li",
      { key: id },
      h(
        "button",
        { type: "button", class: "item", "aria-current": current || undefined, onClick: () => switchTo(id) },
        h(Icon, { name: current ? "check" : "person" }),
        h("bdi", null, label),
      ),
      !current &&
        h(IconButton, { icon: "trash", label: `Remove ${label}`, onClick: () => attempt(() => remove(id, label)) }),
    );
  }

  return h(
    Fragment,
    null,
    h("p", { class: "muted small" }, "Each person has their own rating, games, drills, puzzles and settings."),
    h("ul", { class: "list people", "aria-label": "People" }, profiles.list().map(row)),
    h(
      "form",
      { class: "field-row", onSubmit: (/** @type {Event} */ event) => (event.preventDefault(), attempt(add)) },
      h(TextField, { label: "Another person's name", value: name, maxLength: MAX_NAME_LENGTH, onInput: setName }),
      h(Button, { submit: true, icon: "plus" }, "Add"),
    ),
    h(ErrorText, null, fault.text),
  );
}
