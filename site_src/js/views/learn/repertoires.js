// The studies whose lines are drilled, those that could be, and adding a repertoire as PGN.

/** @import { App } from "../../app.js" */
import { h } from "preact";
import { useState } from "preact/hooks";
import { follow, followed } from "../../learn/followed.js";
import { COLOR_NAMES } from "../../rules/moves.js";
import { counted } from "../../runtime/counting.js";
import { fingerprint } from "../../runtime/fingerprint.js";
import { exportPgn, makeStudy } from "../../study/record.js";
import { Button, IconButton } from "../controls.js";
import { ImportForm, readTrees } from "../importing.js";
import { Card, Empty, Page } from "../layout.js";
import { go, href } from "../router.js";
import { useStored } from "../stored.js";

const PAGE_SIZE = 10;

/** @type {(app: App, texts: string[]) => Promise<void>} The same PGN again opens the same study, with its schedule. */
async function add(app, texts) {
  const study = makeStudy(await readTrees(app, texts));
  const id = `pgn-${fingerprint(exportPgn(study))}`;
  if (!(await app.storage.studies.read(id))) await app.storage.studies.save({ ...study, id });
  go("learn", { part: "lines", study: id });
}

/** @param {{ app: App }} props */
export function Repertoires({ app }) {
  const { storage } = app;
  const [limit, setLimit] = useState(PAGE_SIZE);
  const stored = useStored(app, ["studies", "local"], () =>
    Promise.all([followed(storage, Date.now()), storage.studies.list()]),
  );
  if (!stored) return null;
  const [repertoires, studies] = stored;
  const others = studies.filter(({ id }) => !repertoires.some(({ study }) => study === id));
  /** @type {(study: string, ...content: import("preact").ComponentChild[]) => import("preact").VNode<any>} */
  const link = (study, ...content) => h("a", { class: "item", href: href("learn", { part: "lines", study }) }, content);

  const rows = repertoires.map(({ study, name, color, player, total, due }) => {
    function stop() {
      follow(storage, study, null);
      const action = { label: "Undo", run: () => follow(storage, study, { color, player, total }) };
      app.notify(`"${name}" is no longer drilled. The study and its schedule are kept.`, { action });
    }
    return h(
      "li",
      { key: study },
      link(
        study,
        h("span", { class: "learn-tag", "data-standing": due > 0 && "Due" }, due > 0 ? `${due} due` : "Done"),
        h("span", null, name, h("small", null, `${counted(total, "line")} as ${COLOR_NAMES[color]}`)),
      ),
      h(IconButton, { icon: "close", label: `Stop drilling ${name}`, onClick: stop }),
    );
  });
  return h(
    Page,
    null,
    h(
      "div",
      { class: "learn-columns" },
      h(
        "div",
        { class: "stack" },
        h(
          Card,
          { title: "Your repertoires" },
          rows.length > 0
            ? h("ul", { class: "list", "aria-label": "Repertoires" }, rows)
            : h(
                Empty,
                { icon: "study", title: "No lines yet" },
                h(
                  "p",
                  { class: "muted" },
                  "Drill any study or PGN, line by line, against the replies that you will really meet.",
                ),
              ),
        ),
        others.length > 0 &&
          h(
            Card,
            { title: "Drill a study" },
            h(
              "ul",
              { class: "list" },
              others.slice(0, limit).map(({ id, name }) => h("li", { key: id }, link(id, name))),
            ),
            others.length > limit && h(Button, { onClick: () => setLimit(5 * limit) }, "Show more"),
          ),
      ),
      h(
        Card,
        { title: "Add a repertoire" },
        h(ImportForm, { action: "Drill it", onTexts: (texts) => add(app, texts) }),
      ),
    ),
  );
}
