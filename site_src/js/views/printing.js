// Sheets for the printer, and their diagrams.

/** @import { Color } from "../rules/moves.js" */
import { h, render } from "preact";
import { turnOf } from "../game/record.js";
import { piecesOf, SQUARES } from "../rules/pieces.js";
import { placeOf } from "./board/arrows.js";
import { loadCss } from "./lazy.js";

/** The size of a piece in the board's sprite. */
const SQUARE = 40;

/**
 * @param {string} fen
 * @param {Color} [side] The one at the bottom.
 */
export function diagram(fen, side = turnOf(fen)) {
  const corner = (/** @type {string} */ square) => placeOf(square, side).map((step) => SQUARE * step);
  const dark = SQUARES.filter((_, index) => (index + (index >> 3)) % 2 === 0).map(corner);
  const edge = 8 * SQUARE;
  return h(
    "svg",
    { viewBox: `-14 -1 ${edge + 15} ${edge + 17}`, role: "img", "aria-label": fen },
    dark.map(([x, y]) => h("rect", { x, y, width: SQUARE, height: SQUARE })),
    h("rect", { class: "frame", width: edge, height: edge }),
    SQUARES.slice(0, 8).map((square) => h("text", { x: corner(square)[0] + SQUARE / 2, y: edge + 13 }, square[0])),
    SQUARES.filter((square) => square[0] === "a").map((square) =>
      h("text", { x: -8, y: corner(square)[1] + 24 }, square[1]),
    ),
    [...piecesOf(fen)].map(([square, piece]) =>
      h("use", { href: `#${piece}`, x: corner(square)[0], y: corner(square)[1] }),
    ),
  );
}

/** @param {import("preact").ComponentChildren} pages They are printed in place of the screen. */
export async function printPages(pages) {
  await loadCss("sheet");
  const sheet = Object.assign(document.createElement("div"), { className: "sheet" });
  render(pages, sheet);
  // Phones print after `print` returns, and send "afterprint" too soon, so the sheet stays until the next press.
  document.querySelector(".sheet")?.remove();
  document.body.append(sheet);
  addEventListener("pointerdown", () => sheet.remove(), { once: true });
  print();
}
