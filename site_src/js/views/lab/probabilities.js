// What a model expects in a position: its score, how the game ends, and each move's probability.

/** @import { Analysis, MoveProbability } from "../../play/types.js" */
/** @import { Color } from "../../rules/moves.js" */
/** @import { Arrow } from "../board/index.js" */
import { Fragment, h } from "preact";
import { useState } from "preact/hooks";
import { NERFS } from "../../rules/tokens.js";
import { Button } from "../controls.js";
import { chancesText, percent, scoreText } from "../scores.js";

const TOP_MOVES = 6;
const QUALITIES = ["good", ...NERFS];
const MIN_ARROW = 0.04;

/** @type {(moves: readonly MoveProbability[]) => Arrow[]} */
export const probabilityArrows = (moves) =>
  moves
    .slice(0, TOP_MOVES)
    .filter(({ probability }, rank) => rank === 0 || probability >= MIN_ARROW)
    .map(({ uci, probability }) => ({ uci, weight: probability / moves[0].probability, kind: "model" }));

/** @param {{ analysis: Analysis, turn: Color }} props Nothing is drawn for a model that does not evaluate. */
export function Evaluation({ analysis: { wdl, whiteCp }, turn }) {
  const shares = turn === "w" ? wdl : wdl?.toReversed();
  if (!shares && typeof whiteCp !== "number") return null;
  return h(
    "div",
    { class: "lab-evaluation" },
    typeof whiteCp === "number" &&
      h("p", { class: "lab-score" }, h("b", null, scoreText(whiteCp)), h("small", null, "for White")),
    shares &&
      h(
        "div",
        null,
        h(
          "div",
          { class: "lab-wdl", "aria-hidden": true },
          shares.map((share) => h("i", { style: { "--share": share } })),
        ),
        h(
          "p",
          { class: "lab-wdl-key spread muted small" },
          ["White wins", "Draw", "Black wins"].map((name, index) =>
            h("span", null, `${name} `, h("b", null, percent(shares[index]))),
          ),
        ),
      ),
  );
}

/**
 * @param {object} props
 * @param {string} props.caption
 * @param {readonly MoveProbability[]} props.moves Likeliest first.
 * @param {string | undefined} props.played As UCI: listed however unlikely it was.
 * @param {((uci: string) => unknown) | undefined} props.onMove
 */
export function Probabilities({ caption, moves, played, onMove }) {
  const [all, setAll] = useState(false);
  const evaluates = moves.some(({ after }) => typeof after === "number");

  /** @param {MoveProbability} move */
  function row({ san, uci, probability, qualities = [probability], after }) {
    const parts = qualities.map((share, index) =>
      h("i", { style: { "--share": share / moves[0].probability, "--tone": `var(--${QUALITIES[index]})` } }),
    );
    const split = qualities.map((share, index) => `${QUALITIES[index]} ${percent(share)}`).join(", ");
    return h(
      "tr",
      null,
      h(
        "th",
        { scope: "row" },
        onMove ? h("button", { type: "button", class: "chip", onClick: () => onMove(uci) }, san) : san,
        uci === played && h("span", { class: "muted small" }, " played"),
      ),
      h(
        "td",
        null,
        h(
          "div",
          { class: "lab-probability" },
          h("span", { role: "img", title: split, "aria-label": split }, parts),
          h("span", null, percent(probability)),
        ),
      ),
      evaluates && h("td", null, typeof after === "number" ? chancesText(after) : ""),
    );
  }

  const headings = ["Move", "Probability", ...(evaluates ? ["Chances"] : [])];
  return h(
    Fragment,
    null,
    h(
      "table",
      { class: "table lab-probabilities" },
      h("caption", null, caption),
      h(
        "thead",
        null,
        h(
          "tr",
          null,
          headings.map((name) => h("th", { scope: "col" }, name)),
        ),
      ),
      h("tbody", null, moves.filter(({ uci }, rank) => all || rank < TOP_MOVES || uci === played).map(row)),
    ),
    h(
      "div",
      { class: "spread" },
      h(
        "p",
        { class: "lab-key muted small", "aria-hidden": true },
        QUALITIES.map((quality) => h("span", { style: { "--tone": `var(--${quality})` } }, quality)),
      ),
      moves.length > TOP_MOVES &&
        h(
          Button,
          { small: true, kind: "quiet", onClick: () => setAll(!all) },
          all ? "Fewer moves" : `All ${moves.length} moves`,
        ),
    ),
  );
}
