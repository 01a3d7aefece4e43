// Playing a bundle from the visitor's own disk.

/** @import { App } from "../app.js" */
import { droppedBundle } from "../bundle/loading.js";
import { siteConfig } from "../config.js";
import { distinctFrom, identityOf } from "../game/site-bots.js";
import { loadModel } from "../play/bundle-model.js";
import { messageOf } from "../runtime/errors.js";
import { fingerprint } from "../runtime/fingerprint.js";
import { BUNDLE_TOPIC } from "./notices.js";

/**
 * @param {File | FileSystemEntry} item
 * @returns {Promise<File[]>} The file, or those at the top of the folder.
 */
async function filesOf(item) {
  if (item instanceof File) return [item];
  /** @type {FileSystemEntry[]} */
  const entries = item.isFile
    ? [item]
    : await new Promise((resolve, reject) =>
        /** @type {FileSystemDirectoryEntry} */ (item).createReader().readEntries(resolve, reject),
      );
  const files = /** @type {FileSystemFileEntry[]} */ (entries.filter(({ isFile }) => isFile));
  return Promise.all(files.map((entry) => new Promise((resolve, reject) => entry.file(resolve, reject))));
}

/**
 * Makes the bundle the opponent once it has been shown to run, or else says what is wrong with it.
 * @param {App} app
 * @param {readonly (File | FileSystemEntry)[]} items
 */
export async function playBundle(app, items) {
  const { runtime, ratingScales } = siteConfig();
  try {
    const files = (await Promise.all(items.map(filesOf))).flat();
    const bundle = await droppedBundle(files, items.find((item) => "isDirectory" in item && item.isDirectory)?.name);
    const { manifest } = bundle;
    const identity = identityOf(manifest);
    const original = app.state.bots.find((bot) => bot.manifest?.files && identityOf(bot.manifest) === identity);
    if (original) {
      app.settings.update({ botId: original.id }, { lasting: false });
      return app.notify(`${original.name} was here already, and is your opponent.`, { topic: BUNDLE_TOPIC });
    }
    const open = () => loadModel(bundle, { wasmUrl: runtime.url, wasmBytes: runtime.bytes, scales: ratingScales });
    const opened = [await open()];
    const bot = distinctFrom(app.state.bots, {
      id: `(dropped) ${fingerprint(identity)}`,
      name: manifest.name,
      description: manifest.description,
      manifest,
      reloadable: true,
      load: async () => opened.pop() ?? open(),
    });
    app.botList.add(bot);
    app.notify(`${bot.name} is your opponent until you close or reload this page.`, { topic: BUNDLE_TOPIC });
  } catch (error) {
    app.notify(messageOf(error), { kind: "error", topic: BUNDLE_TOPIC });
  }
}
