/** A position as the board network's inputs. chess_gpt/core/encoding.py describes them. */

/** @import { Inputs } from "../runtime/session.js" */
import { KING, moveFrom, movePromotion, moveTo } from "../rules/moves.js";

/**
 * What the network is told about a game. Absent means unknown, and ratings are on Lichess's scale.
 * @typedef {object} Conditions
 * @property {number | null} [moverElo]
 * @property {number | null} [opponentElo]
 * @property {import("../rules/ratings.js").Site | null} [site]
 * @property {string | null} [timeControl] "600+5".
 * @property {number | null} [clockS]
 * @property {"mover" | "draw" | "opponent" | null} [winner]
 * @property {import("../style/traits.js").Style | null} [style]
 */

export const TOKEN_WINDOW = 24;
const RECENT_PLIES = 8;
const NO_SQUARE = 64;
const UNKNOWN = -1;
const SITES = ["lichess", "chess.com", "fide"];
const WINNERS = ["mover", "draw", "opponent"];

/**
 * The twin of `COLUMNS` in chess_gpt/core/conditions.py. A column from a later release is unknown.
 * @param {Conditions} conditions
 * @param {readonly string[]} names
 */
function conditionRow({ moverElo, opponentElo, site, timeControl, clockS, winner }, names) {
  const control = /^(\d{1,6})(?:\+(\d{1,4}))?$/.exec(timeControl?.trim() ?? "");
  /** @type {Record<string, number | null | undefined>} */
  const columns = {
    mover_elo: moverElo,
    opponent_elo: opponentElo,
    site: site && SITES.indexOf(site),
    base_s: control && Number(control[1]),
    increment_s: control && Number(control[2] ?? 0),
    clock_s: clockS && Math.max(clockS, 0),
    winner: winner && WINNERS.indexOf(winner),
  };
  return Float32Array.from(names, (name) => columns[name] ?? UNKNOWN);
}

/**
 * A batch of one.
 * @param {import("./history.js").History} history
 * @param {readonly number[]} legal The position's legal moves, in the order that the outputs will have.
 * @param {Conditions} conditions
 * @param {ReadonlyMap<string, number>} ids Each token's id; the start token's follows them.
 * @param {readonly string[]} columns The conditions that the graph takes, in order.
 * @returns {Inputs}
 */
export function encode(history, legal, conditions, ids, columns) {
  const { position, plies } = history;
  const black = position.turn === "b";
  const flip = black ? 56 : 0;

  const board = new Int32Array(64);
  for (let square = 0; square < 64; square++) {
    const piece = position.squares[square];
    board[square ^ flip] = !black || piece === 0 ? piece : piece > KING ? piece - KING : piece + KING;
  }

  const recent = new Int32Array(RECENT_PLIES * 3);
  for (let back = 0; back < RECENT_PLIES; back++) {
    const ply = plies.at(-1 - back);
    recent.set(
      ply ? [moveFrom(ply.move) ^ flip, moveTo(ply.move) ^ flip, ply.captured] : [NO_SQUARE, NO_SQUARE, 0],
      back * 3,
    );
  }

  const latest = history.lastTokens(TOKEN_WINDOW).map((token) => idOf(ids, token));
  const tokens = new Int32Array(TOKEN_WINDOW).fill(ids.size);
  tokens.set(latest, TOKEN_WINDOW - latest.length);

  const state = Int32Array.of(
    Number(black),
    ...(black ? [2, 3, 0, 1] : [0, 1, 2, 3]).map((bit) => (position.castling >> bit) & 1),
    Math.min(position.halfmoves, 255),
    history.fromStart ? plies.length : UNKNOWN,
    position.earlierPlacements(),
  );

  const moves = new Int32Array(legal.length * 3);
  legal.forEach((move, i) => {
    moves[3 * i] = moveFrom(move) ^ flip;
    moves[3 * i + 1] = moveTo(move) ^ flip;
    moves[3 * i + 2] = Math.max(0, movePromotion(move) - 1);
  });

  const row = conditionRow(conditions, columns);
  return {
    board: { data: board, dims: [1, 64] },
    recent: { data: recent, dims: [1, RECENT_PLIES, 3] },
    tokens: { data: tokens, dims: [1, TOKEN_WINDOW] },
    state: { data: state, dims: [1, state.length] },
    conditions: { data: row, dims: [1, row.length] },
    moves: { data: moves, dims: [1, legal.length, 3] },
  };
}

/**
 * @param {ReadonlyMap<string, number>} ids
 * @param {string} token
 */
export function idOf(ids, token) {
  const id = ids.get(token);
  if (id === undefined) throw new Error(`The token "${token}" is not in the model's vocabulary.`);
  return id;
}
