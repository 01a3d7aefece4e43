// What the coach makes of stored drills: each one's answer in words, and the themes that the player's own mistakes have.

/** @import { Drill } from "../review/drills.js" */
/** @import { Stores } from "../storage/stores.js" */
import { explain, explainBest } from "../coach/explain.js";
import { numberedLine } from "../game/record.js";
import { movesFrom, sansFrom } from "../review/lines.js";

/** So many of the latest drills say what to practise. */
const RECENT_DRILLS = 50;
const DISPUTED_PLIES = 3;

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
 * @param {Drill} drill
 * @returns {string[]} For the screen and the sheet: the answer's moves, and then all that there is to say of it.
 */
export function answerOf(drill) {
  const { fen, received, disputed, comment } = drill;
  const { text, better, wrong } = lessonOf(drill);
  const line = (/** @type {string[]} */ moves) => numberedLine(fen, sansFrom(fen, moves));
  const coach = disputed
    ? `Stockfish, in a short search, prefers ${line(disputed.slice(0, DISPUTED_PLIES))}.`
    : wrong.length > 0
      ? `Not ${line(wrong)}. ${text}`
      : text;
  return [`${received ? "The given answer is" : "Best is"} ${line(better)}.`, ...(comment ? [comment] : []), coach];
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
