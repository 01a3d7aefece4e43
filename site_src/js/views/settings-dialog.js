// Opens the settings or the list of people, whose code is fetched then.

/** @import { App } from "../app.js" */
import { signal } from "@preact/signals";
import { h } from "preact";
import { Dialog } from "./dialog.js";
import { lazy } from "./lazy.js";

const DIALOGS = {
  Settings: lazy(async () => (await import("./settings.js")).Settings),
  "Who is playing?": lazy(async () => (await import("./people.js")).People),
};
const open = signal(/** @type {keyof typeof DIALOGS | null} */ (null));

export const openSettings = () => void (open.value = "Settings");
export const openPeople = () => void (open.value = "Who is playing?");

/** @param {{ app: App }} props */
export function SettingsDialog({ app }) {
  const title = open.value;
  return (
    title &&
    h(Dialog, { key: title, title, onClose: () => (open.value = null) }, h(DIALOGS[title], { app, openPeople }))
  );
}
