/** Checks a bundle against its manifest. The twin of chess_gpt/bundle/manifest.py. */

/**
 * A bundle's manifest.json.
 * @typedef {object} Manifest
 * @property {number} format
 * @property {string} name
 * @property {string} description
 * @property {"board" | "san" | "uci"} kind
 * @property {Record<string, any>} config
 * @property {string[]} inputs
 * @property {string[]} outputs
 * @property {string[]} conditions The columns of that input.
 * @property {Record<string, { sha256: string, bytes: number }>} files
 * @property {number[]} think_edges_s The edges of the think-time head's bands.
 * @property {any} trained_on
 * @property {{ elo: number | null, site: import("../rules/ratings.js").Site | null, time_control: string | null, pace?: number | null, resigns?: number | null } | null} persona
 * @property {any[]} levels
 * @property {any} figures
 * @property {any} style
 */

const FORMAT = 2;
// What every graph took before manifests said so.
const FIRST_CONDITIONS = ["mover_elo", "opponent_elo", "site", "base_s", "increment_s", "clock_s", "winner"];
export const MODEL_FILE = "model.onnx";
export const VOCAB_FILE = "vocab.json";
export const STYLE_FILE = "style.json";
export const REPERTOIRE_FILE = "repertoire.json";

const bundleNamed = (/** @type {string | null} */ name) => (name ? `The model bundle "${name}"` : "The model bundle");

/**
 * @param {string | null} name Null if nothing tells it.
 * @param {string} fault
 * @param {unknown} [cause]
 */
export const damaged = (name, fault, cause) => new Error(`${bundleNamed(name)} is damaged: ${fault}.`, { cause });

/** @param {unknown} value */
const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/**
 * @param {any} fields A parsed manifest.json.
 * @param {string | null} fallbackName
 * @returns {Manifest}
 * @throws {Error} Naming the bundle, if the manifest is damaged or of a newer format.
 */
export function checkManifest(fields, fallbackName) {
  const name = typeof fields?.name === "string" ? fields.name : fallbackName;
  if (!Number.isInteger(fields?.format)) throw damaged(name, "manifest.json has no format number");
  if (fields.format > FORMAT) {
    throw new Error(
      `${bundleNamed(name)} has format ${fields.format}, newer than this site reads (${FORMAT}). Build the site with a newer chess-gpt.`,
    );
  }
  const manifest = {
    description: "",
    conditions: FIRST_CONDITIONS,
    think_edges_s: [],
    levels: [],
    figures: {},
    persona: null,
    style: null,
    ...fields,
  };
  const isListed = (/** @type {string} */ file) =>
    typeof manifest.files?.[file]?.sha256 === "string" && Number.isInteger(manifest.files[file].bytes);
  const sound = {
    name: typeof manifest.name === "string",
    description: typeof manifest.description === "string",
    kind: ["board", "san", "uci"].includes(manifest.kind),
    config: isRecord(manifest.config),
    inputs: Array.isArray(manifest.inputs),
    conditions: Array.isArray(manifest.conditions),
    files: isListed(MODEL_FILE) && isListed(VOCAB_FILE),
    think_edges_s: Array.isArray(manifest.think_edges_s),
    levels:
      Array.isArray(manifest.levels) &&
      manifest.levels.every((/** @type {any} */ level) => Number.isFinite(level?.rating)),
    figures: isRecord(manifest.figures),
    style: manifest.style === null || (Array.isArray(manifest.style?.examples) && isListed(STYLE_FILE)),
    persona: manifest.persona === null || isRecord(manifest.persona),
  };
  const wrong = Object.entries(sound).find(([, isSound]) => !isSound);
  if (wrong) throw damaged(name, `manifest.json has a wrong "${wrong[0]}"`);
  return manifest;
}

/**
 * @param {Manifest} manifest
 * @param {string} file
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @throws {Error} Naming the bundle and the file, if it is not the one that was exported.
 */
export async function checkFile({ name, files }, file, bytes) {
  if (bytes.length !== files[file].bytes)
    throw damaged(name, `${file} has ${bytes.length} bytes instead of ${files[file].bytes}`);
  // Browsers offer hashing only over HTTPS and on localhost.
  if (!crypto.subtle) return;
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  const sha256 = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  if (sha256 !== files[file].sha256) throw damaged(name, `${file} does not match its hash in manifest.json`);
}
