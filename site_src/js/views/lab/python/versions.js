// The saved versions of the Python code: one for each tab that has edited it.

/** @import { App } from "../../../app.js" */
/** @import { Draft } from "../../../game/drafts.js" */
/** @import { PythonSession } from "./session.js" */
import { signal } from "@preact/signals";
import { h } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Button, Select } from "../../controls.js";

const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

/** The latest to be deleted is last. */
const deleted = signal(/** @type {readonly { draft: Draft, restore: () => void }[]} */ ([]));

/** @param {{ app: App, session: PythonSession }} props */
export function Versions({ app, session: { drafts, code } }) {
  const [, redraw] = useState({});
  useEffect(() => app.storage.subscribe("local", () => redraw({})), []);
  const versions = drafts.list();
  const shown = versions.findIndex((draft) => draft.code === code.value);
  if (versions.length < 2 && deleted.value.length === 0) return null;

  /** @param {Draft} draft */
  function open(draft) {
    drafts.setAside();
    code.value = draft.code;
  }

  function remove() {
    const draft = versions[shown];
    deleted.value = [...deleted.value, { draft, restore: drafts.remove(draft) }];
    open(drafts.list()[0]);
  }

  function undo() {
    const [{ draft, restore }] = deleted.value.slice(-1);
    deleted.value = deleted.value.slice(0, -1);
    restore();
    open(draft);
  }

  return h(
    "div",
    { class: "lab-versions" },
    h(Select, {
      label: "Saved versions",
      options: versions.map(({ savedAt }, value) => ({ value, label: savedAt ? MOMENT.format(savedAt) : "The first" })),
      value: shown,
      onChange: (index) => open(versions[Number(index)]),
    }),
    versions.length > 1 &&
      h(Button, { value: versions[shown]?.id, disabled: shown < 0, onClick: remove }, "Delete this version"),
    deleted.value.length > 0 && h(Button, { onClick: undo }, "Undo"),
  );
}
