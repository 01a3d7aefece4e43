// Finding the games that reached a position, by whatever move order.

/** @import { Position } from "../rules/position.js" */
/** @import { PlayerGame } from "./games.js" */
import { parseFen } from "../rules/fen.js";
import { makePiece, moveFrom, moveTo, PAWN } from "../rules/moves.js";
import { START_FEN } from "../rules/position.js";
import { moveOfUci } from "./games.js";

/**
 * @typedef {object} Visit A game's first time in a position.
 * @property {PlayerGame} game
 * @property {number} ply How many moves had been played.
 * @property {string | null} uci The next, or null if the game ended there.
 */

const START = parseFen(START_FEN);
/** @type {(position: Position) => number} */
const pieceCount = ({ squares }) => squares.reduce((count, piece) => count + Number(piece > 0), 0);

/**
 * No piece comes back, nor does a pawn to its first square, so most games are given up within a few moves.
 * @param {readonly PlayerGame[]} games
 * @param {string} fen
 * @returns {Visit[]} In the order of the games.
 */
export function visitsTo(games, fen) {
  const target = parseFen(fen);
  const [targetPieces, legal] = [pieceCount(target), new Set(target.legalMoves())];
  const unmoved = target.squares.map((piece, square) =>
    Number(piece === makePiece(PAWN, square < 32 ? "w" : "b") && [1, 6].includes(square >> 3)),
  );
  /** @type {(position: Position) => boolean} */
  const isThere = ({ turn, squares }) =>
    turn === target.turn && squares.every((piece, square) => piece === target.squares[square]);

  return games.flatMap((game) => {
    const position = game.startFen ? parseFen(game.startFen) : START.clone();
    let pieces = game.startFen ? pieceCount(position) : 32;
    for (let ply = 0, at = 0; pieces >= targetPieces; ply++) {
      const uci = game.moves.slice(at, at + 5).trim();
      const there = pieces === targetPieces && isThere(position);
      if (!uci) return there ? { game, ply, uci: null } : [];
      const move = moveOfUci(uci);
      // Another move order may have left a right to castle, or to take en passant, that this position has not.
      if (there && legal.has(move)) return { game, ply, uci };
      if (unmoved[moveFrom(move)] || unmoved[moveTo(move)]) break;
      if (position.victim(move)) pieces--;
      position.push(move);
      at += uci.length + 1;
    }
    return [];
  });
}

/** @typedef {ReturnType<typeof listed>} ListedGame */

/** @param {Visit} visit What a list of games shows of it. */
export function listed({ game: { id, tags, color, elo, opponentElo, result, date }, ply, uci }) {
  const [whiteElo, blackElo] = color === "w" ? [elo, opponentElo] : [opponentElo, elo];
  return { id, ply, uci, color, white: tags.White, black: tags.Black, whiteElo, blackElo, result, date };
}
