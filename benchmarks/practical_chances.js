// The page's chance of a mistake, for practical_chances.py: stdin holds positions, each with the model's replies.

import { json } from "node:stream/consumers";

import { makeGame } from "../site_src/js/game/record.js";
import { Judge } from "../site_src/js/review/judge.js";
import { slipsOf } from "../site_src/js/review/practical.js";
import { startEngine, THEORY } from "../tests/js/support/engine.js";

const { script, positions } = await json(process.stdin);
const engine = startEngine(process.execPath, script);
const judge = new Judge(engine, THEORY);
const options = { signal: new AbortController().signal };

for (const { moves, replies } of positions) {
  const slips = await slipsOf(makeGame({ moves }), replies, judge, options);
  const total = (part) => slips.reduce((sum, slip) => sum + slip[part], 0);
  console.log(JSON.stringify({ chance: total("chance"), searched: total("searched"), guessed: total("guessed") }));
}
engine.close(new Error("The work is done."));
