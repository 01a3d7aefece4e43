// Facts as arrows and rings, which show what the sentences say.

/** @import { Arrow } from "../views/board/arrows.js" */
/** @import { Fact } from "./facts.js" */
import { landing } from "./facts.js";

/** Further into a line, the men have moved too much for an arrow on its first position to be read. */
const MAX_PLIES = 3;
/** In these the first man bears on each of the others. */
const BEARING = [
  "fork",
  "doubleAttack",
  "discoveredAttack",
  "doubleCheck",
  "trappedPiece",
  "chased",
  "attacks",
  "protects",
  "presses",
  "supports",
  "challenges",
  "offersTrade",
  "linesUp",
  "halfOpenFile",
  "behindPasser",
];

/** @type {(square: string, kind?: Arrow["kind"]) => Arrow} */
export const ring = (square, kind = "yellow") => ({ uci: square + square, kind });

/**
 * @param {Fact} fact
 * @param {number} from How many of its moves are already on the board.
 * @param {"good" | "bad"} kind Of the side to move's arrows.
 * @returns {Arrow[]}
 */
export function arrowsOf(fact, from, kind) {
  const moves = fact.line.slice(from);
  /** @type {Arrow[]} */
  const arrows = moves.map(({ uci }, index) => (index % 2 ? { uci, kind: "blue", weight: 0.3 } : { uci, kind }));
  if (moves.length > MAX_PLIES) return arrows.slice(0, 1);
  const [first, ...others] = fact.men.map((man) => landing(fact, man));
  /** @type {(to: string) => Arrow} */
  const ray = (to) => ({ uci: first + to, kind: "yellow", weight: 0.3 });
  if (BEARING.includes(fact.kind)) return [...arrows, ...others.map(ray)];
  if (["pin", "pins", "pinnedGuard", "skewer"].includes(fact.kind)) return [...arrows, ray(others[1]), ring(others[0])];
  if (fact.kind === "uncovers")
    return [...arrows, { ...ray(others[1]), uci: others[0] + others[1] }, ...others.slice(2).map(ray)];
  if (fact.kind === "threatensFork" && fact.square)
    return [...arrows, ray(fact.square), ...others.map((square) => ring(square))];
  const moved = moves.flatMap(({ uci }) => [uci.slice(0, 2), uci.slice(2, 4)]);
  const named = new Set([first, ...others, fact.square].flatMap((square) => square ?? []));
  return [...arrows, ...[...named].filter((square) => !moved.includes(square)).map((square) => ring(square))];
}
