// The daily set: its steps one after another, and then that it is done.

/** @import { Kind, Step } from "../../learn/daily.js" */
/** @import { PartProps } from "./task.js" */
import { h } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { dailySet, stepsLeft } from "../../learn/daily.js";
import { counted } from "../../runtime/counting.js";
import { Button } from "../controls.js";
import { Icon } from "../icons.js";
import { Page } from "../layout.js";
import { href } from "../router.js";
import { useStored } from "../stored.js";
import { Endings } from "./endings.js";
import { Lines } from "./lines.js";
import { Mistakes } from "./mistakes.js";
import { Puzzles } from "./puzzles.js";

const STEPS = {
  drills: { name: "Drills", Part: Mistakes },
  lines: { name: "Lines", Part: Lines },
  puzzles: { name: "Puzzles", Part: Puzzles },
  endings: { name: "Ending", Part: Endings },
};

/** @param {PartProps} props */
export function Today({ app }) {
  const set = useStored(app, ["drills", "studies", "local"], () => dailySet(app.storage, Date.now()));
  /** It moves on only at a press, so that a solved task can be looked at. Null once all is done. */
  const [kind, setKind] = useState(/** @type {Kind | null | undefined} */ (undefined));
  useLayoutEffect(() => void stepsLeft(app.storage, Date.now()).then(([first = null]) => setKind(first)), []);
  if (!set || kind === undefined) return null;
  if (kind === null) return h(Done, set);

  /** @param {() => unknown} next */
  async function advance(next) {
    const open = await stepsLeft(app.storage, Date.now());
    if (kind && open.includes(kind)) next();
    else setKind(open[0] ?? null);
  }
  const step = (/** @type {Step} */ { kind: each, done, total }) =>
    h(
      "li",
      { key: each },
      h(
        "button",
        { type: "button", "aria-current": each === kind ? "step" : undefined, onClick: () => setKind(each) },
        h("span", null, STEPS[each].name, h("span", { class: "sr-only" }, `, ${done} of ${total} done`)),
        h(
          "span",
          { class: "learn-pips" },
          Array.from({ length: total }, (_, index) => h("i", { "data-done": index < done })),
        ),
      ),
    );
  const head = h("ol", { class: "learn-steps", "aria-label": "Today's set" }, set.steps.map(step));
  return h(STEPS[kind].Part, { key: kind, app, daily: { head, advance } });
}

/** @param {Awaited<ReturnType<typeof dailySet>>} props */
function Done({ steps, streak }) {
  return h(
    Page,
    null,
    h(
      "section",
      { class: "card learn-done" },
      h("span", { class: "learn-mark" }, h(Icon, { name: "check" })),
      h("h3", { tabIndex: -1, ref: (/** @type {HTMLElement | null} */ node) => node?.focus() }, "Today's set is done"),
      h(
        "p",
        { class: "muted" },
        streak > 1 ? `That is ${counted(streak, "day")} in a row.` : "There is a new one tomorrow.",
      ),
      h(
        "ul",
        { class: "row" },
        steps.map(({ label }) => h("li", { class: "learn-tag", "data-standing": "Due" }, label)),
      ),
      h(
        "div",
        { class: "pair" },
        h(Button, { href: href("learn", { part: "puzzles" }) }, "More puzzles"),
        h(Button, { href: href("play"), kind: "primary" }, "Play a game"),
      ),
    ),
  );
}
