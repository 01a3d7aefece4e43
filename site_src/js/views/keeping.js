// Where the browser will not promise to keep what is stored: the offer of installing the site, or of a backup.

/** @import { App } from "../app.js" */
import { h } from "preact";
import { useState } from "preact/hooks";
import { askToKeep, installOffer, isWorthKeeping } from "../storage/keeping.js";
import { Button } from "./controls.js";
import { Dialog } from "./dialog.js";
import { Card } from "./layout.js";
import { useStored } from "./stored.js";

const DAY_MS = 86_400_000;
/** How long a backup, and "Not now", put the offer off. */
const QUIET_DAYS = { backedUp: 30, keepingPutOff: 14 };

const STEPS = [
  ["iPhone or iPad", "Share, then Add to Home Screen."],
  ["Safari on a Mac", "File, then Add to Dock."],
  ["Chrome or Edge", "The browser's menu, then Install."],
];

/** @param {App} app */
async function isAtRisk({ storage }) {
  const isQuiet = Object.entries(QUIET_DAYS).some(
    ([key, days]) => Date.now() - storage.device.read(key) < days * DAY_MS,
  );
  return !isQuiet && (await isWorthKeeping(storage)) && !(await askToKeep());
}

/** @param {{ app: App }} props */
export function KeepingOffer({ app }) {
  const atRisk = useStored(app, ["games", "drills", "studies", "local"], () => isAtRisk(app));
  const [explaining, setExplaining] = useState(false);
  if (!atRisk) return null;

  async function save() {
    const { saveBackup } = await import("./backup.js");
    for (const fault of await saveBackup(app)) app.notify(`The backup is not whole. ${fault}`, { kind: "error" });
  }

  function install() {
    const offer = installOffer.take();
    if (offer) offer.prompt();
    else setExplaining(true);
  }

  function putOff() {
    app.storage.device.write("keepingPutOff", Date.now());
    app.storage.announce("local");
  }

  return h(
    Card,
    { title: "Keep your games safe" },
    h(
      "p",
      { class: "muted small" },
      "They are stored only in this browser, which may erase them. Safari does so after seven days without a visit.",
    ),
    h(
      "div",
      { class: "row" },
      h(Button, { kind: "soft", small: true, onClick: save }, "Save a backup"),
      !matchMedia("(display-mode: standalone)").matches && h(Button, { small: true, onClick: install }, "Install"),
      h(Button, { kind: "quiet", small: true, onClick: putOff }, "Not now"),
    ),
    explaining &&
      h(
        Dialog,
        { title: "Install this site", onClose: () => setExplaining(false) },
        h("p", null, "An installed site opens from its own icon, and keeps what it stores."),
        STEPS.map(([where, how]) => h("p", null, h("b", null, `${where}: `), how)),
        h(
          "p",
          { class: "muted small" },
          "On Apple's devices it starts empty. Save a backup here first, and restore it there under Settings.",
        ),
      ),
  );
}
