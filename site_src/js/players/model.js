// A player's model: the site's network with their book, and with their habits as soon as those are learned.

/** @import { SiteModel } from "../config.js" */
/** @import { Model } from "../play/types.js" */
import { siteBundle } from "../bundle/loading.js";
import { MODEL_FILE, REPERTOIRE_FILE } from "../bundle/manifest.js";
import { siteConfig } from "../config.js";
import { loadModel } from "../play/bundle-model.js";
import { playerService } from "./service-client.js";

/**
 * @param {string} id The player's.
 * @param {SiteModel} base
 * @param {(loaded: number, total: number) => void} onProgress
 * @returns {Promise<Model>}
 */
export async function loadPlayerModel(id, base, onProgress) {
  const { runtime, ratingScales } = siteConfig();
  const service = playerService();
  const { manifest, read } = siteBundle(base);
  const model = await loadModel(
    {
      manifest: { ...manifest, files: { ...manifest.files, [REPERTOIRE_FILE]: { sha256: "", bytes: 0 } } },
      read: (file, options) => (file === REPERTOIRE_FILE ? service.repertoire(id) : read(file, options)),
    },
    {
      wasmUrl: runtime.url,
      wasmBytes: runtime.bytes,
      scales: ratingScales,
      onProgress: ({ loaded, total }) => onProgress(loaded, total),
    },
  );

  async function learn() {
    const lessons = await service.lessons(id, manifest.files[MODEL_FILE].sha256);
    const json = lessons && (await model.learnHabits?.(lessons.games));
    // If they cannot be stored, they are learned again next time.
    if (json) await service.keepHabits(id, { signature: lessons.signature, json }).catch(console.warn);
  }
  let learning = learn();
  // The bot plays from its book meanwhile, and after a failure. A forecast waits, so that it is always the same.
  learning.catch(() => {});
  const { forecast } = /** @type {Required<Model>} */ (model);
  return {
    ...model,
    async forecast(situation, conditions) {
      await (learning = learning.catch(learn));
      return forecast(situation, conditions);
    },
  };
}
