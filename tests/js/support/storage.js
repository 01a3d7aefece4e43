// A browser's storage, in memory.

import "fake-indexeddb/auto";

import assert from "node:assert/strict";

import { Database } from "../../../site_src/js/storage/database.js";
import { Profiles } from "../../../site_src/js/storage/profiles.js";
import { UPGRADES } from "../../../site_src/js/storage/schema.js";
import { Stores } from "../../../site_src/js/storage/stores.js";

/** Behaves as localStorage does: its keys are its own properties. */
export class MemoryArea {
  getItem(key) {
    return Object.hasOwn(this, key) ? this[key] : null;
  }
  setItem(key, value) {
    this[key] = value;
  }
  removeItem(key) {
    delete this[key];
  }
}

const numbers = new Map();
/** Each localStorage has an IndexedDB beside it. */
export function databaseName(area, siteId = "site") {
  if (!numbers.has(area)) numbers.set(area, numbers.size);
  return `${siteId}#${numbers.get(area)}`;
}

/** Passing the same `area` again is a second tab, and the same `tabArea` too is a reload. */
export function openStores({
  area = new MemoryArea(),
  tabArea = new MemoryArea(),
  siteId = "site",
  notify = assert.fail,
  database,
} = {}) {
  const areas = { localArea: () => area, tabArea: () => tabArea };
  const open = (owner, profiles) =>
    new Stores({
      owner,
      profiles,
      database: (owner === siteId && database) || new Database(databaseName(area, owner), UPGRADES),
      ...areas,
      report: notify,
      tellOtherTabs() {},
    });
  const profiles = new Profiles({ siteId, ...areas, open });
  return profiles.storesOf(profiles.currentId);
}
