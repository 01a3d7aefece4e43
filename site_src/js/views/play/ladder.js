// Choosing one of the cast.

/** @import { App } from "../../app.js" */
/** @import { Character } from "../../config.js" */
import { h } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { shownLevel } from "../../game/scale.js";
import { Portrait, rungLabel } from "../portrait.js";

const OR = new Intl.ListFormat("en-GB", { type: "disjunction" });

/** @param {{ app: App, chosen: Character }} props */
export function Ladder({ app, chosen }) {
  const name = useId();
  const rungs = useRef(/** @type {HTMLDivElement | null} */ (null));
  // On a phone they are one row, which scrolls.
  useLayoutEffect(() => {
    const [row, rung] = [rungs.current, rungs.current?.querySelector(":checked")?.parentElement];
    if (row && rung) row.scrollLeft = rung.offsetLeft - (row.clientWidth - rung.offsetWidth) / 2;
  }, []);

  /** @param {Character} character */
  function rung(character) {
    const [win, rating] = [app.ladder.winOver(character), shownLevel(app.state, character.rating)];
    const label = rungLabel(app, character);
    const onChange = () => app.settings.update({ botId: character.botId, character: character.id });
    return h(
      "label",
      { title: label },
      h("input", { type: "radio", name, "aria-label": label, checked: character === chosen, onChange }),
      h(Portrait, { character, win }),
      h("span", { "aria-hidden": true }, rating),
    );
  }

  const { w, b } = chosen.openings;
  const openings = [w.length > 0 && `As White: ${OR.format(w)}.`, b.length > 0 && `As Black: ${OR.format(b)}.`];
  return h(
    "div",
    { class: "ladder" },
    h("div", { class: "rungs", role: "radiogroup", "aria-label": "The ladder", ref: rungs }, app.state.cast.map(rung)),
    h(
      "div",
      { class: "opponent", id: "character" },
      h(Portrait, { character: chosen }),
      h(
        "div",
        null,
        h("h3", null, h("bdi", null, chosen.name)),
        h("p", null, chosen.line),
        h("p", { class: "muted small" }, openings.filter(Boolean).join(" ")),
      ),
    ),
  );
}
