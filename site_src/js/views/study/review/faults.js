// The lists of a game's moves: those that are marked, and those well found.

/** @import { Scaled } from "../../../game/scale.js" */
/** @import { GameReview } from "../../../review/game-review.js" */
/** @import { Game } from "../../../game/types.js" */
/** @import { Find } from "../../../review/insight.js" */
/** @import { Verdict } from "../../../review/marks.js" */
/** @import { Mode } from "./lesson.js" */
import { h } from "preact";
import { useEffect, useState } from "preact/hooks";
import { THEME_NAMES } from "../../../coach/themes.js";
import { moveName, peersText, shareText } from "./words.js";

/** Putting all of a long game's faults into words at once would hold up the page. */
const WORDED_A_FRAME = 6;

/**
 * Nothing here gives the better move away, so that it can still be looked for.
 * @param {object} props
 * @param {GameReview} props.review
 * @param {readonly Verdict[]} props.faults
 * @param {(verdict: Verdict) => string} [props.noteOf] In place of the reason.
 * @param {(ply: number, mode: Mode) => void} props.onLesson
 */
export function FaultList({ review, faults, noteOf, onLesson }) {
  const [worded, setWorded] = useState(WORDED_A_FRAME);
  useEffect(() => setWorded(Math.min(worded + WORDED_A_FRAME, Math.max(faults.length, WORDED_A_FRAME))));
  const items = faults.map((verdict, index) => {
    const [{ ply, quality }, name] = [verdict, moveName(review.game, verdict)];
    const words = index < worded && review.wordsOn(verdict, { secret: true });
    const retry = { "aria-label": `Retry ${name}`, onClick: () => onLesson(ply, "retry") };
    return h(
      "li",
      { key: ply },
      h(
        "button",
        { type: "button", class: "study-fault", onClick: () => onLesson(ply, "explain") },
        h("b", null, h("i", { "data-quality": quality === "good" ? "mistake" : quality }), name),
        quality !== "good" && h("span", { class: "sr-only" }, ` ${quality}. `),
        words && h("span", { class: "small" }, `${THEME_NAMES[words.theme]}`),
        words && h("small", null, h("span", { class: "sr-only" }, ". "), noteOf?.(verdict) ?? words.text),
      ),
      h("button", { type: "button", class: "btn small", ...retry }, "Retry"),
    );
  });
  return h("ol", null, items);
}

/** @param {{ state: Scaled, game: Game, finds: readonly Find[], goTo: (ply: number) => void }} props */
export function FindList({ state, game, finds, goTo }) {
  const items = finds.map(({ ply, rating, share }) =>
    h(
      "li",
      { key: ply },
      h(
        "button",
        { type: "button", class: "study-fault", onClick: () => goTo(ply + 1) },
        h("b", null, h("i", { "data-quality": "good" }), `${moveName(game, { ply, quality: "good" })}!`),
        h("small", null, `A good move is found here by ${shareText(share)} of ${peersText(state, rating)}.`),
      ),
    ),
  );
  return h("ol", null, items);
}
