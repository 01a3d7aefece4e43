// The player's drills, one for each position. js/learn/ decides when each is due.

/** @import { Drill } from "../review/drills.js" */
/** @import { Journal } from "./journal.js" */
/** @import { SiteStorage } from "./local.js" */
/** @import { Tables } from "./schema.js" */
import { firstOf } from "./database.js";
import { newId } from "./ids.js";

/**
 * @typedef {object} DrillEntry A drill, and what the indexes find it by.
 * @property {Drill} drill
 * @property {number} [order] Given by the database: the newest has the highest.
 * @property {string} position
 * @property {number} [due] As `dueAt`, or one of the two below. A drill that was cleared has none.
 * @property {string[]} groups
 */

/** For those that were never practised. The first release noted only that a drill had been solved. */
const [NEW, SOLVED_ONCE] = [0, 1];

/** @param {string} fen Without the move counters. */
export const positionOf = (fen) => fen.split(" ", 4).join(" ");

/** @type {(scheduled: Pick<Drill, "card">) => number} In milliseconds since 1970; 0 for one that was never practised. */
export const dueAt = ({ card }) => (card ? new Date(card.due).getTime() : 0);

/** @type {(drill: Drill) => string | null} Its game's players, or the title that it came with. */
export const gameName = ({ game, title }) => (game ? `${game.white} – ${game.black}` : (title ?? null));

/** @type {(drill: Drill) => DrillEntry} */
const entryOf = (drill) => ({
  drill,
  position: positionOf(drill.fen),
  groups: [drill.theme, gameName(drill)].flatMap((group) => group ?? []),
  ...(!drill.cleared && { due: dueAt(drill) || (drill.solved ? SOLVED_ONCE : NEW) }),
});

/** @type {(entries?: readonly (DrillEntry | undefined)[]) => Drill[]} */
const drillsIn = (entries = []) => entries.flatMap((entry) => entry?.drill ?? []);

/** @type {(tables: Tables, fen: string) => Promise<DrillEntry | undefined>} */
const entryAt = ({ drills }, fen) => drills.index("position").get(positionOf(fen));

/** @param {any} drill @returns {drill is Drill} */
export const isDrill = (drill) => typeof drill?.fen === "string" && Array.isArray(drill.solution);

export class Drills {
  #journal;
  #local;

  /**
   * @param {Journal} journal
   * @param {SiteStorage} local
   */
  constructor(journal, local) {
    this.#journal = journal;
    this.#local = local;
    journal.filings.mistakes = {
      isWhole: Array.isArray,
      file: (tables, [[, drills]]) => restoreDrills(tables, drills.filter(isDrill)),
    };
    journal.filings.mistakesDeleted = { isWhole: Array.isArray, file: (tables, [[, fens]]) => bar(tables, fens) };
    journal.filings.practice = {
      isWhole: isDrill,
      async file(tables, entries) {
        for (const [, drill] of entries) await takeSchedule(tables, await entryAt(tables, drill.fen), drill);
      },
    };
  }

  /**
   * @param {{ group?: string | null, limit?: number }} [options] A group is a theme, or a game's name.
   * @returns {Promise<Drill[]>} Newest first.
   */
  async list({ group, limit } = {}) {
    const entries = await this.#journal.read(async ({ drills }) => {
      const source = group ? drills.index("groups") : drills;
      const range = group ? IDBKeyRange.only(group) : null;
      return limit ? firstOf(source.iterate(range, "prev"), limit) : (await source.getAll(range)).reverse();
    });
    return drillsIn(entries);
  }

  /**
   * @param {readonly string[]} fens
   * @returns {Promise<Drill[]>} Those in any of the positions.
   */
  async at(fens) {
    return drillsIn(await this.#journal.read((tables) => Promise.all(fens.map((fen) => entryAt(tables, fen)))));
  }

  /**
   * @param {number} now
   * @param {number} limit
   * @returns {Promise<Drill[]>} Those to practise now: repeats, the longest overdue first, then new ones.
   */
  async due(now, limit) {
    const entries = await this.#journal.read(async ({ drills }) => {
      const due = drills.index("due");
      const found = await due.getAll(IDBKeyRange.bound(SOLVED_ONCE, now, true), limit);
      for (const rank of [NEW, SOLVED_ONCE])
        found.push(...(await firstOf(due.iterate(rank, "prev"), limit - found.length)));
      return found;
    });
    return drillsIn(entries);
  }

  /**
   * @param {number} now
   * @returns {Promise<{ total: number, due: number, nextAt: number | null }>} `nextAt` is when the next comes due.
   */
  async counts(now) {
    const counts = await this.#journal.read(async ({ drills }) => {
      const [total, due, next] = await Promise.all([
        drills.count(),
        drills.index("due").count(IDBKeyRange.upperBound(now)),
        drills.index("due").openKeyCursor(IDBKeyRange.lowerBound(now, true)),
      ]);
      return { total, due, nextAt: next?.key ?? null };
    });
    return counts ?? { total: 0, due: 0, nextAt: null };
  }

  /**
   * @param {readonly string[]} groups
   * @returns {Promise<string[]>} Those that hold a drill.
   */
  async inUse(groups) {
    const found = await this.#journal.read(({ drills }) =>
      Promise.all(groups.map((group) => drills.index("groups").getKey(group))),
    );
    return groups.filter((_, index) => found?.[index] !== undefined);
  }

  /**
   * @param {readonly Drill[]} drills Those in a position that is already listed are left out.
   * @param {{ asked?: boolean }} [options] Unless the player asked for them, so are those that they once deleted.
   * @returns {Promise<number>} How many were added.
   */
  add(drills, { asked = false } = {}) {
    return this.#journal.change("drills", async (tables) => {
      const barred = asked ? [] : await Promise.all(drills.map(({ fen }) => tables.deletedDrills.get(positionOf(fen))));
      const wanted = drills.filter((_, index) => !barred[index]);
      return restoreDrills(tables, wanted);
    });
  }

  /** @param {readonly Drill[]} drills Each replaces the findings, but not the schedule, of a shallower look at the same move. */
  async correct(drills) {
    const correcting = this.#journal.change("drills", async (tables) => {
      for (const { fen, played, solution, refutation, theme, nodes, cleared, disputed, game } of drills) {
        const entry = await entryAt(tables, fen);
        if (entry?.drill.fen !== fen || entry.drill.played !== played || entry.drill.nodes >= nodes) continue;
        // What a person wrote stays, whatever a review of the same move finds.
        const found = entry.drill.received ? {} : { solution, refutation, theme, cleared };
        if (entry.drill.received && String(solution) !== String(entry.drill.solution)) continue;
        const findings = { ...found, nodes, ...(disputed && { disputed }), game: entry.drill.game ?? game };
        await tables.drills.put({ ...entryOf({ ...entry.drill, ...findings }), order: entry.order });
      }
    });
    // The findings can be made again.
    await correcting.catch((error) => this.#local.warn(error.message));
  }

  /** @param {Drill} drill With its new schedule, which is safe from a reload as soon as this returns. */
  reschedule(drill) {
    this.#journal.write(drill.fen, `practice:${newId()}`, drill);
    return this.#journal.flush("drills");
  }

  /**
   * @param {readonly string[]} fens
   * @returns {Promise<() => Promise<unknown>>} Puts them back.
   */
  async remove(fens) {
    const removed = await this.#journal.change("drills", async (tables) => {
      const entries = (await Promise.all(fens.map((fen) => entryAt(tables, fen)))).flatMap((entry) => entry ?? []);
      await Promise.all([bar(tables, fens), ...entries.map(({ order = 0 }) => tables.drills.delete(order))]);
      return entries;
    });
    return () =>
      this.#journal.change("drills", async (tables) => {
        for (const entry of removed) {
          const since = await entryAt(tables, entry.position);
          await tables.drills.put({ ...entry, order: since?.order ?? entry.order });
        }
      });
  }
}

/** @type {(tables: Tables, fens: readonly unknown[]) => Promise<unknown>} A review will not add these again. */
export const bar = ({ deletedDrills }, fens) =>
  Promise.all(fens.map((fen) => deletedDrills.put(true, positionOf(String(fen)))));

/**
 * A try counts only if the drill was due then: in another tab, the answer may just have been shown.
 * @type {(tables: Tables, entry: DrillEntry | undefined, tried: Drill) => Promise<void>}
 */
async function takeSchedule({ drills }, entry, { card, solved }) {
  if (!entry || !card || !(dueAt(entry.drill) <= new Date(card.last_review ?? 0).getTime())) return;
  await drills.put({ ...entryOf({ ...entry.drill, card, ...(solved && { solved }) }), order: entry.order });
}

/**
 * Adds those in new positions. One that is here gains only a later schedule.
 * @param {Tables} tables
 * @param {readonly Drill[]} drills Newest first.
 * @returns {Promise<number>} How many were new.
 */
export async function restoreDrills(tables, drills) {
  const seen = new Set();
  const unique = drills.filter(({ fen }) => !seen.has(positionOf(fen)) && seen.add(positionOf(fen))).reverse();
  const here = await Promise.all(unique.map(({ fen }) => entryAt(tables, fen)));
  await Promise.all(
    unique.map((drill, index) =>
      here[index] ? takeSchedule(tables, here[index], drill) : tables.drills.add(entryOf(drill)),
    ),
  );
  return here.filter((entry) => !entry).length;
}
