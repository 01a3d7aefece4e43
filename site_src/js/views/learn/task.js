// What a puzzle and a drill share: the board on which it is tried, and the card that says how it goes.

/** @import { ComponentChildren } from "preact" */
/** @import { App } from "../../app.js" */
/** @import { Attempt } from "../../learn/attempt.js" */
import { h } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { turnOf } from "../../game/record.js";
import { opposite } from "../../rules/moves.js";
import { START_FEN } from "../../rules/position.js";
import { Board } from "../board/index.js";
import { Button } from "../controls.js";
import { Icon, Piece } from "../icons.js";
import { BoardLayout } from "../layout.js";
import { MoveInput, stepped, Stepper } from "../moves.js";
import { playMoveSound } from "../sound.js";
import { announce, spokenMove } from "../speech.js";

/** @typedef {{ app: App }} PartProps */

/**
 * @param {PartProps & { attempt?: Attempt | null, fen?: string, waiting?: boolean, children?: ComponentChildren }} props `fen` is shown
 *   while there is no attempt. While `waiting` for one there is no board, so that its pieces do not fly into place.
 */
export function TaskLayout({ app, attempt, fen: resting = START_FEN, waiting, children }) {
  const plies = attempt?.plies ?? [];
  const [looking, setLooking] = useState({ plies, cursor: 0 });
  const [flippedIn, setFlippedIn] = useState(/** @type {Attempt | null | undefined | false} */ (false));
  const cursor = looking.plies === plies ? looking.cursor : plies.length;
  const fen = plies[cursor - 1]?.fen ?? attempt?.startFen ?? resting;
  const player = attempt?.player ?? turnOf(resting);
  const wanted = cursor === plies.length ? attempt?.wanted : null;

  const heard = useRef({ attempt, length: plies.length });
  useLayoutEffect(() => {
    const last = plies.at(-1);
    if (last && (attempt !== heard.current.attempt || plies.length > heard.current.length)) {
      playMoveSound(app, last.san);
      announce(spokenMove(last.san));
    }
    heard.current = { attempt, length: plies.length };
  }, [attempt, plies.length]);

  /** @param {string} uci */
  function onMove(uci) {
    if (!wanted) throw new Error("No move is asked for in this position.");
    attempt?.play(uci);
  }

  const glyph = cursor === plies.length && turnOf(fen) !== player && attempt && GLYPHS[attempt.status];
  const board = h(Board, {
    fen,
    orientation: flippedIn === attempt ? opposite(player) : player,
    lastMove: plies[cursor - 1]?.uci,
    movable: wanted ? player : null,
    onMove,
    arrows: wanted && attempt?.status === "shown" ? [{ uci: wanted, kind: "good" }] : [],
    badge: glyph ? { square: plies[cursor - 1].uci.slice(2, 4), glyph } : null,
  });
  const bar = h(
    Stepper,
    {
      canBack: cursor > 0,
      canForward: cursor < plies.length,
      onStep: (step) => setLooking({ plies, cursor: stepped(step, cursor, plies.length) }),
      onFlip: () => setFlippedIn(flippedIn !== attempt && attempt),
    },
    h(MoveInput, { fen, onMove }),
  );
  return h(BoardLayout, { board: !waiting && board, bar }, children);
}

/** @type {Partial<Record<Attempt["status"], string>>} */
const GLYPHS = { right: "!", solved: "!", wrong: "?" };

/** @type {(attempt: Attempt, task: string) => string} */
function promptOf({ status, clean, wanted }, task) {
  const move = wanted ?? "";
  return {
    start: task,
    checking: "Checking your move…",
    unchecked: "That move could not be checked. Try it again.",
    shown: `Play ${move.slice(0, 2)} to ${move.slice(2, 4)}${move[4] ? `, promoting to ${move[4].toUpperCase()}` : ""}.`,
    wrong: "That is not it. Try again.",
    right: "Right. Keep going.",
    solved: clean ? "Solved!" : "Solved, though not at the first try.",
  }[status];
}

/**
 * @param {object} props
 * @param {Attempt | null} props.attempt Null while it is being made ready.
 * @param {import("../../rules/moves.js").Color} props.player
 * @param {string} props.task
 * @param {string} props.about
 * @param {string} props.nextLabel
 * @param {() => unknown} props.onNext
 * @param {() => unknown} props.onStudy
 * @param {string} props.studyLabel
 */
export function TaskCard({ attempt, player, task, about, nextLabel, onNext, onStudy, studyLabel }) {
  const status = attempt?.status ?? "start";
  const solved = status === "solved";
  const card = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => card.current?.parentElement?.scrollTo(0, 0), [attempt]);
  const icon = solved || status === "right" ? "check" : status === "wrong" ? "close" : null;
  return h(
    "section",
    { class: "learn-task", "data-status": status, ref: card },
    h("span", { class: "learn-mark" }, icon ? h(Icon, { name: icon }) : h(Piece, { piece: `${player}k` })),
    h(
      "div",
      null,
      h(
        "h3",
        { id: "learn-prompt", "aria-live": "polite" },
        attempt ? promptOf(attempt, task) : "Checking the answer…",
      ),
      h("p", { class: "muted small", id: "learn-about" }, about),
    ),
    h(
      "div",
      { class: "pair" },
      solved
        ? h(Button, { onClick: onStudy }, studyLabel)
        : h(Button, { icon: "hint", disabled: !attempt, onClick: () => attempt?.reveal() }, "Show the move"),
      h(Button, { kind: solved ? "primary" : undefined, onClick: onNext }, nextLabel),
    ),
  );
}
