/** @import { Color } from "../../rules/moves.js" */
import { h } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { PIECE_NAMES } from "../../rules/pieces.js";
import { Piece } from "../icons.js";
import { placeOf } from "./arrows.js";

/**
 * Offers the four pieces on the pawn's file. Escape or a press elsewhere on the board cancels.
 * @param {{ square: string, color: Color, orientation: Color, onChoose: (kind: string) => void, onCancel: () => void }} props
 */
export function Promotion({ square, color, orientation, onChoose, onCancel }) {
  const ref = useRef(/** @type {HTMLDivElement | null} */ (null));
  const [column, row] = placeOf(square, orientation);
  useLayoutEffect(() => {
    const [dialog, focused] = [ref.current, document.activeElement];
    // The mouse press that opened it has yet to move the focus.
    setTimeout(() => dialog?.querySelector("button")?.focus({ preventScroll: true }));
    return () => {
      if (dialog?.contains(document.activeElement) && focused instanceof HTMLElement)
        focused.focus({ preventScroll: true });
    };
  }, []);

  const choices = [..."qnrb"].map((kind, index) => {
    const onKeyDown = (/** @type {KeyboardEvent} */ { key }) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[key];
      if (key === "Escape") onCancel();
      else if (step) ref.current?.querySelectorAll("button")[index + (row === 0 ? step : -step)]?.focus();
    };
    const style = { gridArea: `${row === 0 ? 1 + index : 8 - index} / ${1 + column}` };
    return h(
      "button",
      { type: "button", "aria-label": PIECE_NAMES[kind], style, onKeyDown, onClick: () => onChoose(kind) },
      h(Piece, { piece: color + kind }),
    );
  });
  const onPointerDown = (/** @type {Event} */ { target }) => target === ref.current && onCancel();
  return h("div", { ref, class: "promotion", role: "dialog", "aria-label": "Promote to", onPointerDown }, choices);
}
