// The move list, the buttons and keys that step through moves, and the box for typing one.

/** @import { ComponentChildren } from "preact" */
/** @import { Nerf } from "../rules/tokens.js" */
import { h } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { turnOf } from "../game/record.js";
import { parseFen } from "../rules/fen.js";
import { parseMove } from "../rules/parse-move.js";
import { NERF_MARKS } from "../rules/tokens.js";
import { messageOf } from "../runtime/errors.js";
import { IconButton } from "./controls.js";

/** @typedef {"start" | "back" | "forward" | "end"} Step */

/** @type {Record<string, Step>} */
const STEP_KEYS = { Home: "start", ArrowLeft: "back", ArrowRight: "forward", End: "end" };

/**
 * @param {Step} step
 * @param {number} cursor
 * @param {number} length
 * @returns {number} Where it leads in a line of that many plies.
 */
export const stepped = (step, cursor, length) =>
  ({ start: 0, back: Math.max(cursor - 1, 0), forward: Math.min(cursor + 1, length), end: length })[step];

/**
 * @param {object} props
 * @param {string} props.startFen
 * @param {readonly { san: string, quality?: Nerf | null }[]} props.moves
 * @param {number} props.cursor How many of them the board shows.
 * @param {(ply: number) => void} props.onSelect
 */
export function MoveList({ startFen, moves, cursor, onSelect }) {
  const ref = useRef(/** @type {HTMLOListElement | null} */ (null));
  useEffect(() => {
    const [list, current] = [ref.current, ref.current?.querySelector("[tabindex='0']")];
    if (!list || !(current instanceof HTMLElement)) return;
    if (list.contains(document.activeElement)) current.focus({ preventScroll: true });
    // It scrolls the list alone, never the panel.
    const { offsetLeft, offsetTop, offsetHeight } = current;
    list.scrollTo(offsetLeft - list.clientWidth / 2, offsetTop - list.clientHeight / 2 + offsetHeight / 2);
  }, [cursor, moves.length]);

  const first = 2 * Number(startFen.split(" ")[5]) + (turnOf(startFen) === "b" ? 1 : 0);
  const items = moves.map(({ san, quality }, index) => {
    const [number, isWhites] = [Math.floor((first + index) / 2), (first + index) % 2 === 0];
    return h(
      "li",
      null,
      (isWhites || index === 0) && h("span", { class: "number" }, `${number}${isWhites ? "." : "…"}`),
      h(
        "button",
        {
          type: "button",
          class: quality ?? undefined,
          title: quality ?? undefined,
          // Only one move is a tab stop; the arrow keys reach the rest.
          tabIndex: index === Math.max(cursor - 1, 0) ? 0 : -1,
          "aria-current": index === cursor - 1 || undefined,
          onClick: () => onSelect(index + 1),
        },
        san + (quality ? NERF_MARKS[quality] : ""),
      ),
    );
  });
  return h("ol", { ref, class: "moves", "aria-label": "Moves" }, items);
}

/**
 * It also takes the arrow keys, Home and End.
 * @param {{ canBack: boolean, canForward: boolean, onStep: (step: Step) => void, onFlip?: () => void, children?: ComponentChildren }} props
 */
export function Stepper({ canBack, canForward, onStep, onFlip, children }) {
  const latest = useRef(onStep);
  latest.current = onStep;
  useLayoutEffect(() => {
    const onKey = (/** @type {KeyboardEvent} */ event) => {
      const { target, key, defaultPrevented, altKey, ctrlKey, metaKey, shiftKey } = event;
      if (!STEP_KEYS[key] || defaultPrevented || altKey || ctrlKey || metaKey || shiftKey) return;
      const idleMoveBox = target instanceof HTMLInputElement && target.id === "move-input" && target.value === "";
      const takesKeys = "input:not([type=checkbox]), textarea, select, dialog, [role=dialog]";
      if (!idleMoveBox && target instanceof Element && target.closest(takesKeys)) return;
      event.preventDefault();
      latest.current(STEP_KEYS[key]);
    };
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  }, []);
  return h(
    "div",
    { class: "stepper" },
    children,
    h(IconButton, { icon: "first", label: "First position", disabled: !canBack, onClick: () => onStep("start") }),
    h(IconButton, { icon: "back", label: "Previous move", disabled: !canBack, onClick: () => onStep("back") }),
    h(IconButton, { icon: "forward", label: "Next move", disabled: !canForward, onClick: () => onStep("forward") }),
    h(IconButton, { icon: "last", label: "Latest move", disabled: !canForward, onClick: () => onStep("end") }),
    onFlip && h(IconButton, { icon: "flip", label: "Flip the board", onClick: onFlip }),
  );
}

/**
 * What `read` or `onMove` throws is shown as the cause of a refusal.
 * @param {object} props
 * @param {string} props.fen
 * @param {(uci: string) => unknown} props.onMove
 * @param {(text: string) => string} [props.read] By default, as a legal move in that position.
 */
export function MoveInput({ fen, onMove, read = (text) => parseMove(parseFen(fen), text).uci }) {
  const ref = useRef(/** @type {HTMLInputElement | null} */ (null));
  const [refusal, setRefusal] = useState({ fen, cause: "" });
  const onSubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    const input = /** @type {HTMLInputElement} */ (ref.current);
    try {
      onMove(read(input.value));
      input.value = "";
    } catch (error) {
      setRefusal({ fen, cause: messageOf(error) });
      input.select();
    }
  };
  return h(
    "form",
    { class: "move-input", onSubmit },
    h("input", {
      ref,
      id: "move-input",
      placeholder: "Type a move",
      "aria-label": "Type a move",
      "aria-describedby": "move-error",
      autocomplete: "off",
      autocapitalize: "off",
      autoCorrect: "off",
      spellcheck: false,
      enterkeyhint: "go",
      onInput: () => setRefusal({ fen, cause: "" }),
    }),
    h("p", { class: "error", role: "alert", id: "move-error" }, refusal.fen === fen ? refusal.cause || null : null),
  );
}
