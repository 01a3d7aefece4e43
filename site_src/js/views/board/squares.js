// The squares under the pieces. They carry the marks, and are the board that a keyboard or a screen reader uses.

/** @import { Color } from "../../rules/moves.js" */
import { h } from "preact";
import { useRef, useState } from "preact/hooks";
import { COLOR_NAMES } from "../../rules/moves.js";
import { PIECE_NAMES, piecesOf, SQUARES } from "../../rules/pieces.js";

/** @typedef {Record<"last" | "check" | "selected" | "target" | "premove" | "over", readonly (string | null)[]>} Marks */

/** @type {Record<string, number[]>} Files and ranks, as White sees them. */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const LINES = [0, 1, 2, 3, 4, 5, 6, 7];

/**
 * @param {object} props
 * @param {string} props.fen
 * @param {Color} props.orientation
 * @param {Marks} props.marks
 * @param {readonly number[] | null} [props.heat]
 * @param {(square: string) => void} props.onChoose
 * @param {() => void} props.onCancel
 */
export function Squares({ fen, orientation, marks, heat, onChoose, onCancel }) {
  const ref = useRef(/** @type {HTMLDivElement | null} */ (null));
  const [tabStop, setTabStop] = useState("e2");
  const [pieces, lines] = [piecesOf(fen), orientation === "w" ? LINES : LINES.toReversed()];

  /** @param {KeyboardEvent} event @param {number} file @param {number} rank */
  function onKey(event, file, rank) {
    const step = STEPS[event.key]?.map((way) => (orientation === "w" ? way : -way));
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (step) {
      const within = (/** @type {number} */ line) => Math.max(0, Math.min(7, line));
      const next = ref.current?.querySelector(
        `[data-at=${SQUARES[within(file + step[0]) + 8 * within(rank + step[1])]}]`,
      );
      if (next instanceof HTMLElement) next.focus();
    } else if (event.key === "Enter" || event.key === " ") onChoose(SQUARES[8 * rank + file]);
    else if (event.key === "Escape") onCancel();
    else return;
    event.preventDefault();
  }

  /** @param {number} file @param {number} rank */
  function cell(file, rank) {
    const square = SQUARES[8 * rank + file];
    const piece = pieces.get(square);
    const names = Object.entries(marks).flatMap(([name, squares]) => (squares.includes(square) ? [name] : []));
    const content = piece
      ? `${COLOR_NAMES[/** @type {Color} */ (piece[0])].toLowerCase()} ${PIECE_NAMES[piece[1]]}`
      : "empty";
    return h(
      "div",
      {
        key: file,
        role: "gridcell",
        class: (file + rank) % 2 ? "light" : "dark",
        style: heat ? { "--heat": heat[8 * rank + file].toFixed(2) } : undefined,
        tabIndex: square === tabStop ? 0 : -1,
        "data-at": square,
        "data-marks": [...names, ...(piece ? ["occupied"] : [])].join(" ") || undefined,
        "aria-label": `${square}, ${content}${names.includes("target") ? ", possible move" : ""}`,
        "aria-selected": names.includes("selected") || undefined,
        onClick: () => onChoose(square),
        onFocus: () => setTabStop(square),
        onKeyDown: (/** @type {KeyboardEvent} */ event) => onKey(event, file, rank),
      },
      file === lines[0] && h("span", { class: "rank", "data-text": square[1], "aria-hidden": true }),
      rank === lines[0] && h("span", { class: "file", "data-text": square[0], "aria-hidden": true }),
    );
  }

  const row = (/** @type {number} */ rank) =>
    h(
      "div",
      { key: rank, role: "row" },
      lines.map((file) => cell(file, rank)),
    );
  return h(
    "div",
    { ref, class: "squares", role: "grid", "aria-label": "Chessboard", "aria-describedby": "board-help" },
    lines.toReversed().map(row),
  );
}
