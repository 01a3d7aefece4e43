// What the coach makes of stored drills: each one's answer in words, and the themes that the player's own mistakes have.

/** @import { Drill } from "../review/drills.js" */
/** @import { Stores } from "../storage/stores.js" */
import { explain, explainBest } from "../coach/explain.js";
import { movesFrom } from "../review/lines.js";

/** So many of the latest drills say what to practise. */
const RECENT_DRILLS = 50;

/**
 * @param {Drill} drill
 * @returns {{ text: string, motifs: string[], better: string[], wrong: string[] }} Both lines end at their point, as UCI.
 *   An answer that someone gave stays whole.
 */
export function lessonOf({ fen, played, solution, refutation, cleared, received }) {
  const start = { startFen: fen, plies: [] };
  if (played && !cleared) {
    const uci = movesFrom(fen, [played])[0].uci;
    const lesson = explain(start, { ply: 0, uci, line: solution, refutation });
    return received ? { ...lesson, better: solution } : lesson;
  }
  const { text, motifs, moves } = explainBest(start, solution);
  return { text, motifs, better: played ? moves : solution, wrong: [] };
}

/**
 * @param {Stores} storage
 * @returns {Promise<string[]>} Lichess's names, each as often as it occurs in the latest mistakes.
 */
export async function mistakeThemes({ drills }) {
  const own = (await drills.list({ limit: RECENT_DRILLS })).filter(
    ({ played, cleared, received }) => played && !cleared && !received,
  );
  return own.flatMap((drill) => {
    try {
      return lessonOf(drill).motifs;
    } catch {
      // A damaged drill is named when it is set.
      return [];
    }
  });
}
