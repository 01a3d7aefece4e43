// A review written into a game's tree: evals, marks and better lines, as Lichess writes them.

/** @import { Tree } from "../study/reading.js" */
/** @import { Review } from "./judge.js" */
import { turnOf } from "../game/record.js";
import { MATE, MAX_CP } from "../rules/score.js";
import { GLYPH_GROUPS, QUALITY_NAGS } from "../study/notes.js";
import { changed, mainPath, nodeAt, withMoves } from "../study/tree.js";

const FAULT_NAMES = { inaccuracy: "Inaccuracy", mistake: "Mistake", blunder: "Blunder" };

/** @param {number} whiteScore */
function evalCommand(whiteScore) {
  const size = Math.abs(whiteScore);
  if (size === MATE) return "";
  return `[%eval ${size > MAX_CP ? `#${Math.sign(whiteScore) * (MATE - size)}` : (whiteScore / 100).toFixed(2)}]`;
}

/**
 * @param {Tree} tree Its own notes stay, and so does a glyph that judges a move.
 * @param {Pick<Review, "scores" | "verdicts">} review Of its main line.
 * @returns {Tree}
 */
export function annotated({ tags, root }, { scores, verdicts }) {
  for (const [ply, verdict] of verdicts.entries()) {
    const fault = verdict && verdict.quality !== "good" ? verdict.quality : null;
    let remark = "";
    if (fault && verdict && verdict.line.length > 0 && verdict.line[0] !== verdict.uci) {
      const better = withMoves({ root, path: mainPath(ply) }, verdict.line);
      root = better.root;
      remark = `${FAULT_NAMES[fault]}. ${nodeAt(root, better.path.slice(0, ply + 1)).san} was best.`;
    }
    root = changed(root, mainPath(ply + 1), ({ fen, nags, comments }) => {
      const score = scores[ply + 1];
      const command = score === null ? "" : evalCommand(turnOf(fen) === "w" ? score : -score);
      const own = comments.map((comment) => comment.replace(/\[%eval[^\]]*\]/g, "").trim());
      const judged = nags.some((nag) => GLYPH_GROUPS[0].includes(nag));
      return {
        nags: fault && !judged ? [QUALITY_NAGS[fault], ...nags] : nags,
        comments: [[command, ...own, own.join().includes(remark) ? "" : remark].filter(Boolean).join(" ")].filter(
          Boolean,
        ),
      };
    });
  }
  return { tags, root };
}
