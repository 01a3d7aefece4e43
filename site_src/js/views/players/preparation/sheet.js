// The plan on one printed page.

/** @import { Note, Subject } from "../../../players/preparation/notes.js" */
import { h } from "preact";
import { fenAt } from "../../../game/record.js";
import { evidenceOf, odds, pawns, stakeOf, titleOf, yourColor } from "../../../players/preparation/notes.js";
import { diagram, printPages } from "../../printing.js";

/**
 * @param {readonly Note[]} notes
 * @param {Subject} subject
 */
export function printPlan(notes, subject) {
  const { mine } = subject;
  /** @param {Note} note */
  function lineOf({ find, game, ply, written, text, punishmentText, insteadText, costs }) {
    const costly = costs.filter(({ cp }) => cp > 0).map(({ move, cp }) => `${move} costs ${pawns(cp)}`);
    const answers = mine ? [`Play ${insteadText}`] : [`Answer ${punishmentText}`, `Their best is ${insteadText}`];
    return h(
      "li",
      null,
      diagram(fenAt(game, mine ? ply : ply + 1), yourColor(subject)),
      h(
        "div",
        null,
        h("h3", null, written),
        h("p", null, text),
        h("p", null, h("b", null, `${answers[0]}. `), answers[1] && `${answers[1]}.`),
        h("p", null, `${[evidenceOf(find), stakeOf(find), odds(find.chance), ...(mine ? [] : costly)].join("; ")}.`),
      ),
    );
  }
  return printPages([h("h2", null, titleOf(subject)), h("ol", { class: "plan-sheet" }, notes.map(lineOf))]);
}
