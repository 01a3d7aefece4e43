// Playing out an ending. The other side plays as people do, among the moves that Stockfish finds as stubborn as any.

/** @import { Line } from "../review/engine.js" */
/** @import { Judge } from "../review/judge.js" */
/** @import { Ending } from "./endings.js" */
/** @import { Habits, LoadJudge, Ruling, Task } from "./tasks.js" */
import { hintSteps } from "../coach/hints.js";
import { describeOutcome, followedBy, positionAfter, turnOf } from "../game/record.js";
import { draw } from "../play/decoding.js";
import { sansFrom } from "../review/lines.js";
import { outcome } from "../rules/outcome.js";
import { materialLead } from "../rules/pieces.js";
import { MAX_CP } from "../rules/score.js";
import { lastMoveOf, whyWrong } from "./tasks.js";

/** A draw is held once it has lasted so many of the player's moves. */
export const MOVES_TO_HOLD = 15;
/** A win is made once a capture or a promotion leaves the player so many pawns' worth ahead: a whole rook. */
const DECISIVE_LEAD = 5;
/** Below this the goal is gone. With so few pieces Stockfish gives a draw about 0, and a win several pawns. */
const FLOOR_CP = { win: 80, hold: -250 };
const CANDIDATES = 4;
const CANDIDATE_NODES = 100_000;
/** How much worse than the best a reply may be: in moves to mate, or else in centipawns. */
const SLACK = { mate: 2, cp: 60 };

/** @type {(line: Line) => ReturnType<typeof outcome>} */
const outcomeOf = ({ startFen, plies }) => outcome(positionAfter(startFen, plies));

/**
 * @param {Line} line
 * @param {string} best The judge's move.
 * @param {{ judge: Judge, habits: Habits, random: () => number, signal: AbortSignal }} parts
 */
async function replyTo(line, best, { judge, habits, random, signal }) {
  const likely = (await habits(line, signal)).slice(0, CANDIDATES);
  const only = [...new Set([best, ...likely.map(({ uci }) => uci)])];
  if (only.length === 1) return best;
  const judged = await judge.lines(line, CANDIDATE_NODES, only.length, { signal, only, urgent: true, fresh: true });
  const least = judged[0].score - (Math.abs(judged[0].score) > MAX_CP ? SLACK.mate : SLACK.cp);
  const stubborn = likely.filter(({ uci }) => judged.some(({ line, score }) => line[0] === uci && score >= least));
  return stubborn.length > 0 ? draw(stubborn, random).uci : judged[0].line[0];
}

/**
 * A move that throws the goal away is taken back.
 * @param {Ending} ending
 * @param {string} fen
 * @param {{ loadJudge: LoadJudge, habits: Habits, random: () => number }} parts
 * @returns {Task}
 */
export function endingTask({ goal }, fen, { loadJudge, habits, random }) {
  const player = turnOf(fen);

  /** @type {(line: Line) => Ruling | null} */
  function ended(line) {
    const over = outcomeOf(line);
    if (!over) return null;
    const reached = over.result === "1/2-1/2" ? goal === "hold" : (over.result === "1-0") === (player === "w");
    return { status: reached ? "solved" : "lost", note: { text: describeOutcome(over) } };
  }

  /** @type {(line: Line) => boolean} After the other side's move. */
  function isSettled({ plies }) {
    if (goal === "hold") return plies.length >= 2 * MOVES_TO_HOLD;
    const { points } = materialLead(plies[plies.length - 1].fen, player);
    return points >= DECISIVE_LEAD && points > materialLead(fen, player).points;
  }

  return {
    fen,
    given: [],
    async hints(line, signal) {
      const judge = await loadJudge(fen);
      return hintSteps(line, (await judge.evaluate(line, { signal, urgent: true })).line).slice(1);
    },
    async rule(tried, signal) {
      const over = ended(tried);
      if (over?.status === "solved" || outcomeOf(tried)?.reason === "fifty-move rule")
        return /** @type {Ruling} */ (over);
      if (over) return { ...over, status: "wrong" };
      const [judge, options] = [await loadJudge(fen), { signal, urgent: true }];
      const after = await judge.evaluate(tried, options);
      const onCourse = judge.caveat !== null || -after.score >= FLOOR_CP[goal];
      if (!onCourse) {
        const { fen: from, uci } = lastMoveOf(tried);
        const before = await judge.evaluate({ ...tried, plies: tried.plies.slice(0, -1) }, options);
        // If the goal was gone already, no move would be allowed.
        if (before.score >= FLOOR_CP[goal] && before.line[0] !== uci) {
          const why = whyWrong(tried, {
            uci,
            line: before.line,
            refutation: after.line,
            before: before.score,
            after: -after.score,
          });
          const [, answer] = sansFrom(from, [uci, after.line[0]]);
          const text = `After ${answer}, ${goal === "win" ? "you can no longer win" : "they win"}.`;
          return { status: "wrong", note: why.motifs.length > 0 ? why : { text, shows: [uci, ...after.line] } };
        }
      }
      const reply = await replyTo(tried, after.line[0], { judge, habits, random, signal });
      const answered = followedBy(tried, reply);
      const text = goal === "win" ? "The rest is easy." : `You have held for ${MOVES_TO_HOLD} moves.`;
      const settled = onCourse && isSettled(answered);
      return { ...(ended(answered) ?? (settled ? { status: "solved", note: { text } } : { status: "right" })), reply };
    },
  };
}
