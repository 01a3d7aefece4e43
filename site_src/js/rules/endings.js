/** How a recorded game was lost, by its Termination tag. */

/** @typedef {"time" | "abandoned" | "time or abandoned" | "resignation"} Termination */

/** Lichess writes "Time forfeit" both when a flag fell (outoftime) and when a player left (timeout). */
const LICHESS_ENDINGS = new Map([
  ["outoftime", "Lost on time"],
  ["timeout", "Abandoned"],
]);

/**
 * @param {string} pgn One game from Lichess's API.
 * @param {string} status From the JSON that came with it.
 * @returns {string} With a Termination that says which of the two it was.
 */
export const withLichessStatus = (pgn, status) =>
  pgn.replace(/(?<=^\[Termination ")Time forfeit/m, (written) => LICHESS_ENDINGS.get(status) ?? written);

/**
 * @param {{ headers: Map<string, string>, site: import("./ratings.js").Site | null }} game One that was won, but not by mate.
 * @returns {Termination}
 */
export function terminationOf({ headers, site }) {
  const written = headers.get("Termination")?.trim() ?? "";
  if (/^time forfeit$/i.test(written)) return site === "lichess" ? "time or abandoned" : "time";
  // Chess.com writes "Ann won on time", where the name could hold any word.
  if (/on time$/i.test(written)) return "time";
  return /abandoned$|abandonment$/i.test(written) ? "abandoned" : "resignation";
}
