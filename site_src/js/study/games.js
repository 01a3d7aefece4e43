// Between games, which are one line, and trees.

/** @import { Game, Ply } from "../game/types.js" */
/** @import { Tree } from "./reading.js" */
/** @import { Node, Path } from "./tree.js" */
import { gameFromPgn, makePgn } from "../game/pgn.js";
import { readMainLines } from "../rules/movetext.js";
import { readPgn } from "./reading.js";
import { lineAfter, nodesAlong, NULL_MOVE } from "./tree.js";

/** Each question to an engine or a model replays its line. No rule looks back over 100 plies. */
const MAX_HISTORY_PLIES = 300;

/** @type {(game: Game, name: string | null) => Promise<Tree>} `name` is the player's. */
export const treeOfGame = async (game, name) => (await readPgn(makePgn(game, { marks: false, name }))).trees[0];

/** @type {(root: Node) => Node[]} The main line, as far as it is chess. */
export function playedMoves(root) {
  const nodes = lineAfter(root);
  const pass = nodes.findIndex(({ uci }) => uci === NULL_MOVE.uci);
  return pass < 0 ? nodes : nodes.slice(0, pass);
}

/** @type {(tree: Tree) => Game} The main line, with the evals that it came with. */
export function gameOfTree({ tags, root }) {
  const moves = playedMoves(root).map(({ san, comments }) => `${san} {${/\[%eval[^\]{]*\]/.exec(comments.join())}}`);
  const [line] = readMainLines(moves.join(" "), { afterTags: true });
  return gameFromPgn({ ...line, headers: new Map(Object.entries(tags)) });
}

/**
 * @param {Node} root
 * @param {Path} path
 * @returns {{ startFen: string, plies: Ply[] }} The way there, for an engine or a model: from the last null move, if any.
 */
export function lineTo(root, path) {
  const all = nodesAlong(root, path).slice(-1 - MAX_HISTORY_PLIES);
  const [start, ...nodes] = all.slice(all.findLastIndex(({ uci }, ply) => ply === 0 || uci === NULL_MOVE.uci));
  const unknown = { quality: null, clockMs: null, whiteCp: null, output: null };
  return { startFen: start.fen, plies: nodes.map(({ san, uci, fen }) => ({ san, uci, fen, ...unknown })) };
}
