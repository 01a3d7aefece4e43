/** Finds a bundle's files, on the site or among those dropped on the page, and reads them with their hashes checked. */

import { download } from "../runtime/download.js";
import { checkFile, checkManifest, damaged, MODEL_FILE, VOCAB_FILE } from "./manifest.js";

/** @typedef {(file: string, options: Parameters<typeof download>[2]) => Promise<Uint8Array<ArrayBuffer>>} ReadFile */

/**
 * @typedef {object} Bundle
 * @property {import("./manifest.js").Manifest} manifest
 * @property {ReadFile} read Rejects with an error fit to show if the file is missing or damaged.
 */

const MAX_DROPPED_MB = 1000;
const MAX_MANIFEST_MB = 10;

/**
 * @param {{ url: string, manifest: any }} source The bundle's folder, with a final slash, and its parsed manifest.json.
 * @returns {Bundle}
 * @throws {Error} Fit to show, if the manifest is damaged or of a newer format.
 */
export function siteBundle({ url, manifest: fields }) {
  const manifest = checkManifest(fields, url);
  return {
    manifest,
    async read(file, options) {
      const bytes = await download(url + file, manifest.files[file].bytes, options);
      await checkFile(manifest, file, bytes);
      return bytes;
    },
  };
}

/**
 * Every file that play may need is checked and copied now, so none can turn out bad, or change on disk, in mid-game.
 * @param {Iterable<File>} dropped A bundle's files, among which others are ignored, or a zip of them.
 * @param {string | null} [folder] Names the bundle if its manifest cannot.
 * @returns {Promise<Bundle>}
 * @throws {Error} As `siteBundle` does, or if there is not exactly one manifest.json.
 */
export async function droppedBundle(dropped, folder = null) {
  let files = [...dropped];
  const zips = files.some(({ name }) => name === "manifest.json")
    ? []
    : files.filter(({ name }) => /\.zip$/i.test(name));
  for (const zip of zips) files = [...files, ...(await (await import("./zip.js")).unzipBundle(zip))];
  const manifests = files.filter(({ name }) => name === "manifest.json");
  if (manifests.length === 0) {
    throw new Error(
      `That is not a whole model bundle: manifest.json is missing. Give it together with ${MODEL_FILE} and ${VOCAB_FILE}.`,
    );
  }
  if (manifests.length > 1) throw new Error(`Those are ${manifests.length} model bundles. Give one at a time.`);
  if (manifests[0].size > MAX_MANIFEST_MB * 1e6) throw damaged(folder, `manifest.json is over ${MAX_MANIFEST_MB} MB`);
  const fields = await new Response(manifests[0]).json().catch((cause) => {
    throw damaged(folder, "manifest.json is not JSON", cause);
  });
  const manifest = checkManifest(fields, folder);
  /** @type {Record<string, Blob>} */
  const copies = {};
  for (const name of Object.keys(manifest.files).filter((listed) => !listed.endsWith(".safetensors"))) {
    const file = files.find((candidate) => candidate.name === name);
    if (!file) throw new Error(`The model bundle "${manifest.name}" is incomplete: ${name} is missing.`);
    if (file.size > MAX_DROPPED_MB * 1e6)
      throw new Error(`The model bundle "${manifest.name}" is too large: ${name} is over ${MAX_DROPPED_MB} MB.`);
    const bytes = new Uint8Array(await file.arrayBuffer());
    await checkFile(manifest, name, bytes);
    copies[name] = new Blob([bytes]);
  }
  return { manifest, read: async (name) => new Uint8Array(await copies[name].arrayBuffer()) };
}
