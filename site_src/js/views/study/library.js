// The stored studies, found by name, and the ways to begin one.

/** @import { App } from "../../app.js" */
/** @import { StudyRow } from "../../storage/studies.js" */
import { h } from "preact";
import { useState } from "preact/hooks";
import { isBegun } from "../../game/record.js";
import { isAccount } from "../../players/sites/accounts.js";
import { messageOf } from "../../runtime/errors.js";
import { emptyTree, makeStudy } from "../../study/record.js";
import { Button, IconButton, TextField } from "../controls.js";
import { ImportForm, offerDrills } from "../importing.js";
import { Card, Empty, Page } from "../layout.js";
import { openLink } from "../links.js";
import { go, href, parseAddress, route, setParams } from "../router.js";
import { sendTo } from "../screens.js";
import { useStored } from "../stored.js";
import { importStudy } from "./opening.js";

const ROWS_AT_ONCE = 50;

/** @type {(text: string) => string} Without case or accents. */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** @param {{ app: App }} props */
export function Library({ app }) {
  const { game } = app.state;
  const begin = async () => go("study", { id: (await app.storage.studies.save(makeStudy([emptyTree()]))).id });
  /** @param {string[]} texts */
  async function onTexts(texts) {
    const linked = parseAddress(/^\s*http\S*?(#\/study\?\S+)\s*$/.exec(texts[0])?.[1] ?? "none");
    if (linked) go("study", linked.params);
    else if (isAccount(texts[0])) await sendTo(app, "players", { text: texts[0].trim() });
    else if (await offerDrills(app, texts)) return;
    else if (texts.length > 1 || !(await openLink(app, texts[0]))) await importStudy(app, texts);
  }
  const actions = [
    isBegun(game) && h(Button, { icon: "chart", href: href("study", { game: game.id }) }, "Review your latest game"),
    h(Button, { icon: "history", href: href("play", { view: "games" }) }, "Review a past game"),
    h(Button, { icon: "plus", kind: "primary", onClick: begin }, "New study"),
  ];
  return h(
    Page,
    { title: "Studies", lead: "Saved as you work.", actions },
    h(
      "div",
      { class: "study-library" },
      h(Card, { title: "Your studies" }, h(StudyList, { app })),
      h(Card, { title: "Import" }, h(ImportForm, { action: "Open", onTexts })),
    ),
  );
}

/** @param {{ app: App }} props */
function StudyList({ app }) {
  const rows = useStored(app, ["studies"], () => app.storage.studies.list());
  const [limit, setLimit] = useState(ROWS_AT_ONCE);
  if (!rows) return null;
  if (rows.length === 0)
    return h(
      Empty,
      { icon: "study", title: "No studies yet" },
      h("p", { class: "muted" }, "Begin one, or import a PGN."),
    );

  /** @param {StudyRow} row */
  async function remove({ id, name }) {
    try {
      const run = await app.storage.studies.remove([id]);
      app.notify(`"${name}" is deleted.`, { action: { label: "Undo", run } });
    } catch (error) {
      app.notify(messageOf(error), { kind: "error" });
    }
  }
  const { find = "" } = route.value.params;
  const words = folded(find).split(/\s+/);
  const found = rows.filter(({ name }) => words.every((word) => folded(name).includes(word)));
  const item = (/** @type {StudyRow} */ row) =>
    h(
      "li",
      { key: row.id },
      h(
        "a",
        { class: "item", href: href("study", { id: row.id }) },
        h("b", null, row.name),
        h(
          "span",
          { class: "muted small" },
          `${row.gameId ? "Notes on a game · " : ""}${new Date(row.savedAt).toLocaleDateString([], { dateStyle: "medium" })}`,
        ),
      ),
      h(IconButton, { icon: "trash", label: `Delete ${row.name}`, onClick: () => remove(row) }),
    );
  return h(
    "div",
    { class: "stack" },
    h(TextField, {
      label: "Find a study",
      placeholder: "Find a study",
      hideLabel: true,
      type: "search",
      value: find,
      onInput: (text) => setParams({ find: text }),
    }),
    found.length === 0 && h("p", { class: "muted", role: "status" }, "No study has that name."),
    h("ul", { class: "list study-list" }, found.slice(0, limit).map(item)),
    found.length > limit && h(Button, { onClick: () => setLimit(limit + ROWS_AT_ONCE) }, "Show more"),
  );
}
