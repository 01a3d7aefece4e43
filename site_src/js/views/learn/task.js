// What all tasks share: the board on which one is tried, and the card that says how it goes.

/** @import { ComponentChildren } from "preact" */
/** @import { CardInput } from "ts-fsrs" */
/** @import { App } from "../../app.js" */
/** @import { Attempt, Status } from "../../learn/attempt.js" */
/** @import { Note } from "../../learn/tasks.js" */
/** @import { Color } from "../../rules/moves.js" */
/** @import { Params } from "../router.js" */
import { signal } from "@preact/signals";
import { h } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { turnOf } from "../../game/record.js";
import { lineOf } from "../../learn/attempt.js";
import { opposite } from "../../rules/moves.js";
import { START_FEN } from "../../rules/position.js";
import { dueAt } from "../../storage/drills.js";
import { Board } from "../board/index.js";
import { Button } from "../controls.js";
import { Icon, Piece } from "../icons.js";
import { BoardLayout, Empty } from "../layout.js";
import { MoveInput, stepped, Stepper } from "../moves.js";
import { playMoveSound } from "../sound.js";
import { announce, spokenMove } from "../speech.js";

/**
 * @typedef {object} Daily What a part is given when it is a step of the daily set. It then shows its task and no more.
 * @property {ComponentChildren} head
 * @property {(next: () => unknown) => unknown} advance Calls `next` unless the step is over.
 */

/** @typedef {{ app: App, params?: Params, daily?: Daily }} PartProps */

export const DAY = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short" });

/** The note whose wrong move is on the board again, to show why it is wrong. */
const replayed = signal(/** @type {Note | null} */ (null));

/** @type {Partial<Record<Status, string>>} */
const GLYPHS = { right: "!", solved: "!", wrong: "?" };

/** @type {(attempt?: Attempt | null) => Note | null} */
const replayedIn = (attempt) => (attempt?.view.note === replayed.value ? replayed.value : null);

/**
 * @param {Pick<PartProps, "app" | "daily"> & { attempt?: Attempt | null, fen?: string, side?: Color, waiting?: boolean, children?: ComponentChildren }} props
 *   `fen` is shown from `side` while there is no attempt. While `waiting` for one there is no board, so that its pieces do not fly into place.
 */
export function TaskLayout({ app, daily, attempt, fen: resting = START_FEN, side, waiting, children }) {
  const { plies: played = [], status, note } = attempt?.view ?? {};
  const aside = replayedIn(attempt);
  const asidePlies = useMemo(
    () => attempt && aside?.shows && lineOf(attempt.startFen, [...attempt.progress.moves, ...aside.shows]).plies,
    [aside],
  );
  const plies = asidePlies || played;
  const here = asidePlies && attempt ? attempt.progress.moves.length + 1 : plies.length;
  const [looking, setLooking] = useState({ plies, cursor: here });
  const [flippedIn, setFlippedIn] = useState(/** @type {Attempt | null | undefined | false} */ (false));
  const cursor = looking.plies === plies ? looking.cursor : here;
  const fen = plies[cursor - 1]?.fen ?? attempt?.startFen ?? resting;
  const player = attempt?.player ?? side ?? turnOf(resting);
  const asking = attempt?.asking && cursor === played.length;

  const heard = useRef({ attempt, length: played.length });
  useLayoutEffect(() => {
    const last = played.at(-1);
    if (last && (attempt !== heard.current.attempt || played.length > heard.current.length)) {
      playMoveSound(app, last.san);
      announce(spokenMove(last.san));
    }
    heard.current = { attempt, length: played.length };
  }, [attempt, played.length]);

  /** @param {string} uci */
  function onMove(uci) {
    if (!asking) throw new Error("No move is asked for in this position.");
    attempt?.play(uci);
  }

  const glyph = cursor === here && turnOf(fen) !== player && status && GLYPHS[status];
  const board = h(Board, {
    fen,
    orientation: flippedIn === attempt ? opposite(player) : player,
    lastMove: plies[cursor - 1]?.uci,
    movable: asking ? player : null,
    onMove,
    arrows: cursor === here && (aside || !note?.shows) ? note?.arrows : [],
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
  return h(BoardLayout, { board: !waiting && board, bar, head: daily?.head }, children);
}

/** @type {(attempt: Attempt, task: string) => string} */
const promptOf = ({ view, progress }, task) =>
  ({
    start: task,
    hinting: "Looking for a hint…",
    hinted: task,
    checking: "Checking your move…",
    unchecked: "That could not be checked. Try it again.",
    wrong: "That is not it. Try again.",
    other: "Find the other move.",
    right: "Right. Keep going.",
    lost: "That one got away.",
    solved: progress.clean ? "Solved!" : "Solved, though not at the first try.",
  })[view.status];

/**
 * @param {object} props
 * @param {Attempt | null} props.attempt Null while it is being made ready.
 * @param {Color} props.player
 * @param {string} props.task
 * @param {string | false | null} [props.lesson] Shown while the attempt has nothing to say.
 * @param {unknown[]} props.facts Those that are not false or empty.
 * @param {string} props.nextLabel
 * @param {() => unknown} props.onNext
 * @param {{ label: string, onClick: () => unknown }} props.after What there is to do with it once it has ended.
 * @param {Daily} [props.daily]
 */
export function TaskCard({ attempt, player, task, lesson, facts, nextLabel, onNext, after, daily }) {
  const { status = "start", note, hintsLeft } = attempt?.view ?? {};
  const ended = attempt?.progress.ended;
  const card = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => card.current?.parentElement?.scrollTo(0, 0), [attempt]);
  const icon = ["solved", "right"].includes(status) ? "check" : ["wrong", "lost"].includes(status) ? "close" : null;
  const hintLabel = status !== "hinted" ? "Hint" : hintsLeft === 2 ? "Show the piece" : "Show the move";
  const aside = replayedIn(attempt);
  const why = {
    small: true,
    kind: /** @type {const} */ ("soft"),
    onClick: () => (replayed.value = aside ? null : (note ?? null)),
  };
  return h(
    "section",
    { class: "learn-task", "data-status": status, ref: card },
    h("span", { class: "learn-mark" }, icon ? h(Icon, { name: icon }) : h(Piece, { piece: `${player}k` })),
    h(
      "div",
      { class: "learn-heading" },
      h(
        "h3",
        { id: "learn-prompt", "aria-live": "polite" },
        attempt ? promptOf(attempt, task) : "Checking the answer…",
      ),
      h("p", { class: "muted small", id: "learn-about" }, facts.filter(Boolean).join(" · ")),
    ),
    h(
      "div",
      { class: "learn-note" },
      h("p", { id: "learn-note", "aria-live": "polite" }, note?.text ?? lesson),
      note?.shows && h(Button, why, aside ? "Back" : "Show me"),
    ),
    h(
      "div",
      { class: "pair" },
      ended
        ? h(Button, { onClick: after.onClick }, after.label)
        : h(
            Button,
            { icon: "hint", disabled: !attempt || (status === "hinted" && !hintsLeft), onClick: () => attempt?.hint() },
            hintLabel,
          ),
      h(
        Button,
        { kind: ended ? "primary" : undefined, onClick: () => (daily ? daily.advance(onNext) : onNext()) },
        daily ? (ended ? "Next" : "Skip") : nextLabel,
      ),
    ),
  );
}

/** @param {{ onNext: () => unknown }} props For a step of the daily set that turns out to have no task left. */
export const StepOver = ({ onNext }) =>
  h(Empty, { title: "Nothing more is due here" }, h(Button, { kind: "primary", onClick: onNext }, "Next"));

/** @param {{ card?: CardInput, cleared?: boolean, solved?: boolean }} props When something that is scheduled comes back. */
export function Standing({ card, cleared, solved }) {
  const waiting = dueAt({ card }) > Date.now();
  const text = cleared ? "Fine" : waiting ? DAY.format(dueAt({ card })) : card || solved ? "Due" : "New";
  return h("span", { class: "learn-tag", "data-standing": text }, text);
}

/** @type {(card?: CardInput) => string | false} */
export const againOn = (card) => dueAt({ card }) > Date.now() && `Again on ${DAY.format(dueAt({ card }))}`;

/** @type {(session: { current: import("@preact/signals").Signal<{ attempt: Attempt | null } | null> }) => boolean} */
export const hasEnded = ({ current }) => Boolean(current.peek()?.attempt?.progress.ended);
