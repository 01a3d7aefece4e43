import assert from "node:assert/strict";
import { test } from "node:test";

import { ratingHistory } from "../../../site_src/js/game/rating-estimate.js";
import { seededRandom } from "../support/games.js";

test("the rating estimate closes in on a player's strength", () => {
  const random = seededRandom(3);
  const games = Array.from({ length: 100 }, (_, index) => {
    const [elo, player] = [1600 + 200 * (index % 4), index % 2 ? "w" : "b"];
    const won = random() < 1 / (1 + 10 ** ((elo - 1900) / 400));
    return {
      rated: true,
      player,
      seats: { w: { elo }, b: { elo } },
      outcome: { result: won === (player === "w") ? "1-0" : "0-1" },
    };
  });
  const history = ratingHistory(games, 1200);
  const [early, late] = [history[2], history[99]];
  assert.ok(Math.abs(late.elo - 1900) < 2 * late.spread);
  assert.ok(late.spread < 100 && early.spread > 150);
  assert.deepEqual(ratingHistory(games.slice(-3), 1200).at(-1), early);
  assert.deepEqual(
    ratingHistory(
      games.map((game) => ({ ...game, rated: false })),
      1200,
    ),
    [],
  );
});
