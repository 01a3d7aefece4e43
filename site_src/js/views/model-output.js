// Model output: how a bot's move was drawn, token by token.

/** @import { Game, Output } from "../game/types.js" */
/** @import { Step } from "../play/types.js" */
import { h } from "preact";
import { fenAt, moveNumber, numberedLine, turnOf } from "../game/record.js";
import { NERF_MARKS } from "../rules/tokens.js";
import { percent, scoreText } from "./scores.js";

const TOP_SHOWN = 5;

/** @param {string | false} text */
const note = (text) => text && h("p", { class: "muted small" }, text);

/** @param {{ game: Game, ply: number }} props It is of the latest bot's move among the first `ply`. */
export function ModelOutput({ game, ply }) {
  const index = game.plies.slice(0, ply).findLastIndex(({ output }) => output);
  const { san, quality, output } = game.plies[index] ?? {};
  const box = { class: "stack", id: "model-output" };
  if (!output)
    return h(
      "div",
      box,
      note("Each move of a bot is drawn one token at a time. Let it move, or step to one of its moves, to see how."),
    );
  const { steps, temperature = 1, search } = output;
  const before = fenAt(game, index);
  return h(
    "div",
    box,
    h(
      "p",
      { class: "chain" },
      h("strong", null, `${moveNumber(before)} ${san}${quality ? NERF_MARKS[quality] : ""}`),
      steps.map(({ token }) => h("code", { class: "token" }, token)),
    ),
    note(steps.length === 0 && "A mate in one, taken without asking the model."),
    note(temperature !== 1 && `The percentages are those at temperature ${temperature}.`),
    h("div", { class: "steps" }, steps.map(stepTable)),
    search && searchLine(search, before),
  );
}

/** @param {Step} step @param {number} index */
function stepTable({ token, probability, top, allowed, maskedMass, uniform }, index) {
  const head = top.slice(0, TOP_SHOWN);
  const rows = head.some((entry) => entry.token === token) ? head : [...head, { token, probability }];
  const row = (/** @type {Step["top"][number]} */ entry) =>
    h(
      "tr",
      { class: entry.token === token ? "drawn" : undefined },
      h(
        "th",
        { scope: "row" },
        h("code", null, entry.token),
        entry.token === token && h("span", { class: "sr-only" }, " (drawn)"),
      ),
      h("td", null, h("div", { class: "meter", style: { "--value": entry.probability } })),
      h("td", null, percent(entry.probability)),
    );
  return h(
    "div",
    null,
    h(
      "table",
      { class: "step" },
      h("caption", null, `Token ${index + 1} · ${allowed} allowed`),
      h("tbody", null, rows.map(row)),
    ),
    note(
      uniform
        ? "The model gave none of them any weight, so all were equally likely."
        : maskedMass > 1e-6 && `Masking removed ${percent(maskedMass)} of the model's weight.`,
    ),
  );
}

/** @param {NonNullable<Output["search"]>} search @param {string} fenBefore */
function searchLine({ line, nodes, whiteCp, mate }, fenBefore) {
  const score = scoreText(whiteCp, mate === null || turnOf(fenBefore) === "w" ? mate : -mate);
  return h(
    "div",
    { id: "main-line" },
    note(`Main line of its search, from ${nodes} positions: ${score} from White's side`),
    h("p", null, numberedLine(fenBefore, line)),
  );
}
