// Finds a player's errors in one colour: first those that they repeat, and then those that their bot predicts.

/** @import { Judge } from "../../review/judge.js" */
/** @import { Find } from "./finds.js" */
/** @import { Repeat } from "./repeats.js" */
/** @import { Forecaster, Rival } from "./traps.js" */
import { replay } from "../../rules/parse-move.js";
import { moveOfUci } from "../games.js";
import { sum } from "../statistics.js";
import { placeOf } from "../tree.js";
import { Checker } from "./checking.js";
import { isSound, kindOf, PLAN_LINES, ranked } from "./finds.js";
import { TrapSearch } from "./traps.js";

/** @typedef {{ stage: "seen" | "predicted", progress: number, finds: Find[] }} Progress `progress` is of the stage, 0 to 1. */

/**
 * @typedef {object} Sources
 * @property {Pick<Judge, "lines" | "evaluate">} judge
 * @property {() => Promise<Forecaster>} [model] Their bot's. Without it, nothing is predicted.
 * @property {(fen: string) => Promise<{ uci: string, games: number }[]>} movesAt What they have played there.
 * @property {AbortSignal} signal
 */

/** The search for traps goes on, a round at a time, until the plan is full. */
const ROUND = { positions: 300, suspects: 40 };
const MAX_ROUNDS = 4;

/** @param {readonly string[]} line The position in which its last move is played. */
const positionOf = (line) => replay(null, line.slice(0, -1));
/** @param {readonly string[]} line */
const keyOf = (line) => placeOf(positionOf(line)) + line[line.length - 1];

/**
 * Yields the ranked finds as they grow.
 * @param {Rival & { repeats: readonly Repeat[] }} player
 * @param {Sources} sources
 * @returns {AsyncGenerator<Progress>}
 */
export async function* findErrors({ repeats, ...rival }, { judge, model, movesAt, signal }) {
  const checker = new Checker(judge, signal);
  /** @type {Find[]} */
  let finds = [];
  for (const [index, { ways, times, of, instead }] of repeats.entries()) {
    const { line } = ways[0];
    const loss = await checker.errorIn(line);
    if (loss) {
      // Another move order may have left a right to castle that this one has not.
      const isOpen = instead && positionOf(line).legalMoves().includes(moveOfUci(instead));
      const corrected = isOpen && !(await checker.errorIn(line.with(-1, instead))) ? instead : null;
      finds = ranked([...finds, { ...(await checker.bestWay(ways)), ...loss, times, of, corrected }]);
    }
    yield { stage: "seen", progress: (index + 1) / repeats.length, finds };
  }
  if (!model) return;

  yield { stage: "predicted", progress: 0, finds };
  const judged = new Set(repeats.map(({ ways }) => keyOf(ways[0].line)));
  const search = new TrapSearch(rival, model, signal);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const suspects = await search.next(ROUND);
    for (const [index, { line, chance }] of suspects.entries()) {
      const followsAnError = finds.some((find) => find.line.every((uci, ply) => uci === line[ply]));
      const loss = !judged.has(keyOf(line)) && !followsAnError && (await checker.errorIn(line));
      const way = loss && (await checker.bestWay([{ line, chance }]));
      if (way && isSound(way)) {
        const played = await movesAt(positionOf(line).fen());
        const [times, of] = [
          played.find(({ uci }) => uci === line.at(-1))?.games ?? 0,
          sum(played.map(({ games }) => games)),
        ];
        finds = ranked([...finds, { ...way, ...loss, times, of, corrected: null }]);
      }
      yield { stage: "predicted", progress: (round + (index + 1) / suspects.length) / MAX_ROUNDS, finds };
    }
    if (finds.filter((find) => kindOf(find) === "sound").length >= PLAN_LINES) return;
  }
}
