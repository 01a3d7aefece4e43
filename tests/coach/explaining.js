// The coach, for the checker and the benchmark: explains the verdicts of each game on stdin, one line of JSON for each.

import { text } from "node:stream/consumers";

import { callsForWords, explain, explainBest } from "../../site_src/js/coach/explain.js";
import { makeGame } from "../../site_src/js/game/record.js";
import { judgeMoves } from "../../site_src/js/review/marks.js";
import { THEORY } from "../js/support/engine.js";

for (const [index, { fen, moves, known }] of JSON.parse(await text(process.stdin)).entries()) {
  // JSON has no Infinity, which is how far a finished game has been searched.
  for (const each of known) each.nodes ??= Infinity;
  const game = makeGame({ startFen: fen, moves });
  for (const verdict of judgeMoves(game, known, THEORY.listings(game)).verdicts) {
    if (!verdict || !callsForWords(game, verdict)) continue;
    const { ply, quality, uci, line, refutation, before } = verdict;
    const about = {
      game: index,
      startFen: game.startFen,
      history: moves.slice(0, ply),
      lines: [[uci, ...refutation], line],
    };
    const best = explainBest({ ...game, plies: game.plies.slice(0, ply) }, line, { score: before });
    console.log(JSON.stringify({ ...about, quality, ...explain(game, verdict), best }));
  }
}
