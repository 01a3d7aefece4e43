// One mistake, on the board: a second try at it, or why it was wrong. What is tried here stays out of the study.

/** @import { GameReview } from "../../../review/game-review.js" */
/** @import { Verdict } from "../../../review/marks.js" */
/** @import { Editor } from "../../../study/editor.js" */
/** @import { Path } from "../../../study/tree.js" */
/** @import { Arrow } from "../../board/arrows.js" */
/** @import { Step } from "../../moves.js" */
import { h } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { fenAt, makeGame, moverOf } from "../../../game/record.js";
import { sansFrom } from "../../../review/lines.js";
import { COLOR_NAMES } from "../../../rules/moves.js";
import { messageOf } from "../../../runtime/errors.js";
import { mainPath } from "../../../study/tree.js";
import { Button } from "../../controls.js";
import { useAsync } from "../../lazy.js";
import { LineOfMoves } from "../line.js";
import { commonText, dropText, moveName, scoreChancesText, shareText, themeText } from "./words.js";

const SHOWN_PLIES = 6;

/** @typedef {"retry" | "explain"} Mode */
/** @typedef {{ text: string, right: boolean, reply?: string }} Response To a try. `reply` refutes it. */

/** @type {(review: GameReview, fault: Verdict, uci: string, signal: AbortSignal) => Promise<Response | undefined>} */
async function respond({ game, state: { judge } }, fault, uci, signal) {
  const fen = fenAt(game, fault.ply);
  const [san] = sansFrom(fen, [uci]);
  if (uci === fault.line[0]) return { text: `Yes! ${san} is best.`, right: true };
  if (uci === fault.uci)
    return { text: `${san} is the move from the game. Look for another.`, right: false, reply: fault.refutation[0] };
  if (!judge) return undefined;
  const tried = await judge.attempt(fen, uci, { signal, urgent: true });
  const [left, best] = [tried.after, tried.before].map(scoreChancesText);
  if (tried.quality === "good") return { text: `Yes! ${san} is good too: it leaves ${left}.`, right: true };
  const mate = `${san} ${tried.after > 0 ? "misses a mate" : "allows a mate"}.`;
  const text = left === best ? mate : `${san} leaves ${left}, and there is ${best} to be had.`;
  return { text, right: false, reply: tried.refutation[0] };
}

/**
 * A lesson lasts until the study's own place changes.
 * @param {Editor} editor
 * @param {GameReview} review
 */
export function useLesson(editor, review) {
  const [asked, ask] = useState(/** @type {{ path: Path, mode: Mode, moves: readonly string[] } | null} */ (null));
  const { game } = review;
  const fault =
    asked?.path === editor.state.path ? review.faults.find(({ ply }) => ply === asked.path.length) : undefined;
  const { mode = "explain", moves = [] } = (fault && asked) ?? {};
  const tried = mode === "retry" ? moves[0] : undefined;
  const response = useAsync(
    (signal) => (fault && tried ? respond(review, fault, tried, signal) : undefined),
    [fault?.ply, tried, review.state.judge],
  );
  const nextOf = (/** @type {readonly string[]} */ line) =>
    moves.every((uci, ply) => uci === line[ply]) ? line[moves.length] : undefined;
  const [wrong, right] = fault ? [nextOf([fault.uci, ...fault.refutation]), nextOf(fault.line)] : [];
  const bad = mode === "explain" || moves.length === 0 ? wrong : moves.length === 1 && response.value?.reply;
  /** @type {Arrow[]} */
  const arrows = [];
  if (bad) arrows.push({ uci: bad, kind: "bad" });
  if (right && mode === "explain") arrows.push({ uci: right, kind: "good" });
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
    open(ply, mode, moves = mode === "explain" ? [game.plies[ply].uci] : []) {
      editor.goTo(mainPath(ply));
      ask({ path: editor.state.path, mode, moves });
    },
    /** @param {Step} step @returns {boolean} Whether it was a step within the lesson. */
    step(step) {
      const onward = mode === "explain" && (wrong ?? right);
      if (step === "back" && moves.length > 0) show(moves.slice(0, -1));
      else if (step === "forward" && moves.length > 0) show(onward ? [...moves, onward] : moves);
      else return false;
      return true;
    },
  };
}

/**
 * @param {object} props
 * @param {Editor} props.editor
 * @param {GameReview} props.review
 * @param {ReturnType<typeof useLesson>} props.lesson
 * @param {NonNullable<ReturnType<typeof useLesson>["view"]>} props.view
 * @param {readonly Verdict[]} props.faults Those that Next goes through.
 */
export function Lesson({ editor, review, lesson, view: { fault, mode, moves, mover, response }, faults }) {
  const { game } = review;
  const heading = useRef(/** @type {HTMLHeadingElement | null} */ (null));
  useEffect(() => heading.current?.focus(), [fault.ply, mode]);
  const [{ ply }, name, retrying] = [fault, moveName(game, fault), mode === "retry"];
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
        : `${name} ${themeText(game, fault)} (${dropText(fault)})`,
    ),
    h("p", { class: "study-response", role: "status", "data-right": value && String(value.right) }, said),
    !retrying && h(Why, { review, fault, play: lesson.show }),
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

/** @param {{ review: GameReview, fault: Verdict, play: (moves: readonly string[]) => void }} props */
function Why({ review, fault, play }) {
  const fen = fenAt(review.game, fault.ply);
  const explanation = review.state.explanations.get(fault.ply);
  /** @type {(label: string, line: readonly string[], from: number) => import("preact").ComponentChild} */
  const row = (label, line, from) =>
    line.length > from &&
    h(
      "p",
      null,
      h("span", { class: "muted small" }, label),
      h(LineOfMoves, { fen, moves: line.slice(0, from + SHOWN_PLIES), from, play }),
    );
  return h(
    "div",
    { class: "study-why" },
    row("Refuted by", [fault.uci, ...fault.refutation], 1),
    row("Best was", fault.line, 0),
    explanation &&
      h(
        "div",
        { class: "muted small" },
        `${commonText(explanation)} The good move found most often at ${explanation.rating} is `,
        h("b", null, sansFrom(fen, [explanation.findable.uci])),
        ` (${shareText(explanation.findable.share)}).`,
      ),
  );
}
