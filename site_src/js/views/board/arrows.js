/** @import { Color } from "../../rules/moves.js" */
import { h } from "preact";
import { SQUARES } from "../../rules/pieces.js";

/**
 * @typedef {object} Arrow
 * @property {string} uci One from a square to itself is a ring.
 * @property {number} [weight] From 0 to 1.
 * @property {"model" | "good" | "bad" | "green" | "red" | "blue" | "yellow"} [kind]
 */

/**
 * @param {string} square
 * @param {Color} orientation
 * @returns {number[]} Its column and row on the screen, from the top left.
 */
export function placeOf(square, orientation) {
  const index = SQUARES.indexOf(square);
  return orientation === "w" ? [index % 8, 7 - (index >> 3)] : [7 - (index % 8), index >> 3];
}

/** @param {{ arrows: readonly Arrow[], orientation: Color }} props */
export function Arrows({ arrows, orientation }) {
  const shapes = arrows.toReversed().map(({ uci, weight = 0.7, kind = "model" }) => {
    const [[x, y], [toX, toY]] = [uci.slice(0, 2), uci.slice(2, 4)].map((square) => placeOf(square, orientation));
    const length = Math.hypot(toX - x, toY - y);
    const shaft = 0.035 + 0.085 * Math.sqrt(weight);
    const [head, neck] = [0.07 + 1.7 * shaft, length - 0.16 - 2.4 * shaft];
    return h("path", {
      class: `arrow ${kind}`,
      "data-uci": uci,
      opacity: 0.4 + 0.5 * Math.sqrt(weight),
      transform: `translate(${x + 0.5} ${y + 0.5}) rotate(${(Math.atan2(toY - y, toX - x) * 180) / Math.PI})`,
      d:
        length === 0
          ? "M0-.47a.47.47 0 100 .94.47.47 0 100-.94m0 .07a.4.4 0 110 .8.4.4 0 110-.8"
          : `M.25 ${-shaft}H${neck}V${-head}L${length - 0.05} 0L${neck} ${head}V${shaft}H.25z`,
    });
  });
  return h("svg", { class: "arrows", viewBox: "0 0 8 8", "aria-hidden": true }, shapes);
}
