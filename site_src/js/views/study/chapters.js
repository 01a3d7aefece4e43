// The study as a whole: its name, its chapters, and its export.

/** @import { App } from "../../app.js" */
/** @import { Editor } from "../../study/editor.js" */
import { h } from "preact";
import { MAX_LINK_LENGTH } from "../../game/link.js";
import { messageOf } from "../../runtime/errors.js";
import { lineTo } from "../../study/games.js";
import { emptyTree, exportPgn, MAX_NAME_CHARS } from "../../study/record.js";
import { Button, Fold, IconButton, Select, TextField } from "../controls.js";
import { Dialog } from "../dialog.js";
import { copy, download } from "../download.js";
import { Icon } from "../icons.js";
import { ImportForm, readTrees } from "../importing.js";
import { useAsync } from "../lazy.js";
import { href } from "../router.js";
import { paramsOfLine, placeOf } from "./opening.js";

/** @typedef {{ app: App, editor: Editor }} Props */

/** @type {(name: string) => string} */
export const fileNameOf = (name) => `${name.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "study"}.pgn`;

/** @type {(icon: import("../icons.js").IconName, label: string, onClick: () => unknown) => import("preact").VNode<any>} */
const action = (icon, label, onClick) => h(Button, { small: true, icon, onClick }, label);

/** @param {Props & { onOpen: () => void }} props The line above the board. */
export function Title({ app, editor, onOpen }) {
  const { study, index } = editor.state;
  const options = study.chapters.map(({ name }, place) => ({ value: place, label: `${place + 1}. ${name}` }));
  const onChange = (/** @type {number} */ place) =>
    editor.select(place).catch((error) => app.notify(messageOf(error), { kind: "error" }));
  return h(
    "div",
    { class: "study-title" },
    h("a", { class: "btn square quiet", href: href("study"), "aria-label": "All studies" }, h(Icon, { name: "back" })),
    h("h2", null, study.name),
    options.length > 1 && h(Select, { label: "Chapter", hideLabel: true, options, value: index, onChange }),
    h(IconButton, { icon: "more", label: "Name, chapters and export", onClick: onOpen }),
  );
}

/** @param {Props & { onClose: () => void }} props */
export function StudyDialog({ app, editor, onClose }) {
  const { study, index } = editor.state;
  const { length } = study.chapters;
  /** @type {(label: string, value: string, rename: (name: string) => void) => import("preact").VNode<any>} */
  const nameField = (label, value, rename) =>
    h(TextField, { label, value, maxLength: MAX_NAME_CHARS, onInput: (name) => name.trim() && rename(name) });
  /** @param {import("../../study/reading.js").Tree[]} trees */
  const add = (trees) => (editor.addChapters(trees), onClose());
  async function remove() {
    const { name } = editor.chapter;
    await editor.deleteChapter();
    const { study: after } = editor.state;
    const run = () => editor.state.study === after && editor.undo();
    app.notify(`"${name}" is deleted.`, { action: { label: "Undo", run } });
  }
  function copyLink() {
    const address = href("study", { ...placeOf(editor), chapter: null, pgn: editor.chapter.pgn });
    if (address.length <= MAX_LINK_LENGTH) copy(app, new URL(address, location.href).href, "Link");
    else app.notify("This chapter is too long for a link. Send its PGN.", { kind: "error" });
  }
  const { gameId } = editor.chapter;
  const { value: stored } = useAsync(() => app.storage.studies.read(study.id), [study.id]);
  const inLab = gameId ? { game: gameId } : paramsOfLine(lineTo(editor.state.tree.root, editor.state.path));
  return h(
    Dialog,
    { title: "This study", onClose },
    nameField("Name of the study", study.name, (name) => editor.rename(name)),
    nameField(`Name of chapter ${index + 1}`, editor.chapter.name, (name) => editor.renameChapter(name)),
    length > 1 &&
      h(
        "div",
        { class: "row" },
        h(Button, { small: true, disabled: index === 0, onClick: () => editor.moveChapter(index - 1) }, "Move earlier"),
        h(
          Button,
          { small: true, disabled: index === length - 1, onClick: () => editor.moveChapter(index + 1) },
          "Move later",
        ),
        action("trash", "Delete the chapter", remove),
      ),
    h("h3", null, "Add a chapter"),
    h(
      "div",
      { class: "row" },
      action("plus", "From the start", () => add([emptyTree()])),
      action("plus", "From this position", () => add([emptyTree(editor.node.fen)])),
    ),
    h(
      Fold,
      { title: "From a PGN or a FEN" },
      h(ImportForm, { action: "Add", onTexts: async (texts) => add(await readTrees(app, texts)) }),
    ),
    h("h3", null, "Take it elsewhere"),
    h(
      "div",
      { class: "row" },
      action("download", "Download PGN", () => download(fileNameOf(study.name), exportPgn(study))),
      action("copy", "Copy the chapter", () => copy(app, editor.chapter.pgn, "The chapter's PGN")),
      action("copy", "Copy FEN", () => copy(app, editor.node.fen, "FEN")),
      action("link", "Copy a link to the chapter", copyLink),
      stored &&
        h(
          Button,
          { small: true, icon: "learn", href: href("learn", { part: "lines", study: study.id }) },
          "Drill these lines",
        ),
      h(Button, { small: true, icon: "lab", href: href("lab", inLab) }, "Open in Lab"),
    ),
  );
}
