import assert from "node:assert/strict";
import { test } from "node:test";

import { countToday, dailySet } from "../../../site_src/js/learn/daily.js";
import { DrillSession } from "../../../site_src/js/learn/drill-session.js";
import { follow } from "../../../site_src/js/learn/followed.js";
import { mistakeThemes } from "../../../site_src/js/learn/lessons.js";
import { newDrill, openTab } from "../support/saving.js";

const at = (day, hour = 12) => new Date(2025, 2, day, hour).getTime();
const FORK = newDrill("r3k3/6pp/8/3N4/8/8/PP4PP/4K3 w - - 0 9", {
  played: "a3",
  solution: ["d5c7", "e8d7", "c7a8", "d7c6"],
});

async function finish(storage, now) {
  for (const kind of ["puzzles", "puzzles", "puzzles", "endings"]) await countToday(storage, kind, now);
}

test("the set holds what is due, up to a limit, with puzzles and an ending", async () => {
  const { storage } = openTab();
  const labels = async () => (await dailySet(storage, at(1))).steps.map(({ label }) => label).join(", ");
  assert.equal(await labels(), "3 puzzles, 1 ending");
  await storage.drills.add([FORK]);
  await storage.studies.save({ id: "study", name: "Mine" });
  follow(storage, "study", { color: "w", player: null, total: 40 });
  assert.equal(await labels(), "1 drill, 3 lines, 3 puzzles, 1 ending");
  await storage.studies.remove(["study"]);
  assert.equal(await labels(), "1 drill, 3 puzzles, 1 ending");
});

test("a drill that is missed stays in the set, and counts once", async () => {
  const { storage } = openTab();
  await storage.drills.add([{ ...FORK, nodes: 1e6 }]);
  const session = new DrillSession(storage);
  await session.resume();
  const { attempt } = session.current.value;
  for (const act of [() => attempt.hint(), () => attempt.play("d5c7")]) {
    await act();
    const [{ kind, done, total }] = (await dailySet(storage, Date.now())).steps;
    assert.deepEqual([kind, done, total], ["drills", 1, 1]);
  }
});

test("a finished set stays so until midnight, and the streak ends with a day missed", async () => {
  const { storage } = openTab();
  for (const now of [at(1, 23), at(2, 0)]) await finish(storage, now);
  await storage.drills.add([FORK]);
  const sets = await Promise.all([at(2, 23), at(3), at(4)].map((now) => dailySet(storage, now)));
  assert.deepEqual(
    sets.map(({ left, streak }) => [left, streak]),
    [
      [0, 2],
      [5, 2],
      [5, 0],
    ],
  );
});

test("the themes to practise are those of the player's own mistakes", async () => {
  const { storage } = openTab();
  const mate = newDrill("6k1/5ppp/8/8/8/8/8/K2R4 w - - 0 1", { played: "Kb1", solution: ["d1d8"], received: true });
  await storage.drills.add([FORK, mate, newDrill("8/8 w", { played: "a3" })]);
  assert.deepEqual(await mistakeThemes(storage), ["fork"]);
});
