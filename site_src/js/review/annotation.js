// A review written into a game's tree: evals, marks and better lines as Lichess writes them, and the coach's words and arrows.

/** @import { Explanation } from "../coach/explain.js" */
/** @import { Line } from "./engine.js" */
/** @import { Tree } from "../study/reading.js" */
/** @import { Review } from "./judge.js" */
import { callsForWords, explain } from "../coach/explain.js";
import { turnOf } from "../game/record.js";
import { MATE, MAX_CP } from "../rules/score.js";
import { GLYPH_GROUPS, QUALITY_NAGS } from "../study/notes.js";
import { changed, mainPath, withMoves } from "../study/tree.js";

/** @type {Record<string, string>} */
const SHAPE_COLORS = { good: "G", blue: "B", yellow: "Y" };
const FAULT_NAMES = { inaccuracy: "Inaccuracy", mistake: "Mistake", blunder: "Blunder" };

/** @param {number} whiteScore */
function evalCommand(whiteScore) {
  const size = Math.abs(whiteScore);
  if (size === MATE) return "";
  return `[%eval ${size > MAX_CP ? `#${Math.sign(whiteScore) * (MATE - size)}` : (whiteScore / 100).toFixed(2)}]`;
}

/** @type {(name: "cal" | "csl", arrows: Explanation["arrows"]) => string} */
function shapesCommand(name, arrows) {
  const shapes = arrows.map(
    ({ uci, kind = "bad" }) => (SHAPE_COLORS[kind] ?? "R") + uci.slice(name === "csl" ? 2 : 0, 4),
  );
  return shapes.length > 0 ? `[%${name} ${shapes.join(",")}]` : "";
}

/** @type {(explanation: Explanation) => string[]} Those that belong on the board after the move. */
function shapeCommands({ shown, arrows }) {
  const isRing = (/** @type {{ uci: string }} */ { uci }) => uci.startsWith(uci.slice(2, 4));
  const [rings, others] = [arrows.filter(isRing), arrows.filter((arrow) => !isRing(arrow))];
  return shown.length > 0 ? [shapesCommand("csl", rings), shapesCommand("cal", others)] : [];
}

/**
 * @param {Tree} tree Its own notes stay, and so does a glyph that judges a move.
 * @param {Line} game Its main line.
 * @param {Pick<Review, "scores" | "verdicts">} review Of that.
 * @returns {Tree}
 */
export function annotated({ tags, root }, game, { scores, verdicts }) {
  for (const [ply, verdict] of verdicts.entries()) {
    const fault = verdict && verdict.quality !== "good" ? verdict.quality : null;
    const words = verdict && callsForWords(game, verdict) ? explain(game, verdict) : null;
    const remark = words ? [fault && `${FAULT_NAMES[fault]}.`, words.text].filter(Boolean).join(" ") : "";
    if (words && verdict && words.better[0] !== verdict.uci && (fault || verdict.after > -MAX_CP))
      root = withMoves({ root, path: mainPath(ply) }, words.better).root;
    root = changed(root, mainPath(ply + 1), ({ fen, nags, comments }) => {
      const score = scores[ply + 1];
      const command = score === null ? "" : evalCommand(turnOf(fen) === "w" ? score : -score);
      const own = comments.map((comment) => comment.replace(/\[%eval[^\]]*\]/g, "").trim());
      const shapes = words && !/\[%(cal|csl)/.test(own.join()) ? shapeCommands(words) : [];
      const judged = nags.some((nag) => GLYPH_GROUPS[0].includes(nag));
      return {
        nags: fault && !judged ? [QUALITY_NAGS[fault], ...nags] : nags,
        comments: [
          [command, ...shapes, ...own, own.join().includes(remark) ? "" : remark].filter(Boolean).join(" "),
        ].filter(Boolean),
      };
    });
  }
  return { tags, root };
}
