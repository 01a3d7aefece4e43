// What the coach says beside the board: of the move in view, and of the whole game.

/** @import { GameReview } from "../../../review/game-review.js" */
/** @import { Verdict } from "../../../review/marks.js" */
/** @import { Color } from "../../../rules/moves.js" */
/** @import { Mode } from "./lesson.js" */
import { h } from "preact";
import { useMemo } from "preact/hooks";
import { callsForWords } from "../../../coach/explain.js";
import { summarise } from "../../../coach/summary.js";
import { THEME_NAMES } from "../../../coach/themes.js";
import { COLOR_NAMES } from "../../../rules/moves.js";
import { Button } from "../../controls.js";
import { href } from "../../router.js";
import { moveName } from "./words.js";

/** @type {(review: GameReview, verdict?: Verdict | null) => ReturnType<GameReview["wordsOn"]>} Null for most moves. */
export const remarkOn = (review, verdict) =>
  verdict && callsForWords(review.game, verdict) ? review.wordsOn(verdict) : null;

/** @param {{ review: GameReview, verdict?: Verdict | null }} props */
export function Remark({ review, verdict }) {
  const words = remarkOn(review, verdict);
  if (!verdict || !words) return null;
  return h(
    "p",
    { class: "study-remark", "data-quality": verdict.quality === "good" ? undefined : verdict.quality },
    h("b", null, `${moveName(review.game, verdict)} ${THEME_NAMES[words.theme]}. `),
    words.text,
  );
}

/** @param {{ review: GameReview, color: Color, onLesson: (ply: number, mode: Mode) => void }} props */
export function Story({ review, color, onLesson }) {
  const { game } = review;
  const verdicts = review.state.review?.verdicts;
  const { turn, well, practise, turnPly, lesson, motif } = useMemo(
    () => summarise(game, verdicts?.flatMap((verdict) => verdict ?? []) ?? [], color),
    [game, verdicts, color],
  );
  const show = (/** @type {string} */ label, /** @type {number} */ ply) =>
    h(Button, { small: true, kind: "soft", onClick: () => onLesson(ply, "explain") }, label);
  return h(
    "section",
    { class: "study-story" },
    h("h3", null, color === game.player ? "Your game in short" : `In short, for ${COLOR_NAMES[color]}`),
    h(
      "ul",
      null,
      [turn, well, practise].map((sentence) => h("li", null, sentence)),
    ),
    h(
      "div",
      { class: "row" },
      turnPly !== null && show("Where it turned", turnPly),
      lesson && lesson.ply !== turnPly && show("The lesson", lesson.ply),
      motif && h(Button, { small: true, href: href("learn", { part: "puzzles", theme: motif }) }, "Puzzles on this"),
    ),
  );
}
