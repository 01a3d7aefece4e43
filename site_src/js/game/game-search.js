// Finding past games by what is typed.

/** @import { GameRow } from "../storage/games.js" */
import { COLOR_NAMES } from "../rules/moves.js";
import { winFor } from "./record.js";

/** @typedef {"Won" | "Lost" | "Drawn" | "Open" | "1-0" | "0-1"} Standing */

/** @type {(row: GameRow) => Standing} */
export function standingOf({ outcome, player }) {
  if (!outcome) return "Open";
  if (outcome.result === "1/2-1/2") return "Drawn";
  return !player ? outcome.result : outcome.result === winFor(player) ? "Won" : "Lost";
}

/** @param {string} text Its words, whatever their case and accents. */
const plain = (text) =>
  ` ${text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")}`;

/**
 * @param {readonly GameRow[]} rows
 * @param {(row: GameRow, elo: number) => number} [shown] A rating as the list shows it.
 * @returns {(query: string) => readonly GameRow[]} Those in which each word begins a name, a rating, the result, the
 *   player's colour, the month, the year or one of the first moves.
 */
export function gameSearch(rows, shown = (_, elo) => elo) {
  const format = new Intl.DateTimeFormat(undefined, { month: "long" });
  const months = Array.from({ length: 12 }, (_, month) => format.format(new Date(2000, month)));
  /** @type {Map<string, string>} Most of the parts come again and again. */
  const known = new Map();
  /** @param {string} part */
  function wordsOf(part) {
    if (!known.has(part)) known.set(part, plain(part));
    return known.get(part);
  }
  /** @param {GameRow} row */
  function textOf(row) {
    const {
      seats: { w, b },
      player,
      outcome,
      rated,
      opening,
      startedAt,
    } = row;
    const date = new Date(startedAt);
    const facts = [standingOf(row), outcome?.reason, player && COLOR_NAMES[player], rated && "rated"];
    const parts = [w.name, b.name, months[date.getMonth()], ...facts].map((part) => wordsOf(part || ""));
    const moves = opening.toLowerCase().replace(/[-=]/g, " ");
    return `${parts.join("")} ${[w, b].map(({ elo }) => (elo ? shown(row, elo) : "")).join(" ")} ${date.getFullYear()} ${moves}`;
  }
  /** @type {string[] | undefined} */
  let texts;
  return (query) => {
    const words = plain(query.replace(/\b\d{1,2}\.+/g, " ")).match(/ \S+/g);
    if (!words) return rows;
    const all = (texts ??= rows.map(textOf));
    return rows.filter((_, index) => words.every((word) => all[index].includes(word)));
  };
}
