// A find in words and lines, and a plan as a study. For one's own games, `mine`, the error is the thing to avoid.

/** @import { Color } from "../../rules/moves.js" */
/** @import { Node } from "../../study/tree.js" */
/** @import { Find } from "./finds.js" */
import { explain } from "../../coach/explain.js";
import { fenAt, makeGame, moveNumber, moverOf, numberedLine } from "../../game/record.js";
import { moveQuality } from "../../review/marks.js";
import { sansFrom } from "../../review/lines.js";
import { COLOR_NAMES, opposite } from "../../rules/moves.js";
import { START_FEN } from "../../rules/position.js";
import { MAX_CP } from "../../rules/score.js";
import { NERF_MARKS } from "../../rules/tokens.js";
import { counted } from "../../runtime/counting.js";
import { fingerprint } from "../../runtime/fingerprint.js";
import { QUALITY_NAGS } from "../../study/notes.js";
import { emptyTree, makeStudy } from "../../study/record.js";
import { changed, withMoves } from "../../study/tree.js";
import { kindOf, PLAN_LINES } from "./finds.js";

/** @typedef {{ name: string, color: Color, mine: boolean }} Subject Whose errors they are, and in which colour. */
/** @typedef {ReturnType<typeof annotate>} Note */

/** The judge's lines are shown this far at least, and end on a move of the side that began them. */
const MIN_LINE_PLIES = 3;

/** @type {(cp: number) => string} */
export const pawns = (cp) => (cp / 100).toFixed(1);
/** @type {(chance: number) => string} */
export const odds = (chance) =>
  chance >= 0.5
    ? `${Math.round(10 * chance)} games in 10`
    : `1 game in ${Number((1 / chance).toPrecision(2)).toLocaleString("en")}`;
/** @type {(find: Find) => string} */
export const evidenceOf = ({ times }) =>
  times === 0 ? "Predicted, not seen" : `Played ${times === 1 ? "once" : `${times} times`}`;
/** @type {(find: Find) => string} */
export const stakeOf = ({ lossCp, before, after }) =>
  after < -MAX_CP ? "allows mate" : before > MAX_CP ? "misses a mate" : `loses ${pawns(lossCp)} pawns`;

/** @type {(subject: Subject) => Color} */
export const yourColor = ({ color, mine }) => (mine ? color : opposite(color));
/** @type {(subject: Subject) => string} */
export const titleOf = (subject) =>
  `${subject.mine ? "Holes in my openings" : `Against ${subject.name}`}, as ${COLOR_NAMES[yourColor(subject)]}`;

/**
 * @param {readonly Find[]} finds Ranked.
 * @returns {Find[]} The best few. If there is no sound way to any, the best of the others.
 */
export const planOf = (finds) => finds.filter((find) => kindOf(find) === kindOf(finds[0])).slice(0, PLAN_LINES);

/** @type {(line: readonly string[], point: number) => string[]} */
function cut(line, point) {
  const length = Math.min(Math.max(point, MIN_LINE_PLIES) | 1, line.length);
  return line.slice(0, length - 1 + (length % 2));
}

/** @param {Find} find */
export function movesOf({ line, before, after }) {
  const game = makeGame({ moves: line });
  const [sans, ply] = [game.plies.map(({ san }) => san), line.length - 1];
  const marked = moveQuality(before, after);
  const quality = marked === "good" ? "inaccuracy" : marked;
  const error = `${moveNumber(fenAt(game, ply))} ${sans[ply]}${NERF_MARKS[quality]}`;
  return {
    game,
    ply,
    quality,
    error,
    key: sans.join(" "),
    written: numberedLine(START_FEN, sans) + NERF_MARKS[quality],
  };
}

/**
 * @param {Find} find
 * @param {Subject} subject
 */
export function annotate(find, subject) {
  const { line, before, after, better, refutation, costsCp, corrected } = find;
  const moves = movesOf(find);
  const { game, ply } = moves;
  const [fenBefore, fenAfter] = [fenAt(game, ply), fenAt(game)];
  const verdict = { ply, uci: line[ply], before, after, line: better, refutation };
  const why = explain(game, verdict, { you: yourColor(subject) });
  const [punishment, instead] = [cut(refutation, why.wrong.length - 1), cut(better, why.better.length)];
  const steps = game.plies.flatMap(({ san }, at) =>
    moverOf(game, at) === subject.color ? [] : { ply: at, move: `${moveNumber(fenAt(game, at))} ${san}` },
  );
  const [who, seen] = subject.mine ? ["You", "Your"] : ["They", "Their"];
  const history =
    find.times > 0
      ? `${who} played it in ${find.times} of ${counted(find.of, "game")} here.`
      : `Predicted, not seen: ${seen.toLowerCase()} bot is likely to play it.`;
  return {
    ...moves,
    find,
    text: why.text,
    arrows: why.shown.length > 0 ? why.arrows : [],
    punishment,
    instead,
    punishmentText: numberedLine(fenAfter, sansFrom(fenAfter, punishment)),
    insteadText: numberedLine(fenBefore, sansFrom(fenBefore, instead)),
    history: corrected
      ? `${history} Since corrected: ${who.toLowerCase()} now play ${sansFrom(fenBefore, [corrected])}.`
      : history,
    costs: steps.map((step, index) => ({ ...step, cp: costsCp[index] })),
  };
}

/**
 * The main line is the one to learn: the punishment of their error, or your better move.
 * @param {Note} note
 * @param {boolean} mine
 */
function treeOf({ find, ply, quality, text, history, punishment, instead, costs }, mine) {
  const way = withMoves({ root: emptyTree().root, path: [] }, find.line.slice(0, ply));
  const [wrong, right] = [[find.line[ply], ...punishment], instead];
  let root = (mine ? [right, wrong] : [wrong, right]).reduce(
    (grown, moves) => withMoves({ root: grown, path: way.path }, moves).root,
    way.root,
  );
  const note = (/** @type {readonly number[]} */ path, /** @type {Partial<Node>} */ notes) =>
    (root = changed(root, path, () => notes));
  for (const cost of mine ? [] : costs.filter(({ cp }) => cp > 0))
    note(way.path.slice(0, cost.ply + 1), { comments: [`Costs ${pawns(cost.cp)} if they answer well.`] });
  return note([...way.path, Number(mine)], { nags: [QUALITY_NAGS[quality]], comments: [`${text} ${history}`] });
}

/**
 * @param {readonly Note[]} notes
 * @param {Subject} subject
 * @returns A chapter for each. The same plan always has the same id.
 */
export function studyOf(notes, subject) {
  const trees = notes.map((note) => ({
    tags: {
      Event: titleOf(subject),
      Result: "*",
      ChapterName: `${note.error} (${evidenceOf(note.find).toLowerCase()})`,
      Orientation: COLOR_NAMES[yourColor(subject)].toLowerCase(),
    },
    root: treeOf(note, subject.mine),
  }));
  return makeStudy(trees, `plan-${fingerprint(JSON.stringify(trees))}`);
}
