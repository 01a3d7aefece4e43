// The opponents that a site offers.

/** @import { SiteConfig } from "../config.js" */
/** @import { Bot } from "./types.js" */

/**
 * @param {SiteConfig} config
 * @returns {Bot[]} The site's bundles, then the mock. Their code is fetched only when one is loaded.
 */
export function siteBots({ models, runtime, ratingScales }) {
  /** @type {Bot[]} */
  const bundles = models.map(({ id, url, manifest }) => ({
    id,
    name: manifest.name,
    description: manifest.description,
    manifest,
    reloadable: true,
    async load(onProgress) {
      const [{ siteBundle }, { loadModel }] = await Promise.all([
        import("../bundle/loading.js"),
        import("../play/bundle-model.js"),
      ]);
      return loadModel(siteBundle({ url, manifest }), {
        wasmUrl: runtime.url,
        wasmBytes: runtime.bytes,
        scales: ratingScales,
        onProgress: ({ loaded, total }) => onProgress(loaded, total),
      });
    },
  }));
  const mock = {
    id: "(mock)",
    name: "Mock model",
    description: "Not a trained network: a shallow, greedy stand-in for trying out the page.",
    manifest: null,
    load: async () => (await import("../play/mock.js")).mockModel,
  };
  const named = bundles.reduce((/** @type {Bot[]} */ earlier, bot) => [...earlier, distinctFrom(earlier, bot)], []);
  return [...named, mock];
}

/**
 * @param {readonly Bot[]} bots
 * @param {Bot} bot
 * @returns {Bot} With a number after its name, if a different one has that name.
 */
export function distinctFrom(bots, bot) {
  const taken = new Set(bots.filter(({ id }) => id !== bot.id).map(({ name }) => name));
  let name = bot.name;
  for (let number = 2; taken.has(name); number++) name = `${bot.name} (${number})`;
  return { ...bot, name };
}

/**
 * @param {Record<string, any>} manifest
 * @returns {string} The same for two bundles only if they have one name and play alike. A site's copy lacks the weights for fine-tuning.
 */
export function identityOf({ name, files, levels = [], persona = null, think_edges_s = [] }) {
  const hashes = Object.keys(files).flatMap((file) => (file.endsWith(".safetensors") ? [] : file + files[file].sha256));
  // The build writes fields in another order than export does.
  const settings = [persona ?? {}, ...levels].map((fields) => Object.entries(fields).sort());
  return JSON.stringify([name, hashes.sort(), settings, think_edges_s]);
}
