// Files dropped anywhere on the page are taken as a model bundle, or else as games: a player's, while that screen is open.

import { route } from "./router.js";
import { sendTo } from "./screens.js";

const BUNDLE_FILE = /^(manifest|vocab|style)\.json$|\.(onnx|safetensors|zip)$/i;

/** @param {import("../app.js").App} app */
export function acceptDrops(app) {
  const hasFiles = (/** @type {DragEvent} */ event) =>
    event.dataTransfer?.types.includes("Files") && !event.defaultPrevented;
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  addEventListener("drop", async (event) => {
    if (!hasFiles(event) || (event.target instanceof HTMLInputElement && event.target.type === "file")) return;
    event.preventDefault();
    // The items can be read only during the event.
    const dropped = [...(event.dataTransfer?.items ?? [])].flatMap(
      (item) => item.webkitGetAsEntry() ?? item.getAsFile() ?? [],
    );
    const files = [...(event.dataTransfer?.files ?? [])];
    if (dropped.some((item) => BUNDLE_FILE.test(item.name) || ("isDirectory" in item && item.isDirectory)))
      await (await import("./own-bundle.js")).playBundle(app, dropped);
    else if (files.length > 0) await sendTo(app, route.peek().screen === "players" ? "players" : "study", { files });
  });
}
