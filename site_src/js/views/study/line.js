import { h } from "preact";
import { numberedLine } from "../../game/record.js";
import { sansFrom } from "../../review/lines.js";

/**
 * A line of the judge's. A press on a move plays the line up to it.
 * @param {{ fen: string, moves: readonly string[], from?: number, play: (moves: readonly string[]) => void }} props
 */
export function LineOfMoves({ fen, moves, from = 0, play }) {
  const written = numberedLine(fen, sansFrom(fen, moves))
    .replace("...", "…")
    .split(/(?<![.…]) /);
  const buttons = written.map((text, ply) =>
    h("button", { type: "button", class: "study-move", onClick: () => play(moves.slice(0, ply + 1)) }, text),
  );
  return h("span", { class: "study-line" }, buttons.slice(from));
}
