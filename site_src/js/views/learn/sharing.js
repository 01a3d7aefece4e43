// A set of drills out, as a link, a PGN or a printed sheet, and in.

/** @import { App } from "../../app.js" */
/** @import { Drill } from "../../review/drills.js" */
import { h } from "preact";
import { useState } from "preact/hooks";
import { makeDrillLink, makeDrillPgn, parseDrillPgn } from "../../learn/drill-sets.js";
import { counted } from "../../runtime/counting.js";
import { messageOf } from "../../runtime/errors.js";
import { Button, ErrorText, FileButton, Fold } from "../controls.js";
import { copy, download } from "../download.js";
import { textsOf } from "../importing.js";
import { drillSessionOf } from "./sessions.js";
import { printSheet } from "./sheet.js";

/**
 * If the browser will not store them, they can still be practised in this visit.
 * @param {App} app
 * @param {readonly Drill[]} drills
 */
export async function addDrills(app, drills) {
  const session = drillSessionOf(app);
  try {
    const added = await app.storage.drills.add(drills, { asked: true });
    const known = added < drills.length ? ` You already had ${drills.length - added}.` : "";
    app.notify(`${counted(added, "drill")} added.${known}`);
  } catch (error) {
    session.unstored = [...drills];
    app.notify(`You can practise these drills now, but they were not kept. ${messageOf(error)}`, { kind: "error" });
  }
  await session.resume();
}

/** @param {{ app: App, any: boolean, ticked: number, chosen: () => readonly Drill[] | Promise<readonly Drill[]> }} props */
export function Sharing({ app, any, ticked, chosen }) {
  const [fault, setFault] = useState("");

  /** @param {() => Promise<unknown>} action */
  function attempt(action) {
    setFault("");
    action().catch((error) => setFault(messageOf(error)));
  }

  /** @param {(drills: Drill[]) => unknown} send */
  const sending = (send) => () =>
    attempt(async () => {
      const drills = (await chosen()).filter(({ cleared }) => !cleared);
      if (drills.length === 0) throw new Error("None of those moves was a mistake, so there is nothing to send.");
      await send(drills);
    });
  const copyLink = sending((drills) => copy(app, new URL(makeDrillLink(drills), location.href).href, "Link"));
  const savePgn = sending((drills) => download("drills.pgn", makeDrillPgn(drills)));
  const onFiles = (/** @type {File[]} */ files) =>
    attempt(async () => {
      const texts = await textsOf(files);
      if (texts) await addDrills(app, (await Promise.all(texts.map(parseDrillPgn))).flat());
    });
  const going = ticked > 0 ? `The ${counted(ticked, "ticked drill")}` : "All in the list below, unless you tick some,";

  return h(
    Fold,
    { title: "Send, print or add drills", value: ticked > 0 ? `${ticked} ticked` : null },
    h(
      "p",
      { class: "muted small" },
      any ? `${going} will go out, without your schedule.` : "Any PGN of positions and answers will do.",
    ),
    h(
      "div",
      { class: "pair" },
      any && [
        h(Button, { icon: "link", onClick: copyLink }, "Copy a link"),
        h(Button, { icon: "download", onClick: savePgn }, "Download PGN"),
        h(Button, { icon: "print", onClick: sending(printSheet) }, "Print a sheet"),
      ],
      h(FileButton, { multiple: true, onFiles }, "Add a PGN"),
    ),
    h(ErrorText, null, fault),
  );
}
