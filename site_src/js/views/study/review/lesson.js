// One mistake, on the board: a second try at it, or why it was wrong. What is tried here stays out of the study.

/** @import { App } from "../../../app.js" */
/** @import { GameReview } from "../../../review/game-review.js" */
/** @import { Verdict } from "../../../review/marks.js" */
/** @import { Editor } from "../../../study/editor.js" */
/** @import { Path } from "../../../study/tree.js" */
/** @import { Arrow } from "../../board/arrows.js" */
/** @import { Step } from "../../moves.js" */
import { h } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { explain, explainBest, givesAway } from "../../../coach/explain.js";
import { THEME_NAMES } from "../../../coach/themes.js";
import { fenAt, makeGame, moverOf } from "../../../game/record.js";
import { sansFrom } from "../../../review/lines.js";
import { COLOR_NAMES } from "../../../rules/moves.js";
import { messageOf } from "../../../runtime/errors.js";
import { mainPath } from "../../../study/tree.js";
import { Button } from "../../controls.js";
import { useAsync } from "../../lazy.js";
import { LineOfMoves } from "../line.js";
import { commonText, dropText, moveName, shareText } from "./words.js";

/** @typedef {"retry" | "explain"} Mode */
/** @typedef {{ text: string, right: boolean, arrows?: Arrow[] }} Response To a try. */

/** @type {(review: GameReview, fault: Verdict, uci: string, signal: AbortSignal) => Promise<Response | undefined>} */
async function respond(review, fault, uci, signal) {
  const { game, state } = review;
  const [line, you] = [{ ...game, plies: game.plies.slice(0, fault.ply) }, moverOf(game, fault.ply)];
  const [san] = sansFrom(fenAt(game, fault.ply), [uci]);
  if (uci === fault.line[0])
    return { text: `Yes! ${explainBest(line, fault.line, { you, score: fault.before }).text}`, right: true };
  if (uci === fault.uci) {
    const arrows = review.wordsOn(fault, { secret: true })?.arrows;
    return { text: `${san} is the move from the game. Look for another.`, right: false, arrows };
  }
  if (!state.judge) return undefined;
  const tried = await state.judge.attempt(line, uci, { signal, urgent: true, exact: true });
  if (tried.quality === "good" && !givesAway(line, tried)) return { text: `Yes! ${san} is good too.`, right: true };
  const { text, arrows } = explain(line, tried, { secret: true, you });
  return { text: `Not ${san}. ${text}`, right: false, arrows };
}

/**
 * A lesson lasts until the study's own place changes.
 * @param {Editor} editor
 * @param {GameReview} review
 */
export function useLesson(editor, review) {
  const [asked, ask] = useState(/** @type {{ path: Path, mode: Mode, moves: readonly string[] } | null} */ (null));
  const { game } = review;
  const verdictAt = (/** @type {number} */ ply) =>
    [...review.faults, ...review.gifts].find((verdict) => verdict.ply === ply);
  const fault = asked?.path === editor.state.path ? verdictAt(asked.path.length) : undefined;
  const { mode = "explain", moves = [] } = (fault && asked) ?? {};
  const tried = mode === "retry" ? moves[0] : undefined;
  const response = useAsync(
    (signal) => (fault && tried ? respond(review, fault, tried, signal) : undefined),
    [fault?.ply, tried, review.state.judge],
  );
  const nextOf = (/** @type {readonly string[]} */ line) =>
    moves.every((uci, ply) => uci === line[ply]) ? line[moves.length] : undefined;
  const words = fault ? review.wordsOn(fault) : null;
  const [wrong, right] = words ? [nextOf(words.wrong), nextOf(words.better)] : [];
  /** @type {Arrow[]} */
  const arrows = [];
  if (mode === "retry" && moves.length > 0) arrows.push(...((moves.length === 1 && response.value?.arrows) || []));
  else if (mode === "explain" && words && String(moves) === String(words.shown)) arrows.push(...words.arrows);
  else if (wrong) arrows.push({ uci: wrong, kind: "bad" });
  if (right && mode === "explain" && !arrows.some(({ uci }) => uci === right))
    arrows.push({ uci: right, kind: "good" });
  const show = (/** @type {readonly string[]} */ line) => asked && ask({ ...asked, moves: line });
  const view = fault && {
    fault,
    mode,
    moves,
    response,
    arrows,
    mover: moverOf(game, fault.ply),
    fen: fenAt(makeGame({ startFen: fenAt(game, fault.ply), moves })),
    lastMove: moves.at(-1) ?? game.plies[fault.ply - 1]?.uci,
  };
  return {
    view,
    show,
    play: (/** @type {string} */ uci) => show([...moves, uci]),
    close: () => ask(null),
    /** @type {(ply: number, mode: Mode, moves?: readonly string[]) => void} */
    open(ply, mode, moves) {
      const verdict = mode === "explain" ? verdictAt(ply) : undefined;
      editor.goTo(mainPath(ply));
      ask({ path: editor.state.path, mode, moves: moves ?? (verdict && review.wordsOn(verdict)?.shown) ?? [] });
    },
    /** @param {Step} step @returns {boolean} Whether it was a step within the lesson. */
    step(step) {
      const onward = mode === "explain" && (moves.length === 0 ? (right ?? wrong) : (wrong ?? right));
      if (step === "back" && moves.length > 0) show(moves.slice(0, -1));
      else if (step === "forward" && (moves.length > 0 || onward)) show(onward ? [...moves, onward] : moves);
      else return false;
      return true;
    },
  };
}

/**
 * @param {object} props
 * @param {App} props.app
 * @param {Editor} props.editor
 * @param {GameReview} props.review
 * @param {ReturnType<typeof useLesson>} props.lesson
 * @param {NonNullable<ReturnType<typeof useLesson>["view"]>} props.view
 * @param {readonly Verdict[]} props.faults Those that Next goes through.
 */
export function Lesson({ app, editor, review, lesson, view: { fault, mode, moves, mover, response }, faults }) {
  const { game } = review;
  const heading = useRef(/** @type {HTMLHeadingElement | null} */ (null));
  useEffect(() => heading.current?.focus(), [fault.ply, mode]);
  const [{ ply }, name, retrying] = [fault, moveName(game, fault), mode === "retry"];
  const words = review.wordsOn(fault);
  const next = faults.find((other) => other.ply > ply);
  const { value, error } = response;
  const said = error ? messageOf(error) : (value?.text ?? (retrying && moves.length > 0 ? "Checking…" : null));
  /** @type {(label: string, onClick: () => unknown, kind?: "primary" | "quiet") => import("preact").VNode<any>} */
  const button = (label, onClick, kind) => h(Button, { key: label, small: true, onClick, kind }, label);
  return h(
    "section",
    { class: "stack study-lesson" },
    h(
      "h3",
      { ref: heading, tabIndex: -1 },
      retrying
        ? `${name} was played. Find a better move for ${COLOR_NAMES[mover]}.`
        : `${name} ${words ? THEME_NAMES[words.theme] : ""}`,
    ),
    h("p", { class: "study-response", role: "status", "data-right": value && String(value.right) }, said),
    !retrying && h(Why, { app, review, fault, play: lesson.show }),
    h(
      "div",
      { class: "row" },
      retrying && moves.length > 0 && button("Try again", () => lesson.show([])),
      retrying && !value?.right && button("Show the answer", () => lesson.open(ply, "explain", fault.line.slice(0, 1))),
      value?.right && button("Why?", () => lesson.open(ply, "explain")),
      !retrying && button("Retry", () => lesson.open(ply, "retry")),
      !retrying && moves.length > 0 && button("Keep this line", () => editor.play(moves)),
      next && button("Next", () => lesson.open(next.ply, mode), "primary"),
      button("Done", lesson.close, "quiet"),
    ),
  );
}

/** @param {{ app: App, review: GameReview, fault: Verdict, play: (moves: readonly string[]) => void }} props */
function Why({ app, review, fault, play }) {
  const fen = fenAt(review.game, fault.ply);
  const [words, people] = [review.wordsOn(fault), review.state.explanations.get(fault.ply)];
  if (!words) return null;
  /** @type {(label: string, moves: readonly string[], from: number) => import("preact").ComponentChild} */
  const row = (label, moves, from) =>
    moves.length > from &&
    h("p", null, h("span", { class: "muted small" }, label), h(LineOfMoves, { fen, moves, from, play }));
  const easier = people && people.findable.uci !== words.better[0] ? [people.findable.uci] : [];
  const found =
    people &&
    `The good move that they find most often is ${sansFrom(fen, [people.findable.uci])} (${shareText(people.findable.share)}).`;
  return h(
    "div",
    { class: "study-why" },
    h(
      "div",
      { class: "study-remark", "data-quality": fault.quality === "good" ? undefined : fault.quality },
      words.text,
    ),
    row("Refuted by", words.wrong, 1),
    row("Best was", words.better, 0),
    row("Easier was", easier, 0),
    h(
      "div",
      { class: "muted small" },
      [people && commonText(app.state, people), found, `Winning chances: ${dropText(fault)}.`]
        .filter(Boolean)
        .join(" "),
    ),
  );
}
