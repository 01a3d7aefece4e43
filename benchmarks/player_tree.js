// The CPU time of a step through a player's tree, against replaying every game in full.
//
// Run with `node benchmarks/player_tree.js GAMES.pgn`, on one player's games.

import { readFileSync } from "node:fs";

import { makeGame } from "../site_src/js/game/record.js";
import { asReadToday, openingOf } from "../site_src/js/players/games.js";
import { countNames, findName } from "../site_src/js/players/names.js";
import { visitsTo } from "../site_src/js/players/position-search.js";
import { readPlayerGames } from "../site_src/js/players/reading.js";
import { parseFen } from "../site_src/js/rules/fen.js";
import { START_FEN } from "../site_src/js/rules/position.js";

const RUNS = 5;

function medianMs(work) {
  const times = Array.from({ length: RUNS }, () => {
    const start = process.cpuUsage();
    work();
    return process.cpuUsage(start).user / 1000;
  });
  return times.sort((a, b) => a - b)[RUNS >> 1];
}

const texts = [readFileSync(process.argv[2], "utf8")];
const [games] = (await readPlayerGames(texts, findName(countNames(texts), null).name)).byText;
const { plies } = makeGame({ moves: games.findLast(({ moves }) => moves.length > 500).moves.split(" ") });
const replayMs = medianMs(() => {
  for (const game of games) {
    const position = parseFen(START_FEN);
    for (const move of openingOf(game, Infinity)) position.push(move);
  }
});
console.log(`${games.length} games: replaying all of them takes ${replayMs.toFixed(0)} ms`);
console.log(`Reading their tags afresh, once a visit: ${medianMs(() => asReadToday(games)).toFixed(0)} ms`);
for (const ply of [2, 90]) {
  const ms = medianMs(() => visitsTo(games, plies[ply - 1].fen));
  console.log(
    `=> The tree after ${ply} plies | ${ms.toFixed(0)} ms | ${(ms / replayMs).toFixed(2)} of replaying ${games.length} games`,
  );
}
