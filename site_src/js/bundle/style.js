/** A bundle's style. Its table is fetched for the first text, and the reader only for one that is no example or list. */

/** @import { StyleTable } from "../style/table.js" */
/** @import { ParsedStyle, Style } from "../style/traits.js" */
import { MAX_ATTRIBUTES } from "../style/traits.js";

const MAX_CHARACTERS = 500;
const TEXTS_REMEMBERED = 64;
const NO_READER = "This site was built without the sentence reader. Choose an example, or add from the list.";

/**
 * @param {string} problem
 * @returns {ParsedStyle}
 */
const refusal = (problem) => ({ attributes: [], strength: 1, understood: [], problems: [problem] });

/**
 * @param {import("./manifest.js").Manifest} manifest
 * @param {() => Promise<Uint8Array<ArrayBuffer>>} readTable Fetches the bundle's style.json.
 */
export function bundleStyles(manifest, readTable) {
  /** @type {Promise<StyleTable> | null} */
  let loading = null;
  /** @type {Map<string, Promise<ParsedStyle>>} */
  const remembered = new Map();

  function styleTable() {
    loading ??= Promise.all([import("../style/table.js"), readTable()]).then(
      async ([{ StyleTable }, bytes]) => new StyleTable(await new Response(bytes).json()),
    );
    loading.catch(() => (loading = null));
    return loading;
  }

  /** @param {string} text */
  async function read(text) {
    if (!manifest.style) return refusal(`${manifest.name} cannot take a style.`);
    if (text.length > MAX_CHARACTERS) return refusal(`A style may have at most ${MAX_CHARACTERS} characters.`);
    const example = manifest.style.examples.find(
      (/** @type {{ text: string }} */ known) => known.text.toLowerCase() === text.trim().toLowerCase(),
    );
    const [table, { listedStyle, readStyle, styleOf }] = await Promise.all([
      styleTable(),
      import("../style/parsing.js"),
    ]);
    const known = example ? styleOf(example.wishes, table) : listedStyle(text, table);
    if (known) return known;
    const reading = await (await import("../style/reader-client.js")).readInWorker(text, table.names);
    return reading ? readStyle(text, reading, table) : refusal(NO_READER);
  }

  /** It rejects only if a download fails, and may then be tried again. @param {string} text */
  function readStyle(text) {
    const parsed = remembered.get(text) ?? read(text);
    if (remembered.size >= TEXTS_REMEMBERED) remembered.clear();
    remembered.set(text, parsed);
    parsed.catch(() => remembered.delete(text));
    return parsed;
  }

  return { readStyle, styleTable };
}

/**
 * @param {Style | null | undefined} style
 * @returns {import("../runtime/session.js").Inputs} What a network with style layers takes besides the position.
 */
export function styleInputs(style) {
  const attributes = new Int32Array(MAX_ATTRIBUTES);
  attributes.set(style?.attributes ?? []);
  return {
    style: { data: attributes, dims: [1, MAX_ATTRIBUTES] },
    style_strength: { data: Float32Array.of(style?.strength ?? 1), dims: [1] },
  };
}
