// The Learn screen: the daily set, drills of one's own mistakes, puzzles, lines, endings and openings, each on a board of its own.

/** @import { App } from "../../app.js" */
/** @import { Parcel, ScreenProps } from "../screens.js" */
import { Fragment, h } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { parseDrillLink, parseDrillPgn } from "../../learn/drill-sets.js";
import { counted } from "../../runtime/counting.js";
import { Tabs } from "../controls.js";
import { confirm } from "../dialog.js";
import { AlphabetDialog } from "../importing.js";
import { Headed } from "../layout.js";
import { go, setParams } from "../router.js";
import { choicesOf, choose } from "./choices.js";
import { Endings } from "./endings.js";
import { Lines } from "./lines.js";
import { Mistakes } from "./mistakes.js";
import { Openings } from "./openings.js";
import { Puzzles } from "./puzzles.js";
import { addDrills } from "./sharing.js";
import { Today } from "./today.js";

const PARTS = [
  { value: "today", label: "Today", Part: Today },
  { value: "mistakes", label: "Mistakes", Part: Mistakes },
  { value: "puzzles", label: "Puzzles", Part: Puzzles },
  { value: "lines", label: "Lines", Part: Lines },
  { value: "endings", label: "Endings", Part: Endings },
  { value: "openings", label: "Openings", Part: Openings },
];

/** @param {ScreenProps} props */
export function Screen({ app, params }) {
  const named = params.part ?? choicesOf(app).peek().part;
  const { value, Part } = PARTS.find((part) => part.value === named) ?? PARTS[0];
  useLayoutEffect(() => {
    choose(app, { part: value });
    setParams({ part: value });
  }, [value, params.part]);
  const onChange = (/** @type {string} */ part) => go("learn", { part });
  const tabs = h(Tabs, { label: "What to practise", options: PARTS, value, onChange });
  const head = h("div", { class: "headed-tabs" }, h("h2", null, "Learn"), tabs);
  return h(Fragment, null, h(Headed, { head }, h(Part, { app, params })), h(AlphabetDialog, null));
}

/**
 * A link or a PGN adds nothing unasked.
 * @param {App} app
 * @param {Parcel} parcel
 */
export async function receive(app, { link, pgn = "" }) {
  const drills = link ? parseDrillLink(link) : await parseDrillPgn(pgn);
  const set = counted(drills.length, "drill");
  go("learn", { part: "mistakes" });
  const text = "They join your own, and come back on the same schedule.";
  if (
    await confirm({
      title: `This ${link ? "link" : "PGN"} holds ${set}`,
      text,
      action: `Add ${set}`,
      cancel: "No thanks",
    })
  )
    await addDrills(app, drills);
}
