// The Study screen: the list of studies, or the one that the address names.

/** @import { App } from "../../app.js" */
/** @import { Parcel, ScreenProps } from "../screens.js" */
import { Fragment, h } from "preact";
import { messageOf } from "../../runtime/errors.js";
import { Button, ErrorText, Progress } from "../controls.js";
import { AlphabetDialog, offerDrills, textsOf } from "../importing.js";
import { Empty } from "../layout.js";
import { useAsync } from "../lazy.js";
import { go, href, route } from "../router.js";
import { Library } from "./library.js";
import { importStudy, openAddress, sourceOf } from "./opening.js";
import { Workspace } from "./workspace.js";

/** @param {ScreenProps} props */
export function Screen({ app, params }) {
  const source = sourceOf(params);
  return h(
    Fragment,
    null,
    source ? h(Opened, { key: source, app, params }) : h(Library, { app }),
    h(AlphabetDialog, null),
  );
}

/** @param {ScreenProps} props */
function Opened({ app, params }) {
  const { value: editor, error, loading } = useAsync(() => openAddress(app, params), []);
  if (editor) return h(Workspace, { app, editor, params });
  if (loading) return h(Empty, { title: "Opening…" }, h(Progress, { label: "Opening" }));
  return h(
    Empty,
    { icon: "study", title: "This could not be opened" },
    h(ErrorText, null, messageOf(error)),
    h(Button, { href: href("study") }, "All studies"),
  );
}

/**
 * @param {App} app
 * @param {Parcel} parcel
 */
export async function receive(app, { pgn, text, files }) {
  // The question of a file's alphabet is asked on this screen.
  if (files && route.peek().screen !== "study") go("study");
  const texts = files ? await textsOf(files) : [pgn ?? text ?? ""];
  if (texts && !(await offerDrills(app, texts))) await importStudy(app, texts);
}
