// What a screen reader is told.

import { signal } from "@preact/signals";
import { h } from "preact";
import { PIECE_NAMES } from "../rules/pieces.js";

/** A few are kept, so that a quick reply does not cut off the player's own move. */
const MAX_LINES = 4;

const lines = signal(/** @type {readonly { key: number, text: string }[]} */ ([]));

/** @param {string} text */
export function announce(text) {
  const key = (lines.peek().at(-1)?.key ?? 0) + 1;
  lines.value = [...lines.peek(), { key, text }].slice(-MAX_LINES);
}

export function Announcements() {
  return h(
    "div",
    { class: "sr-only", id: "announcements", role: "log", "aria-label": "Announcements" },
    lines.value.map(({ key, text }) => h("p", { key }, text)),
  );
}

/**
 * @param {string} san
 * @returns {string} "Nbxd2+" is "knight b takes d2, check".
 */
export function spokenMove(san) {
  const [, letter, from, takes, to, promotion] = /^([KQRBN]?)([a-h]?[1-8]?)(x?)([a-h][1-8])=?([QRBN]?)/.exec(san) ?? [];
  const name = (/** @type {string} */ piece) => PIECE_NAMES[piece.toLowerCase() || "p"];
  const words = to
    ? [name(letter), from, takes ? "takes" : "to", to, promotion && `promotes to ${name(promotion)}`]
    : ["castles", san.startsWith("O-O-O") ? "queenside" : "kingside"];
  return words.filter(Boolean).join(" ") + (san.endsWith("#") ? ", checkmate" : san.endsWith("+") ? ", check" : "");
}
