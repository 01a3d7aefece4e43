// Where the network looked: at which earlier moves, and which squares.

/** @import { Attention } from "../../bundle/network.js" */
/** @import { Game } from "../../game/types.js" */
import { Fragment, h } from "preact";
import { fenAt, moveNumber } from "../../game/record.js";
import { squareName } from "../../rules/moves.js";
import { percent } from "../scores.js";

const NAMED_SQUARES = 5;

/** @type {(squares: readonly number[]) => number[]} Every square gets some attention, so only those above the mean are tinted. */
export function heatOf(squares) {
  const mean = squares.reduce((sum, weight) => sum + weight) / squares.length;
  return relative(squares.map((weight) => Math.max(0, weight - mean)));
}

/** @type {(weights: readonly number[]) => number[]} Scaled so that the greatest is 1. */
function relative(weights) {
  const most = Math.max(...weights);
  return weights.map((weight) => (most > 0 ? weight / most : 0));
}

/** @param {string} label @param {number} weight @param {number} strength */
const chip = (label, weight, strength) =>
  h("li", { style: { "--share": strength } }, label, " ", h("small", null, percent(weight)));

/** @param {{ attention: Attention, game: Game }} props The game ends in the position. */
export function AttentionLists({ attention, game }) {
  const strengths = relative(attention.plies);
  const moves = game.plies.flatMap(({ san }, ply) =>
    attention.plies[ply] > 0
      ? chip(`${moveNumber(fenAt(game, ply))} ${san}`, attention.plies[ply], strengths[ply])
      : [],
  );
  const squares = attention.squares
    ?.map((weight, square) => ({ weight, square }))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, NAMED_SQUARES);
  return h(
    Fragment,
    null,
    squares && [
      h("h3", null, "Squares that it looks at"),
      h(
        "ol",
        { class: "lab-attended" },
        squares.map(({ weight, square }) => chip(squareName(square), weight, weight / squares[0].weight)),
      ),
    ],
    h("h3", null, "Earlier moves that it looks at"),
    moves.length > 0
      ? h("ol", { class: "lab-attended", "aria-label": "Earlier moves" }, moves)
      : h("p", { class: "muted small" }, "No move has been played yet."),
  );
}
