// Things to store, and a database that can be made to fail.

import { Archive } from "../../../site_src/js/game/archive.js";
import { makeGame, personSeat, withMove } from "../../../site_src/js/game/record.js";
import { Database } from "../../../site_src/js/storage/database.js";
import { UPGRADES } from "../../../site_src/js/storage/schema.js";
import { databaseName, MemoryArea, openStores } from "./storage.js";

export const played = (game, moves) => moves.split(" ").reduce((before, san) => withMove(before, san), game);

export function newGame(moves, fields = {}) {
  const seats = { w: personSeat("You"), b: { name: "Bot", modelId: "bot", elo: 1500 } };
  const game = makeGame({ kind: "play", player: "w", rated: true, seats, ...fields });
  return moves ? played(game, moves) : game;
}

export const newDrill = (fen, fields = {}) => ({
  fen,
  played: null,
  solution: ["a2a3"],
  refutation: [],
  theme: null,
  game: null,
  nodes: 0,
  ...fields,
});

class FailingDatabase extends Database {
  /** The name of the error that it gives. A full one can still be read. */
  fault = null;
  /** Whether the page has gone, so that no more transactions end. */
  gone = false;

  transact(mode, work) {
    if (this.gone) return new Promise(() => {});
    return super.transact(mode, async (tables) => {
      const result = await work(tables);
      if (this.fault && (mode === "readwrite" || this.fault !== "QuotaExceededError"))
        throw new DOMException("", this.fault);
      return result;
    });
  }
}

/** A tab. Passing the same `area` again is a second tab, and the same `tabArea` too is a reload. */
export function openTab({ area = new MemoryArea(), tabArea = new MemoryArea(), siteId } = {}) {
  const notices = [];
  const database = new FailingDatabase(databaseName(area, siteId), UPGRADES);
  const storage = openStores({ area, tabArea, siteId, database, notify: (text) => notices.push(text) });
  return { storage, archive: new Archive(storage), database, notices, area, tabArea, siteId };
}

/** Once `limit` is set, it refuses what would take it past that many characters. */
export class SmallArea extends MemoryArea {
  #limit = Infinity;
  set limit(characters) {
    this.#limit = characters;
  }
  setItem(key, value) {
    if (Object.values({ ...this, [key]: value }).join("").length > this.#limit)
      throw new DOMException("", "QuotaExceededError");
    super.setItem(key, value);
  }
}

export async function savedMoves({ storage }) {
  const games = await storage.games.read((await storage.games.list()).map(({ id }) => id));
  return games.map(({ saved }) => saved.moves.join(" ")).sort();
}
