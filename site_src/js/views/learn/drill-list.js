// The list of drills, by theme or by game: each can be practised or deleted.

/** @import { App } from "../../app.js" */
/** @import { Drill } from "../../review/drills.js" */
/** @import { Theme } from "../../coach/themes.js" */
import { Fragment, h } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { moveNumber, turnOf } from "../../game/record.js";
import { needsJudging } from "../../review/drills.js";
import { THEME_NAMES } from "../../coach/themes.js";
import { COLOR_NAMES } from "../../rules/moves.js";
import { messageOf } from "../../runtime/errors.js";
import { gameName } from "../../storage/drills.js";
import { Button, IconButton, Select } from "../controls.js";
import { useAsync } from "../lazy.js";
import { useStored } from "../stored.js";
import { choicesOf, choose } from "./choices.js";
import { drillSessionOf } from "./sessions.js";
import { Sharing } from "./sharing.js";
import { Standing } from "./task.js";

const PAGE_SIZE = 50;

/**
 * @param {App} app
 * @param {string} wanted A group. If it has no drill, all are listed.
 * @param {number} limit The games to choose from are those of this many drills.
 */
async function readList({ storage: { drills } }, wanted, limit) {
  const [newest, used] = await Promise.all([
    drills.list({ limit: limit + 1 }),
    drills.inUse([...Object.keys(THEME_NAMES), wanted]),
  ]);
  const group = used.includes(wanted) ? wanted : "";
  const listed = group ? await drills.list({ group, limit: limit + 1 }) : newest;
  const groups = [...new Set([...used, ...newest.flatMap((drill) => gameName(drill) ?? [])])];
  return { group, groups, drills: listed.slice(0, limit), more: listed.length > limit };
}

/** @param {{ app: App, counts?: { total: number, due: number } }} props */
export function DrillList({ app, counts }) {
  const session = drillSessionOf(app);
  const wanted = choicesOf(app).value.group;
  const [limit, setLimit] = useState(PAGE_SIZE);
  const list = useStored(app, ["drills"], () => readList(app, wanted, limit), [wanted, limit]);
  /** The latest to be deleted keeps its row. */
  const [deleted, setDeleted] = useState(
    /** @type {{ fen: string, place: number, putBack: () => Promise<unknown> } | null} */ (null),
  );
  const [ticked, setTicked] = useState(/** @type {ReadonlySet<string>} */ (new Set()));
  /** @type {(fen: string, on: boolean) => void} */
  const tick = (fen, on) => setTicked((now) => new Set(on ? [...now, fen] : [...now].filter((other) => other !== fen)));
  const undo = useRef(/** @type {HTMLLIElement | null} */ (null));
  useLayoutEffect(() => undo.current?.querySelector("button")?.focus({ preventScroll: true }), [deleted]);
  const unchecked = list?.drills.find(needsJudging);
  useAsync((signal) => unchecked && session.check(unchecked, { signal, background: true }), [unchecked?.fen]);
  if (!list) return null;

  const { group, groups, drills, more } = list;
  const complain = (/** @type {unknown} */ error) => app.notify(messageOf(error), { kind: "error" });

  /** @type {(drill: Drill, place: number) => import("preact").VNode<any>} */
  function row(drill, place) {
    const { fen, played, cleared, theme } = drill;
    const title = played ? `${moveNumber(fen)} ${played}` : `${COLOR_NAMES[turnOf(fen)]} to move`;
    const facts = [cleared ? "No mistake after all" : theme && THEME_NAMES[theme], gameName(drill)];
    async function remove() {
      setDeleted({ fen, place, putBack: await app.storage.drills.remove([fen]) });
      tick(fen, false);
    }
    const box = { "aria-label": `Tick ${title}`, checked: ticked.has(fen) };
    const current = session.current.value?.item.fen === fen;
    return h(
      "li",
      { key: fen },
      h(
        "label",
        { class: "learn-tick" },
        h("input", { type: "checkbox", ...box, onChange: () => tick(fen, !box.checked) }),
      ),
      h(
        "button",
        { type: "button", class: "item", "aria-current": current || undefined, onClick: () => session.set(drill) },
        h(Standing, drill),
        h("span", null, title, h("small", null, facts.filter(Boolean).join(" · "))),
      ),
      h(IconButton, { icon: "trash", label: `Delete ${title}`, onClick: () => remove().catch(complain) }),
    );
  }

  const rows = drills.filter(({ fen }) => fen !== deleted?.fen).map(row);
  if (deleted) {
    const onClick = () => deleted.putBack().then(() => setDeleted(null), complain);
    const content = [
      h(Button, { small: true, onClick }, "Undo"),
      h("span", { class: "muted small" }, "The drill is deleted."),
    ];
    rows.splice(deleted.place, 0, h("li", { key: "deleted", ref: undo }, content));
  }
  const all = () => (more ? app.storage.drills.list({ group }) : drills);
  const chosen = () => (ticked.size > 0 ? app.storage.drills.at([...ticked]) : all());
  const options = groups.map((value) => ({ value, label: THEME_NAMES[/** @type {Theme} */ (value)] ?? value }));
  const heading = counts ? `${counts.due.toLocaleString("en")} of ${counts.total.toLocaleString("en")} due` : "Drills";
  return h(
    Fragment,
    null,
    h(Sharing, { app, any: drills.length > 0, ticked: ticked.size, chosen }),
    rows.length > 0 &&
      h(
        "div",
        { class: "learn-list-head" },
        h("h3", { id: "drill-count" }, heading),
        (groups.length > 1 || group) &&
          h(Select, {
            label: "Show",
            hideLabel: true,
            options: [{ value: "", label: "All themes and games" }, ...options],
            value: group,
            onChange: (value) => (setDeleted(null), choose(app, { group: String(value) })),
          }),
      ),
    rows.length > 0 && h("ul", { class: "list", "aria-label": "My mistakes" }, rows),
    more && h(Button, { onClick: () => setLimit(limit + 2 * PAGE_SIZE) }, "Show more"),
  );
}
