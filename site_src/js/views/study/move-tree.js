// The moves of a chapter, with their variations, glyphs and comments, and the buttons that reshape them.

/** @import { ComponentChild } from "preact" */
/** @import { Verdict } from "../../review/marks.js" */
/** @import { Editor } from "../../study/editor.js" */
/** @import { Node } from "../../study/tree.js" */
import { h } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { moveNumber, turnOf } from "../../game/record.js";
import { GLYPH_GROUPS, GLYPHS, QUALITY_NAGS, textOf } from "../../study/notes.js";
import { countMoves, nodesAlong, pathTo } from "../../study/tree.js";
import { IconButton } from "../controls.js";

/** A larger tree shows only the start of the variations that are not in view, and only the plies near the one that is. */
const MAX_UNFOLDED_MOVES = 500;
const [FOLDED_PLIES, NEAR_PLIES] = [3, 30];

/**
 * @param {Node} node
 * @param {Verdict | null} [verdict] The review's.
 * @returns {number | undefined} The glyph that judges the move: the annotator's, or else the review's.
 */
export const judgingNag = ({ nags }, verdict) =>
  nags.find((nag) => GLYPH_GROUPS[0].includes(nag)) ??
  (verdict && verdict.quality !== "good" ? QUALITY_NAGS[verdict.quality] : undefined);

/** @param {{ editor: Editor, verdicts?: readonly (Verdict | null)[] }} props The verdicts are on the main line. */
export function MoveTree({ editor, verdicts = [] }) {
  const { tree, path } = editor.state;
  const { root, tags } = tree;
  const ref = useRef(/** @type {HTMLDivElement | null} */ (null));
  const folded = useMemo(() => countMoves(root) > MAX_UNFOLDED_MOVES, [root]);
  const way = nodesAlong(root, path);
  const current = way[path.length];
  const stretch = Math.floor(path.length / NEAR_PLIES);
  const isNear = (/** @type {number} */ ply) => !folded || Math.abs(Math.floor(ply / NEAR_PLIES) - stretch) <= 1;
  useEffect(() => keepInView(ref.current), [current]);

  const select = (/** @type {Node} */ node) => editor.goTo(pathTo(root, node) ?? []);
  const gap = (/** @type {Node} */ node) =>
    h("button", { type: "button", tabIndex: -1, "aria-label": "More moves", onClick: () => select(node) }, "…");
  const words = (/** @type {readonly string[]} */ comments) => {
    const text = comments.length > 0 && textOf(comments);
    return text ? [h("span", { class: "comment" }, text)] : [];
  };

  /** @type {(node: Node, number: string, verdict?: Verdict | null) => ComponentChild} */
  function move(node, number, verdict) {
    const judging = judgingNag(node, verdict);
    const others = node.nags.filter((nag) => nag !== judging).map((nag) => ` ${GLYPHS.get(nag)?.sign ?? `$${nag}`}`);
    const glyph = GLYPHS.get(judging ?? 0);
    const stop = node === current || (path.length === 0 && node === root.children[0]);
    const state = { tabIndex: stop ? 0 : -1, "aria-current": node === current || undefined };
    return h(
      "button",
      { type: "button", ...state, "data-nag": judging, title: glyph?.name, onClick: () => select(node) },
      number && h("span", { class: "number" }, number),
      node.san + (glyph?.sign ?? "") + others.join(""),
    );
  }

  /** @type {(parent: Node, index: number, ply: number, main: boolean) => ComponentChild[]} From that child to the line's end. */
  function line(parent, index, ply, main) {
    const open = main || !folded || way[ply + 1] === parent.children[index];
    const [parts, last] = [/** @type {ComponentChild[]} */ ([]), open ? Infinity : ply + FOLDED_PLIES];
    let [interrupted, skipping] = [true, false];
    for (let node = parent.children[index]; node; [parent, node, index] = [node, node.children[0], 0], ply++) {
      if (ply === last) return [...parts, gap(node)];
      const shown = !open || isNear(ply);
      if (shown) {
        const number = interrupted || turnOf(parent.fen) === "w" ? moveNumber(parent.fen) : "";
        const comment = open ? words(node.comments) : [];
        parts.push(...words(node.startingComments), move(node, number, main ? verdicts[ply] : null), ...comment);
        interrupted = comment.length > 0;
      } else if (!skipping) parts.push(gap(node));
      [skipping, interrupted] = [!shown, interrupted || !shown];
      for (let other = 1; open && index === 0 && other < parent.children.length; other++) {
        if (!shown && way[ply + 1] !== parent.children[other]) continue;
        const variation = line(parent, other, ply, false);
        parts.push(h("div", { class: "variation", role: "group", "aria-label": "Variation" }, variation));
        interrupted = true;
      }
    }
    return parts;
  }

  return h(
    "div",
    {
      ref,
      class: "study-tree",
      role: "group",
      "aria-label": "Moves",
      tabIndex: root.children.length > 0 ? undefined : 0,
    },
    words(root.comments),
    line(root, 0, 0, true),
    tags.Result !== "*" && h("span", { class: "result" }, tags.Result.replaceAll("1/2", "½")),
    root.children.length === 0 &&
      h("p", { class: "muted" }, "Move a piece to begin. Go back and play another for a variation."),
  );
}

/** @param {HTMLElement | null} tree It scrolls alone, never the panel. */
function keepInView(tree) {
  const move = tree?.querySelector("[tabindex='0']");
  if (!tree || !(move instanceof HTMLElement)) return;
  if (tree.contains(document.activeElement)) move.focus({ preventScroll: true });
  const top = move.offsetTop - tree.scrollTop;
  if (top < 0 || top + 2 * move.offsetHeight > tree.clientHeight)
    tree.scrollTo(0, move.offsetTop - tree.clientHeight / 3);
}

/** @param {{ editor: Editor, children?: import("preact").ComponentChildren }} props */
export function TreeTools({ editor, children }) {
  const { can } = editor;
  return h(
    "div",
    { class: "study-tools" },
    h(IconButton, { icon: "undo", label: "Undo", disabled: !can.undo, onClick: () => editor.undo() }),
    h(IconButton, { icon: "redo", label: "Redo", disabled: !can.redo, onClick: () => editor.redo() }),
    h(IconButton, {
      icon: "up",
      label: "Promote the variation",
      disabled: !can.promote,
      onClick: () => editor.promote(),
    }),
    h(IconButton, { icon: "trash", label: "Delete from here", disabled: !can.delete, onClick: () => editor.delete() }),
    children,
  );
}
