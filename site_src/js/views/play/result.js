// After a game: the rating's change, the one thing to learn from it, and the next opponent.

/** @import { App } from "../../app.js" */
/** @import { Game } from "../../game/types.js" */
/** @import { Arrow } from "../board/arrows.js" */
import { h } from "preact";
import { useMemo } from "preact/hooks";
import { scoreOf } from "../../game/rating-estimate.js";
import { fenAt, moveNumber } from "../../game/record.js";
import { shownRating } from "../../game/scale.js";
import { characterIn } from "../../game/seats.js";
import { opposite } from "../../rules/moves.js";
import { messageOf } from "../../runtime/errors.js";
import { Button, Progress } from "../controls.js";
import { Icon } from "../icons.js";
import { useAsync } from "../lazy.js";
import { NextOpponent } from "../portrait.js";

/** A game that was given up sooner has nothing to teach. */
const MIN_PLIES = 10;

/** @typedef {(ply: number, arrows: readonly Arrow[]) => void} Show Puts that position on the board. */

/** @param {{ app: App, onShow: Show }} props */
export function Result({ app, onShow }) {
  const { game } = app.state;
  const { next, beatenCount } = app.ladder;
  const character = characterIn(app.state, game.seats[opposite(game.player ?? "w")]);
  const win = character && scoreOf(game) === 1 && app.ladder.winOver(character);
  const instructive = game.plies.length >= MIN_PLIES || game.outcome?.reason === "checkmate";
  return h(
    "section",
    { class: "play-result", "aria-label": "After the game" },
    h(
      "div",
      { class: "play-gains", role: "status" },
      h(RatingChange, { app }),
      win && h("p", { class: "muted small" }, `${beatenCount} of ${app.state.cast.length} beaten`),
    ),
    instructive && h(Lesson, { app, game, onShow }),
    next && h(NextOpponent, { app, character: next, kind: "primary" }),
  );
}

/** @param {{ app: App }} props */
function RatingChange({ app }) {
  const { standing, state } = app;
  const before = useMemo(() => standing.without(state.game.id), [standing.history, state.game.id]);
  if (before === null) return null;
  const now = shownRating(state, standing.elo);
  const change = now - shownRating(state, before);
  return h(
    "p",
    { id: "rating-change" },
    "Your rating ",
    h("b", null, now),
    " ",
    h("span", { class: "change", "data-sign": Math.sign(change) }, `${change < 0 ? "−" : "+"}${Math.abs(change)}`),
  );
}

/** @param {{ app: App, game: Game, onShow: Show }} props */
function Lesson({ app, game, onShow }) {
  const { value, error, loading } = useAsync(
    async (signal) => (await import("../../review/lesson.js")).lessonOf(app, game, signal),
    [game.id],
  );
  const lesson = value?.lesson;
  return h(
    "div",
    { class: "play-lesson", id: "lesson", "aria-busy": loading },
    h("h3", { class: "eyebrow" }, h(Icon, { name: "hint" }), "One thing to learn"),
    lesson &&
      h(
        Button,
        {
          kind: "quiet",
          small: true,
          onClick: () => onShow(lesson.ply + Number(lesson.fen !== fenAt(game, lesson.ply)), lesson.arrows),
        },
        "Show me",
      ),
    h(
      "p",
      { role: "status" },
      loading
        ? "Looking through your game…"
        : value
          ? [
              lesson && h("b", null, `${moveNumber(fenAt(game, lesson.ply))} ${game.plies[lesson.ply].san}: `),
              value.text,
            ]
          : `The game could not be judged. ${messageOf(error)}`,
    ),
    value?.byModel && h("p", { class: "muted small" }, "By the model's quick look. Review goes deeper."),
    loading && h(Progress, { label: "Judging the game" }),
  );
}
