// An open study: the board, the tree of moves, and the panel that is chosen.

/** @import { App } from "../../app.js" */
/** @import { Game } from "../../game/types.js" */
/** @import { Color } from "../../rules/moves.js" */
/** @import { Editor } from "../../study/editor.js" */
/** @import { Shape } from "../../study/notes.js" */
/** @import { Params } from "../router.js" */
import { Fragment, h } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { turnOf } from "../../game/record.js";
import { COLOR_NAMES, opposite } from "../../rules/moves.js";
import { messageOf } from "../../runtime/errors.js";
import { lineTo } from "../../study/games.js";
import { GLYPHS, shapesOf } from "../../study/notes.js";
import { isMainLine, NULL_MOVE } from "../../study/tree.js";
import { Board } from "../board/index.js";
import { Button, ErrorText, Tabs } from "../controls.js";
import { BoardLayout } from "../layout.js";
import { MoveInput, Stepper } from "../moves.js";
import { href, setParams } from "../router.js";
import { playMoveSound } from "../sound.js";
import { useAnswers } from "./asking.js";
import { StudyDialog, Title } from "./chapters.js";
import { analyse, EnginePanel } from "./engine.js";
import { useAddress, useKeys, usePhone, usePlayedGame, useRating, useSpeech } from "./hooks.js";
import { judgingNag, MoveTree, TreeTools } from "./move-tree.js";
import { Notes } from "./notes.js";
import { paramsOfLine } from "./opening.js";
import { PeoplePanel } from "./people.js";
import { remarkOn } from "./review/coach.js";
import { ReviewPanel, useReview } from "./review/index.js";
import { Lesson, useLesson } from "./review/lesson.js";

const TABS = ["Moves", "Review", "Engine", "People", "Notes"].map((label) => ({ label, value: label.toLowerCase() }));

/** @typedef {{ app: App, editor: Editor, params: Params }} Props */

/** @param {Props} props */
export function Workspace({ app, editor, params }) {
  const [managing, setManaging] = useState(false);
  useAddress(app, editor, params);
  const { value: played, error, loading } = usePlayedGame(app, editor);
  const title = h(Title, { app, editor, onOpen: () => setManaging(true) });
  return h(
    Fragment,
    null,
    h(ErrorText, null, error ? messageOf(error) : ""),
    !loading && played !== false && h(Chapter, { app, editor, params, played: played ?? null, title }),
    managing && h(StudyDialog, { app, editor, onClose: () => setManaging(false) }),
  );
}

/** @param {Props & { played: Game | null, title: import("preact").ComponentChild }} props */
function Chapter({ app, editor, params, played, title }) {
  const { state, node } = editor;
  const { tree, path } = state;
  const phone = usePhone();
  const tabs = phone ? TABS : TABS.slice(1);
  const isGame = Boolean(played ?? params.pgn ?? tree.tags.Result !== "*");
  const tab = tabs.find(({ value }) => value === params.tab)?.value ?? (isGame ? "review" : phone ? "moves" : "engine");
  const [pen, setPen] = useState(/** @type {Shape["kind"] | null} */ (null));
  const [rating, onRating] = useRating(app);
  useKeys(editor);
  useSpeech(editor);

  const reviewing = useReview(app, editor, played, tab === "review");
  const { review } = reviewing;
  const lesson = useLesson(editor, review);
  const verdicts = review.state.review?.verdicts;
  const { timeControl } = review.game;
  const line = useMemo(
    () => ({ ...lineTo(tree.root, path), timeControl }),
    [editor.chapter.id, path.join(), node.fen, timeControl],
  );
  const asksEngine = tab === "engine" && !lesson.view;
  const answer = useAnswers(
    async function* (signal) {
      if (asksEngine) yield* analyse(app, line, rating, signal);
    },
    [asksEngine, line, rating, app.state.bot],
  );

  useLayoutEffect(() => document.querySelector(".panel-body")?.scrollTo(0, 0), [tab, Boolean(lesson.view)]);

  const stated = ["w", "b"].includes(params.color) ? /** @type {Color} */ (params.color) : null;
  const usual = played?.player ?? (tree.tags.Orientation === "black" ? "b" : turnOf(tree.root.fen));
  const orientation = lesson.view?.mover ?? stated ?? usual;
  /** @param {readonly string[]} moves */
  function play(moves) {
    try {
      editor.play(moves);
      playMoveSound(app, editor.node.san);
    } catch (error) {
      app.notify(messageOf(error), { kind: "error" });
    }
  }
  const onMove = (/** @type {string} */ uci) => (lesson.view ? lesson.play(uci) : play([uci]));

  const onMain = isMainLine(path);
  const glyph = GLYPHS.get(judgingNag(node, onMain ? verdicts?.[path.length - 1] : null) ?? 0)?.sign;
  const lastMove = path.length > 0 && node.uci !== NULL_MOVE.uci ? node.uci : null;
  const reviewed = tab === "review" && onMain ? verdicts?.[path.length] : null;
  const best = asksEngine && !answer.stale ? answer.value?.lines[0]?.line[0] : reviewed?.line[0];
  const shapes = shapesOf(node);
  const remark = tab === "review" && onMain ? remarkOn(review, verdicts?.[path.length - 1]) : null;
  const coached = remark?.shown.length ? remark.arrows : [];
  const hinted = best && coached.length === 0 && !shapes.some(({ uci }) => uci === best);
  const shown = lesson.view ?? {
    fen: node.fen,
    lastMove,
    arrows: [...(hinted ? [{ uci: best, kind: /** @type {const} */ ("model") }] : []), ...coached, ...shapes],
  };
  const drawing = tab === "notes" && !lesson.view ? pen : null;
  const board = h(Board, {
    fen: shown.fen,
    lastMove: shown.lastMove,
    arrows: shown.arrows,
    orientation,
    movable: "both",
    onMove,
    drawing: Boolean(drawing),
    onDraw: lesson.view
      ? undefined
      : ({ uci, kind }) => editor.draw(/** @type {Shape} */ ({ uci, kind: drawing ?? kind })),
    badge: !lesson.view && glyph && lastMove ? { square: lastMove.slice(2, 4), glyph } : null,
  });

  const playOn = href("play", { ...paramsOfLine(line), color: orientation, from: href("study", params) });
  const moves = h(
    "div",
    { class: "study-moves" },
    h(MoveTree, { editor, verdicts }),
    h(
      TreeTools,
      { editor },
      h(Button, { small: true, icon: "play", href: playOn }, `Play on as ${COLOR_NAMES[orientation]}`),
    ),
  );
  const asking = { app, line, rating, onRating, play };
  /** @type {Record<string, () => import("preact").ComponentChild>} */
  const panels = {
    moves: () => moves,
    review: () => h(ReviewPanel, { app, editor, orientation, ...reviewing, onLesson: lesson.open }),
    engine: () => h(EnginePanel, { ...asking, answer }),
    people: () => h(PeoplePanel, { ...asking, fen: node.fen, played: node.children[0]?.uci }),
    notes: () => h(Notes, { editor, pen, onPen: setPen }),
  };
  const onTab = (/** @type {string} */ value) => (lesson.close(), setParams({ tab: value }));
  const head = [
    !phone && moves,
    !(phone && lesson.view) && h(Tabs, { label: "Beside the board", options: tabs, value: tab, onChange: onTab }),
  ];
  const bar = h(
    Stepper,
    {
      canBack: path.length > 0 || Boolean(lesson.view),
      canForward: node.children.length > 0,
      onStep: (step) => lesson.step(step) || editor.step(step),
      onFlip: lesson.view ? undefined : () => setParams({ color: opposite(orientation) }),
    },
    h(MoveInput, { fen: shown.fen, onMove }),
  );
  return h(
    BoardLayout,
    { board, above: title, head: head.some(Boolean) && head, bar },
    lesson.view
      ? h(Lesson, { app, editor, review, lesson, view: lesson.view, faults: reviewing.faults })
      : panels[tab](),
  );
}
