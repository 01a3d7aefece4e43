// A sheet of diagrams for the printer, with the answers on a page of their own.

/** @import { Drill } from "../../review/drills.js" */
import { h } from "preact";
import { numberedLine, turnOf } from "../../game/record.js";
import { sansFrom } from "../../review/lines.js";
import { COLOR_NAMES } from "../../rules/moves.js";
import { diagram, printPages } from "../printing.js";

const ANSWER_PLIES = 3;
const MAX_DIAGRAMS = 2000;

/** @param {Drill} drill */
function answer({ fen, solution, played, refutation }) {
  const line = (/** @type {string[]} */ moves) => numberedLine(fen, sansFrom(fen, moves.slice(0, ANSWER_PLIES)));
  return h("li", null, h("b", null, line(solution)), played && ` Not ${line([played, ...refutation])}`);
}

/** @param {readonly Drill[]} drills */
export async function printSheet(drills) {
  if (drills.length > MAX_DIAGRAMS)
    throw new Error(`That is ${drills.length} diagrams, and the limit is ${MAX_DIAGRAMS}. Choose a theme or a game.`);
  const figures = drills.map(({ fen }, index) =>
    h("figure", null, diagram(fen), h("figcaption", null, `${index + 1}. ${COLOR_NAMES[turnOf(fen)]} to move`)),
  );
  await printPages([
    h("h2", null, "Find a good move"),
    h("div", { class: "diagrams" }, figures),
    h("section", { class: "answers" }, h("h2", null, "Answers"), h("ol", null, drills.map(answer))),
  ]);
}
