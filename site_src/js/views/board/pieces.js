// The pieces, their animation, and moving them by mouse or touch: cm-chessboard, with its own squares made clear.

/** @import { Color } from "../../rules/moves.js" */
import { Chessboard } from "cm-chessboard/src/Chessboard.js";

const ANIMATION_MS = 170;

/**
 * @param {HTMLElement} host Already in the page.
 * @param {{ fen: string, orientation: Color }} start
 * @param {object} handlers
 * @param {(square: string) => boolean} handlers.onLift Whether the piece may be picked up.
 * @param {(square: string | null) => void} handlers.onOver
 * @param {(from: string, to: string) => "moved" | "taken" | null} handlers.onDrop "taken" if it was understood, but the piece is not now on `to`.
 * @param {() => void} handlers.onCancel
 */
export function mountPieces(host, { fen, orientation }, { onLift, onOver, onDrop, onCancel }) {
  const board = new Chessboard(host, {
    orientation,
    position: fen.split(" ")[0],
    style: { showCoordinates: false, animationDuration: ANIMATION_MS },
  });
  const stillness = matchMedia("(prefers-reduced-motion: reduce)");
  /** @type {{ placement: string, orientation: Color } | null} */
  let wanted = null;
  let queued = 0;
  let turning = false;
  let mounted = true;
  const release = () => void (mounted && board.cancelMoveInput());

  // A tap would otherwise be followed by a made-up mouse press, which picks up the piece that has just moved there.
  host.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());

  board.enableMoveInput(
    (/** @type {{ type: string, squareFrom: string, squareTo: string }} */ { type, squareFrom, squareTo }) => {
      if (type === "moveInputStarted") return onLift(squareFrom);
      if (type === "movingOverSquare") onOver(squareTo);
      if (type === "moveInputCanceled") onCancel();
      if (type !== "validateMoveInput") return true;
      const dragged = document.querySelector(".cm-chessboard-draggable-piece") !== null;
      const verdict = onDrop(squareFrom, squareTo);
      // The library ignores input while it plays a move, so it is left to play only the drop of a dragged piece.
      if (verdict === "moved" && dragged) return true;
      if (verdict) queueMicrotask(release);
      return false;
    },
  );

  /** The library queues every change, and its queue stalls in a hidden tab; so positions that nobody could see are skipped. */
  async function catchUp() {
    if (!mounted) return void (queued === 0 && board.destroy());
    if (!wanted || queued >= 3) return;
    const turn = !turning && wanted.orientation !== board.getOrientation();
    if (!turn && wanted.placement === board.getPosition()) return;
    queued++;
    if (turn) {
      turning = true;
      await Promise.all([board.setPosition(wanted.placement), board.setOrientation(wanted.orientation)]);
      turning = false;
    } else {
      await board.setPosition(wanted.placement, queued < 3 && !stillness.matches);
    }
    queued--;
    catchUp();
  }

  return {
    /** @param {string} fen @param {Color} orientation */
    draw(fen, orientation) {
      wanted = { placement: fen.split(" ")[0], orientation };
      catchUp();
    },
    release,
    /** The library throws if it is destroyed while it moves a piece, so that is left to end. */
    unmount() {
      release();
      mounted = false;
      queued++;
      setTimeout(() => (queued--, catchUp()), 2 * ANIMATION_MS);
    },
  };
}
