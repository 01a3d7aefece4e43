// Opens the settings, whose code is fetched then.

/** @import { App } from "../app.js" */
import { signal } from "@preact/signals";
import { h } from "preact";
import { Dialog } from "./dialog.js";
import { lazy } from "./lazy.js";

const Settings = lazy(async () => (await import("./settings.js")).Settings);
const open = signal(false);

export const openSettings = () => void (open.value = true);

/** @param {{ app: App }} props */
export function SettingsDialog({ app }) {
  return open.value && h(Dialog, { title: "Settings", onClose: () => (open.value = false) }, h(Settings, { app }));
}
