// How each side played: its accuracy, the rating that its moves look like, and its marks.

/** @import { ComponentChild } from "preact" */
/** @import { GameReview } from "../../../review/game-review.js" */
/** @import { Color } from "../../../rules/moves.js" */
import { h } from "preact";
import { moverOf, turnOf } from "../../../game/record.js";
import { scaleName, shownLevel, shownRating } from "../../../game/scale.js";
import { gameAccuracy } from "../../../review/accuracy.js";
import { COLOR_NAMES } from "../../../rules/moves.js";
import { NERFS } from "../../../rules/tokens.js";

const PLURALS = { inaccuracy: "Inaccuracies", mistake: "Mistakes", blunder: "Blunders" };
/** @type {readonly Color[]} */
export const COLORS = ["w", "b"];

/** @param {{ scaled: import("../../../game/scale.js").Scaled, review: GameReview }} props */
export function Summary({ scaled, review: { game, faults, state } }) {
  const { review, ratings, explained } = state;
  const rounded = (/** @type {number} */ rating) => 50 * Math.round(shownLevel(scaled, rating) / 50);
  const scores = review?.scores.flatMap((score) => score ?? []) ?? [];
  const accuracy = scores.length > game.plies.length ? gameAccuracy(scores, turnOf(game.startFen)) : null;
  /** @type {(heading: ComponentChild, cell: (color: Color) => ComponentChild) => ComponentChild} */
  const row = (heading, cell) =>
    h(
      "tr",
      null,
      h("th", { scope: "row" }, heading),
      COLORS.map((color) => h("td", null, cell(color))),
    );
  const heading = (/** @type {Color} */ color) => {
    const { name, elo } = game.seats[color];
    const shown = elo && game.player ? (color === game.player ? shownRating : shownLevel)(scaled, elo) : elo;
    const about = [name !== COLOR_NAMES[color] && COLOR_NAMES[color], shown].filter(Boolean).join(", ");
    return h("th", { scope: "col" }, h("b", null, name), about && h("small", null, ` ${about}`));
  };
  const looksLike = (/** @type {Color} */ color) => {
    const estimate = ratings[color];
    if (!estimate) return explained || estimate === null ? "–" : "…";
    return [rounded(estimate.rating), h("small", null, ` ${rounded(estimate.low)}–${rounded(estimate.high)}`)];
  };
  return h(
    "table",
    { class: "table study-summary" },
    h("thead", null, h("tr", null, h("td", null), COLORS.map(heading))),
    h(
      "tbody",
      null,
      row("Accuracy", (color) => (accuracy ? (accuracy[color]?.toFixed(0).concat("%") ?? "–") : "…")),
      row(["Moves look like", h("small", null, ` on ${scaleName(scaled)}, 80% interval`)], looksLike),
      NERFS.map((quality) =>
        row(
          [h("i", { "data-quality": quality }), PLURALS[quality]],
          (color) => faults.filter((fault) => fault.quality === quality && moverOf(game, fault.ply) === color).length,
        ),
      ),
    ),
  );
}
