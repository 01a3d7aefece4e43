// The review of a chapter's main line.

/** @import { App } from "../../../app.js" */
/** @import { Game } from "../../../game/types.js" */
/** @import { Color } from "../../../rules/moves.js" */
/** @import { Editor } from "../../../study/editor.js" */
/** @import { Mode } from "./lesson.js" */
import { h } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { moverOf } from "../../../game/record.js";
import { annotated } from "../../../review/annotation.js";
import { GameReview } from "../../../review/game-review.js";
import { lessons } from "../../../review/insight.js";
import { isSerious } from "../../../review/marks.js";
import { COLOR_NAMES } from "../../../rules/moves.js";
import { messageOf } from "../../../runtime/errors.js";
import { gameOfTree, playedMoves } from "../../../study/games.js";
import { isMainLine, mainPath } from "../../../study/tree.js";
import { writePgn } from "../../../study/writing.js";
import { Button, ErrorText, Progress, Segmented } from "../../controls.js";
import { download } from "../../download.js";
import { useAsync } from "../../lazy.js";
import { fileNameOf } from "../chapters.js";
import { Remark, Story } from "./coach.js";
import { FaultList, FindList } from "./faults.js";
import { Graph } from "./graph.js";
import { COLORS, Summary } from "./summary.js";
import { commonText } from "./words.js";

/** @type {readonly { value: Color | "both", label: string }[]} */
const SIDES = [
  { value: "both", label: "Both" },
  { value: "w", label: "White" },
  { value: "b", label: "Black" },
];
const STAGES = {
  reading: "Reading the game…",
  sharpening: "Sharpening the marks…",
  checking: "Checking the close ones…",
  deepening: "Looking deeper…",
};
const MAX_FINDS = 3;

/**
 * The work begins when the review is first looked at, and goes on for as long as the main line is the same.
 * @param {App} app
 * @param {Editor} editor
 * @param {Game | null} played
 * @param {boolean} inView
 */
export function useReview(app, editor, played, inView) {
  const { tree } = editor.state;
  const [tries, setTries] = useState(0);
  const moves = useMemo(
    () =>
      playedMoves(tree.root)
        .map(({ uci }) => uci)
        .join(),
    [tree.root],
  );
  const review = useMemo(
    () => new GameReview(app, played ?? gameOfTree(tree)),
    [played?.plies, played?.outcome, editor.chapter.id, moves, tries],
  );
  const seen = useRef(/** @type {GameReview | null} */ (null));
  if (inView) seen.current = review;
  const wanted = seen.current === review && review.game.plies.length > 0;
  const deepening = review.state.deep && !review.searchedDeeply;
  const { error } = useAsync(
    (signal) => (wanted ? review.run(signal) : undefined),
    [review, wanted, deepening, app.state.bot],
  );
  const [chosen, onSide] = useState(/** @type {Color | "both" | null} */ (null));
  const side = chosen ?? review.game.player ?? "both";
  const faults = review.faults.filter(({ ply }) => side === "both" || moverOf(review.game, ply) === side);
  return { review, error, restart: () => setTries(tries + 1), side, onSide, faults };
}

/** @param {GameReview} review */
function stageText({ state: { judge, review, explained }, searchedDeeply }) {
  if (!judge || !review) return "Loading the judge…";
  if (review.stage !== "done") return STAGES[review.stage];
  if (!explained) return "Asking what people play…";
  return `${searchedDeeply ? "Searched deeply" : "Judged"} by ${judge.name}.`;
}

/** @param {{ app: App, editor: Editor, orientation: Color, onLesson: (ply: number, mode: Mode) => void } & ReturnType<typeof useReview>} props */
export function ReviewPanel({ app, editor, orientation, review, error, restart, side, onSide, faults, onLesson }) {
  const { game, searchedDeeply } = review;
  const { review: found, judge, deep, explanations, finds, explained } = review.state;
  if (game.plies.length === 0)
    return h("p", { class: "muted" }, "Play some moves, and the main line is reviewed here.");
  const done = found?.stage === "done";
  const { path, tree } = editor.state;
  const cursor = Math.min(isMainLine(path) ? path.length : path.findIndex(Boolean), game.plies.length);
  const goTo = (/** @type {number} */ ply) => editor.goTo(mainPath(ply));
  const serious = faults.filter(isSerious);
  const upcoming = serious.find(({ ply }) => ply >= cursor) ?? serious.at(0);

  const taught = lessons(
    faults.flatMap((verdict) => {
      const explanation = explanations.get(verdict.ply);
      return explanation ? { verdict, explanation } : [];
    }),
  );
  const notes = new Map(taught.map(({ verdict, explanation }) => [verdict, commonText(app.state, explanation)]));
  const gifts = review.gifts.filter(({ ply }) => side === "both" || moverOf(game, ply) === side);
  const rarest = finds
    .filter(({ ply }) => side === "both" || moverOf(game, ply) === side)
    .sort((a, b) => a.share - b.share);
  const erring = COLORS.filter((color) =>
    faults.some((fault) => isSerious(fault) && moverOf(game, fault.ply) === color),
  );

  /** @param {Color} color */
  async function addDrills(color) {
    try {
      const count = await review.keep(color, {
        asked: true,
        place: { id: editor.state.study.id, chapter: editor.chapter.id },
      });
      const added =
        count === 0 ? "They are already" : count === 1 ? "This position is now" : `These ${count} positions are now`;
      app.notify(`${added} in My mistakes, under Learn.`);
    } catch (cause) {
      app.notify(messageOf(cause), { kind: "error" });
    }
  }
  const save = () =>
    found && download(fileNameOf(`${editor.chapter.name} reviewed`), writePgn(annotated(tree, game, found)));
  /** @type {(title: string, name: string, ...content: import("preact").ComponentChild[]) => import("preact").VNode<any>} */
  const section = (title, name, ...content) => h("section", { class: name }, h("h3", null, title), ...content);

  return h(
    "div",
    { class: "stack study-review", "data-stage": found?.stage, "data-explained": explained || undefined },
    found && h(Graph, { game, review: found, cursor, goTo }),
    h(
      "div",
      { class: "study-live", "aria-live": "polite" },
      isMainLine(path) && h(Remark, { review, verdict: found?.verdicts[cursor - 1] }),
    ),
    upcoming &&
      h(
        "div",
        { class: "pair" },
        h(Button, { small: true, kind: "primary", onClick: () => onLesson(upcoming.ply, "explain") }, "Next mistake"),
        h(Button, { small: true, onClick: () => onLesson(upcoming.ply, "retry") }, "Retry it first"),
      ),
    done && h(Story, { review, color: side === "both" ? orientation : side, onLesson }),
    h(ErrorText, null, error ? `The review could not be finished. ${messageOf(error)}` : ""),
    judge?.caveat &&
      h(
        "p",
        { class: "muted small" },
        `${judge.caveat} So these marks are the model's. It is far weaker, and is often wrong.`,
      ),
    h(
      "div",
      { class: "study-stage" },
      h("span", { class: "muted small", role: "status" }, !error && stageText(review)),
      !done && !error && h(Progress, { label: "The review", value: judge ? found?.progress : undefined }),
      Boolean(error || judge?.caveat) && h(Button, { small: true, onClick: restart }, "Try again"),
      !searchedDeeply &&
        (done || deep) &&
        h(Button, { small: true, onClick: () => review.lookDeeper(!deep) }, deep ? "Stop" : "Look deeper"),
    ),
    h(Summary, { scaled: app.state, review }),
    h(Segmented, { label: "Whose moves", hideLabel: true, options: SIDES, value: side, onChange: onSide }),
    taught.length > 0 &&
      section(
        "Worth learning from",
        "study-lessons",
        h(FaultList, { review, faults: [...notes.keys()], noteOf: (verdict) => notes.get(verdict) ?? "", onLesson }),
      ),
    rarest.length > 0 &&
      section(
        "Well found",
        "study-finds",
        h(FindList, { state: app.state, game, finds: rarest.slice(0, MAX_FINDS), goTo }),
      ),
    section(
      "Marked moves",
      "study-faults",
      faults.length > 0
        ? h(FaultList, { review, faults, onLesson })
        : h("p", { class: "muted" }, done ? "No move is marked." : "None so far."),
    ),
    gifts.length > 0 &&
      section(
        "Given away, once the game was decided",
        "study-gifts",
        h(FaultList, { review, faults: gifts, onLesson }),
      ),
    done &&
      h(
        "div",
        { class: "row" },
        game.player === null &&
          erring.map((color) =>
            h(Button, { onClick: () => addDrills(color) }, `Add ${COLOR_NAMES[color]}'s to My mistakes`),
          ),
        h(Button, { icon: "download", onClick: save }, "Download the reviewed game"),
      ),
  );
}
