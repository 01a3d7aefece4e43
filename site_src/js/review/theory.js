// Which of a game's moves are in the opening list.

/** @import { Opening, OpeningBook } from "../game/openings.js" */
/** @import { Line } from "./engine.js" */
import { fenAt } from "../game/record.js";
import { parseFen } from "../rules/fen.js";
import { START_FEN } from "../rules/position.js";
import { describeMoves } from "../rules/san.js";

/** @typedef {"named" | "on the way" | null} Listing Whether a move reaches a named position, or is part of the line to one. */

/** @type {(opening: Opening) => string} */
const lineOf = ({ pgn }) => ` ${pgn}`.replace(/ \d+\./g, "");

export class Theory {
  #book;
  /** @type {Set<string>} Every listed line and each of its beginnings, with a space before each move. */
  #lines = new Set();

  /** @param {OpeningBook} book */
  constructor(book) {
    this.#book = book;
    for (const opening of book.all()) {
      for (let line = lineOf(opening); line && !this.#lines.has(line); line = line.slice(0, line.lastIndexOf(" ")))
        this.#lines.add(line);
    }
  }

  /**
   * @param {Line} game
   * @returns {Listing[]} One for each move.
   */
  listings(game) {
    const paths = this.#paths(game);
    return game.plies.map(({ fen }, ply) => (this.#book.at(fen) ? "named" : paths[ply + 1] ? "on the way" : null));
  }

  /**
   * @param {Line} line
   * @returns {string[]} The listed moves in its last position, as UCI.
   */
  movesAfter(line) {
    const path = this.#paths(line).at(-1);
    if (path === null) return [];
    const moves = describeMoves(parseFen(fenAt(line)));
    return moves.filter(({ san }) => this.#lines.has(`${path} ${san}`)).map(({ uci }) => uci);
  }

  /**
   * @param {Line} game
   * @returns {(string | null)[]} For each position, the listed line that reaches it, whatever the game's move order.
   */
  #paths({ startFen, plies }) {
    const named = (/** @type {string} */ fen) => {
      const opening = this.#book.at(fen);
      return opening && lineOf(opening);
    };
    const paths = [startFen === START_FEN ? "" : named(startFen)];
    for (const [ply, { fen, san }] of plies.entries()) {
      const onward = `${paths[ply]} ${san}`;
      paths.push(named(fen) ?? (this.#lines.has(onward) ? onward : null));
    }
    return paths;
  }
}
