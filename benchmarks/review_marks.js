// The page's judge, for review_marks.py and coach_motifs.py: reviews each game on stdin, and judges a few mistakes as drills.

import { text } from "node:stream/consumers";

import { makeGame } from "../site_src/js/game/record.js";
import { drillOf, judgeAgain, makesDrill } from "../site_src/js/review/drills.js";
import { Judge } from "../site_src/js/review/judge.js";
import { startEngine, THEORY } from "../tests/js/support/engine.js";

const { script, games, answersPerGame = 0 } = JSON.parse(await text(process.stdin));
const engine = startEngine(process.execPath, script);
const judge = new Judge(engine, THEORY);
const options = { signal: new AbortController().signal };

for (const { fen, moves } of games) {
  const game = makeGame({ startFen: fen, moves });
  let [verdicts, known] = [[], []];
  for await (const review of judge.review(game, options)) ({ verdicts, known } = review);
  // Spread over the game, by a rule that knows nothing of the answers.
  const serious = verdicts
    .filter((verdict) => makesDrill(game, verdict))
    .sort((a, b) => ((a.ply * 0.618) % 1) - ((b.ply * 0.618) % 1));
  const drills = [];
  for (const verdict of serious.slice(0, answersPerGame))
    drills.push(await judgeAgain(drillOf(game, verdict), judge, options));
  console.log(JSON.stringify({ fen, moves, known, qualities: verdicts.map(({ quality }) => quality), drills }));
}
engine.close(new Error("The work is done."));
