// The graph of White's winning chances. A slider lies unseen over it, for pointers, keys and screen readers alike.

/** @import { Game } from "../../../game/types.js" */
/** @import { Review } from "../../../review/judge.js" */
import { h } from "preact";
import { useMemo } from "preact/hooks";
import { fenAt, moveNumber, turnOf } from "../../../game/record.js";
import { chancesOf } from "../../../rules/score.js";
import { chancesText } from "../../scores.js";

/** @param {{ game: Game, review: Review, cursor: number, goTo: (ply: number) => void }} props */
export function Graph({ game, review, cursor, goTo }) {
  const x = (/** @type {number} */ ply) => (100 * ply) / Math.max(1, game.plies.length);
  const white = (/** @type {number} */ ply) =>
    chancesOf(review.scores[ply] ?? 0) * (turnOf(fenAt(game, ply)) === "w" ? 1 : -1);
  // Kept off the edges, so that a mark on a won position is not cut in half.
  const y = (/** @type {number} */ ply) => 1 - 0.9 * white(ply);
  const picture = useMemo(() => {
    const line = review.scores.map((_, ply) => `${x(ply).toFixed(2)},${y(ply).toFixed(3)}`);
    const faults = review.verdicts.flatMap((verdict) => (verdict && verdict.quality !== "good" ? verdict : []));
    const dot = (/** @type {(typeof faults)[number]} */ { ply, quality }) =>
      h("i", { "data-quality": quality, style: { "--x": `${x(ply + 1)}%`, "--y": `${50 * y(ply + 1)}%` } });
    return [
      h(
        "svg",
        { viewBox: "0 0 100 2", preserveAspectRatio: "none", "aria-hidden": true },
        h("polygon", { points: `0,2 ${line.join(" ")} 100,2` }),
      ),
      h("div", null, faults.map(dot)),
    ];
  }, [review]);
  const where = cursor === 0 ? "Start" : `After ${moveNumber(fenAt(game, cursor - 1))} ${game.plies[cursor - 1].san}`;
  return h(
    "div",
    { class: "study-graph", style: { "--cursor": `${x(cursor)}%` } },
    picture,
    h("input", {
      type: "range",
      min: 0,
      max: game.plies.length,
      value: cursor,
      "aria-label": "Winning chances, move by move",
      "aria-valuetext": review.scores[cursor] === null ? where : `${where}: White ${chancesText(white(cursor))}`,
      onInput: (/** @type {Event} */ { currentTarget }) =>
        goTo(/** @type {HTMLInputElement} */ (currentTarget).valueAsNumber),
    }),
  );
}
