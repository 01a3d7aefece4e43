// The board. It shows the position that it is given, offers the legal moves, and reports the one that is made.

/** @import { Color } from "../../rules/moves.js" */
import { h } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { parseFen } from "../../rules/fen.js";
import { makeUci } from "../../rules/moves.js";
import { piecesOf, premoveTargets, SQUARES } from "../../rules/pieces.js";
import { classes } from "../controls.js";
import { Arrows, placeOf } from "./arrows.js";
import { mountPieces } from "./pieces.js";
import { Promotion } from "./promotion.js";
import { Squares } from "./squares.js";

/** @typedef {import("./arrows.js").Arrow} Arrow */

/**
 * @typedef {object} BoardProps
 * @property {string} fen If it is the same after `onMove`, the piece goes back.
 * @property {Color} [orientation]
 * @property {string | null} [lastMove] As UCI, like every move here.
 * @property {Color | "both" | null} [movable] Whose moves may be made.
 * @property {(uci: string) => unknown} [onMove]
 * @property {string | null} [premove]
 * @property {(uci: string | null) => void} [onPremove] With it, a move may be chosen out of turn, and cancelled.
 * @property {readonly Arrow[]} [arrows]
 * @property {(arrow: Arrow) => void} [onDraw] Without it, the board keeps what is drawn until the position changes.
 * @property {boolean} [drawing] Whether a finger or the left button draws, and moves no piece.
 * @property {readonly number[] | null} [heat] A weight from 0 to 1 for each square, a1 to h8.
 * @property {{ square: string, glyph: string } | null} [badge]
 */

/** @type {Record<string, string>} Castling may also be played by moving the king onto its rook. */
const CASTLING_BY_ROOK = { e1h1: "g1", e1a1: "c1", e8h8: "g8", e8a8: "c8" };

/** @type {(uci: string | null | undefined) => string[]} */
const endsOf = (uci) => (uci ? [uci.slice(0, 2), uci.slice(2, 4)] : []);

/** @param {BoardProps} props */
export function Board(props) {
  const { fen, orientation = "w", lastMove, movable, onMove, premove, onPremove, arrows = [], heat, badge } = props;
  const position = useMemo(() => parseFen(fen), [fen]);
  const premoving = Boolean(onPremove && movable && movable !== "both" && movable !== position.turn);
  const [lifted, setLifted] = useState(/** @type {{ square: string, over: string | null } | null} */ (null));
  const [promoting, setPromoting] = useState(/** @type {string | null} */ (null));
  const drawn = useDrawing(props);

  /** @param {string} from @returns {string[] | null} Null unless the piece may be picked up. */
  function targetsOf(from) {
    const color = piecesOf(fen).get(from)?.[0];
    if (!color || props.drawing || (movable !== "both" && movable !== color)) return null;
    if (premoving) return premoveTargets(fen, from);
    if (color !== position.turn) return null;
    return position
      .legalMoves()
      .map(makeUci)
      .flatMap((uci) => (uci.startsWith(from) ? [uci.slice(2, 4)] : []));
  }

  /** @param {string} square */
  function lift(square) {
    const allowed = targetsOf(square) !== null;
    if (allowed) setLifted({ square, over: null });
    return allowed;
  }

  /** @param {string} from @param {string} onto @returns {"moved" | "taken" | null} */
  function drop(from, onto) {
    const [piece, occupant] = [from, onto].map((square) => piecesOf(fen).get(square) ?? "");
    const to = (piece[1] === "k" && occupant === `${piece[0]}r` && CASTLING_BY_ROOK[from + onto]) || onto;
    setLifted(null);
    if (!targetsOf(from)?.includes(to)) return null;
    const promotes = piece[1] === "p" && "18".includes(to[1]);
    if (premoving) onPremove?.(from + to + (promotes ? "q" : ""));
    else if (promotes) setPromoting(from + to);
    else onMove?.(from + to);
    return premoving || promotes || to !== onto ? "taken" : "moved";
  }

  const targets = lifted && targetsOf(lifted.square);
  const selected = targets ? lifted.square : null;
  const pieces = usePieces(fen, orientation, {
    onLift: lift,
    onOver: (over) => setLifted((now) => now && { ...now, over }),
    onDrop: drop,
    onCancel: () => setLifted(null),
  });
  useLayoutEffect(() => {
    if (!lifted || targets) return;
    setLifted(null);
    pieces.release();
  });
  useLayoutEffect(() => setPromoting(null), [fen, orientation, movable]);

  const marks = {
    last: endsOf(lastMove),
    check: position.inCheck() ? [SQUARES[position.kingSquare(position.turn)]] : [],
    premove: endsOf(premove),
    selected: [selected],
    target: targets ?? [],
    over: targets?.filter((square) => square === lifted?.over) ?? [],
  };
  const onChoose = (/** @type {string} */ square) =>
    void ((selected && drop(selected, square)) || (square !== selected && lift(square)) || setLifted(null));
  return h(
    "div",
    {
      id: "board",
      class: classes(premoving && "premoving", props.drawing && "drawing"),
      onPointerDown: () => premove && onPremove?.(null),
    },
    h(Squares, { fen, orientation, marks, heat, onChoose, onCancel: () => setLifted(null) }),
    h("div", { ref: pieces.host, class: "pieces-host", "aria-hidden": true, ...drawn.listeners }),
    h(Arrows, { arrows: [...arrows, ...drawn.arrows], orientation }),
    badge && h(Badge, { ...badge, orientation }),
    promoting &&
      h(Promotion, {
        square: promoting.slice(2),
        color: position.turn,
        orientation,
        onChoose: (kind) => (setPromoting(null), onMove?.(promoting + kind)),
        onCancel: () => setPromoting(null),
      }),
  );
}

/** @param {{ square: string, glyph: string, orientation: Color }} props */
function Badge({ square, glyph, orientation }) {
  const [column, row] = placeOf(square, orientation);
  const style = { "--column": column, "--row": row };
  return h("span", { class: "badge", "data-glyph": glyph, style, "aria-hidden": true }, glyph);
}

/**
 * Keeps the library's pieces in step with each drawing of the board.
 * @param {string} fen
 * @param {Color} orientation
 * @param {Parameters<typeof mountPieces>[2]} handlers
 */
function usePieces(fen, orientation, handlers) {
  const host = useRef(/** @type {HTMLDivElement | null} */ (null));
  const pieces = useRef(/** @type {ReturnType<typeof mountPieces> | null} */ (null));
  const latest = useRef(handlers);
  latest.current = handlers;
  useLayoutEffect(() => {
    pieces.current = mountPieces(
      /** @type {HTMLElement} */ (host.current),
      { fen, orientation },
      {
        onLift: (square) => latest.current.onLift(square),
        onOver: (square) => latest.current.onOver(square),
        onDrop: (from, to) => latest.current.onDrop(from, to),
        onCancel: () => latest.current.onCancel(),
      },
    );
    return pieces.current.unmount;
  }, []);
  useLayoutEffect(() => pieces.current?.draw(fen, orientation));
  return { host, release: () => pieces.current?.release() };
}

/**
 * A drag with the right button draws an arrow and a click a ring. Shift and Alt choose its colour, as on Lichess.
 * @param {BoardProps} props
 */
function useDrawing({ fen, onDraw, drawing }) {
  const [arrows, setArrows] = useState(/** @type {readonly Arrow[]} */ ([]));
  const from = useRef(/** @type {string | null} */ (null));
  useLayoutEffect(() => setArrows((drawn) => (drawn.length > 0 ? [] : drawn)), [fen]);
  // A finger's events all go to the square that it first touched.
  const squareOf = (/** @type {MouseEvent} */ { button, clientX, clientY }) =>
    button === 2 || drawing ? (document.elementFromPoint(clientX, clientY)?.getAttribute("data-square") ?? null) : null;

  /** @param {MouseEvent} event */
  function onPointerUp(event) {
    const to = squareOf(event);
    if (!from.current || !to) return;
    const [uci, { shiftKey, altKey }] = [from.current + to, event];
    const kind = shiftKey ? (altKey ? "yellow" : "red") : altKey ? "blue" : "green";
    if (onDraw) return onDraw({ uci, kind });
    const others = arrows.filter((arrow) => arrow.uci !== uci);
    setArrows(arrows.some((arrow) => arrow.uci === uci && arrow.kind === kind) ? others : [...others, { uci, kind }]);
  }

  const onPointerDown = (/** @type {MouseEvent} */ event) => void (from.current = squareOf(event));
  return { arrows, listeners: { onPointerDown, onPointerUp } };
}
