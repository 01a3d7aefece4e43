// A sheet of diagrams for the printer, with the answers on a page of their own.

/** @import { Drill } from "../../review/drills.js" */
import { h, render } from "preact";
import { numberedLine, turnOf } from "../../game/record.js";
import { sansFrom } from "../../review/lines.js";
import { COLOR_NAMES } from "../../rules/moves.js";
import { piecesOf, SQUARES } from "../../rules/pieces.js";
import { placeOf } from "../board/arrows.js";
import { loadCss } from "../lazy.js";

/** The size of a piece in the board's sprite. */
const SQUARE = 40;
const ANSWER_PLIES = 3;
const MAX_DIAGRAMS = 2000;

/** @param {string} fen It is seen from the side to move. */
function diagram(fen) {
  const corner = (/** @type {string} */ square) => placeOf(square, turnOf(fen)).map((step) => SQUARE * step);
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

/** @param {Drill} drill */
function answer({ fen, solution, played, refutation }) {
  const line = (/** @type {string[]} */ moves) => numberedLine(fen, sansFrom(fen, moves.slice(0, ANSWER_PLIES)));
  return h("li", null, h("b", null, line(solution)), played && ` Not ${line([played, ...refutation])}`);
}

/** @param {readonly Drill[]} drills */
export async function printSheet(drills) {
  if (drills.length > MAX_DIAGRAMS)
    throw new Error(`That is ${drills.length} diagrams, and the limit is ${MAX_DIAGRAMS}. Choose a theme or a game.`);
  await loadCss("sheet");
  const figures = drills.map(({ fen }, index) =>
    h("figure", null, diagram(fen), h("figcaption", null, `${index + 1}. ${COLOR_NAMES[turnOf(fen)]} to move`)),
  );
  const sheet = Object.assign(document.createElement("div"), { className: "sheet" });
  const pages = [
    h("h2", null, "Find a good move"),
    h("div", { class: "diagrams" }, figures),
    h("section", { class: "answers" }, h("h2", null, "Answers"), h("ol", null, drills.map(answer))),
  ];
  render(pages, sheet);
  // Phones print after `print` returns, and send "afterprint" too soon, so the sheet stays until the next press.
  document.querySelector(".sheet")?.remove();
  document.body.append(sheet);
  addEventListener("pointerdown", () => sheet.remove(), { once: true });
  print();
}
