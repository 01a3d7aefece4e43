// The chart of what players at each rating would play.

import { h } from "preact";
import { percent } from "../scores.js";

export const CHART_RATINGS = [800, 1100, 1400, 1700, 2000, 2300];
const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [320, 130, 36, 304, 8, 108];

/** @param {{ series: readonly { san: string, shares: readonly number[] }[], ratings: readonly number[] }} props A share for each rating. */
export function RatingChart({ series, ratings }) {
  const ceiling = Math.min(1, Math.ceil(Math.max(0.01, ...series.flatMap(({ shares }) => shares)) * 5) / 5);
  const x = (/** @type {number} */ index) => LEFT + ((RIGHT - LEFT) * index) / (ratings.length - 1);
  const y = (/** @type {number} */ share) => BOTTOM - ((BOTTOM - TOP) * share) / ceiling;
  const grid = [0, ceiling / 2, ceiling].flatMap((share) => [
    h("line", { x1: LEFT, x2: RIGHT, y1: y(share), y2: y(share) }),
    h("text", { x: LEFT - 7, y: y(share) + 3.5, "text-anchor": "end" }, `${Math.round(100 * share)}%`),
  ]);
  const labels = ratings.map((rating, index) =>
    h("text", { x: x(index), y: HEIGHT - 5, "text-anchor": "middle" }, rating),
  );
  const lines = series.map(({ san, shares }, rank) =>
    h(
      "g",
      { "data-series": rank },
      h("polyline", { points: shares.map((share, index) => `${x(index)},${y(share)}`).join(" ") }),
      shares.map((share, index) =>
        h(
          "circle",
          { cx: x(index), cy: y(share), r: 3 },
          h("title", null, `${san}: ${percent(share)} at ${ratings[index]}`),
        ),
      ),
    ),
  );
  const table = h(
    "table",
    null,
    h("caption", null, "How often each move is played, by rating"),
    h(
      "thead",
      null,
      h(
        "tr",
        null,
        ["Move", ...ratings].map((heading) => h("th", { scope: "col" }, heading)),
      ),
    ),
    h(
      "tbody",
      null,
      series.map(({ san, shares }) =>
        h(
          "tr",
          null,
          h("th", { scope: "row" }, san),
          shares.map((share) => h("td", null, percent(share))),
        ),
      ),
    ),
  );
  return h(
    "div",
    { class: "study-by-rating" },
    h("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "aria-hidden": true }, grid, labels, lines.reverse()),
    h("div", { class: "sr-only" }, table),
  );
}
