/** Takes a bundle's files out of a zip, as chess_gpt/bundle/sources.py does. */

import { unzipSync } from "fflate";
import { messageOf } from "../runtime/errors.js";

const MAX_MB = 1000;

/** @type {(name: string) => [folder: string, file: string]} Windows PowerShell writes backslashes. */
function split(name) {
  const cut = Math.max(name.lastIndexOf("/"), name.lastIndexOf("\\")) + 1;
  return [name.slice(0, cut), name.slice(cut)];
}

/**
 * The bundle may lie in any folder of the zip. Its weights for fine-tuning are left packed.
 * @param {File} zip
 * @returns {Promise<File[]>} Rejects with an error fit to show.
 */
export async function unzipBundle(zip) {
  const tooLarge = new Error(`${zip.name} is over the limit of ${MAX_MB} MB.`);
  if (zip.size > MAX_MB * 1e6) throw tooLarge;
  const bytes = new Uint8Array(await zip.arrayBuffer());
  /** @param {(entry: import("fflate").UnzipFileInfo) => boolean} filter */
  function unzip(filter) {
    try {
      return unzipSync(bytes, { filter });
    } catch (cause) {
      throw new Error(`${zip.name} cannot be unzipped (${messageOf(cause)}). Zip it again, with no password.`, {
        cause,
      });
    }
  }

  /** @type {import("fflate").UnzipFileInfo[]} */
  const entries = [];
  unzip((entry) => !entries.push(entry));
  const folders = entries.map(({ name }) => split(name)).filter(([, file]) => file === "manifest.json");
  if (folders.length === 0)
    throw new Error(`${zip.name} is not a model bundle: it has no manifest.json. If it holds games, unpack it first.`);
  if (folders.length > 1) throw new Error(`${zip.name} holds ${folders.length} model bundles. Zip one at a time.`);
  const wanted = entries.filter(({ name }) => split(name)[0] === folders[0][0] && !name.endsWith(".safetensors"));
  if (wanted.reduce((sum, { originalSize }) => sum + originalSize, 0) > MAX_MB * 1e6) throw tooLarge;
  const unpacked = unzip(({ name }) => wanted.some((entry) => entry.name === name));
  return Object.entries(unpacked).map(
    ([name, content]) => new File([/** @type {Uint8Array<ArrayBuffer>} */ (content)], split(name)[1]),
  );
}
