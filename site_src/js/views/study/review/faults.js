// The lists of a game's moves: those that are marked, and those well found.

/** @import { Game } from "../../../game/types.js" */
/** @import { Find } from "../../../review/insight.js" */
/** @import { Verdict } from "../../../review/marks.js" */
/** @import { Mode } from "./lesson.js" */
import { h } from "preact";
import { dropText, moveName, shareText } from "./words.js";

/** @param {{ game: Game, faults: readonly { verdict: Verdict, note: string }[], onLesson: (ply: number, mode: Mode) => void }} props */
export function FaultList({ game, faults, onLesson }) {
  const items = faults.map(({ verdict, note }) => {
    const [{ ply, quality }, name] = [verdict, moveName(game, verdict)];
    const retry = { "aria-label": `Retry ${name}`, onClick: () => onLesson(ply, "retry") };
    return h(
      "li",
      { key: ply },
      h(
        "button",
        { type: "button", class: "study-fault", onClick: () => onLesson(ply, "explain") },
        h("b", null, h("i", { "data-quality": quality }), name),
        h("span", { class: "sr-only" }, ` ${quality}, chances from `),
        h("span", { class: "muted small numeric" }, dropText(verdict)),
        note && h("small", null, note),
      ),
      h("button", { type: "button", class: "btn small", ...retry }, "Retry"),
    );
  });
  return h("ol", null, items);
}

/** @param {{ game: Game, finds: readonly Find[], goTo: (ply: number) => void }} props */
export function FindList({ game, finds, goTo }) {
  const items = finds.map(({ ply, rating, share }) =>
    h(
      "li",
      { key: ply },
      h(
        "button",
        { type: "button", class: "study-fault", onClick: () => goTo(ply + 1) },
        h("b", null, h("i", { "data-quality": "good" }), `${moveName(game, { ply, quality: "good" })}!`),
        h("small", null, `A good move is found here by ${shareText(share)} of players rated ${rating} on Lichess.`),
      ),
    ),
  );
  return h("ol", null, items);
}
