// chessGpt.review, which leaves the board and the storage alone.

/** @import { Parts } from "./loading.js" */
/** @import { Quality } from "./marks.js" */
import { callsForWords, explain } from "../coach/explain.js";
import { gameFromPgn } from "../game/pgn.js";
import { splitGames } from "../rules/pgn.js";
import { loadJudge } from "./loading.js";

/**
 * @param {Parts} parts
 * @param {string} pgn One game.
 * @returns {Promise<{ quality: Quality, best: string, text?: string, motifs?: string[] }[]>} For each ply. The last two are there where the coach has something to say.
 */
export async function reviewPgn(parts, pgn) {
  if (typeof pgn !== "string") throw new TypeError("review takes the PGN of a game, as a string.");
  const games = splitGames(pgn);
  if (games.length > 1) throw new Error(`That holds ${games.length} games. Review one at a time.`);
  const game = gameFromPgn(games[0]);
  const judge = await loadJudge(parts, game.startFen);
  const verdicts = await judge.verdicts(game, { signal: new AbortController().signal });
  return verdicts.map((verdict) => {
    const { quality, line } = verdict;
    if (!callsForWords(game, verdict)) return { quality, best: line[0] };
    const { text, motifs } = explain(game, verdict);
    return { quality, best: line[0], text, motifs };
  });
}
