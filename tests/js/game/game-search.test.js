import assert from "node:assert/strict";
import { test } from "node:test";

import { gameSearch } from "../../../site_src/js/game/game-search.js";

const row = (id, name, player, result, opening, startedAt) => ({
  id,
  seats: { w: { name: "You", elo: null }, b: { name, elo: 1500 } },
  player,
  outcome: result && { result, reason: "checkmate" },
  rated: false,
  opening,
  startedAt,
});

test("past games are found by name, result, colour, date and moves, however they are typed", () => {
  const search = gameSearch([
    row("a", "Ünal, O'Kelly", "w", "1-0", "e4 c5 Nf3", new Date(2025, 2, 9).getTime()),
    row("b", "Иванов", "b", "1-0", "d4 d5", new Date(2024, 4, 9).getTime()),
    row("c", "Bo", "w", null, "e4 e5", new Date(2025, 4, 9).getTime()),
  ]);
  const month = new Intl.DateTimeFormat(undefined, { month: "long" }).format(new Date(2025, 2, 9));
  const wanted = {
    " ": "abc",
    UNAL: "a",
    "o’kelly": "a",
    иван: "b",
    "lost black": "b",
    open: "c",
    2025: "ac",
    [month]: "a",
    "1.e4 c5": "a",
    "1500 e4": "ac",
    nal: "",
    ".*": "abc",
  };
  for (const [query, ids] of Object.entries(wanted))
    assert.equal(
      search(query)
        .map(({ id }) => id)
        .join(""),
      ids,
      query,
    );
});
