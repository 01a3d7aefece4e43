// What one move does that anyone can see, where it wins nothing by force.

/** @import { Fact, Step } from "./facts.js" */
import { RAYS } from "../rules/attacks.js";
import { BISHOP, KING, KNIGHT, moveFrom, moveTo, opposite, PAWN, QUEEN, ROOK } from "../rules/moves.js";
import {
  attackersOf,
  captureAt,
  distance,
  exchangeGain,
  filesApart,
  gainAt,
  holds,
  isBetween,
  isPassed,
  mateInOne,
  menOf,
  passed,
  pinOn,
  played,
  rankFor,
  reaches,
  reachOf,
  scopeOf,
  spoilsIn,
  typeAt,
  WORTH,
  worthAt,
} from "./board.js";
import { factOf, isCastling, isCheck, promotes, victimSquare } from "./facts.js";
import { piecesHitBy } from "./tactics.js";

/**
 * The first man of each is the one that moves. Any others are those that it acts on.
 * `uncovers` has the man behind it, that man's target, and perhaps its own. `hunts` has none, and begins with move number `count` of its line.
 * @typedef {"stopsMate" | "threatensMate" | "castles" | "promotes" | "trades" | "takes" | "rescues" | "protects" | "attacks"
 *   | "pins" | "unpins" | "develops" | "pushesPasser" | "blockades" | "opposition" | "approaches" | "openFile"
 *   | "seventhRank" | "outpost" | "challenges" | "offersTrade" | "guards" | "aimsAtKing" | "presses" | "frees" | "activates"
 *   | "supports" | "makesRoom" | "centralises" | "sidesteps" | "takesWith" | "headsFor" | "hunts"
 *   | "threatensFork" | "uncovers" | "drives" | "linesUp" | "halfOpenFile" | "behindPasser" | "denies"} PurposeKind
 */

/** @typedef {(step: Step, feared?: Step) => Fact | false | undefined} Finder `feared` is the reply to a worse move. */

/** With no more than these pawns' worth of enemy pieces, a king can come out. */
const ENDGAME_WORTH = 13;
const HUNT_PLIES = 5;

/** @type {(step: Step) => boolean} Whether it brings a knight or a bishop off the back rank. */
export const develops = ({ type, from, to, mover }) =>
  (type === KNIGHT || type === BISHOP) && rankFor(from, mover) === 0 && rankFor(to, mover) > 0;

/** @type {(kind: PurposeKind, step: Step, other: number | undefined) => Fact | false} */
const on = (kind, step, other) => other !== undefined && factOf(kind, step, [step.from, other]);
/** @type {(kind: PurposeKind, step: Step, holds: boolean) => Fact | false} */
const when = (kind, step, holds) => holds && factOf(kind, step, [step.from], { square: step.to });

/** @type {(step: Step, color: import("../rules/moves.js").Color) => number[]} That side's men that it newly reaches, dearest first. */
const reachedBy = ({ before, after, from, to }, color) =>
  reachOf(after, to)
    .filter((square) => holds(after, square, color) && typeAt(after, square) !== KING)
    .filter((square) => !reaches(before, from, square))
    .sort((a, b) => worthAt(after, b) - worthAt(after, a));

/** @type {(step: Step) => boolean} */
const inEndgame = ({ before, after }) =>
  menOf(before, after.turn).reduce(
    (sum, at) => sum + (worthAt(before, at) % WORTH[KING] > 1 ? worthAt(before, at) : 0),
    0,
  ) <= ENDGAME_WORTH;
/** @type {(square: number) => number} */
const offCentre = (square) => Math.min(...[27, 28, 35, 36].map((centre) => distance(square, centre)));

/** @type {(position: Step["after"], square: number) => boolean} Whether the side to move can take there and lose nothing. */
function isTraded(position, square) {
  const move = captureAt(position, square);
  return move !== undefined && exchangeGain(position, move) >= 0;
}

/** @type {Finder} */
function pins(step) {
  const pinned = reachedBy(step, step.after.turn).find((square) => pinOn(step.after, square)?.pinner === step.to);
  if (pinned === undefined || typeAt(step.after, pinned) === PAWN) return false;
  return factOf("pins", step, [step.from, pinned, pinOn(step.after, pinned)?.behind ?? pinned]);
}

/** @type {Finder[]} Tactics that stand on the board, though the line is too short to show what they win. */
const STANDING = [
  (step) => {
    const { after, from, to, type } = step;
    const pieces = piecesHitBy(step);
    return pieces.length >= 2 && type !== KING && !isTraded(after, to) && factOf("fork", step, [from, ...pieces]);
  },
  (step) => {
    const fact = !isCheck(step) && pins(step);
    if (!fact) return false;
    const threatened = reachedBy(step, step.after.turn).filter((square) => pinOn(step.after, square));
    return threatened.some((square) => gainAt(passed(step.after), square) > 0) && fact;
  },
];

/** @type {Finder[]} Those that press the other side, the most telling first. */
const FORCING = [
  (step) => {
    const mate = mateInOne(passed(step.after));
    return mate !== undefined && factOf("threatensMate", step, [step.from], { square: moveTo(mate) });
  },
  (step) => when("promotes", step, promotes(step)),
  (step) => {
    const waiting = step.taken || gainAt(step.after, step.to) > 0 ? null : passed(step.after);
    for (const move of waiting?.legalMoves().filter((each) => moveFrom(each) === step.to) ?? []) {
      const [after, to] = [played(/** @type {typeof step.after} */ (waiting), move), moveTo(move)];
      const pieces = piecesHitBy({ after, to });
      const fresh = !reaches(step.before, step.from, to);
      if (pieces.length >= 2 && fresh && step.type !== KING && !isTraded(after, to))
        return factOf("threatensFork", step, [step.from, ...pieces], { square: to });
    }
    return false;
  },
  (step) => {
    if (!step.taken) return false;
    const even = WORTH[step.taken] === WORTH[step.type] && exchangeGain(step.before, step.move) === 0;
    return on(even ? "trades" : "takes", step, victimSquare(step));
  },
  (step) => {
    const { before, after, from, to, mover } = step;
    const waiting = passed(after);
    const threatened = reachedBy(step, after.turn).filter(
      (square) => gainAt(waiting, square) > 0 && (step.type === PAWN || typeAt(after, square) !== step.type),
    );
    for (const { square } of spoilsIn(waiting).filter((spoil) => typeAt(after, spoil.square) > PAWN)) {
      const behind = attackersOf(after, square, mover).find((at) => at !== to && isBetween(from, at, square));
      if (behind !== undefined && before.squares[behind] && !threatened.includes(square))
        return factOf("uncovers", step, [from, behind, square, ...threatened.slice(0, 1)]);
    }
    return threatened.length > 0 && factOf("attacks", step, [from, ...threatened.slice(0, 2)]);
  },
  pins,
  (step) => when("pushesPasser", step, step.type === PAWN && isPassed(step.after, step.to)),
  (step) => {
    const { type, from, to, mover } = step;
    return when("seventhRank", step, type === ROOK && rankFor(to, mover) === 6 && rankFor(from, mover) !== 6);
  },
  (step) => {
    const { type, to, mover, after } = step;
    const chasers = menOf(after, after.turn, PAWN).filter(
      (pawn) => filesApart(pawn, to) === 1 && rankFor(pawn, mover) > rankFor(to, mover),
    );
    const posted = type === KNIGHT && [4, 5].includes(rankFor(to, mover)) && chasers.length === 0;
    return when("outpost", step, posted && gainAt(after, to) === 0);
  },
  (step) => {
    const { type, to, after } = step;
    const king = after.kingSquare(after.turn);
    const facing = distance(to, king) === 2 && (filesApart(to, king) === 0 || to >> 3 === king >> 3);
    const pawnsOnly = after.squares.every((_, square) => [0, PAWN, KING].includes(typeAt(after, square)));
    return type === KING && facing && pawnsOnly && on("opposition", step, king);
  },
  (step) => {
    const { type, from, to, after } = step;
    const king = after.kingSquare(after.turn);
    const around = (/** @type {typeof after} */ position, /** @type {number} */ square) =>
      reachOf(position, square).filter((other) => distance(other, king) === 1).length;
    const aims = type > PAWN && type < KING && around(after, to) >= around(step.before, from) + 2;
    return aims && !inEndgame(step) && on("aimsAtKing", step, king);
  },
  (step) => {
    const { type, from, to, after } = step;
    const [queen] = menOf(after, after.turn, QUEEN);
    if (queen === undefined || (type !== ROOK && type !== BISHOP) || step.taken) return false;
    const between = RAYS[type][to].find((ray) => ray.includes(queen))?.filter((at) => isBetween(at, to, queen));
    const screens = between?.filter((square) => after.squares[square]) ?? [];
    const fixed = typeAt(after, screens[0]) === PAWN;
    return screens.length === 1 && !fixed && !RAYS[type][from].flat().includes(queen) && on("linesUp", step, queen);
  },
];

/** @type {Finder[]} Those that meet a threat. */
const SAVING = [
  (step) => {
    const mate = mateInOne(passed(step.before));
    if (mate === undefined || mateInOne(step.after) !== undefined) return false;
    return factOf("stopsMate", step, [step.from], { square: moveTo(mate) });
  },
  (step) => {
    const { before, after, from, to } = step;
    const [danger] = spoilsIn(passed(before));
    if (!danger || step.taken) return false;
    if (danger.square === from) return when("rescues", step, gainAt(after, to) === 0);
    return (
      reachedBy(step, step.mover).includes(danger.square) &&
      gainAt(after, danger.square) === 0 &&
      on("protects", step, danger.square)
    );
  },
];

/** @type {Finder[]} */
const QUIET = [
  (step, feared) => {
    if (step.type !== KING || !feared || !isCheck(feared) || !step.after.legalMoves().includes(feared.move))
      return false;
    return !played(step.after, feared.move).inCheck() && factOf("sidesteps", step, [step.from], { square: feared.to });
  },
  (step) => when("develops", step, develops(step) && step.before.fullmove <= 20),
  (step) => {
    const { before, after, from, mover } = step;
    const freed = menOf(before, mover).find(
      (square) => typeAt(before, square) > PAWN && pinOn(before, square)?.behind === from,
    );
    return freed !== undefined && holds(after, freed, mover) && !pinOn(after, freed) && on("unpins", step, freed);
  },
  (step) => {
    const pawn = step.to + (step.mover === "w" ? 8 : -8);
    const enemy = menOf(step.after, step.after.turn, PAWN).includes(pawn);
    return enemy && isPassed(step.after, pawn) && on("blockades", step, pawn);
  },
  (step) => {
    const alike = reachedBy(step, step.after.turn).find((square) => typeAt(step.after, square) === step.type);
    return on(step.type === PAWN ? "challenges" : "offersTrade", step, alike);
  },
  (step, feared) => {
    const { before, after, from, to } = step;
    if (!feared || step.type === KING || [from, to].includes(feared.to) || feared.from === to) return false;
    const guards = reaches(after, to, feared.to) && !reaches(before, from, feared.to);
    const trade = feared.taken > 0 && exchangeGain(feared.before, feared.move) === 0;
    return guards && !trade && factOf("guards", step, [from, feared.from], { square: feared.to });
  },
  (step) => {
    const { type, from, to, mover, after } = step;
    if (type !== ROOK || filesApart(from, to) === 0) return false;
    const pawns = [...menOf(after, "w", PAWN), ...menOf(after, "b", PAWN)].filter((at) => filesApart(at, to) === 0);
    const passer = pawns.find(
      (at) => isPassed(after, at) && reaches(after, to, at) && at > to === holds(after, at, "w"),
    );
    if (passer !== undefined) return on("behindPasser", step, passer);
    if (pawns.length === 0) return when("openFile", step, true);
    return !pawns.some((at) => holds(after, at, mover)) && on("halfOpenFile", step, pawns[0]);
  },
  (step) => {
    const { type, from, to, before, after } = step;
    if (type !== KING || !inEndgame(step)) return false;
    const pawns = [...menOf(before, after.turn, PAWN), ...menOf(before, step.mover, PAWN)];
    const urgency = (/** @type {number} */ pawn) => distance(to, pawn) - (isPassed(before, pawn) ? 8 : 0);
    const nearer = pawns.filter((pawn) => distance(to, pawn) < distance(from, pawn));
    return on("approaches", step, nearer.sort((a, b) => urgency(a) - urgency(b))[0]);
  },
  (step) => {
    const pressed = reachedBy(step, step.after.turn).find((square) => step.before.attacks(square, step.mover));
    return on("presses", step, pressed);
  },
  (step) => {
    const { before, after, from, mover } = step;
    const freed = menOf(before, mover).find(
      (square) =>
        [BISHOP, ROOK, QUEEN].includes(typeAt(before, square)) &&
        square !== from &&
        reachOf(after, square).some((other) => isBetween(from, square, other)) &&
        scopeOf(after, square) >= 2 * scopeOf(before, square) + 2,
    );
    return on("frees", step, freed);
  },
  (step) => {
    const pressed = reachedBy(step, step.mover).find((square) => step.after.attacks(square, opposite(step.mover)));
    return on("supports", step, pressed);
  },
  (step) => {
    const { type, from, to, before, after } = step;
    const count = scopeOf(after, to);
    return (
      type > PAWN && type < KING && count >= scopeOf(before, from) + 3 && factOf("activates", step, [from], { count })
    );
  },
  (step) => {
    const { type, from, mover, before, after } = step;
    const king = before.kingSquare(mover);
    const shut = reachOf(before, king).every((square) => rankFor(square, mover) === 0 || holds(before, square, mover));
    const room = type === PAWN && distance(from, king) === 1 && !after.attacks(from, after.turn);
    return shut && room && rankFor(king, mover) === 0 && !before.castling && on("makesRoom", step, king);
  },
  (step) => {
    const { type, from, to } = step;
    const gains = offCentre(to) < offCentre(from) && offCentre(to) <= (type === PAWN ? 0 : 1);
    return when("centralises", step, gains && (type !== KING || inEndgame(step)));
  },
  (step) => {
    const { type, from, to, mover, before, after } = step;
    const pieces = [KNIGHT, BISHOP].flatMap((kind) => (type === PAWN ? menOf(after, after.turn, kind) : []));
    const posts = reachOf(after, to).filter((square) => !after.squares[square] && rankFor(square, mover) <= 4);
    for (const square of posts) {
      const piece = pieces.find((at) => reaches(after, at, square));
      const held = menOf(before, mover, PAWN).some((pawn) => reaches(before, pawn, square));
      if (piece !== undefined && !held) return factOf("denies", step, [from, piece], { square });
    }
    return false;
  },
];

/** @type {(finders: Finder[], step: Step, feared?: Step) => Fact[]} */
const found = (finders, step, feared) => finders.flatMap((find) => find(step, feared) || []);

/** @type {(steps: readonly Step[]) => Fact | undefined} Two checks soon, by a side that keeps its queen. */
function huntOf(steps) {
  const [, second] = steps.slice(0, HUNT_PLIES).filter((step, index) => index % 2 === 0 && isCheck(step));
  const armed = second && menOf(steps[steps.length - 1].after, second.mover, QUEEN).length > 0;
  return armed ? factOf("hunts", second, [], { count: steps[0].line.length }) : undefined;
}

/** @type {(steps: readonly Step[]) => Fact | undefined} A check that makes the king move. */
const driveOf = ([step, reply]) =>
  isCheck(step) && reply?.type === KING && !reply.taken
    ? factOf("drives", step, [step.from, reply.from], { square: reply.to })
    : undefined;

/** @type {(steps: readonly Step[]) => Fact | undefined} Where the man that moves goes next. */
function routeOf([step, ...rest]) {
  const next = [rest[1], rest[3]].find((later) => later?.from === step.to && later.type === step.type);
  return next && next.to !== step.from && !next.taken
    ? factOf("headsFor", step, [step.from], { square: next.to })
    : undefined;
}

/**
 * @param {readonly Step[]} steps A move, and best play after it.
 * @param {readonly Step[]} [worse] Another move and its refutation. What that move does as well is no reason to prefer this.
 * @returns {Fact | undefined}
 */
export function purposeOf(steps, [other, feared] = []) {
  const [step] = steps;
  if (!step) return undefined;
  if (step.taken && other?.to === step.to && other.from !== step.from) return factOf("takesWith", step, [step.from]);
  const gist = (/** @type {Fact} */ { kind, men }) => [kind, ...(kind === "develops" ? [] : men.slice(1))].join();
  const shared = other ? found([...SAVING, ...FORCING, ...QUIET], other, feared).map(gist) : [];
  const own = (/** @type {Finder[]} */ finders) =>
    found(finders, step, feared).find((fact) => !shared.includes(gist(fact)));
  if (isCastling(step)) return factOf("castles", step, [step.from], { square: step.to });
  return own(SAVING) ?? huntOf(steps) ?? own(FORCING) ?? driveOf(steps) ?? own(QUIET) ?? routeOf(steps);
}

/** @type {(steps: readonly Step[]) => Fact | undefined} How the first of them presses the other side, if it does. */
export function pressureOf(steps) {
  const [step] = steps;
  if (isCastling(step)) return undefined;
  // Any position has trades in it, and only that of the queens changes much.
  const idle = step.taken > 0 && step.taken !== QUEEN && exchangeGain(step.before, step.move) <= 0;
  return found(STANDING, step)[0] ?? huntOf(steps) ?? (idle ? undefined : (found(FORCING, step)[0] ?? driveOf(steps)));
}
