/**
 * Turns a file's bytes into text. The twin of chess_gpt/games/charset.py, which gives the reasons.
 *
 * UTF-8 and UTF-16 are known for what they are, even when joined in one file. Any other line is in a code page.
 */

/** @typedef {{ encoding: string, example: string }} Guess The code page that was taken, and the first line read in it. */

/** The first is taken unless another is named. */
export const CODE_PAGES = [
  { value: "windows-1252", label: "Western European" },
  { value: "windows-1250", label: "Central European" },
  { value: "windows-1251", label: "Cyrillic" },
  { value: "windows-1253", label: "Greek" },
  { value: "windows-1254", label: "Turkish" },
  { value: "windows-1257", label: "Baltic" },
  { value: "windows-1255", label: "Hebrew" },
  { value: "windows-1256", label: "Arabic" },
  { value: "windows-1258", label: "Vietnamese" },
  { value: "gb18030", label: "Simplified Chinese" },
  { value: "big5", label: "Traditional Chinese" },
  { value: "shift_jis", label: "Japanese" },
  { value: "euc-kr", label: "Korean" },
];

// These are matched against the bytes read as Windows-1252, which has one character for each.
const UTF_16_START = /(?<![À-ÿ])(?:(ÿþ)|þÿ)|([\t-~]\0){4}|(?:\0[\t-~]){4}/g;
const UTF_16_END = /\[\w+ "|ÿþ[^]\0|þÿ\0|[\r\n]\[\0\w/g;
const LINE = /[^\r\n]+[\r\n]*|[\r\n]+/g;

const UTF_8 = new TextDecoder("utf-8", { fatal: true });

/** @param {Uint8Array} bytes */
function asUtf8(bytes) {
  try {
    return UTF_8.decode(bytes);
  } catch {
    return null;
  }
}

/**
 * @param {Uint8Array} bytes
 * @returns {Generator<{ part: Uint8Array, utf16?: string }>} Each run of UTF-16, and each line between those.
 */
function* parts(bytes) {
  const signs = new TextDecoder("windows-1252").decode(bytes);
  const hasUtf16 = signs.includes("\0");
  for (let at = 0; at < bytes.length;) {
    UTF_16_START.lastIndex = at;
    const start = hasUtf16 ? UTF_16_START.exec(signs) : null;
    for (const { 0: line, index } of signs.slice(at, start?.index).matchAll(LINE))
      yield { part: bytes.subarray(at + index, at + index + line.length) };
    if (!start) return;
    const littleEndian = Boolean(start[1] ?? start[2]);
    const body = (UTF_16_END.lastIndex = start.index + start[0].length);
    const end = UTF_16_END.exec(signs);
    at = end ? Math.max(body, signs.lastIndexOf("\0", end.index - 1) + (littleEndian ? 1 : 2)) : bytes.length;
    yield { part: bytes.subarray(start.index, at), utf16: littleEndian ? "utf-16le" : "utf-16be" };
  }
}

/**
 * @param {Uint8Array} bytes
 * @param {string | null} [encoding] For what is neither UTF-8 nor UTF-16: a value of `CODE_PAGES`.
 * @returns {{ text: string, guess: Guess | null }} No guess if no code page was needed.
 */
export function decodeText(bytes, encoding = null) {
  const whole = bytes.includes(0) ? null : asUtf8(bytes);
  if (whole !== null) return { text: whole, guess: null };
  const codePage = new TextDecoder(encoding ?? CODE_PAGES[0].value);
  let [text, guess] = ["", /** @type {Guess | null} */ (null)];
  for (const { part, utf16 } of parts(bytes)) {
    let piece = utf16 ? new TextDecoder(utf16).decode(part) : asUtf8(part);
    if (piece === null) {
      piece = codePage.decode(part);
      guess ??= { encoding: codePage.encoding, example: piece.trim().slice(0, 100) };
    }
    text += piece;
  }
  return { text, guess };
}
