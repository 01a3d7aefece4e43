// The player's own database. See docs/storage.md.

/** @import { IDBPDatabase } from "idb" */
/** @import { Output } from "../game/types.js" */
/** @import { DrillEntry } from "./drills.js" */
/** @import { RowEntry, SavedGame } from "./games.js" */
/** @import { SavedReview } from "./reviews.js" */
/** @import { Study, StudyRow } from "./studies.js" */

/**
 * A list reads rows, which are a small part of what they stand for.
 * @typedef {object} Schema
 * @property {{ key: string, value: SavedGame }} games
 * @property {{ key: string, value: RowEntry, indexes: { startedAt: number, ratedAt: number } }} gameRows
 * @property {{ key: string, value: (Output | null)[] }} outputs
 * @property {{ key: string[], value: SavedReview }} reviews
 * @property {{ key: number, value: DrillEntry, indexes: { position: string, due: number, groups: string } }} drills
 * @property {{ key: string, value: true }} deletedDrills
 * @property {{ key: string, value: Study }} studies
 * @property {{ key: string, value: StudyRow }} studyRows
 */

/** @typedef {import("./database.js").Tables<Schema>} Tables */

/** @type {readonly ((database: IDBPDatabase<Schema>) => void)[]} */
export const UPGRADES = [
  (database) => {
    for (const name of /** @type {const} */ (["games", "studies", "studyRows"]))
      database.createObjectStore(name, { keyPath: "id" });
    for (const name of /** @type {const} */ (["outputs", "reviews", "deletedDrills"])) database.createObjectStore(name);
    const gameRows = database.createObjectStore("gameRows", { keyPath: "id" });
    for (const name of /** @type {const} */ (["startedAt", "ratedAt"])) gameRows.createIndex(name, name);
    const drills = database.createObjectStore("drills", { keyPath: "order", autoIncrement: true });
    drills.createIndex("position", "position", { unique: true });
    drills.createIndex("due", "due");
    drills.createIndex("groups", "groups", { multiEntry: true });
  },
];
