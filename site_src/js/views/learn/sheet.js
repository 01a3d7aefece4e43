// A sheet of diagrams for the printer, with the answers on a page of their own.

/** @import { Drill } from "../../review/drills.js" */
import { h } from "preact";
import { turnOf } from "../../game/record.js";
import { answerOf } from "../../learn/lessons.js";
import { COLOR_NAMES } from "../../rules/moves.js";
import { gameName } from "../../storage/drills.js";
import { diagram, printPages } from "../printing.js";

const MAX_DIAGRAMS = 2000;

/** @param {Drill} drill */
function answer(drill) {
  const [moves, ...words] = answerOf(drill);
  return h("li", null, h("b", null, moves), ` ${words.join(" ")}`);
}

/** @param {readonly Drill[]} drills */
export async function printSheet(drills) {
  if (drills.length > MAX_DIAGRAMS)
    throw new Error(`That is ${drills.length} diagrams, and the limit is ${MAX_DIAGRAMS}. Choose fewer.`);
  const figures = drills.map((drill, index) => {
    const caption = [`${index + 1}. ${COLOR_NAMES[turnOf(drill.fen)]} to move`, h("small", null, gameName(drill))];
    return h("figure", null, diagram(drill.fen), h("figcaption", null, caption));
  });
  await printPages([
    h("h2", null, "Find a good move"),
    h("div", { class: "diagrams" }, figures),
    h("section", { class: "answers" }, h("h2", null, "Answers"), h("ol", null, drills.map(answer))),
  ]);
}
