// What the build tells the page about the site: export/site/config.py writes it into index.html.

/**
 * @typedef {object} SiteModel
 * @property {string} id Unique in the site, and the same from one release to the next.
 * @property {string} url The bundle's folder, with a final slash. Its name holds the bundle's hash.
 * @property {any} manifest The bundle's manifest.json, less its figures, which the first board need not wait for.
 */

/**
 * One of the cast.
 * @typedef {object} Character
 * @property {string} id
 * @property {string} name
 * @property {string} picture
 * @property {string} line How it plays.
 * @property {number} rating On Lichess's scale.
 * @property {string} botId The site's model that plays it.
 * @property {{ w: string[], b: string[] }} openings Their names.
 * @property {{ level: number, w: string, b: string }} plays The level and, for each colour, the style to give that model.
 */

/** @typedef {{ url: string, bytes: number }} SiteFile */

/**
 * Every URL is absolute.
 * @typedef {object} SiteConfig
 * @property {string} id Names this site among others on its origin: every storage key starts with it.
 * @property {string} release
 * @property {string} assets The folder that holds js/, css/ and img/.
 * @property {SiteModel[]} models The first is preselected. The mock model is not among them.
 * @property {Character[]} cast Weakest first; empty if no model of the site can play it.
 * @property {string} vocab The token list, for models that bring none.
 * @property {SiteFile} runtime onnxruntime's WebAssembly file.
 * @property {Record<string, string>} data The files of site_src/data, by name without the extension.
 * @property {import("./rules/ratings.js").Scales} ratingScales
 * @property {number[]} thinkEdgesS The bands of think time, for models that bring none.
 * @property {{ script: string, wasm: SiteFile } | null} engine Stockfish.
 * @property {{ url: string, files: Record<string, { bytes: number }> } | null} encoder The folder of the reader of styles.
 * @property {Record<string, "w" | "b">} openingSides Whose choice each opening of a style is, unless it is both sides'.
 * @property {{ pyodide: string, chess: string, bytes: number } | null} python
 */

/** @type {SiteConfig | undefined} */
let cached;

/** @returns {SiteConfig} */
export function siteConfig() {
  return (cached ??= parseConfig(document.getElementById("site-config")?.textContent ?? "", document.baseURI));
}

/**
 * @param {string} json
 * @param {string} pageUrl
 * @returns {SiteConfig}
 */
function parseConfig(json, pageUrl) {
  const raw = JSON.parse(json);
  const absolute = (/** @type {string} */ path) => new URL(path, pageUrl).href;
  const located = (/** @type {any} */ entry) => entry && { ...entry, url: absolute(entry.url) };
  const eachAbsolute = (/** @type {Record<string, string>} */ paths) =>
    Object.fromEntries(Object.entries(paths).map(([name, path]) => [name, absolute(path)]));
  return {
    ...raw,
    id: `chess-gpt:${new URL(".", pageUrl).pathname}`,
    assets: absolute(raw.assets),
    models: raw.models.map(located),
    cast: raw.cast.map((/** @type {Character} */ each) => ({ ...each, picture: absolute(each.picture) })),
    vocab: absolute(raw.vocab),
    runtime: located(raw.runtime),
    data: eachAbsolute(raw.data),
    engine: raw.engine && { script: absolute(raw.engine.script), wasm: located(raw.engine.wasm) },
    encoder: located(raw.encoder),
    python: raw.python && { ...raw.python, pyodide: absolute(raw.python.pyodide), chess: absolute(raw.python.chess) },
  };
}
